"""A fitted model as plain arrays, to classify more rows of the target later."""

import json
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from .._core import (
    Classes,
    Domain,
    Encoding,
    Fixable,
    NotStorable,
    Progress,
    Provenance,
    Remedy,
    ShiftlensError,
    as_numbers,
    check_sizes,
    check_widths,
    class_key,
    counted,
    folded,
    labelled,
    listed,
    packed,
    replacing,
    silent,
    storable,
    take_columns,
    unpacked,
    words,
)
from .._measures import Drift, UsualRows
from .._models import Model, beside_outputs, rows_held, without_idle_rows
from .._numerics import Affine
from .._pipeline import Result, Scaling, align, scaled_and_reduced, without_indicators
from .._project import MODEL_VERSION, current_model
from .._tasks import TASK_KINDS, Predictions, own_predictions
from .fitted_table import FittedTable, recorded_columns, with_empty_columns

MODEL_KINDS = {".npz": "Shiftlens model"}
_FORMAT = "shiftlens-model"


@storable("model")
@dataclass(frozen=True, eq=False)
class FittedModel:
    """The target's preprocessing, PCA and map, then the classifier."""

    scaling: Scaling
    reduction: Affine
    adaptation: Callable[[np.ndarray], np.ndarray]
    classifier: Model
    labels: Sequence[Any]
    """By class code."""
    width: int
    feature_names: Sequence[str] | None
    encoding: Encoding | None = None
    table: FittedTable = field(default_factory=FittedTable)
    reference: np.ndarray | None = None
    """Rows of the target, which format 2 has in place of ``usual``."""
    reference_rows: int = 0
    task: str = "classification"
    class_names: Sequence[str] = ()
    probable: bool = False
    usual: UsualRows | None = field(default=None, kw_only=True)
    """Summaries of the target, to tell whether new rows have drifted."""
    fitted_rows: int = field(default=0, kw_only=True)
    """Of the sources and the target together."""
    output_classes: Sequence[int] = ()
    """Where it builds on the user's own model: the class code of each of that one's outputs."""
    site: str = ""
    site_column: str | int | None = None
    other_sites: Sequence["FittedModel"] = ()
    """A model for several targets is that of the first, with those of the others."""

    @classmethod
    def of(cls, result: Result) -> "FittedModel":
        if result.predictions is None or result.predictions.model is None:
            raise ShiftlensError("There is no model to save, as the sources have no labels.")
        prepared, reduction = result.prepared, result.prepared.reduction.matrix
        return cls(
            prepared.target_scaling,
            prepared.reduction,
            result.fit.target_map,
            without_idle_rows(result.predictions.model),
            [
                label if isinstance(label, str | int | float) else str(label)
                for label in prepared.classes.values.tolist()
            ],
            prepared.problem.target.shape[1] if reduction is None else len(reduction),
            prepared.feature_names,
            prepared.encoding,
            FittedTable.of(prepared.aligned),
            None,
            0,
            result.task.key,
            prepared.classes.names,
            result.predictions.probable,
            usual=UsualRows.of(
                prepared.problem.target, recorded_columns(prepared.aligned[-1], prepared.rows[-1]), silent
            ),
            fitted_rows=sum(map(len, prepared.rows)),
            output_classes=np.setdiff1d(np.concatenate(prepared.problem.source_codes), -1).tolist()
            if result.fit._reads_outputs
            else (),
            site=site_of(result.experiment.target),
        )

    @classmethod
    def of_sites(cls, results: Sequence[Result]) -> "FittedModel":
        first, *others = map(cls.of, results)
        header = results[0].experiment.target.provenance.header
        column = header.options.get("domain_column") if others and header else None
        return replace(first, other_sites=others, site_column=column)

    def for_site(self, name: str) -> "FittedModel":
        """By the site's name, which ``name`` may hold among other words."""
        if not self.other_sites:
            return self
        sites = [self, *self.other_sites]
        fitting = [own for own in sites if folded(own.site) == folded(name)]
        fitting = fitting or [
            own for own in sites if f" {' '.join(words(own.site))} " in f" {' '.join(words(name))} "
        ]
        if len(fitting) != 1:
            raise Fixable(
                f"The model has one part for each of {listed((own.site for own in sites), 12)}, and "
                f"{name} is none of them.",
                *(Remedy(f"Use that of {own.site}", "site", own.site) for own in sites[:2]),
            )
        return fitting[0]

    def _inputs(self, rows: np.ndarray, classes: Classes, matched: Domain, progress: Progress) -> np.ndarray:
        """Without the outputs of the user's model, the rest of this one stands in for it."""
        if not (codes := list(self.output_classes)):
            return rows
        theirs = Classes(classes.values[codes], tuple(classes.names[code] for code in codes))
        if own := own_predictions(TASK_KINDS[self.task], theirs, matched):
            return np.hstack([rows, own.raw])
        if (rest := beside_outputs(self.classifier)) is None:
            raise ShiftlensError(
                f"This model corrects the outputs of your own, and {matched.name} has none. "
                "Name them with the option model_output."
            )
        return np.hstack([rows, rest.scores(rows, progress)[:, np.isin(rest.classes, codes)]])

    def columns(self) -> Domain:
        """A stand-in for the data that the model was fitted on, to match a new file's columns against."""
        rows = max(len(self.labels), len(self.table.indicators), 1)
        labels = np.resize(np.array(self.labels, object), rows) if self.labels else None
        if labels is not None and not any(isinstance(label, str) for label in self.labels):
            labels = np.array(labels.tolist())
        # Sparse, as an svmlight file is, so that the two are padded alike.
        X = np.zeros((rows, self.width)) if self.encoding else sparse.csr_array((rows, self.width))
        names, encoding = self.feature_names, self.encoding
        return self.table.described(
            Domain("the model", X, labels, feature_names=names, provenance=Provenance(encoding=encoding))
        )

    def matched(self, domain: Domain, progress: Progress) -> tuple[Domain, list[str]]:
        """``domain`` with the model's columns and its spelling of each class, and notes on what changed."""
        own = self.columns()
        domain = with_empty_columns(domain, own)
        (aligned, domain), notes = align([own, domain], progress, fitted=own.provenance.indicators)
        names = aligned.feature_names or ()
        if aligned.X.shape[1] < self.width:
            absent = [
                name for name in own.provenance.categorical if name not in aligned.provenance.categorical
            ]
            absent += [name for name in without_indicators(own).feature_names or () if name not in names]
            raise ShiftlensError(f"{domain.name} lacks columns that the model needs: {listed(absent, 8)}.")
        if aligned.X.shape[1] > self.width:  # an svmlight file uses indices that the model never saw
            domain = take_columns(domain, np.flatnonzero(np.isin(names, own.feature_names or ())))
        check_widths([own, domain])
        if domain.provenance.gaps is not None and self.table.medians is not None:
            notes.append(
                f"The gaps of {domain.name} take the medians of the data that the model was fitted for."
            )
        if self.output_classes and not domain.provenance.outputs:
            notes.append(
                f"{domain.name} lacks the outputs of your own model, so it is predicted without them."
            )
        return self.table.filled(domain), notes

    def predict(self, domain: Domain, progress: Progress) -> np.ndarray:
        """The label of each row. Named columns may come in any order."""
        return self.classify(self.matched(domain, progress)[0], progress, tells_drift=False)[0].labels

    def classify(
        self, matched: Domain, progress: Progress, *, tells_drift: bool = True
    ) -> tuple[Predictions, Drift | None]:
        """Scored by any labels that the domain has; and its drift from the model's own target."""
        rows, task = (
            scaled_and_reduced(matched, self.scaling, self.reduction, progress),
            TASK_KINDS[self.task],
        )
        values = np.array(self.labels, object)
        classes = Classes(values, tuple(self.class_names or (str(class_key(value)) for value in self.labels)))
        scores = self.classifier.scores(
            self._inputs(self.adaptation(rows), classes, matched, progress), progress
        )
        predictions = Predictions.of(
            task, classes, self.classifier, scores, "the model", probable=self.probable
        )
        known = np.flatnonzero(
            labelled(matched) if task.has_classes or matched.y is None else np.isfinite(as_numbers(matched.y))
        )
        if matched.y is not None and len(known):
            predictions = predictions.against(task.truth(known, matched.y[known], classes, len(rows)))
        if self.usual is None or not tells_drift:
            return predictions, None
        return predictions, self.usual.drift(rows, recorded_columns(matched, np.arange(len(rows))))

    def rows_held(self) -> int:
        """Of the user's data, at most: its parts may hold the same ones."""
        return min(sum(rows_held(self.classifier)), self.fitted_rows)

    def save(self, path: Path) -> list[str]:
        """Returns what the user must know before sharing it."""
        arrays: dict[str, np.ndarray] = {}
        try:
            header = {"format": _FORMAT, "version": MODEL_VERSION, "model": packed(self, arrays)}
        except NotStorable as error:
            raise ShiftlensError(
                f"This run cannot be saved as a model. {error} A plug-in's target map must be an Affine."
            ) from error
        with replacing(path) as scratch, scratch.open("wb") as stream:
            np.savez(stream, allow_pickle=False, header=json.dumps(header), **arrays)
        if not (count := self.rows_held()):
            return ["It holds 0 rows of your data."]
        held = counted(count, "row") if len(rows_held(self)) == 1 else f"up to {counted(count, 'row')}"
        return [f"It holds {held} of your data, which it needs to predict. Share it as you would the data."]

    @classmethod
    def load(cls, path: Path) -> "FittedModel":
        try:
            with path.open("rb") as stream, np.load(stream, allow_pickle=False) as stored:
                header = json.loads(stored["header"].item())
                if header["format"] != _FORMAT:
                    raise ValueError("it holds something else")
                newer = header["version"] > MODEL_VERSION
                model = None if newer else unpacked(current_model(header, stored.files)["model"], stored)
            if model is not None:
                model._try_out()
                return model._summarised()
        except (ValueError, TypeError, LookupError, AttributeError, EOFError, zipfile.BadZipFile) as error:
            raise ShiftlensError(f"{path.name} is not a Shiftlens model, or is damaged.") from error
        raise ShiftlensError(f"{path.name} is a model that needs a newer Shiftlens.")

    def _summarised(self) -> "FittedModel":
        if self.reference is None:
            return self
        return replace(self, reference=None, usual=UsualRows.of(self.reference, {}, silent))

    def _try_out(self) -> None:
        """One row through every part shows whether they fit together."""
        sizes = (self.feature_names, self.scaling.mean, self.reduction.matrix, self.table.medians)
        check_sizes([self.width, *(len(part) for part in sizes if part is not None)])
        row = self.reduction(self.scaling(np.zeros((1, self.width))))
        self.classifier.scores(np.hstack([self.adaptation(row), np.ones((1, len(self.output_classes)))]))
        for other in self.other_sites:
            other._try_out()
        if self.reference is not None:
            check_sizes(*zip(self.reference.shape, (self.reference_rows, row.shape[1]), strict=True))
        if self.usual is not None:
            check_sizes((len(self.usual.mean), row.shape[1]))
        if not set(self.classifier.classes.tolist()) <= set(range(len(self.labels))):
            raise ValueError("a class has no label")
        if self.task not in TASK_KINDS:
            raise ValueError("its task is unknown")


def site_of(domain: Domain) -> str:
    """Its name without its file's, so that next month's file has the same sites."""
    header = domain.provenance.header
    return domain.name.removeprefix(f"{header.file.stem}_") if header and header.file else domain.name

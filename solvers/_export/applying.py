"""Classifying a file with a saved model. It is read and matched as a run's target would be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .._core import Domain, Errors, Progress, as_numbers, counted, folded, row_numbers, write_table
from .._reading import NeedsChoice, Reading, ReadOptions, read_beside
from .model import FittedModel, Predicted, accuracy_of
from .own_columns import Additions, write_own_table


def read_for_model(
    model: FittedModel, path: Path, options: ReadOptions, progress: Progress
) -> tuple[ReadOptions, Reading]:
    """The options that held, and the reading. At a gap, NeedsChoice offers the model's own rule first."""
    own = model.columns()
    options = replace(options, categories=options.categories and bool(own.provenance.indicators))
    try:
        return _read_with_columns(own, path, options, progress)
    except NeedsChoice as choice:
        rule = model.table.missing
        if choice.option != "missing" or rule == "error":
            raise
        done = "dropped" if rule == "drop" else "imputed"
        answers = dict(sorted(choice.answers.items(), key=lambda answer: answer[1] != rule))
        question = f"{choice.question} In the data that the model was fitted on, such gaps were {done}."
        raise NeedsChoice(question, choice.option, answers) from choice


def _read_with_columns(
    own: Domain, path: Path, options: ReadOptions, progress: Progress
) -> tuple[ReadOptions, Reading]:
    options, reading = read_beside(path, options, progress, [own])
    # A rule may set aside, as empty, an id or a prediction, what the model was given as a feature.
    needed = set(map(folded, own.feature_names or ())) - {folded(str(name)) for name in options.drop}
    aside = [
        name
        for domain in reading.domains
        if domain.provenance.header
        for name in domain.provenance.header.others
    ]
    aside += [name for domain in reading.domains for name in domain.provenance.categorical]
    if kept := [name for name in dict.fromkeys(aside) if folded(name) in needed]:
        return read_beside(path, replace(options, as_number=(*options.as_number, *kept)), progress, [own])
    return options, reading


@dataclass(frozen=True, eq=False)
class Applied:
    """A model's predictions for some domains, which have its columns and its spelling of each class."""

    domains: Sequence[Domain]
    classified: Sequence[Predicted]
    notes: Sequence[str]

    @property
    def predictions(self) -> list[np.ndarray]:
        return [own.labels for own in self.classified]

    def warnings(self) -> list[str]:
        return [
            f"{domain.name} has drifted from the target that the model was fitted for, so it may do worse "
            f"there. The shift is {own.drift.size} (domain classifier's AUC {own.drift.auc:.2f})."
            for domain, own in zip(self.domains, self.classified, strict=True)
            if own.drift is not None and own.drift.size != "none"
        ]

    def accuracies(self) -> list[float | None]:
        return [
            None if own.confidence is None else accuracy_of(own.labels, domain)
            for domain, own in zip(self.domains, self.classified, strict=True)
        ]

    def errors(self) -> list[Errors | None]:
        return [
            Errors.of(own.labels, as_numbers(domain.y))
            if own.confidence is None and domain.y is not None
            else None
            for domain, own in zip(self.domains, self.classified, strict=True)
        ]

    def summary(self) -> list[str]:
        return [
            f"{domain.name}: {counted(domain.X.shape[0], 'row')} "
            + ("predicted" if own.confidence is None else "classified")
            + ("" if accuracy is None else f", accuracy {accuracy:.1%}")
            + ("" if errors is None else f", {errors}")
            for domain, own, accuracy, errors in zip(
                self.domains, self.classified, self.accuracies(), self.errors(), strict=True
            )
        ]

    def _added(self) -> list[dict[str, np.ndarray]]:
        return [own.columns() for own in self.classified]

    def save(self, path: Path) -> None:
        domains, sizes = self.domains, [len(labels) for labels in self.predictions]
        columns = {
            "domain": np.repeat([domain.name for domain in domains], sizes),
            "row": np.concatenate([row_numbers(domain) for domain in domains]),
        }
        if any(domain.row_names is not None for domain in domains):
            names = (domain.row_names or [""] * size for domain, size in zip(domains, sizes, strict=True))
            columns["name"] = np.concatenate([np.array(part, str) for part in names])
        added = self._added()
        write_table(columns | {name: np.concatenate([own[name] for own in added]) for name in added[0]}, path)

    def save_own_table(self, options: ReadOptions, path: Path) -> None:
        parts = [
            Additions(domain, np.arange(domain.X.shape[0]), columns)
            for domain, columns in zip(self.domains, self._added(), strict=True)
        ]
        write_own_table(parts, options, path)


def apply_model(model: FittedModel, domains: Sequence[Domain], progress: Progress) -> Applied:
    matched = [model.matched(domain, progress) for domain in domains]
    return Applied(
        [domain for domain, _ in matched],
        [model.classify(domain, progress) for domain, _ in matched],
        list(dict.fromkeys(note for _, notes in matched for note in notes)),
    )

"""A result as the library's users hold it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core import Progress, ShiftlensError, listed, refuse_overwriting, silent
from .._pipeline import Result, trace_of
from .._review import (
    SCORES,
    audit,
    audit_order,
    candidate_facts,
    compared,
    explanation,
    to_label,
    unusual,
    verdict,
)
from .._tasks import Advice, Audit, ClassScores, Errors, NumberAudit, Predictions
from .._views import scene_of
from .columns import Part
from .corrected import write_corrected
from .frame import all_parts, as_frame, table_of, target_part, write_added, write_parts
from .label_files import refuse_replacing_labels
from .model import FittedModel

if TYPE_CHECKING:
    import pandas as pd


class ExperimentResult:
    """What `run_experiment` and `recommend` return. ``print`` it to read what was done, and how well.

    The manual's reference explains each attribute. Those that take further work are found when first asked
    for.
    """

    def __init__(self, result: Result, *, is_recommendation: bool = False) -> None:
        self._result, self._is_recommendation = result, is_recommendation
        after, empty = result.predictions, np.empty(0)
        self.accuracy, self.baseline_accuracy, self.rescaled_accuracy, self.home_accuracy = map(
            _accuracy, self._stages()
        )
        self.errors, self.baseline_errors, self.rescaled_errors, self.home_errors = map(
            _errors, self._stages()
        )
        self.predictions = after and after.labels
        has_classes = after is not None and after.task.has_classes
        self.confidences = after.confidence if after and has_classes else empty
        self.classes = after.classes.values[after.columns] if after and has_classes else empty
        self.probabilities = after.probabilities if after and has_classes else empty
        self.intervals = after and after.intervals
        self.intervals_trusted = bool(after and after.intervals_trusted)
        self.notes = (*result.warnings, *result.notes)
        self.rows = self._by_domain(result.prepared.rows, np.empty(0, int))
        weights = result.fit.source_weights
        self.source_weights = None if weights is None else [np.array(own, float) for own in weights]

    def _stages(self) -> tuple[Predictions | None, ...]:
        return self._result.predictions, self._result.baseline, self._result.rescaled, self._result.at_home

    def _by_domain(self, values: Any, left_out: np.ndarray) -> list[np.ndarray]:
        """For each source that was given, and then the target."""
        used = dict(zip(self._result.used, values, strict=False))
        return [*(used.get(index, left_out) for index in range(len(self._result.given.sources))), values[-1]]

    @cached_property
    def adapted_sources(self) -> list[np.ndarray]:
        adapted = self._result.adapted
        return [
            X.copy() for X in self._by_domain([*adapted.sources, adapted.target], adapted.target[:0])[:-1]
        ]

    @cached_property
    def adapted_target(self) -> np.ndarray:
        return self._result.adapted.target.copy()

    @property
    def rows_to_label(self) -> np.ndarray:
        return self._result.prepared.rows[-1][to_label(self._result)]

    @property
    def rows_to_audit(self) -> np.ndarray:
        return audit_order(self._result)

    @property
    def unusual(self) -> list[np.ndarray]:
        found = zip(
            self._by_domain(unusual(self._result), np.empty(0)), self._result.given.domains, strict=True
        )
        return [own if len(own) else np.full(domain.X.shape[0], np.nan) for own, domain in found]

    @cached_property
    def candidates(self) -> tuple[dict[str, Any], ...]:
        board = compared(self._result)
        facts = [candidate_facts(board, each, self._result) for each in board.candidates] if board else []
        return tuple({key: value for key, value in each.items() if key not in SCORES} for each in facts)

    @cached_property
    def report(self) -> str:
        return explanation(self._result, {}, silent)

    def verdict(self, audit: Mapping[int, Any] | None = None) -> Advice | None:
        """Whether to use the predictions. ``audit`` holds labels as for `audit`."""
        return verdict(self._result, audit).advice

    def audit(self, labels: Mapping[int, Any]) -> Audit | NumberAudit:
        """The accuracy or RMSE and its 95% interval, from ``labels`` of the first `rows_to_audit`."""
        return checked_audit(self._result, labels, silent)

    def to_frame(self) -> "pd.DataFrame":
        """What the command of the same name writes with ``--out``."""
        return as_frame(table_of(self._parts()))

    def trace(self) -> "pd.DataFrame":
        """A row an iteration, as ``--trace`` writes it. The method is run once more, and scored each time."""
        return as_frame(trace_of(self._result.given).columns())

    def save_predictions(self, path: str | PathLike[str]) -> None:
        """`to_frame`, as .csv, .npz or .mat."""
        write_parts(self._parts(), unread([self._result], path))

    def save_table(self, path: str | PathLike[str]) -> list[str]:
        """The target's own file with the predictions added, as ``--table`` writes it. Returns any notes."""
        return write_added([target_part(self._result)], unread([self._result], path))

    def save_corrected(self, path: str | PathLike[str]) -> list[str]:
        """The target's own file with its features corrected. Returns notes, which say in what units."""
        return write_corrected([self._result], unread([self._result], path))

    def save_model(self, path: str | PathLike[str]) -> int:
        """For ``shiftlens-cli apply``. Returns how many rows of your data it holds, at most."""
        model = FittedModel.of(self._result)
        model.save(unread([self._result], path))
        return model.rows_held()

    def save_report(self, path: str | PathLike[str], audit: Mapping[int, Any] | None = None) -> None:
        """One HTML page. ``audit`` holds labels as for `audit`."""
        from .report import write_report  # matplotlib is slow to import

        write_report([self._result], [audit or {}], self._call(), Path(path))

    def _parts(self) -> list[Part]:
        if self._is_recommendation:
            return [target_part(self._result)]
        return all_parts(self._result, scene_of(self._result))

    def _call(self) -> str:
        given = self._result.given
        name, keywords = "run_experiment", given.settings.as_json()
        if self._is_recommendation:
            name, keywords = (
                "recommend",
                {**keywords["parameters"], **{key: keywords.get(key) for key in ("task", "shares")}},
            )
        arguments = "".join(f", {key}={value!r}" for key, value in keywords.items() if value)
        names = (
            f"# sources: {listed((source.name for source in given.sources), 20)}; target: {given.target.name}"
        )
        return f"from shiftlens.solvers import {name}\n\n{name}(sources, target{arguments})  {names}"

    def __str__(self) -> str:
        return self.report

    def __repr__(self) -> str:
        return f"<{self._result.experiment.settings.method_title}: {verdict(self._result).line}>"


def unread(results: Sequence[Result], path: str | PathLike[str]) -> Path:
    """``path``, unless it is one of the inputs or holds labels."""
    headers = (domain.provenance.header for own in results for domain in own.given.domains)
    refuse_overwriting([header.file for header in headers if header and header.file], [Path(path)])
    refuse_replacing_labels(Path(path), is_for_labels=False)
    return Path(path)


def checked_audit(result: Result, labels: Mapping[int, Any], progress: Progress) -> Audit | NumberAudit:
    """Labels of which none is a class of the sources are a mistake, and no accuracy of 0."""
    checks = audit(result, labels, progress)
    if isinstance(checks, Audit) and checks.unknown and checks.accuracy is None:
        known = listed(map(repr, result.prepared.classes.names), 8)
        raise ShiftlensError(
            f"The audit's labels are {listed(map(repr, checks.unknown), 8)}, but the classes are {known}."
        )
    return checks


def _accuracy(predictions: Predictions | None) -> float | None:
    scores = predictions and predictions.scores
    return scores.accuracy if isinstance(scores, ClassScores) else None


def _errors(predictions: Predictions | None) -> Errors | None:
    scores = predictions and predictions.scores
    return scores if isinstance(scores, Errors) else None

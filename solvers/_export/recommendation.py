"""The library's way in to Recommend."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np

from .._core import Progress, as_domain, as_sources, listed, silent
from .._pipeline import Experiment, Settings
from .._recommend import (
    Answer,
    Audit,
    Goal,
    NumberAnswer,
    NumberAudit,
    audit,
    audit_order,
    report_text,
    search,
)
from .model import FittedModel
from .predictions import export_answer


@dataclass(frozen=True, eq=False, repr=False)
class Recommendation:
    """Predictions for a target. ``print`` it to read what was chosen, why, and how large the shift is.

    Attributes
    ----------
    predictions : array of (rows,)
        A label for each target row, spelled as in the sources. A known label is returned as it is.
    confidences : array of (rows,)
        The probability of each prediction. They order the rows, and are no estimate of accuracy.
    rows_to_label : array
        Indices of the target rows whose labels would help most, the most useful first.
    candidates : tuple of dict
        The recommendation first, each with its ``title``, ``settings``, ``sources`` and ``weight``.
    report : str
    classes : array of (classes,)
    probabilities : array of (rows, classes)
    rows_to_audit : array
        Indices of the target rows that were not trained on, in random order. Any first part is a fair sample.
    unusual : list of arrays
        For each source and then the target: how unlike the other side each row is, where 1 is usual.
        A source that was left out has NaN.
    intervals : array of (rows, 2) or None
        In regression, each row's 90% prediction interval. ``predictions`` are then floats, and
        ``confidences``, ``classes`` and ``probabilities`` are empty.
    intervals_trusted : bool
        Whether they come from target labels. Otherwise they come from the sources, and ignore the shift.

    Examples
    --------
    >>> source, target = load_example("subspace-shift", rows=60)
    >>> answer = recommend([source], target.X)
    >>> answer.audit({row: target.y[row] for row in answer.rows_to_audit[:30]}).rows
    30
    """

    predictions: np.ndarray
    confidences: np.ndarray
    rows_to_label: np.ndarray
    candidates: tuple[dict[str, Any], ...]
    report: str
    classes: np.ndarray
    probabilities: np.ndarray
    rows_to_audit: np.ndarray
    unusual: list[np.ndarray]
    _answer: Answer
    intervals: np.ndarray | None = None
    intervals_trusted: bool = False

    def audit(self, labels: Mapping[int, Any]) -> Audit | NumberAudit:
        """The accuracy or RMSE and its 95% interval, from ``labels`` of the first `rows_to_audit`."""
        return audit(self._answer, labels)

    def save_model(self, path: str | PathLike[str]) -> None:
        """For ``shiftlens-cli apply``."""
        FittedModel.of(self._answer.result).save(Path(path))

    def save_predictions(self, path: str | PathLike[str]) -> None:
        """With probabilities and unusual-row scores, as .csv, .npz or .mat."""
        export_answer(self._answer, self._answer.result.experiment.target, Path(path))

    def save_report(self, path: str | PathLike[str], audit: Mapping[int, Any] | None = None) -> None:
        """One HTML page. ``audit`` holds labels as for `audit`."""
        from .report import write_report  # matplotlib is slow to import

        answer = self._answer
        goal = {name: answer.shown.settings["parameters"].get(name) for name in ("aim", "threshold")}
        goal["task"] = answer.shown.settings.get("task")
        keywords = "".join(f", {name}={value!r}" for name, value in goal.items() if value)
        names = f"# sources: {listed(answer.source_names, 20)}; target: {answer.target_name}"
        call = f"from shiftlens.solvers import recommend\n\nrecommend(sources, target{keywords})  {names}"
        write_report(answer, audit or {}, call, Path(path))

    def __str__(self) -> str:
        return self.report

    def __repr__(self) -> str:
        return f"Recommendation({self.candidates[0]['title']!r}, {len(self.predictions)} predictions)"


def recommend(
    sources: Any,
    target: Any,
    progress: Progress | None = None,
    *,
    aim: Literal["accuracy", "balanced"] = "accuracy",
    threshold: float | None = None,
    task: Literal["auto", "classification", "regression"] = "auto",
) -> Recommendation:
    """Label a target from labelled sources, given raw features and nothing to tune.

    Parameters
    ----------
    sources : Domain or list of Domain
    target : Domain or matrix
        Any labels on it count as known, and are trained on.
    progress : callable, optional
        It is called with each step's update, and cancels by raising.
    aim : "accuracy" or "balanced"
        Balanced accuracy counts a rare class as much as a common one.
    threshold : float, optional
        Of two classes, the one that is rarer in the sources is predicted from this probability.
    task : "auto", "classification" or "regression"
        "auto" takes the labels as classes, and raises if they are plainly a continuous quantity.

    Returns
    -------
    Recommendation

    Examples
    --------
    >>> source, target = load_example("subspace-shift", rows=60)
    >>> len(recommend([source], target.X).predictions)
    60
    """
    experiment = Experiment(
        tuple(as_sources(sources)), as_domain(target, "target"), Settings(target_per_class="all", task=task)
    )
    answer = search(experiment, progress or silent, Goal.of(aim, threshold))
    if doubt := experiment.doubt:
        answer = replace(answer, notes=(*answer.notes, str(doubt)))
    scores, numbers = (
        ("accuracy", "balanced_accuracy", "rmse", "bias"),
        answer if isinstance(answer, NumberAnswer) else None,
    )
    facts = (answer.candidate_facts(candidate) for candidate in answer.candidates)
    unusual = [np.full(domain.X.shape[0], np.nan) for domain in experiment.domains]
    for index, own in zip((*answer.used, -1), answer.unusual, strict=True):
        unusual[index] = own.scores
    return Recommendation(
        answer.predictions,
        answer.confidence,
        answer.to_label,
        tuple({key: value for key, value in each.items() if key not in scores} for each in facts),
        report_text(answer),
        answer.classes.values[answer.columns],
        answer.probabilities,
        audit_order(answer),
        unusual,
        answer,
        numbers and numbers.intervals,
        numbers is not None and numbers.target_reach is not None,
    )

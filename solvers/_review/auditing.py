"""How good a result is, from the labels of a random sample of its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._core import Classes, Curves, Domain, Progress, Series, ShiftlensError, is_labelled, silent
from .._pipeline import Result, run
from .._tasks import Audit, NumberAudit, Predictions, Task, Truth, gain_of
from .finding import Finding

_FEWEST_DRAWN = 8


def audit_order(result: Result) -> np.ndarray:
    """Indices into the target, in a random order that labelling other rows does not change."""
    experiment, prepared = result.experiment, result.prepared
    order = np.random.default_rng([experiment.settings.seed, 2]).permutation(experiment.target.X.shape[0])
    return order[np.isin(order, prepared.rows[-1][~prepared.known])]


def checked_truth(result: Result, labels: Mapping[int, Any]) -> Truth:
    """Of the rows that count, in the audit's order. ``labels`` are by index into the target."""
    size = result.experiment.target.X.shape[0]
    for row in labels:
        if not isinstance(row, int | np.integer) or not 0 <= row < size:
            raise ShiftlensError(f"The target has rows 0 to {size - 1}, and not {row!r}.")
    order = audit_order(result)
    rows = order[np.isin(order, list(labels))]
    given = np.array([labels[row] for row in rows.tolist()], object)
    rows, given = rows[is_labelled(given)], given[is_labelled(given)]
    places = np.searchsorted(result.prepared.rows[-1], rows)
    truth = result.task.truth(places, given, result.prepared.classes, len(order))
    return replace(truth, fair=np.array_equal(rows, order[: len(rows)]))


def evidence(result: Result, labels: Mapping[int, Any]) -> Truth:
    """What the result is judged by: the target's own labels, unless the audit has more."""
    if not labels:
        return result.prepared.test
    checked = checked_truth(result, labels)
    is_of_use = not result.task.has_classes or (checked.labels < len(result.prepared.classes)).any()
    return checked if is_of_use and len(checked) > len(result.prepared.test) else result.prepared.test


@Finding
def before_labelling(result: Result, progress: Progress) -> Predictions | None:
    """The same run without any target label. None if it had none, or cannot do without."""
    if not result.prepared.known.any() or result.given.settings.build_method().needs_target_labels():
        return None
    shares = result.given.settings.shares
    experiment = replace(
        result.given.with_settings(target_per_class=0, shares=None if shares == "labels" else shares),
        labels={},
    )
    blind = run(experiment, progress, baseline=False, trained=result.trained, leaderboard=result.leaderboard)
    now, then = result.pair()[1], blind.predictions
    return then and replace(
        now, values=now.task.encoded(then.labels, now.classes)[0], given=None, probable=False
    )


def audit(
    result: Result, labels: Mapping[int, Any], progress: Progress | None = silent
) -> Audit | NumberAudit:
    """A class that the result does not know counts as an error. Without ``progress``, nothing is run."""
    truth, (before, after) = checked_truth(result, labels), result.pair()

    def beside(other: Predictions | None) -> Any:
        gain = other and gain_of(other, after.against(truth))
        return other and replace(result.task.audit(other, truth), p_value=gain and gain.p_value)

    may_run = progress is not None or before_labelling.is_known(result)
    return replace(
        result.task.audit(after, truth),
        ignored=int(is_labelled(np.array(list(labels.values()), object)).sum()) - len(truth),
        baseline=beside(before),
        before_labelling=beside(before_labelling(result, progress or silent))
        if may_run and len(truth)
        else None,
    )


def audit_chart(result: Result, labels: Mapping[int, Any]) -> Curves | None:
    truth, task, series = checked_truth(result, labels), result.task, []
    counts = np.unique(np.linspace(min(len(truth) // 2, _FEWEST_DRAWN), len(truth), 40).round().astype(int))
    for name, predictions in zip(("after", "before"), reversed(result.pair()), strict=True):
        steps = {count: task.audit(predictions, truth.first(count)).estimate for count in counts.tolist()}
        if not (steps := {count: step for count, step in steps.items() if step}):
            return None
        score, low, high = np.array(list(steps.values())).T
        style = "line" if len(steps) > 1 else "points"
        series.append(Series(f"{name} adapting", np.array(list(steps)), score, style, band=(low, high)))
    return Curves(
        f"The {task.score_name}, as rows are checked",
        "rows checked",
        task.score_axis,
        tuple(series),
        caption="Each band is the 95% interval of its line. It narrows as more rows are checked.",
    )


def as_known(labels: Mapping[int, Any], domains: Sequence[Domain], task: Task) -> dict[int, Any]:
    """Typed labels by row, spelled as the ``domains`` spell theirs."""
    classes = Classes.of([domain.y for domain in domains], [domain.class_names for domain in domains])
    return dict(
        zip(labels, task.typed(np.array(list(labels.values()), object), classes).tolist(), strict=True)
    )

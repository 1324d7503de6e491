"""The accuracy of an answer, from the labels of a random sample of its rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._core import Curves, Series, ShiftlensError, is_labelled
from .answer import Answer
from .number_answer import NumberAnswer
from .number_audit import NumberAudit
from .plans import BASELINE
from .typed import as_known_labels, typed_numbers

_Z = 1.959964


@dataclass(frozen=True)
class Audit:
    """How good the predictions are, by rows that were labelled for the purpose.

    Attributes
    ----------
    accuracy : float or None
        The fraction of the counted rows that were predicted right. None if no row counts.
    low, high : float
        Its 95% Wilson interval, for all target rows that were not trained on.
    rows : int
        How many rows count.
    ignored : int
        Labelled rows that do not, as they were trained on or were not in play.
    fair : bool
        Whether the rows are the first of ``rows_to_audit``. If not, the interval may mislead.
    baseline : Audit or None
        The same for no adaptation.

    Examples
    --------
    >>> round(Audit.of(np.arange(50) < 40, 1000).low, 2)
    0.67
    """

    accuracy: float | None
    low: float
    high: float
    rows: int
    ignored: int = 0
    fair: bool = True
    baseline: "Audit | None" = None

    @classmethod
    def of(cls, right: np.ndarray, population: int) -> "Audit":
        n = len(right)
        if not n:
            return cls(None, 0.0, 1.0, 0)
        share = float(right.mean())
        if n == population:
            return cls(share, share, share, n)
        middle = (share + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
        half = _Z * float(np.sqrt(share * (1 - share) / n + _Z**2 / (4 * n**2))) / (1 + _Z**2 / n)
        return cls(share, max(0.0, min(share, middle - half)), min(1.0, max(share, middle + half)), n)

    def __str__(self) -> str:
        ignored = f" {self.ignored:,} labelled rows do not count, as they were trained on or left out."
        ignored *= bool(self.ignored)
        if self.accuracy is None or self.baseline is None:
            return "No row has been checked yet." + ignored if self.accuracy is None else self._interval()
        unfair = " Rows were skipped or picked by hand, so this is not a random sample." * (not self.fair)
        return (
            f"On {self.rows:,} checked rows the accuracy is {self._interval()}. "
            f"With no adaptation it is {self.baseline._interval()}.{unfair}{ignored}"
        )

    def _interval(self) -> str:
        return f"{self.accuracy:.0%} (95% interval {self.low:.0%} to {self.high:.0%})"


def audit_order(answer: Answer) -> np.ndarray:
    """Indices into the target, in a random order that labelling other rows does not change."""
    order = np.random.default_rng([answer.seed, 2]).permutation(answer.target_size)
    return order[np.isin(order, answer.rows[~answer.known])]


def _marks(answer: Answer, labels: Mapping[int, Any]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows that count, in the audit's order, and how the answer and the baseline do on each.

    That is whether it is right, or for numbers its residual.
    """
    for row in labels:
        if not isinstance(row, int | np.integer) or not 0 <= row < answer.target_size:
            raise ShiftlensError(f"The target has rows 0 to {answer.target_size - 1}, and not {row!r}.")
    order = audit_order(answer)
    rows = order[np.isin(order, list(labels))]
    given = np.array([labels[row] for row in rows.tolist()], object)
    rows, given = rows[is_labelled(given)], given[is_labelled(given)]
    at = np.searchsorted(answer.rows, rows)
    if isinstance(answer, NumberAnswer):
        values = typed_numbers(given)
        return rows, answer.shown.predicted[at] - values, answer.candidate(BASELINE).predicted[at] - values
    truth = answer.classes.encode(as_known_labels(given, answer.classes), len(rows))
    return rows, answer.codes[at] == truth, answer.candidate(BASELINE).predicted[at] == truth


def audit(answer: Answer, labels: Mapping[int, Any]) -> Audit | NumberAudit:
    """``labels`` are by index into the target. A class that the answer does not know counts as an error."""
    rows, right, baseline = _marks(answer, labels)
    order, kind = audit_order(answer), NumberAudit if isinstance(answer, NumberAnswer) else Audit
    return replace(
        kind.of(right, len(order)),
        ignored=int(is_labelled(np.array(list(labels.values()), object)).sum()) - len(rows),
        fair=np.array_equal(rows, order[: len(rows)]),
        baseline=kind.of(baseline, len(order)),
    )


def audit_chart(answer: Answer, labels: Mapping[int, Any]) -> Curves | None:
    rows, *marks = _marks(answer, labels)
    numbers = isinstance(answer, NumberAnswer)
    kind, first, unit = (NumberAudit, 3, 1) if numbers else (Audit, 1, 100)
    if len(rows) < first:
        return None
    counts, series = (
        np.unique(
            np.linspace(max(first, numbers * min(len(rows) // 2, 8)), len(rows), 100).round().astype(int)
        ),
        [],
    )
    for name, right in zip((answer.shown.title, "No adaptation"), marks, strict=True):
        steps = [kind.of(right[:count], int(np.sum(~answer.known))) for count in counts]
        ends = [
            (step.accuracy if isinstance(step, Audit) else step.rmse, step.low, step.high) for step in steps
        ]
        score, low, high = unit * np.array(ends, float).T
        series.append(
            Series(name, counts, score, "line" if len(rows) > first else "points", band=(low, high))
        )
    return Curves(
        f"{'Error' if numbers else 'Accuracy'}, as rows are checked",
        "rows checked",
        "RMSE" if numbers else "accuracy (%)",
        tuple(series),
        caption="Each band is the 95% interval of its line. It narrows as more rows are checked.",
    )

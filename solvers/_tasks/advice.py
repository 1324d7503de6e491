"""What to do with predictions: use them, do not, or label more rows first."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .._core import counted
from .gain import SIGNIFICANT, gain_of, paired_p_value
from .predictions import Predictions

_FIRST_ROWS, _MOST_ROWS = 50, 400
_RARE_ROWS = 15
"""Of the rarer of two classes, to tell how many of it are caught."""
_CLEAR = 2.8
"""Standard errors at which a true difference shows four times in five (1.96 + 0.84)."""


@dataclass(frozen=True)
class Advice:
    kind: Literal["use", "do not use", "unchecked"]
    reason: str
    rows_to_label: int = 0
    rows_labelled: int = 0

    @property
    def request(self) -> str:
        kind = "more random row" if self.rows_labelled else "random row"
        return f"label about {counted(self.rows_to_label, kind)}"

    @property
    def headline(self) -> str:
        if self.kind == "unchecked":
            return f"Unchecked: {self.request}."
        return "Use these predictions." if self.kind == "use" else "Do not use these predictions."

    def __str__(self) -> str:
        return f"{self.headline} {self.reason}"


def advise(before: Predictions, after: Predictions, unlabelled: int, *, balanced: bool = False) -> Advice:
    """``unlabelled`` rows could still be checked. With ``balanced``, each class counts alike."""
    task, truth, first = after.task, after.truth, _first_rows(after)
    if truth is None or after.scores is None:
        return Advice("unchecked", "Without labels, nothing says how good they are.", min(first, unlabelled))
    labels, rows = truth.labels, len(truth)
    weights = rows / len(np.unique(labels)) / np.bincount(labels)[labels] if balanced else 1
    guessed, old, new = (
        weights * task.losses(values, labels)
        for values in (task.guess(labels), before.values[truth.rows], after.values[truth.rows])
    )
    found = f"On {rows:,} labelled rows their {task.score_name} is {after.scores.figure}"
    guess, gain = task.guess_in_words(after), gain_of(before, after)
    if gain is not None and new.mean() > old.mean() and paired_p_value(old - new) < SIGNIFICANT:
        return Advice("do not use", f"{found}, which is clearly worse than before adapting ({gain.text}).")
    edge = guessed - new
    is_clear = paired_p_value(edge) < SIGNIFICANT
    if is_clear and edge.mean() > 0:
        how = ", counting each class alike," if balanced else ""
        return Advice("use", f"{found}, which{how} is clearly better than {guess}.")
    needed = (_CLEAR * edge.std() / edge.mean()) ** 2 if edge.mean() > 0 else 2 * rows
    more = min(10 * math.ceil((min(max(needed, first, 1.5 * rows), _MOST_ROWS) - rows) / 10), unlabelled)
    if is_clear or more <= 0:
        return Advice("do not use", f"{found}, which is not clearly better than {guess}.")
    return Advice("unchecked", f"{found}. So few cannot tell that from {guess}.", more, rows)


def _first_rows(predictions: Predictions) -> int:
    if predictions.probabilities is None or len(predictions.columns) != 2:
        return _FIRST_ROWS
    needed = _RARE_ROWS / max(float(predictions.probabilities.mean(0).min()), 1e-3)
    return int(np.clip(10 * math.ceil(needed / 10), _FIRST_ROWS, _MOST_ROWS))

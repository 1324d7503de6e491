"""Categories as features of 0 and 1."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .storage import storable

MOST_CATEGORIES = 50
"""Of one column. The rarer ones, like blanks and those that a model never saw, are 0 throughout."""
_TOO_FEW_TO_RECUR = 20


@storable("indicator")
@dataclass(frozen=True)
class Indicator:
    """A feature that is 1 where the text column ``column`` says ``value``, and 0 elsewhere."""

    column: str
    value: str

    def __str__(self) -> str:
        return f"{self.column}={self.value}"


def indicators_for(column: str, counts: Counter[str | None]) -> list[Indicator]:
    """For the commonest of the values that recur, in order of name."""
    fewest = 1 if counts.total() <= _TOO_FEW_TO_RECUR else 2
    values = [value for value, count in counts.items() if value is not None and count >= fewest]
    values.sort(key=lambda value: (-counts[value], value))
    return [Indicator(column, value) for value in sorted(values[:MOST_CATEGORIES])]


def indicator_values(columns: Mapping[str, np.ndarray], indicators: Sequence[Indicator]) -> np.ndarray:
    return np.column_stack([columns[one.column] == one.value for one in indicators])

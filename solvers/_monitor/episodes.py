"""Runs of alarms, each with its column, its onset and its kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from .._measures import ColumnChange
from .alarms import Alarms

_MOST_WORDED = 40


@dataclass(frozen=True, eq=False)
class Episode:
    column: int
    name: str
    periods: Sequence[int]
    goes_on: bool
    """It reaches the latest period that could be judged."""
    change: ColumnChange | None


def find_episodes(alarms: Alarms) -> list[Episode]:
    """The weightiest first: what goes on, what points to a fault, what lasts long and lies far out."""
    judged = [alarms.judged[np.isfinite(own[alarms.judged])].tolist() for own in alarms.excess]
    runs = [
        (column, list(periods))
        for column in np.flatnonzero(alarms.raised.any(1)).tolist()
        for is_raised, periods in groupby(judged[column], alarms.raised[column].__getitem__)
        if is_raised
    ]

    def weight(column: int, periods: Sequence[int]) -> tuple[bool, float]:
        return periods[-1] == judged[column][-1], float(np.log1p(alarms.excess[column, periods]).sum())

    def rank(episode: Episode) -> tuple[bool, bool, float]:
        goes_on, total = weight(episode.column, episode.periods)
        is_fault = episode.change is not None and episode.change.is_fault
        may_be_a_cause = is_fault or not alarms.is_label(episode.column)
        return (
            goes_on and (is_fault or len(episode.periods) > 1),
            may_be_a_cause,
            total * (3 if is_fault else 1),
        )

    runs.sort(key=lambda run: weight(*run), reverse=True)
    found = [
        Episode(
            column,
            alarms.columns[column],
            periods,
            periods[-1] == judged[column][-1],
            alarms.change(column, periods) if place < _MOST_WORDED else None,
        )
        for place, (column, periods) in enumerate(runs)
    ]
    return sorted(found, key=rank, reverse=True)

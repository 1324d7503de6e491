"""Samples that were measured in two domains, found by their ids."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

_COUNTED = re.compile(r"(\D*)(\d{1,18})")
_FEWEST_TO_JUDGE, _MOST_JUDGED = 8, 2000
_ALIKE_STEPS = 0.6


@dataclass(frozen=True, eq=False)
class Pairs:
    """Row k of each is the same sample. Repeated measurements of one id are averaged."""

    rows: np.ndarray
    reference: np.ndarray
    are_counted: bool = False
    """The ids of both sides rise with the rows, as they would if each file merely numbered its own."""
    are_numbers: bool = False
    """The ids have no letter in them."""

    @classmethod
    def of(
        cls,
        X: np.ndarray,
        ids: Sequence[str] | None,
        reference: np.ndarray,
        reference_ids: Sequence[str] | None,
    ) -> "Pairs":
        own, theirs = _rows_by_id(ids), _rows_by_id(reference_ids)
        shared = sorted(own.keys() & theirs.keys())
        are_counted = _rise(own) and _rise(theirs)
        if are_counted:
            shared.sort(key=own.__getitem__)
        first, second = (
            np.reshape([rows[places[key]].mean(0, dtype=float) for key in shared], (-1, X.shape[1]))
            for rows, places in ((X, own), (reference, theirs))
        )
        return cls(first, second, are_counted, all(map(str.isdecimal, shared)))

    def __len__(self) -> int:
        return len(self.rows)

    def most_spread(self, count: int) -> "Pairs":
        """Kennard and Stone's choice: each next sample is the farthest from those already taken."""
        if count >= len(self):
            return self
        X, chosen = self.reference, []
        gaps = np.linalg.norm(X - X.mean(0), axis=1)
        while len(chosen) < count:
            chosen.append(int(gaps.argmax()))
            distances = np.linalg.norm(X - X[chosen[-1]], axis=1)
            gaps = distances if len(chosen) == 1 else np.minimum(gaps, distances)
            gaps[chosen] = -1
        return Pairs(self.rows[chosen], X[chosen])

    def likeness(self) -> float:
        """The correlation of the two sides. Ids that only number the rows give about 0."""
        first, second = (X - X.mean(0) for X in (self.rows, self.reference))
        return float(np.vdot(first, second) / (np.linalg.norm(first) * np.linalg.norm(second) or 1.0))

    def are_by_chance(self) -> bool:
        """Whether the ids only count each side's rows.

        Two files that are sorted alike correlate row by row, though they share no sample. The same samples
        also share their steps from one row to the next, and only those of the same rows.
        """
        if not self.are_counted or len(self) < _FEWEST_TO_JUDGE:
            return False
        own, theirs = (np.diff(X[:_MOST_JUDGED], axis=0) for X in (self.rows, self.reference))
        if Pairs(own, theirs).likeness() < _ALIKE_STEPS or Pairs(own[1:], theirs[:-1]).likeness() > 0.5:
            return True
        # Repeats of one design share the steps between its levels, but not what tells repeats apart.
        lengths = np.linalg.norm(theirs, axis=1)
        small = lengths < 0.1 * lengths.max()
        return bool(small.mean() >= 0.5) and Pairs(own[small], theirs[small]).likeness() < _ALIKE_STEPS / 2


def _rise(places: Mapping[str, list[int]]) -> bool:
    """As 1, 2, 3 and S01, S02, S03 do. Rows may have been left out since."""
    parts = [_COUNTED.fullmatch(name) for name in places]
    counts = [int(part[2]) for part in parts if part]
    is_one_series = len(counts) == len(parts) and len({part[1] for part in parts if part}) == 1
    return is_one_series and counts == sorted(counts)


def _rows_by_id(ids: Sequence[str] | None) -> dict[str, list[int]]:
    places = defaultdict(list)
    for row, name in enumerate(() if ids is None else ids):
        if key := str(name).strip():
            places[key].append(row)
    return places

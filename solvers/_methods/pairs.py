"""Samples that were measured in two domains, found by their ids."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Pairs:
    """Row k of each is the same sample. Repeated measurements of one id are averaged."""

    rows: np.ndarray
    reference: np.ndarray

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
        return cls(
            *(
                np.reshape([rows[places[key]].mean(0, dtype=float) for key in shared], (-1, X.shape[1]))
                for rows, places in ((X, own), (reference, theirs))
            )
        )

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


def _rows_by_id(ids: Sequence[str] | None) -> dict[str, list[int]]:
    places = defaultdict(list)
    for row, name in enumerate(() if ids is None else ids):
        if key := str(name).strip():
            places[key].append(row)
    return places

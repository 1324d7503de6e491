"""What the reference leads one to expect of each period, given its place in the year and the week."""

from dataclasses import dataclass

import numpy as np

from .periods import YEAR

_NEARLY_A_YEAR = 350
_SAME_SEASON = 46
"""Days either way."""
_ANOTHER_YEAR = 1.3
"""One year shows how months differ, but not how years do."""


@dataclass(frozen=True, eq=False)
class Seasons:
    """Of some stretches of rows, the first of which are the table's periods."""

    days: np.ndarray | None
    """The middle of each stretch; None if the time is no date."""
    usual: np.ndarray
    """The places of those that make up the reference."""
    length: float = 0.0
    """Of a period, in days."""
    covered: float = 0.0
    """The days from the reference's first period to the end of its last."""

    @property
    def knows_year(self) -> bool:
        return self.covered >= _NEARLY_A_YEAR and self.length < 100 and len(self.usual) >= 8

    @property
    def knows_week(self) -> bool:
        return 0 < self.length <= 1.01 and self.covered >= 13 and len(self.usual) >= 8

    def apart(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Days between their places in the year."""
        assert self.days is not None
        return np.abs((self.days[first, None] - self.days[second] + YEAR / 2) % YEAR - YEAR / 2)

    def alike(self, period: int, among: np.ndarray) -> np.ndarray:
        """Those of the same season, or failing that all."""
        if not self.knows_year:
            return among
        apart = self.apart(np.array([period]), among)[0]
        for reach in (16, _SAME_SEASON) if self.covered > 1.9 * YEAR else (_SAME_SEASON,):
            if (apart <= reach).any():
                return among[apart <= reach]
        return among

    def doubt(self, count: int) -> np.ndarray:
        """How much further than in the reference each stretch may stray, for what that has not seen."""
        if self.days is None or self.covered > 1.9 * YEAR or self.length >= 100:
            return np.ones(count)
        if self.covered >= _NEARLY_A_YEAR:
            return np.where(np.isin(np.arange(count), self.usual), 1, _ANOTHER_YEAR)
        return 1 + np.nan_to_num(self.apart(np.arange(count), self.usual).min(1) / 60).clip(0, 1.5)

    def smoothers(self, weights: np.ndarray) -> list[tuple[np.ndarray, int]]:
        """Matrices from the reference's values to every stretch's expected one, the plainest first.

        Each comes with its number of parameters. None lets a stretch, or one within two weeks of it, speak
        for itself, so their errors on the reference are those to expect later.
        """
        places = np.arange(len(weights))
        allowed = (places[:, None] != self.usual) | (len(self.usual) == 1)
        if self.days is not None and self.knows_year:
            is_near = np.abs(self.days[:, None] - self.days[self.usual]) < 15
            allowed &= ~(is_near & np.isin(places, self.usual)[:, None])
        trust = allowed * weights[self.usual]
        found = [(trust / trust.sum(1, keepdims=True), 1)]
        if self.days is None:
            return found
        days, level = np.nan_to_num(self.days), np.ones((len(weights), 1))
        bases = [level]
        if self.knows_week:
            weekdays = (np.floor(days).astype(int)[:, None] + 3) % 7 == np.arange(7)
            bases.append(
                weekdays.astype(float) if self.covered >= 27 else np.c_[level, weekdays[:, 5:].any(1)]
            )
        designs = bases[1:]
        if self.knows_year:
            for count in range(1, min(3, len(self.usual) // 6, int(YEAR / self.length - 1) // 2) + 1):
                angles = 2 * np.pi / YEAR * days[:, None] * np.arange(1, count + 1)
                designs += [np.hstack([base, np.sin(angles), np.cos(angles)]) for base in bases]
        for design in designs:
            known = design[self.usual]
            moments = np.tensordot(trust, known[:, :, None] * known[:, None], 1)
            solved = (np.linalg.pinv(moments, 1e-8, True) @ design[:, :, None])[:, :, 0]
            found.append((solved @ known.T * trust, design.shape[1]))
        if (
            self.knows_year and self.covered > 1.9 * YEAR
        ):  # for what no smooth curve follows, such as December
            same = trust * ((self.apart(places, self.usual) < max(self.length / 2, 4)) + 1e-9)
            found.append((same / same.sum(1, keepdims=True), min(len(self.usual) // 2, 12)))
        return found

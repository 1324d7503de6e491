"""The values that a sweep tries, and the charts of what they gave."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import Curves, Heatmap, Series, ShiftlensError

MOST_POINTS = 2500


@dataclass(frozen=True)
class Axis:
    name: str
    label: str
    values: tuple[Any, ...]
    """Numbers, and perhaps "auto"."""
    log: bool = False

    @property
    def ticks(self) -> tuple[str, ...]:
        return tuple(value if isinstance(value, str) else f"{value:g}" for value in self.values)

    @property
    def has_words(self) -> bool:
        return any(isinstance(value, str) for value in self.values)

    @property
    def places(self) -> np.ndarray:
        """Along a chart's x axis."""
        return np.arange(len(self.values)) if self.has_words else np.array(self.values)


@dataclass(frozen=True)
class Grid:
    """Every combination of the values of one axis or two."""

    axes: tuple[Axis, ...]

    def __post_init__(self) -> None:
        if len(self.axes) not in (1, 2) or len({axis.name for axis in self.axes}) < len(self.axes):
            raise ShiftlensError("A sweep varies one parameter, or two different ones.")
        for axis in self.axes:
            if not axis.values:
                raise ShiftlensError(f"There are no values to try for {axis.name}.")
        if (count := math.prod(self.shape)) > MOST_POINTS:
            raise ShiftlensError(f"A sweep takes at most {MOST_POINTS:,} runs, and this one has {count:,}.")

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(axis.values) for axis in self.axes)

    def points(self) -> list[dict[str, Any]]:
        """The last axis runs fastest."""
        names = [axis.name for axis in self.axes]
        combinations = itertools.product(*(axis.values for axis in self.axes))
        return [dict(zip(names, values, strict=True)) for values in combinations]

    def series(self, name: str, found: Sequence[float] | np.ndarray) -> Series:
        """Along its one axis. Here and in ``chart``, points beyond the end of ``found`` are blank."""
        places = self.axes[0].places
        order = np.argsort(places, kind="stable")
        return Series(name, places[order], self._filled(found)[order], "line+points")

    def chart(
        self, title: str, label: str, found: Sequence[float] | np.ndarray, cell_format: str = ".1f"
    ) -> Curves | Heatmap:
        """A curve, or for two axes a heatmap with the first down its side."""
        first, last = self.axes[0], self.axes[-1]
        if len(self.axes) == 2:
            return Heatmap(
                title,
                last.label,
                first.label,
                self._filled(found).reshape(self.shape),
                label,
                row_names=first.ticks,
                column_names=last.ticks,
                cell_format=cell_format,
            )
        series = (self.series(label, found),)
        if first.has_words:
            return Curves(title, first.label, label, series, x_names=first.ticks)
        return Curves(title, first.label, label, series, log_x=first.log and min(first.values) > 0)

    def _filled(self, found: Sequence[float] | np.ndarray) -> np.ndarray:
        values = np.full(math.prod(self.shape), np.nan)
        values[: len(found)] = found
        return values

"""A classifier's decision regions on 2-D data."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from contourpy import contour_generator
from numpy.lib.stride_tricks import sliding_window_view

from .._core import Progress, Shape
from .._measures import Projection
from .._models import Model

_COARSE, _FINE = 28, 4
"""Cells a side, and pixels a side in a cell."""
_GAUSSIAN = np.array([0.009, 0.069, 0.24, 0.364, 0.24, 0.069, 0.009], np.float32)


def _blurred_down(grids: np.ndarray) -> np.ndarray:
    """Each grid's columns, under a Gaussian filter.

    It runs on the window's thread, where a matrix product would wait for BLAS threads that a solver keeps
    busy. Nor does the first result wait for scipy.ndimage.
    """
    padded, rows = np.pad(grids, ((0, 0), (3, 3), (0, 0)), "edge"), grids.shape[1]
    return np.add.reduce([weight * padded[:, at : at + rows] for at, weight in enumerate(_GAUSSIAN)])


@dataclass(frozen=True, eq=False)
class Regions:
    """The class predicted on a grid, ``codes[y, x]``, over left, right, bottom, top."""

    codes: np.ndarray
    extent: tuple[float, float, float, float]

    @cached_property
    def outlines(self) -> dict[int, list[np.ndarray]]:
        """Each class's rings. They follow a blurred vote, which takes the grid's steps out of the borders."""
        left, right, bottom, top = self.extent
        centres = (np.arange(len(self.codes)) + 0.5) / len(self.codes)
        x, y = left + centres * (right - left), bottom + centres * (top - bottom)
        present = np.flatnonzero(np.bincount(self.codes.ravel()))
        votes = np.equal.outer(present, self.codes).astype(np.float32)
        for _ in range(2):
            votes = _blurred_down(votes).swapaxes(1, 2)
        first = votes.max(0)
        winning = votes == first
        second = np.where(winning.sum(0) > 1, first, (votes * ~winning).max(0))
        rings = {}
        for code, own, wins in zip(present.tolist(), votes, winning, strict=True):
            lead = own - np.where(wins, second, first)
            filled: Any = contour_generator(x, y, lead, fill_type="OuterOffset").filled(0, 2)
            rings[code] = [
                ring for points, ends in zip(*filled, strict=True) for ring in np.split(points, ends[1:-1])
            ]
        return rings

    def shapes(self, names: Sequence[str], in_colour: bool) -> tuple[Shape, ...]:
        """In the classes' colours where the points have them too, and otherwise in shades of grey."""
        shades = np.linspace(0.04, 0.22, len(self.outlines))
        return tuple(
            Shape(
                rings,
                code if in_colour else -1,
                stroke=0,
                fill=0.14 if in_colour else float(shade),
                name=f"predicted {names[code]}",
            )
            for (code, rings), shade in zip(self.outlines.items(), shades, strict=True)
        )


def decision_regions(model: Model, view: Projection, reached: np.ndarray, progress: Progress) -> Regions:
    """Well beyond the extent of ``reached``. Only cells that a border may cross are classified pixel by
    pixel.

    Rows that began in a plane still lie in one, so a point of the view stands for a single row.
    """
    centre, reach = (reached.max(0) + reached.min(0)) / 2, 1.3 * np.ptp(reached, axis=0).max() or 1.0
    corner, cell = centre - reach, 2 * reach / _COARSE

    def classify(points: np.ndarray) -> np.ndarray:
        assert view.axes is not None
        return model.predict((points + view.origin) @ view.axes.T, progress)

    knots = classify(corner + cell * np.indices((_COARSE + 1,) * 2)[::-1].reshape(2, -1).T)
    knots = knots.reshape(_COARSE + 1, -1)
    first = knots[:-1, :-1]
    crossed = (first != knots[1:, :-1]) | (first != knots[:-1, 1:]) | (first != knots[1:, 1:])
    # An island smaller than a cell lies around one of the rows.
    rows = view.points[:: 1 + len(view.points) // 2000]
    x, y = ((rows - corner) / cell).astype(int).clip(0, _COARSE - 1).T
    stray, islands = classify(rows) != first[y, x], np.zeros_like(crossed)
    islands[y[stray], x[stray]] = True
    crossed |= sliding_window_view(np.pad(islands & ~crossed, 1), (3, 3)).any((2, 3))

    codes, unsure = (grid.repeat(_FINE, 0).repeat(_FINE, 1) for grid in (first, crossed))
    codes[unsure] = classify(corner + cell / _FINE * (np.argwhere(unsure)[:, ::-1] + 0.5))
    (left, bottom), (right, top) = corner.tolist(), (centre + reach).tolist()
    return Regions(codes, (left, right, bottom, top))

"""A classifier's decision regions on 2-D data."""

import numpy as np
from scipy.ndimage import binary_dilation

from .._classifiers import Model
from .._core import Progress, Regions
from .._measures import Projection

_COARSE, _FINE = 24, 4
"""Cells a side, and pixels a side in a cell."""


def decision_regions(model: Model, view: Projection, reached: np.ndarray, progress: Progress) -> Regions:
    """Over twice the extent of ``reached``. Only cells that a border may cross are classified pixel by pixel.

    Rows that began in a plane still lie in one, so a point of the view stands for a single row.
    """
    centre, reach = (reached.max(0) + reached.min(0)) / 2, np.ptp(reached, axis=0).max() or 1.0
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
    crossed |= binary_dilation(islands & ~crossed, np.ones((3, 3)))

    codes, unsure = (grid.repeat(_FINE, 0).repeat(_FINE, 1) for grid in (first, crossed))
    codes[unsure] = classify(corner + cell / _FINE * (np.argwhere(unsure)[:, ::-1] + 0.5))
    (left, bottom), (right, top) = corner.tolist(), (centre + reach).tolist()
    return Regions(codes, (left, right, bottom, top))

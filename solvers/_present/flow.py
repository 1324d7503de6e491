"""Both domains as a subspace on the geodesic sees them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._core import silent
from .._measures import Projection, facing, project
from .._numerics import Geodesic


class Flow:
    """Rows in the coordinates of Phi(t), seen in one plane of those coordinates for every t.

    A line has no such plane, so with d = 1 the rows are drawn where they fall on it, in ``frame``.
    """

    def __init__(self, path: Geodesic, parts: Sequence[np.ndarray], frame: Projection) -> None:
        self._path, self._frame, self._plane = path, frame, None
        both = np.hstack([path.start, path.direction])
        self._on_start, self._on_direction = np.hsplit(
            np.concatenate([X @ both.astype(X.dtype) for X in parts]), 2
        )
        if len(path.angles) > 1 and len(path.start) > 2:
            halfway = facing(project([self._coordinates(0.5)], None, silent), frame)
            self._plane = replace(
                halfway, description="its main plane", x_label="flow axis 1", y_label="flow axis 2"
            )
        self.reach = np.concatenate([self.at(t).points for t in (0, 0.5, 1)])
        """Points that span a view wide enough for the whole flow."""

    def at(self, t: float) -> Projection:
        rows = self._coordinates(t)
        if self._plane is not None:
            return replace(self._plane, points=self._plane.place([rows]))
        assert self._frame.axes is not None
        return replace(
            self._frame, points=rows @ (self._path.at(t).T @ self._frame.axes) - self._frame.origin
        )

    def _coordinates(self, t: float) -> np.ndarray:
        angles = (t * self._path.angles).astype(self._on_start.dtype)
        return self._on_start * np.cos(angles) + self._on_direction * np.sin(angles)

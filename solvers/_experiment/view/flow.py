"""Both domains as a subspace on the geodesic sees them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..._measures.projection import Projection
from ..._numerics.geodesic import Geodesic


class Flow:
    """Rows projected on Phi(t), then drawn on the axes of the "before" plot, so that the frame stays put."""

    def __init__(self, path: Geodesic, parts: Sequence[np.ndarray], frame: Projection) -> None:
        self._path, self._frame = path, frame
        both = np.hstack([path.start, path.direction])
        self._on_start, self._on_direction = np.hsplit(
            np.concatenate([X @ both.astype(X.dtype) for X in parts]), 2
        )

    def at(self, t: float) -> Projection:
        assert self._frame.axes is not None
        onto = (self._path.at(t).T @ self._frame.axes).astype(self._on_start.dtype)
        angles = (t * self._path.angles[:, None]).astype(onto.dtype)
        points = self._on_start @ (np.cos(angles) * onto) + self._on_direction @ (np.sin(angles) * onto)
        return replace(self._frame, points=points - self._frame.origin)

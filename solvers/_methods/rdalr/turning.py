"""One source's W, and how it moves from one iteration to the next."""

import numpy as np

from .polar import FEW_FEATURES, polar_factor, polar_step
from .reduction import ReducedSource
from .rotation import LooseRotation, Rotation

_SETTLED = 2e-3  # radians in one iteration
_COAST = 0.06
"""How far the rows may be carried on without a Procrustes step, as a part of their length."""
_STRAIGHT = 0.9
"""The cosine between two steps, from which W counts as going one way."""


class Turning:
    """W is held as ``axes``, the image of the source's singular vectors. ``rows`` are W S.

    W soon moves almost in a line, by steps that shrink as 1 / mu. Unless ``exact``, it is then carried on
    along that line, which takes no matrix product.
    """

    def __init__(self, source: ReducedSource, axes: np.ndarray, rows: np.ndarray, *, exact: bool) -> None:
        self._source, self.axes, self.rows = source, axes, rows
        self._few = len(axes) <= FEW_FEATURES
        self._exact = exact or self._few
        self._turn, self._move = np.zeros_like(axes), np.zeros(0)
        self._length = float(np.linalg.norm(source.singular_values))
        self._pace = self._room = self._slack = 0.0
        self.travelled = 0.0
        """Unless ``exact``: the length of the rows' path so far, as a part of their own."""
        self.under_way = False
        """With few features: whether W keeps turning one way."""
        np.matmul(source.scores, axes.T, out=rows)

    def coast(self, slowing: float) -> bool:
        """Repeat the last step, shortened by the factor ``slowing``, if that can stand in for a new one."""
        if not 0 < slowing * self._pace <= self._room:
            return False
        self._pace *= slowing
        self._room -= self._pace
        self._slack = np.inf
        self.travelled += self._pace
        self._turn *= slowing
        self._move *= slowing
        self.axes = self.axes + self._turn
        self.rows += self._move
        return True

    def rotation(self) -> Rotation | LooseRotation:
        return (LooseRotation if self._slack else Rotation)(self._source.axes, self.axes)

    def toward(self, goal: np.ndarray, *, least_squares: bool) -> None:
        source, before = self._source, self.axes
        product = goal.T @ source.scores
        if least_squares:
            product /= source.singular_values**2
        stepped = None if self._exact else polar_step(product, before, self._slack)
        self.axes, self._slack = stepped or (polar_factor(product, before), 0.0)
        last, self._turn = self._turn, self.axes - before
        if self._few:
            self.under_way = np.abs(self._turn).max() > _SETTLED and np.vdot(last, self._turn) >= 0
        if self._exact:
            np.matmul(source.scores, self.axes.T, out=self.rows)
            return
        # Weighted by the singular values, a turn of the axes is as long as the move of the rows.
        squares = source.singular_values**2
        along, old, new = (
            float(np.einsum("ij,ij->j", a, b) @ squares)
            for a, b in ((last, self._turn), (last, last), (self._turn, self._turn))
        )
        self._pace = new**0.5 / self._length
        self.travelled += self._pace
        if self._pace < _COAST and along > _STRAIGHT * (old * new) ** 0.5:
            self._move, self._room = source.scores @ self._turn.T, _COAST
            self.rows += self._move
        else:
            self._room = 0.0
            np.matmul(source.scores, self.axes.T, out=self.rows)

"""RDALR's data in the few coordinates where its iterations are cheap."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..._core import Progress, ShiftlensError, Update
from ..._numerics import reused_last, row_norms, row_span
from .rotation import Rotation


@dataclass(frozen=True, eq=False)
class ReducedSource:
    """The samples are ``scores @ axes.T``, in reduced coordinates; ``axes`` are their singular vectors."""

    scores: np.ndarray
    axes: np.ndarray
    singular_values: np.ndarray


@dataclass(frozen=True, eq=False)
class Reduction:
    """Samples divided by ``scale``, in the orthonormal ``basis`` of their joint span.

    The basis starts with the target's singular vectors. Z is held in the target's singular basis too, so
    ``T Z`` only scales Z's columns by ``target_values``, and no source-by-target array exists.
    """

    scale: float
    basis: np.ndarray
    target_values: np.ndarray
    sources: tuple[ReducedSource, ...]

    def restore(self, rows: np.ndarray) -> np.ndarray:
        """Reduced rows in the original features and units."""
        return rows @ self._way_back

    def turned(self, turns: Sequence[Rotation | None]) -> "Reduction":
        """With each source turned within the joint span, which moves only its axes."""

        def turn(source: ReducedSource, rotation: Rotation) -> ReducedSource:
            before, after = self.basis.T @ rotation.before, self.basis.T @ rotation.after
            # The rotation's columns span one space before and after, so nothing outside it moves.
            moved = source.axes + (after - before) @ (before.T @ source.axes)
            return replace(source, axes=moved.astype(source.axes.dtype))

        pairs = zip(self.sources, turns, strict=True)
        return replace(self, sources=tuple(S if by is None else turn(S, by) for S, by in pairs))

    @cached_property
    def _way_back(self) -> np.ndarray:
        return (self.scale * self.basis.T).astype(self.sources[0].scores.dtype)


def reduce_to_span(
    sources: Sequence[np.ndarray], target: np.ndarray, dtype: type, progress: Progress
) -> Reduction:
    """It needs no labels and no alpha, so the folds and values of a cross-validation share it."""
    return reused_last(
        "reduction", [*sources, target], lambda: _reduce(sources, target, dtype, progress), dtype
    )


def _reduce(sources: Sequence[np.ndarray], target: np.ndarray, dtype: type, progress: Progress) -> Reduction:
    def step(done: int) -> None:
        progress(Update("Reducing coordinates", done, 2 + len(sources)))

    step(0)
    scale = float(np.sqrt(np.mean(row_norms(target).astype(float) ** 2)))
    if not 0 < scale < np.inf or not all(np.isfinite(row_norms(S)).all() for S in sources):
        raise ShiftlensError(
            "The features are too large to square. Rescale them."
            if scale
            else "Every row of the target is zero, so there is nothing to rebuild the sources from."
        )
    basis, target_values = row_span(target)
    step(1)
    if basis.shape[1] < basis.shape[0]:
        basis = np.hstack([basis, _span_beyond(basis, np.concatenate(sources, dtype=np.float64))])
    reduced = []
    for index, S in enumerate(sources):
        step(2 + index)
        axes, values = row_span(S)
        if not len(values):
            raise ShiftlensError(f"Every row of source {index + 1} is zero, so there is nothing to adapt.")
        scores = (S / scale).astype(dtype, copy=False) @ axes.astype(dtype, copy=False)
        reduced.append(ReducedSource(scores, basis.T.astype(dtype) @ axes.astype(dtype), values / scale))
    return Reduction(scale, basis, target_values / scale, tuple(reduced))


def _span_beyond(basis: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Orthonormal columns for what ``rows``, which are overwritten, have outside ``basis``."""
    longest, left = float(row_norms(rows).max()), basis.shape[0] - basis.shape[1]
    if 4 * left > len(basis):
        rows -= rows @ basis @ basis.T
        return row_span(rows, longest)[0][:, :left]
    outside = np.random.default_rng(0).standard_normal((len(basis), left))
    for _ in range(2):  # again, for what rounding left
        outside = np.linalg.qr(outside - basis @ (basis.T @ outside))[0]
    return outside @ row_span(rows @ outside, longest)[0]

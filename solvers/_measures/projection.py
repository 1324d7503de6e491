"""Linear views of many features in two dimensions."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np

from .._core import UNLABELLED, Landmark, Progress, Shape, ShiftlensError
from .._numerics import principal

_SEPARATING_RANK = 40


@dataclass(frozen=True, eq=False)
class Projection:
    """``points`` are all domains' rows, in order. A linear view has them at ``rows @ axes - origin``."""

    points: np.ndarray
    description: str
    x_label: str
    y_label: str
    axes: np.ndarray | None = None
    origin: np.ndarray | None = None
    _: KW_ONLY
    caption: str = ""
    """How to read it."""
    shown: np.ndarray | None = None
    """The rows that it draws, if not all."""
    shapes: tuple[Shape, ...] = ()
    marks: tuple[Landmark, ...] = ()
    isotropic: bool = True
    reach: np.ndarray | None = None
    """Points that the plot must hold, in place of ``points``."""

    def place(self, parts: Sequence[np.ndarray]) -> np.ndarray:
        assert self.axes is not None
        return np.concatenate([X @ self.axes.astype(X.dtype) for X in parts]) - self.origin


def project(
    parts: Sequence[np.ndarray],
    separating: Sequence[np.ndarray] | None,
    progress: Progress,
    feature_names: Sequence[str] | None = None,
) -> Projection:
    """PCA of all ``parts``, or the plane that best separates the classes whose codes are ``separating``.

    Those are the sources', which come first. Data of one or two features is shown as it is.
    """
    width = parts[0].shape[1]
    if width <= 2:
        names = [*(feature_names or ["feature 1", "feature 2"][:width]), "(one feature only)"]
        caption = "Each point is a row. Adapting should lay the sources on the target, class on class."
        view = Projection(np.empty(0), "", names[0], names[1], np.eye(width, 2), np.zeros(2), caption=caption)
        return replace(view, points=view.place(parts))
    found = principal(parts, 2 if separating is None else _SEPARATING_RANK, progress)
    basis = np.pad(found.basis, ((0, 0), (0, max(0, 2 - found.basis.shape[1]))))
    axes = basis if separating is None else basis @ _separating_plane(parts, separating, basis)
    view = Projection(np.empty(0), "", "", "", axes, found.mean @ axes)
    points = view.place(parts)
    shares = points.var(0) / (found.total_variance or 1)
    kind, axis = ("PCA", "PC") if separating is None else ("class directions", "class direction")
    plane = "with the most variance" if separating is None else "that best parts the source's classes"
    return replace(
        view,
        points=points,
        description=f"{kind}, {shares.sum():.0%} of the variance",
        caption=f"The plane {plane}. With a small share of the variance, it can hide a large change.",
        x_label=f"{axis} 1",
        y_label=f"{axis} 2",
    )


def _separating_plane(
    parts: Sequence[np.ndarray], codes: Sequence[np.ndarray], basis: np.ndarray
) -> np.ndarray:
    """Fisher's discriminants within ``basis``, made orthonormal. Two classes give one, and PCA the other."""
    labels = np.concatenate(codes)
    rows = np.concatenate([X @ basis.astype(X.dtype) for X in parts[: len(codes)]])[labels != UNLABELLED]
    classes, members, sizes = np.unique(labels[labels != UNLABELLED], return_inverse=True, return_counts=True)
    if len(classes) < 2:
        raise ShiftlensError(
            "The class-separating projection needs source labels of two classes. Choose PCA."
        )
    means = np.array([rows[members == index].mean(0) for index in range(len(classes))])
    within = np.cov((rows - means[members]).T)
    spreads, directions = np.linalg.eigh(
        within + (0.05 * np.trace(within) / len(within) or 1) * np.eye(len(within))
    )
    whiten = directions / np.sqrt(spreads)
    between = (means - rows.mean(0)) * np.sqrt(sizes)[:, None] @ whiten
    best = whiten @ np.linalg.svd(between, full_matrices=False)[2][: len(classes) - 1].T
    return np.linalg.qr(np.column_stack([best, np.eye(len(within), 2)])[:, :2])[0]


def facing(view: Projection, reference: Projection, *, freely: bool = False) -> Projection:
    """``view`` with its axes reversed, or ``freely`` turned, so that it resembles ``reference``."""
    overlap = (view.points - view.points.mean(0)).T @ reference.points
    left, _, right = np.linalg.svd(overlap)
    change = left @ right if freely else np.diag(np.where(np.diag(overlap) < 0, -1.0, 1.0))
    if view.axes is None or view.origin is None:
        return replace(view, points=view.points @ change)
    return replace(view, points=view.points @ change, axes=view.axes @ change, origin=view.origin @ change)

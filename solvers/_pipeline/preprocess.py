"""Preprocessing, fitted on each domain alone or once on the sources."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from .._core import Progress, ShiftlensError, Update, check_sizes, row_blocks, silent, storable
from .._models import unit_rows


@dataclass(frozen=True)
class Recipe:
    title: str
    rows: str = ""
    """A key of ROW_STEPS."""
    z_score: bool = False
    shared: bool = False
    """Fitted on the sources and applied to every domain, so the class shares may differ."""
    with_target: bool = False
    """A shared recipe that is fitted on the target too, so no column that moved can drown the others."""
    one_unit: bool = False
    """Each domain has its own mean, but a column has one scale in all, so a turned cloud keeps its shape."""
    damped: bool = False
    """The mean variance is added to each column's, so that rare words and dark pixels are not blown up."""
    centred_only: bool = False
    total_variance: float = 0.0
    """If set, all columns share the one scale that gives them this variance together."""
    restores_units: bool = False
    """A column of the target that is plainly in another unit is first put back in the sources'."""

    @property
    def sees_target(self) -> bool:
        return self.z_score and (self.with_target or self.restores_units or not self.shared)


RECIPES = {
    "none": Recipe("None"),
    "histogram": Recipe("Histogram + z-score", "sum", z_score=True),
    "zscore": Recipe("Z-score", z_score=True),
    "unit": Recipe("Unit rows", "length"),
    "unit-centre": Recipe("Unit rows, centred", "length", z_score=True, centred_only=True),
    "standard": Recipe("Z-score by the sources", z_score=True, shared=True),
    "units": Recipe("Old units, z-score by the sources", z_score=True, shared=True, restores_units=True),
    "together": Recipe("Z-score together", z_score=True, shared=True, with_target=True),
    "centre": Recipe("Centre each domain", z_score=True, one_unit=True),
    "root": Recipe("Root histogram", "root", z_score=True, shared=True, damped=True),
    "cosine": Recipe(
        "Unit rows, centred by the sources", "length", z_score=True, shared=True, total_variance=4
    ),
}


def _divided(X: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return X / np.where(sizes == 0, 1, sizes)[:, None]


ROW_STEPS = {
    "": lambda X: X,
    "sum": lambda X: _divided(X, np.abs(X).sum(1)),
    "length": unit_rows,
    "root": lambda X: np.sign(X) * np.sqrt(np.abs(ROW_STEPS["sum"](X))),  # Hellinger's map
}


def sparse_step(X: Any, step: str) -> Any:
    """``ROW_STEPS[step]`` on a copy of a CSR array."""
    X = X.copy()
    X.sum_duplicates()
    if step:
        sizes = np.sqrt(X.power(2).sum(1)) if step == "length" else abs(X).sum(1)
        X.data /= np.repeat(np.where(sizes == 0, 1, sizes), np.diff(X.indptr))
    if step == "root":
        X.data = np.sign(X.data) * np.sqrt(np.abs(X.data))
    return X


@storable("scaling")
@dataclass(frozen=True, eq=False)
class Scaling:
    """A recipe fitted to one domain: its step on each row, then ``(X - mean) * gain``."""

    rows: str = ""
    mean: np.ndarray | None = None
    gain: np.ndarray | None = None

    def __post_init__(self) -> None:
        check_sizes([np.size(self.mean), np.size(self.gain)])  # pyright: ignore[reportArgumentType]

    def __call__(self, X: np.ndarray, progress: Progress = silent) -> np.ndarray:
        if not self.rows and self.mean is None:
            return X
        scaled = np.empty(X.shape, X.dtype)
        for rows in row_blocks(*X.shape):
            progress(Update("Preprocessing", rows.start, len(X)))
            block = ROW_STEPS[self.rows](X[rows])
            scaled[rows] = block if self.mean is None else (block - self.mean) * self.gain
        return scaled


def fit_scaling(X: np.ndarray, recipe_id: str, progress: Progress = silent) -> Scaling:
    return fit_pooled_scaling([X], recipe_id, progress)


def fit_pooled_scaling(parts: Sequence[np.ndarray], recipe_id: str, progress: Progress = silent) -> Scaling:
    """A zero row stays zero in its own step, and a constant column becomes zero."""
    if recipe_id not in RECIPES:
        raise ShiftlensError(f"There is no preprocessing {recipe_id!r}. Choose from: {', '.join(RECIPES)}.")
    recipe = RECIPES[recipe_id]
    scaling = Scaling(recipe.rows)
    if not recipe.z_score:
        return scaling
    sizes, means, variances = [], [], []
    for X in parts:
        if sparse.issparse(X):
            block = sparse_step(X, recipe.rows).astype(np.float64)
            sizes.append(X.shape[0])
            means.append(block.mean(0))
            variances.append((block.power(2).mean(0) - means[-1] ** 2).clip(0))
            continue
        for rows in row_blocks(*X.shape):
            progress(Update("Measuring columns", rows.start, len(X)))
            block = ROW_STEPS[recipe.rows](X[rows])
            sizes.append(len(block))
            means.append(block.mean(0, dtype=np.float64))
            variances.append(block.var(0, dtype=np.float64))
    dtype = np.result_type(*(X.dtype for X in parts))
    mean = np.average(means, 0, sizes)
    spread = np.sqrt(np.average(np.add(variances, np.subtract(means, mean) ** 2), 0, sizes))
    varies = spread > max(1e-12, 4 * float(np.finfo(dtype).eps)) * np.abs(mean)
    if recipe.damped:
        spread = np.sqrt(spread**2 + np.mean(spread**2))
    if recipe.total_variance:
        spread, varies = np.full_like(spread, np.sqrt(np.sum(spread**2) / recipe.total_variance) or 1), True
    gain = np.divide(1, 1 if recipe.centred_only else spread, out=np.zeros_like(spread), where=varies)
    return replace(scaling, mean=mean.astype(dtype), gain=gain.astype(dtype))


def fit_scalings(data: Sequence[np.ndarray], recipe_id: str, progress: Progress = silent) -> list[Scaling]:
    """One for each domain. ``data`` ends with the target, which most shared recipes are not fitted on."""
    recipe = RECIPES[recipe_id]
    if recipe.shared:
        fitted_on = data if recipe.with_target else data[:-1]
        return [fit_pooled_scaling(fitted_on, recipe_id, progress)] * len(data)
    scalings = [fit_scaling(X, recipe_id, progress) for X in data]
    return _in_one_unit(scalings) if recipe.one_unit else scalings


def _in_one_unit(scalings: Sequence[Scaling]) -> list[Scaling]:
    """Each column's variance becomes the mean of the domains' own."""
    gains = np.array([scaling.gain for scaling in scalings])
    spread = np.sqrt(np.mean(np.divide(1, gains, out=np.zeros_like(gains), where=gains > 0) ** 2, 0))
    gain = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
    return [replace(scaling, gain=gain) for scaling in scalings]

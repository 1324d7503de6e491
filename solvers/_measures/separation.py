"""The plane in which source and target differ most.

Every row is placed by a fit on other rows. A fit on the row itself would part any two halves of one domain.
"""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from .._core import Progress, Update
from .._numerics import principal
from .projection import Projection
from .shift import auc, auc_error, content_folds, naming_columns

_FOLDS = 5
_MOST_ROWS = 1500
"""Of each side, in a fit."""
_SPREAD_RANK = 40
_STAGE = "Finding what differs"
Scorer = Callable[[np.ndarray], np.ndarray]


def shift_plane(parts: Sequence[np.ndarray], progress: Progress, *, standardise: bool) -> Projection:
    """``parts`` ends with the target. Raw features are to be standardised, which is done on all together."""
    X = np.concatenate(parts, dtype=np.float32 if parts[0].size > 1 << 22 else np.float64)
    if standardise:  # a column that is constant within each domain only names it
        X[:, naming_columns(X[: -len(parts[-1])], parts[-1], [len(part) for part in parts[:-1]])] = 0
    X -= X[0].copy()  # so that a constant column is exactly zero
    X -= X.mean(0)
    spread = X.std(0) if standardise else np.sqrt(np.mean(X**2))
    X /= np.where(spread > 0, spread, 1)
    in_target = np.arange(len(X)) >= len(X) - len(parts[-1])
    rng, folds = np.random.default_rng(0), content_folds(X, _FOLDS)
    fitted = np.sort(
        np.concatenate(
            [rng.permutation(np.flatnonzero(side))[:_MOST_ROWS] for side in (in_target, ~in_target)]
        )
    )
    main = X @ principal([X[fitted]], _SPREAD_RANK, progress).basis.astype(X.dtype)
    outside = np.sqrt((np.einsum("ij,ij->i", X, X) - np.einsum("ij,ij->i", main, main)).clip(0))
    reduced = np.column_stack([main, outside]) if X.shape[1] > _SPREAD_RANK else main

    def held_out(
        rows: np.ndarray, fit: Callable[[np.ndarray, np.ndarray], Scorer]
    ) -> tuple[np.ndarray, float]:
        scores = np.zeros(len(rows))
        for fold in range(_FOLDS):
            progress(Update(_STAGE, fold, _FOLDS))
            taught, held = fitted[folds[fitted] != fold], folds == fold
            if rows.size and held.any() and min(np.bincount(in_target[taught], minlength=2)) >= 2:
                scores[held] = fit(rows[taught], in_target[taught])(rows[held])
        return scores, auc(scores, in_target)

    x, area = held_out(X, _by_place)
    what = "place"
    if area < 0.9 and (rival := held_out(reduced, _by_spread))[1] > area + 0.03:
        (x, area), what = rival, "spread"
    main = np.pad(main, ((0, 0), (0, 2)))
    # Equal means make held-out scores point the wrong way, which would look like a shift too.
    if area < 0.5 + max(0.05, 2.5 * auc_error(0.5, int(in_target.sum()), int((~in_target).sum()))):
        return _plane(main[:, 0], main[:, 1], "not apart", "main direction (PC 1)", "PC 2")
    x = x - x.mean()
    rest = main[:, :3] - np.outer(x, x @ main[:, :3] / (x @ x))
    y = rest @ np.linalg.eigh(rest.T @ rest)[1][:, -1]
    y *= np.sign(y @ main[:, 0]) or 1
    x_label = "source ←  → target" + ", by spread" * (what == "spread")
    return _plane(x, y, f"{area:.0%} apart", x_label, "main other direction")


def _plane(x: np.ndarray, y: np.ndarray, description: str, x_label: str, y_label: str) -> Projection:
    """Far tails are drawn closer, so that a few rows cannot squeeze the rest."""
    points = np.column_stack([x, y]).astype(float)
    low, middle, high = np.percentile(points, [5, 50, 95], axis=0)
    points = 2 * np.arcsinh((points - middle) / np.where(high > low, (high - low) / 1.6, 1))
    caption = (
        "Less overlap means a larger shift; 50% apart (AUC) is none. "
        "A method can part them by spread, and still help."
    )
    return Projection(points, description, x_label, y_label, caption=caption, isotropic=False)


def _by_place(rows: np.ndarray, in_target: np.ndarray) -> Scorer:
    """The distance from a balanced logistic regression's border."""
    from sklearn.linear_model import LogisticRegression  # slow to import

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        C = min(1.0, 10 / rows.shape[1])
        model = LogisticRegression(C=C, class_weight="balanced", max_iter=50, tol=1e-3).fit(rows, in_target)
    return lambda X: model.decision_function(X) / (np.linalg.norm(model.coef_) or 1.0)


def _by_spread(rows: np.ndarray, in_target: np.ndarray) -> Scorer:
    """How much likelier a row is under the target's covariance than under the source's, heavy tails
    allowed.
    """
    pooled, width = rows.var(0) + 1e-9, rows.shape[1]

    def log_density(own: np.ndarray) -> Scorer:
        mean = own.mean(0)
        values, vectors = np.linalg.eigh(
            ((own - mean).T @ (own - mean) + width * np.diag(pooled)) / (len(own) + width)
        )
        return lambda X: (
            -(width + 5) * np.log1p(((X - mean) @ vectors) ** 2 @ (1 / values) / 5) - np.log(values).sum()
        )

    source, target = log_density(rows[~in_target]), log_density(rows[in_target])
    return lambda X: target(X) - source(X)

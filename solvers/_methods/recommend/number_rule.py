"""Recommend for numbers: ridge or trees, and whether to move the target first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core import Progress, Update, number_text, quietly
from ..._models import Regressor, conformal_half_width, features_tried, predicted_values, scale_for_trees
from ..._numerics import folds_of, spread_rows
from ..blending import BLENDED, blend_member
from ..decision import SO_FAR, Decision
from ..pairs import Pairs
from ..problem import Problem
from ..recentring import pooled_mean

_SAMPLE, _FOLDS = 1000, 5
_CLEARLY = 0.8
"""One model is clearly better at this share of the other's error."""
_FAR = 2.5
_FEWEST_TO_RECENTRE, _FEWEST_DIRECTIONS = 10, 8
_FEWEST_PAIRS, _ALIKE = 8, 0.9


@dataclass(frozen=True, eq=False)
class NumberSituation:
    residuals: np.ndarray
    """Of ridge and of the trees on held-out source rows, a column each."""
    offset: float
    """How far the target's mean lies from the sources' along their typical direction, in their spread.

    Other samples of the same kind move it along a few main directions, and another instrument along all.
    """
    moves: Sequence[float]
    """Each model's mean prediction less the sources' mean label, in the labels' spread."""
    ridge_spread: float
    """Of its predictions, in the labels' spread."""
    disagreement: float
    """The mean squared difference of the two on the target, over that on held-out source rows."""
    directions: int
    target_rows: int
    pairs: int
    """Samples that both sides have by id, if they truly are alike."""

    @property
    def errors(self) -> np.ndarray:
        return np.sqrt(np.mean(self.residuals**2, axis=0))


def decide_numbers(problem: Problem, progress: Progress) -> Iterator[Decision]:
    """The best so far, and last the recommendation."""
    yield Decision("nc", {}, SO_FAR, complete=False)
    step = quietly(progress, Update("Trying: ridge and extra trees", may_end_early=True))
    plain = [predicted_values(blend_member(kind, problem, step), problem.target, step) for kind in BLENDED]
    situation = assess_numbers(problem, plain, step)
    share, transfer, reason = _choose(situation)
    weights = [share, round(1 - share, 2)]
    yield Decision(
        "blend",
        {"ridge": share, "transfer": transfer},
        reason,
        dict(zip(BLENDED, weights, strict=True)),
        held_out=dict(zip(BLENDED, situation.errors.tolist(), strict=True)),
        half_width=conformal_half_width(situation.residuals @ weights),
    )


def assess_numbers(
    problem: Problem, predictions: Sequence[np.ndarray], progress: Progress
) -> NumberSituation:
    """``predictions`` are those of ridge and of the trees for the unadapted target."""
    from sklearn.ensemble import ExtraTreesRegressor  # slow to import

    rows, values = problem.labelled_sources()
    kept = spread_rows(rows, _SAMPLE)
    X, y, residuals = rows[kept].astype(float), values[kept], np.zeros((len(kept), 2))
    trees: Any = ExtraTreesRegressor(25, max_features=features_tried(X.shape[1]), random_state=problem.seed)
    level, unit = scale_for_trees(y)
    for held in folds_of(X, _FOLDS, problem.seed):
        if held.all():  # every row is the same
            residuals[:] = y.mean() - y[:, None]
            break
        progress(Update("Assessing the domains"))
        residuals[held, 0] = predicted_values(Regressor().train(X[~held], y[~held]), X[held]) - y[held]
        residuals[held, 1] = (
            level + unit * trees.fit(X[~held], (y[~held] - level) / unit).predict(X[held]) - y[held]
        )
    _, sizes, directions = np.linalg.svd(X - X.mean(0), full_matrices=False)
    real = sizes > 1e-6 * sizes[0]
    gaps = directions[real] @ (problem.target.mean(0) - pooled_mean(problem)) / sizes[real] * np.sqrt(len(X))
    pairs = max(
        (
            Pairs.of(problem.target, problem.target_ids, *source)
            for source in zip(problem.sources, problem.source_ids, strict=True)
        ),
        key=len,
    )
    is_paired = len(pairs) >= _FEWEST_PAIRS and pairs.likeness() > _ALIKE and not pairs.are_by_chance()
    return NumberSituation(
        residuals,
        float(np.median(np.abs(gaps))) if real.any() else 0.0,
        [float((own.mean() - values.mean()) / (values.std() or 1.0)) for own in predictions],
        float(predictions[0].std() / (values.std() or 1.0)),
        float(np.mean((predictions[0] - predictions[1]) ** 2) / (np.mean(np.diff(residuals) ** 2) or np.inf)),
        int(real.sum()),
        len(problem.target),
        len(pairs) if is_paired else 0,
    )


def _choose(situation: NumberSituation) -> tuple[float, str, str]:
    """Ridge's share of the blend, what is done to the rows first, and why."""
    ridge, trees = situation.errors.tolist()
    ratio, far = (ridge + 1e-300) / (trees + 1e-300), situation.offset > _FAR
    # A shift that drives the two apart also widens the gap between their errors.
    lead = -1.5 * max(situation.disagreement, 1) * np.log(ratio)
    share = round(float(np.clip(0.5 + lead, 0, 1)), 2)
    texts = number_text(ridge, 3), number_text(trees, 3)
    found = f"On held-out source rows ridge has an RMSE of {texts[0]} and trees {texts[1]}."
    if ratio < _CLEARLY and situation.pairs:
        paired = f"{situation.pairs:,} samples were measured on both sides, so they standardise the target."
        return (share, "standardise", f"{found} {paired}")
    telling = situation.target_rows >= _FEWEST_TO_RECENTRE and situation.directions >= _FEWEST_DIRECTIONS
    if ratio < _CLEARLY and far and telling:
        offset = (
            "The target is offset in most directions at once, as by another instrument, so it is recentred."
        )
        return (share, "recentre", f"{found} {offset}")
    by_ridge, by_trees = situation.moves
    if abs(by_trees) > 0.5 and by_ridge / by_trees > 1 and ratio < 1 / _CLEARLY:
        beyond = "Both see the label move in the target, and trees cannot follow it past the sources' range."
        return (1.0 if ratio < 1 else 0.75, "nothing", f"{found} {beyond}")
    if far and situation.ridge_spread <= 1 and ratio < 1 / _CLEARLY:
        steady = "The target lies outside the sources' range, where trees are blind and ridge stays steady."
        return (1.0, "nothing", f"{found} {steady}")
    if far:
        wild = "The target lies far from the sources in most directions, where ridge runs wild."
        return (0.0, "nothing", f"{found} {wild}")
    return (
        share,
        "nothing",
        f"{found} The target differs no more than other samples would, so it is not recentred.",
    )

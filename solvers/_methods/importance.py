"""Relative importance weights (Yamada et al. 2013), from a domain classifier."""

import numpy as np

from .._core import Progress
from .._models import Classifier
from .._numerics import Affine, Standardising, spread_rows
from .base import Method
from .parameters import Number
from .problem import Problem
from .record import Fit

_MOST_ROWS = 3000


class ImportanceWeighting(Method):
    """Let the source rows that look like the target's count for more."""

    fails_when = "It cannot help where the target lies outside the sources' range."
    parameters = (
        Number(
            "strength",
            "Strength",
            "0 leaves the weights equal. At 1 they are the ratio of the two densities, which can be wild.",
            0,
            1,
            least=0,
        ),
    )

    def __init__(self, strength: float = 0.5) -> None:
        self.strength = strength

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        sides = [X[spread_rows(X, _MOST_ROWS)] for X in (np.concatenate(problem.sources), problem.target)]
        rows, side = np.vstack(sides), np.repeat([0, 1], [len(X) for X in sides])
        scaling = Standardising.of(rows)
        judge = Classifier("logistic", C=0.1).train(
            scaling(rows), side, progress, 1 / np.bincount(side)[side]
        )
        strength, weights = min(self.strength, 1), []
        for X in problem.sources:
            source, target = judge.probabilities(judge.scores(scaling(X), progress)).clip(1e-6).T
            weights.append(target / ((1 - strength) * target + strength * source))
        pooled = np.concatenate(weights)
        summary = (
            f"the weights leave {pooled.sum() ** 2 / (pooled @ pooled):,.0f} rows' worth of {len(pooled):,}"
        )
        return Fit.shared(problem, Affine(), source_weights=weights, summary=summary)

"""Moving a classifier's probabilities to another class mix."""

from dataclasses import dataclass

import numpy as np

from .._core import Progress, one_hot, storable
from .._numerics import spread_rows
from .combined import Mixture, Probable, Tilted, normalised, probabilities_over
from .models import Model

_SAMPLE, _ROUNDS = 5000, 100
_RARE = 0.6
"""A class is rare at this part of an even share of the sources."""
_FADING = 100
"""With this many labels, half as much is held."""


def _sampled(model: Model, target: np.ndarray, progress: Progress) -> np.ndarray:
    return probabilities_over(model.classes, model, target[spread_rows(target, _SAMPLE)], progress)


def _tilted(model: Model, factors: np.ndarray) -> Model:
    """A factor of 0 rules its class out, even where the model is certain of it."""
    never_zero = Mixture(model.classes, (model,), np.ones(1))
    return Tilted(model.classes, never_zero, 1e6 * factors / factors[factors > 0].min())


def factors_for(probabilities: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Of each class's odds, so that the mean probabilities come to ``shares`` (proportional fitting).

    Classes whose share is NaN divide what is left as they will.
    """
    odds, told, factors = normalised(probabilities), ~np.isnan(shares), np.ones(len(shares))
    for _ in range(_ROUNDS):
        now = factors * ((1 / (odds @ factors)) @ odds) / len(odds)
        steps = np.where(
            told, shares / now.clip(1e-300), max(1 - np.nansum(shares), 0) / (now[~told].sum() or 1.0)
        )
        factors = factors * steps
        factors = np.where(factors > 0, (factors / factors.max()).clip(1e-12), 0)
    return factors


def with_shares(model: Model, shares: np.ndarray, target: np.ndarray, progress: Progress) -> Model:
    """``shares`` go by class code."""
    return _tilted(model, factors_for(_sampled(model, target, progress), shares[model.classes]))


def with_estimated_shares(
    model: Model, trained: np.ndarray, target: np.ndarray, progress: Progress
) -> Tilted:
    """By EM, from the shares that it was ``trained`` on (Saerens, Latinne and Decaestecker 2002)."""
    odds, shares = probabilities_over(model.classes, model, target, progress) / trained, trained
    for _ in range(_ROUNDS):  # one imagined row of each class keeps every share above zero
        shares = (shares * ((1 / (odds @ shares)) @ odds) + 1) / (len(odds) + len(shares))
    return Tilted(model.classes, model, shares / trained)


def with_rare_classes_held(
    model: Model, before: Model, source_codes: np.ndarray, labels: int, target: np.ndarray, progress: Progress
) -> Model:
    """A few ``labels`` are mostly of common classes, and would cost a rare one its rows of ``before``.

    It keeps as many as it had, unless the labels have made it less probable than that.
    """
    shares = one_hot(source_codes, model.classes).mean(0)
    now, factors = normalised(_sampled(model, target, progress)), np.ones(len(shares))
    had = one_hot(before.classes[_sampled(before, target, progress).argmax(1)], model.classes).mean(0)
    has = one_hot(now.argmax(1), range(len(shares))).mean(0)
    wanted = has + (np.minimum(had, 1.2 * now.mean(0)) - has) * _FADING / (_FADING + labels)
    for at in np.flatnonzero((shares > 0) & (shares < _RARE / np.count_nonzero(shares)) & (wanted > has)):
        factors[at] = np.quantile(np.delete(now, at, axis=1).max(1) / now[:, at], wanted[at]).clip(1, 4)
    return model if (factors == 1).all() else Tilted(model.classes, model, factors)


@storable("recalibrated")
@dataclass(frozen=True, eq=False)
class Recalibrated(Probable):
    """``base`` with its probabilities raised to ``power``, and its odds multiplied by ``factors``."""

    base: Model
    power: float
    factors: np.ndarray

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        return normalised(
            probabilities_over(self.classes, self.base, X).clip(1e-4) ** self.power * self.factors
        )


def recalibrated(model: Model, rows: np.ndarray, codes: np.ndarray, progress: Progress) -> Recalibrated:
    """Bias-corrected temperature scaling (Alexandari et al. 2020), drawn toward no change."""
    from scipy.optimize import minimize  # slow to import
    from scipy.special import softmax  # slow to import

    known = np.isin(codes, model.classes)
    logits = np.log(probabilities_over(model.classes, model, rows[known], progress).clip(1e-4))
    labels = one_hot(codes[known], model.classes)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        chances = softmax(np.exp(values[0]) * logits + values[1:], axis=1)
        slopes = np.r_[np.exp(values[0]) * np.sum((chances - labels) * logits), (chances - labels).sum(0)]
        return float(values @ values - np.sum(labels * np.log(chances + 1e-300))), slopes + 2 * values

    values = minimize(loss, np.zeros(len(model.classes) + 1), jac=True).x
    return Recalibrated(model.classes, model, float(np.exp(values[0])), np.exp(values[1:]))

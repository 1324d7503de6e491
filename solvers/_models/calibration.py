"""Correcting regressors by a few labelled target rows, and the prediction intervals that those rows give."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from .._core import Progress, Update
from .._numerics import shuffled_rows
from .classifiers import rbf_gamma
from .models import Kernel, Model, rbf_kernel
from .number_models import ONE_COLUMN, Blend, predicted_values

COVERAGE = 0.9
FEWEST_FOR_INTERVALS = 9
_MOST_ROWS = 400
# How large each fault may be, in units of the labels' spread, and how likely that size is.
_BIASES = {0: 0.8, 0.25: 0.1, 0.7: 0.07, 2.5: 0.03}
_SLOPES = {0: 0.8, 0.2: 0.13, 0.5: 0.07}
_LOCAL = {0: 0.9, 0.4: 0.1}
_NOISES = np.geomspace(0.01, 5, 24)


def conformal_half_width(residuals: np.ndarray) -> float | None:
    """Half the width of a conformal interval, from the residuals of rows that were not fitted."""
    rank = math.ceil(COVERAGE * (len(residuals) + 1) - 1e-9)
    return float(np.sort(np.abs(residuals))[rank - 1]) if rank <= len(residuals) else None


def calibrated(
    members: Sequence[Model],
    weights: np.ndarray,
    labelled: tuple[np.ndarray, np.ndarray],
    target: np.ndarray,
    spread: float,
    progress: Progress,
) -> Blend:
    """The blend of two ``members`` with a bias, a slope, another balance and a local correction.

    The residuals are a Gaussian process, averaged over how large each of those may be. So a correction is
    made only as far as the labels show that it is needed. ``spread`` is that of the sources' labels.
    """
    from scipy.special import softmax  # slow to import

    kept = shuffled_rows(labelled[0])[:_MOST_ROWS]
    rows, truth = labelled[0][kept].astype(float), labelled[1][kept]
    sample = target[shuffled_rows(target)[:2000]]
    own, usual = (
        np.column_stack([predicted_values(each, X, progress) for each in members]) for X in (rows, sample)
    )
    # The features of the correction: the blend itself, and the members' difference.
    mixes = np.column_stack([weights, [1.0, -1.0]])
    centres, gamma = usual.mean(0) @ mixes, rbf_gamma(sample)
    features, residuals = (own @ mixes - centres) / spread, (truth - own @ weights) / spread
    near = rbf_kernel(rows, rows, gamma)

    evidence, duals, priors, left_out, surprise = [], [], [], [], []
    for bias, slope, local in itertools.product(_BIASES, _SLOPES, _LOCAL):
        progress(Update("Correcting by the labels"))
        values, vectors = np.linalg.eigh(bias**2 + slope**2 * features @ features.T + local**2 * near)
        variances = values.clip(0) + _NOISES[:, None] ** 2
        along = residuals @ vectors
        solved, precision = (along / variances) @ vectors.T, (1 / variances) @ (vectors**2).T
        evidence.append(
            np.log(_BIASES[bias] * _SLOPES[slope] * _LOCAL[local])
            - 0.5 * np.sum(along**2 / variances + np.log(variances), axis=1)
        )
        duals.append(solved)
        priors.append(np.tile(np.square([bias, slope, local]), (len(_NOISES), 1)))
        left_out.append(solved / precision)
        surprise.append(0.5 * (solved**2 / precision - np.log(precision)))
    evidence, duals, priors, left_out, surprise = map(
        np.concatenate, (evidence, duals, priors, left_out, surprise)
    )
    by_bias, by_slope, by_place = (priors * softmax(evidence)[:, None]).T @ duals
    slopes = by_slope @ features
    # Leaving a row out also takes away its part of the evidence.
    unseen = np.sum(softmax(evidence[:, None] + surprise, axis=0) * left_out, axis=0)
    return Blend(
        ONE_COLUMN,
        (*members, Kernel(ONE_COLUMN, rows, spread * by_place[:, None], np.zeros(1), gamma)),
        np.append(weights + mixes @ slopes, 1),
        float(spread * by_bias.sum() - centres @ slopes),
        conformal_half_width(spread * unseen),
    )

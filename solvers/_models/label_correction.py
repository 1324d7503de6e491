"""Letting a few labelled target rows correct a model of the whole target."""

import numpy as np

from .._core import UNLABELLED, Progress, Update, one_hot
from .._numerics import RidgeSystem, spread_rows
from .classifiers import Classifier
from .combined import Corrected, Mixture, Remembering, likeness, normalised, probabilities_over
from .models import Model
from .neighbourhood import Neighbourhood

_MOST_ROWS = 2000
_RIDGES = (0.1, 0.3, 1.0, 3.0)
_ENOUGH_TO_TUNE = 50
_WIDEST_FOR_TREES = 200
_COMMON = 0.02
"""The share of the predictions from which a class would be missed."""


def corrected_by_labels(
    base: Model,
    source: tuple[np.ndarray, np.ndarray],
    target: np.ndarray,
    target_codes: np.ndarray,
    seed: int,
    progress: Progress,
) -> Model:
    """The base's errors on the labelled rows, spread to rows like them; on a table, averaged with trees.

    The base has seen none of these labels, so a class that it had right and that has no label stays.
    """
    known = target_codes != UNLABELLED
    rows, codes = target[known], target_codes[known]
    classes = np.union1d(base.classes, codes)
    members: list[Model] = [
        _with_errors_spread(base, classes, Neighbourhood.of(target, progress), rows, codes, progress)
    ]
    if target.shape[1] < _WIDEST_FOR_TREES:
        trees = Classifier("extra-trees", seed=seed)
        kept = spread_rows(source[0], _MOST_ROWS, source[1])
        weights = np.repeat([1.0, max(1.0, len(kept) / len(rows))], [len(kept), len(rows)])
        pooled = np.vstack([source[0][kept], rows]), np.concatenate([source[1][kept], codes])
        members.append(trees.train(*pooled, progress, weights))
        predicted = base.predict(target[spread_rows(target, _MOST_ROWS)], progress)
        if np.isin(base.classes[one_hot(predicted, base.classes).mean(0) > _COMMON], codes).all():
            members.append(trees.train(rows, codes, progress))
    mixture = Mixture(classes, members, np.array([2.0, 1.0, 1.0])[: len(members)])
    distinct, twins = np.unique(rows, axis=0, return_inverse=True)
    votes = np.zeros((len(distinct), len(classes)))
    np.add.at(votes, (twins.ravel(), np.searchsorted(classes, codes)), 1)
    return Remembering(classes, mixture, distinct, normalised(votes))


def _with_errors_spread(
    base: Model,
    classes: np.ndarray,
    neighbourhood: Neighbourhood,
    rows: np.ndarray,
    codes: np.ndarray,
    progress: Progress,
) -> Corrected:
    kept = spread_rows(rows, _MOST_ROWS, codes)
    places, verdicts = neighbourhood(rows[kept]), probabilities_over(classes, base, rows[kept], progress)
    errors = one_hot(codes[kept], classes) - verdicts
    kernel, fits = likeness(places, places, (verdicts, verdicts)), []
    for ridge in _RIDGES if len(kept) >= _ENOUGH_TO_TUNE else _RIDGES[:1]:
        system = RidgeSystem(kernel, ridge, lambda: progress(Update("Learning from the labels")))
        fits.append((float(np.sum(system.left_out_errors(errors) ** 2)), system.solve(errors)))
    return Corrected(classes, base, neighbourhood, places, min(fits, key=lambda fit: fit[0])[1], verdicts)

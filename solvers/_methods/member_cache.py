"""Fitting a method on the sources' labels once, however many larger methods and later runs contain it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._core import UNLABELLED, Progress
from .._models import Learner, Mapped, Model
from .._numerics import trained_once
from .base import Method, fit_method
from .problem import Problem
from .record import RowMap


def source_arrays(problem: Problem) -> list[np.ndarray]:
    """All that decides a fit that sees no target label."""
    codes = np.concatenate(problem.source_codes)
    # By place among the sources' classes, as a class that only the target has moves the codes.
    places = np.where(codes == UNLABELLED, UNLABELLED, np.searchsorted(_classes(problem), codes))
    return [*problem.sources, problem.target, places, *(problem.source_values or ())]


def shared_fit(
    method: Method, classifier: Learner, problem: Problem, progress: Progress
) -> tuple[Sequence[RowMap], Mapped]:
    """Its maps of the sources, and its model of unadapted target rows. It has seen no target label."""

    def fit() -> tuple[Sequence[RowMap], RowMap, Model]:
        hidden = replace(problem, target_codes=np.full(len(problem.target), UNLABELLED))
        fitted = fit_method(method, hidden, progress)
        return fitted.fit.source_maps, fitted.fit.target_map, fitted.train(classifier, progress)

    what = (type(method), repr(method.get_params()), classifier.kind, classifier.C, classifier.seed)
    source_maps, target_map, model = trained_once(what, source_arrays(problem), fit)
    return source_maps, Mapped(_classes(problem), target_map, model)


def _classes(problem: Problem) -> np.ndarray:
    codes = np.concatenate(problem.source_codes)
    return np.unique(codes[codes != UNLABELLED])

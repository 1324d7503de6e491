"""Fitting a method on the sources' labels once, however many larger methods contain it."""

from dataclasses import replace

import numpy as np

from .._core import UNLABELLED, Progress
from .._models import Classifier, Mapped, Model
from .._numerics import reused_by_content
from .base import Method, fit_method
from .problem import Problem
from .record import RowMap


def shared_model(
    method: Method,
    classifier: Classifier,
    problem: Problem,
    progress: Progress,
    known: tuple[RowMap, Model] | None = None,
) -> Mapped:
    """Its model of unadapted target rows, which has seen no target label.

    Within ``reusing``, a later call gets the same; ``known`` supplies the map and model of an earlier run.
    """
    codes = np.concatenate(problem.source_codes)
    classes = np.unique(codes[codes != UNLABELLED])

    def fit() -> tuple[RowMap, Model]:
        hidden = replace(problem, target_codes=np.full(len(problem.target), UNLABELLED))
        fitted = fit_method(method, hidden, progress)
        return fitted.fit.target_map, fitted.train(classifier, progress)

    what = (type(method), repr(method.get_params()), classifier.kind, classifier.C, classifier.seed)
    # By place among the sources' classes, as a class that only the target has moves the codes.
    places = np.where(codes == UNLABELLED, UNLABELLED, np.searchsorted(classes, codes))
    arrays = [*problem.sources, problem.target, places]
    return Mapped(classes, *reused_by_content(what, arrays, lambda: known or fit()))

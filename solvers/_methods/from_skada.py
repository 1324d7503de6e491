"""Any of skada's adapters as a Method. This follows skada's conventions without importing it."""

import copy
import inspect
from functools import partial
from typing import Any

import numpy as np

from .._core import UNLABELLED, Progress, ShiftlensError
from .._models import Learner, Model
from .base import Method
from .problem import Problem
from .record import Fit, Fitted

_TARGET = -2


class FromSkada(Method):
    """One of skada's adapters: it may map rows, weight them, or hand the target labels."""

    def __init__(self, adapter: Any) -> None:
        self.adapter = adapter

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        from sklearn.base import clone  # slow to import

        adapter: Any = clone(self.adapter)
        parts, ids = [*problem.sources, problem.target], [*range(1, len(problem.sources) + 1), _TARGET]
        sizes = [len(X) for X in parts]
        # skada hides a class as -1 too, and a number as NaN.
        labels = np.concatenate([*problem.source_codes, problem.target_codes])
        if problem.source_values is not None and problem.target_values is not None:
            labels = np.concatenate([*problem.source_values, problem.target_values])
        output = adapter.fit_transform(np.concatenate(parts), labels, sample_domain=np.repeat(ids, sizes))
        rows, *more = output if isinstance(output, tuple) else (output,)
        extras = more.pop() if more and isinstance(more[-1], dict) else {}
        if len(rows) != sum(sizes):
            raise ShiftlensError(f"{type(adapter).__name__} returned {len(rows)} of {sum(sizes)} rows.")

        def by_source(values: Any) -> list[np.ndarray]:
            return np.split(np.asarray(values), np.cumsum(sizes))[: len(problem.sources)]

        def train_on_its_labels(fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
            given = np.asarray(more[0]).astype(labels.dtype)
            known = ~np.isnan(given) if given.dtype.kind == "f" else given != UNLABELLED
            X = np.concatenate([*fitted.adapted.sources, fitted.adapted.target])
            return classifier.train(X[known], given[known], progress)

        *source_maps, target_map = (partial(_transform, adapter, domain) for domain in ids)
        return Fit(
            source_maps,
            target_map,
            adapted_sources=by_source(rows),
            source_weights=[w.clip(0) for w in by_source(extras["sample_weight"])]
            if "sample_weight" in extras
            else None,
            _trainer=train_on_its_labels if more else None,
        )


def _transform(adapter: Any, domain: int, X: np.ndarray) -> np.ndarray:
    mapped = adapter.transform(X, sample_domain=np.full(len(X), domain), allow_source=True)
    return X if np.array_equal(mapped, X) else mapped  # the same array tells the views that nothing moved


def as_method(estimator: Any) -> Method:
    """A copy of one of ours or of a user's Method, or a skada adapter in a wrapper."""
    from .skada_adapter import SkadaAdapter  # slow to import

    if isinstance(estimator, SkadaAdapter):
        estimator = estimator.method
    if isinstance(estimator, Method):
        return copy.deepcopy(estimator)
    fit_transform = None if isinstance(estimator, type) else getattr(estimator, "fit_transform", None)
    if fit_transform is None or "sample_domain" not in inspect.signature(fit_transform).parameters:
        raise ShiftlensError(
            "method must be an id, an instance of Method such as GFK(), "
            f"or a skada adapter; not {estimator!r}."
        )
    return FromSkada(estimator)


def title_of(estimator: Any) -> str:
    from .skada_adapter import SkadaAdapter  # slow to import

    own = estimator.method if isinstance(estimator, SkadaAdapter) else estimator
    return vars(type(own)).get("title") or type(own).__name__

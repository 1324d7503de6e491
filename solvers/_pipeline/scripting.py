"""The window's whole pipeline as one public function."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from .._core import Errors, Progress, ShiftlensError, as_domain, as_sources, silent
from .running import run
from .settings import Experiment, Settings


@dataclass(frozen=True, eq=False)
class ExperimentResult:
    accuracy: float | None
    """A fraction; None when the target has no labels to score."""
    baseline_accuracy: float | None
    """The same with no adaptation."""
    predictions: np.ndarray | None
    """In the sources' own label values; None when they have none."""
    adapted_sources: list[np.ndarray]
    adapted_target: np.ndarray
    rows: list[np.ndarray]
    """For each source and then the target: which of its rows were used, as indices from 0."""
    notes: tuple[str, ...]
    source_weights: list[np.ndarray] | None = None
    """For each source, how much each row counted in training; None where all count alike."""
    errors: Errors | None = None
    """In regression, where the accuracies are None: ``rmse``, ``mae``, ``bias`` and ``r2``."""
    baseline_errors: Errors | None = None


def run_experiment(
    sources: Any,
    target: Any,
    method: Any = "rdalr",
    parameters: Mapping[str, Any] | None = None,
    *,
    preprocess: str = "auto",
    classifier: Any = "1nn",
    C: float = 1.0,
    source_per_class: int = 0,
    target_per_class: int | Literal["all"] = 0,
    max_rows: int = 0,
    pca: int = 0,
    seed: int = 0,
    excluded: Sequence[Iterable[int]] = (),
    progress: Progress | None = None,
    labels: Mapping[int, Any] | None = None,
    task: Literal["auto", "classification", "regression"] = "auto",
    regressor: Any = None,
) -> ExperimentResult:
    """Preprocess raw domains, adapt, classify and score, as ``shiftlens-cli run`` does with the same flags.

    Parameters
    ----------
    sources : Domain or matrix, or a list of them
    target : Domain or matrix
        Its labels serve for scoring only, unless ``target_per_class`` allows some.
    method : str or estimator
        An id such as "gfk", an instance of `Method` such as ``GFK(20)``, or a skada adapter. It is copied.
    parameters : dict, optional
        The method's, where they differ from its defaults.
    preprocess : str
        "auto", or a recipe's id.
    classifier : str or estimator
        An id such as "logistic", or any scikit-learn classifier. It is copied.
    C : float
        The penalty on errors of the built-in SVMs and logistic regression.
    source_per_class, target_per_class : int
        Labelled rows of each class to train on. 0 takes all of a source, and none of the target; "all" takes
        all of the target.
    max_rows, pca : int
        Sample each domain, or reduce the features, to this many. 0 does neither.
    seed : int
    excluded : list of lists of int, optional
        Rows to leave out, for each source and then the target.
    progress : callable, optional
        Gets each step's update, and cancels by raising.
    labels : dict, optional
        Labels by target row, from 0, to learn from. Those rows are not scored.
    task : "auto", "classification" or "regression"
        "auto" takes the labels as classes, and raises if they are plainly a continuous quantity.
        In regression, counts "per class" are of all rows.
    regressor : str or estimator, optional
        "ridge" (the default), "pls", "knn", "random-forest", "extra-trees", or any scikit-learn regressor.
        It may be given as ``classifier`` too.

    Returns
    -------
    result
        With ``accuracy``, ``baseline_accuracy``, ``predictions``, ``adapted_sources``, ``adapted_target``,
        ``source_weights``, ``rows`` and ``notes``; and in regression ``errors`` and ``baseline_errors``.

    Examples
    --------
    >>> source, target = load_example("subspace-shift")
    >>> result = run_experiment([source], target, GFK(5), classifier="random-forest")
    >>> len(result.predictions) == len(target.X)
    True
    """
    settings = Settings(
        method,
        dict(parameters or {}),
        preprocess=preprocess,
        classifier=classifier,
        C=C,
        source_per_class=source_per_class,
        target_per_class=target_per_class,
        max_rows=max_rows,
        pca=pca,
        seed=seed,
        task=task,
    ).with_regressor(regressor)
    given = tuple(as_sources(sources))
    if len(excluded) not in (0, len(given) + 1):
        raise ShiftlensError("excluded needs a list of rows for each source and one for the target.")
    left_out = tuple(frozenset(rows) for rows in excluded)
    result = run(
        Experiment(given, as_domain(target, "target"), settings, excluded=left_out, labels=labels or {}),
        progress or silent,
    )
    before, after, weights = result.before, result.after, result.fit.source_weights
    return ExperimentResult(
        after and after.accuracy,
        before and before.accuracy,
        result.predictions,
        [rows.copy() for rows in result.adapted.sources],
        result.adapted.target.copy(),
        list(result.prepared.rows),
        (*result.warnings, *result.notes, *([str(doubt)] if (doubt := result.experiment.doubt) else ())),
        None if weights is None else [np.array(own, float) for own in weights],
        after and after.errors,
        before and before.errors,
    )

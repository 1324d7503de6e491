"""The window's whole pipeline as public functions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from sklearn.base import clone

from .._core import Domain, Progress, ShiftlensError, silent
from .._methods import goal_parameters
from .._pipeline import Settings, run
from .._review import run_sites
from .library_inputs import experiments_of, is_fitted
from .library_result import ExperimentResult
from .library_sites import Sites


def run_experiment(
    sources: Any,
    target: Any,
    method: Any = "auto",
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
    shares: Mapping[Any, float] | Literal["source", "labels"] | None = None,
    model: Any = None,
    label: str | None = None,
    stop_after: int = 0,
) -> ExperimentResult:
    """Preprocess raw domains, adapt, classify and score, as ``shiftlens-cli run`` does with the same flags.

    Parameters
    ----------
    sources : Domain, DataFrame or matrix, or a list of them
    target : Domain, DataFrame or matrix
        Its labels serve for scoring only, unless ``target_per_class`` allows some.
    method : str or estimator
        "auto" is Recommend. Or another id such as "rdalr", an instance of `Method` such as ``GFK(20)``, or a
        skada adapter. It is copied.
    parameters : dict, optional
        The method's, where they differ from its defaults.
    preprocess : str
        "auto", or a recipe's id.
    classifier : str or estimator
        An id such as "logistic", or any scikit-learn classifier, of which a fresh copy is trained. One that
        is fitted already also serves as ``model``.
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
        "auto" takes the labels as classes, and raises if they look like a continuous quantity.
        In regression, counts "per class" are of all rows.
    regressor : str or estimator, optional
        "ridge" (the default), "pls", "knn", "random-forest", "extra-trees", or any scikit-learn regressor.
        It may be given as ``classifier`` too.
    shares : dict, "source" or "labels", optional
        The target's class mix, roughly: a share by class, where 0 says that it is absent and those that are
        not named divide the rest; like the sources'; or as the labels that it learns from say.
    model : fitted estimator, optional
        Your own. It is the baseline, and is never refitted or fed rescaled rows.
    label : str, optional
        The label's column in a DataFrame.
    stop_after : int
        Keep that iteration of an iterative method as the result. 0 lets it run to its end.

    Returns
    -------
    result
        With ``accuracy``, ``baseline_accuracy``, ``predictions``, ``adapted_sources``, ``adapted_target``,
        ``source_weights``, ``rows`` and ``notes``; in regression ``errors`` and ``baseline_errors``;
        and all that `recommend`'s result has.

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
        shares=shares,
        stop_after=stop_after,
    ).with_regressor(regressor)
    option, notes = settings.task_kind.model_option, []
    if is_fitted(fitted := getattr(settings, option)):
        model = fitted if model is None else model
        if clone(fitted) is fitted:  # it is frozen, and would be fed rows that it never saw the like of
            settings = replace(settings, **{option: getattr(Settings, option)})
        notes = [
            f"The {option} is fitted already. The figures after adapting are a new model's, not its own."
        ]
    experiment, *others = experiments_of(sources, [target], settings, label, model)
    if others:
        raise ShiftlensError("The target holds several domains. Pick one, or give them all to recommend.")
    if len(excluded) not in (0, len(experiment.domains)):
        raise ShiftlensError("excluded needs a list of rows for each source and one for the target.")
    experiment = replace(
        experiment, excluded=tuple(frozenset(rows) for rows in excluded), labels=labels or {}
    )
    return ExperimentResult(run(experiment, progress or silent).noting(notes))


def recommend(
    sources: Any,
    target: Any,
    progress: Progress | None = None,
    *,
    aim: Literal["accuracy", "balanced"] = "accuracy",
    threshold: float | None = None,
    task: Literal["auto", "classification", "regression"] = "auto",
    shares: Mapping[Any, float] | Literal["source", "labels"] | None = None,
    model: Any = None,
    label: str | None = None,
) -> Any:
    """Label a target from labelled sources, given raw features and nothing to tune.

    Parameters
    ----------
    sources : Domain or DataFrame, or a list of them
    target : Domain, DataFrame or matrix, or a list of them
        Any labels on it count as known, and are trained on. Several targets are each adapted for themselves,
        and give a result by name for each, with a ``scoreboard``.
    progress : callable, optional
        It is called with each step's update, and cancels by raising.
    aim : "accuracy" or "balanced"
        Balanced accuracy counts a rare class as much as a common one.
    threshold : float, optional
        Of two classes, the one that is rarer in the sources is predicted from this probability.
    task : "auto", "classification" or "regression"
        "auto" takes the labels as classes, and raises if they look like a continuous quantity.
    shares : dict, "source" or "labels", optional
        The target's class mix, roughly: a share by class, where 0 says that it is absent and those that are
        not named divide the rest; like the sources'; or as the labels that it learns from say.
    model : fitted estimator, optional
        Your own. It is the baseline, and is never refitted or fed rescaled rows.
    label : str, optional
        The label's column in a DataFrame.

    Returns
    -------
    result
        With ``predictions``, ``confidences``, ``classes``, ``probabilities``, ``intervals``,
        ``rows_to_label``, ``rows_to_audit``, ``unusual``, ``candidates`` and ``report``, and methods to audit
        and to save it.

    Examples
    --------
    >>> source, target = load_example("subspace-shift", rows=60)
    >>> len(recommend([source], target.X).predictions)
    60
    """
    settings = Settings(
        parameters=goal_parameters(aim, threshold), target_per_class="all", task=task, shares=shares
    )
    is_several = isinstance(target, list | tuple) and all(
        isinstance(own, Domain) or np.ndim(own) == 2 for own in target
    )
    if is_several and not target:
        raise ShiftlensError("At least one target is needed.")
    results = run_sites(
        experiments_of(sources, target if is_several else [target], settings, label, model),
        progress or silent,
    )
    return (
        Sites(results)
        if is_several or len(results) > 1
        else ExperimentResult(results[0], is_recommendation=True)
    )

"""The baseline, or "before": a model of the sources, for which nothing at all was fitted on the target."""

from dataclasses import replace

import numpy as np

from .._core import Progress, floats, one_hot, take_rows
from .._methods import Needs, Problem
from .._models import Learner, Model
from .._numerics import RidgeSystem, principal, spread_rows, squared_gaps, trained_once
from .._tasks import Predictions
from .preparation import Prepared
from .preprocess import RECIPES, fit_scalings
from .recipe_choice import source_recipe
from .settings import Settings
from .wide_sparse import reduced_sparse

_SAMPLE = 700


def baseline_recipe(prepared: Prepared) -> str:
    """The run's own where the user chose one that leaves the target out."""
    settings = prepared.experiment.settings
    is_chosen = settings.preprocess != "auto" or settings.predicts_numbers
    if is_chosen and not RECIPES[prepared.recipe].sees_target:
        return prepared.recipe
    return "unit" if prepared.is_sparse else source_recipe(prepared.aligned[:-1])


def is_unadapted(prepared: Prepared) -> bool:
    """Whether the prepared rows are the very ones that the baseline sees."""
    return prepared.reduction.matrix is None and baseline_recipe(prepared) == prepared.recipe


def unadapted(prepared: Prepared, progress: Progress) -> Problem:
    """The problem, scaled and reduced by the sources alone."""
    if is_unadapted(prepared):
        return prepared.problem
    domains = [take_rows(*each) for each in zip(prepared.aligned, prepared.rows, strict=True)]
    recipe, width = baseline_recipe(prepared), prepared.problem.target.shape[1]
    if prepared.is_sparse:
        data = reduced_sparse(domains, recipe, width, progress, by_sources=True)[0]
    else:
        data = [floats(domain) for domain in domains]
        data = [
            scaling(X, progress)
            for scaling, X in zip(fit_scalings(data, recipe, progress), data, strict=True)
        ]
        if prepared.reduction.matrix is not None:
            basis = principal(data[:-1], width, progress).basis
            data = [X @ basis for X in data]
    return replace(prepared.problem, sources=data[:-1], target=data[-1])


def baselines(prepared: Prepared, progress: Progress) -> tuple[Settings, Predictions, Predictions | None]:
    """The settings that repeat "before", and its predictions.

    Then those of the same model after the run's preprocessing, if that was fitted on the target.
    """
    settings, problem = prepared.experiment.settings, prepared.problem
    recipe, task = baseline_recipe(prepared), settings.task_kind
    plain = replace(
        settings,
        method="source-only",
        parameters={},
        preprocess=recipe,
        target_per_class=0,
        shares=None,
        stop_after=0,
    )

    def learner(of: Settings) -> Learner:
        return of.build_classifier(prepared.classes.values)

    def fit() -> tuple[object, Settings, list[tuple[Model, np.ndarray]]]:
        stages, own = [unadapted(prepared, progress)], plain
        if Needs.of(settings.build_method()).chooses and settings.classifier == Settings.classifier:
            nearest = recipe == "cosine" and task.has_classes and _neighbours_do_better(stages[0])
            own = plain if nearest or not task.has_classes else replace(plain, classifier="logistic")
        if RECIPES[prepared.recipe].sees_target:
            stages.append(problem)
        models = [learner(own).train(*stage.labelled_sources(), progress) for stage in stages]
        scores = [model.scores(stage.target, progress) for model, stage in zip(models, stages, strict=True)]
        return data, own, list(zip(models, scores, strict=True))  # holding the data keeps its ids taken

    data = [domain.X for domain in prepared.experiment.domains]
    what = (
        "baseline",
        repr(plain),
        prepared.recipe,
        Needs.of(settings.build_method()).chooses,
        *map(id, data),
    )
    _, plain, stages = trained_once(
        what, [*prepared.rows, *(problem.source_values or problem.source_codes)], fit
    )
    title, probable = learner(plain).title, learner(plain).probable
    before, *rescaled = (
        Predictions.of(task, prepared.classes, *stage, title, probable=probable).against(prepared.test)
        for stage in stages
    )
    return plain, before, rescaled[0] if rescaled else None


def _neighbours_do_better(problem: Problem) -> bool:
    """Than a linear model, within the sources, with each row left out in turn."""
    rows, codes = problem.labelled_sources()
    kept = spread_rows(rows, _SAMPLE, codes)
    rows, labels = rows[kept].astype(float), one_hot(codes[kept], np.unique(codes))
    gaps = squared_gaps(rows, rows)
    np.fill_diagonal(gaps, np.inf)
    linear = labels - RidgeSystem(rows @ rows.T + 1, float(rows.var(0).sum()) or 1.0).left_out_errors(labels)
    truth = labels.argmax(1)
    return bool(np.sum(truth[gaps.argmin(1)] == truth) > np.sum(linear.argmax(1) == truth))

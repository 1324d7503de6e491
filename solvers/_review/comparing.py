"""Filling a recommendation's leaderboard."""

import warnings
from dataclasses import replace

import numpy as np

from .._core import Enough, Progress, ShiftlensError, ShiftlensWarning, Update, one_hot, quietly
from .._methods import MEMBERS, Decision, Problem
from .._models import rbf_gamma, rbf_kernel
from .._numerics import RidgeSystem, spread_rows
from .._pipeline import RECIPES, Candidate, Leaderboard, Result, recipe_of, run
from .finding import Finding
from .plans import Plan, plans_for

_SAMPLE, _RIDGE = 200, 0.3


@Finding
def compared(result: Result, progress: Progress) -> Leaderboard | None:
    """The result's leaderboard with every candidate, or as many as had run when it was stopped."""
    board = result.leaderboard
    if board is None:
        return None
    first = _measured(board.recommended, result, result.adapted, result.pair()[1].values)
    if board.compared:
        return replace(board, recommended=first)
    plans, baseline = plans_for(result, board.decision), baseline_candidate(result)
    others, notes, complete = [], [], board.decision.complete
    for done, plan in enumerate(plans):
        step = quietly(progress, Update(f"Comparing: {plan.title}", done, len(plans), may_end_early=True))
        try:
            others.append(_tried(plan, result, board.decision, step))
        except ShiftlensError as error:
            notes.append(f"{plan.title} could not run. {error}")
        except Enough:
            complete = False
            break
    same = [
        at
        for at, each in enumerate(others)
        if each.recipe == baseline.recipe and each.settings["method"] == "nc"
    ]
    if same:
        others[same[0]] = replace(others[same[0]], title=baseline.title)
    else:
        others.insert(
            sum(each.weight is not None for each in others),
            _measured(baseline, result, result.adapted, result.pair()[0].values),
        )
    return replace(board, recommended=first, others=tuple(others), notes=tuple(notes), compared=complete)


def baseline_candidate(result: Result) -> Candidate:
    before, settings = result.pair()[0], result.baseline_settings
    if settings is None:
        settings = replace(
            result.experiment.settings,
            method="corrected",
            parameters={},
            preprocess="none",
            target_per_class=0,
            shares=None,
        )
        return Candidate("Your model", settings.as_json(), "As it is", before.labels, member="own")
    recipe = f"{RECIPES[settings.preprocess].title}; {before.title}"
    return Candidate("No adaptation", settings.as_json(), recipe, before.labels)


def _tried(plan: Plan, result: Result, decision: Decision, progress: Progress) -> Candidate:
    """No candidate sees a target label, so the known ones test it."""
    prepared, task = result.prepared, result.task
    if plan.member in MEMBERS:  # the recommendation has fitted it already
        maps, model = MEMBERS[plan.member].fit(prepared.problem, progress)
        sources = [mapping(X) for mapping, X in zip(maps, prepared.problem.sources, strict=True)]
        adapted = replace(prepared.problem, sources=sources, target=model.mapping(prepared.problem.target))
        values, title = model.predict(prepared.problem.target, progress), plan.settings.classifier_title
    else:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ShiftlensWarning)
            experiment = replace(result.experiment, settings=plan.settings, labels={})
            own = run(experiment, progress, baseline=False, trained=result.trained)
        assert own.predictions is not None
        prepared, adapted, values, title = (
            own.prepared,
            own.adapted,
            own.predictions.values,
            own.predictions.title,
        )
    candidate = Candidate(
        plan.title,
        plan.settings.as_json(),
        recipe_of(prepared, title),
        task.spelled(values, prepared.classes),
        decision.weights.get(plan.member),
        decision.objections.get(plan.member, ""),
        decision.held_out.get(plan.member),
        member=plan.member,
    )
    return _measured(candidate, result, adapted, values)


def _measured(candidate: Candidate, result: Result, adapted: Problem, predicted: np.ndarray) -> Candidate:
    if not result.task.has_classes:
        return candidate
    return replace(
        candidate, held_out=held_out_accuracy(adapted), circular=circular_accuracy(adapted, predicted)
    )


def held_out_accuracy(adapted: Problem) -> float:
    """Source rows labelled right from the others, by leave-one-out kernel ridge regression."""
    rows, codes = adapted.labelled_sources()
    kept = spread_rows(rows, _SAMPLE)
    rows, labels = rows[kept].astype(float), one_hot(codes[kept], np.unique(codes[kept]))
    scores = labels - RidgeSystem(rbf_kernel(rows, rows, rbf_gamma(rows) / 2), _RIDGE).left_out_errors(labels)
    return float(np.mean(scores.argmax(1) == labels.argmax(1)))


def circular_accuracy(adapted: Problem, predicted: np.ndarray) -> float:
    """Source rows labelled right from the predicted target, by kernel ridge regression (Zhong et al. 2010).

    It favours whatever is easy to undo, so nothing is chosen by it.
    """
    rows, codes = adapted.labelled_sources()
    back, there = spread_rows(rows, _SAMPLE), spread_rows(adapted.target, _SAMPLE)
    target, guessed = adapted.target[there].astype(float), predicted[there]
    gamma, classes = rbf_gamma(target) / 2, np.unique(guessed)
    duals = RidgeSystem(rbf_kernel(target, target, gamma), _RIDGE).solve(one_hot(guessed, classes))
    scores = rbf_kernel(rows[back].astype(float), target, gamma) @ duals
    return float(np.mean(classes[scores.argmax(1)] == codes[back]))

"""Choosing parameters by cross-validation. It is given a Problem, which holds no test label."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._core import UNLABELLED, Progress, ShiftlensError
from .._methods import Problem, fit_method
from .._models import predicted_values
from .._numerics import deal
from .._pipeline import Settings
from .protocols import Contender
from .svm_path import SvmPath

Merit = tuple[float, float]
"""The held-out rows classified correctly, and for ties the sum of the true class's reciprocal ranks.

In regression: minus the summed squared error, and 0.
"""


def tuned(
    problem: Problem, contender: Contender, C: Sequence[float], folds: int, progress: Progress
) -> Settings:
    """Its settings with the best values. Parameters are searched one after another, each with every C."""
    held_out, given = deal_folds(problem, folds), contender.settings
    best = replace(given, parameters={**given.parameters, **contender.shortcuts})
    ranked: list[tuple[Settings, Merit]] = []
    for name, options in contender.grid.items() or [("", ())]:
        others = [replace(best, parameters={**best.parameters, name: value}) for value in options[1:]]
        ranked += _with_best_C(problem, others if ranked else [best, *others], C, held_out, progress)
        best = max(ranked, key=lambda pair: pair[1])[0]
    return replace(best, parameters={name: best.parameters[name] for name in given.parameters})


def deal_folds(problem: Problem, folds: int) -> list[np.ndarray]:
    """For each fold a mask over the sources' rows and then the target's. Each class is spread evenly.

    The aim is accuracy on the target, so its labelled rows are the ones held out, if it has any.
    """
    codes = np.concatenate([*problem.source_codes, problem.target_codes])
    rows = np.flatnonzero(codes != UNLABELLED)
    in_target = rows[rows >= len(codes) - len(problem.target)]
    rows = np.random.default_rng(0).permutation(in_target if len(in_target) else rows)
    if len(rows) < 2:
        raise ShiftlensError("Cross-validation needs at least two labelled rows to hold out in turn.")
    return [np.isin(np.arange(len(codes)), held) for held in deal(rows, folds, codes)]


def _with_best_C(
    problem: Problem,
    candidates: Sequence[Settings],
    C: Sequence[float],
    held_out: list[np.ndarray],
    progress: Progress,
) -> list[tuple[Settings, Merit]]:
    """Fold by fold, so that the candidates share what a method keeps of its last fit."""
    merits = np.sum(
        [[_merits(problem, each, C, mask, progress) for each in candidates] for mask in held_out], 0
    )
    found = []
    for settings, own in zip(candidates, merits.tolist(), strict=True):
        ranked: list[Merit] = [(right, round(reciprocal, 9)) for right, reciprocal in own]
        found.append((replace(settings, C=C[ranked.index(max(ranked))]), max(ranked)))
    return found


def _merits(
    problem: Problem, settings: Settings, C: Sequence[float], mask: np.ndarray, progress: Progress
) -> list[Merit]:
    """For each C, on the rows that ``mask`` holds out."""
    codes = np.concatenate([*problem.source_codes, problem.target_codes])
    cuts, values = np.cumsum([len(X) for X in problem.sources]), None
    *source_codes, target_codes = np.split(np.where(mask, UNLABELLED, codes), cuts)
    visible = replace(problem, source_codes=source_codes, target_codes=target_codes)
    if problem.target_values is not None:
        values = np.concatenate([*(problem.source_values or ()), problem.target_values])
        *source_values, target_values = np.split(np.where(mask, np.nan, values), cuts)
        visible = replace(visible, source_values=source_values, target_values=target_values)
    fitted = fit_method(settings.build_method(), visible, progress)
    parts = zip([*fitted.adapted.sources, fitted.adapted.target], np.split(mask, cuts), strict=True)
    rows = np.concatenate([X[chosen] for X, chosen in parts])
    merits: list[Merit] = []
    for price in C:
        if values is not None:
            model = fitted.train(replace(settings, C=price).build_classifier(), progress)
            merits.append((-float(np.sum((predicted_values(model, rows) - values[mask]) ** 2)), 0))
            continue
        model = fitted.train(SvmPath(settings.classifier, price, settings.seed, prices=tuple(C)), progress)
        order = model.classes[np.argsort(-model.scores(rows), axis=1, kind="stable")]
        ranks = 1 + np.nonzero(order == codes[mask, None])[1]
        merits.append((float(np.sum(ranks == 1)), float(np.sum(1 / ranks))))
    return merits

"""The candidates of a leaderboard: the recommendation's members, and other methods to compare it with."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._methods import BLENDED, MEMBERS, Decision, Problem, methods
from .._pipeline import Result, Settings

_REDUCED = 64
_MOST_ROWS = 1500
_TRANSFERS = {"nothing": "{}", "recentre": "{}, recentred", "standardise": "{}, standardised"}


@dataclass(frozen=True, eq=False)
class Plan:
    title: str
    settings: Settings
    member: str = ""
    """Its name in the Decision, if it has one."""


def plans_for(result: Result, decision: Decision) -> list[Plan]:
    """The members by weight, then the comparisons. Those decide nothing, so the slow ones get less data."""
    base = replace(
        result.experiment.settings,
        parameters={},
        preprocess=result.prepared.recipe,
        target_per_class=0,
        shares=None,
    )
    plans = (_for_classes if result.task.has_classes else _for_numbers)(
        base, decision, result.prepared.problem
    )
    if result.prepared.problem._outputs is not None and result.task.has_classes:
        corrections = (
            ("with estimated class priors", {"priors": "estimated"}),
            ("with the line set for balanced accuracy", {"aim": "balanced"}),
        )
        plans[:0] = [
            Plan(f"Your model, {how}", replace(base, method="corrected", parameters=own))
            for how, own in corrections
        ]
    return sorted(plans, key=lambda plan: -decision.weights.get(plan.member, -1))


def _comparison(method: str, settings: Settings, **changes: Any) -> Plan:
    return Plan(methods()[method].title, replace(settings, method=method, **changes))


def _for_classes(base: Settings, decision: Decision, problem: Problem) -> list[Plan]:
    base, codes, width = (
        replace(base, classifier="logistic"),
        problem.labelled_sources()[1],
        problem.target.shape[1],
    )
    small = replace(base, pca=_REDUCED) if problem._wide and width > _REDUCED else base
    per_class = max(1, _MOST_ROWS // len(np.unique(codes))) if len(codes) > _MOST_ROWS else 0
    d = max(1, min(_REDUCED, len(codes) // 4, len(problem.target) // 4, width // 2))
    members = [
        Plan(
            each.title,
            replace(base, method=each.method, parameters=dict(each.parameters), classifier=each.classifier),
            name,
        )
        for name, each in MEMBERS.items()
        if name in decision.weights
    ]
    return [
        *members,
        _comparison("gfk", base, preprocess="auto", classifier="1nn"),
        _comparison("rdalr", small, preprocess="auto", classifier="1nn", source_per_class=per_class),
        _comparison("sa", base, parameters={"n_components": d}, preprocess="zscore"),
        _comparison("coral", small),
        _comparison("linear-ot", small, classifier="logistic" if problem._wide else "extra-trees"),
        _comparison("importance", small),
        _comparison("shares", small),
    ]


def _for_numbers(base: Settings, decision: Decision, problem: Problem) -> list[Plan]:
    base, width = replace(base, regressor="ridge"), problem.target.shape[1]
    chosen, plans = decision.parameters.get("transfer", "nothing"), []
    small = replace(base, pca=_REDUCED) if width > 1000 else base
    for kind, share, name in zip(BLENDED, (1, 0), ("Ridge", "Extra trees"), strict=True):
        for transfer in dict.fromkeys([chosen, "nothing", "recentre" if share else "nothing"]):
            settings = replace(base, method="blend", parameters={"ridge": share, "transfer": transfer})
            if share and transfer == "nothing":
                settings = replace(base, method="nc")
            plans.append(
                Plan(_TRANSFERS[transfer].format(name), settings, kind if transfer == chosen else "")
            )
    if chosen == "standardise":
        plans.append(_comparison("pds", base))
    if width > 3:
        plans.append(_comparison("gfk", base))
    return [*plans, _comparison("coral", small), _comparison("importance", small)]

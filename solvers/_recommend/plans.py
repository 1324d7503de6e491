"""The candidates: the members of the average, and other methods to compare it with."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._methods import MEMBERS, Problem, methods
from .._pipeline import RECIPES, Result, Settings

BASELINE, RECOMMENDED, CHOSEN = "unadapted", "recommended", "chosen"
"""Keys of plans. The last is for a run that the user set up."""
_REDUCED = 64
_MOST_ROWS = 1500


@dataclass(frozen=True, eq=False)
class Plan:
    key: str
    title: str
    settings: Settings
    member: str = ""
    """Its name in the average, if it has one."""


def baseline_plan(base: Settings) -> Plan:
    """``base`` has the preprocessing that all members share."""
    settings = replace(base, method="nc", preprocess="standard", classifier="logistic")
    return Plan(BASELINE, "No adaptation", settings, "logistic" * (base.preprocess == "standard"))


def member_plan(base: Settings, name: str) -> Plan:
    member = MEMBERS[name]
    if name == baseline_plan(base).member:
        return baseline_plan(base)
    settings = replace(
        base, method=member.method, parameters=dict(member.parameters), classifier=member.classifier
    )
    return Plan(name, member.title, settings, name)


def comparison_plans(base: Settings, problem: Problem, wide: bool) -> list[Plan]:
    """They decide nothing, so the slow ones get fewer features and rows."""
    codes = problem.labelled_sources()[1]
    width = problem.target.shape[1]
    small = replace(base, pca=_REDUCED) if wide and width > _REDUCED else base
    per_class = max(1, _MOST_ROWS // len(np.unique(codes))) * (len(codes) > _MOST_ROWS)
    d = max(1, min(_REDUCED, len(codes) // 4, len(problem.target) // 4, width // 2))

    def plan(method: str, settings: Settings, **changes: Any) -> Plan:
        return Plan(method, methods()[method].title, replace(settings, method=method, **changes))

    return [
        plan("gfk", base, preprocess="auto", classifier="1nn"),
        plan("rdalr", small, preprocess="auto", classifier="1nn", source_per_class=per_class),
        plan("sa", base, parameters={"n_components": d}, preprocess="zscore"),
        plan("coral", small),
        plan("linear-ot", small, classifier="logistic" if wide else "extra-trees"),
        plan("importance", small),
        plan("shares", small),
    ]


def recipe_of(result: Result) -> str:
    """The preprocessing and the classifier, in words."""
    settings = result.experiment.settings
    reduced = f"; PCA to {settings.pca}" * (result.prepared.reduction.matrix is not None)
    sampled = f"; {settings.source_per_class} source rows a class" * bool(settings.source_per_class)
    return f"{RECIPES[result.prepared.recipe].title}{reduced}{sampled}; {settings.classifier_title}"

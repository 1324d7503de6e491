"""Recommend for classes: the members of the average, and their weights."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..._core import Progress, ShiftlensError, Update, quietly
from ..._numerics import spread_rows
from ..decision import SO_FAR, Decision
from ..members import MEMBERS
from ..problem import Problem
from .situation import SKEW_PROBE, assess
from .weights import hedged, objection, reason_for, weigh

_SAMPLE = 5000


def decide_classes(problem: Problem, progress: Progress) -> Iterator[Decision]:
    """The best so far, and last the recommendation. The heaviest member is fitted first."""
    yield _average({"logistic": 1.0})
    situation = assess(
        problem, step := quietly(progress, Update("Assessing the domains", may_end_early=True))
    )
    if situation.wide:
        probe = MEMBERS[SKEW_PROBE].fit(problem, step)[1]
        situation = situation.with_skew(problem.labelled_sources()[1], probe.predict(problem.target, step))
    weights, fitted, notes = weigh(situation), {}, []
    wanted = sorted((name for name in weights if weights[name]), key=lambda name: -weights[name])
    for done, name in enumerate(wanted):
        title = MEMBERS[name].title
        try:
            MEMBERS[name].fit(
                problem, quietly(progress, Update(f"Trying: {title}", done, len(wanted), may_end_early=True))
            )
        except ShiftlensError as error:
            notes.append(f"{title} could not run. {error}")
            continue
        fitted[name] = weights[name]
        yield _average(fitted)
    rows, fitted = problem.target[spread_rows(problem.target, _SAMPLE)], fitted or {"logistic": 1.0}
    models = {name: MEMBERS[name].fit(problem, step)[1] for name in {*fitted, "logistic"}}
    found = _average(hedged(fitted, {name: model.scores(rows, step) for name, model in models.items()}))
    unwanted = {name: objection(name, situation) for name in weights if name not in (*wanted, *found.weights)}
    yield replace(
        found,
        reason=reason_for(situation),
        weights={**dict.fromkeys(unwanted, 0.0), **found.weights},
        objections=unwanted,
        notes=tuple(notes),
        complete=True,
    )


def _average(weights: Mapping[str, float]) -> Decision:
    return Decision(
        "average", {"logistic": 0.0, "trees": 0.0, **weights}, SO_FAR, dict(weights), complete=False
    )

"""Averaging an answer's members, and doing so again for other labels or another goal."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace

import numpy as np

from .._core import Progress, Update, labelled, quietly, silent
from .._methods import MEMBERS
from .._models import check_threshold
from .._numerics import reusing
from .._pipeline import Experiment, Settings, run
from .answer import Answer
from .assembling import rebased, with_candidate
from .number_search import blended
from .plans import RECOMMENDED, Plan, member_plan
from .suggesting import worth_labelling


@dataclass(frozen=True)
class Goal:
    """The average's parameters of the same names."""

    aim: str = "accuracy"
    threshold: float = 0.0

    @classmethod
    def of(cls, aim: str, threshold: float | None) -> "Goal":
        if threshold is not None:
            check_threshold(2, threshold)
        return cls(aim, threshold or 0.0)


def revise(
    answer: Answer,
    experiment: Experiment,
    goal: Goal,
    progress: Progress = silent,
    skipped: Collection[int] = (),
) -> Answer:
    """For the target labels of ``experiment``, which has the sources that were used.

    No member saw a target label, so none that the answer holds is fitted again.
    """
    settings = Settings.from_json(answer.candidate(RECOMMENDED).settings)
    settings = replace(settings, target_per_class=experiment.settings.target_per_class)
    with reusing():
        if settings.predicts_numbers:
            return blended(answer, replace(experiment, settings=settings), progress, skipped)
        settings = replace(settings, parameters={**settings.parameters, **asdict(goal)})
        for key in [each.key for each in answer.candidates if each.weight]:
            answer = with_result(answer, experiment, key, progress)
        return averaged(answer, replace(experiment, settings=settings), progress, skipped)


def with_result(answer: Answer, experiment: Experiment, key: str, progress: Progress) -> Answer:
    """An answer from a project lacks its candidates' results, which their settings give again."""
    if key in answer.results:
        return answer
    settings = Settings.from_json(answer.candidate(key).settings)
    experiment = replace(
        experiment, settings=settings, labels=experiment.labels if key == RECOMMENDED else {}
    )
    result = run(
        experiment, quietly(progress, Update(f"Recalling: {answer.candidate(key).title}")), baseline=False
    )
    return replace(answer, results={**answer.results, key: result})


def averaged(
    answer: Answer, experiment: Experiment, progress: Progress, skipped: Collection[int] = ()
) -> Answer:
    settings, step = experiment.settings, quietly(progress, Update("Averaging"))
    for name in MEMBERS.keys() & settings.parameters.keys():
        result = answer.results.get(member_plan(settings, name).key)
        if result is not None and result.after is not None:
            known = result.fit.target_map, result.after.model
            MEMBERS[name].model(result.prepared.problem, settings.seed, step, known)
    # Without target labels, the run's "before" is a candidate that has been fitted already.
    has_labels = experiment.labels or (settings.target_per_class and labelled(experiment.target).any())
    plain = None if has_labels else answer.results.get(member_plan(settings, "logistic").key)
    result = run(experiment, step, baseline=plain is None)
    if plain is not None:
        result = replace(result, before=plain.after)
    answer = rebased(answer, result.prepared)
    answer = with_candidate(answer, Plan(RECOMMENDED, "Recommended average", settings), result)
    answer = answer.showing(RECOMMENDED)
    positions = np.flatnonzero(np.isin(answer.rows, list(skipped))).tolist()
    to_label = worth_labelling(result.adapted.target, answer.confidence, answer.known, positions, progress)
    return replace(answer, to_label=to_label)

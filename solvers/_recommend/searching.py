"""Trying the candidates, averaging them, and reporting the best so far along the way."""

import warnings
from dataclasses import asdict, replace

import numpy as np

from .._core import (
    UNLABELLED,
    Progress,
    ShiftlensError,
    ShiftlensWarning,
    Update,
    check_widths,
    listed,
    quietly,
    silent,
)
from .._models import check_threshold
from .._numerics import reused, reusing
from .._pipeline import Experiment, Settings, advise_sources, align, prepare, run, shared_recipe
from .answer import Answer
from .assembling import described, empty_answer, with_candidate
from .number_search import search_numbers
from .plans import BASELINE, Plan, baseline_plan, comparison_plans, member_plan
from .revising import Goal, averaged
from .situation import WIDE, WITNESS, assess
from .weighing import RECENTRING, objection, reason_for, weigh


def search(experiment: Experiment, progress: Progress = silent, goal: Goal | None = None) -> Answer:
    """Each Answer so far reaches ``progress`` as a detail.

    Of its settings, only ``target_per_class``, ``max_rows``, ``pca``, ``seed`` and ``task`` count.
    """
    given, goal = experiment.settings, goal or Goal()
    kept = {name: getattr(given, name) for name in ("target_per_class", "max_rows", "pca", "seed", "task")}
    Settings(**kept).check()
    if given.predicts_numbers and goal != Goal():
        raise ShiftlensError("An aim or a threshold is about classes, and does not apply to regression.")
    if given.predicts_numbers and experiment.sources:
        with reusing():
            return search_numbers(replace(experiment, settings=Settings(**kept), split=None), progress)
    settings = Settings("average", asdict(goal), classifier="logistic", **kept)
    settings.check()
    with reusing():
        return _Search(replace(experiment, settings=settings, split=None), progress).run()


class _Search:
    def __init__(self, experiment: Experiment, progress: Progress) -> None:
        self._progress, self._given = progress, experiment
        settings, count = experiment.settings, len(experiment.sources)
        if not count:
            raise ShiftlensError("At least one source domain is needed.")
        domains, _ = reused("aligned", experiment.domains, lambda: align(experiment.domains, progress))
        check_widths(domains)
        self._advice = advise_sources(domains, [count], progress, settings.task)[0] if count > 1 else None
        # With rows sampled, another set of sources would draw other rows.
        used = self._advice.pooled if self._advice and not settings.max_rows else tuple(range(count))
        recipe = shared_recipe([domains[index] for index in used], domains)
        self._wide = recipe == "root" or domains[0].X.shape[1] - len(domains[0].provenance.indicators) >= WIDE
        recipe = "together" if self._wide and recipe == "standard" else recipe
        self._experiment = replace(
            experiment,
            sources=tuple(experiment.sources[index] for index in used),
            settings=replace(settings, preprocess=recipe),
            excluded=experiment.excluded and tuple(experiment.excluded[index] for index in (*used, count)),
        )
        self._prepared = prepare(self._experiment, settings.build_method(), progress)
        found = set(np.concatenate(self._prepared.problem.source_codes).tolist()) - {UNLABELLED}
        if len(found) < 2:
            names = listed(source.name for source in experiment.sources)
            raise ShiftlensError(
                f"Recommend needs source labels of two classes, and found {len(found)} in {names}. "
                "If a label column was missed, name it with the reading option label."
            )
        if threshold := settings.parameters["threshold"]:
            check_threshold(len(found), threshold)
        self._base = replace(self._experiment.settings, parameters={}, target_per_class=0)
        self._answer = empty_answer(self._prepared, [source.name for source in experiment.sources], used)

    def run(self) -> Answer:
        progress, problem = self._progress, self._prepared.problem
        self._try(baseline_plan(self._base), Update("Trying: No adaptation"))
        self._report(Update("Assessing the domains"), BASELINE)
        situation = assess(
            problem,
            self._wide,
            self._base.seed,
            quietly(progress, Update("Assessing the domains")),
        )
        if situation.wide:
            witness = member_plan(self._base, WITNESS)
            self._try(witness, Update(f"Trying: {witness.title}"))
            if WITNESS in self._answer.results:
                situation = situation.with_skew(
                    self._answer.source_shares, self._answer.candidate(WITNESS).predicted
                )
        weights = weigh(situation)
        plans = [member_plan(self._base, name) for name in sorted(weights, key=lambda name: -weights[name])]
        members = [plan for plan in plans if weights[plan.member]]
        others = [*plans[len(members) :], *comparison_plans(self._base, problem, situation.wide)]

        def attempt(done: int, plan: Plan) -> Update:
            step = Update(f"Trying: {plan.title}", done, len(members) + len(others))
            weight = weights.get(plan.member)
            self._try(plan, step, weight, objection(plan.member, situation) if weight == 0 else "")
            return step

        for done, plan in enumerate(members):
            step = attempt(done, plan)
            if not done and plan.key in self._answer.results:
                self._report(step, plan.key)
        ran = {plan.member: weights[plan.member] for plan in members if plan.key in self._answer.results}
        settings = self._experiment.settings
        parameters = {"logistic": 0.0, "trees": 0.0, **(ran or {"logistic": 1.0}), **settings.parameters}
        experiment = replace(self._experiment, settings=replace(settings, parameters=parameters))
        self._answer = replace(averaged(self._answer, experiment, progress), reason=reason_for(situation))
        self._report(Update("Measuring the shift"))
        recentring = [name for name in ran if name in RECENTRING and ran[name] >= 0.1]
        heaviest = [self._answer.results[name] for name in recentring]
        self._answer = described(self._answer, self._given, self._advice, heaviest[:1], progress)
        for done, plan in enumerate(others, len(members)):
            self._report(attempt(done, plan))
        return replace(self._answer, complete=True)

    def _try(self, plan: Plan, step: Update, weight: float | None = None, against: str = "") -> None:
        """No candidate sees a target label, so the known ones test it."""
        experiment = replace(self._experiment, settings=plan.settings, labels={})
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ShiftlensWarning)  # its result keeps them
                result = self._answer.results.get(plan.key) or run(
                    experiment, quietly(self._progress, step), baseline=False
                )
        except ShiftlensError as error:
            if plan.key == BASELINE:
                raise
            note = f"{plan.title} could not run. {error}"
            self._answer = replace(self._answer, notes=(*self._answer.notes, note))
            return
        self._answer = with_candidate(self._answer, plan, result, weight, against)

    def _report(self, step: Update, best: str = "") -> None:
        if best:
            first = self._answer.candidate(best)
            ordered = (first, *(each for each in self._answer.candidates if each is not first))
            self._answer = replace(self._answer, candidates=ordered).showing(best)
        self._progress(replace(step, detail=self._answer))

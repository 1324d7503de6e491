"""Trying the candidates, and reporting the best so far after each."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._core import UNLABELLED, Domain, Progress, ShiftlensError, Update, listed, quietly, silent
from .._measures import Shift, measure_shift, most_shifted, sample_rows
from .._methods import Problem
from .._numerics import reusing
from .._pipeline import Experiment, Settings, looks_like_amounts, prepare
from .answer import Answer
from .attempt import attempt, stacked
from .choice import Candidate, objection, rank
from .confidence import consensus, worth_labelling
from .plans import Plan, plans, shared_recipe
from .situation import Shares, assess
from .sources import compare_sources
from .validation import Checks, Evidence


def search(experiment: Experiment, progress: Progress = silent) -> Answer:
    """Each Answer so far reaches ``progress`` as a detail.

    Of the experiment's settings, only ``target_per_class``, ``max_rows``, ``pca`` and ``seed`` count.
    """
    given = experiment.settings
    base = Settings(
        "nc", target_per_class=given.target_per_class, max_rows=given.max_rows, pca=given.pca, seed=given.seed
    )
    base.check()
    return _Search(replace(experiment, settings=base, split=None), progress).run()


def _with_sources(problem: Problem, indices: Sequence[int]) -> Problem:
    return replace(
        problem,
        sources=[problem.sources[index] for index in indices],
        source_codes=[problem.source_codes[index] for index in indices],
        source_names=[problem.source_names[index] for index in indices],
    )


def _by_preprocessing(plans: Sequence[Plan]) -> list[list[tuple[int, Plan]]]:
    """Runs of numbered plans that can share their features and subspaces, which are freed after each."""
    runs = itertools.groupby(enumerate(plans), lambda item: item[1].settings.preprocess)
    return [list(run) for _, run in runs]


class _Search:
    """Only ``_answer`` reads ``_prepared``'s test labels, to hand them on for scoring."""

    def __init__(self, experiment: Experiment, progress: Progress) -> None:
        self._experiment, self._progress = experiment, progress
        base = experiment.settings
        raw = replace(experiment, settings=replace(base, preprocess="none", pca=0))
        self._prepared = prepare(raw, base.build_method(), progress)
        self._all = self._prepared.problem
        found = set(np.concatenate(self._all.source_codes).tolist()) - {UNLABELLED}
        if len(found) < 2:
            names = listed(self._all.source_names)
            raise ShiftlensError(
                f"Recommend needs source labels of two classes, and found {len(found)} in {names}. "
                "If a label column was missed, name it with the reading option label."
            )
        self._notes = list(self._prepared.notes)
        self._candidates: list[Candidate] = []
        self._adapted: dict[Plan, tuple[np.ndarray, np.ndarray]] = {}

        self._report = compare_sources(self._all, progress) if len(self._all.sources) > 1 else None
        # With rows sampled, the Adapt tab would draw other rows for another set of sources.
        self._may_drop_sources = self._report is not None and not base.max_rows
        self._used = tuple(range(len(self._all.sources)))
        if self._report is not None and self._may_drop_sources:
            self._used = self._report.used
        elif self._report is not None and self._report.used != self._used:
            self._notes.append("Rows are sampled, so every source is pooled.")
        self._problem = problem = _with_sources(self._all, self._used)

        pooled = stacked(problem.sources)
        names, sizes = self._prepared.feature_names, [len(X) for X in problem.sources]
        indicators = self._prepared.aligned[-1]._indicators
        self._before = measure_shift(pooled, problem.target, progress, names=names, sizes=sizes)
        self._features = most_shifted(
            pooled, problem.target, names, progress=progress, indicators=indicators, sizes=sizes
        )
        amounts = looks_like_amounts(Domain("", pooled)) and problem.target.min() >= 0
        shifted = self._before is None or self._before.size != "none"
        self._situation = assess(problem, amounts, shared_recipe(amounts), shifted, progress)
        rows, width = min(len(pooled), len(problem.target)), pooled.shape[1]
        room = min(rows // 4, min(width, base.pca or width) // 2)
        known_classes = set(problem.target_codes.tolist()) - {UNLABELLED}
        self._plans = [
            replace(plan, sources=self._used) for plan in plans(base, amounts, room, len(known_classes) > 1)
        ]

    def run(self) -> Answer:
        total = 2 * len(self._plans)
        for group in _by_preprocessing(self._plans):
            with reusing():
                for done, plan in group:
                    self._try(plan, Update(f"Trying: {plan.title}", done, total))
        checks = Checks(self._problem)
        for group in _by_preprocessing([candidate.plan for candidate in self._candidates]):
            with reusing():
                for index, plan in group:
                    step = Update(f"Validating: {plan.title}", len(self._plans) + index, total)
                    evidence = checks.evidence(plan.settings, quietly(self._progress, step))
                    self._candidates[index] = replace(self._candidates[index], evidence=evidence)
        self._try_other_sources(Update("Trying other sources", total - 1, total))
        leader = rank(self._candidates, self._situation)[0][0]
        after = None
        if leader.plan.key != "unadapted":
            after = measure_shift(*self._adapted[leader.plan], self._progress, raw=False)
        return self._answer(after, complete=True)

    def _try(self, plan: Plan, step: Update) -> None:
        problem = _with_sources(self._all, plan.sources or ())
        sources = list(zip(problem.sources, problem.source_codes, strict=True))
        target, progress = (problem.target, problem.target_codes), quietly(self._progress, step)
        try:
            guess, adapted = attempt(plan.settings, sources, target, progress)
        except ShiftlensError as error:
            if not self._candidates:
                raise
            self._notes.append(f"{plan.title} could not run. {error}")
            return
        evidence = Evidence()
        if plan.sources != self._used:  # other sources hold other rows out, so only these labels compare
            evidence = Evidence(known=Checks(problem).known_labels(plan.settings, progress))
        self._candidates.append(Candidate(plan, guess, evidence))
        self._adapted[plan] = sample_rows(stacked(adapted.sources)), sample_rows(adapted.target)
        if plan.key == ("self-training" if self._situation.far else "in-place"):
            shares = Shares.of(np.concatenate(problem.source_codes), guess.predicted)
            self._situation = replace(self._situation, shares=shares)
        self._progress(replace(step, detail=self._answer(None, complete=False)))

    def _try_other_sources(self, step: Update) -> None:
        """The leading plan on the sources that the rule passed over: all of them, or the closest alone."""
        if self._report is None or not self._may_drop_sources:
            return
        plan = rank(self._candidates, self._situation)[0][0].plan
        labelled = [i for i, codes in enumerate(self._all.source_codes) if (codes != UNLABELLED).any()]
        choices = {tuple(labelled): "all sources"}
        for index in [index for index in self._report.closest_by_auc() if index in labelled][:1]:
            choices[(index,)] = f"{self._report.names[index]} alone"
        for indices, name in choices.items():
            if indices != self._used:
                self._try(
                    replace(plan, key="other-sources", title=f"{plan.title}, {name}", sources=indices), step
                )

    def _answer(self, after: Shift | None, *, complete: bool) -> Answer:
        ranked, reason = rank(self._candidates, self._situation)
        given = self._all.target_codes
        known = given != UNLABELLED
        codes = np.where(known, given, ranked[0].guess.predicted)
        classes = np.unique(np.concatenate([candidate.guess.classes for candidate in ranked]))
        voters = [ranked[0], *(c for c in ranked[1:] if not objection(c.plan, self._situation))]
        probabilities = consensus(voters, classes)
        confidence = np.where(
            known, 1.0, probabilities[np.arange(len(codes)), np.searchsorted(classes, codes)]
        )
        prepared = self._prepared
        return Answer(
            experiment=self._experiment,
            rows=prepared.rows[-1],
            classes=prepared.classes,
            known=known,
            truth=np.where(prepared.tested, prepared.truth[-1], UNLABELLED),
            ranked=tuple(ranked),
            reason=reason,
            situation=self._situation,
            codes=codes,
            confidence=confidence,
            to_label=worth_labelling(probabilities, confidence, ~known),
            before=self._before,
            after=after,
            features=self._features,
            source_report=self._report,
            notes=tuple(self._notes),
            complete=complete,
        )

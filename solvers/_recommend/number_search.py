"""Recommend for numbers: two plain models, the rule's blend of them, and other methods to compare."""

import warnings
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from .._core import Progress, ShiftlensError, ShiftlensWarning, Update, check_widths, listed, quietly
from .._methods import BLENDED, ERASES_CHANGE, blend_member, methods
from .._models import Blend, interval_reach
from .._numerics import reused, shuffled_rows
from .._pipeline import Experiment, Settings, advise_sources, align, prepare, run
from .answer import Answer
from .assembling import described, empty_answer, rebased, with_candidate
from .number_rule import assess_numbers, decide
from .plans import BASELINE, RECOMMENDED, Plan
from .suggesting import TO_LABEL

_FEWEST_LABELS = 3
_TITLES = {"nothing": "{}", "recentre": "{}, recentred", "standardise": "{}, standardised"}


def search_numbers(given: Experiment, progress: Progress) -> Answer:
    settings, count = replace(given.settings, method="blend"), len(given.sources)
    given = replace(given, settings=settings)
    domains, _ = reused("aligned", given.domains, lambda: align(given.domains, progress))
    check_widths(domains)
    advice = advise_sources(domains, [count], progress, settings.task)[0] if count > 1 else None
    used = advice.pooled if advice and not settings.max_rows else tuple(range(count))
    experiment = replace(
        given,
        sources=tuple(given.sources[index] for index in used),
        excluded=given.excluded and tuple(given.excluded[index] for index in (*used, count)),
    )
    prepared = prepare(experiment, settings.build_method(), progress)
    if (found := len(prepared.problem.labelled_sources()[1])) < _FEWEST_LABELS:
        raise ShiftlensError(
            f"Recommend needs {_FEWEST_LABELS} source labels, and found {found} in "
            f"{listed(source.name for source in given.sources)}. "
            "If a label column was missed, name it with the reading option label."
        )
    answer, base = (
        empty_answer(prepared, [source.name for source in given.sources], used),
        replace(settings, target_per_class=0),
    )

    def blend(share: float, transfer: str) -> Plan:
        if share and transfer == "nothing":
            return Plan(BASELINE, "Ridge, no adaptation", replace(base, method="nc"))
        title = _TITLES[transfer].format("Ridge" if share else "Extra trees")
        return Plan(
            f"{share} {transfer}", title, replace(base, parameters={"ridge": share, "transfer": transfer})
        )

    def tried(
        answer: Answer, plan: Plan, weight: float | None = None, held_out: float | None = None
    ) -> Answer:
        """No candidate sees a target label, so the known ones test it."""
        step = quietly(progress, Update(f"Trying: {plan.title}"))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ShiftlensWarning)  # its result keeps them
            result = answer.results.get(plan.key) or run(
                replace(experiment, settings=plan.settings, labels={}), step, baseline=False
            )
        return with_candidate(answer, plan, result, weight, "", held_out)

    plain = [blend(1, "nothing"), blend(0, "nothing")]
    answer = tried(answer, plain[0]).showing(BASELINE)
    progress(Update("Trying: Extra trees", detail=answer))
    answer = tried(answer, plain[1])
    situation = assess_numbers(
        prepared.problem, [answer.candidate(plan.key).predicted for plan in plain], settings.seed, progress
    )
    decision = decide(situation)
    weights = np.array([decision.ridge, 1 - decision.ridge])
    for share, weight, error in zip((1, 0), weights.tolist(), situation.errors.tolist(), strict=True):
        answer = tried(answer, blend(share, "nothing"), None, error)
        answer = tried(answer, blend(share, decision.transfer), weight, error)
    chosen = replace(settings, parameters={"ridge": decision.ridge, "transfer": decision.transfer})
    answer = blended(answer, replace(experiment, settings=chosen), progress)
    answer = replace(
        answer,
        reason=decision.reason,
        source_reach=interval_reach(situation.residuals @ weights),
        notes=tuple(note for note in answer.result.notes if note is not ERASES_CHANGE),  # it is a warning
    )
    progress(Update("Measuring the shift", detail=answer))
    answer = described(answer, given, advice, [answer.result] * (decision.transfer != "nothing"), progress)
    for plan in [
        blend(1, "recentre"),
        *_comparisons(base, prepared.problem.target.shape[1], bool(situation.pairs)),
    ]:
        progress(Update(f"Trying: {plan.title}", detail=answer))
        try:
            answer = answer if plan.key in answer.results else tried(answer, plan)
        except ShiftlensError as error:
            answer = replace(answer, notes=(*answer.notes, f"{plan.title} could not run. {error}"))
    return replace(answer, complete=True)


def _comparisons(base: Settings, width: int, paired: bool) -> list[Plan]:
    def plan(method: str, **changes: Any) -> Plan:
        return Plan(method, methods()[method].title, replace(base, method=method, **changes))

    small = {"pca": 64} if width > 1000 else {}
    return [
        *[plan("pds")] * paired,
        *[plan("gfk")] * (width > 3),
        plan("coral", **small),
        plan("importance", **small),
    ]


def blended(
    answer: Answer, experiment: Experiment, progress: Progress, skipped: Collection[int] = ()
) -> Answer:
    """With the recommendation for the target labels of ``experiment``. Its members are not fitted again."""
    settings, step = experiment.settings, quietly(progress, Update("Blending"))
    if (old := answer.results.get(RECOMMENDED)) and old.after and isinstance(old.after.model, Blend):
        for kind, model in zip(BLENDED, old.after.model.members, strict=False):
            blend_member(kind, old.adapted, settings.seed, step, model)
    result = run(experiment, step)
    answer = with_candidate(
        rebased(answer, result.prepared), Plan(RECOMMENDED, "Recommended blend", settings), result
    )
    answer = answer.showing(RECOMMENDED)
    offered = ~answer.known & ~np.isin(answer.rows, list(skipped))
    return replace(
        answer, to_label=_spanning(answer.shown.predicted, result.adapted.target, answer.known, offered)
    )


def _spanning(
    predicted: np.ndarray, target: np.ndarray, known: np.ndarray, offered: np.ndarray
) -> np.ndarray:
    """Rows at even steps through the predictions: they fix a slope, and are typical enough for intervals."""
    ranks = np.argsort(np.argsort(predicted, kind="stable")) / len(predicted)
    order = shuffled_rows(target)
    pool, grid = order[offered[order]][:1000], np.linspace(0, 1, 200)
    costs = (ranks[pool, None] - grid) ** 2
    nearest, chosen = ((ranks[order[known[order]][:1000], None] - grid) ** 2).min(0, initial=1), []
    for _ in range(min(TO_LABEL, len(pool))):
        totals = np.minimum(costs, nearest).sum(1)
        totals[chosen] = np.inf
        chosen.append(int(totals.argmin()))
        nearest = np.minimum(nearest, costs[chosen[-1]])
    return pool[chosen]

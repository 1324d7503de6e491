"""Building an answer up from results."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._core import UNLABELLED, Progress, ShiftlensError, row_numbers
from .._measures import measure_shift
from .._methods import methods
from .._pipeline import Experiment, Prepared, Result, SourceAdvice, as_recorded, prepare, run, unusual_rows
from .answer import Answer, Unusual
from .candidates import Candidate, circular_accuracy, held_out_accuracy, recoded
from .number_answer import NumberAnswer
from .plans import BASELINE, CHOSEN, RECOMMENDED, Plan, recipe_of
from .sources import SourceReport


def _labels_of(prepared: Prepared) -> dict[str, Any]:
    """The only place where Recommend reads test labels, to hand them on for scoring."""
    given = prepared.problem.labelled_sources()[1]
    own = (
        {"source_shares": np.bincount(given, minlength=len(prepared.classes)) / len(given)}
        if prepared.values is None
        else {
            "source_shares": np.ones(1),
            "truth": prepared.values[-1],
            "source_quantiles": np.quantile(given, np.linspace(0, 1, min(len(given), 500))),
        }
    )
    return own | {
        "class_values": tuple(prepared.classes.values.tolist()),
        "class_names": prepared.classes.names,
        "known": prepared.problem.target_codes != UNLABELLED,
        "labels": prepared.truth[-1],
    }


def empty_answer(prepared: Prepared, source_names: Sequence[str], used: Sequence[int]) -> Answer:
    target, nothing = prepared.experiment.target, np.empty(0, int)
    return (Answer if prepared.values is None else NumberAnswer)(
        source_names=tuple(source_names),
        used=tuple(used),
        target_name=target.name,
        target_size=target.X.shape[0],
        seed=prepared.experiment.settings.seed,
        rows=prepared.rows[-1],
        numbers=row_numbers(target)[prepared.rows[-1]],
        candidates=(),
        shown_key="",
        columns=nothing,
        probabilities=nothing,
        codes=nothing,
        reason="It is the safest of the candidates that have run.",
        notes=prepared.notes,
        **_labels_of(prepared),
    )


def rebased(answer: Answer, prepared: Prepared) -> Answer:
    """With the classes and the labels of ``prepared``."""
    if isinstance(answer, NumberAnswer):
        return replace(answer, **_labels_of(prepared))
    candidates = tuple(
        replace(each, predicted=recoded(each.predicted, answer.classes, prepared.classes))
        for each in answer.candidates
    )
    return replace(answer, candidates=candidates, **_labels_of(prepared))


def with_candidate(
    answer: Answer,
    plan: Plan,
    result: Result,
    weight: float | None = None,
    against: str = "",
    held_out: float | None = None,
) -> Answer:
    assert result.after is not None
    numbers, predicted = isinstance(answer, NumberAnswer), result.after.predicted
    candidate = Candidate(
        plan.key,
        plan.title,
        plan.settings.as_json(),
        recipe_of(result),
        predicted if numbers else recoded(predicted, result.prepared.classes, answer.classes),
        weight,
        against,
        held_out if numbers else held_out_accuracy(result),
        None if numbers else circular_accuracy(result),
    )
    candidates = [*(each for each in answer.candidates if each.key != plan.key), candidate]
    candidates.sort(key=lambda each: (each.key != RECOMMENDED, each.weight is None, -(each.weight or 0)))
    return replace(answer, candidates=tuple(candidates), results={**answer.results, plan.key: result})


def described(
    answer: Answer,
    given: Experiment,
    advice: SourceAdvice | None,
    leading: Sequence[Result],
    progress: Progress,
) -> Answer:
    """With the shift, sources and unusual rows. ``leading`` has the main member that moves rows."""
    settings = replace(given.settings, preprocess="none", pca=0)
    raw = prepare(replace(given, settings=settings), settings.build_method(), progress, named=True)
    recorded, after = as_recorded(raw, answer.used), None
    for result in leading:
        after = measure_shift(_pooled(result.adapted.sources), result.adapted.target, progress, raw=False)
    prepared = answer.result.prepared
    scores = unusual_rows(prepared.problem, progress)
    return replace(
        answer,
        before=recorded.shift(progress),
        after=after,
        features=recorded.most_shifted(10, progress),
        source_report=advice and SourceReport.of(advice, raw.problem, progress),
        unusual=tuple(
            Unusual(domain.name, rows, row_numbers(domain)[rows], own)
            for domain, rows, own in zip(prepared.experiment.domains, prepared.rows, scores, strict=True)
        ),
    )


def _pooled(parts: Sequence[np.ndarray]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def answer_of(result: Result, progress: Progress) -> Answer:
    """Any run as an answer, so that it can be audited and reported like a recommendation."""
    experiment = result.experiment
    if result.after is None:
        raise ShiftlensError("There are no predictions, as the sources have no labels.")
    settings, names = experiment.settings, [source.name for source in experiment.sources]
    answer = empty_answer(result.prepared, names, range(len(names)))
    answer = with_candidate(answer, Plan(CHOSEN, settings.method_title, settings), result)
    plain = replace(settings, method="nc", parameters={})
    unadapted = run(replace(experiment, settings=plain), progress, baseline=False)
    answer = with_candidate(answer, Plan(BASELINE, "No adaptation", plain), unadapted).showing(CHOSEN)
    reason = " ".join(
        filter(None, [methods()[settings.method].summary, type(settings.build_method()).fails_when])
    )
    answer = replace(answer, reason=reason, notes=(*result.warnings, *result.notes), complete=True)
    return described(answer, experiment, None, [result], progress)

"""The one pipeline behind the window, the command line and the benchmark."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from .._core import UNLABELLED, Progress, Update, counted, quietly, silent
from .._measures import Recorded
from .._methods import Decision, Fitted, Method, Needs, Problem, Recommend, fit_method, lacking_labels
from .._models import with_shares
from .._numerics import Trained, training
from .._tasks import OWN_TITLE, Predictions, Task, likely_task
from .baseline import baselines
from .class_mix import shares_by_labels, source_shares, told_shares
from .leaderboard import Candidate, Leaderboard
from .own_model import about_outputs, about_units, at_home, own_model, with_units_restored
from .preparation import Prepared, aligned_domains, prepare
from .ranking import advise_sources
from .result import Result, recipe_of
from .safety import FEWEST_TARGET_ROWS
from .settings import Experiment, Settings
from .typos import without_typos


def run(
    experiment: Experiment,
    monitor: Progress = silent,
    *,
    baseline: bool = True,
    previews: bool = False,
    trained: Trained | None = None,
    leaderboard: Leaderboard | None = None,
    strict: bool = False,
    solved: Result | None = None,
) -> Result:
    """Preprocess, adapt, predict and score. ``monitor`` also receives the Prepared data as a detail.

    With ``previews``, the result keeps what ``preview`` needs. ``trained`` holds an earlier result's models,
    and ``leaderboard`` an earlier recommendation for the same rows. Where the sources have too few labels for
    Recommend, RDALR runs in its place, unless ``strict``. ``solved`` is of the same experiment under other
    names, and its fit is taken over.
    """
    started, settings = time.perf_counter(), experiment.settings
    settings.check()
    experiment.check()
    method, used = settings.build_method(), range(len(experiment.sources))
    with training(trained) as models:
        if isinstance(method, Recommend):
            method.decided = leaderboard and leaderboard.decision
            used = leaderboard.used if leaderboard else _worth_using(experiment, monitor)
        prepared = prepare(experiment.with_sources(used), method, monitor)
        if isinstance(method, Recommend) and not strict and (lack := lacking_labels(prepared.problem)):
            other = experiment.with_settings(method="rdalr", parameters={})
            result = run(other, monitor, baseline=baseline, previews=previews, solved=solved)
            return replace(result, notes=(f"{lack} RDALR runs in its place.", *result.notes))
        prepared, typos = without_typos(prepared, monitor)
        own = own_model(prepared)
        mended = with_units_restored(prepared, own)
        known = {
            "_outputs": mended and mended.raw,
            "_shares": _shares(experiment, prepared, monitor, trained),
        }
        prepared = replace(prepared, problem=replace(prepared.problem, **known))
        if solved is not None:
            prepared = replace(prepared, problem=_named_like(solved.prepared.problem, prepared.problem))
            fitted = replace(solved.fitted, adapted=_named_like(solved.adapted, prepared.problem))
        else:
            monitor(Update("Preprocessing", detail=prepared))
            fitted = fit_method(
                method, prepared.problem, monitor, watched=previews, stop_after=settings.stop_after
            )
        result = Result(experiment, tuple(used), prepared, fitted, None, trained=models)
        notes, warnings = (
            [*about_outputs(prepared, own), *prepared.notes, *fitted.fit.notes],
            [*about_units(prepared, own), *typos, *_too_few_rows(method, prepared), *fitted.fit.warnings],
        )
        if any((codes != UNLABELLED).any() for codes in prepared.problem.source_codes):
            predictions = predict(method, fitted, prepared, monitor)
            result = replace(result, predictions=predictions)
            notes += _about_the_model(method, settings)
            if settings.stop_after and not fitted.fit._is_kept:
                notes.append(
                    f"{settings.method_title} has no iteration {settings.stop_after:,}, and ran to its end."
                )
            if fitted.fit._is_kept and predictions.truth is not None:
                warnings.append(flattery(f"Iteration {fitted.history[-1].number}", result.task))
            warnings += result.task.warnings(predictions, _source_labels(prepared))
            if baseline:
                result = _with_baseline(result, own, mended, monitor)
            if decision := fitted.fit._decision or (leaderboard and leaderboard.decision):
                result = replace(result, leaderboard=_leaderboard(result, predictions, decision, leaderboard))
                if not decision.complete:
                    warnings.append("Recommend was stopped, and this is its best so far.")
        else:
            notes.append("No source row has a label, so the features are adapted but not classified.")
    return replace(
        result, seconds=time.perf_counter() - started, notes=tuple(notes), warnings=tuple(warnings)
    )


def with_baseline(result: Result, progress: Progress) -> Result:
    """For one that was made without."""
    own = own_model(result.prepared)
    return _with_baseline(result, own, with_units_restored(result.prepared, own), progress)


def _with_baseline(
    result: Result, own: Predictions | None, mended: Predictions | None, progress: Progress
) -> Result:
    prepared = result.prepared
    if own is None:
        plain, before, rescaled = baselines(prepared, progress)
        return replace(result, baseline=before, rescaled=rescaled, baseline_settings=plain)
    return replace(
        result,
        baseline=own.against(prepared.test),
        rescaled=mended.against(prepared.test) if mended and mended is not own else None,
        at_home=at_home(prepared),
    )


def _named_like(problem: Problem, other: Problem) -> Problem:
    return replace(problem, source_names=other.source_names, target_name=other.target_name)


def renamed(result: Result, experiment: Experiment, progress: Progress) -> Result:
    """``experiment`` is the result's own but for the names of its domains and classes.

    It is fitted again only if a note or a warning of the method's speaks of a name that is gone.
    """
    said = " ".join([*result.fit.notes, *result.fit.warnings])
    pairs = zip(result.given.domains, experiment.domains, strict=True)
    is_outdated = any(old.name != new.name and old.name in said for old, new in pairs)
    solved = None if is_outdated else result
    again = run(experiment, progress, trained=result.trained, leaderboard=result.leaderboard, solved=solved)
    return replace(again, seconds=result.seconds)


def predict(method: Method, fitted: Fitted, prepared: Prepared, progress: Progress) -> Predictions:
    """Train the run's model on the adapted rows, and score it on the target."""
    settings, needs = prepared.experiment.settings, Needs.of(method)
    learner = settings.build_classifier(prepared.classes.values)
    model, inputs, shares = fitted.train(learner, progress), fitted.model_inputs(), prepared.problem._shares
    if shares is not None and not fitted.fit._takes_shares:
        model = with_shares(model, shares, inputs, progress)
    title = needs.own_classifier or (
        OWN_TITLE if fitted.fit._reads_outputs else needs.stand_in(learner).title
    )
    predictions = Predictions.of(
        settings.task_kind,
        prepared.classes,
        model,
        model.scores(inputs, progress),
        title,
        probable=bool(needs.own_classifier) or fitted.fit._reads_outputs or learner.probable,
    )
    if needs.chooses and prepared.known.any():
        predictions = predictions.returning(prepared.target_labels, prepared.known)
    return predictions.against(prepared.test)


def flattery(what: str, task: Task) -> str:
    return (
        f"{what} was picked by hand. If that went by the {task.score_name} on these same rows, "
        "the score flatters: expect worse on new ones."
    )


def preview(earlier: Result, settings: Settings, progress: Progress) -> Result | None:
    """Roughly the result with ``settings``, which differ only in the method's parameters; or None."""
    if settings.stop_after:
        return None
    fitted = earlier.fitted.preview(method := settings.build_method(), progress)
    if fitted is None or earlier.predictions is None:
        return None
    return replace(earlier, fitted=fitted, predictions=predict(method, fitted, earlier.prepared, progress))


def _worth_using(experiment: Experiment, progress: Progress) -> Sequence[int]:
    count, settings = len(experiment.sources), experiment.settings
    # With rows sampled, another set of sources would draw other rows.
    if count == 1 or settings.max_rows or experiment.split:
        return range(count)
    domains = aligned_domains(experiment, progress)[0]
    return advise_sources(domains, [count], progress, settings.task)[0].pooled


def _shares(
    experiment: Experiment, prepared: Prepared, progress: Progress, trained: Trained | None
) -> np.ndarray | None:
    shares = experiment.settings.shares
    if isinstance(shares, Mapping):
        return told_shares(shares, prepared) if shares else None
    if shares == "labels":
        unlabelled = replace(experiment.with_settings(shares=None, target_per_class=0), labels={})
        blind = run(
            unlabelled, quietly(progress, Update("Estimating the class mix")), baseline=False, trained=trained
        )
        return blind.predictions and shares_by_labels(blind.predictions, prepared)
    return None if shares is None else source_shares(prepared)


def _source_labels(prepared: Prepared) -> np.ndarray:
    problem = prepared.problem
    codes = np.concatenate(problem.source_codes)
    return np.concatenate(problem.source_values or problem.source_codes)[codes != UNLABELLED]


def _about_the_model(method: Method, settings: Settings) -> list[str]:
    chosen, needs, option = settings.build_classifier(), Needs.of(method), settings.task_kind.model_option
    if needs.chooses and getattr(settings, option) != getattr(Settings, option):
        return [f"Recommend trains its own models, so {chosen.title} serves as the baseline only."]
    if (used := needs.stand_in(chosen)) is not chosen:
        return [f"{used.title} stands in for {chosen.title}, which this method cannot adapt."]
    return []


def _leaderboard(
    result: Result, predictions: Predictions, decision: Decision, earlier: Leaderboard | None
) -> Leaderboard:
    """What was compared ``earlier`` still holds, as no candidate but the first sees a target label."""
    prepared, asked = result.prepared, result.experiment.settings
    settings = replace(asked, preprocess=prepared.recipe)
    if result.fit._decision is not None:
        settings = replace(settings, method=decision.method, parameters=dict(result.fit._carried_out))
    recipe = recipe_of(prepared, settings.classifier_title)
    first = Candidate(
        f"Recommended {'average' if result.task.has_classes else 'blend'}",
        settings.as_json(),
        recipe,
        predictions.labels,
    )
    board = earlier or Leaderboard({}, decision, result.used, prepared.rows[-1], first)
    return replace(board, settings=asked.as_json(), recommended=first)


def _too_few_rows(method: Method, prepared: Prepared) -> list[str]:
    problem = prepared.problem
    classes = len(np.unique(np.concatenate(problem.source_codes)))
    if (
        len(problem.target) >= max(FEWEST_TARGET_ROWS, min(2 * classes, 100))
        or not Needs.of(method).estimates_target
    ):
        return []
    return [
        f"{problem.target_name} has {counted(len(problem.target), 'row')}, "
        "too few for this method to learn its "
        "shape from. The result with no adaptation is the safer one."
    ]


def as_loaded(experiment: Experiment, progress: Progress) -> Prepared:
    """The experiment's rows in play with their columns matched, and nothing else done to them."""
    settings = replace(
        experiment.settings,
        task=likely_task(experiment.settings.task, experiment.sources),
        method="nc",
        parameters={},
        preprocess="none",
        pca=0,
        source_per_class=0,
        shares=None,
    )
    return prepare(
        replace(experiment, settings=settings, split=None), settings.build_method(), progress, named=True
    )


def as_recorded(loaded: Prepared) -> Recorded:
    """Of what ``as_loaded`` gave, for measuring the shift."""
    return Recorded.of(loaded.aligned, loaded.rows, [*loaded.problem.sources, loaded.problem.target])

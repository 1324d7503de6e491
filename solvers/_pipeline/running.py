"""The one pipeline behind the window, the command line and the benchmark."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._core import UNLABELLED, Progress, Update, counted, silent
from .._measures import Recorded
from .._methods import Fit, Fitted, Method, Needs, Problem, fit_method
from .._models import Model
from .._numerics import reusing
from .preparation import Prepared, prepare
from .safety import FEWEST_TARGET_ROWS
from .scoring import Outcome
from .settings import Experiment, Settings
from .tasks import likely_task


@dataclass(frozen=True, eq=False)
class Result:
    prepared: Prepared
    fitted: Fitted
    before: Outcome | None
    """With no adaptation, from the same training rows and classifier."""
    after: Outcome | None
    """None when there is no label to train on."""
    seconds: float
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    @property
    def fit(self) -> Fit:
        return self.fitted.fit

    @property
    def adapted(self) -> Problem:
        return self.fitted.adapted

    @property
    def experiment(self) -> Experiment:
        return self.prepared.experiment

    @property
    def predictions(self) -> np.ndarray | None:
        """After adaptation, as the user's own labels."""
        task = self.experiment.settings.task_kind
        return self.after and task.spelled(self.after.predicted, self.prepared.classes)


def score(model: Model, target: np.ndarray, prepared: Prepared, progress: Progress) -> Outcome:
    truth, task = (prepared.values or prepared.truth)[-1], prepared.experiment.settings.task_kind
    return task.outcome(model, model.scores(target, progress), truth, prepared.tested)


def run(
    experiment: Experiment, monitor: Progress = silent, *, baseline: bool = True, previews: bool = False
) -> Result:
    """Preprocess, adapt, classify and score. ``monitor`` also receives the Prepared data as a detail.

    With ``previews``, the result keeps what ``preview`` needs.
    """
    started = time.perf_counter()
    settings = experiment.settings
    settings.check()
    method, before, after = settings.build_method(), None, None
    with reusing():
        prepared = prepare(experiment, method, monitor)
        monitor(Update("Preprocessing", detail=prepared))
        problem, classifier = prepared.problem, settings.build_classifier(prepared.classes.values)
        fitted = fit_method(method, problem, monitor, previews=previews)
        notes = [*prepared.notes, *fitted.fit.notes]
        if (used := Needs.of(method).stand_in(classifier)) is not classifier:
            notes.append(f"{used.title} stands in for {classifier.title}, which this method cannot adapt.")
        if any((codes != UNLABELLED).any() for codes in problem.source_codes):
            after = score(fitted.train(classifier, monitor), fitted.adapted.target, prepared, monitor)
            if baseline:
                unadapted = classifier.train(*problem.labelled_rows(), monitor)
                before = score(unadapted, problem.target, prepared, monitor)
        else:
            notes.append("No source row has a label, so the features are adapted but not classified.")
    seconds = time.perf_counter() - started
    return Result(
        prepared,
        fitted,
        before,
        after,
        seconds,
        tuple(notes),
        (*_too_few_rows(method, prepared), *fitted.fit.warnings),
    )


def preview(earlier: Result, settings: Settings, progress: Progress) -> Result | None:
    """Roughly the result with ``settings``, which differ only in the method's parameters; or None."""
    fitted, prepared = earlier.fitted.preview(settings.build_method(), progress), earlier.prepared
    if fitted is None or earlier.after is None:
        return None
    model = fitted.train(settings.build_classifier(prepared.classes.values), progress)
    return replace(earlier, fitted=fitted, after=score(model, fitted.adapted.target, prepared, progress))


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
    )
    return prepare(
        replace(experiment, settings=settings, split=None), settings.build_method(), progress, named=True
    )


def as_recorded(loaded: Prepared, sources: Sequence[int] | None = None) -> Recorded:
    """Of what ``as_loaded`` gave, for measuring the shift from all the sources or from some."""
    parts = [*loaded.problem.sources, loaded.problem.target]
    places = range(len(parts)) if sources is None else [*sources, -1]
    return Recorded.of(
        [loaded.aligned[at] for at in places],
        [loaded.rows[at] for at in places],
        [parts[at] for at in places],
    )

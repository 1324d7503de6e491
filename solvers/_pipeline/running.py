"""The one pipeline behind the window, the command line and the benchmark."""

import time
from dataclasses import dataclass

from .._core import UNLABELLED, Progress, Update, silent
from .._methods import Method, Problem
from .._numerics import reusing
from .preparation import Prepared, prepare
from .scoring import Outcome, score
from .settings import Experiment


@dataclass(frozen=True, eq=False)
class Result:
    prepared: Prepared
    method: Method
    adapted: Problem
    before: Outcome | None
    """With no adaptation, from the same training rows and classifier."""
    after: Outcome | None
    """None when there is no label to train on."""
    seconds: float
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    @property
    def experiment(self) -> Experiment:
        return self.prepared.experiment


def run(experiment: Experiment, monitor: Progress = silent, *, baseline: bool = True) -> Result:
    """Preprocess, adapt, classify and score. ``monitor`` also receives the Prepared data as a detail."""
    started = time.perf_counter()
    experiment.settings.check()
    method, classifier = experiment.settings.build_method(), experiment.settings.build_classifier()
    before = after = None
    with reusing():
        prepared = prepare(experiment, method, monitor)
        monitor(Update("Preprocessing", detail=prepared))
        problem = prepared.problem
        adapted = method._adapt(problem, monitor)
        if any((codes != UNLABELLED).any() for codes in problem.source_codes):
            after = score(method._train(adapted, classifier, monitor), adapted.target, prepared, monitor)
            if baseline:
                unadapted = classifier.train(*problem.labelled_rows(), monitor)
                before = score(unadapted, problem.target, prepared, monitor)
        else:
            method._notes.append("No source row has a label, so the features are adapted but not classified.")
    seconds = time.perf_counter() - started
    notes = (*prepared.notes, *method._notes)
    return Result(prepared, method, adapted, before, after, seconds, notes, tuple(method._warnings))

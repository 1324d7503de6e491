"""Running one trial. Workers import this module, so it must never bring in Qt."""

import threading
import time
import warnings
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from .._core import Cancelled, Domain, Progress, ShiftlensError, ShiftlensWarning, describe, silent
from .._methods import OutlierScores, load_plugin, plugin_files
from .._numerics import reusing
from .._pipeline import Experiment, Result, prepare, run
from .._tasks import Errors
from .class_sets import open_set_scores
from .plan import Trial
from .pollution import Pollution
from .protocols import NUMBER_METRICS, OPEN_METRICS
from .tuning import tuned


@dataclass(frozen=True)
class Score:
    """How a trial went, in values that JSON can hold. A failed one has only its ``error``."""

    overall: float | None = None
    class_mean: float | None = None
    chosen: dict[str, Any] = field(default_factory=dict)
    """What cross-validation and the parameters left on "auto" came to."""
    precisions: dict[str, float] = field(default_factory=dict)
    """The average precision of each tested class, by name."""
    seconds: float = 0.0
    warning: str = ""
    error: str = ""
    outliers: dict[str, float] = field(default_factory=dict)
    """With a polluted source, how well the method's outlier scores find its wrong rows."""
    errors: dict[str, float | None] = field(default_factory=dict)
    """In regression, in place of the accuracies."""
    open_set: dict[str, float] = field(default_factory=dict)
    """Where the target has new classes."""

    def measured(self, metric: str) -> float | None:
        return self.errors.get(metric) if metric in NUMBER_METRICS else self.accuracy(metric)

    def accuracy(self, metric: str) -> float | None:
        if metric in OPEN_METRICS:
            return self.open_set.get(metric)
        return self.class_mean if metric == "class-mean" else self.overall


class TrialRunner:
    """The domains in a worker, with the preprocessing and subspaces that its trials have in common."""

    def __init__(self, domains: Sequence[Domain], plugins: Mapping[Path, bytes] | None = None) -> None:
        """``plugins`` are the files that the process which sent the trials has loaded."""
        for path, code in (plugins or {}).items():
            if plugin_files().get(path) != code:
                load_plugin(path, code)
        # An array off the network may be unaligned, which changes the order of NumPy's sums.
        self._domains = tuple(
            replace(d, X=np.require(d.X, requirements="A")) if isinstance(d.X, np.ndarray) else d
            for d in domains
        )
        self._threads = threading.local()  # a Dask worker runs several trials at once

    def __reduce__(self) -> tuple[type["TrialRunner"], tuple[Any, ...]]:
        return TrialRunner, (self._domains, plugin_files())

    def score(self, trial: Trial, progress: Progress = silent) -> Score:
        kept = vars(self._threads).setdefault("kept", OrderedDict())
        try:
            with reusing(kept), warnings.catch_warnings():
                warnings.simplefilter("ignore", ShiftlensWarning)  # the score carries them
                return self._score(trial, progress)
        except Cancelled:
            raise
        except Exception as error:
            return Score(error=describe(error))

    def _score(self, trial: Trial, progress: Progress) -> Score:
        started = time.perf_counter()
        sources = tuple(self._domains[source] for source in trial.task.sources)
        target = self._domains[trial.task.target]
        if trial.pollution is not None:
            sources, target = trial.pollution.applied(sources, target)
        settings, grid = trial.contender.settings, trial.contender.grid
        experiment = Experiment(
            sources, target, settings, trial.split, trial.left_out.rows if trial.left_out else ()
        )
        if grid or len(trial.C) > 1:
            problem = prepare(experiment, settings.build_method(), progress).problem
            settings = tuned(problem, trial.contender, trial.C, trial.folds, progress)
        result = run(replace(experiment, settings=settings), progress, baseline=False)
        if result.predictions is None or (scores := result.predictions.scores) is None:
            raise ShiftlensError("The split leaves no labelled row to train on, or none to test.")
        chosen = {**result.fit.chosen, **{name: settings.parameters[name] for name in grid}}
        if len(trial.C) > 1:
            chosen["C"] = settings.C
        return Score(
            scores.facts().get("accuracy"),
            scores.facts().get("balanced_accuracy"),
            {
                name: value.item() if isinstance(value, np.generic) else value
                for name, value in chosen.items()
            },
            _precisions(result) if trial.precision else {},
            time.perf_counter() - started,
            " ".join(result.warnings),
            outliers=_outliers_found(result, trial.pollution, progress) if trial.pollution else {},
            open_set=_open_set(result, trial.left_out.new_share) if trial.left_out else {},
            errors=asdict(scores) if isinstance(scores, Errors) else {},
        )


def _outliers_found(result: Result, pollution: Pollution, progress: Progress) -> dict[str, float]:
    scored = (found for found in result.fitted.diagnostics(progress) if isinstance(found, OutlierScores))
    return next(map(pollution.found_by, scored), {})


def _open_set(result: Result, new_share: float) -> dict[str, float]:
    assert result.predictions is not None
    tested = result.prepared.tested
    truth, scores = result.prepared.truth[-1][tested], result.predictions.raw[tested]
    return open_set_scores(truth, result.predictions.columns, scores, new_share) if new_share else {}


def _precisions(result: Result) -> dict[str, float]:
    """Each class against all other test rows. One that was never trained ranks them all alike."""
    from sklearn.metrics import average_precision_score  # slow to import

    prepared, predictions = result.prepared, result.predictions
    assert predictions is not None
    truth, scores = prepared.truth[-1][prepared.tested], predictions.raw[prepared.tested]
    if not result.experiment.settings.classifier.endswith("svm"):
        # Only one-against-all scores compare between rows as they are. Others do by their margin.
        top = np.sort(scores, axis=1)[:, -2:]
        scores = scores - np.where(scores == top[:, -1:], top[:, :1], top[:, -1:])
    by_class = dict(zip(predictions.columns.tolist(), scores.T, strict=True))
    return {
        prepared.classes.names[code]: float(
            average_precision_score(truth == code, by_class.get(code, np.zeros(len(truth))))
        )
        for code in np.unique(truth).tolist()
    }

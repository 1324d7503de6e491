"""A run's figures by iteration. Its scores are for looking at: nothing here reaches the fit."""

import re
from collections import OrderedDict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import UNLABELLED, Progress, ShiftlensError, Update, quietly, silent, together
from .._methods import Fit, Fitted, Iteration, Snapshot, snapshot_of
from .._numerics import reusing, training
from .._tasks import Predictions, Task
from .preparation import Prepared
from .running import predict, run
from .settings import Experiment

SNAPSHOT_BYTES = 320 << 20
"""For the copies of one run's iterations."""


def main_score(predictions: Predictions | None) -> float:
    """The accuracy or the RMSE, and NaN where nothing is scored."""
    if predictions is None or predictions.scores is None:
        return np.nan
    score = predictions.scores.facts()[predictions.task.score_name.lower()]
    return np.nan if score is None else score


def can_predict(prepared: Prepared) -> bool:
    return any((codes != UNLABELLED).any() for codes in prepared.problem.source_codes)


def predict_with(
    fit: Fit, prepared: Prepared, progress: Progress, history: Sequence[Iteration] = ()
) -> Predictions:
    """What the run would predict if its method returned ``fit``."""
    method = prepared.experiment.settings.build_method()
    return predict(method, Fitted.of(fit, prepared.problem, history), prepared, progress)


@dataclass(frozen=True, eq=False)
class Trace:
    task: Task
    history: Sequence[Iteration]
    scores: Mapping[int, float]
    """By iteration, of those that were scored."""

    def columns(self) -> dict[str, np.ndarray]:
        """A row an iteration. ``residual`` is the largest of the residuals, which follow it."""
        steps = self.history

        def group(field: str, prefix: str = "") -> dict[str, list[Any]]:
            return {
                "_".join(re.findall(r"\w+", prefix + name)): [getattr(s, field).get(name) for s in steps]
                for name in (getattr(steps[-1], field) if steps else ())
            }

        columns = {
            "objective": [step.objective for step in steps],
            "residual": [max(step.residuals.values(), default=np.nan) for step in steps],
            **group("residuals", "residual "),
            self.task.score_name.lower(): [self.scores.get(step.number) for step in steps],
        }
        more = {**group("terms"), **group("statistics")}
        columns |= {name: values for name, values in more.items() if name not in ("iteration", *columns)}
        numbers = np.array([step.number for step in steps], int)
        return {"iteration": numbers} | {name: np.array(values, float) for name, values in columns.items()}


class Tracer:
    """A run's monitor. The solver only copies each iteration; they are scored once it has ended.

    Where the copies would take too much memory, the oldest are scored on the way.
    """

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._prepared: Prepared | None = None
        self._history: list[Iteration] = []
        self._scores: dict[int, float] = {}
        self._waiting: deque[tuple[Iteration, Snapshot]] = deque()

    def __call__(self, update: Update) -> None:
        step = update.detail
        if isinstance(step, Prepared):
            self._prepared = step
        elif isinstance(step, Iteration) and not step._update:
            self._history.append(step._bare())
            prepared = self._prepared
            if prepared is None or not prepared.tested.any() or not can_predict(prepared):
                return
            if snapshot := snapshot_of(step, prepared.problem):
                self._waiting.append((self._history[-1], snapshot))
                self._score(SNAPSHOT_BYTES // max(1, snapshot.nbytes))

    def finish(self) -> Trace:
        assert self._prepared is not None
        self._score(0)
        return Trace(self._prepared.experiment.settings.task_kind, self._history, self._scores)

    def _score(self, may_wait: int) -> None:
        assert self._prepared is not None
        while len(self._waiting) > may_wait:
            self._progress(update := Update("Scoring the iterations", len(self._scores), len(self._history)))
            step, snapshot = self._waiting.popleft()
            try:
                with reusing(OrderedDict()), training():  # or the run would hold on to each one's model
                    found = predict_with(
                        snapshot.fit(), self._prepared, quietly(self._progress, update), [step]
                    )
            except ShiftlensError:  # an iteration that cannot be trained on leaves a gap
                found = None
            self._scores[step.number] = main_score(found)


def trace_of(experiment: Experiment, progress: Progress = silent) -> Trace:
    tracer = Tracer(progress)
    run(experiment, together(progress, tracer), baseline=False)
    return tracer.finish()

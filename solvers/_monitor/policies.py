"""Ways to keep a model in service. None sees a label of the period that it predicts, or of a later one."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .._core import Progress
from .._numerics import Affine, Geodesic, principal
from .alarms import Alarms
from .history import History, Predictor
from .signals import is_one_signal, recorded_rows, some_of

POLICIES = {
    "keep": "Keep the model",
    "recent": "Retrain on the last two {noun}s",
    "all": "Retrain on everything",
    "adapt": "Adapt without labels",
    "gradual": "Adapt gradually",
    "flow": "Adapt gradually by GFK",
}
"""The simplest first."""
_RECENT = 2
_CARRIED_ROWS = 1500
_MOST_DIRECTIONS = 20


class Policies:
    """Gives each policy's predictor for one period after another."""

    def __init__(self, history: History, alarms: Alarms, kept: Predictor, progress: Progress) -> None:
        self._history, self._alarms, self._kept, self._progress = history, alarms, kept, progress
        self._retrained: dict[str, tuple[list[int], Predictor]] = {}
        rows = some_of(kept.rows, _CARRIED_ROWS)
        self._carried = dict.fromkeys(("gradual", "flow"), (history.scaled(rows, kept), history.labels[rows]))

    def retrained(self, before: int) -> dict[str, Predictor]:
        """From the labels of the periods ``before`` that one."""
        labelled, reference = self._history.labelled, self._alarms.reference
        known = labelled[(labelled >= reference.start) & (labelled < max(before, reference.stop))]
        for key, periods in (("recent", known[-_RECENT:]), ("all", known)):
            if key not in self._retrained or self._retrained[key][0] != periods.tolist():
                is_kept = np.array_equal(rows := self._history.labelled_rows(periods), self._kept.rows)
                predictor = self._kept if is_kept else self._history.train(rows, self._progress)
                self._retrained[key] = periods.tolist(), predictor
        return {key: predictor for key, (_, predictor) in self._retrained.items()}

    def adapted(self, period: int) -> Predictor:
        """The kept model, with each column that has an alarm moved back to its usual mean and spread."""
        alarms, history, kept = self._alarms, self._history, self._kept
        width, raised = history.table.X.shape[1], alarms.raised[:, period]
        numeric = width - len(history.table.provenance.indicators)
        is_whole = is_one_signal(alarms.domain)
        columns = np.flatnonzero(np.full(numeric, raised[0]) if is_whole else raised[:numeric])
        if not len(columns):
            return kept

        def moments(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            X = history.scaled(some_of(rows), kept)[:, columns]
            is_gap = np.isnan(recorded_rows(history.table, some_of(rows))[:, columns])
            values = np.ma.array(X, mask=is_gap & ~is_gap.all(0))
            return values.mean(0).data, values.std(0).data

        (mean, spread), (now, wide) = map(
            moments, (alarms.usual_rows([period]), history.calendar.periods[period].rows)
        )
        gain, offset = np.ones(width), np.zeros(width)
        if not is_whole:
            gain[columns] = np.divide(spread, wide, out=np.zeros(len(columns)), where=wide > 1e-9)
        offset[columns] = mean - now * gain[columns]
        # The medians move with the column, so that a gap still stands for the usual value.
        scaling, medians = kept.scaling, kept.medians
        if is_whole or scaling.mean is None or scaling.gain is None or medians is None:
            return replace(kept, adaptation=Affine(offset=offset))
        filled = np.where(gain > 0, ((scaling(medians[None])[0] - offset) / np.where(gain > 0, gain, 1)), 0)
        medians = scaling.mean + filled / np.where(scaling.gain > 0, scaling.gain, np.inf)
        return replace(
            kept,
            medians=medians,
            scaling=replace(scaling, gain=scaling.gain * gain),
            adaptation=Affine(offset=offset),
        )

    def gradual(self, period: int) -> dict[str, Predictor]:
        """Each labels this period from its own labels of the last, and carries those on.

        That is gradual self-training (Kumar, Ma and Liang, ICML 2020); with "flow", in the geodesic flow
        kernel between the two periods.
        """
        history, kept = self._history, self._kept
        rows = some_of(history.calendar.periods[period].rows, _CARRIED_ROWS)
        now, found = history.scaled(rows, kept), {}
        between: dict[str, Callable[[np.ndarray, np.ndarray], Affine]] = {
            "gradual": lambda *_: Affine(),
            "flow": _flow,
        }
        for key, (last, labels) in self._carried.items():
            mapped = between[key](last, now)
            model = history.learn(mapped(last), labels, self._progress)
            found[key] = replace(kept, model=model, adaptation=mapped)
            guessed = history.task.decide(model.classes, model.scores(mapped(now)))
            # A short period is filled up from before, or the classes that it lacks would be lost for good.
            older = some_of(np.arange(len(last)), max(len(last) - len(now), len(last) // 5))
            self._carried[key] = np.vstack([last[older], now]), np.concatenate([labels[older], guessed])
        return found


def _flow(last: np.ndarray, now: np.ndarray) -> Affine:
    directions = min(_MOST_DIRECTIONS, last.shape[1] // 2)
    if not directions or len(now) <= directions:
        return Affine()
    source, target = (principal([X], directions).basis for X in (last, now))
    if not (shared := min(source.shape[1], target.shape[1])):
        return Affine()
    return Affine(Geodesic.between(source[:, :shared], target[:, :shared]).kernel_factor())

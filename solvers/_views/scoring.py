"""What a run would have predicted at other moments. It is worked out apart from the solve, if at all."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._core import Progress, ShiftlensError
from .._methods import Fit, Fitted, Iteration
from .._numerics import Affine
from .._pipeline import Result, can_predict, main_score, predict_with, with_baseline
from .._tasks import Predictions
from .backdrop import Backdrop, Frame
from .regions import Regions, decision_regions

START = (0, "")
"""The key of the moment before the first iteration."""


@dataclass(frozen=True, eq=False)
class Scored:
    predictions: Predictions | None
    """With no model, nor the scores of many classes, to save memory. None if training failed."""
    regions: Regions | None = None


class Scoring:
    """Of one run. Moments go by key: a frame's, ("t", step) or ("d", dimension)."""

    def __init__(self, backdrop: Backdrop) -> None:
        self._backdrop, self._prepared = backdrop, backdrop.prepared
        self.is_possible = can_predict(self._prepared)
        self.has_truth = self.is_possible and bool(self._prepared.tested.any())
        self.scores: dict[Hashable, float] = {}
        self.found: dict[Hashable, Scored] = {}
        self.result: Result | None = None
        """The run's. Until it has one, a result with its baseline and nothing adapted."""

    def score_baseline(self, progress: Progress) -> None:
        """A headline needs it, and a curve does not."""
        if self.result is None and self.is_possible:
            prepared, experiment = self._prepared, self._prepared.experiment
            fitted, used = Fitted.of(self._unmoved(), prepared.problem, ()), range(len(experiment.sources))
            unadapted = with_baseline(Result(experiment, used, prepared, fitted, None), progress)
            self.result = self.result or unadapted  # the run may have ended meanwhile

    def score_frame(self, frame: Frame | None, progress: Progress) -> None:
        """None is the start."""
        if frame is None:
            self.score(START, self._unmoved, progress, in_place=True)
        elif frame.snapshot is not None:
            self.score(frame.key, frame.snapshot.fit, progress, [frame.iteration], in_place=True)

    def score(
        self,
        key: Hashable,
        make_fit: Callable[[], Fit],
        progress: Progress,
        history: Sequence[Iteration] = (),
        *,
        in_place: bool = False,
    ) -> None:
        """Rows that were adapted ``in_place``, in a plane, get their decision regions too."""
        prepared, found = self._prepared, Scored(None)
        if not self.is_possible:
            return
        try:
            fit = make_fit()
            whole = predict_with(fit, prepared, progress, history)
            regions = self._regions(fit, whole, progress) if in_place else None
            raw = whole.raw if len(whole.columns) <= 2 else whole.raw[:0].copy()
            found = Scored(replace(whole, raw=raw, model=None), regions)
        except ShiftlensError:  # a moment that cannot be trained on leaves a gap
            pass
        self.scores[key], self.found[key] = main_score(found.predictions), found

    def forget(self, keys: Collection[Hashable]) -> None:
        """Their scores stay."""
        for key in keys:
            self.found.pop(key, None)

    def _unmoved(self) -> Fit:
        return Fit.shared(self._prepared.problem, Affine())

    def _regions(self, fit: Fit, predictions: Predictions, progress: Progress) -> Regions | None:
        target = self._backdrop.parts[-1]
        if target.shape[1] != 2 or not predictions.task.has_classes or predictions.model is None:
            return None
        if fit.target_map(target) is not target:
            return None
        plane = self._backdrop.plane("pca")
        moved = replace(plane, points=plane.place([*(fit.adapted_sources or ()), target]))
        return decision_regions(predictions.model, moved, np.vstack([plane.points, moved.points]), progress)

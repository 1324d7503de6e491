"""What the pictures of one run share, all of it from the data before adaptation. Each part is made once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from .._core import UNLABELLED, Progress, silent
from .._measures import MOST_VOTERS, ClassMap, Projection, Votes, project
from .._methods import Iteration, Problem, Snapshot, snapshot_of, sources_of
from .._pipeline import Prepared, is_unadapted, unadapted
from .class_view import class_view
from .samples import Samples

T = TypeVar("T")
_MOST_MAPPED = 20_000
_PAIRS_A_FRAME = 3_000_000
"""Of a target row and a voter. With more, watching a solver would take longer than solving."""


@dataclass(frozen=True, eq=False)
class Frame:
    """Where things stood at an iteration, in every view that can replay it."""

    iteration: Iteration
    source_points: np.ndarray
    """On the axes of each of the Backdrop's planes, side by side; of up to three features, the rows
    themselves."""
    class_points: np.ndarray | None = None
    snapshot: Snapshot | None = None
    """All else of that moment, if it is kept."""

    @property
    def key(self) -> tuple[int, str]:
        return self.iteration.number, self.iteration._update


class Backdrop:
    def __init__(self, prepared: Prepared, alike: "Backdrop | None" = None) -> None:
        """``alike`` is of the same rows, and shares its parts."""
        self.prepared, self.samples = prepared, Samples.of(prepared)
        problem = prepared.problem
        self.parts = [*problem.sources, problem.target]
        self.narrow = problem.target.shape[1] <= 3
        codes = np.concatenate(problem.source_codes)
        self.has_classes = len(np.unique(codes[codes != UNLABELLED])) > 1
        shuffled = np.random.default_rng(0).permutation(len(problem.target))
        voters = np.clip(np.count_nonzero(codes != UNLABELLED), 1000, MOST_VOTERS)
        self.mapped = np.sort(shuffled[:_MOST_MAPPED])
        self.moving = np.sort(shuffled[: _PAIRS_A_FRAME // voters])
        """The target rows that a class map shows, and those that it replays."""
        self._made: dict[str, Any] = {} if alike is None else alike._made

    def _once(self, key: str, make: Callable[[], T]) -> T:
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def plane(self, kind: str, progress: Progress = silent) -> Projection:
        """The linear view "classes", or else PCA."""
        prepared, separating = self.prepared, kind == "classes"
        names = prepared.feature_names if prepared.reduction.matrix is None else None
        codes = prepared.problem.source_codes if separating else None
        return self._once(f"plane {separating}", lambda: project(self.parts, codes, progress, names))

    def class_map(self, progress: Progress = silent) -> ClassMap:
        problem = self.prepared.problem
        return self._once("map", lambda: ClassMap.of(problem.sources, problem.source_codes, progress))

    def votes(self, progress: Progress = silent) -> Votes:
        return self._once("votes", lambda: self.votes_in(self.parts, progress))

    def unadapted(self, progress: Progress = silent) -> Problem:
        """The rows as the baseline sees them. They are made anew, as keeping them would double the memory."""
        return unadapted(self.prepared, progress)

    def votes_before(self, progress: Progress = silent) -> Votes:
        def find() -> Votes:
            problem = self.unadapted(progress)
            return self.votes_in([*problem.sources, problem.target], progress)

        return self.votes(progress) if is_unadapted(self.prepared) else self._once("votes before", find)

    def votes_in(self, parts: Sequence[np.ndarray], progress: Progress) -> Votes:
        return self.class_map(progress).votes(parts[:-1], parts[-1][self.mapped], progress)

    def before(self, kind: str, progress: Progress = silent) -> Projection:
        """In the view that replays ``kind``: itself, or PCA."""
        if kind != "class-map":
            return self.plane(kind, progress)
        layout = self.class_map(progress)
        points = self._once("points", lambda: layout.place(self.votes_before(progress)))
        return class_view(layout, self.samples, points, self.mapped)

    def frame(self, iteration: Iteration, progress: Progress, *, whole: bool = False) -> Frame:
        """All replayable views are recorded, so that choosing another never means solving again.

        A ``whole`` frame has a snapshot too.
        """
        problem = self.prepared.problem
        given = sources_of(iteration, problem)
        snapshot = snapshot_of(replace(iteration, sources=given), problem, whole=True) if whole else None
        sources = given or self.parts[:-1]
        if self.narrow:
            return Frame(iteration._bare(), np.concatenate(sources, dtype=np.float32), None, snapshot)
        planes = [self.plane(kind, progress) for kind in ("pca", "classes")[: 1 + self.has_classes]]
        points = np.hstack([plane.place(sources) for plane in planes]).astype(np.float32)
        votes = self.class_points(sources, progress=progress) if self.has_classes else None
        return Frame(iteration._bare(), points, votes, snapshot)

    def class_points(
        self, sources: Sequence[np.ndarray], target: np.ndarray | None = None, progress: Progress = silent
    ) -> np.ndarray:
        layout, target = self.class_map(progress), self.parts[-1] if target is None else target
        return layout.place(layout.votes(sources, target[self.moving], progress))

    def at(self, frame: Frame, kind: str) -> Projection:
        if kind == "class-map":
            points = (
                self.class_points([frame.source_points]) if frame.class_points is None else frame.class_points
            )
            return class_view(self.class_map(), self.samples, points, self.moving)
        plane = self.plane(kind)
        start = 2 * (kind == "classes")
        moved = (
            plane.place([frame.source_points]) if self.narrow else frame.source_points[:, start : start + 2]
        )
        return on_same_axes(plane, np.concatenate([moved, plane.points[len(moved) :]]))


def on_same_axes(plane: Projection, points: np.ndarray) -> Projection:
    """Other points in ``plane``, which hold another share of the variance."""
    return replace(plane, points=points, description="")

"""Both domains as a subspace on the geodesic sees them."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from .._core import Curves, Series, silent
from .._measures import Projection, facing, project
from .._methods import Page
from .._numerics import Geodesic
from .backdrop import Backdrop, on_same_axes
from .class_view import class_view

FLOW_PAGE = "Flow"


def flow_page(path: Geodesic) -> Page:
    """One pair of directions or two are better seen in the picture of the subspaces."""
    pairs, across = np.arange(1, len(path.angles) + 1), "pair of directions, closest first"
    if len(pairs) <= 2:
        return Page(FLOW_PAGE, ())
    angles = Curves(
        "Principal angles",
        across,
        "degrees",
        (Series("angle", pairs, np.degrees(path.angles), "bars"),),
        caption="At 0° source and target share a direction; at 90° one has a direction that the other lacks.",
    )
    halfway, between = path.stretches()
    stretch = Curves(
        "What G stretches",
        across,
        "weight in G",
        (
            Series("halfway", pairs, halfway, "line+points"),
            Series("difference", pairs, between, "line+points"),
        ),
        caption="G keeps the direction halfway between a pair and damps their difference. All others get 0.",
    )
    return Page(FLOW_PAGE, (angles, stretch))


class Flow:
    """All rows in the coordinates of the subspace at t, from the source's (0) to the target's (1)."""

    def __init__(self, path: Geodesic, backdrop: Backdrop) -> None:
        self.path, self._backdrop = path, backdrop
        both = np.hstack([path.start, path.direction])
        self._on_start, self._on_direction = np.hsplit(
            np.concatenate([X @ both.astype(X.dtype) for X in backdrop.parts]), 2
        )

    def replay(self, kind: str) -> Callable[[float], Projection]:
        """The picture at any t: a class map, or one plane of those coordinates for every t."""
        if kind == "class-map":
            return lru_cache(128)(self._class_map)
        frame = on_same_axes(plane := self._backdrop.plane(kind), plane.points)
        if len(self.path.angles) > 1 and len(self.path.start) > 2:
            halfway = facing(project([self.coordinates(0.5)], None, silent), frame)
            main = replace(halfway, description="", x_label="main direction 1", y_label="main direction 2")
            draw = partial(self._in_plane, main)
        else:
            draw = partial(self._on_line, frame)
        reach = np.concatenate([draw(t).points for t in (0, 0.5, 1)])
        reach = np.array([reach.min(0), reach.max(0)])
        return lambda t: replace(draw(t), reach=reach)

    def coordinates(self, t: float) -> np.ndarray:
        angles = (t * self.path.angles).astype(self._on_start.dtype)
        return self._on_start * np.cos(angles) + self._on_direction * np.sin(angles)

    def _class_map(self, t: float) -> Projection:
        backdrop, rows = self._backdrop, self.coordinates(t)
        sources, target = np.split(rows, [len(rows) - len(backdrop.parts[-1])])
        return class_view(
            backdrop.class_map(), backdrop.samples, backdrop.class_points([sources], target), backdrop.moving
        )

    def _in_plane(self, plane: Projection, t: float) -> Projection:
        return replace(plane, points=plane.place([self.coordinates(t)]))

    def _on_line(self, frame: Projection, t: float) -> Projection:
        """A line has no plane of its own, so the rows are drawn where they fall on it."""
        assert frame.axes is not None
        return replace(frame, points=self.coordinates(t) @ (self.path.at(t).T @ frame.axes) - frame.origin)

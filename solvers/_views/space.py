"""The two subspaces and the geodesic between them: in space for three features, and else in a plane."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import Landmark, Shape
from .._measures import Projection
from .._numerics import Geodesic

_FLOW = "GFK compares rows in every subspace on the way from the source's to the target's."
_STEPS = 6


@dataclass(frozen=True)
class Viewpoint:
    """In degrees: around the vertical, and above the horizon."""

    azimuth: float = 30.0
    elevation: float = 4.0

    def turned(self, right: float, up: float) -> "Viewpoint":
        return Viewpoint(self.azimuth - right, float(np.clip(self.elevation - up, -90, 90)))

    def screen(self) -> np.ndarray:
        """3 x 2: to the right, and up."""
        around, above = np.radians([self.azimuth, self.elevation])
        toward = np.array([np.cos(around), np.sin(around), 0])
        return np.column_stack(
            [[-toward[1], toward[0], 0], np.cos(above) * np.eye(3)[2] - np.sin(above) * toward]
        )


class Space:
    def __init__(self, path: Geodesic, parts: Sequence[np.ndarray]) -> None:
        self._path, self._target = path, len(parts) - 1
        rows = np.concatenate(parts)
        self._rows = rows - rows.mean(0)
        self._radius = float(np.percentile(np.linalg.norm(self._rows, axis=1), 95)) or 1.0

    def seen(self, viewpoint: Viewpoint, t: float | None = None) -> Projection:
        """With the subspace at ``t``, or else a fan of them for the whole flow."""
        screen = viewpoint.screen()
        square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) * 0.85 * self._radius

        def sheet(at: float) -> np.ndarray:
            basis = self._path.at(at)[:, :2]
            return (square if basis.shape[1] == 2 else square[:2, :1]) @ basis.T @ screen

        def mark(text: str, at: float, colour: int, side: int) -> Landmark:
            x, y = sheet(at)[np.argmax(sheet(at) @ [0.3, side])].tolist()
            return Landmark(text, x, y, colour, (0, side), backed=True)

        arc = (
            np.array([self._path.at(at)[:, -1] for at in np.linspace(0, 1, 30)])
            * 0.85
            * self._radius
            @ screen
        )
        between = [t] if t is not None else np.linspace(0, 1, _STEPS + 1)[1:-1].tolist()
        moving = self._target + 1
        shapes = (
            Shape([sheet(0)], 0, fill=0.12, width=1.5),
            Shape([sheet(1)], self._target, fill=0.12, width=1.5),
            *(
                Shape([sheet(at)], moving, stroke=0.35 if t is None else 1, fill=0.2 * (t is not None))
                for at in between
            ),
            Shape([arc, -arc], moving, width=3),
        )
        x, y = max(sheet(0.5 if t is None else t).tolist())
        marks = (
            mark("source's subspace", 0, 0, 1),
            mark("target's subspace", 1, self._target, -1),
            Landmark(
                "geodesic" if t is None else f"t = {t:.2f}",
                x,
                y,
                moving,
                (1, 0),
            ),
        )
        reach = 1.05 * self._radius * np.array([[-1, -1], [1, 1]])
        description = f"{np.degrees(self._path.angles[-1]):.0f}° between the subspaces"
        return Projection(
            self._rows @ screen,
            description,
            "",
            "",
            caption=f"{_FLOW} Drag to turn the view.",
            shapes=shapes,
            marks=marks,
            reach=reach,
        )


class Plane:
    """Each pair of principal directions turns in a plane of its own. This is the one that matters most."""

    def __init__(self, path: Geodesic, parts: Sequence[np.ndarray]) -> None:
        self._path, self._target = path, len(parts) - 1
        along, across = (np.concatenate([X @ axes for X in parts]) for axes in (path.start, path.direction))
        self._pair = pair = int(np.argmax(path.angles * (along.var(0) + across.var(0))))
        self._axes = np.column_stack([path.start[:, pair], path.direction[:, pair]])
        self._axes = np.eye(2) if len(self._axes) == 2 else self._axes
        sides = np.concatenate([X @ self._axes for X in parts[:-1]]), parts[-1] @ self._axes
        self._rows = np.concatenate([rows - rows.mean(0) for rows in sides])  # as the subspaces are found
        self._radius = float(np.percentile(np.linalg.norm(self._rows, axis=1), 95)) or 1.0

    def seen(self, viewpoint: Viewpoint, t: float | None = None) -> Projection:
        """With the subspace at ``t``, or else a fan of them and what G makes of a circle."""
        path, pair, moving = self._path, self._pair, self._target + 1

        def tip(at: float) -> np.ndarray:
            return 1.15 * self._radius * path.at(at)[:, pair] @ self._axes

        def line(at: float, colour: int, **look: Any) -> Shape:
            return Shape([np.array([-tip(at), tip(at)])], colour, **look)

        def mark(text: str, place: np.ndarray, colour: int) -> Landmark:
            (x, y), (right, up) = place.tolist(), (place / (np.linalg.norm(place) or 1)).tolist()
            return Landmark(text, x, y, colour, (right, up), backed=True)

        shapes = [
            line(0, 0, width=2),
            line(1, self._target, width=2),
            Shape([np.array([tip(at) for at in np.linspace(0, 1, 30)])], moving, width=3),
        ]
        marks = [mark("source's subspace", tip(0), 0), mark("target's subspace", tip(1), self._target)]
        if t is None:
            major, minor = (float(np.sqrt(weights[pair])) for weights in path.stretches())
            around = np.linspace(0, 2 * np.pi, 80)[:, None]
            along, across = np.cos(around) * tip(0.5), np.sin(around) * tip(0.5)[::-1] * [-1, 1]
            shapes += [line(at, moving, stroke=0.3) for at in np.linspace(0, 1, _STEPS + 1)[1:-1].tolist()]
            shapes.append(Shape([major * along + minor * across], fill=0.15, width=1.5))
            marks.append(mark("a circle, as G sees it", -major * tip(0.5), -1))
        else:
            shapes.append(line(t, moving, width=3))
            marks.append(mark(f"t = {t:.2f}", -tip(t), moving))
        description, caption = f"{np.degrees(path.angles[pair]):.0f}° between the subspaces", _FLOW
        caption += " Each side is centred."
        if len(path.angles) > 1:
            description += f" in pair {pair + 1} of {len(path.angles)}"
            caption += " This is the plane in which one pair of their directions turns."
        reach = 1.3 * self._radius * np.array([[-1, -1], [1, 1]])
        return Projection(
            self._rows, description, "", "", caption=caption, shapes=(*shapes,), marks=(*marks,), reach=reach
        )

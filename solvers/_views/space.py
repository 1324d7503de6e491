"""Rows of three features with the two subspaces and the geodesic between them, seen from any side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import Landmark, Shape
from .._measures import Projection
from .._numerics import Geodesic

_CAPTION = (
    "GFK compares rows in every subspace on the way from the source's to the target's. Drag to turn the view."
)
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
            return Landmark(text, x, y, colour, (0, side))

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
            caption=_CAPTION,
            shapes=shapes,
            marks=marks,
            reach=reach,
        )

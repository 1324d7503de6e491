"""RDALR in a plane, drawn out: the origin, the angle that W has turned, and E as arrows."""

from dataclasses import replace

import numpy as np

from .._core import Landmark, Scatter, Shape
from .scene import Scene

ERROR_COLOUR = 5
_MOST_GHOSTS, _MOST_ARROWS = 250, 12
_CAPTION = "Grey: where the source began. Red arrows: the longest errors E, which are taken off."


def shows_turn(scene: Scene) -> bool:
    return scene.backdrop.parts[-1].shape[1] == 2 and scene.view.kind == "pca" and scene.flow is None


def with_turn(chart: Scatter, scene: Scene) -> Scatter:
    """``chart`` is the After of a scene that ``shows_turn``. Its points are W S - E."""
    size = float(np.ptp(np.vstack([chart.points, [0, 0]]), axis=0).max())
    cross = 0.015 * size * np.array([[[-1, 0], [1, 0]], [[0, -1], [0, 1]]])
    shapes, marks = [Shape(list(cross), width=2)], [Landmark("origin", 0, -0.01 * size, toward=(0, -1))]
    dot = 0.001 * size * np.array([[-1, 0], [1, 0]])
    for index, S in enumerate(scene.backdrop.parts[:-1] if scene.coupling else ()):
        assert scene.coupling is not None
        turned, _, E = scene.coupling.terms(index, np.arange(len(S)))
        ghosts = np.random.default_rng(0).permutation(S)[:_MOST_GHOSTS]
        shapes.append(Shape(list(ghosts[:, None] + dot), stroke=0.5, width=3))
        angle = float(np.angle(np.vdot(_complex(S), _complex(turned))))
        centre = complex(_complex(S).mean())
        ray = centre if abs(centre) > 0.1 * size else _main_direction(_complex(S))
        arc = (0.45 + 0.12 * (index % 3)) * ray * np.exp(1j * np.linspace(0, angle, 40))
        rays = _points(np.array([ray, 0, ray * np.exp(1j * angle)]))
        shapes += [Shape([rays], stroke=0.7), Shape([_points(arc)], width=3)]
        shapes.append(Shape(_arrows(turned, E, size), ERROR_COLOUR, width=1.6))
        away = -1j * np.sign(angle or 1) * ray / (abs(ray) or 1)
        x, y = _points(arc[:1] + 0.02 * size * away)[0].tolist()
        text = f"W has turned {abs(np.degrees(angle)):.0f}°"
        marks.append(Landmark(text, x, y, toward=(float(away.real), float(away.imag)), backed=True))
    return replace(chart, shapes=(*chart.shapes, *shapes), marks=(*chart.marks, *marks), caption=_CAPTION)


def _main_direction(points: np.ndarray) -> complex:
    """For clouds that lie about the origin. Squaring gives opposite points one direction."""
    return 1.5 * complex(np.sqrt(np.mean(points**2)))


def _arrows(turned: np.ndarray, E: np.ndarray, size: float) -> list[np.ndarray]:
    """From W S to W S - E, for the longest errors that can be seen."""
    lengths = np.linalg.norm(E, axis=1)
    rows = np.argsort(-lengths)[:_MOST_ARROWS]
    rows = rows[lengths[rows] > 0.025 * size]
    tails, tips = _complex(turned[rows]), _complex(turned[rows] - E[rows])
    back = 0.025 * size * (tails - tips) / lengths[rows]
    left, right = tips + back * np.exp(0.45j), tips + back * np.exp(-0.45j)
    return [_points(arrow) for arrow in np.column_stack([tails, tips, left, tips, right])]


def _complex(points: np.ndarray) -> np.ndarray:
    return points[:, 0] + 1j * points[:, 1]


def _points(numbers: np.ndarray) -> np.ndarray:
    return np.column_stack([np.real(numbers), np.imag(numbers)])

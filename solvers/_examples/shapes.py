"""The studio's shapes. Each places rows of any number of classes about the origin, before any noise."""

from collections.abc import Callable

import numpy as np

from .._core import Domain
from .toys import toy_domain

_Shape = Callable[[np.random.Generator, np.ndarray, int], np.ndarray]
"""From each row's class and the number of classes, to points as complex numbers."""


def _blobs(rng: np.random.Generator, codes: np.ndarray, count: int) -> np.ndarray:
    centres = -max(1.1, 0.28 * count) * np.exp(2j * np.pi * codes / count)
    return centres + 0.3 * scatter(rng, len(codes))


def _moons(rng: np.random.Generator, codes: np.ndarray, count: int) -> np.ndarray:
    side = 1 - 2 * (codes % 2)
    return side * (np.exp(1j * rng.uniform(0, np.pi, len(codes))) - 0.25j) + 1.15 * (codes - (count - 1) / 2)


def _lines(rng: np.random.Generator, codes: np.ndarray, count: int) -> np.ndarray:
    return rng.uniform(-1.6, 1.6, len(codes)) + 0.8j * ((count - 1) / 2 - codes)


def _rings(rng: np.random.Generator, codes: np.ndarray, count: int) -> np.ndarray:
    return 0.7 * (codes + 1) * np.exp(2j * np.pi * rng.random(len(codes)))


SHAPES: dict[str, _Shape] = {"blobs": _blobs, "moons": _moons, "lines": _lines, "rings": _rings}


def scatter(rng: np.random.Generator, rows: int) -> np.ndarray:
    """Standard normal points."""
    return rng.standard_normal((rows, 2)) @ [1, 1j]


def as_rows(points: np.ndarray) -> np.ndarray:
    return np.column_stack([np.real(points), np.imag(points)])


def shaped(rng: np.random.Generator, shape: str, classes: int, noise: float, rows: int) -> list[Domain]:
    """A source and a target, drawn from the same shape."""
    codes = np.arange(rows) % classes
    return [
        toy_domain(name, as_rows(SHAPES[shape](rng, codes, classes) + noise * scatter(rng, rows)), codes)
        for name in ("source", "target")
    ]

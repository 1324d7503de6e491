"""Generated domains whose shift is known."""

from string import ascii_uppercase

import numpy as np

from .._core import Domain

PLANTED = "planted outlier"


def turn(points: np.ndarray, degrees: float) -> np.ndarray:
    """2-D points turned anticlockwise about the origin."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ np.array([[cos, sin], [-sin, cos]])


def toy_domain(name: str, X: np.ndarray, codes: np.ndarray, planted: int = 0) -> Domain:
    """Its last ``planted`` rows are named as outliers."""
    names = [""] * (len(X) - planted) + [PLANTED] * planted if planted else None
    features = ("x", "y", "z")[: X.shape[1]] if X.shape[1] <= 3 else None
    return Domain(name, X, np.array(list(ascii_uppercase))[codes], row_names=names, feature_names=features)


def _two_classes(
    rng: np.random.Generator, rows: int, centres: list[list[float]], noise: float
) -> tuple[np.ndarray, np.ndarray]:
    codes = np.arange(rows) % 2
    return np.array(centres)[codes] + noise * rng.standard_normal((rows, 2)) * [1.5, 1], codes


def rdalr_toy(
    rng: np.random.Generator, shift: float, noise: float, outliers: float, rows: int
) -> list[Domain]:
    domains = []
    for name, degrees, share in (
        ("source 1", shift, outliers),
        ("source 2", -shift, outliers),
        ("target", 0, 0),
    ):
        X, codes = _two_classes(rng, rows, [[4.5, 0.35], [3.5, -0.35]], noise)
        planted = round(share * rows)
        direction = rng.uniform(0, 2 * np.pi, rows)
        strays = rng.uniform(1.2, 2.6, (rows, 1)) * np.column_stack([np.cos(direction), np.sin(direction)])
        X[rows - planted :] += strays[:planted]
        domains.append(toy_domain(name, turn(X, 35 + degrees), codes, planted))
    return domains


_SIDE_BY_SIDE = [[2.0, 1.0], [3.0, -1.0]]


def turned_clouds(rng: np.random.Generator, shift: float, noise: float, rows: int) -> list[Domain]:
    (S, source_codes), (T, target_codes) = (_two_classes(rng, rows, _SIDE_BY_SIDE, noise) for _ in range(2))
    return [toy_domain("source", turn(S, shift), source_codes), toy_domain("target", T, target_codes)]


def failures(rng: np.random.Generator, shift: float, distance: float, noise: float) -> list[Domain]:
    (first, codes), (second, _), (T, _) = (_two_classes(rng, 300, [[2, 0], [-2, 0]], noise) for _ in range(3))
    return [
        toy_domain("turned source", turn(first, shift), codes),
        toy_domain("moved source", second + distance * np.array([0.8, 0.6]), codes),
        toy_domain("target", T, codes),
    ]


def tilted_planes(rng: np.random.Generator, shift: float, noise: float, rows: int) -> list[Domain]:
    """Two planes that share a line, with three classes in bands beside it."""
    domains = []
    for name, side in (("source", 1), ("target", -1)):
        codes, tilt = np.arange(rows) % 3, np.radians(side * shift / 2)
        along, across = rng.uniform(-1.8, 1.8, rows), 1.2 * (codes - 1) + 0.22 * rng.standard_normal(rows)
        X = np.column_stack([along, across * np.cos(tilt), across * np.sin(tilt)])
        domains.append(toy_domain(name, X + noise * rng.standard_normal(X.shape), codes))
    return domains


class _TiltingSubspace:
    """Four classes in 5 of 60 dimensions. A tilt turns the subspace out of itself, and a little within."""

    RANK, WIDTH = 5, 60

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._frame = np.linalg.qr(rng.standard_normal((self.WIDTH, 2 * self.RANK)))[0].T
        self._centres = 1.6 * rng.standard_normal((4, self.RANK)) * np.linspace(1.6, 0.8, self.RANK)

    def sample(
        self, rows: int, degrees: float, noise: float, stretch: float = 1
    ) -> tuple[np.ndarray, np.ndarray]:
        codes = np.arange(rows) % 4
        inside = self._centres[codes] + 0.8 * self._rng.standard_normal((rows, self.RANK))
        angles = np.radians(degrees) * np.linspace(1, 0.7, self.RANK)[:, None]
        basis = np.cos(angles) * self._frame[: self.RANK] + np.sin(angles) * self._frame[self.RANK :]
        return stretch * inside @ basis + noise * self._rng.standard_normal((rows, self.WIDTH)), codes


def subspace_shift(
    rng: np.random.Generator, shift: float, noise: float, outliers: float, rows: int
) -> list[Domain]:
    subspace = _TiltingSubspace(rng)
    (S, codes), (T, _) = subspace.sample(rows, shift, noise), subspace.sample(rows, 0, noise)
    planted = round(outliers * rows)
    S[rows - planted :] = np.sqrt(np.mean(S**2)) * rng.standard_normal((planted, S.shape[1]))
    return [toy_domain("source", S, codes, planted), toy_domain("target", T, codes)]


def class_planes(
    rng: np.random.Generator, shift: float, noise: float, outliers: float, rows: int
) -> list[Domain]:
    """Each of three classes fills a wedge of its own plane, in 30 dimensions. So Z has rank 6, in blocks."""
    frame, codes = np.linalg.qr(rng.standard_normal((30, 12)))[0].T, np.arange(rows) % 3
    domains = []
    for name, tilt, share in (("source", np.radians(shift), outliers), ("target", 0.0, 0.0)):
        planes = (np.cos(tilt) * frame[:6] + np.sin(tilt) * frame[6:]).reshape(3, 2, -1)
        angles = rng.uniform(0, np.pi / 2, rows)
        inside = rng.uniform(2, 4, (rows, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
        X = np.einsum("ij,ijk->ik", inside, planes[codes]) + noise * rng.standard_normal((rows, 30))
        planted = round(share * rows)
        X[rows - planted :] = np.sqrt(np.mean(X**2)) * rng.standard_normal((planted, 30))
        domains.append(toy_domain(name, X, codes, planted))
    return domains


def graded_domains(rng: np.random.Generator, shift: float, noise: float, rows: int) -> list[Domain]:
    subspace = _TiltingSubspace(rng)
    return [
        toy_domain(f"step {step}", *subspace.sample(rows, step * shift, noise, (1 + shift / 100) ** step))
        for step in range(5)
    ]

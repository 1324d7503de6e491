"""The built-in examples, and the user's changes to them."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources
from typing import Any

import numpy as np

from .._core import Domain, ShiftlensError
from . import toys
from .digits import spoiled_digits
from .spectra import two_instruments

_GENERATORS: dict[str, Callable[..., list[Domain]]] = {
    "rdalr-toy": toys.rdalr_toy,
    "turned-clouds": toys.turned_clouds,
    "tilted-planes": toys.tilted_planes,
    "subspace-shift": toys.subspace_shift,
    "class-planes": toys.class_planes,
    "graded-domains": toys.graded_domains,
    "digits": spoiled_digits,
    "failures": toys.failures,
    "two-instruments": two_instruments,
}


@dataclass(frozen=True)
class Knob:
    label: str
    default: float
    """An int here makes the knob whole."""
    low: float
    high: float
    help: str


@dataclass(frozen=True)
class Example:
    title: str
    text: str
    target: int
    settings: Mapping[str, Any]
    knobs: Mapping[str, Knob]
    sources: Sequence[int] | None = None
    """None: every domain but the target."""


@cache
def examples() -> dict[str, Example]:
    stored = tomllib.loads(resources.files("shiftlens.assets").joinpath("examples.toml").read_text("utf-8"))
    seed = Knob("Seed", 0, 0, 1000, "The seed of the random draw.")
    for entry in stored.values():
        entry["knobs"] = {**{name: Knob(*knob) for name, knob in entry["knobs"].items()}, "seed": seed}
    return {name: Example(**entry) for name, entry in stored.items()}


@dataclass(frozen=True)
class Pose:
    """What was done to a 2-D cloud: points were added, then all turned about the origin, then moved."""

    degrees: float = 0.0
    x: float = 0.0
    y: float = 0.0
    added: tuple[tuple[float, float], ...] = ()

    def moved(self, x: float, y: float) -> "Pose":
        return replace(self, x=self.x + x, y=self.y + y)

    def turned(self, degrees: float) -> "Pose":
        x, y = toys.turn(np.array([self.x, self.y]), degrees).tolist()
        return replace(self, degrees=self.degrees + degrees, x=x, y=y)

    def with_point(self, x: float, y: float) -> "Pose":
        """Add the point that is now at (x, y)."""
        x, y = toys.turn(np.array([x - self.x, y - self.y]), -self.degrees).tolist()
        return replace(self, added=(*self.added, (x, y)))

    def apply(self, domain: Domain) -> Domain:
        """An added point takes the class of its nearest neighbour."""
        if self == Pose():
            return domain
        if domain.X.shape[1] != 2:
            raise ShiftlensError(f"Only 2-D clouds can be moved or turned, and {domain.name} is not one.")
        added = np.reshape(self.added, (-1, 2))
        nearest = np.linalg.norm(added[:, None] - domain.X, axis=2).argmin(1)
        return replace(
            domain,
            X=toys.turn(np.vstack([domain.X, added]), self.degrees) + np.array([self.x, self.y]),
            y=np.concatenate([domain.y, domain.y[nearest]]),
            row_names=[*(domain.row_names or [""] * len(domain.X)), *["added outlier"] * len(added)],
        )


@dataclass(frozen=True)
class ExampleInput:
    """All that is needed to make an example's data again."""

    name: str
    values: tuple[tuple[str, float], ...]
    poses: tuple[Pose, ...] = ()

    @classmethod
    def of(cls, name: str, poses: Sequence[Mapping[str, Any]] = (), **values: float) -> "ExampleInput":
        if name not in examples():
            raise ShiftlensError(f"There is no example {name!r}. Choose from: {', '.join(examples())}.")
        knobs = examples()[name].knobs
        for key, value in values.items():
            if key not in knobs:
                raise ShiftlensError(f"The example {name} has no {key!r}. It has: {', '.join(knobs)}.")
            if not knobs[key].low <= value <= knobs[key].high:
                raise ShiftlensError(
                    f"{key} must be from {knobs[key].low} to {knobs[key].high}, not {value}."
                )
        filled = tuple(
            (key, type(knob.default)(values.get(key, knob.default))) for key, knob in knobs.items()
        )
        posed = [Pose(**{**pose, "added": tuple(map(tuple, pose.get("added", ())))}) for pose in poses]
        return cls(name, filled, tuple(posed))

    def with_value(self, key: str, value: float) -> "ExampleInput":
        return replace(ExampleInput.of(self.name, (), **{**dict(self.values), key: value}), poses=self.poses)

    def pose(self, part: int) -> Pose:
        return self.poses[part] if part < len(self.poses) else Pose()

    def with_pose(self, part: int, pose: Pose) -> "ExampleInput":
        count = max(part + 1, len(self.poses))
        return replace(
            self, poses=tuple(pose if other == part else self.pose(other) for other in range(count))
        )

    def as_json(self) -> dict[str, Any]:
        """The keyword arguments of ``load_example``, with its name."""
        poses = {"poses": [vars(pose) for pose in self.poses]} if self.poses else {}
        return {"name": self.name, **dict(self.values), **poses}

    def make(self) -> list[Domain]:
        values = dict(self.values)
        domains = _GENERATORS[self.name](np.random.default_rng(int(values.pop("seed"))), **values)
        posed = (self.pose(part).apply(domain) for part, domain in enumerate(domains))
        return [replace(domain, provenance=replace(domain.provenance, drawn=domain.X)) for domain in posed]


def load_example(name: str, poses: Sequence[Mapping[str, Any]] = (), **values: float) -> list[Domain]:
    """The domains of a built-in example.

    Parameters
    ----------
    name : str
        Such as "rdalr-toy". An unknown one is answered with the list.
    poses : list of dict, optional
        For each 2-D cloud: ``added`` points, then ``degrees`` of turn, then a move by ``x`` and ``y``.
    **values
        ``seed``, or any of the example's sliders.

    Returns
    -------
    list of Domain

    Examples
    --------
    >>> load_example("turned-clouds", shift=30, rows=50)
    [Domain('source', 50 x 2, 50 labelled), Domain('target', 50 x 2, 50 labelled)]
    """
    return ExampleInput.of(name, poses, **values).make()

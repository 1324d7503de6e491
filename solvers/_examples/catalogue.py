"""The built-in examples, and the user's changes to them."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import resources
from typing import Any

import numpy as np

from .._core import Domain, ShiftlensError
from . import toys
from .digits import spoiled_digits
from .pose import Motion, Pose
from .seasons import air_station
from .shapes import SHAPES, as_rows, shaped
from .spectra import two_instruments
from .spoiling import spoiled, strayed

STUDIO = "studio"
_GENERATORS: dict[str, Callable[..., list[Domain]]] = {
    STUDIO: shaped,
    "rdalr-toy": toys.rdalr_toy,
    "turned-clouds": toys.turned_clouds,
    "tilted-planes": toys.tilted_planes,
    "subspace-shift": toys.subspace_shift,
    "class-planes": toys.class_planes,
    "graded-domains": toys.graded_domains,
    "digits": spoiled_digits,
    "seasons": air_station,
    "failures": toys.failures,
    "two-instruments": two_instruments,
}
_DEGREES_A_SOURCE = -20
"""Each added source is turned so much further."""


@dataclass(frozen=True)
class Knob:
    label: str
    default: Any
    """An int here makes the knob whole, and a str makes it one of ``options``."""
    low: float
    high: float
    help: str
    options: tuple[str, ...] = ()

    def checked(self, key: str, value: Any) -> Any:
        if self.options:
            if value not in self.options:
                raise ShiftlensError(f"{key} must be one of {', '.join(self.options)}, not {value!r}.")
            return value
        is_number = np.asarray(value).dtype.kind in "biuf" and np.ndim(value) == 0 and np.isfinite(value)
        if is_number and (self.low, self.high) == (-180, 180) and abs(value) > 180:
            value = (value + 180) % 360 - 180
        if not is_number or not self.low <= value <= self.high:
            raise ShiftlensError(f"{key} must be from {self.low} to {self.high}, not {value}.")
        return type(self.default)(value)


@dataclass(frozen=True)
class Example:
    title: str
    text: str
    target: int
    """Below 0, it counts from the end."""
    settings: Mapping[str, Any]
    knobs: Mapping[str, Knob]
    generator: str
    sources: Sequence[int] | None = None
    """None: every domain but the target."""
    clouds: int = 0
    """How many the generator makes, if it is one of the studio's: of 2-D points, with the target last."""
    turns: Sequence[float] = ()
    """For each source, the degrees by which one of ``shift`` turns it."""
    moves: Sequence[Sequence[float]] = ()
    """For each source, how one of ``distance`` moves it."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Those of its knobs that it changes."""
    opens_with: Mapping[str, Any] = field(default_factory=dict)
    """Where the window first sets its sliders, if not at their defaults."""
    shifts: Sequence[str] = ()
    """Those of its knobs that every 2-D toy has, and that its generator does not take."""
    any_method: bool = False
    """Its text is true of every method, and not of its own alone."""

    def guide(self, method: str) -> str:
        return self.text if self.any_method or method == self.settings["method"] else ""


@cache
def _stored() -> dict[str, Any]:
    return tomllib.loads(resources.files("shiftlens.assets").joinpath("examples.toml").read_text("utf-8"))


@cache
def examples() -> dict[str, Example]:
    found = {}
    for name, own in _stored()["examples"].items():
        generator = own.get("generator", name)
        entry = _stored()["examples"][generator] | {"opens_with": {}, "any_method": False} | own
        knobs = {key: Knob(*knob) for key, knob in entry["knobs"].items()}
        if generator == STUDIO:
            knobs = {"shape": Knob("Shape", "moons", 0, 0, "How the classes lie.", tuple(SHAPES)), **knobs}
        shifts = {}
        if clouds := entry.get("clouds"):
            shifts = {key: Knob(*knob) for key, knob in _stored()["shifts"].items() if key not in knobs}
            knobs |= shifts
            knobs["sources"] = replace(knobs["sources"], default=clouds - 1, low=clouds - 1)
        knobs["seed"] = Knob("Seed", 0, 0, 1000, "The seed of the random draw.")
        knobs |= {key: replace(knobs[key], default=value) for key, value in own.get("defaults", {}).items()}
        found[name] = Example(
            **entry | {"knobs": knobs, "generator": generator},
            shifts=tuple(shifts),
        )
    return found


@dataclass(frozen=True)
class ExampleInput:
    """All that is needed to make an example's data again."""

    name: str
    values: tuple[tuple[str, Any], ...]
    poses: tuple[Pose, ...] = ()

    @classmethod
    def of(cls, name: str, poses: Sequence[Mapping[str, Any]] = (), **values: Any) -> "ExampleInput":
        if name not in examples():
            raise ShiftlensError(f"There is no example {name!r}. Choose from: {', '.join(examples())}.")
        knobs, posed = examples()[name].knobs, tuple(map(Pose.from_json, poses))
        for key in values:
            if key not in knobs:
                raise ShiftlensError(f"The example {name} has no {key!r}. It has: {', '.join(knobs)}.")
        if not examples()[name].clouds and any(pose != Pose() for pose in posed):
            raise ShiftlensError(f"Only 2-D clouds can be moved or turned, and {name} has none.")
        filled = tuple((key, knob.checked(key, values.get(key, knob.default))) for key, knob in knobs.items())
        return cls(name, filled, posed)

    @property
    def example(self) -> Example:
        return examples()[self.name]

    def value(self, key: str) -> Any:
        return dict(self.values)[key]

    def with_values(self, **values: Any) -> "ExampleInput":
        return replace(ExampleInput.of(self.name, (), **dict(self.values) | values), poses=self.poses)

    def pose(self, part: int) -> Pose:
        return self.poses[part] if part < len(self.poses) else Pose()

    def with_pose(self, part: int, pose: Pose) -> "ExampleInput":
        count = max(part + 1, len(self.poses))
        return replace(
            self, poses=tuple(pose if other == part else self.pose(other) for other in range(count))
        )

    def as_json(self) -> dict[str, Any]:
        """The keyword arguments of ``load_example``, with its name.

        Projects know an example's data by this, so a shift that a toy does not use is left out.
        """
        knobs = self.example.knobs
        unused = [key for key in self.example.shifts if self.value(key) == knobs[key].default]
        shown = {
            key: value for key, value in self.values if key not in unused or self.example.generator == STUDIO
        }
        poses = {"poses": [pose.as_json() for pose in self.poses]} if self.poses else {}
        return {"name": self.name, **shown, **poses}

    def shift(self, part: int) -> Motion:
        """What the sliders do to that cloud. The target's number is the count of the sources."""
        example, values = self.example, dict(self.values)
        if part == values["sources"]:
            offset = Motion.of(values["direction"])(values["translation"])
            return Motion.of(values["rotation"], offset, values["scale"])
        if part >= example.clouds - 1:
            return Motion.of(_DEGREES_A_SOURCE * (part - example.clouds + 2))
        return Motion.of(
            example.turns[part] * values["shift"] if example.turns else 0,
            complex(*example.moves[part]) * values["distance"] if example.moves else 0,
        )

    def make(self) -> list[Domain]:
        domains = self._generated()
        if self.example.clouds:
            domains = [
                self.pose(part).apply(self.pose(part).drawn_on(domain, self.shift(part)))
                for part, domain in enumerate(self._shifted(*domains))
            ]
        return [replace(domain, provenance=replace(domain.provenance, drawn=domain.X)) for domain in domains]

    def _generated(self, *stream: int) -> list[Domain]:
        others = ("seed", *self.example.shifts)
        own = {key: value for key, value in self.values if key not in others}
        return _GENERATORS[self.example.generator](self._rng(*stream), **own)

    def _rng(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng([self.value("seed"), *stream])

    def _shifted(self, *domains: Domain) -> list[Domain]:
        """The generator has shifted its own sources. An added one is another draw of the target."""
        *sources, target = domains
        if "outliers" in self.example.shifts:
            sources[0] = strayed(sources[0], self._rng(0, 2), self.value("outliers"))
        added = [
            replace(self._generated(part)[-1], name=f"source {part + 1}")
            for part in range(len(sources), self.value("sources"))
        ]
        target = spoiled(target, self._rng(0, 1), *map(self.value, ("imbalance", "flip", "unseen")))
        return sources + [
            domain
            if (shift := self.shift(part)) == Motion()
            else replace(domain, X=as_rows(shift(domain.X @ [1, 1j])))
            for part, domain in enumerate([*added, target], len(sources))
        ]


def load_example(name: str, poses: Sequence[Mapping[str, Any]] = (), **values: float | str) -> list[Domain]:
    """The domains of a built-in example.

    Parameters
    ----------
    name : str
        Such as "rdalr-toy". An unknown one is answered with the list.
    poses : list of dict, optional
        For each 2-D cloud: ``painted`` points [x, y, class], ``erased`` discs [x, y, radius, class] and
        ``added`` points [x, y]; then ``degrees`` of turn, then a move by ``x`` and ``y``.
    **values
        ``seed``, or any of the example's sliders. The studio has ``shape``, ``rotation``, ``translation``,
        ``scale``, ``imbalance``, ``flip``, ``unseen``, ``outliers``, ``classes`` and ``sources``.

    Returns
    -------
    list of Domain

    Examples
    --------
    >>> load_example("turned-clouds", shift=30, rows=50)
    [Domain('source', 50 x 2, 50 labelled), Domain('target', 50 x 2, 50 labelled)]
    >>> load_example("studio", shape="rings", imbalance=0.5)[-1]
    Domain('target', 227 x 2, 227 labelled)
    """
    return ExampleInput.of(name, poses, **values).make()

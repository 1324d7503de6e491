"""What the hand has done to a 2-D cloud."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._core import Domain, ShiftlensError, take_rows
from .shapes import as_rows
from .spoiling import with_rows
from .toys import turn

_FEWEST_ROWS = 2


@dataclass(frozen=True)
class Motion:
    """Turning and scaling about the origin, then moving. Points are complex numbers."""

    factor: complex = 1
    offset: complex = 0

    @classmethod
    def of(cls, degrees: float = 0, offset: complex = 0, scale: float = 1) -> "Motion":
        return cls(scale * complex(np.exp(1j * np.radians(degrees))), offset)

    def __call__(self, points: Any) -> Any:
        return self.factor * points + self.offset

    def then(self, later: "Motion") -> "Motion":
        return Motion(later.factor * self.factor, later(self.offset))

    def undone(self) -> "Motion":
        return Motion(1 / self.factor, -self.offset / self.factor)

    @property
    def degrees(self) -> float:
        return float(np.angle(self.factor, deg=True))


@dataclass(frozen=True)
class Pose:
    """Points were painted, erased and added, then all turned about the origin, then moved."""

    degrees: float = 0.0
    x: float = 0.0
    y: float = 0.0
    added: tuple[tuple[float, float], ...] = ()
    """Each takes the class of its nearest neighbour."""
    painted: tuple[tuple[float, float, str], ...] = ()
    """With their classes. These and the next are placed before any slider's shift, and so follow it."""
    erased: tuple[tuple[float, float, float, str], ...] = ()
    """Discs, by centre and radius, that hold no generated row of a class; "" stands for every class."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Pose":
        try:
            pose = cls(**stored)
            pose = cls(
                float(pose.degrees),
                float(pose.x),
                float(pose.y),
                tuple((float(x), float(y)) for x, y in pose.added),
                tuple((float(x), float(y), str(label)) for x, y, label in pose.painted),
                tuple((float(x), float(y), float(radius), str(label)) for x, y, radius, label in pose.erased),
            )
        except (TypeError, ValueError) as error:
            raise ShiftlensError(
                "A pose has the numbers degrees, x and y, and the lists added [x, y], painted [x, y, class] "
                f"and erased [x, y, radius, class]: {error}."
            ) from error
        places = [number for point in (*pose.added, *pose.painted, *pose.erased) for number in point[:2]]
        if not np.isfinite([pose.degrees, pose.x, pose.y, *places]).all():
            raise ShiftlensError("A pose's numbers must be finite.")
        return pose

    def as_json(self) -> dict[str, Any]:
        """Projects know an example's data by this, so what is not used is left out."""
        return {
            name: value for name, value in vars(self).items() if value or name not in ("painted", "erased")
        }

    @property
    def motion(self) -> Motion:
        return Motion.of(self.degrees, complex(self.x, self.y))

    def after(self, motion: Motion) -> "Pose":
        offset = motion(complex(self.x, self.y))
        return replace(self, degrees=self.degrees + motion.degrees, x=offset.real, y=offset.imag)

    def drawn_on(self, domain: Domain, shift: Motion) -> Domain:
        """With the erasing and the painting, in a cloud that the sliders have given that ``shift``."""
        if self.erased:
            points, kept = shift.undone()(domain.X @ [1, 1j]), np.ones(len(domain.X), bool)
            for x, y, radius, label in self.erased:
                kept &= ~under(points, domain.y, complex(x, y), radius, label)
            lacking = max(0, _FEWEST_ROWS - len(self.painted) - int(kept.sum()))
            kept[np.flatnonzero(~kept)[:lacking]] = True  # a domain cannot be empty
        else:
            kept = np.ones(len(domain.X), bool)
        points = shift(np.array([complex(x, y) for x, y, _ in self.painted], complex))
        whole = with_rows(domain, as_rows(points), np.array([label for *_, label in self.painted]), "painted")
        return take_rows(whole, np.flatnonzero(np.pad(kept, (0, len(points)), constant_values=True)))

    def apply(self, domain: Domain) -> Domain:
        """With the added points, turned and moved."""
        if not (self.degrees or self.x or self.y or self.added):
            return domain
        added = np.reshape(self.added, (-1, 2))
        nearest = np.linalg.norm(added[:, None] - domain.X, axis=2).argmin(1)
        domain = with_rows(domain, added, domain.y[nearest], "added outlier")
        return replace(domain, X=turn(domain.X, self.degrees) + np.array([self.x, self.y]))


def under(points: Any, labels: Any, centre: complex, radius: float, label: str) -> Any:
    """Which points an eraser of that class takes."""
    return (np.abs(points - centre) <= radius) & (labels == label if label else True)

"""A column's change in words: "is a tenth of its usual value", "is empty", "is stuck at 0"."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .column_summary import ColumnSummary, filled_cells

ChangeKind = Literal["empty", "gaps", "stuck", "unit", "offset", "level", "spread", "shape", "category"]

_SMALLEST = 0.1
_CHANCE = 1.63  # Smirnov's coefficient for a level of 1%
_APART = 0.9
_FRACTIONS = {1: "a tenth", 2: "a hundredth", 3: "a thousandth", 6: "a millionth"}
_CONVERSIONS = (
    (2.54, "inches", "centimetres"),
    (25.4, "inches", "millimetres"),
    (3.28084, "metres", "feet"),
    (1.609344, "miles", "kilometres"),
    (1.852, "knots", "km/h"),
    (3.6, "m/s", "km/h"),
    (2.23694, "m/s", "mph"),
    (2.20462, "kilograms", "pounds"),
    (3.78541, "gallons", "litres"),
    (33.8639, "inHg", "hPa"),
    (1.33322, "mmHg", "hPa"),
    (14.5038, "bar", "psi"),
    (60.0, "minutes", "seconds"),
    (3600.0, "hours", "seconds"),
)
_TEMPERATURES = ((1.8, 32.0, "°C", "°F"), (1.0, 273.15, "°C", "kelvin"))
_NAMES_TEMPERATURE = re.compile(
    r"(?i)te?mp|dew|°|celsius|fahrenheit|kelvin|^t(min|max|avg|mean|\d.?)?$"
).search


@dataclass(frozen=True)
class ColumnChange:
    name: str
    kind: ChangeKind
    size: float
    """From 0 to 1: the Kolmogorov-Smirnov or total variation distance, or the change in the share of gaps."""
    phrase: str
    """What follows the name, such as "is a tenth of its usual value"."""
    factor: float = 1.0
    offset: float = 0.0
    """For a unit or an offset, ``values * factor + offset`` undoes it."""

    def __str__(self) -> str:
        return f"{self.name} {self.phrase}"

    @property
    def is_fault(self) -> bool:
        """Whether it points to the recording. Another season or site can bring the other kinds."""
        return self.kind in ("empty", "stuck", "unit")


def column_change(usual: ColumnSummary, values: np.ndarray, *, is_known: bool = False) -> ColumnChange | None:
    """How ``values`` differ from the usual ones. None if by little, or by no more than chance.

    With ``is_known``, the caller has established that they differ, so a slight change is worded too.
    """
    now = ColumnSummary.of(usual.name, values)
    if not len(values):
        return None
    changes = [(_gaps(usual, now), len(values))]
    if len(usual.quantiles) and len(now.quantiles):
        changes.append((_stuck(usual, now, values) or _numbers(usual, now), now.rows))
    elif usual.categories and values.dtype == object and now.rows:
        changes.append((_stuck(usual, now, values) or _categories(usual, values), now.rows))

    def counts(change: ColumnChange, rows: int) -> bool:
        by_chance = _CHANCE * math.sqrt(1 / rows + 1 / (usual.rows or math.inf))
        return change.size > (0 if is_known or change.is_fault else max(_SMALLEST, by_chance))

    found = [change for change, rows in changes if counts(change, rows)]
    return max(found, key=lambda change: (change.is_fault, change.size), default=None)


def _gaps(usual: ColumnSummary, now: ColumnSummary) -> ColumnChange:
    size = abs(now.gaps - usual.gaps)
    if not now.rows and size > _SMALLEST:
        return ColumnChange(usual.name, "empty", size, "is empty")
    if not usual.rows:
        return ColumnChange(usual.name, "gaps", size, "has values, where it used to be empty")
    phrase = f"is missing in {now.gaps:.0%} of rows, against the usual {usual.gaps:.0%}"
    return ColumnChange(usual.name, "gaps", size, phrase)


def _stuck(usual: ColumnSummary, now: ColumnSummary, values: np.ndarray) -> ColumnChange | None:
    is_whole = now.commonest >= 0.97 and usual.commonest < 0.5
    is_partial = now.commonest >= 0.6 and usual.commonest < 0.15 and not usual.categories
    if now.rows < 10 or not (is_whole or is_partial):
        return None
    value = Counter(filled_cells(values).tolist()).most_common(1)[0][0]
    phrase = f"is stuck at {value if usual.categories else format(value, '.6g')}"
    if not is_whole:
        phrase += f" in {now.commonest:.0%} of rows"
    return ColumnChange(usual.name, "stuck", now.commonest - usual.commonest, phrase)


def _categories(usual: ColumnSummary, values: np.ndarray) -> ColumnChange:
    counts = Counter(map(str, filled_cells(values).tolist()))
    rows = counts.total()
    now = np.array([counts.pop(value, 0) / rows for value in usual.categories])
    others, rare = 1 - now.sum(), 1 - usual.shares.sum()
    size = float(np.abs(now - usual.shares).sum() + abs(others - rare)) / 2
    at = int(np.abs(now - usual.shares).argmax())
    phrase = f"is {usual.categories[at]} in {now[at]:.0%} of rows, against the usual {usual.shares[at]:.0%}"
    if counts and others - rare > size / 2:
        ((new, count),) = counts.most_common(1)
        phrase = f"has new or rare values, such as {new}, in {others:.0%} of rows"
        if count / rows > max(rare, 0.8 * others):
            phrase = f"has a new value, {new}, in {count / rows:.0%} of rows"
    return ColumnChange(usual.name, "category", size, phrase)


def _numbers(usual: ColumnSummary, now: ColumnSummary) -> ColumnChange:
    name, size = usual.name, _distance(usual.quantiles, now.quantiles)
    if usual.spread and now.spread and (unit := _unit(usual, now, size)):
        return unit
    moved, wider = now.mean - usual.mean, now.spread / usual.spread if usual.spread else math.inf
    if size >= 0.75 and abs(moved) > 2.5 * usual.spread and 0.6 < wider < 1.67:
        offset = _roundest(moved, usual.spread / 3)
        phrase = f"is about {abs(offset):g} {'above' if moved > 0 else 'below'} its usual value"
        return ColumnChange(name, "offset", size, phrase, offset=-offset)
    if abs(moved) < 0.5 * usual.spread and not 0.67 < wider < 1.5:
        against = f"a deviation of {now.spread:.3g} against {usual.spread:.3g}"
        phrase = f"varies {'more' if wider > 1 else 'less'} than usual ({against})"
        return ColumnChange(name, "spread", size, phrase)
    if abs(moved) <= 0.15 * usual.spread:
        return ColumnChange(name, "shape", size, "is distributed differently, about its usual mean")
    after, before = (_roundest(own.mean, abs(moved) / 20) for own in (now, usual))
    phrase = f"is {'higher' if moved > 0 else 'lower'} than usual (about {after:g} against {before:g})"
    return ColumnChange(name, "level", size, phrase)


def _distance(first: np.ndarray, second: np.ndarray) -> float:
    """Kolmogorov-Smirnov, of sorted values."""
    at = np.concatenate([first, second])
    shares = [np.searchsorted(own, at, side="right") / len(own) for own in (first, second)]
    return float(np.abs(shares[0] - shares[1]).max())


def _roundest(value: float, within: float) -> float:
    """The number of fewest digits that is ``within`` of ``value``."""
    rounded = (float(f"{value:.{digits}g}") for digits in range(1, 16))
    return next((own for own in rounded if abs(own - value) <= within), value)


@dataclass(frozen=True)
class _Unit:
    """The new values are ``usual * factor + offset``."""

    factor: float
    offset: float
    phrase: str
    is_likely: bool = True
    """So common a slip that it needs less evidence."""


def _units(name: str) -> Iterator[_Unit]:
    for power in range(1, 10):
        yield _Unit(10.0**power, 0, f"is {10**power:,} times its usual value")
        yield _Unit(10.0**-power, 0, f"is {_FRACTIONS.get(power, f'1/{10**power:,}')} of its usual value")
    for factor, old, new in _CONVERSIONS:
        for own, units in ((factor, f"{new} for {old}"), (1 / factor, f"{old} for {new}")):
            yield _Unit(own, 0, f"is {own:.4g} times its usual value, like {units}", is_likely=False)
    if _NAMES_TEMPERATURE(name):
        for factor, offset, old, new in _TEMPERATURES:
            yield _Unit(factor, offset, f"looks like {new} in place of {old}")
            yield _Unit(1 / factor, -offset / factor, f"looks like {old} in place of {new}")


def _unit(usual: ColumnSummary, now: ColumnSummary, size: float) -> ColumnChange | None:
    """Seasons and sites move and stretch a column too, so it takes more than a good fit to name a unit.

    Either the resolution has changed by the same factor, or the values have left the usual range.
    """

    def misfit(factor: float, offset: float) -> tuple[float, float]:
        spread = now.spread / factor
        moved = abs((now.mean - offset) / factor - usual.mean) / max(usual.spread, spread)
        return moved, abs(math.log(spread / usual.spread))

    steps = now.step / usual.step if usual.step else 0.0
    is_narrow = usual.spread < 0.05 * abs(usual.mean)
    found = []
    for unit in _units(usual.name):
        moved, stretched = misfit(unit.factor, unit.offset)
        is_in_step = unit.factor != 1 and math.isclose(steps, unit.factor, rel_tol=0.005)
        if is_in_step:
            fits = moved < 4 and stretched < 1.6 and moved + stretched < sum(misfit(1, 0))
        elif not unit.is_likely:
            fits = is_narrow and size == 1 and moved < 1.5 and stretched < 0.4
        elif unit.offset:
            fits = size >= _APART and moved < 1.5 and stretched < 0.7 and max(now.mean, usual.mean) > 40
        elif is_narrow:
            fits = moved < 4 and stretched < 1.6
        else:  # amounts such as rain differ tenfold by nature, but then keep their resolution
            is_vast = not 0.02 < unit.factor < 50
            is_clear = size >= 0.6 if is_vast or not (usual.step and now.step) else size >= 0.97
            left = _distance(usual.quantiles, now.quantiles / unit.factor)
            fits = is_clear and stretched < 0.7 and left < (size / 2 if size == 1 else size / 4)
        if fits:
            found.append((not is_in_step, moved + stretched, unit))
    if not found:
        return None
    unit = min(found, key=lambda own: own[:2])[2]
    return ColumnChange(
        usual.name, "unit", size, unit.phrase, 1 / unit.factor, 0.0 - unit.offset / unit.factor
    )

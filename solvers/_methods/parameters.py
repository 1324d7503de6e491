"""What a method declares about its parameters. Forms, flags and checks are generated from it."""

import math
import numbers
from dataclasses import KW_ONLY, dataclass

from .._core import ShiftlensError

AUTO = "auto"


@dataclass(frozen=True)
class Number:
    """A numeric parameter of a method, shown as a slider.

    Parameters
    ----------
    name : str
        The argument of the method's ``__init__``.
    label, help : str
        What stands beside the slider, and its tooltip.
    low, high : float
        The slider's ends. A typed value may lie beyond them.
    least : float, optional
        The lowest valid value. Without it, every number above zero is valid.
    log, integer : bool
        Whether the slider is logarithmic, and whether values are whole.
    auto : bool
        Whether "auto" is valid too.
    advanced : bool
        Fold it away under "More".
    several_sources : bool
        Hide it while there is one source, as it does nothing then.

    Examples
    --------
    >>> Number("steps", "Steps", "How many to take.", 1, 50, integer=True).parse("7")
    7
    """

    name: str
    label: str
    help: str
    low: float
    high: float
    _: KW_ONLY
    least: float | None = None
    log: bool = False
    integer: bool = False
    auto: bool = False
    advanced: bool = False
    several_sources: bool = False

    def check(self, value: object) -> None:
        if self.auto and isinstance(value, str) and value == AUTO:
            return
        if isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value):
            large_enough = float(value) > 0 if self.least is None else float(value) >= self.least
            if large_enough and (not self.integer or isinstance(value, numbers.Integral)):
                return
        kind = "a whole number" if self.integer else "a number"
        bound = "above 0" if self.least is None else f"of at least {self.least:g}"
        either = '"auto" or ' if self.auto else ""
        raise ShiftlensError(f"{self.name} must be {either}{kind} {bound}, not {value!r}.")

    def parse(self, text: str) -> int | float | str:
        try:
            value = int(text) if self.integer else float(text)
        except ValueError:
            value = text.strip().lower()
        self.check(value)
        return value


@dataclass(frozen=True)
class Choice:
    """A parameter of a method that takes one of a few words, shown as a list.

    Parameters
    ----------
    name, label, help, advanced
        As for `Number`.
    options : tuple of str

    Examples
    --------
    >>> Choice("basis", "Basis", "How directions are found.", ("pca", "pls")).parse("pls")
    'pls'
    """

    name: str
    label: str
    help: str
    options: tuple[str, ...]
    _: KW_ONLY
    advanced: bool = False

    def check(self, value: object) -> None:
        if value not in self.options:
            raise ShiftlensError(f"{self.name} must be one of {', '.join(self.options)}, not {value!r}.")

    def parse(self, text: str) -> str:
        self.check(text)
        return text


Parameter = Number | Choice

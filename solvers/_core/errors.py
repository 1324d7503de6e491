"""Errors whose text is written for the user."""

from collections.abc import Callable
from dataclasses import dataclass


class ShiftlensError(ValueError):
    """The data or a setting cannot be used. The message names the cause."""


@dataclass(frozen=True)
class Remedy:
    """Setting ``option`` to ``value``. ``words`` says so as a button would."""

    words: str
    option: str
    value: object


class Fixable(ShiftlensError):
    """An option would mend it. Each front end words the ``remedies``: as keywords, flags or buttons."""

    def __init__(self, cause: str, *remedies: Remedy) -> None:
        self.cause, self.remedies = cause, remedies
        super().__init__(self.worded(lambda remedy: f"{remedy.option}={remedy.value!r}"))

    def worded(self, spell: Callable[[Remedy], str]) -> str:
        ways = (f"{way.words[0].lower()}{way.words[1:]} ({spell(way)})" for way in self.remedies)
        return f"{self.cause} You can {' or '.join(ways)}." if self.remedies else self.cause


class ShiftlensWarning(UserWarning):
    """A result was produced, but should not be trusted as it stands."""


class Cancelled(Exception):
    """Raised by a progress callable to stop the work that called it."""


class Enough(Cancelled):
    """Raised at an Update that ``may_end_early``, or at a kept iteration: finish with what there is."""


def describe(error: BaseException) -> str:
    """One line for the user."""
    if isinstance(error, ShiftlensError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Sample fewer rows, or reduce the features by PCA."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"Unexpected {type(error).__name__}: {error}"

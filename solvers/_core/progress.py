"""How long work reports on itself. A progress callable cancels the work by raising."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from .errors import Enough


@dataclass(frozen=True)
class Update:
    """``done`` of ``total`` steps of ``stage``; a total of 0 means unknown.

    ``detail`` is a typed partial result: a solver iteration, a finished trial, the best answer so far.
    """

    stage: str
    done: int = 0
    total: int = 0
    detail: Any = None
    is_steady: bool = field(default=False, kw_only=True)
    """The steps take about equally long, so the time left can be told."""
    may_end_early: bool = field(default=False, kw_only=True)
    """The work has an answer to fall back on, and gives that if the callable raises Enough."""

    def telling(self, detail: Any) -> "Update":
        """The same step with another ``detail``."""
        return replace(self, detail=detail)


Progress = Callable[[Update], object]


def silent(update: Update) -> None:
    """The progress callable of a caller who does not listen."""


def quietly(progress: Progress, update: Update) -> Progress:
    """Progress for a sub-task: it can be cancelled as often as it reports, but shows only ``update``."""
    return lambda _: progress(update)


def together(first: Progress, second: Progress) -> Progress:
    return lambda update: (first(update), second(update))


class Hurry:
    """Lets a first Stop keep the best answer so far, where there is one."""

    def __init__(self) -> None:
        self._has_answer = self._asked = False

    def ask(self) -> bool:
        """Whether the work will now finish early. If not, it has to be cancelled."""
        accepted, self._asked = self._has_answer and not self._asked, True
        return accepted

    def see(self, update: Update) -> None:
        """To be called by the progress callable."""
        self._has_answer |= update.may_end_early
        if self._asked and update.may_end_early:
            raise Enough

"""How long work reports on itself. A progress callable cancels the work by raising."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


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

    def telling(self, detail: Any) -> "Update":
        """The same step with another ``detail``."""
        return Update(self.stage, self.done, self.total, detail, is_steady=self.is_steady)


Progress = Callable[[Update], object]


def silent(update: Update) -> None:
    """The progress callable of a caller who does not listen."""


def quietly(progress: Progress, update: Update) -> Progress:
    """Progress for a sub-task: it can be cancelled as often as it reports, but shows only ``update``."""
    return lambda _: progress(update)

"""Pausing a solver from another thread, and letting it go on a step at a time."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from .._core import Progress, Update
from .._methods import Iteration

_GLANCE_SECONDS = 0.02


class Pacer:
    """It is itself reported as a detail each time that the solver has come to rest."""

    def __init__(self) -> None:
        self._goal: tuple[int, bool] | None = None
        self._released = threading.Event()
        self.waited = 0.0
        """In seconds."""

    @property
    def is_holding(self) -> bool:
        """The solver rests, or is on its way to where it will."""
        return self._goal is not None

    def go_on(self, *, into: int = 0, by_update: bool = False) -> None:
        """Rest after the next update or whole iteration, but not before the iteration ``into``."""
        self._goal = into, by_update
        self._released.set()

    def resume(self) -> None:
        self._goal = None
        self._released.set()

    def stops_at(self, step: Iteration) -> bool:
        self._released.clear()
        goal = self._goal
        return goal is not None and step.number >= goal[0] and (goal[1] or not step._update)

    def rest(self, update: Update, progress: Progress) -> None:
        """It goes on reporting, so that the run can be cancelled as ever."""
        paused = Update("Paused", update.done, update.total or update.done)
        progress(paused.telling(self))
        while not self._released.wait(_GLANCE_SECONDS):
            progress(paused)

    @contextmanager
    def off_the_clock(self) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.waited += time.perf_counter() - started

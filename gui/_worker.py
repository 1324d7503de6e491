"""The only threaded code. Jobs run off the window's thread, and the newest one wins."""

import logging
import os
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PyQt6.QtCore import QObject, QTimer

from ..solvers._core import Cancelled, Hurry, Progress, ShiftlensError, ShiftlensWarning, Update, describe
from ._qt import Owned, signal

T = TypeVar("T")

_POLL_MILLISECONDS = 30
_NICENESS = 5
"""A solver keeps every core busy. Drawing goes first."""
_running: set["_Job"] = set()


@dataclass(eq=False)
class _Job:
    work: Callable[[Progress], Any]
    on_result: Callable[[Any], object]
    on_error: Callable[[Exception], object] | None
    on_details: Callable[[list[Any]], object] | None
    thread: threading.Thread | None = None
    cancelled: bool = False
    latest: Update | None = None
    details: deque[Any] = field(default_factory=deque)
    result: Any = None
    error: Exception | None = None
    hurry: Hurry = field(default_factory=Hurry)

    def report(self, update: Update) -> None:
        if self.cancelled:
            raise Cancelled
        self.hurry.see(update)
        self.latest = update
        if update.detail is not None and self.on_details is not None:
            self.details.append(update.detail)


class Worker(Owned):
    """Runs one job at a time. Every callback and signal arrives on the window's thread.

    Nothing is heard from a job once it has been stopped or replaced.
    """

    busy_changed = signal(bool)
    progressed = signal(object)
    """The newest Update, some 30 times a second at most."""
    failed = signal(str)
    """The message of a job that has no ``on_error`` of its own."""
    stopped = signal()
    _ended = signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._current: _Job | None = None
        self._next: _Job | None = None
        self._timer = QTimer(self)
        self._timer.setInterval(_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._deliver_progress)
        self._ended.connect(self._finish)
        # Results carry these as notes, which the window shows.
        warnings.simplefilter("ignore", ShiftlensWarning)

    @property
    def busy(self) -> bool:
        return self._current is not None

    def submit(
        self,
        work: Callable[[Progress], T],
        on_result: Callable[[T], object],
        *,
        on_error: Callable[[Exception], object] | None = None,
        on_details: Callable[[list[Any]], object] | None = None,
    ) -> None:
        """Run ``work(progress)`` in place of any earlier job. ``on_details`` gets details in batches."""
        self._next = _Job(work, on_result, on_error, on_details)
        if self._current is None:
            self._start_next()
            self.busy_changed.emit(True)
        else:
            self._current.cancelled = True

    def stop(self) -> None:
        """Ask the job to end at its next report. ``busy`` stays true until it has.

        One that has a best answer so far finishes with that, unless it is stopped a second time.
        """
        if self._current is not None and not self._current.cancelled and self._current.hurry.ask():
            return
        if self._current is not None and (self._next is not None or not self._current.cancelled):
            self._deliver_progress()
            self.abandon()
            self.stopped.emit()

    def abandon(self) -> None:
        """Stop without a word, because the job's answer is no longer wanted."""
        self._next = None
        if self._current is not None:
            self._current.cancelled = True

    def wait(self, seconds: float) -> None:
        if self._current is not None and self._current.thread is not None:
            self._current.thread.join(seconds)

    def shut_down(self) -> None:
        """Stop and wait: leaving during a LAPACK call would crash the process."""
        self._next = None
        job, self._current = self._current, None
        self._timer.stop()
        if job is not None:
            _cancel_and_join(job)

    def _start_next(self) -> None:
        job, self._next = self._next, None
        self._current = job
        if job is not None:
            job.thread = threading.Thread(target=self._run, args=(job,), name="shiftlens-worker")
            _running.add(job)
            job.thread.start()
            self._timer.start()

    def _run(self, job: _Job) -> None:
        if sys.platform == "linux":  # where niceness is each thread's own
            os.nice(_NICENESS)
        try:
            job.result = job.work(job.report)
        except Cancelled:
            job.cancelled = True
        except Exception as error:
            if not isinstance(error, ShiftlensError | OSError):
                logging.getLogger("shiftlens").exception("A background job failed")
            job.error = error
        self._ended.emit()

    def _deliver_progress(self) -> None:
        job = self._current
        if job is None or job.cancelled:
            return
        update, job.latest = job.latest, None
        if update is not None:
            self.progressed.emit(update)
        if job.details and job.on_details is not None:
            job.on_details([job.details.popleft() for _ in range(len(job.details))])

    def _finish(self) -> None:
        job = self._current
        if job is None or job.thread is None:
            return
        job.thread.join()
        _running.discard(job)
        self._deliver_progress()
        self._timer.stop()
        self._start_next()
        if self._current is None:
            self.busy_changed.emit(False)
        if job.cancelled:
            return
        if job.error is None:
            job.on_result(job.result)
        elif job.on_error is not None:
            job.on_error(job.error)
        else:
            self.failed.emit(describe(job.error))


def _cancel_and_join(job: _Job) -> None:
    job.cancelled = True
    if job.thread is not None:
        job.thread.join()
    _running.discard(job)


def join_all() -> None:
    """End the jobs of every worker, before the process exits."""
    for job in list(_running):
        _cancel_and_join(job)

"""Running many trials: skipping the finished, keeping each as it ends, and outliving those that fail."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import closing, suppress
from dataclasses import dataclass

from .._core import Cancelled, Domain, Progress, ShiftlensError, Update, describe
from .._numerics import on_one_thread
from .plan import Study, Trial
from .pools import Pool, dask_pool, process_pool
from .store import TrialStore
from .trial import Score, TrialRunner

_STAGE = "Running trials"
_POLL_SECONDS = 0.05
_HEAD_START_SECONDS = 1.5
"""About as long as a process takes to start."""
_DIED = "Its process died, most likely for lack of memory. Run fewer jobs, or reduce the features by PCA."


@dataclass(frozen=True)
class Execution:
    """How to run trials. None of it changes a result."""

    jobs: int | None = None
    """Worker processes; 0 runs the trials in the calling thread. None begins there, so that a small run
    waits for no process, and soon moves to one a core."""
    scheduler: str = ""
    """A Dask scheduler's address, to run there instead."""
    fresh: bool = False
    """Run finished trials again."""


@dataclass(frozen=True, eq=False)
class Finished:
    trial: Trial
    score: Score
    reused: bool = False


def run_trials(
    study: Study, trials: Sequence[Trial], execution: Execution, progress: Progress
) -> list[Finished]:
    """One Finished for each trial, in their order. ``progress`` gets each as a detail when it ends."""
    store = TrialStore(study.domains)
    finished: dict[Trial, Finished] = {}

    def report(ended: Finished | None = None) -> None:
        if ended is not None:
            finished[ended.trial] = ended
        progress(Update(_STAGE, len(finished), len(trials), ended))

    for trial in () if execution.fresh else trials:
        score = store.load(trial)
        report(None if score is None else Finished(trial, score, reused=True))
    waiting = deque(trial for trial in trials if trial not in finished)
    with closing(_scores(study.domains, waiting, execution, report)) as scores:
        for trial, score in scores:
            store.save(trial, score)
            report(Finished(trial, score))
    if store.trouble:
        study.notes.append(store.trouble)
    return [finished[trial] for trial in trials]


def _scores(
    domains: Sequence[Domain], waiting: deque[Trial], execution: Execution, tick: Callable[[], None]
) -> Generator[tuple[Trial, Score], None, None]:
    from joblib import cpu_count  # slow to import

    if not waiting:
        return
    if execution.scheduler:
        with dask_pool(domains, execution.scheduler) as pool:
            yield from _drain(pool, waiting, 2 * pool.size, tick)
        return
    if not execution.jobs:
        yield from _here(domains, waiting, math.inf if execution.jobs == 0 else _HEAD_START_SECONDS, tick)
    yield from _in_processes(domains, waiting, execution.jobs or cpu_count(), tick)


def _here(
    domains: Sequence[Domain], waiting: deque[Trial], seconds: float, tick: Callable[[], None]
) -> Iterator[tuple[Trial, Score]]:
    """In the calling thread, for ``seconds`` at most. A trial that is cut short stays waiting."""
    trial_runner, deadline = TrialRunner(domains), time.monotonic() + seconds

    def progress(_: Update) -> None:
        tick()
        if time.monotonic() > deadline:
            raise _OutOfTime

    with on_one_thread(), suppress(_OutOfTime):
        while waiting:
            score = trial_runner.score(waiting[0], progress)
            yield waiting.popleft(), score


class _OutOfTime(Cancelled):
    pass


def _in_processes(
    domains: Sequence[Domain], waiting: deque[Trial], jobs: int, tick: Callable[[], None]
) -> Iterator[tuple[Trial, Score]]:
    """A process that dies takes its pool with it. The trials then under way are run again one at a time."""
    suspects: deque[Trial] = deque()
    while waiting or suspects:
        queue = suspects or waiting
        size, at_once = (1, 1) if suspects else (min(jobs, len(waiting)), 2 * jobs)
        try:
            with process_pool(domains, size) as pool:
                yield from _drain(pool, queue, at_once, tick)
        except _PoolBroke as broken:
            if queue is waiting:
                suspects.extend(broken.under_way)
            else:
                yield from ((trial, Score(error=_DIED)) for trial in broken.under_way)


class _PoolBroke(Exception):
    def __init__(self, under_way: Sequence[Trial]) -> None:
        self.under_way = under_way


def _drain(
    pool: Pool, waiting: deque[Trial], at_once: int, tick: Callable[[], None]
) -> Iterator[tuple[Trial, Score]]:
    under_way: dict[Future[Score], Trial] = {}
    try:
        while waiting or under_way:
            while waiting and len(under_way) < at_once:
                future = pool.submit(waiting[0])
                under_way[future] = waiting.popleft()
            for future in wait(under_way, _POLL_SECONDS, FIRST_COMPLETED).done:
                score = _outcome(future)
                yield under_way.pop(future), score
            tick()
    except BrokenExecutor:
        raise _PoolBroke(list(under_way.values())) from None


def _outcome(future: "Future[Score]") -> Score:
    if future.cancelled():
        raise ShiftlensError("The cluster went away. The finished trials are kept: run again to go on.")
    error = future.exception()
    if isinstance(error, BrokenExecutor):
        raise error
    return future.result() if error is None else Score(error=describe(error))

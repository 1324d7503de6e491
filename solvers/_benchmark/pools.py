"""Where trials run: in processes on this computer, or on a Dask cluster.

Each trial has one BLAS thread wherever it runs. That keeps the cores from being oversubscribed, and the
sums in one order, so the numbers do not depend on the pool.
"""

import os
import shutil
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from .._core import Domain, ShiftlensError, ShiftlensWarning, install_command
from .._methods import load_plugin, plugin_files
from .._numerics import on_one_thread
from .plan import Trial
from .trial import Score, TrialRunner

_CONNECT_SECONDS = 10
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Trial], "Future[Score]"]
    size: int
    """How many trials it runs at once."""


@contextmanager
def process_pool(domains: Sequence[Domain], jobs: int) -> Iterator[Pool]:
    """joblib's executor, without ``Parallel``, which cannot be stopped while it waits for a long trial."""
    from joblib import dump  # slow to import
    from joblib.externals.loky import ProcessPoolExecutor  # slow to import

    with tempfile.TemporaryDirectory(prefix="shiftlens-", ignore_cleanup_errors=True) as folder:
        shared = Path(folder, "domains")
        dump(tuple(domains), shared)  # the workers map it, so the data is in memory once
        executor = ProcessPoolExecutor(
            jobs, initializer=_start_worker, initargs=(shared, os.getpid(), plugin_files()), env=_ONE_THREAD
        )
        try:
            yield Pool(partial(executor.submit, _score_here), jobs)
        finally:
            executor.shutdown(wait=True, kill_workers=True)


def spare_process() -> Any:
    """One that has the loaded plug-ins, gives way to its parent, and ends with it."""
    from joblib.externals.loky import ProcessPoolExecutor  # slow to import

    return ProcessPoolExecutor(
        1, initializer=_start_spare, initargs=(os.getpid(), plugin_files()), env=_ONE_THREAD
    )


def _start_spare(parent: int, plugins: Mapping[Path, bytes]) -> None:
    _follow(parent, None)
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", max(5, psutil.Process().nice())))
    warnings.simplefilter("ignore", ShiftlensWarning)
    for path, code in plugins.items():
        load_plugin(path, code)


_trial_runner: TrialRunner | None = None


def _start_worker(shared: Path, parent: int, plugins: Mapping[Path, bytes]) -> None:
    from joblib import load  # slow to import

    global _trial_runner
    _follow(parent, shared.parent)
    _trial_runner = TrialRunner(load(shared, mmap_mode="c"), plugins)


def _follow(parent: int, folder: Path | None) -> None:
    if sys.stderr is None:  # under pythonw.exe, where loky's fault handler would end the worker at once
        sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which ends its workers
    threading.Thread(target=_exit_with, args=(parent, folder), daemon=True).start()


def _exit_with(parent: int, folder: Path | None) -> None:
    """If the parent is killed, clear up after it."""
    try:
        psutil.Process(parent).wait()
    finally:
        if folder is not None:
            shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)


def _score_here(trial: Trial) -> Score:
    assert _trial_runner is not None
    return _trial_runner.score(trial)


@contextmanager
def dask_pool(domains: Sequence[Domain], address: str) -> Iterator[Pool]:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise ShiftlensError(
            f"A scheduler needs Dask. Install it with: {install_command('dask[distributed]')}"
        ) from None
    try:
        get_address_host_port(address)  # a Client that is given a malformed one hangs as it is collected
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, NotImplementedError) as error:
        raise ShiftlensError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise ShiftlensError(f"The Dask scheduler at {address} has no workers.") from None
        trial_runner = client.scatter(TrialRunner(domains), broadcast=True, hash=False)
        threads: dict[str, int] = client.nthreads()  # pyright: ignore[reportAssignmentType]
        executor = client.get_executor(pure=False)
        yield Pool(partial(executor.submit, _score_on_cluster, trial_runner), sum(threads.values()))


def _score_on_cluster(trial_runner: TrialRunner, trial: Trial) -> Score:
    if not getattr(_limited, "done", False):
        on_one_thread()  # never lifted: another of the worker's threads may be in a trial by then
        _limited.done = True
    return trial_runner.score(trial)


_limited = threading.local()

"""Clocks, memory and data that the speed cases share."""

import os
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier

from shiftlens.solvers import Domain


def seconds(
    work: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        started = clock()
        work()
        times.append(clock() - started)
    return float(np.median(times))


def peak_gigabytes(of: int = resource.RUSAGE_SELF) -> float:
    """The most that this process has held, its input and libraries included."""
    return resource.getrusage(of).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def forest_seconds(source: Domain, target: np.ndarray) -> float:
    """To fit and apply a default random forest."""
    return seconds(lambda: RandomForestClassifier(random_state=0).fit(source.X, source.y).predict(target))


def product_rate() -> float:
    """Floating-point operations a second in a large single-precision matrix product."""
    square = np.ones((2000, 2000), np.float32)
    return 2 * 2000**3 / seconds(lambda: square @ square, 7)


def surf_path(name: str) -> Path:
    if not os.environ.get("SHIFTLENS_DATA"):
        print("  skipped: SHIFTLENS_DATA does not name the folder of public feature files")
        sys.exit(0)
    return Path(os.environ["SHIFTLENS_DATA"], "office-caltech-surf", f"{name}_SURF_L10.mat")


def synthetic(rows: int, width: int, domain: int) -> tuple[np.ndarray, np.ndarray]:
    """Ten classes in 40 directions of falling strength, tilted differently in each domain, plus noise."""
    shared, own = np.random.default_rng(0), np.random.default_rng([1, domain])
    axes = (shared.standard_normal((40, width)) + 0.7 * own.standard_normal((40, width))) / np.arange(2, 42)[
        :, None
    ] ** 0.7
    centres, labels = shared.standard_normal((10, 40)), np.arange(rows) % 10
    X = own.standard_normal((rows, width), np.float32)
    for start in range(0, rows, 2000):
        block = labels[start : start + 2000]
        X[start : start + 2000] += (centres[block] + own.standard_normal((len(block), 40))) @ axes
    return X, labels


def documents(rows: int, width: int, domain: int) -> Domain:
    """Counts of 100 words a row: 10 of its class's, 20 of its domain's, and 70 of any."""
    rng, labels = np.random.default_rng([2, domain]), np.arange(rows) % 10
    words = np.hstack(
        [
            rng.integers(200, size=(rows, 10)) + 200 * labels[:, None],
            rng.integers(5000, size=(rows, 20)) + 2000 + 5000 * domain,
            rng.integers(width, size=(rows, 70)),
        ]
    )
    places = np.repeat(np.arange(rows), 100), words.ravel()
    return Domain(f"domain {domain}", sparse.csr_array((np.ones(words.size), places), (rows, width)), labels)

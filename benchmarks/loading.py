"""Time loading a 100 MB CSV against pandas.read_csv. Run: python -m benchmarks.loading"""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measuring import peak_gigabytes
from shiftlens.solvers import load_domains

_BYTES = 100_000_000
_BLOCK_ROWS = 200
_REPEATS = 9


def write_csv(path: Path, width: int) -> int:
    """Write 100 MB of features, with a header and a class name last. Returns the number of rows."""
    random = np.random.default_rng(0)
    block = "".join(
        ",".join(f"{value:.6f}" for value in row) + f",class {random.integers(10)}\n"
        for row in random.normal(size=(_BLOCK_ROWS, width))
    )
    header = ",".join(f"f{column}" for column in range(width)) + ",label\n"
    lines = block.splitlines(keepends=True)
    rows = round(_BYTES / len(block) * _BLOCK_ROWS)
    path.write_text(header + block * (rows // _BLOCK_ROWS) + "".join(lines[: rows % _BLOCK_ROWS]))
    return rows


def _seconds(load: Callable[[Path], object], path: Path) -> float:
    start = time.perf_counter()
    load(path)
    return time.perf_counter() - start


def measure() -> list[dict[str, Any]]:
    """The best of nine runs each, taken in turn, for a narrow, a usual and a wide table."""
    results = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "features.csv")
        for width in (20, 800, 4096):
            rows = write_csv(path, width)
            runs = [(_seconds(load_domains, path), _seconds(pd.read_csv, path)) for _ in range(_REPEATS)]
            ours, baseline = np.min(runs, axis=0).tolist()
            work = f"Load a 100 MB CSV, {rows:,} x {width:,}"
            results.append(
                {"work": work, "ours": ours, "baseline": baseline, "baseline_name": "pandas.read_csv"}
            )
    return results


def wide_csv() -> Iterator[str]:
    """Memory must follow the file's size, and not its count of columns."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "wide.csv")
        for rows, width in ((2, 10), (10, 100_000)):  # the first only loads the libraries
            values, names = (
                np.random.default_rng(0).normal(size=(rows, width)),
                (f"g{at}" for at in range(width)),
            )
            np.savetxt(path, values, "%.2f", ",", header=",".join(names), comments="")
            before = peak_gigabytes()
            load_domains(path)
        size = path.stat().st_size / 1e6
        grown = 1000 * (peak_gigabytes() - before)
        yield f"A CSV of 100,000 columns and {size:.0f} MB: {grown:.0f} MB more memory"


if __name__ == "__main__":
    for result in measure():
        ours, baseline = result["ours"], result["baseline"]
        print(f"{result['work']}: {ours:.2f} s against {baseline:.2f} s, {ours / baseline:.2f} times as long")

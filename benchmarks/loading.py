"""Time loading a 100 MB CSV against pandas.read_csv. Run: python benchmarks/loading.py"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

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


if __name__ == "__main__":
    for result in measure():
        ours, baseline = result["ours"], result["baseline"]
        print(f"{result['work']}: {ours:.2f} s against {baseline:.2f} s, {ours / baseline:.2f} times as long")

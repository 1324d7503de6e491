"""Telling, before a run starts, whether it will fit in memory."""

from collections.abc import Sequence

import psutil

from .._core import Fixable, Remedy
from .._methods import Method, Needs


def estimate(method: Method, rows: Sequence[int], width: int, pca: int = 0) -> int:
    """The bytes that a run needs beyond the loaded domains. ``rows`` ends with the target's."""
    values = sum(rows) * width
    copies = 3 * values * (4 if max(rows) * width > 1 << 24 else 8)  # dense, preprocessed, and training rows
    if not 0 < pca < width:
        return copies + Needs.of(method).memory(sum(rows[:-1]), rows[-1], width)
    return (
        copies // 2 + 32 * min(width, sum(rows)) ** 2 + Needs.of(method).memory(sum(rows[:-1]), rows[-1], pca)
    )


def check_memory(method: Method, rows: Sequence[int], width: int, pca: int) -> None:
    needed, free = estimate(method, rows, width, pca), psutil.virtual_memory().available
    if needed <= free:
        return
    sizes = (50_000, 20_000, 10_000, 5_000, 2_000, 1_000, 500, 200, 100)
    most = next((n for n in sizes if estimate(method, [min(n, r) for r in rows], width, pca) < free), 0)
    fewer = next((d for d in (512, 256, 128, 64) if estimate(method, rows, width, d) < free), 0)
    remedies = (
        Remedy(f"Sample {most:,} rows a domain", "max_rows", most),
        Remedy(f"Reduce to {fewer} features by PCA", "pca", fewer),
    )
    raise Fixable(
        f"This run needs about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free.",
        *(remedy for remedy in remedies if remedy.value),
    )

"""How large a file may be. Shapes are checked as declared, before anything is allocated."""

import math
from collections.abc import Sequence

import psutil

from .._core import ShiftlensError

MOST_VALUES = 2_000_000_000
MOST_ROWS = 100_000_000
MOST_SPARSE_FEATURES = 5_000_000
MOST_TEXT_COLUMNS = 500_000
MOST_BYTES_A_LINE = 20_000_000

# Deflate packs at most 1,032 bytes into one.
_BEST_COMPRESSION = 1100
_HARMLESS_BYTES = 1 << 26


def _shape_text(shape: Sequence[int]) -> str:
    return " x ".join(f"{size:,}" for size in shape)


def check_dense(what: str, shape: Sequence[int], itemsize: int, stored_bytes: int | None = None) -> None:
    """Refuse an array that is over the limit, or that ``stored_bytes`` could not hold even compressed."""
    values = math.prod(int(size) for size in shape)
    needed = values * itemsize
    if values > MOST_VALUES:
        raise ShiftlensError(
            f"{what} is too large: it declares {_shape_text(shape)} values, and the limit is {MOST_VALUES:,}."
        )
    if needed <= _HARMLESS_BYTES:
        return
    if stored_bytes is not None and needed > stored_bytes * _BEST_COMPRESSION:
        raise ShiftlensError(
            f"{what} declares {_shape_text(shape)} values, too large for the {stored_bytes:,} bytes stored."
        )
    free = psutil.virtual_memory().available + psutil.swap_memory().free
    if needed > free:
        raise ShiftlensError(
            f"{what} is too large for this computer: {_shape_text(shape)} values need "
            f"{needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free."
        )


def check_sparse(what: str, shape: Sequence[int]) -> None:
    if max(shape) > MOST_ROWS or min(shape) > MOST_SPARSE_FEATURES:
        raise ShiftlensError(
            f"{what} is too large: it declares a sparse matrix of {_shape_text(shape)}, and the limit is "
            f"{_shape_text((MOST_ROWS, MOST_SPARSE_FEATURES))}."
        )

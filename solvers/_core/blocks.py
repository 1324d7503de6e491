"""Working through a tall matrix a block of rows at a time."""

from collections.abc import Iterator


def row_blocks(rows: int, width: int, values: int = 1 << 22) -> Iterator[slice]:
    """Slices that cover ``rows``, each holding about ``values`` numbers."""
    step = max(1, values // max(1, width))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))

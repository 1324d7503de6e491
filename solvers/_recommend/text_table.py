"""A table that the window, the terminal and the report each lay out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TextTable:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    hints: tuple[str, ...] = ()
    """What each column means."""

"""What a domain remembers of the table that it was read from, so that several can be read alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any


class Sureness(IntEnum):
    """How it was settled which column holds the labels, or that none does."""

    GUESSED = 0
    NAMED = 1
    CHOSEN = 2


@dataclass(frozen=True, eq=False)
class Header:
    label: str = ""
    """The label column's name, such as "column 5" if it has none. Empty if the labels are in no column."""
    label_number: int = 0
    """Its place among all the columns, from 1."""
    label_place: int = 0
    """Where it would stand among the features, from 0."""
    sureness: Sureness = Sureness.GUESSED
    others: tuple[str, ...] = ()
    """The columns that give neither features, categories nor labels."""
    spelled: Mapping[Any, str] = field(default_factory=dict)
    """How the file spells labels that do not show it, such as 01 for 1."""
    id_column: str = ""
    file: Path | None = None
    """Where the table lies, if the domain's rows are its rows."""
    sheet: str = ""
    rows: int = 0
    """Of the whole table."""
    missing: str = "error"
    """The reading option for gaps."""
    missing_marks: tuple[str, ...] = ()
    """The reading option that names what else stands for a gap."""
    empty: tuple[str, ...] = ()
    """The columns that have no value in any row."""
    rules: int = 3
    """The reading option. Tables that were read by the rules of format 2 are matched by them too."""
    features: Sequence[str] = ()
    """The named columns of numbers, before any were left out to match other domains."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Those that the file was read with."""
    stamp: tuple[int, int] | None = None
    """How the file stood on disk then."""

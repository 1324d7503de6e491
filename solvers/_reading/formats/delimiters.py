"""Which character separates the cells of a text file."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence

from .heading import usual_width
from .numbers import is_number

# A comma comes late, because it may be a decimal mark in a file separated by any of the others.
_CANDIDATES = "\t;|, "
_SEVERAL_NUMBERS = re.compile(r"[-+\d.,eE]*\d\s+[-+.]*\d[-+\d.,eE]*(\s|$)")
_MOST_CELLS_TRIED = 200

NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}


def split(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the index of its first line. A space stands for any run of white space."""
    if delimiter == " ":
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    index = 0
    for row in reader:
        yield index, row
        index = reader.line_num


def choose_delimiter(lines: Sequence[str]) -> str:
    """The first candidate that cuts most lines alike and leaves whole numbers standing."""
    grades = {delimiter: _grade(lines, delimiter) for delimiter in _CANDIDATES}
    best = max(grades, key=grades.__getitem__)
    return " " if best == "\t" and _has_stray_tabs(lines) else best


def _has_stray_tabs(lines: Sequence[str]) -> bool:
    """Whether doubled tabs line the columns up, and do not mark blank cells."""
    rows = [line.strip() for line in lines[1:] if line.strip()]
    if not any("\t\t" in row for row in rows):
        return False
    return len({len(row.split()) for row in rows}) == 1 < len({row.count("\t") for row in rows})


def _grade(lines: Sequence[str], delimiter: str) -> int:
    try:
        rows = [row for _, row in split(lines, delimiter) if any(row)]
    except csv.Error:  # a wide line, left whole, is longer than any cell may be
        return -1
    width = usual_width(rows) if rows else 0
    later = rows[len(rows) // 2 :]
    alike = [row[:_MOST_CELLS_TRIED] for row in later if width - 1 <= len(row) <= width]
    if width < 2 or len(alike) * 2 < len(later):
        return 0
    cells = [cell.strip() for row in alike[:8] for cell in row]
    numeric = [is_number(cell) for cell in cells]
    if not any(numeric):
        return 0 if delimiter == " " else 1
    words = (cell for cell, number in zip(cells, numeric, strict=True) if not number)
    return 2 if sum(bool(_SEVERAL_NUMBERS.match(cell)) for cell in words) >= len(alike[:8]) else 3

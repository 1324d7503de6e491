"""Which character separates the cells of a text file."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .cell_vectors import is_vector
from .heading import usual_width
from .numbers import is_number

# A comma comes late, because it may be a decimal mark in a file separated by any of the others.
_CANDIDATES = "\t;|, "
_SEVERAL_NUMBERS = re.compile(r"[-+\d.,eE]*\d\s+[-+.]*\d[-+\d.,eE]*(\s|$)")
_QUOTED = re.compile(r'"([^"]|""|\\")*"')
_MOST_CELLS_TRIED = 200

NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}


class Dialect(NamedTuple):
    delimiter: str
    """A space stands for any run of white space."""
    is_quoted: bool = True


def quotes_cells(lines: Sequence[str]) -> bool:
    """False for cells between tabs in which a quotation mark is a character like any other."""
    if len({line.count("\t") for line in lines if line.strip()}) != 1 or "\t" not in "".join(lines):
        return True
    cells = (cell.strip() for line in lines if '"' in line for cell in line.split("\t"))
    return all(_QUOTED.fullmatch(cell) for cell in cells if cell.startswith('"'))


def split(lines: Iterable[str], dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    """Each row with the index of its first line."""
    if dialect.delimiter == " ":
        lines = (" ".join(line.split()) for line in lines)
    quoting = csv.QUOTE_MINIMAL if dialect.is_quoted else csv.QUOTE_NONE
    reader = csv.reader(lines, delimiter=dialect.delimiter, skipinitialspace=True, quoting=quoting)
    index = 0
    for row in reader:
        yield index, row
        index = reader.line_num


def choose_delimiter(lines: Sequence[str]) -> str:
    """The first candidate that cuts most lines alike and leaves whole numbers standing."""
    grades = {delimiter: _grade(lines, delimiter) for delimiter in _CANDIDATES}
    best = max(grades, key=grades.__getitem__)
    if best == " " and (rival := _cuts_better(lines)):
        return rival
    return " " if best == "\t" and _has_stray_tabs(lines) else best


def _cuts_better(lines: Sequence[str]) -> str | None:
    """Than spaces, which also stand within phone numbers and sentences, as often in each row."""
    spaced = [row[:_MOST_CELLS_TRIED] for _, row in split(lines, Dialect(" ", is_quoted=False)) if row]
    for delimiter in _CANDIDATES.strip(" "):
        try:
            widths = [len(row) for _, row in split(lines, Dialect(delimiter)) if any(row)]
        except csv.Error:
            continue
        width = widths[len(widths) // 2]
        if width < 2 or len(widths) - widths.count(width) > len(widths) // 5:
            continue
        if delimiter == "\t":
            if widths[0] == width == len(spaced[0]) < len(spaced[-1]):
                return delimiter
        elif any(
            delimiter in cell and not is_number(cell) for row in spaced[:1] + spaced[-3:] for cell in row
        ):
            return delimiter
    return None


def _has_stray_tabs(lines: Sequence[str]) -> bool:
    """Whether doubled tabs line the columns up, and do not mark blank cells."""
    rows = [line.strip() for line in lines[1:] if line.strip()]
    if not any("\t\t" in row for row in rows):
        return False
    return len({len(row.split()) for row in rows}) == 1 < len({row.count("\t") for row in rows})


def _grade(lines: Sequence[str], delimiter: str) -> float:
    try:
        rows = [row for _, row in split(lines, Dialect(delimiter)) if any(row)]
    except csv.Error:  # a wide line, left whole, is longer than any cell may be
        return -1
    width = usual_width(rows) if rows else 0
    later = rows[len(rows) // 2 :]
    alike = [row[:_MOST_CELLS_TRIED] for row in later if width - 1 <= len(row) <= width]
    if width < 2 or len(alike) * 2 < len(later):
        return 0
    cells = [cell.strip() for row in alike[:8] for cell in row]
    numeric = [is_number(cell) or is_vector(cell) for cell in cells]
    if not any(numeric):
        # Prose holds every delimiter here and there, so the one that cuts all rows alike wins.
        return 0 if delimiter == " " else 1 + sum(len(row) == width for row in rows) / (len(rows) + 1)
    words = (cell for cell, number in zip(cells, numeric, strict=True) if not number)
    return 2 if sum(bool(_SEVERAL_NUMBERS.match(cell)) for cell in words) >= len(alike[:8]) else 3

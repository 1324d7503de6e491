"""Tables in text: CSV, TSV, or cells set apart by white space.

Arrow parses the file block by block. A block that it cannot take as it is, is taken cell by cell.
"""

import csv
import io
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice
from typing import IO

from ..._core import ShiftlensError
from ..job import Job, NoFeatures
from ..limits import MOST_TEXT_COLUMNS
from ..table import Table, Written
from .arrow import TidyParser
from .base import Probe
from .cell_vectors import is_vector
from .delimiters import NAMES, Dialect, choose_delimiter, quotes_cells, split
from .grid import Block, Grid, cells_of, is_blank, sample_size
from .numbers import is_number
from .wide import WideParser

_BLOCK_CHARACTERS = 1 << 22
_THREADS = min(os.cpu_count() or 1, 4)
_MOST_LINES_IN_A_CELL = 1000
_FEWEST_SAMPLED, _MOST_SAMPLED_CHARACTERS = 5, 1 << 20
_WIDEST_FOR_ARROW = 5000  # it takes 10 kB for each column of each block
_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def load(job: Job, probe: Probe) -> Table:
    try:
        lines, dialect = _first_lines(job, probe.text)
        return _read_rows(job, probe.text, lines, dialect)
    except csv.Error as error:
        raise ShiftlensError(
            f"{job.name} is no table, or has a quote that is never closed: {error}."
        ) from None


def cells(job: Job, probe: Probe, sheet: str) -> Written:
    table = load(job, probe)
    probe.text.seek(0)
    dialect, skipped = _first_lines(job, probe.text)[1], job.options.skip_rows or 0
    probe.text.seek(0)
    probe.text.reconfigure(newline="")
    lines = probe.text.readlines()
    lines[0] = lines[0].removeprefix("\ufeff")
    rows = [(skipped + index + 1, row) for index, row in split(lines[skipped:], dialect)]
    ends = [*(line for line, _ in rows[1:]), len(lines) + 1]
    records = [(0, "".join(lines[:skipped]), 0)] + [
        (line, "".join(lines[line - 1 : end - 1]), len(row))
        for (line, row), end in zip(rows, ends, strict=True)
    ]
    return replace(cells_of(table, rows), records=records if dialect.delimiter != " " else ())


def _first_lines(job: Job, text: IO[str]) -> tuple[list[str], Dialect]:
    """The lines from which the heading is found, and how they are cut into cells."""
    job.contents.is_text = True
    skipped = job.options.skip_rows or 0
    lines = _sample_lines(job, islice(text, skipped, None))
    start = "".join(lines)[:4096]
    if len(_CONTROL.findall(start)) > max(2, len(start) / 20):
        raise NoFeatures(f"{job.name} is in no format that Shiftlens reads, or needs its encoding set.")
    job.contents.first_lines = [line[:300].rstrip() for line in lines[:12]]
    delimiter = job.options.delimiter
    if lines and (declared := _SEPARATOR_LINE.fullmatch(lines[0])):  # Excel's way to name the delimiter
        delimiter, lines[0] = delimiter or declared[1], "\n"
    if job.is_quoted:
        lines = io.StringIO("".join([*lines, _rest_of_cell("".join(lines), text)])).readlines()
    is_quoted = job.is_quoted and (delimiter not in (None, "\t") or quotes_cells(lines))
    delimiter = delimiter or (choose_delimiter(lines) if is_quoted else "\t")
    job.contents.decided["delimiter"] = delimiter
    job.format = f"text separated by {NAMES.get(delimiter, repr(delimiter))}"
    return lines, Dialect(delimiter, is_quoted)


def _sample_lines(job: Job, text: Iterator[str]) -> list[str]:
    """The longer they are the fewer, as each cell becomes an object."""
    lines, longest, total = [], 0, 0
    for line in text:
        if len(line) > MOST_TEXT_COLUMNS and max(map(line.count, NAMES)) > MOST_TEXT_COLUMNS:
            raise ShiftlensError(
                f"{job.name} is too wide: the limit for text is {MOST_TEXT_COLUMNS:,} columns. "
                "Save it as .npy."
            )
        lines.append(line.removeprefix("\ufeff"))
        longest, total = max(longest, len(line)), total + len(line)
        if len(lines) >= (_FEWEST_SAMPLED if total > _MOST_SAMPLED_CHARACTERS else sample_size(longest // 6)):
            break
    return lines


def _read_rows(job: Job, text: IO[str], lines: list[str], dialect: Dialect) -> Table:
    top = (job.options.skip_rows or 0) + 1
    sample = [(top + index, row) for index, row in split(lines, dialect) if not is_blank(row)]
    if _is_prose([row for _, row in sample]):
        raise NoFeatures(f"{job.name} holds text, but no table of numbers.")
    grid = Grid(job, job.name, sample, dialect.delimiter)
    rows = _Rows(job, grid, dialect)
    blocks = chain(["".join(lines[grid.first_line - top :])], _blocks(text, rows.block_size, dialect))
    grid.expected_rows = int(1.2 * job.path.stat().st_size * len(lines) / sum(map(len, lines)))
    rows.add(map(_squeezed, blocks) if dialect.delimiter == " " else blocks)
    table = grid.table()
    table.line_count = rows.line - 1
    return table


def _is_prose(rows: list[list[str]]) -> bool:
    later = rows[len(rows) // 2 :]
    is_ragged = len(set(map(len, later))) > 1
    return is_ragged and sum(
        any(is_number(cell) or is_vector(cell) for cell in row) for row in later
    ) * 2 < len(later)


class _Rows:
    """Feeds blocks of text to a grid in order, while later blocks are parsed on other threads."""

    def __init__(self, job: Job, grid: Grid, dialect: Dialect) -> None:
        self._job, self._grid, self._dialect = job, grid, dialect
        is_wide = grid.heading.width > _WIDEST_FOR_ARROW
        self._parser = (WideParser if is_wide else TidyParser)(grid, dialect)
        self.line = grid.first_line
        # A little short of whole batches, as a last sliver would cost as much for each column.
        self.block_size = max(_BLOCK_CHARACTERS, self._parser.batch_bytes) * 15 // 16

    def add(self, blocks: Iterable[str]) -> None:
        with ThreadPoolExecutor(_THREADS) as pool:
            waiting = deque()
            for block in blocks:
                waiting.append((block, pool.submit(self._parse, block)))
                if len(waiting) > _THREADS:
                    oldest, parsed = waiting.popleft()
                    self._add(oldest, parsed.result())
            for block, parsed in waiting:
                self._add(block, parsed.result())

    def _parse(self, block: str) -> tuple[list[Block], int] | None:
        return self._parser.parse(block if block.endswith("\n") else block + "\n")

    def _add(self, block: str, parsed: tuple[list[Block], int] | None) -> None:
        self._job.tick()
        if parsed is not None:
            batches, count = parsed
            for rows in batches:
                self._grid.add(replace(rows, lines=rows.lines + self.line))
            self.line += count
            return
        # Taking cells one by one is slow, so first see whether most of the block is tidy after all.
        is_long = len(block) > 1 << 18
        pieces = list(_blocks(io.StringIO(block), len(block) // 8, self._dialect)) if is_long else []
        if len(pieces) > 1:
            for piece in pieces:
                self._add(piece, self._parse(piece))
            return
        if not block.endswith("\n"):
            self._grid.unfinished_line = self.line + block.count("\n")
        rows = split(io.StringIO(block), self._dialect)
        self._grid.add_rows((self.line + index, row) for index, row in rows)
        self.line += block.count("\n") + (not block.endswith("\n"))


def _blocks(text: IO[str], size: int, dialect: Dialect) -> Iterator[str]:
    while block := text.read(size):
        block += text.readline()
        yield block + _rest_of_cell(block, text) if dialect.is_quoted else block


def _rest_of_cell(block: str, text: IO[str]) -> str:
    """The further lines of a quoted cell that is still open at the end of ``block``."""
    rest = ""
    is_open = '"' in block and block.count('"') % 2 == 1
    for _ in range(_MOST_LINES_IN_A_CELL):
        if not is_open:
            break
        line = text.readline()
        rest += line
        is_open = line.count('"') % 2 == 0
    return rest


def _squeezed(block: str) -> str:
    if not any(mark in block for mark in ("  ", "\t", " \n", "\n ")) and not block.startswith(" "):
        return block
    return "\n".join(" ".join(line.split()) for line in block.split("\n"))

"""Tables in text: CSV, TSV, or cells set apart by white space."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from ..._core import ShiftlensError
from ..job import Job, NoFeatures
from ..table import Table
from .arrow import TidyParser
from .base import Probe
from .delimiters import NAMES, choose_delimiter, split
from .grid import Grid, is_blank, sample_size
from .numbers import is_number

_BLOCK_CHARACTERS = 1 << 22
# pandas reports no progress and cannot be stopped, so it gets only what takes it about a second.
_WHOLE_FILE_BYTES = range(4_000_000, 200_000_000)
_MOST_LINES_IN_A_CELL = 100
_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def load(job: Job, probe: Probe) -> Table:
    text = probe.text
    job.contents.is_text = True
    skipped = job.options.skip_rows or 0
    lines = [line.removeprefix("\ufeff") for line in islice(text, skipped, skipped + sample_size(1 << 30))]
    lines += islice(text, sample_size(max(map(len, lines), default=0) // 6) - len(lines))
    start = "".join(lines)[:4096]
    if len(_CONTROL.findall(start)) > max(2, len(start) / 20):
        raise NoFeatures(f"{job.name} is in no format that Shiftlens reads, or needs its encoding set.")
    job.contents.first_lines = [line[:300].rstrip() for line in lines[:12]]
    delimiter = job.options.delimiter
    if lines and (declared := _SEPARATOR_LINE.fullmatch(lines[0])):  # Excel's way to name the delimiter
        delimiter, lines[0] = delimiter or declared[1], "\n"
    lines.append(_rest_of_cell("".join(lines), text))
    lines = io.StringIO("".join(lines)).readlines()
    delimiter = delimiter or choose_delimiter(lines)
    job.contents.decided["delimiter"] = delimiter
    job.format = f"text separated by {NAMES.get(delimiter, repr(delimiter))}"
    try:
        return _read_rows(job, text, lines, delimiter)
    except csv.Error as error:
        raise ShiftlensError(
            f"{job.name} is no table, or has a quote that is never closed: {error}."
        ) from None


def _read_rows(job: Job, text: io.TextIOWrapper, lines: list[str], delimiter: str) -> Table:
    top = (job.options.skip_rows or 0) + 1
    sample = [(top + index, row) for index, row in split(lines, delimiter) if not is_blank(row)]
    if _is_prose([row for _, row in sample]):
        raise NoFeatures(f"{job.name} holds text, but no table of numbers.")
    grid = Grid(job, job.name, sample, delimiter)
    is_plain = isinstance(text.buffer, io.BufferedReader) and text.encoding.lower() in (
        "utf-8",
        "cp1252",
    )
    if is_plain and job.path.stat().st_size in _WHOLE_FILE_BYTES:
        from .whole_file import parse_whole  # small files need not wait for pandas to be imported

        job.tick(0, 0)
        if (whole := parse_whole(job, grid, delimiter, text.encoding)) is not None:
            grid.add(whole)
            return grid.table()
    parser = TidyParser(grid, delimiter)
    line = grid.first_line
    for block in chain(["".join(lines[line - top :])], _blocks(text)):
        line = _add(job, grid, parser, _squeezed(block) if delimiter == " " else block, line, delimiter)
    table = grid.table()
    table.line_count = line - 1
    return table


def _is_prose(rows: list[list[str]]) -> bool:
    later = rows[len(rows) // 2 :]
    is_ragged = len(set(map(len, later))) > 1
    return is_ragged and sum(any(map(is_number, row)) for row in later) * 2 < len(later)


def _add(job: Job, grid: Grid, parser: TidyParser, block: str, line: int, delimiter: str) -> int:
    """Add the rows of ``block``, which starts at ``line``, and return the line after it."""
    if not block.endswith("\n"):
        grid.unfinished_line = line + block.count("\n")
        block += "\n"
    if (parsed := parser.parse(block, line)) is not None:
        grid.add(parsed)
        blank_lines = len(block) - len(block.rstrip("\n")) - 1 if block.endswith("\n\n") else 0
        return int(parsed.lines[-1]) + 1 + blank_lines
    # Taking cells one by one is slow, so first see whether most of the block is tidy after all.
    pieces = list(_blocks(io.StringIO(block), len(block) // 8)) if len(block) > 1 << 18 else []
    if len(pieces) > 1:
        for piece in pieces:
            line = _add(job, grid, parser, piece, line, delimiter)
        return line
    job.tick()
    grid.add_rows((line + index, row) for index, row in split(io.StringIO(block), delimiter))
    return line + block.count("\n")


def _blocks(text: IO[str], size: int = _BLOCK_CHARACTERS) -> Iterator[str]:
    while block := text.read(size):
        block += text.readline()
        yield block + _rest_of_cell(block, text)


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

"""Prose, a row to a line, alone or with tabs before its label. Quotation marks are ordinary characters."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace

import numpy as np

from ..job import Job, NoFeatures
from ..media.pending import asked_kind
from ..media.recognising import count_words, names_prose, titles_media, wordiness
from ..table import Cells, Table
from .base import Probe
from .records import columns_table

_FEWEST_PLAIN_LINES = 5


def _lines(text: str) -> list[str]:
    """Not ``splitlines``, which also breaks at marks that sentences may hold."""
    return [line for line in text.split("\n") if line.strip()]


def tabbed_columns(text: str) -> int:
    """How many cells the lines have, if one of those is prose; otherwise 0."""
    rows = [line.split("\t") for line in _lines(text)[:200]]
    width = _usual_width(rows)
    regular = [row for row in rows if len(row) == width and row[0]]
    if width < 2 or len(regular) < max(2, len(rows) / 2):
        return 0
    columns = zip(*regular, strict=True)
    return width * any(wordiness(own, own[0] if count_words(own[0]) < 3 else "") for own in columns)


def holds_prose(probe: Probe) -> bool:
    if probe.job.options.delimiter not in (None, "\t") or "\0" in probe.opening:
        return False
    if width := tabbed_columns(probe.opening):
        return width == 2  # more make an ordinary table
    lines = _lines(probe.opening)[:200]
    if len(lines) > 1 and re.fullmatch(r"\w+( \w+)?", lines[0].strip()) and names_prose(lines[0]):
        return bool(wordiness(lines[1:], lines[0]))  # one column, whose commas need no quotes
    is_asked_for = asked_kind(probe.job.options) == "text"
    if probe.job.path.suffix.lower() != ".txt" or len(lines) < (1 if is_asked_for else _FEWEST_PLAIN_LINES):
        return False
    # A table has as many cells in each row, and a wrapped document has blank lines between paragraphs.
    is_table = any(_is_even(lines, delimiter) for delimiter in ",;|\t")
    has_paragraphs = probe.opening.strip().count("\n\n") > len(lines) / 50
    return bool(wordiness(lines)) and not is_table and (is_asked_for or not has_paragraphs)


def _is_even(lines: list[str], delimiter: str) -> bool:
    (width, count), *_ = Counter(map(len, csv.reader(lines, delimiter=delimiter))).most_common(1)
    return width > 1 and count > max(1, 0.9 * len(lines))


def _usual_width(rows: list[list[str]]) -> int:
    """Rows that have no label may lack their tab as well."""
    tabbed = [len(row) for row in rows if len(row) > 1]
    return Counter(tabbed).most_common(1)[0][0] if 2 * len(tabbed) >= len(rows) > 0 else 1


def load(job: Job, probe: Probe) -> Table:
    (names, columns), lines = _read(job, probe)
    table = columns_table(job.name, zip(names or [""] * len(columns), columns, strict=True))
    return replace(table, names=names, lines=np.array(lines))


def cells(job: Job, probe: Probe, sheet: str) -> Cells:
    return _read(job, probe)[0]


def _read(job: Job, probe: Probe) -> tuple[Cells, list[int]]:
    """And the line of each row."""
    job.contents.is_text = True
    skipped = job.options.skip_rows or 0
    text = "".join(probe.text.readlines()[skipped:]).removeprefix("\ufeff")
    job.contents.first_lines = [line[:300] for line in _lines(text[:20_000])[:12]]
    numbered = _quoted_rows(text) or [(at, line.split("\t")) for at, line in enumerate(text.split("\n"), 1)]
    numbered = [(at + skipped, row) for at, row in numbered if any(map(str.strip, row))]
    first = [row for _, row in numbered[:200]]
    width = _usual_width(first)
    prose = max(range(width), key=lambda at: sum(len(row[at]) for row in first if len(row) == width))
    rows = [_fitted(row, width, prose) for _, row in numbered]
    start = int(titles_media(rows[:200]) if job.options.header is None else job.options.header)
    if len(rows) <= start:
        raise NoFeatures(f"{job.name} has no rows of data.")
    job.contents.decided |= {"delimiter": "\t", "header": bool(start)}
    columns = [np.array(column, object) for column in zip(*rows[start:], strict=True)]
    return (rows[0] if start else None, columns), [line for line, _ in numbered[start:]]


def _quoted_rows(text: str) -> list[tuple[int, list[str]]]:
    """The rows, if the file keeps the rules of quoting throughout, as one from a spreadsheet does."""
    reader = csv.reader(io.StringIO(text), delimiter="\t", strict=True)
    try:
        rows = [(reader.line_num, row) for row in reader if row]
    except csv.Error:
        return []
    # Two stray quotation marks would swallow the rows between them.
    is_bare = not rows or (len(rows[0][1]) == 1 and not titles_media([row for _, row in rows[:200]]))
    has_swallowed = any("\n" in cell and ("\t" in cell or is_bare) for _, row in rows for cell in row)
    return [] if has_swallowed or len({len(row) for _, row in rows}) > 1 else rows


def _fitted(row: list[str], width: int, prose: int) -> list[str]:
    """Tabs too many belong to the prose, and a line without any is prose alone."""
    if len(row) == 1 < width:
        row = [""] * prose + row
    end = prose + 1 + max(len(row) - width, 0)
    cells = [*row[:prose], " ".join(row[prose:end]), *row[end:]]
    return [cell.strip() for cell in cells + [""] * width][:width]

"""Prose, a row to a line, alone or with tabs before its label. Quotation marks are ordinary characters."""

import csv
import io
from collections import Counter

import numpy as np

from ..job import Job, NoFeatures
from ..media.pending import asked_kind
from ..media.prose import count_words, names_prose, wordiness
from ..table import Table
from .base import Probe
from .numbers import is_number

_FEWEST_PLAIN_LINES = 5


def _lines(text: str) -> list[str]:
    """Not ``splitlines``, which also breaks at marks that sentences may hold."""
    return [line for line in text.split("\n") if line.strip()]


def is_tabbed_prose(text: str) -> bool:
    rows = [line.split("\t") for line in _lines(text)[:200]]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    regular = [row for row in rows if len(row) == width]
    if not 2 <= width <= 3 or len(regular) < max(2, 0.8 * len(rows)):
        return False
    return any(
        wordiness(column, column[0] if count_words(column[0]) < 3 else "")
        for column in zip(*regular, strict=True)
    )


def holds_prose(probe: Probe) -> bool:
    if probe.job.options.delimiter not in (None, "\t") or "\0" in probe.opening:
        return False
    if is_tabbed_prose(probe.opening):
        return True
    lines = _lines(probe.opening)[:200]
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


def load(job: Job, probe: Probe) -> Table:
    job.contents.is_text = True
    job.contents.decided["delimiter"] = "\t"
    skipped = job.options.skip_rows or 0
    text = "".join(probe.text.readlines()[skipped:]).removeprefix("\ufeff")
    job.contents.first_lines = [line[:300] for line in _lines(text[:20_000])[:12]]
    numbered = _quoted_rows(text) or [(at, line.split("\t")) for at, line in enumerate(text.split("\n"), 1)]
    numbered = [(at + skipped, row) for at, row in numbered if any(map(str.strip, row))]
    if not numbered:
        raise NoFeatures(f"{job.name} has no lines left to read.")
    width = Counter(len(row) for _, row in numbered).most_common(1)[0][0]
    regular = [row for _, row in numbered[:1000] if len(row) == width]
    prose = max(range(width), key=lambda at: sum(len(row[at]) for row in regular))
    rows = [_fitted(row, width, prose) for _, row in numbered]
    has_header = job.options.header if job.options.header is not None else _is_header(rows, prose)
    job.contents.decided["header"] = has_header
    columns = [[row[at] for row in rows[has_header:]] for at in range(width)]
    return table_of_cells(
        job.name, columns, rows[0] if has_header else None, [at for at, _ in numbered[has_header:]]
    )


def _quoted_rows(text: str) -> list[tuple[int, list[str]]]:
    """The rows, if the file keeps the rules of quoting throughout, as one from a spreadsheet does."""
    reader = csv.reader(io.StringIO(text), delimiter="\t", strict=True)
    try:
        rows = [(reader.line_num, row) for row in reader if row]
    except csv.Error:
        return []
    # Two stray quotation marks would swallow the rows between them.
    has_swallowed = any("\n" in cell and ("\t" in cell or len(row) == 1) for _, row in rows for cell in row)
    return [] if has_swallowed or len({len(row) for _, row in rows}) > 1 else rows


def _fitted(row: list[str], width: int, prose: int) -> list[str]:
    """Tabs too many belong to the prose, and a line without any is prose alone."""
    if len(row) < width:
        row = [""] * prose * (len(row) == 1) + row
    end = prose + 1 + max(len(row) - width, 0)
    cells = [*row[:prose], " ".join(row[prose:end]), *row[end:]]
    return [cell.strip() for cell in cells + [""] * width][:width]


def _is_header(rows: list[list[str]], prose: int) -> bool:
    first, *rest = rows
    others = [at for at in range(len(first)) if at != prose]
    is_new = all(not is_number(first[at]) and all(row[at] != first[at] for row in rest) for at in others)
    is_titled = names_prose(first[prose]) or (bool(others) and all(first[at] for at in others))
    return bool(rest) and is_new and is_titled and count_words(first[prose]) <= 2


def table_of_cells(owner: str, columns: list[list[str]], names: list[str] | None, lines: list[int]) -> Table:
    numbers = np.array(
        [[float(c) if c.lstrip("+-").isdecimal() else np.nan for c in cells] for cells in columns]
    ).T
    texts = {at: np.array([cell or None for cell in cells], object) for at, cells in enumerate(columns)}
    return Table(owner, numbers, names, texts, np.array(lines))

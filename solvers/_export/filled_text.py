"""The user's table as CSV. Of a text file, each line stays as it is and grows at its end."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .._core import spreadsheet_text
from .filled_table import Columns, Filled, cell_as_text

# A phone number, a dash or a handle begins like a formula, but can call nothing and is left alone.
_FORMULA = r"\s*(=.|[-+@].*([A-Za-z.\d]\(|[|!]))"
_IS_FORMULA = re.compile(_FORMULA, re.DOTALL).match


def write_text(columns: Columns, path: Path, delimiter: str = ",", decimal: str = ".") -> None:
    # The byte order mark makes spreadsheets read UTF-8.
    with path.open("w", newline="", encoding="utf-8-sig") as stream:
        writer = csv.writer(stream, delimiter=delimiter)
        writer.writerow(_cell(name, decimal) for name, _ in columns)
        rows = zip(*(cells for _, cells in columns), strict=True)
        writer.writerows([_cell(cell, decimal) for cell in row] for row in rows)


def write_text_in_place(filled: Filled, path: Path) -> None:
    text = "".join(_records(filled))
    is_plain = filled.own.is_unmarked_utf8 and (
        text.isascii() or not all(record.isascii() for _, record, _ in filled.own.written.records)
    )
    path.write_text(text, "utf-8" if is_plain else "utf-8-sig", newline="")


def _records(filled: Filled) -> Iterator[str]:
    own, written = filled.own, filled.own.written
    assert written.lines is not None
    rows = {line: row for row, line in enumerate(written.lines.tolist())}
    width = max(len(own.names), *(count for line, _, count in written.records if line in rows))
    may_run = re.compile(f'(^|{re.escape(own.delimiter)})\\s*"?{_FORMULA}', re.DOTALL).search
    ending = re.search(r"\r\n|\r|\n|$", next(text for line, text, _ in written.records if line))

    def joined(cells: Iterable[Any]) -> str:
        line = io.StringIO()
        csv.writer(line, delimiter=own.delimiter).writerow(["", *(_cell(one, own.decimal) for one in cells)])
        return line.getvalue()[1:-2]

    for line, text, count in written.records:
        row = rows.get(line)
        if row == 0 and not written.header_line:
            names = [*own.names, *[""] * (width - len(own.names)), *filled.added]
            yield joined(names) + ((ending and ending[0]) or "\n")
        if row is None and not (line and line == written.header_line):
            yield text
            continue
        body = text.rstrip("\r\n")
        end = text[len(body) :]
        if row is None:
            added = list(filled.added)
            # R leaves the column of row names out of its header.
            count += count == len(own.names) - 1 and not own.names[0] and bool(own.names[-1])
            if may_run(body):
                body = joined(next(csv.reader([body], delimiter=own.delimiter)))
        else:
            added = [cells[row] for cells in filled.added.values()]
            changed = {at: cells[row] for at, cells in filled.replaced.items() if cells[row] is not None}
            if changed or (may_run(body) and any(_IS_FORMULA(cells[row]) for cells in written.columns)):
                body = joined(changed.get(at, cells[row]) for at, cells in enumerate(written.columns))
                count = len(written.columns)
        yield body + (own.delimiter * (1 + max(width - count, 0)) + joined(added) if added else "") + end


def _cell(cell: Any, decimal: str) -> str:
    text = cell_as_text(cell)
    if isinstance(cell, float):
        return text.replace(".", decimal)
    return spreadsheet_text(text) if _IS_FORMULA(text) else text

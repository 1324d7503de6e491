"""Building a Table from cells, whether they come from text or from a workbook."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..._core import ShiftlensError, counted, folded, listed
from ..job import Job, NoFeatures
from ..limits import check_dense
from ..media.recognising import wordiness
from ..table import Table, Written, cell_text
from ..vocabulary import column_label_rank
from .cell_vectors import is_vector
from .heading import Row, find_heading
from .numbers import choose_notation, is_number, tidy
from .units import strip_units

NumberedRow = tuple[int, Row]

_MOST_EXPECTED_VALUES = 1 << 28
_TOTALS = {"total", "totals", "grand total", "sum"}


@dataclass(frozen=True)
class Block:
    """Some rows of a Table."""

    numbers: np.ndarray
    texts: dict[int, np.ndarray]
    lines: np.ndarray


def is_blank(row: Row) -> bool:
    return not any(str(cell).strip().strip("\x1a") for cell in row)


def sample_size(width: int) -> int:
    """How many rows are looked at to find the heading."""
    return min(200, max(16, 12_000 // max(width, 1)))


class Grid:
    """Learns the heading from ``sample``, the first rows that are not blank, and then takes rows."""

    def __init__(self, job: Job, owner: str, sample: Sequence[NumberedRow], delimiter: str = "") -> None:
        if not sample:
            raise NoFeatures(f"{owner} is empty.")
        self._job = job
        self._owner = owner
        self._texts: dict[int, list[tuple[int, np.ndarray]]] = {}
        self._lines: list[np.ndarray] = []
        self.expected_rows = 0
        self._rows = 0
        self.unfinished_line = 0
        """A last line with no line end, which may have been cut off."""
        rows = [row for _, row in sample]
        self.heading = heading = find_heading(rows, job.options)
        self._numbers = np.empty((0, heading.width))
        body = rows[heading.start :]
        if not body or (
            len(rows) == 1 and heading.width > 1 and not heading.has_numbers and delimiter != " "
        ):
            raise NoFeatures(f"{owner} has a header but no rows of data.")
        self.first_line = sample[heading.start][0]
        self.notation = choose_notation(body, delimiter, job.options.decimal, owner)
        self._passed_over = [sample[index][0] for index in heading.passed_over]
        self._starts_with_prose = wordiness([cell_text(row[0]) for row in body]) > 0
        last = heading.width - 1
        is_label = heading.names is not None and column_label_rank(heading.names[last]) is not None
        # Editors trim the separator before a blank last cell, but a lone short row has lost a cell.
        self._often_short = sum(len(row) == last for row in body) > 1
        self._last_is_optional = last in heading.word_columns or (is_label and self._often_short)
        self._unused = [  # no name, and nothing in the first rows: only a stray cell makes the sheet so wide
            at
            for at in heading.word_columns
            if heading.names
            and not any(heading.names[at:])
            and sum(not is_blank(row[at : at + 1]) for row in body) < 2
        ]
        if heading.is_axis:
            job.note(
                f"The first row of {owner} runs like an axis, such as wavelengths, so it names the columns. "
                "If it is a sample, read the file with no header."
            )
        job.contents.decided |= {"header": heading.names is not None, "decimal": self.notation.decimal}

    def add(self, block: Block) -> None:
        """Its numbers are copied at once, so that the next block can reuse their memory."""
        start, self._rows = self._rows, self._rows + len(block.lines)
        if self._rows > len(self._numbers):
            width = self.heading.width
            # Pages that are never written cost nothing, but the system refuses far more than it has.
            room = max(self._rows, min(self.expected_rows, _MOST_EXPECTED_VALUES // width), start * 3 // 2)
            check_dense(self._owner, (self._rows, width), 8)
            self._numbers, filled = np.empty((room, width)), self._numbers[:start]
            self._numbers[:start] = filled
        self._numbers[start : self._rows] = block.numbers
        self._lines.append(block.lines)
        for at, cells in block.texts.items():
            self._texts.setdefault(at, []).append((start, cells))

    def add_rows(self, rows: Iterable[NumberedRow]) -> None:
        """Take rows cell by cell, however untidy they are."""
        kept = [(line, row) for line, row in rows if line >= self.first_line and self._is_data(line, row)]
        width = self.heading.width
        numbers = np.full((len(kept), width), np.nan)
        texts: dict[int, np.ndarray] = {}
        for index, (_, row) in enumerate(kept):
            values = numbers[index, : len(row)]
            values[:] = [self.notation.number(cell) for cell in row[:width]]
            for at in self.heading.text_columns.union(np.flatnonzero(np.isnan(values)).tolist()):
                if at < len(row) and (text := tidy(cell_text(row[at]))):
                    if at not in texts:
                        texts[at] = np.full(len(kept), None)
                    texts[at][index] = text
        self.add(Block(numbers, texts, np.array([line for line, _ in kept], int)))

    def _is_data(self, line: int, row: Row) -> bool:
        if is_blank(row):
            return False
        width, names = self.heading.width, self.heading.names
        first = str(row[0]).strip()
        is_marked = first.startswith("# ") and not self._starts_with_prose
        is_comment = is_marked or (first.startswith(("#", "```")) and len(row) != width)
        is_header = names is not None and first == names[0] and [str(cell).strip() for cell in row] == names
        is_remark = (
            width > 2
            and self.heading.has_numbers
            and is_blank(row[1:])
            and not is_number(first)
            and not is_vector(first)
        )
        is_stray = self._unused and is_blank([cell for at, cell in enumerate(row) if at not in self._unused])
        if is_comment or is_header or is_stray or (is_remark and tidy(first)):
            self._passed_over.append(line)
            return False
        may_be_short = self._last_is_optional and (line != self.unfinished_line or self._often_short)
        if len(row) < width - may_be_short or not is_blank(row[width:]):
            hint = " The file may be cut off." if len(row) < width else ""
            raise ShiftlensError(
                f"Line {line} of {self._owner} has {counted(len(row), 'cell')}, "
                f"but the table has {counted(width, 'column')}.{hint}"
            )
        return True

    def table(self) -> Table:
        texts = {at: np.empty(self._rows, object) for at in self._texts}
        for at, pieces in self._texts.items():
            for start, cells in pieces:
                texts[at][start : start + len(cells)] = cells
        lines = np.concatenate([np.empty(0, int), *self._lines])
        numbers = self._numbers[: self._rows]
        table = Table(self._owner, numbers, self.heading.names, texts, lines, stated=self.heading.stated)
        if not len(table):
            raise NoFeatures(f"{self._owner} has no rows of data.")
        if _ends_in_totals(table):
            self._passed_over.append(lines[-1])
            table = table.rows(slice(-1))
        if self._passed_over:
            which = f"{'Lines' if len(self._passed_over) > 1 else 'Line'} {listed(self._passed_over)}"
            self._job.note(f"{which} of {self._owner} held no sample, but a title, remark or total.")
        strip_units(self._job, table, self.notation)
        return table


def _ends_in_totals(table: Table) -> bool:
    if len(table) < 3:
        return False
    for cells in table.texts.values():
        if cells[-1] and folded(cells[-1]).rstrip(":") in _TOTALS and cells[-1] not in cells[:-1]:
            return True
    # Unmarked totals: a gap or a word where the other rows have a label, and sums everywhere else.
    summed = np.flatnonzero(np.isfinite(table.numbers[-1]))[:8]
    if not len(summed) >= 2 or np.isfinite(table.numbers[-1]).all():
        return False
    columns = (table.column(at) for at in summed)
    return all(np.isclose(cells[:-1].sum(), cells[-1]) and np.count_nonzero(cells) > 2 for cells in columns)


def cells_of(table: Table, rows: Iterable[NumberedRow]) -> Written:
    """Those of a file's ``rows`` that became ``table``, as they are."""
    assert table.lines is not None
    lines, first, kept, likeness = set(table.lines.tolist()), table.lines[0], [], {}
    names = set(map(folded, table.names or ())) - {""}
    for line, row in rows:
        if line in lines:
            kept.append([*row[: table.width], *[""] * (table.width - len(row))])
        elif line < first and names and not is_blank(row):
            likeness[line] = len(names.intersection(folded(cell_text(cell)) for cell in row)), len(row)
    columns = [np.array(column, object) for column in zip(*kept, strict=True)]
    return Written(table.names, columns, table.lines, max(likeness, key=likeness.__getitem__, default=0))

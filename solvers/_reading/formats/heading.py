"""Finding where a table starts, below any title and header, from its first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..._core import folded
from ..media.recognising import names_prose, titles_media
from ..options import ReadOptions
from ..role import Role
from ..table import cell_text
from ..vocabulary import column_label_rank, is_domain_column, is_unnamed, names_axis, names_id
from .axes import starts_with_axis
from .cell_vectors import is_vector
from .numbers import is_number, tidy
from .orange import flagged_names, stated_roles

Row = Sequence[Any]

_BLANK, _NUMBER, _TEXT = " ", "n", "t"
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]\d+)?").fullmatch


@dataclass(frozen=True)
class Heading:
    width: int
    names: list[str] | None
    start: int
    """The index of the first row of data."""
    passed_over: list[int]
    """Rows above it, other than the header."""
    word_columns: frozenset[int]
    """Columns with words in them, or with no numbers."""
    text_columns: frozenset[int]
    """Those and any others whose cells are to be kept as written."""
    has_numbers: bool
    stated: dict[int, Role]
    """The roles that the header gives to columns."""
    is_axis: bool
    """Whether the names were told from a sample only by being the values of an axis."""


def _kinds(row: Row) -> str:
    plain = map(_PLAIN_NUMBER, map(str, row))  # by far the commonest, and quick to tell
    return "".join([_NUMBER if is_plain else _kind(cell) for cell, is_plain in zip(row, plain, strict=True)])


def _kind(cell: Any) -> str:
    return _NUMBER if is_number(cell) or is_vector(cell) else _TEXT if tidy(cell) else _BLANK


def _filled(kinds: str) -> int:
    return len(kinds) - kinds.count(_BLANK)


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest length of the later rows. The longer wins over one that lacks only its last cell."""
    counts = Counter(map(len, rows[len(rows) // 3 :]))
    width = max(counts, key=lambda length: (counts[length], length))
    longer = [row for row in rows if len(row) == width + 1 and tidy(row[-1])]
    return width + 1 if len(longer) > 1 else width


def find_heading(rows: Sequence[Row], options: ReadOptions) -> Heading:
    """``rows`` are the first rows that are not blank."""
    width = usual_width(rows)
    kinds = [_kinds(row[:width]).ljust(width) for row in rows]
    later = [kind for kind in kinds[len(kinds) // 2 :] if _NUMBER in kind]
    columns = ["".join(column) for column in zip(*later, strict=True)]
    numeric = [at for at, column in enumerate(columns) if column.count(_NUMBER) > column.count(_TEXT)]
    header, start = _header_and_start(rows, kinds, numeric) if numeric else _header_of_media(rows, width)
    if header is None and (options.header or _is_header(rows[start:], kinds[start:], numeric)):
        header, start = start, start + 1
    has_axis = header is None and options.header is None and starts_with_axis(rows[start:], numeric)
    if has_axis:
        header, start = start, start + 1
    if options.skip_rows is not None and (header is not None or options.header is not None):
        header, start = 0, 1
    stated, header_rows = {}, 1
    if options.header is not False and (orange := stated_roles(rows)) is not None:
        header_rows, stated = orange
        header, start, has_axis = 0, header_rows, False
    if options.header is False:
        header, start = None, start if header is None else header
    elif header is None and options.skip_rows is not None:
        start = 0
    names = None if header is None else _names(rows[header], kinds[start:], width)
    if names is not None and not stated:
        names, stated = flagged_names(names)
    word_columns = {
        at
        for row, kind in zip(rows[start:], kinds[start:], strict=True)
        for at, cell in enumerate(row[:width])
        if isinstance(cell, str)
        and (kind[at] == _TEXT or "." not in cell or "[" in cell)
        and _is_worth_keeping(cell.strip())
    }
    body = zip(*kinds[start:], strict=True)
    word_columns |= {at for at, column in enumerate(body) if _NUMBER not in column}
    text_columns = word_columns | _spelled_columns(names, rows[start:], width, options)
    above = set() if header is None else range(header, header + header_rows)
    passed_over = [index for index in range(start) if index not in above]
    width = len(names) if names else width
    return Heading(
        width,
        names,
        start,
        passed_over,
        frozenset(word_columns),
        frozenset(text_columns),
        bool(numeric),
        stated,
        has_axis,
    )


def _header_of_media(rows: Sequence[Row], width: int) -> tuple[int | None, int]:
    """In a table with no numbers, the row that titles its prose or image paths, and the row after it."""
    titling = [at for at in range(min(len(rows), 10)) if len(rows[at]) >= width and titles_media(rows[at:])]
    named = [
        at
        for at in titling
        if any(names_prose(cell_text(cell)) for cell in rows[at] if len(cell_text(cell)) < 30)
    ]
    header = next((at for at in (*named, *titling) if all(map(tidy, rows[at][1:width]))), None)
    return (None, 0) if header is None else (header, header + 1)


def _spelled_columns(
    names: list[str] | None, body: Sequence[Row], width: int, options: ReadOptions
) -> set[int]:
    """Columns that may hold labels, domains or ids, in which 1.10 is not 1.1."""
    marked = (
        options.label,
        options.domain_column,
        options.id_column,
        *options.as_category,
        *options.model_output,
    )
    asked = {folded(str(column)) for column in marked if column}
    places = {0: "first", width - 1: "last"}
    columns = {
        at
        for at, name in enumerate(names or [""] * width)
        if (asked and not asked.isdisjoint((folded(name), str(at + 1), str(at - width), places.get(at))))
        or (name and (column_label_rank(name) is not None or is_domain_column(name) or names_id(name)))
    }
    for at in places:
        cells = [row[at] for row in body if at < len(row)]
        if len(set(cells)) * 2 <= len(cells):
            columns.add(at)
    return columns


def _is_worth_keeping(text: str) -> bool:
    """Words, and digits that a float would spoil."""
    if text.isdecimal():
        return len(text) > 15 or (len(text) > 1 and text[0] == "0")
    return bool(tidy(text)) and (text.isalpha() or not is_number(text))


def _header_and_start(rows: Sequence[Row], kinds: list[str], numeric: list[int]) -> tuple[int | None, int]:
    picked = ["".join(kind[at] for at in numeric) for kind in kinds]
    usual = sorted(map(_filled, kinds))[len(kinds) // 2]
    is_data = [cells.count(_NUMBER) > cells.count(_TEXT) for cells in picked]
    is_full = [data and _filled(kind) >= usual * 0.7 for data, kind in zip(is_data, kinds, strict=True)]
    # One row that looks like data may be a detail above the header, such as "Samples,150".
    starts = (at for at in range(len(rows)) if all(is_full[at : at + 2]) or (is_full[at] and usual > 3))
    body = next(starts, len(rows) - 1)
    headers = [
        at
        for at in range(body)
        if picked[at].count(_TEXT) * 2 > len(numeric) - 1
        and picked[at].count(_TEXT) > picked[at].count(_NUMBER)
        and _filled(kinds[at]) > min(1, usual - 1)
        and not (_is_comment(rows[at]) and len(rows[at]) - len(kinds[at]) not in (0, 1))
    ]
    if not headers:
        full_length = [at for at in range(body) if is_data[at] and len(rows[at]) >= len(kinds[at])]
        nearly_full = [at for at in range(body) if _filled(kinds[at]) >= usual and _NUMBER in picked[at]]
        blank = [at for at in range(body) if not picked[at].strip() and _filled(kinds[at]) > 1]
        return None, min([body, *full_length, *nearly_full, *blank])
    header = max(headers, key=lambda at: _header_score(rows[at], at))
    start = header + 1
    while start < body and _NUMBER not in kinds[start] and _TEXT in picked[start]:  # a row of units
        start += 1
    return header, start


def _is_comment(row: Row) -> bool:
    return str(row[0]).lstrip().startswith(("#", "%"))


def _header_score(row: Row, index: int) -> tuple[bool, int, bool, int]:
    """Rows of group names and of units repeat themselves, or have gaps or brackets."""
    cells = {text for cell in row if (text := tidy(cell)) and text[0] not in "([-"}
    has_role = any(column_label_rank(cell) is not None or names_id(cell) for cell in cells)
    return has_role, len(cells), not _is_comment(row), index


def _is_header(rows: Sequence[Row], kinds: list[str], numeric: list[int]) -> bool:
    """Whether a first row that is mostly numbers, or stands over nothing but text, names the columns."""
    first, rest = rows[0], rows[1:]
    for at, cell in enumerate(first):
        name = tidy(cell) if kinds[0][at : at + 1] == _TEXT else ""
        if column_label_rank(name) is None and not names_id(name) and not (at == 0 and names_axis(name)):
            continue
        is_lone = all(tidy(row[at]) != name for row in rest if at < len(row))
        if is_lone and (at in numeric or not any(map(str.isdigit, name))):
            return True
    return bool(rest) and _counts_columns(first, rest, kinds[0])


def _counts_columns(first: Row, rest: Sequence[Row], kinds: str) -> bool:
    """Whether ``first`` is the 0, 1, 2, ... that pandas writes for columns without names."""
    cells = [cell_text(cell).strip() for cell, kind in zip(first, kinds, strict=False) if kind == _NUMBER]
    if len(cells) < 2 or cells not in (_run(0, len(cells)), _run(1, len(cells))):
        return False
    below = [text for row in rest[:5] for cell in row if is_number(text := cell_text(cell).strip())]
    if is_unnamed(tidy(first[0])):
        return True
    if not all(text.lstrip("-").isdecimal() for text in below):
        return len(cells) > 2 and (cells[0] == "0" or len(cells) > 4)
    return len(cells) >= 8 and below[: len(cells)] != _run(int(below[0]) if below else 0, len(cells))


def _run(start: int, count: int) -> list[str]:
    return [str(number) for number in range(start, start + count)]


def _names(row: Row, body: list[str], width: int) -> list[str]:
    names = [" ".join(cell_text(cell).replace("\ufeff", "").split()) for cell in row]
    if names[0] in ("#", "%") and len(names) > width:  # numpy.savetxt writes its header as a comment
        del names[0]
    names[0] = names[0].removeprefix("# ")
    if len(names) == width - 1 and any(kinds[-1] != _BLANK for kinds in body):  # R's row names have no title
        names.insert(0, "")
    while len(names) > width and not names[-1]:
        names.pop()
    return names + [""] * (width - len(names))

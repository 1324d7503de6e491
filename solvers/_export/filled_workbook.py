"""The user's table as an Excel workbook.

Cells are spliced into the XML of their own workbook, and all its other parts are copied. A library that loads
and saves a workbook drops its charts and pivot tables, and the values of its formulas.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr

import xlsxwriter
from python_calamine import CalamineWorkbook, SheetTypeEnum
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from .._core import ShiftlensError
from .filled_table import Columns, Filled, cell_as_text, fits_a_sheet, is_blank

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
_TOO_LARGE = "The table is too large for an Excel sheet. Write .csv or .parquet instead."
_TIME_FORMATS = (
    (datetime, "yyyy-mm-dd hh:mm:ss"),
    (date, "yyyy-mm-dd"),
    (time, "hh:mm:ss"),
    (timedelta, "[h]:mm:ss"),
)
_ROW = re.compile(r"<(\w+:|)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_CELL = re.compile(r"<(\w+:|)c\b([^>]*?)(?:/>|>(.*?)</\1c>)", re.DOTALL)
_PLACE, _STYLE = re.compile(r"""\br=["'](\w+)"""), re.compile(r"""\ss=["']\d+["']""")
_RANGE = re.compile(r'(<(?:\w+:)?(dimension|autoFilter|table)\b[^>]*?\bref=")([A-Z]+\d+):([A-Z]+)(\d+)"')
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class _Exact(float):
    """XlsxWriter would write 16 digits, and a float has up to 17."""

    def __format__(self, _: str) -> str:
        return float.__repr__(self)


def write_workbook(columns: Columns, path: Path) -> None:
    rows = zip(*(cells for _, cells in columns), strict=True)
    path.write_bytes(_new_workbook({"Sheet1": [[name for name, _ in columns], *rows]}, frozen_rows=1))


def _new_workbook(sheets: Mapping[str, Sequence[Sequence[Any]]], frozen_rows: int = 0) -> bytes:
    """In memory, so that a full disk is met in one place."""
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        formats = [(kind, book.add_format({"num_format": shown})) for kind, shown in _TIME_FORMATS]
        for name, rows in sheets.items():
            if len(rows) > _MOST_ROWS or max(map(len, rows), default=0) > _MOST_COLUMNS:
                raise ShiftlensError(_TOO_LARGE)
            sheet = book.add_worksheet(re.sub(r"[][:*?/\\]", " ", name)[:31])
            if frozen_rows:
                sheet.freeze_panes(frozen_rows, 0)
            for row, cells in enumerate(rows):
                for at, cell in enumerate(cells):
                    _write_cell(sheet, row, at, cell, formats)
    return stream.getvalue()


def _write_cell(sheet: Any, row: int, at: int, cell: Any, formats: Iterable[tuple[type, Any]]) -> None:
    if is_blank(cell) or (isinstance(cell, str) and not cell):
        return
    if isinstance(cell, bool):
        sheet.write_boolean(row, at, cell)
    elif not fits_a_sheet(cell):
        if len(text := cell_as_text(cell)) > _MOST_CHARACTERS:
            raise ShiftlensError(
                f"Row {row:,} has a cell that is too long for Excel. Write .csv or .parquet."
            )
        sheet.write_string(row, at, text)
    elif shown := next((own for kind, own in formats if isinstance(cell, kind)), None):
        sheet.write_datetime(row, at, cell, shown)
    else:
        sheet.write_number(row, at, _Exact(cell) if isinstance(cell, float) else cell)


def write_workbook_in_place(source: Path, sheets: Sequence[Filled], path: Path) -> list[str]:
    """Returns what the user must know of the copy."""
    content, notes = source.read_bytes(), []
    if not _is_xlsx(content):
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            names = [own.name for own in book.sheets_metadata if own.typ == SheetTypeEnum.WorkSheet]
            content = _new_workbook({name: book.get_sheet_by_name(name).to_python(False) for name in names})
        notes.append(
            f"It has the values of every sheet. To keep formulas and formats, save {source.name} as .xlsx."
        )
    archive, parts = zipfile.ZipFile(io.BytesIO(content)), {}
    book_part = next(part for kind, part in _related(archive, "").values() if kind == "officeDocument")
    related = _related(archive, book_part)
    places = {
        sheet.get("name"): related[next(own for key, own in sheet.items() if key.endswith("}id"))][1]
        for sheet in ElementTree.fromstring(archive.read(book_part)).iterfind(".//{*}sheet")
    }
    for filled in sheets:
        part = places[filled.own.header.sheet]
        parts[part], start = _with_cells(archive.read(part).decode(), filled)
        if not filled.own.written.header_line and filled.added:
            notes.append(f"From column {xl_col_to_name(start)} on stand: {', '.join(filled.added)}.")
        for kind, table in _related(archive, part).values():
            if kind == "table":
                parts[table] = _with_table_columns(archive.read(table).decode(), filled, start)
    is_recalculated = any(filled.replaced for filled in sheets)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in archive.namelist():
            data = parts[name].encode() if name in parts else archive.read(name)
            if is_recalculated and name.endswith("/calcChain.xml"):  # it may list a formula that is gone
                continue
            if is_recalculated and name.endswith((".rels", "[Content_Types].xml")):
                data = re.sub(rb"<[^<>]*calcChain\.xml[^<>]*/>", b"", data)
            if is_recalculated and name == book_part and b"fullCalcOnLoad" not in data:
                data = re.sub(rb"<((?:\w+:)?calcPr)\b", rb'<\1 fullCalcOnLoad="1"', data)
            copy.writestr(name, data)
    return notes


def _is_xlsx(content: bytes) -> bool:
    if not content.startswith(b"PK"):
        return False
    archive = zipfile.ZipFile(io.BytesIO(content))
    kinds = "[Content_Types].xml"
    return kinds in archive.namelist() and b"spreadsheetml.sheet.main+xml" in archive.read(kinds)


def _related(archive: zipfile.ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """By id, the kind and the name of each part that ``part`` refers to."""
    folder, name = posixpath.split(part)
    if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in archive.namelist():
        return {}
    return {
        own.attrib["Id"]: (
            posixpath.basename(own.attrib["Type"]),
            posixpath.normpath(posixpath.join(folder, own.attrib["Target"])).lstrip("/"),
        )
        for own in ElementTree.fromstring(archive.read(listing))
    }


def _cells_of(row: str) -> dict[int, re.Match[str]]:
    cells, at = {}, -1
    for cell in _CELL.finditer(row):
        at = xl_cell_to_rowcol(place[1])[1] if (place := _PLACE.search(cell[2])) else at + 1
        cells[at] = cell
    return cells


def _with_cells(sheet: str, filled: Filled) -> tuple[str, int]:
    """The sheet's XML, and the first column that was added."""
    written, found, line = filled.own.written, {}, 0
    assert written.lines is not None
    rows: dict[int, int | None] = {line: row for row, line in enumerate(written.lines.tolist())}
    rows[written.header_line] = None
    for match in _ROW.finditer(sheet):
        line = int(place[1]) if (place := _PLACE.search(match[2])) else line + 1
        if line in rows:
            found[line] = match
    start = 1 + max(at for own in found.values() for at, cell in _cells_of(own[3] or "").items() if cell[3])
    if start + len(filled.added) > _MOST_COLUMNS:
        raise ShiftlensError(_TOO_LARGE)

    pieces, end = [], 0
    for line, match in found.items():
        prefix, row, cells = match[1], rows[line], _cells_of(match[3] or "")
        if row is None:
            new = dict(enumerate(filled.added, start))
        else:
            new = {start + at: own[row] for at, own in enumerate(filled.added.values())}
            new |= {written.first_column + at: own[row] for at, own in filled.replaced.items()}
        texts = {at: cell[0] for at, cell in cells.items()}
        for at, value in new.items():
            like = cells.get(start - 1 if row is None else at)
            # Other cells may take their formula from this one.
            if not is_blank(value) and not (like and row is not None and " ref=" in (like[3] or "")):
                style = _STYLE.search(like[2]) if like else None
                texts[at] = _cell_xml(prefix, f"{xl_col_to_name(at)}{line}", style[0] if style else "", value)
        attributes = re.sub(r'\sspans="[^"]*"', "", match[2])
        cells_xml = "".join(texts[at] for at in sorted(texts))
        pieces += [sheet[end : match.start()], f"<{prefix}row{attributes}>{cells_xml}</{prefix}row>"]
        end = match.end()
    return _widened("".join([*pieces, sheet[end:]]), filled, start), start


def _cell_xml(prefix: str, place: str, style: str, value: Any) -> str:
    if isinstance(value, int | float) and fits_a_sheet(value):
        kind, inner = "b" if isinstance(value, bool) else "n", f"<{prefix}v>{value + 0!r}</{prefix}v>"
    else:
        text = _UNWRITABLE.sub(lambda mark: f"_x{ord(mark[0]):04X}_", escape(cell_as_text(value)))
        kind, inner = (
            "inlineStr",
            f'<{prefix}is><{prefix}t xml:space="preserve">{text}</{prefix}t></{prefix}is>',
        )
    return f'<{prefix}c r="{place}"{style} t="{kind}">{inner}</{prefix}c>'


def _widened(xml: str, filled: Filled, start: int) -> str:
    """A filter or a table takes the new columns in, or sorting by it would part them from their rows."""

    def wider(match: re.Match[str]) -> str:
        top, last = xl_cell_to_rowcol(match[3])[0] + 1, xl_cell_to_rowcol(f"{match[4]}1")[1]
        if match[2] == "dimension" or (top == filled.own.written.header_line and last == start - 1):
            last = max(last, start + len(filled.added) - 1)
        return f'{match[1]}{match[3]}:{xl_col_to_name(last)}{match[5]}"'

    return _RANGE.sub(wider, xml)


def _with_table_columns(table: str, filled: Filled, start: int) -> str:
    wider = _widened(table, filled, start)
    columns = re.search(r'<(\w+:|)tableColumns count="(\d+)">(.*)</\1tableColumns>', wider, re.DOTALL)
    if wider == table or columns is None:
        return table
    prefix, last = columns[1], max(map(int, re.findall(r'tableColumn\b[^>]*?\bid="(\d+)"', columns[3])))
    added = "".join(
        f'<{prefix}tableColumn id="{at}" name={quoteattr(name)}/>'
        for at, name in enumerate(filled.added, last + 1)
    )
    opening = f'<{prefix}tableColumns count="{int(columns[2]) + len(filled.added)}">'
    return wider.replace(columns[0], f"{opening}{columns[3]}{added}</{prefix}tableColumns>")

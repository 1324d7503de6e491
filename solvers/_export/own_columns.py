"""Writing the user's own table with columns added. Each value goes to the row that it was made for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .._core import UNFOUND, Domain, ShiftlensError, counted, folded, replacing, row_numbers
from .._reading import OwnTable, own_table, places_in_file
from .filled_table import Columns, Filled, stacked
from .filled_text import write_text, write_text_in_place

OWN_TABLE_KINDS = {
    ".csv": "CSV table",
    ".xlsx": "Excel workbook",
    ".parquet": "Parquet table",
    ".h5ad": "AnnData",
}


@dataclass(frozen=True, eq=False)
class Additions:
    """Its arrays have a value for each of ``rows``, which index ``domain``."""

    domain: Domain
    rows: np.ndarray
    columns: Mapping[str, np.ndarray]
    features: Mapping[int, np.ndarray] = field(default_factory=dict)
    """By the index of a feature, its values, with NaN for a gap."""
    changed: frozenset[int] = frozenset()
    """The features whose cells in the table give way to those."""

    @property
    def table(self) -> tuple[Path | None, str]:
        header = self.domain.provenance.header
        return (header.file, header.sheet) if header else (None, "")


Embedding = Callable[[], Sequence[tuple[Domain, np.ndarray, np.ndarray]]]
"""Gives some domains, some of their rows, and those rows in one space."""


def check_own_table_name(path: Path | None, domains: Iterable[Domain] = ()) -> None:
    """With the ``domains`` that it is to hold, also whether they can be written so."""
    if path is not None and path.suffix.lower() not in OWN_TABLE_KINDS:
        kinds = ", ".join(OWN_TABLE_KINDS)
        raise ShiftlensError(f"The table's name must end in {kinds}, and {path.name} does not.")
    if path is not None and path.suffix.lower() == ".h5ad" and (domains := list(domains)):
        _anndata_file(domains)


def own_table_kinds(domains: Iterable[Domain]) -> dict[str, str]:
    """Those that can hold ``domains``, with their file's own first."""
    files = {own.provenance.header and own.provenance.header.file for own in domains}
    suffix = file.suffix.lower() if len(files) == 1 and (file := files.pop()) else ""
    kinds = [kind for kind in OWN_TABLE_KINDS if kind != ".h5ad" or kind == suffix]
    return {kind: OWN_TABLE_KINDS[kind] for kind in sorted(kinds, key=lambda kind: kind != suffix)}


def write_own_table(parts: Sequence[Additions], path: Path, embedding: Embedding = tuple) -> list[str]:
    """Every row and column of the domains' file, in its order. Rows that were not predicted get blanks.

    Several tables are put one under the other, unless they are sheets of a workbook that stays one. Data that
    was not read from a table is named by domain and row. Returns what the user must know of the file.
    """
    check_own_table_name(path)
    kind, groups, notes = path.suffix.lower(), {}, []
    for part, places in zip(parts, places_in_file([part.domain for part in parts]), strict=True):
        groups.setdefault(part.table, []).append((part, places[part.rows]))
        if lost := int(np.sum(places[part.rows] == UNFOUND)):
            notes.append(f"{counted(lost, 'row')} of {part.domain.name} changed or went since it was read.")
    if kind == ".h5ad":
        _write_anndata([one for group in groups.values() for one in group], embedding, path)
        return notes
    tables = [own_table(group[0][0].domain) for group in groups.values()]
    files, sheets = zip(*groups, strict=True)
    is_workbook = kind == ".xlsx" and len(set(files)) == 1 and all(sheets) and None not in tables
    taken = [name for own in tables if own for name in own.names]
    is_stacked = len(tables) > 1 and not is_workbook
    pieces: list[Filled | Columns] = []
    for own, group in zip(tables, groups.values(), strict=True):
        if own is None:
            pieces += [_named_rows(part) for part, _ in group]
        else:
            pieces.append(_filled(own, group, taken, names_domain=is_stacked))
    filled = [piece for piece in pieces if isinstance(piece, Filled)]

    def columns(*, typed: bool, decimal: str = ".") -> Columns:
        return stacked(
            [own.columns(typed=typed, decimal=decimal) if isinstance(own, Filled) else own for own in pieces]
        )

    with replacing(path) as scratch:
        if kind == ".csv" and len(pieces) == len(filled) == 1 and filled[0].own.written.records:
            write_text_in_place(filled[0], scratch)
        elif kind == ".csv":
            delimiter, decimal = (filled[0].own.delimiter, filled[0].own.decimal) if filled else (",", ".")
            write_text(columns(typed=False, decimal=decimal), scratch, delimiter.replace(" ", ","), decimal)
        elif kind == ".xlsx":
            from .filled_workbook import write_workbook, write_workbook_in_place  # slow to import

            if is_workbook:
                notes += write_workbook_in_place(files[0], filled, scratch)
            else:
                write_workbook(columns(typed=True), scratch)
        else:
            from .filled_parquet import (  # slow to import
                have_one_schema,
                write_parquet,
                write_parquet_in_place,
            )

            if len(filled) == len(pieces) and have_one_schema(filled):
                write_parquet_in_place(filled, scratch)
            else:
                write_parquet(columns(typed=True), scratch)
    return notes


_Placed = tuple[Additions, np.ndarray]
"""With the index in its table of each of its rows."""


def _spread(columns: dict, key: object, values: np.ndarray, places: np.ndarray, count: int) -> None:
    cells = columns.setdefault(key, np.full(count, None))
    kept = (places != UNFOUND) & (values == values)
    cells[places[kept]] = values[kept].tolist()


def _filled(own: OwnTable, group: Sequence[_Placed], taken: list[str], *, names_domain: bool) -> Filled:
    added, replaced = {}, {}
    for part, places in group:
        columns = {"domain": np.full(len(places), part.domain.name)} if names_domain else {}
        columns |= part.columns
        features = own.feature_places(part.domain) if part.features else []
        for at, values in part.features.items():
            if features[at] is None:
                columns[_feature_name(part.domain, at)] = values
            elif at in part.changed:
                _spread(replaced, features[at], values, places, len(own))
        for name, values in columns.items():
            _spread(added, name, values, places, len(own))
    names = set(map(folded, taken))
    return Filled(own, {_unused(name, names): cells for name, cells in added.items()}, replaced)


def _feature_name(domain: Domain, at: int) -> str:
    return f"feature_{at + 1}" if domain.feature_names is None else str(domain.feature_names[at])


def _named_rows(part: Additions) -> Columns:
    domain = part.domain
    columns = {"domain": np.full(len(part.rows), domain.name), "row": row_numbers(domain)[part.rows]}
    if domain.row_names is not None:
        columns["name"] = np.asarray(domain.row_names)[part.rows]
    if domain.y is not None:
        columns["label"] = domain.y[part.rows]
    features = [(_feature_name(domain, at), values) for at, values in part.features.items()]
    return [(name, cells.tolist()) for name, cells in (*columns.items(), *features, *part.columns.items())]


def _unused(name: str, taken: set[str]) -> str:
    while folded(name) in taken:
        name = f"shiftlens_{name}"
    return name


def _anndata_file(domains: Sequence[Domain]) -> Path:
    from .filled_anndata import cell_count, is_anndata  # slow to import

    files = {own.provenance.header and own.provenance.header.file for own in domains}
    if len(files) > 1 or (file := files.pop()) is None or not file.is_file() or not is_anndata(file):
        raise ShiftlensError(
            "An .h5ad table is a copy of the one AnnData file that holds the target, and there is no such "
            "file. Write .csv, .xlsx or .parquet instead."
        )
    cell_count(file)
    return file


def _write_anndata(group: Sequence[_Placed], embedding: Embedding, path: Path) -> None:
    from .filled_anndata import cell_count, write_anndata  # slow to import

    file, columns, points = _anndata_file([part.domain for part, _ in group]), {}, None
    count = cell_count(file)
    for part, places in group:
        for name, values in part.columns.items():
            _spread(columns, name, values, places, count)
    inside = [own for own in embedding() if Additions(own[0], own[1], {}).table[0] == file]
    for (_, rows, X), places in zip(inside, places_in_file([own[0] for own in inside]), strict=True):
        points = np.full((count, X.shape[1]), np.nan) if points is None else points
        kept = places[rows] != UNFOUND
        points[places[rows][kept]] = X[kept]
    with replacing(path) as scratch:
        write_anndata(
            file, columns, points, lambda name, taken: _unused(name, set(map(folded, taken))), scratch
        )

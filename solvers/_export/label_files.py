"""Files of labels for some rows: to fill in, to keep, and to read back. They are a person's work."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .._core import (
    FINGERPRINT,
    UNFOUND,
    Domain,
    Progress,
    ShiftlensError,
    class_key,
    counted,
    folded,
    is_labelled,
    recorded_column,
    replacing,
    row_keys,
    silent,
    spreadsheet_text,
    write_table,
)
from .._reading import own_table, places_in_file
from .filled_table import Columns, cell_as_text, plain_cells, stacked
from .filled_text import write_text

_MOST_COLUMNS = 100
_LARGEST_BYTES = 5_000_000
"""Of a file that someone could have labelled row by row."""


def refuse_replacing_labels(path: Path, *, is_for_labels: bool) -> None:
    """Rows to label replace no file with a label in it. Other outputs spare those made for labels."""
    from .._reading import labels_held  # slow to import

    size = path.stat().st_size if path.is_file() else 0
    if not size or not (
        is_for_labels or (size < _LARGEST_BYTES and path.suffix.lower() in (".csv", ".xlsx"))
    ):
        return
    if (held := labels_held(path)) is None:
        with path.open("rb") as stream:
            heading = stream.readline(1 << 16).replace(b"\0", b"").lower()
            holds = (
                b"label" in heading and (is_for_labels or FINGERPRINT.encode() in heading) and stream.read(1)
            )
        what = "may hold labels"
    else:
        names, labels = held
        is_made_for_them = FINGERPRINT in names or (names[:1] == ["row"] and "prediction" not in names)
        holds = (labels or (is_made_for_them and "label" not in names)) and (
            is_for_labels or is_made_for_them
        )
        what = f"holds {counted(len(labels), 'label')}" if labels else "may hold labels"
    if holds:
        raise ShiftlensError(f"{path} {what}, and is never replaced. Write to another file, or move it away.")


def _identity(domain: Domain, rows: np.ndarray) -> tuple[Columns, Columns]:
    """The columns that name each row, and the one by which its values are known again."""
    keys, header = row_keys(domain, rows), domain.provenance.header
    columns: Columns = [("row", [key.number for key in keys])]
    if domain.row_names is not None:
        name = (header and header.id_column) or "id"
        is_taken = folded(name) in ("row", "label", "domain") or name.startswith(("column ", "Unnamed"))
        columns.append(("id" if is_taken else name, [key.name for key in keys]))
    return columns, [(FINGERPRINT, [key.fingerprint for key in keys])]


def write_labels(domain: Domain, labels: Mapping[int, Any], path: Path) -> None:
    """``labels`` are by index into ``domain``. They replace a file only if they include all that it holds."""
    if not _includes(labels, domain, path):
        refuse_replacing_labels(path, is_for_labels=True)
    naming, fingerprint = _identity(domain, np.array(list(labels), int))
    _write([*naming, ("label", list(labels.values())), *fingerprint], path)


def _includes(labels: Mapping[int, Any], domain: Domain, path: Path) -> bool:
    from .._reading import labels_held  # slow to import

    try:
        earlier = read_labels(path, domain, silent)[0]
    except ShiftlensError:
        return False
    held = labels_held(path)
    is_all = held is not None and len(held[1]) == len(earlier)
    return is_all and all(
        row in labels and class_key(labels[row]) == class_key(own) for row, own in earlier.items()
    )


def write_rows_to_label(wanted: Sequence[tuple[Domain, Sequence[int] | np.ndarray]], path: Path) -> None:
    """Rows of each domain, with an empty label beside their values. A prediction would sway a person."""
    refuse_replacing_labels(path, is_for_labels=True)
    tables, fingerprints = [], []
    for domain, given in wanted:
        rows = np.array(given, int)
        naming, fingerprint = _identity(domain, rows)
        columns = [("domain", [domain.name] * len(rows))] if len(wanted) > 1 else []
        columns += [*naming, ("label", [None] * len(rows))]
        taken = {"domain", FINGERPRINT, *(folded(name) for name, _ in columns)}
        shown = _shown(domain, rows).items()
        tables.append(
            columns + [(f"{name} (value)" if folded(name) in taken else name, own) for name, own in shown]
        )
        fingerprints.append(fingerprint)
    _write(stacked(tables) + stacked(fingerprints), path)


def _shown(domain: Domain, rows: np.ndarray) -> dict[str, list[Any]]:
    """The times, categories, media and features, as the user's own table spells them."""
    known = domain.provenance
    columns = {**(known.times.columns if known.times else {}), **known.categorical}
    shown = {name: column[rows].tolist() for name, column in columns.items()}
    features = domain.feature_names if known.encoding is None and domain.X.shape[1] <= _MOST_COLUMNS else None
    for at, name in enumerate((features or ())[: domain.X.shape[1] - len(known.indicators)]):
        values = recorded_column(domain, at)[rows].astype(np.result_type(domain.X.dtype, np.float32))
        shown[str(name)] = [float(str(value)) for value in values]
    if shown and (own := own_table(domain)) is not None:
        places = places_in_file([domain])[0][rows]
        numeric = set(map(str, features or ()))
        for name in shown if (places != UNFOUND).all() else ():
            if (at := own.place(name)) is not None:
                cells = plain_cells(own.written.columns[at].take(places))
                if name in numeric and own.decimal != ".":
                    cells = [cell and cell_as_text(cell).replace(".", "").replace(",", ".") for cell in cells]
                shown[name] = cells
    if known.media is not None:
        return {known.media.kind: known.media.items[rows].tolist(), **shown}
    return shown


def _write(columns: Columns, path: Path) -> None:
    if path.suffix.lower() == ".csv":
        with replacing(path) as scratch:
            write_text(columns, scratch)
        return
    plain = {
        name: [cell if isinstance(cell, int | float | None) else cell_as_text(cell) for cell in cells]
        for name, cells in columns
    }
    write_table({name: np.array(cells, object) for name, cells in plain.items()}, path)


def read_labels(
    path: Path, domain: Domain, progress: Progress, *, targets: Sequence[Domain] = ()
) -> tuple[dict[int, Any], list[str]]:
    """By index into ``domain``, and notes on what did not match.

    If it is one of several ``targets``, the file's column "domain" picks its rows, and there may be none.
    """
    from .._reading import labels_from_file  # slow to import

    labels, notes = labels_from_file(path, domain, progress, others=targets)
    rows = np.flatnonzero(is_labelled(labels))
    if not len(rows) and len(targets) < 2:
        raise ShiftlensError(" ".join([f"{path.name} has no label for any row of {domain.name}.", *notes]))
    return dict(zip(rows.tolist(), map(_as_typed, labels[rows].tolist()), strict=True)), notes


def _as_typed(label: Any) -> Any:
    """Without the apostrophe that an export puts before text such as =1+1."""
    return label[1:] if isinstance(label, str) and label == spreadsheet_text(label[1:]) else label

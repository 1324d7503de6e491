"""Files of labels for some rows: to fill in, to keep, and to read back."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from .._core import (
    Domain,
    Progress,
    ShiftlensError,
    folded,
    is_labelled,
    row_numbers,
    spreadsheet_text,
    write_table,
)
from .._reading import labels_from_file

_MOST_COLUMNS = 100


def _identity(domain: Domain, rows: np.ndarray) -> dict[str, np.ndarray]:
    columns = {"row": row_numbers(domain)[rows]}
    if domain.row_names is not None:
        columns[(domain.provenance.header and domain.provenance.header.id_column) or "id"] = np.asarray(
            domain.row_names
        )[rows]
    return columns


def write_labels(domain: Domain, labels: Mapping[int, Any], path: Path) -> None:
    """``labels`` are by index into ``domain``."""
    rows = np.array(list(labels), int)
    write_table(_identity(domain, rows) | {"label": np.array(list(labels.values()), object)}, path)


def write_rows_to_label(domain: Domain, rows: Sequence[int] | np.ndarray, path: Path) -> None:
    """An empty label beside what a person needs to fill it in. A prediction would sway them."""
    rows = np.array(rows, int)
    columns = _identity(domain, rows) | {"label": np.full(len(rows), None)}
    shown = {name: column[rows] for name, column in domain.provenance.categorical.items()}
    if domain.provenance.media is not None:
        shown[domain.provenance.media.kind] = domain.provenance.media.items[rows]
    if (
        domain.provenance.encoding is None
        and domain.feature_names is not None
        and domain.X.shape[1] <= _MOST_COLUMNS
    ):
        X = domain.X[rows]
        values = np.array(X.toarray() if sparse.issparse(X) else X, object)
        if domain.provenance.gaps is not None:
            values[domain.provenance.gaps[rows].toarray()] = None
        shown |= dict(zip(map(str, domain.feature_names), values.T, strict=True))
    taken = set(map(folded, [*columns, "domain"]))
    write_table(
        columns | {f"{name} (value)" if folded(name) in taken else name: own for name, own in shown.items()},
        path,
    )


def read_labels(path: Path, domain: Domain, progress: Progress) -> tuple[dict[int, Any], list[str]]:
    """By index into ``domain``, and notes on what did not match."""
    labels, notes = labels_from_file(path, domain, progress)
    rows = np.flatnonzero(is_labelled(labels))
    if not len(rows):
        raise ShiftlensError(f"{path.name} has no label for any row of {domain.name}.")
    return dict(zip(rows.tolist(), map(_as_typed, labels[rows].tolist()), strict=True)), notes


def _as_typed(label: Any) -> Any:
    """Without the apostrophe that an export puts before text such as =1+1."""
    return label[1:] if isinstance(label, str) and label == spreadsheet_text(label[1:]) else label

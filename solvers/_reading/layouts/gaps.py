"""Missing and infinite values: where they are, and dropping or filling them."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
from scipy import sparse

from ..._core import Domain, counted, listed, take_columns
from ..job import Job
from ..options import GapsOverTime, NeedsChoice
from ..role import Role
from .parts import Part

_FEWEST_TO_BE_EMPTY = 5


def rows_with_gaps(job: Job, X: Any) -> np.ndarray:
    bad = np.zeros(X.shape[0], bool)
    if X.dtype.kind != "f":
        return bad
    if sparse.issparse(X):
        bad[np.searchsorted(X.indptr, np.flatnonzero(~np.isfinite(X.data)), side="right") - 1] = True
        return bad
    job.tick()
    with np.errstate(all="ignore"):  # a gap survives a sum, and so does little else
        suspects = np.flatnonzero(~np.isfinite(X @ np.ones(X.shape[1], X.dtype)))
    bad[suspects] = ~np.isfinite(X[suspects]).all(axis=1)
    return bad


def empty_columns(X: Any, bad: np.ndarray, members: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """By domain, True for each column that is blank throughout it, as it could be in a file of its own.

    Those are no gaps, so ``bad`` is mended, and ``X`` gets zeros there.
    """
    found = {}
    for name, rows in () if sparse.issparse(X) else members.items():
        if len(rows) >= _FEWEST_TO_BE_EMPTY and bad[rows].all():
            blank = np.isnan(X[rows]).all(axis=0)
            if blank.any() and not blank.all():
                found[name], X[np.ix_(rows, blank)] = blank, 0
                bad[rows] = ~np.isfinite(X[rows]).all(axis=1)
    return found


def without_empty(job: Job, domain: Domain, blank: np.ndarray) -> Domain:
    names, header = tuple(compress(domain.feature_names or (), blank)), domain.provenance.header
    job.note(f"Empty throughout {domain.name}: {listed(names)}.")
    domain = take_columns(domain, np.flatnonzero(~blank))
    header = header and replace(
        header, empty=header.empty + names, others=header.others + names, features=domain.feature_names or ()
    )
    return replace(domain, provenance=replace(domain.provenance, header=header))


def ask_about_gaps(part: Part, X: Any, bad: np.ndarray) -> NeedsChoice:
    table = part.matrix.table
    row = int(bad.argmax())
    values = X[[row]].toarray()[0] if sparse.issparse(X) else X[row]
    feature = int(np.isfinite(values).argmin())
    column = part.columns[feature]
    written = table.texts[column][row] if column in table.texts else None
    what = "an infinite value" if np.isinf(values[feature]) else "a missing value"
    what = f"{written[:40]!r}, which is not a number," if written and np.isnan(values[feature]) else what
    line = f" (line {table.lines[row]})" if table.lines is not None and table.lines[row] != row + 1 else ""
    others = int(bad.sum()) - 1
    more = f", and gaps in {counted(others, 'more row')}" if others else ""
    question = (GapsOverTime if Role.TIME in part.roles.values() else NeedsChoice)(
        f"{table.owner} has {what} in row {row + 1}{line}, {table.describe(column)}{more}.",
        "missing",
        {f"Drop {counted(others + 1, 'row')}": "drop", "Impute each column's median": "impute"},
    )
    question.column = table.name(column) if table.names else ""
    return question


def imputed(job: Job, X: Any, bad: np.ndarray) -> tuple[Any, Any]:
    """``X``, changed in place, with each gap set to its column's median (0 if it has none); and the gaps."""
    if sparse.issparse(X):
        gaps = ~np.isfinite(X.data)
        filled = sparse.csr_array((gaps, X.indices, X.indptr), X.shape, copy=True)
        filled.eliminate_zeros()
        by_column = X.tocsc()
        for at in np.unique(X.indices[gaps]):
            X.data[gaps & (X.indices == at)] = _median(by_column[:, [at]].toarray())
        return X, filled
    rows, columns = np.nonzero(~np.isfinite(X[bad]))
    for at in np.unique(columns):
        job.tick()
        X[~np.isfinite(X[:, at]), at] = _median(X[:, at])
    return X, sparse.csr_array((np.ones(len(rows), bool), (np.flatnonzero(bad)[rows], columns)), X.shape)


def _median(values: np.ndarray) -> float:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else 0.0

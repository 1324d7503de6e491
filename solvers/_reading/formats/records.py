"""Named columns of any NumPy type, as a table."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..._core import folded, listed, text_of
from ..job import Job
from ..options import NotInFile
from ..table import Table, Variables
from .numbers import Notation, tidy

_EXACT_IN_A_FLOAT = 10**15


def records_table(owner: str, records: np.ndarray) -> Table:
    """An array with named fields."""
    records = records.reshape(-1)
    return columns_table(owner, ((name, records[name]) for name in records.dtype.names or ()))


def columns_table(owner: str, columns: Iterable[tuple[str, np.ndarray]]) -> Table:
    """A column may hold numbers, a vector a row, or text with None for blank."""
    names, blocks, texts = [], [], {}
    for name, values in columns:
        block = values.reshape(len(values), -1)
        if block.dtype.kind not in "biuf":
            cells = [tidy(text) or None for text in strings(block[:, 0])]
            numbers = {cell: Notation().number(cell) for cell in set(cells)}
            texts[len(names)], block = np.array(cells, object), np.array([[numbers[cell]] for cell in cells])
        elif block.shape[1] == 1 and (digits := long_digits(block[:, 0])) is not None:
            texts[len(names)] = digits
        blocks.append(block)
        names += [name] if block.shape[1] == 1 else [f"{name} {at}" for at in range(block.shape[1])]
    return Table(owner, np.hstack(blocks, dtype=float), names, texts)


def long_digits(values: np.ndarray) -> np.ndarray | None:
    """Whole numbers as text, if a float would spoil any of them."""
    if values.dtype.kind not in "iu" or max(-int(values.min()), int(values.max())) < _EXACT_IN_A_FLOAT:
        return None
    return values.astype(str).astype(object)


def strings(values: np.ndarray) -> list[str]:
    """Text of any of NumPy's kinds, without its padding."""
    items = values.astype(str).tolist() if values.dtype.kind in "Mm" else values.tolist()
    return [
        (text_of(item) if isinstance(item, bytes) else "" if item is None else str(item)).strip()
        for item in items
    ]


def unique_genes(symbols: list[str], ids: list[str]) -> list[str]:
    """A few symbols stand for several genes, and take their ids as well."""
    uses = Counter(symbols)
    return [gene if uses[gene] == 1 else f"{gene} {key}" for gene, key in zip(symbols, ids, strict=True)]


def from_codes(codes: np.ndarray, categories: np.ndarray) -> np.ndarray:
    """The values of a pandas categorical, in which the code -1 is blank."""
    if categories.dtype.kind in "biuf":
        return categories[codes] if codes.min() >= 0 else np.append(categories.astype(float), np.nan)[codes]
    return np.array([*strings(categories), None], object)[codes]


def tables_among(job: Job, variables: Variables) -> list[Table]:
    """A table for each record array, unless the features are in a plain matrix beside them."""
    leaves = dict(_leaves(variables))
    records = {
        name: value
        for name, value in leaves.items()
        if isinstance(value, np.ndarray) and value.dtype.names and value.size
    }
    has_matrix = any(getattr(value, "ndim", 0) > 1 for name, value in leaves.items() if name not in records)
    if not records or (has_matrix and job.options.variable not in records):
        return []
    tables = []
    for name, value in records.items():
        tables.append(records_table(job.name if len(leaves) == 1 else f"{name} in {job.name}", value))
        tables[-1].sheet = name
        beside = {
            key: v
            for key, v in leaves.items()
            if key not in records and getattr(v, "shape", ()) == (value.size,)
        }
        if beside and len(records) == 1:
            tables[-1].about = columns_table(job.name, beside.items())
    return chosen_tables(job, tables)


def _leaves(variables: Variables, prefix: str = "") -> Iterable[tuple[str, Any]]:
    for name, value in variables.items():
        yield from _leaves(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]


def chosen_tables(job: Job, tables: list[Table]) -> list[Table]:
    """All of a container's tables, or the one that the option ``variable`` names."""
    names = job.contents.matrices = [table.sheet for table in tables]
    if (wanted := job.options.variable) is None:
        return tables
    if not (chosen := [table for table in tables if folded(table.sheet) == folded(wanted.strip("/"))]):
        raise NotInFile(f"{job.name} has no table {wanted!r}. It holds {listed(names)}.", "variable", wanted)
    return chosen

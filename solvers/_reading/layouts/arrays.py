"""Turning nested cells, structs and groups into plain named arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ..formats.records import strings
from ..job import Job
from ..options import NeedsChoice
from ..table import Unreadable, Variables
from ..vocabulary import label_rank


@dataclass(frozen=True, eq=False)
class Array:
    values: Any
    """Numbers, dense or sparse, or a vector of strings. A vector has one axis."""
    stacked: bool = False
    """Built from one cell a sample, so its rows are known to be the samples."""
    was_row: bool = False
    """A vector that was stored as a matrix of one row."""

    @property
    def is_text(self) -> bool:
        return self.values.dtype == object


def flatten(job: Job, variables: Variables, prefix: str = "") -> dict[str, Array]:
    """Every array under the name by which MATLAB would reach it, such as ``train.source{2}``."""
    arrays = {}
    for name, value in _joined({name: _tidy(name, value) for name, value in variables.items()}).items():
        if isinstance(value, Unreadable):
            sentence = f"{prefix}{name} in {job.name} is not loaded: {value.reason}."
            if label_rank(name) is not None and job.options.label is None and job.options.label_file is None:
                raise NeedsChoice(
                    f"{sentence} The features can be read without it.", "label", {"No labels": False}
                )
            job.note(sentence)
        elif isinstance(value, dict):
            arrays |= flatten(job, value, f"{prefix}{name}.")
        elif isinstance(value, list):
            for number, item in enumerate(value, 1):
                arrays |= flatten(job, {f"{name}{{{number}}}": item}, prefix)
        elif 0 not in value.values.shape:
            arrays[prefix + name] = value
    return arrays


def _tidy(name: str, value: Any) -> Any:
    if isinstance(value, Array | Unreadable | dict):
        return value
    if isinstance(value, list):
        return _tidy_cell(name, [_tidy(name, item) for item in value])
    if sparse.issparse(value) and min(value.shape) == 1:
        value = value.toarray()
    if value.dtype.kind in "USO":
        return Array(np.array(strings(value.ravel()), object))
    if value.dtype.kind not in "biuf":
        return Unreadable(f"its values are {'complex' if value.dtype.kind == 'c' else 'not plain numbers'}")
    if sparse.issparse(value):
        return Array(value)
    value = value.astype(value.dtype.newbyteorder("="), copy=False)
    return Array(np.atleast_1d(value.squeeze()), was_row=value.ndim == 2 and len(value) == 1)


def _tidy_cell(name: str, items: list[Any]) -> Any:
    """One vector from a cell of single values, and one matrix from a cell of equal vectors."""
    if not items or not all(isinstance(item, Array) and item.values.ndim == 1 for item in items):
        return items
    filled = [item for item in items if len(item.values)]
    lengths = {len(item.values) for item in filled}
    if lengths == {1}:
        is_text = any(item.is_text for item in filled)
        values = [item.values[0] if len(item.values) else None if is_text else np.nan for item in items]
        return Array(np.array(values, object if is_text else None))
    is_numeric = len(filled) == len(items) and not any(item.is_text for item in items)
    if len(lengths) == 1 and is_numeric and label_rank(name) is None:
        return Array(np.stack([item.values for item in items]), stacked=True)
    return items


def _joined(variables: Variables) -> Variables:
    """Put together a cell that has a matrix for each class, along with the cells that match it."""
    cells = {
        name: [item.values for item in value]
        for name, value in variables.items()
        if isinstance(value, list) and len(value) > 1 and all(isinstance(item, Array) for item in value)
    }
    for name, blocks in cells.items():
        if not all(block.ndim == 2 and not sparse.issparse(block) for block in blocks):
            continue
        is_stacked = all(item.stacked for item in variables[name])
        for turned in [blocks] if is_stacked else [blocks, [block.T for block in blocks]]:
            if len({block.shape[1] for block in turned}) == 1:
                joined = _join_classes(name, turned, variables, cells, is_stacked=is_stacked)
                if joined:
                    return variables | joined
    return variables


def _join_classes(
    name: str,
    blocks: list[np.ndarray],
    variables: Variables,
    cells: dict[str, list[Any]],
    *,
    is_stacked: bool,
) -> Variables:
    shapes = [(len(block),) for block in blocks]
    matching = {other: parts for other, parts in cells.items() if [part.shape for part in parts] == shapes}
    vectors = [value for other, value in variables.items() if label_rank(other) is not None]
    has_flat_labels = any(
        isinstance(vector, Array) and vector.values.shape == (sum(map(len, blocks)),) for vector in vectors
    )
    is_by_class = any(all(len(set(part.tolist())) == 1 for part in parts) for parts in matching.values())
    joined = {other: Array(np.concatenate(parts)) for other, parts in matching.items()}
    if not (has_flat_labels or is_by_class):
        if not is_stacked or any(label_rank(other) is not None for other in matching):
            return {}  # a domain in each cell
        numbers = np.repeat(np.arange(1, len(blocks) + 1), [len(block) for block in blocks])
        joined[f"{name} class"] = Array(numbers)
    return joined | {name: Array(np.concatenate(blocks), stacked=True)}


def label_vector(values: Any) -> np.ndarray | None:
    """A vector as it is, or the classes of a one-hot matrix, counted from 0. Otherwise None."""
    if values.ndim == 1:
        return np.array([value or None for value in values], object) if values.dtype == object else values
    if values.ndim != 2 or min(values.shape) > 10_000:
        return None
    marks = values.toarray() if sparse.issparse(values) else values
    if not np.isin(marks[:50, :50], (0, 1, -1)).all() or not np.isin(marks, (0, 1, -1)).all():
        return None
    for rows in sorted((marks == 1, marks.T == 1), key=len, reverse=True):
        counts = rows.sum(axis=1)
        if counts.max() == 1:
            return rows.argmax(axis=1) if counts.min() else np.where(counts, rows.argmax(axis=1), np.nan)
    return None

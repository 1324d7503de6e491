"""Which of a file's matrices hold features."""

import re
from typing import Any

import numpy as np
from scipy import sparse

from ..._core import counted, folded, listed
from ..job import Job, NoFeatures
from ..options import NeedsChoice, NotInFile
from ..vocabulary import label_rank, names_features, names_index, side, tag, tag_key
from . import vectors as beside
from .arrays import Array
from .label_shapes import is_whole


def variable_named(wanted: Any, names: list[str]) -> str | None:
    matches = [name for name in names if name == wanted]
    matches += [name for name in names if folded(name) == folded(str(wanted).strip("/").replace("/", "."))]
    return matches[0] if matches else None


def choose_matrices(
    job: Job, arrays: dict[str, Array], matrices: dict[str, Array], vectors: beside.Vectors
) -> dict[str, Array]:
    # Samples with a single feature, or a single sample, look like any vector.
    columns = {
        name: _as_matrix(array, vectors)
        for name, array in arrays.items()
        if array.values.ndim == 1 and not array.is_text
    }
    if (wanted := job.options.variable) is not None:
        known = columns | matrices
        if (name := variable_named(wanted, list(known))) is None:
            raise NotInFile(
                f"{job.name} has no matrix {wanted!r}. It holds {_inventory(arrays)}.", "variable", wanted
            )
        return {name: known[name]}
    usable = {name: array for name, array in matrices.items() if _may_be_features(name, array)}
    if not usable and len(matrices) == 1 and _holds_measurements(*matrices.values()):
        usable = matrices  # whatever it is called
    if not usable:
        usable = {
            name: array for name, array in columns.items() if names_features(name) and array.values.size > 1
        }
    if not usable:
        unread = "".join(f" {note}" for note in job.notes)
        raise NoFeatures(f"{job.name} holds no matrix of features, only {_inventory(arrays)}.{unread}")
    chosen = _domains_among(job, usable, vectors)
    if unused := [name for name in usable if name not in chosen]:
        job.note(f"Not read from {job.name}: {listed(unused)}.")
    return {name: usable[name] for name in chosen}


def _as_matrix(vector: Array, vectors: beside.Vectors) -> Array:
    has_fellow = sum(len(other) == len(vector.values) for other in vectors.values()) > 1
    return Array(
        vector.values[None] if vector.was_row and not has_fellow else vector.values[:, None], stacked=True
    )


def _holds_measurements(array: Array) -> bool:
    """Not the row numbers of some trials."""
    return sparse.issparse(array.values) or not is_whole(array.values[:50]) or not array.stacked


def _may_be_features(name: str, array: Array) -> bool:
    """Not labels, and not the row numbers of some trials."""
    if names_features(name):
        return True
    values = array.values
    if names_index(name) or (label_rank(name) is not None and tag(name) != ("target",)):
        return False
    if sparse.issparse(values) or values.ndim != 2 or min(values.shape) < 2 or values.shape[1] < 8:
        return True
    rows = values[:50]
    is_index = is_whole(rows) and rows.min() >= 0 and np.diff(np.sort(rows), axis=1).all()
    return not (is_index and array.stacked)


def _domains_among(job: Job, matrices: dict[str, Array], vectors: beside.Vectors) -> list[str]:
    shapes = {name: array.values.shape for name, array in matrices.items()}
    if len(shapes) == 1:
        return list(shapes)
    label_keys = {
        (tag_key(name), len(values)) for name, values in vectors.items() if label_rank(name) is not None
    }
    paired = [name for name in shapes if any((tag_key(name), size) in label_keys for size in shapes[name])]
    sided = [name for name in shapes if any(map(side, tag(name)))]
    named = [name for name in shapes if names_features(name) or name in sided]
    lengths = {len(values) for values in vectors.values() if beside.is_class_like(values)}
    labelled = [name for name in named or shapes if lengths & set(shapes[name])]
    core = paired or labelled or named or list(shapes)

    def is_companion(name: str) -> bool:
        """An unlabelled domain has the features of a labelled one, but samples of its own."""
        shares_features = any((set(shapes[name]) & set(shapes[other])) - lengths for other in core)
        is_twin = any(shapes[name] == shapes[other] for other in core)
        return (
            name in named and (shares_features or is_twin) and (name in sided or "{" in name or not is_twin)
        )

    chosen = [name for name in shapes if name in core or is_companion(name)]
    is_distinct = len({tag_key(name) for name in chosen}) == len(chosen)
    shared = set.intersection(*(set(shapes[name]) for name in chosen))
    has_own_samples = len({shapes[name] for name in chosen}) > 1 or not lengths
    if len(chosen) == 1 or (is_distinct and (paired or set(chosen) <= set(sided))):
        return chosen
    if is_distinct and shared - lengths and has_own_samples and not _are_views(chosen, shapes):
        return chosen
    sizes = listed(f"{name} ({' x '.join(map(str, shapes[name]))})" for name in chosen)
    raise NeedsChoice(
        f"{job.name} holds several matrices that could be the features: {sizes}.",
        "variable",
        {name: name for name in chosen},
    )


def _are_views(names: list[str], shapes: dict[str, tuple[int, ...]]) -> bool:
    """Whether these differ in width but not in rows, as two descriptions of the same samples do."""
    return len({shapes[name][0] for name in names}) == 1 < len({shapes[name][1:] for name in names})


def _inventory(arrays: dict[str, Array]) -> str:
    cells: dict[str, list[Array]] = {}
    for name, array in arrays.items():
        cells.setdefault(re.sub(r"\{\d+\}", "", name), []).append(array)
    return (
        listed((f"{name} ({_holds(items)})" for name, items in cells.items()), 5)
        or "empty or unreadable variables"
    )


def _holds(items: list[Array]) -> str:
    values = items[0].values
    if items[0].is_text:
        return f"{counted(len(values), 'name')}, such as {values[0][:60]!r}" if values[0] else "text"
    if len(items) > 1 or items[0].stacked:
        count = len(items) if len(items) > 1 else len(values)
        return f"{counted(count, 'list')} of {'indices' if is_whole(values) else 'numbers'}"
    return counted(len(values), "number") if values.ndim == 1 else " x ".join(map(str, values.shape))

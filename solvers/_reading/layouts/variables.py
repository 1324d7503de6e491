"""Putting a file's variables together: each matrix of features with the vectors that describe it."""

from dataclasses import replace

from ..._core import ShiftlensError, listed
from ..job import Job
from ..report import Layout
from ..table import Table, Variables
from ..vocabulary import label_rank, tag, tag_key
from . import vectors as beside
from .arrays import Array, flatten, label_vector
from .matrices import choose_matrices, variable_named
from .orientation import as_rows, orientations, sample_counts
from .parts import Annotations, Matrix


def find_matrices(job: Job, variables: Variables) -> list[Matrix]:
    arrays = flatten(job, variables)
    vectors = {
        name: vector
        for name, array in arrays.items()
        if (array.values.ndim == 1 or label_rank(name) is not None or name == job.options.label)
        and (vector := label_vector(array.values)) is not None
    }
    matrices = {
        name: array for name, array in arrays.items() if array.values.ndim > 1 and name not in vectors
    }
    job.contents.matrices = list(matrices)
    job.contents.vectors = [name for name, vector in vectors.items() if len(vector) > 1]
    chosen = choose_matrices(job, arrays, matrices, vectors)
    labels = _label_names(job, chosen, vectors)
    turned = orientations(job, chosen, {name: len(vectors[labels[name]]) for name in labels})
    names = _part_names(list(chosen), vectors)
    found = []
    for name, array in chosen.items():
        X = as_rows(job, name, array.values, turned=turned[name])
        own = vectors if len(chosen) == 1 else _not_of_others(name, list(chosen), vectors)
        owner = job.name if len(arrays) == 1 else f"{name} in {job.name}"
        layout = Layout("", name if owner != job.name else "", "columns" if turned[name] else "rows")
        table = Table(owner, X, beside.feature_names(X.shape, vectors))
        annotations = _annotations(job, name, X.shape[0], labels.get(name), own, is_alone=len(chosen) == 1)
        if annotations.labels is not None:
            annotations.class_names = beside.class_names(annotations.labels, vectors)
        found.append(Matrix(table, names[name], layout, annotations, is_pure=bool(labels)))
    return found


def _label_names(job: Job, chosen: dict[str, Array], vectors: beside.Vectors) -> dict[str, str]:
    """The label vector of each matrix that has one."""
    shapes = {name: sample_counts(job, array) for name, array in chosen.items()}
    wanted = job.options.label
    if job.options.label_file is None and wanted and (vector := variable_named(wanted, list(vectors))):
        fitting = {name: vector for name in chosen if len(vectors[vector]) in shapes[name]}
        if not fitting:
            sizes = listed(f"{name} has {' or '.join(map(str, shape))}" for name, shape in shapes.items())
            raise ShiftlensError(
                f"In {job.name}, {vector} has {len(vectors[vector])} values, but {sizes} samples."
            )
        return {name: vector for name in fitting if tag_key(name) == tag_key(vector)} or fitting
    if wanted and job.options.label_file is None:
        return {}
    try:
        labels = {
            name: found
            for name in chosen
            if (found := beside.own_labels(name, shapes[name], vectors, job.name))
        }
        for name in chosen:
            free = {
                key: values
                for key, values in _not_of_others(name, list(chosen), vectors).items()
                if key not in labels.values()
            }
            if name not in labels and (found := beside.likely_labels(shapes[name], free, job.name)):
                labels[name] = found
    except ShiftlensError:
        if wanted is None and job.options.label_file is None:
            raise
        return {}  # they would only have shown the orientation
    return labels


def _not_of_others(name: str, matrices: list[str], vectors: beside.Vectors) -> beside.Vectors:
    keys = [tag_key(other) - tag_key(name) for other in matrices]
    return {
        key: values for key, values in vectors.items() if not any(own and own <= tag_key(key) for own in keys)
    }


def _part_names(matrices: list[str], vectors: beside.Vectors) -> dict[str, str]:
    if len(matrices) == 1:
        return {matrices[0]: ""}
    if all("{" in name for name in matrices) and (given := beside.names_of_domains(len(matrices), vectors)):
        return dict(zip(matrices, given, strict=True))
    common = set.intersection(*(set(tag(name)) for name in matrices))
    names = ["_".join(word for word in tag(name) if word not in common) for name in matrices]
    is_usable = all(names) and len(set(names)) == len(names)
    return dict(zip(matrices, names if is_usable else matrices, strict=True))


def _annotations(
    job: Job, matrix: str, rows: int, label: str | None, vectors: beside.Vectors, *, is_alone: bool
) -> Annotations:
    found = Annotations(
        row_names=beside.row_names(matrix, rows, {k: v for k, v in vectors.items() if k != label})
    )
    if label is not None and job.options.label is not False:
        found = replace(found, labels=vectors[label], label_source=f"variable {label}")
    wanted = job.options.domain_column
    if wanted is False or (wanted is None and not is_alone):
        return found
    allowed = vectors
    per_row = beside.domain_vector(rows, vectors)
    if wanted is not None:
        name = variable_named(wanted, list(vectors))
        allowed = {} if name is None else {name: vectors[name]}
        per_row = name if name is not None and len(vectors[name]) == rows else None
    if per_row is not None and per_row != label:
        return replace(
            found, domains=beside.named_rows(vectors[per_row], vectors), domain_source=f"variable {per_row}"
        )
    if cut := beside.cut_by_offsets(rows, allowed, found.labels):
        return replace(
            found, domains=beside.named_rows(cut[1], vectors), domain_source=f"the offsets in {cut[0]}"
        )
    return found

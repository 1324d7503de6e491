"""Labels kept apart from their features, as the Embedding Projector's metadata is."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..._core import ShiftlensError, counted, words
from ..formats.dispatch import read_stored
from ..job import Job
from ..options import ReadOptions
from ..table import Table, Variables, cell_text
from ..vocabulary import label_rank, names_rows, tag_key
from . import roles as rules
from .arrays import flatten, label_vector
from .label_shapes import is_class_codes, is_class_text
from .parts import Annotations

_PACKED = (".gz", ".bz2", ".xz", ".tar")


def stem(path: Path) -> str:
    """The name without its extension, nor that of any packing."""
    name = Path(path.name)
    while name.suffix.lower() in _PACKED:
        name = Path(name.stem)
    return name.name if ".tar" in path.name.lower() else name.stem


def outside_annotations(job: Job, rows: int, row_names: list[str] | None, part: str) -> Annotations:
    """From the label file of the options; otherwise from a neighbour that is named as this file's labels."""
    if job.options.label_file is not None:
        return _from_file(job, job.path.parent / job.options.label_file, rows, row_names)
    for path in [] if part else _neighbours(job.path):
        try:
            found = _from_file(job, path, rows, row_names)
        except ShiftlensError as error:
            job.note(f"{path.name} was not used for labels: {error}")
        else:
            what = "row names" if found.labels is None else "labels"
            job.note(f"The {what} of {job.name} come from {path.name}, which lies beside it.")
            return found
    return Annotations()


def _neighbours(path: Path) -> list[Path]:
    """X_train.npy has y_train.npy, vectors.tsv has metadata.tsv, and dslr.csv has dslr_labels.txt."""

    def names_labels(name: str) -> bool:
        is_label = label_rank(name) is not None and words(name) != ["target"]
        return is_label or not {"meta", "metadata"}.isdisjoint(words(name))

    key = tag_key(stem(path))
    try:
        others = [other for other in path.parent.iterdir() if other != path and names_labels(stem(other))]
    except OSError:  # a folder may let a file be read without letting itself be listed
        return []
    matches = [other for other in others if tag_key(stem(other)) == key and other.is_file()]
    return (
        []
        if names_labels(stem(path))
        else sorted(matches, key=lambda other: (other.suffix != path.suffix, other))
    )


def _from_file(job: Job, path: Path, rows: int, row_names: list[str] | None) -> Annotations:
    column = job.options.label or None if job.options.label_file is not None else None
    inner = Job(path, ReadOptions(label=column), job.progress)
    stored = _read_labels(inner)
    if isinstance(stored, list):
        found = table_annotations(stored[0], rows, row_names, inner.options)
    else:
        vectors = {name: label_vector(array.values) for name, array in flatten(inner, stored).items()}
        fitting = [name for name, vector in vectors.items() if vector is not None and len(vector) == rows]
        fitting = [name for name in fitting if column in (None, name)]
        if not fitting:
            raise ShiftlensError(
                f"{path.name} holds no vector of {counted(rows, 'label')}, one for each sample."
            )
        best = min(fitting, key=lambda name: label_rank(name) is None)
        found = Annotations(labels=vectors[best], label_source=path.name)
    job.other_files.append(path)
    return found


def _read_labels(job: Job) -> Variables | list[Table]:
    """Spaces separate cells only after an id, as in "0001.jpg 3". Otherwise "class 1" is one label."""
    decided = job.contents.decided
    try:
        stored = read_stored(job)
    except ShiftlensError:
        if decided.get("delimiter") != " ":
            raise
    else:
        if decided.get("delimiter") != " " or not isinstance(stored, list):
            return stored
        if len(set(stored[0].strings(0))) == len(stored[0]) > stored[0].line_count / 2:
            return stored
    return read_stored(replace(job, options=ReadOptions(delimiter="\t")))


def table_annotations(
    table: Table, rows: int, row_names: list[str] | None, options: ReadOptions
) -> Annotations:
    """Labels, row names and domains for ``rows`` samples, from a table that describes them."""
    if table.names is None and len(table) == rows + 1 and (table.words(0)[0] or 0 in table.texts):
        table = _with_header(table)
    columns = list(range(table.width))
    domain = rules.domain_column(table, columns) if table.width > 1 else None
    columns = [at for at in columns if at != domain]
    label = table.find(options.label, "label") if options.label else _label_column(table, columns)
    unique = [at for at in columns if at != label and len(set(table.strings(at))) == len(table)]
    key = min(unique, key=lambda at: not names_rows(table.name(at)), default=None)
    order = _order(table, key, rows, row_names)
    found = Annotations()
    if label is not None:
        found.labels = _in_order(table.values(label), order)
        found.label_source = table.owner if table.width == 1 else f"{table.describe(label)} of {table.owner}"
    if key is not None and row_names is None:
        found.row_names = [cell_text(name) for name in _in_order(np.array(table.strings(key), object), order)]
    if domain is not None:
        found.domains = _in_order(np.array(table.strings(domain), object), order)
        found.domain_source = f"{table.describe(domain)} of {table.owner}"
    return found


def _with_header(table: Table) -> Table:
    """Over columns of nothing but text, only the count of rows shows that the first is a header."""
    names = [table.strings(at)[0] for at in range(table.width)]
    texts = {at: cells[1:] for at, cells in table.texts.items()}
    lines = None if table.lines is None else table.lines[1:]
    return replace(table, numbers=table.numbers[1:], names=names, texts=texts, lines=lines)


def _label_column(table: Table, columns: list[int]) -> int | None:
    if (named := rules.named_label(table, columns)) is not None:
        return named
    classes = [
        at
        for at in columns
        if (is_class_text(table.texts[at]) if rules.is_text(table, at) else is_class_codes(table.column(at)))
    ]
    if len(classes) > 1 and not all(rules.same_classes(table, classes[0], at) for at in classes[1:]):
        raise rules.ask_for_label(table, classes)
    if (
        not classes
        and table.width == 1
        and not (rules.is_text(table, 0) and len(set(table.strings(0))) == len(table))
    ):
        return 0
    return classes[0] if classes else None


def _order(table: Table, key: int | None, rows: int, row_names: list[str] | None) -> np.ndarray:
    """For each sample, its row of ``table``; -1 if it has none."""
    if key is not None and row_names is not None:
        position = {name: row for row, name in enumerate(table.strings(key))}
        order = np.array([position.get(name, -1) for name in row_names])
        if np.count_nonzero(order >= 0) >= min(rows, len(table)) or (
            len(table) != rows and (order >= 0).any()
        ):
            return order
    if len(table) == rows:
        return np.arange(rows)
    if table.width == 1 and table.lines is not None and table.line_count == rows + (table.names is not None):
        order = np.full(rows, -1)  # in a single column, a blank line is a blank label
        order[table.lines - 1 - (table.names is not None)] = np.arange(len(table))
        return order
    raise ShiftlensError(f"{table.owner} has {counted(len(table), 'row')}, but there are {rows:,} samples.")


def _in_order(values: np.ndarray, order: np.ndarray) -> np.ndarray:
    if (order >= 0).all():
        return values[order]
    ordered = values[order].astype(object if values.dtype == object else float)
    ordered[order < 0] = None
    return ordered

"""Labels kept apart from their features, as the Embedding Projector's metadata is."""

import re
from dataclasses import replace
from pathlib import Path

from ..._core import ShiftlensError, counted, folded, words
from ..formats.dispatch import read_stored
from ..job import Job
from ..options import Column, NeedsChoice, ReadOptions
from ..report import Contents
from ..table import Table, Variables
from ..vocabulary import label_rank, tag_key
from .arrays import flatten, label_vector
from .descriptions import table_annotations
from .joining import Rows
from .parts import Annotations
from .vectors import named_rows

_QUOTED_LINE = re.compile(r'"[^"]*"(\t|$)')
_PACKED = (".gz", ".bz2", ".xz", ".tar")


def stem(path: Path) -> str:
    """The name without its extension, nor that of any packing."""
    name = Path(path.name)
    while name.suffix.lower() in _PACKED:
        name = Path(name.stem)
    return name.name if ".tar" in path.name.lower() else name.stem


def outside_annotations(job: Job, rows: Rows, part: str, domain: Column | None) -> Annotations:
    """From the label file of the options; otherwise from a neighbour that is named as this file's labels.

    ``domain`` is a domain column that the features' own table lacks.
    """
    options = job.options
    domain = domain or (None if options.domain_column is None else False)
    if options.label_file is not None:
        return file_annotations(job, job.path.parent / options.label_file, rows, options.label, domain)
    for path in [] if part or not job.is_file else _neighbours(job.path):
        try:
            found = file_annotations(job, path, rows, None if options.label is None else False, domain)
        except ShiftlensError as error:
            job.note(f"{path.name} was not used for labels: {error}")
        else:
            what = (
                "labels" if found.labels is not None else "row names" if found.domains is None else "domains"
            )
            job.note(f"The {what} of {job.name} come from {path.name}, which lies beside it.")
            return found
    return Annotations()


def labels_the_columns(job: Job, table: Table) -> bool:
    """Whether the ids of the label file are the names of the table's columns."""
    if job.options.label_file is None or table.names is None or job.options.orientation:
        return False
    try:
        stored = _read_labels(Job(job.path.parent / job.options.label_file, ReadOptions(), job.progress))
    except ShiftlensError:  # it is named when its labels are read
        return False
    if not isinstance(stored, list):
        return False
    names, labels = set(map(folded, table.names)), stored[0]
    ids = (set(map(folded, labels.strings(at))) for at in range(min(labels.width, 20)))
    rows = set(map(folded, table.strings(0)))
    return any(
        len(own & names) > max(2, len(own) / 2, len(own & rows)) and not all(map(str.isdecimal, own & names))
        for own in ids
    )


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


def file_annotations(
    job: Job, path: Path, rows: Rows, label: Column | None, domain: Column | None
) -> Annotations:
    inner = Job(
        path,
        ReadOptions(label=label or None, domain_column=domain or None, rules=job.options.rules),
        job.progress,
    )
    try:
        stored = _read_labels(inner)
    except NeedsChoice as choice:
        if choice.option != "encoding" or job.options.encoding is None:
            raise
        inner = replace(inner, options=replace(inner.options, encoding=job.options.encoding))
        stored = _read_labels(inner)
    if isinstance(stored, list):
        found = table_annotations(job, stored[0], rows, label, domain)
    else:
        vectors = {name: label_vector(array.values) for name, array in flatten(inner, stored).items()}
        fitting = {
            name: vector
            for name, vector in vectors.items()
            if vector is not None and len(vector) == rows.count
        }
        found = Annotations()
        if isinstance(domain, str) and domain in fitting:
            found.domains, found.domain_source = (
                named_rows(fitting.pop(domain), {}),
                f"{domain} in {path.name}",
            )
        if names := [name for name in fitting if label in (None, False, name)]:
            found.labels = fitting[min(names, key=lambda name: label_rank(name) is None)]
            found.label_source = path.name
        elif found.domains is None:
            raise ShiftlensError(
                f"{path.name} holds no vector of {counted(rows.count, 'label')}, one for each sample."
            )
    job.other_files.append(path)
    return found


def _read_labels(job: Job) -> Variables | list[Table]:
    """A comma or a space may be part of a label, as in "tench, Tinca tinca" and "class 1".

    Spaces separate cells only after an id, as in "0001.jpg 3". The Projector's metadata has no quoting.
    """
    by_tabs = replace(job, options=replace(job.options, delimiter="\t"), contents=Contents())
    if ".tsv" in job.path.name.lower():
        stored = read_stored(replace(by_tabs, is_quoted=False))
        lines = by_tabs.contents.first_lines
        if not isinstance(stored, list) or stored[0].width > 1 or not _is_comma_table(lines):
            return read_stored(by_tabs) if lines and _QUOTED_LINE.match(lines[0]) else stored  # as R writes
    decided = job.contents.decided
    try:
        stored = read_stored(job)
    except ShiftlensError:
        has_phrases = decided.get("delimiter") == "," and not _is_comma_table(job.contents.first_lines)
        if decided.get("delimiter") != " " and not has_phrases:
            raise
    else:
        if decided.get("delimiter") != " " or not isinstance(stored, list):
            return stored
        if len(set(stored[0].strings(0))) == len(stored[0]) > stored[0].line_count / 2:
            return stored
    return read_stored(by_tabs)


def _is_comma_table(lines: list[str]) -> bool:
    return any(re.search(r"[,;]\S", line) for line in lines) and all(
        re.search("[,;]", line) for line in lines if line
    )

"""From what a file stores to its finished domains."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ..._core import (
    Domain,
    Provenance,
    ShiftlensError,
    Sureness,
    counted,
    folded,
    listed,
    respell,
    spellings,
    suspected_sentinels,
    take_rows,
)
from ..job import Job, NoFeatures
from ..media.columns import sort_with_media, with_media, without_blanks
from ..options import NotInFile, ReadOptions
from ..report import Layout, Reading
from ..role import Role
from ..table import Table, Variables
from .annotating import categories, header, label_warning, outputs, with_categories_as_features, without_marks
from .gaps import ask_about_gaps, empty_columns, imputed, rows_with_gaps, without_empty
from .label_files import stem
from .matrices import variable_named
from .missing_marks import blank_marked_words, without_marked_numbers
from .parts import Matrix, Part
from .preview import show_parts, show_table
from .roles import MOST_DOMAINS
from .sheets import table_matrices
from .variables import find_matrices

_LISTS_OF_A_FOLDER = ("metadata", "_classes")
_USED = (Role.LABEL, Role.ONE_HOT_LABEL, Role.DOMAIN, Role.CATEGORY, Role.ENCODED)


def reading_of(job: Job, stored: Variables | list[Table]) -> Reading:
    matrices = table_matrices(job, stored) if isinstance(stored, list) else find_matrices(job, stored)
    found = finish(job, matrices, f"{job.title or stem(job.path)}_")
    files = list(dict.fromkeys([job.path, *job.other_files])) if job.is_file else job.other_files
    return Reading(
        [domain for domain, _ in found], [layout for _, layout in found], job.notes, files, [], job.contents
    )


def finish(job: Job, matrices: list[Matrix], prefix: str) -> list[tuple[Domain, Layout]]:
    """A lone domain is named after the file, and each of several by ``prefix`` and its own name."""
    show_table(job, matrices[0].table)
    for matrix in matrices:
        blank_marked_words(matrix.table, job.options.missing_marks)
    parts = _sorted_parts(job, matrices)
    show_parts(job, parts)
    names = [prefix + part.matrix.name for part in parts] if len(parts) > 1 else [_title(job, parts[0])]
    return [found for part, name in zip(parts, names, strict=True) for found in _domains(job, part, name)]


def _title(job: Job, part: Part) -> str:
    name = job.title or stem(job.path)
    is_about_its_folder = name in _LISTS_OF_A_FOLDER and part.media is not None and part.media.kind == "image"
    return job.path.absolute().parent.name if is_about_its_folder and job.options.rules > 2 else name


def _column_options(job: Job) -> ReadOptions:
    """The options, less those that turned out to name a variable or a column of the label file."""
    options = job.options
    for option in ("label", "domain_column"):
        value = getattr(options, option)
        in_label_file = option == "label" and options.label_file is not None
        if value and (in_label_file or variable_named(value, job.contents.vectors)):
            options = replace(options, **{option: False})
    return options


def _sorted_parts(job: Job, matrices: list[Matrix]) -> list[Part]:
    """Each option must fit some matrix, but not all: a target sheet may lack the label column."""
    options = _column_options(job)
    parts, refusals, absences = [], [], []
    for matrix in matrices:
        own = options
        while True:
            try:
                parts.append(sort_with_media(job, matrix, own))
            except NotInFile as absent:
                absences.append(absent)
                if sum(other.value == absent.value for other in absences) >= len(matrices):
                    raise _with_vectors(
                        job, absences[0] if absences[0].value == absent.value else absent
                    ) from None
                own = own.without(absent)
                continue
            except NoFeatures as refusal:
                refusals.append(refusal)
            break
    if not parts:
        raise refusals[0]
    parts = _without_summaries(parts, refusals)
    for refusal in refusals:
        job.note(f"Skipped: {refusal}")
    widest = max(len(part.columns) for part in parts)
    return [
        sort_with_media(job, part.matrix, replace(options, label=False))
        if part.sureness == Sureness.GUESSED
        and Role.LABEL in part.roles.values()
        and len(part.columns) == widest - 1
        else part
        for part in parts
    ]


def _with_vectors(job: Job, absent: NotInFile) -> NotInFile:
    vectors = f" Its vectors are {listed(job.contents.vectors)}." if job.contents.vectors else ""
    return NotInFile(f"{absent}{vectors}", absent.option, absent.value)


def _without_summaries(parts: list[Part], refusals: list[NoFeatures]) -> list[Part]:
    """Leave out a smaller sheet that has nothing in common with the main one."""

    def names(part: Part) -> set[str]:
        table = part.matrix.table
        return {folded(table.name(at)) for at in part.columns} if table.names else set()

    main = max(parts, key=lambda part: len(part.matrix.table) * len(part.columns))
    kept = []
    for part in parts:
        table = part.matrix.table
        is_alike = abs(len(part.columns) - len(main.columns)) <= (table.names is None) and len(table) > 2
        if table.sheet and part is not main and not is_alike and not names(part) & names(main):
            refusals.append(
                NoFeatures(f"{table.owner} has none of the features of sheet {main.matrix.table.sheet}.")
            )
        else:
            kept.append(part)
    return kept


def _features(part: Part) -> Any:
    numbers = part.matrix.table.numbers
    if not part.columns:  # until its media are encoded
        return np.zeros((numbers.shape[0], 1))
    if len(part.columns) == numbers.shape[1]:
        return numbers
    if sparse.issparse(numbers):
        return numbers[:, part.columns]
    first, last = part.columns[0], part.columns[-1]
    is_run = last - first + 1 == len(part.columns)
    return numbers[:, first : last + 1] if is_run else numbers[:, part.columns]


def _domains(job: Job, part: Part, name: str) -> list[tuple[Domain, Layout]]:
    table, annotations = part.matrix.table, part.annotations
    X = without_marked_numbers(part, _features(part), job.options.missing_marks)
    bad = rows_with_gaps(job, X)
    members = _rows_of_domains(job, part)
    is_comparable = len(members) > 1 and job.options.rules > 2 and table.names is not None
    empty = empty_columns(X, bad, members) if is_comparable else {}
    if bad.any() and job.options.missing == "error":
        raise ask_about_gaps(part, X, bad)
    for note in part.notes:
        job.note(note)
    has_names = table.names is not None and any(table.names[at] for at in part.columns)
    labels = annotations.labels
    if labels is not None:
        labels = without_marks(labels, job.options.unlabelled)
        if warning := label_warning(job.name, annotations.label_source, labels):
            job.note(warning)
    whole = Domain(
        name,
        X,
        labels,
        row_names=annotations.row_names,
        feature_names=tuple(table.name(at) for at in part.columns) if has_names else None,
        class_names=annotations.class_names,
        provenance=Provenance(
            file_rows=np.arange(len(table)),
            categorical=categories(part, job.options.missing_marks),
            label_cells=labels if Role.LABEL in part.roles.values() else None,
            header=header(job, part),
            times=part.times,
            outputs=outputs(part),
        ),
    )
    whole = with_media(whole if part.columns else with_categories_as_features(whole), part)
    dropped = [(table.name(at), role) for at, role in sorted(part.roles.items()) if role not in _USED]
    layout = replace(
        part.matrix.layout,
        format=job.format,
        labels=annotations.label_source,
        split=annotations.domain_source,
        dropped=tuple(dropped),
        categories=tuple(whole.provenance.categorical),
    )
    found = []
    for suffix, rows in members.items():
        domain = take_rows(replace(whole, name=f"{name}_{suffix}") if suffix else whole, rows)
        domain = without_empty(job, domain, empty[suffix]) if suffix in empty else domain
        domain = without_blanks(job, _without_gaps(job, domain, bad[rows]))
        # Domain by domain, so that how a target's labels are spelled changes nothing in a source.
        if domain.y is not None and (y := _one_spelling(job, domain.y, "Classes")) is not domain.y:
            domain = replace(
                domain,
                y=y,
                provenance=replace(
                    domain.provenance, label_cells=None if domain.provenance.label_cells is None else y
                ),
            )
        for sentinel in suspected_sentinels(domain):
            job.note(f"{sentinel.sentence} If so, set the option missing_marks to {sentinel.text}.")
        count = _count_labels(domain.y)
        if domain.y is not None and 0 < count < len(domain.y):
            job.note(f"{domain.name} has labels for {count:,} of its {len(domain.y):,} rows.")
        found.append((domain, layout) if count else (replace(domain, y=None), replace(layout, labels="")))
    return found


def _count_labels(labels: np.ndarray | None) -> int:
    if labels is None:
        return 0
    return int(np.count_nonzero(labels if labels.dtype == object else labels == labels))


def _one_spelling(job: Job, values: np.ndarray | None, what: str) -> np.ndarray | None:
    changes = spellings([values])[0] if values is not None and values.dtype == object else {}
    if values is None or not changes:
        return values
    job.note(f"{what} merged in {job.name}: {listed(f'{a!r} is {b!r}' for a, b in changes.items())}.")
    return respell(values, changes)


def _rows_of_domains(job: Job, part: Part) -> dict[str, np.ndarray]:
    table, source = part.matrix.table, part.annotations.domain_source
    names = _one_spelling(job, part.annotations.domains, "Domains")
    if names is None:
        return {"": np.arange(len(table))}
    for row in np.flatnonzero(~names.astype(bool))[:1]:
        raise ShiftlensError(f"Row {row + 1} of {table.owner} has no domain in {source}.")
    distinct = dict.fromkeys(names.tolist())
    if len(distinct) > MOST_DOMAINS:
        raise ShiftlensError(
            f"In {table.owner}, {source} gives {len(distinct):,} domains; the limit is {MOST_DOMAINS}. "
            "If it is a time, leave the table whole, for Over time or the command monitor."
        )
    return {name if len(distinct) > 1 else "": np.flatnonzero(names == name) for name in distinct}


def _without_gaps(job: Job, domain: Domain, bad: np.ndarray) -> Domain:
    if not bad.any():
        return domain
    if job.options.missing == "impute":
        X, gaps = imputed(job, domain.X, bad)
        job.note(f"Imputed {counted(gaps.nnz, 'value')} of {domain.name}, each with its column's median.")
        return replace(domain, X=X, provenance=replace(domain.provenance, gaps=gaps))
    if bad.all():
        raise ShiftlensError(
            f"Every row of {domain.name} has a missing or infinite value. Impute, or drop a column."
        )
    job.note(f"Dropped {counted(int(bad.sum()), 'row')} of {domain.name} with missing or infinite values.")
    kept, dropped = take_rows(domain, np.flatnonzero(~bad)), {}
    if not sparse.issparse(domain.X):
        names = domain.feature_names or [f"column {at + 1}" for at in range(domain.X.shape[1])]
        dropped = dict(zip(names, domain.X[bad].T, strict=True))
        dropped |= {name: cells[bad] for name, cells in domain.provenance.categorical.items()}
    return replace(
        kept, provenance=replace(kept.provenance, numbers=np.flatnonzero(~bad) + 1, dropped=dropped)
    )

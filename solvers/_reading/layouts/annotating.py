"""From the roles of a table's columns to its labels, domains and categories."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ..._core import (
    Domain,
    Header,
    file_stamp,
    folded,
    indicator_values,
    indicators_for,
    is_labelled,
    listed,
    plain_key,
)
from ..job import Job
from ..role import Role
from ..table import Table
from . import roles as rules
from .label_shapes import is_whole
from .missing_marks import marks_of
from .parts import Part

_MOST_ROWS_LOOKED_AT = 50_000


def annotate(part: Part) -> None:
    table, annotations = part.matrix.table, part.annotations
    by_role = {role: at for at, role in part.roles.items()}
    if (at := by_role.get(Role.LABEL)) is not None:
        annotations.labels, annotations.label_source = _labels(table, at), table.describe(at)
        annotations.spelled = written_labels(table, at, annotations.labels)
        if Role.CLASS_NAMES in by_role:
            pairs = zip(annotations.labels.tolist(), table.strings(by_role[Role.CLASS_NAMES]), strict=True)
            annotations.class_names = {value: name for value, name in pairs if name}
    if (at := by_role.get(Role.DOMAIN)) is not None:
        annotations.domains = np.array(table.strings(at), object)
        annotations.domain_source = table.describe(at)
    for role, sentence in (
        (Role.CATEGORY, "Text columns of {} that are used as categories: {}."),
        (Role.TEXT, "Left out of {}, being text and not numbers: {}."),
        (Role.TIME, "Left out of the features of {}, being times: {}."),
        (Role.PREDICTION, "Left out of the features of {}, being a model's outputs: {}."),
    ):
        if names := [table.name(at) for at in with_role(part, role)]:
            part.notes.append(sentence.format(table.owner, listed(names)))


def with_role(part: Part, role: Role) -> list[int]:
    return sorted(at for at, own in part.roles.items() if own == role)


def categories(part: Part, marks: tuple[str, ...]) -> dict[str, np.ndarray]:
    table, columns = part.matrix.table, {}
    for at in with_role(part, Role.CATEGORY):
        name = table.name(at)
        cells = np.array([text or None for text in table.strings(at)], object)
        columns[f"{name} {at + 1}" if name in columns else name] = without_marks(cells, marks_of(name, marks))
    return columns


def outputs(part: Part) -> dict[str, np.ndarray]:
    table = part.matrix.table
    return {table.name(at): _labels(table, at) for at in with_role(part, Role.PREDICTION)}


def header(job: Job, part: Part) -> Header:
    table = part.matrix.table
    found = Header(
        sureness=part.sureness,
        others=tuple(
            table.name(at) for at, role in part.roles.items() if role not in (Role.LABEL, Role.CATEGORY)
        ),
        spelled=part.annotations.spelled or {},
        id_column=part.id_column,
        file=job.path.absolute() if job.is_file and part.matrix.layout.orientation == "rows" else None,
        sheet=table.sheet,
        rows=len(table),
        missing=job.options.missing,
        rules=job.options.rules,
        options=job.options.as_json(),
        stamp=file_stamp(job.path) if job.is_file else None,
        features=[table.names[at] for at in part.columns] if table.names else (),
        missing_marks=job.options.missing_marks,
        empty=tuple(
            table.name(at)
            for at, role in part.roles.items()
            if role == Role.EMPTY or (role == Role.CATEGORY and rules.is_empty(table, at))
        ),
    )
    for at in with_role(part, Role.LABEL):
        number = table.places.index(at) + 1 if table.places and at in table.places else at + 1
        place = int(np.searchsorted(part.columns, at))
        return replace(found, label=table.name(at), label_number=number, label_place=place)
    return found


def written_labels(table: Table, column: int, labels: np.ndarray) -> dict[object, str]:
    """How the file spells labels: 01 for the number 1, or 1 and 01 as two classes."""
    spelled = table.spelled(column)
    if labels.dtype != object or not spelled:
        return {value: text for text, value in spelled.items()} if len(spelled) <= 10_000 else {}
    values = set(spelled.values())
    twins = Counter(plain_key(text) for text in set(labels.tolist()) if text)
    return {
        text: text
        for text in set(labels.tolist())
        if text and plain_key(text) in values and twins[plain_key(text)] > 1
    }


def _labels(table: Table, column: int) -> np.ndarray:
    words = table.words(column)
    is_numeric = words.any() and not rules.is_text(table, column)
    if is_numeric and all(map(rules.NO_VALUE.fullmatch, table.texts[column][words])):
        return table.column(column).copy()
    return table.values(column)


def without_marks(labels: np.ndarray, marks: tuple[str, ...]) -> np.ndarray:
    """``labels`` with none in the rows that have one of ``marks``."""
    keys = {folded(str(plain_key(mark))) for mark in marks}
    marked = (
        {value for value in set(labels.tolist()) if folded(str(plain_key(value))) in keys} if keys else ()
    )
    if not marked:
        return labels
    kept = [None if value in marked else value for value in labels.tolist()]
    return np.array(kept, float if labels.dtype.kind in "biuf" else object)


def label_warning(owner: str, source: str, labels: np.ndarray) -> str | None:
    """For labels that are no classes."""
    labels = labels[:: len(labels) // _MOST_ROWS_LOOKED_AT + 1]
    known = labels[is_labelled(labels)]
    distinct = len(set(known.tolist()))
    is_number = known.dtype.kind in "iuf"
    said = f"The labels of {owner}, from {source}, look like"
    counts = f"{distinct:,} different values in {len(known):,} rows"
    is_count = is_number and is_whole(known) and len(known) > 0 and np.ptp(known.astype(float)) < 2 * distinct
    if len(known) > 6 and distinct > 0.9 * len(known) and (is_count or not is_number):
        return f"{said} ids and not classes: {counts}."
    if is_number and not is_count and distinct > 6 and (distinct * 2 > len(known) or distinct > 50):
        return f"{said} a continuous quantity, as for regression: {counts}."
    return None


def with_categories_as_features(domain: Domain) -> Domain:
    """For a table without numbers, whose X would otherwise be empty. Aligning encodes them afresh."""
    columns = domain.provenance.categorical
    own = tuple(one for name in columns for one in indicators_for(name, Counter(columns[name].tolist())))
    if not own:
        return domain
    X = indicator_values(columns, own).astype(float)
    return replace(
        domain, X=X, feature_names=tuple(map(str, own)), provenance=replace(domain.provenance, indicators=own)
    )

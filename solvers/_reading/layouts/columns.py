"""Sorting the columns of a table into features, labels, domains, ids and the rest."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from ..._core import ShiftlensError, counted, listed
from ..job import Job, NoFeatures
from ..options import ReadOptions
from ..table import Table
from ..vocabulary import column_label_rank, is_unnamed, names_rows
from . import roles as rules
from .label_files import outside_annotations
from .label_shapes import is_class_codes, is_class_text, is_whole
from .parts import Annotations, Matrix, Part


def sort_columns(job: Job, matrix: Matrix, options: ReadOptions) -> Part:
    table = matrix.table
    part = Part(matrix, [], replace(matrix.annotations), {})
    roles = part.roles
    roles |= {table.find(column, "drop"): "dropped" for column in options.drop}
    kept = {table.find(column, "keep") for column in options.keep}
    if options.domain_column:
        roles[table.find(options.domain_column, "domain_column")] = "domain"
    if options.label:
        roles[table.find(options.label, "label")] = "label"
    by_rule = not matrix.is_pure and not sparse.issparse(table.numbers)
    wants_labels = options.label is None and options.label_file is None and part.annotations.labels is None

    def free() -> list[int]:
        return [at for at in range(table.width) if at not in roles and at not in kept]

    if by_rule:
        if options.domain_column is None and (found := rules.domain_column(table, free())) is not None:
            roles[found] = "domain"
        _set_aside_named_labels(table, roles, free(), take=wants_labels)
        _set_aside_non_features(table, roles, free())
    for at in kept:
        if at in table.texts and rules.is_text(table, at):
            raise ShiftlensError(
                f"In {table.owner}, {table.describe(at)} is text, so it cannot be a feature."
            )
    part.annotations.row_names = part.annotations.row_names or _row_names(table, roles)
    if options.label_file is not None or (wants_labels and "label" not in roles.values()):
        outside = outside_annotations(job, len(table), part.annotations.row_names, matrix.name)
        part.annotations = _merged(outside, part.annotations)
    if by_rule and wants_labels and "label" not in roles.values() and part.annotations.labels is None:
        _guess_label(part, free())
    part.columns = [at for at in range(table.width) if at not in roles]
    _check_features(part)
    _annotate(part)
    return part


def _set_aside_named_labels(table: Table, roles: dict[int, str], free: list[int], *, take: bool) -> None:
    """A column called "label" is never a feature, even when the labels are to come from elsewhere."""
    if take and (found := rules.named_label(table, free)) is not None:
        roles[found] = "label"
    label = next((at for at, role in roles.items() if role == "label"), None)
    for at in free if table.names else ():
        rank = column_label_rank(table.name(at))
        if at in roles or rank is None:
            continue
        if label is not None and rules.same_classes(table, label, at):
            roles[at] = "class names" if rules.is_text(table, at) else "labels again"
        elif rank == 0 or (rank == 1 and label is None and len(table.name(at)) > 1):
            roles[at] = "other labels"


def _set_aside_non_features(table: Table, roles: dict[int, str], free: list[int]) -> None:
    starts_blank = np.isnan(table.numbers[0]).tolist()
    for at in free:
        if starts_blank[at] and table.lines is not None and rules.is_empty(table, at):
            roles[at] = "empty"
        elif at in table.texts and rules.is_text(table, at):
            is_named = table.names is not None and (
                names_rows(table.names[at]) or is_unnamed(table.names[at])
            )
            is_id = (is_named or at == 0) and not is_class_text(table.texts[at])
            roles[at] = "id" if is_id else "text"
    numeric = [at for at in free if at not in roles]
    others = numeric[1:]
    for at in numeric if table.names else numeric[:1]:
        if others and rules.is_id(table, at, others):
            roles[at] = "id"


def _row_names(table: Table, roles: dict[int, str]) -> list[str] | None:
    ids = [at for at, role in roles.items() if role == "id"]
    ids += [at for at, role in roles.items() if role == "text" and not is_class_text(table.texts[at])][:1]
    # A column with a name of its own says more than the index that pandas adds.
    ids.sort(key=lambda at: (roles[at] != "id", is_unnamed(table.names[at] if table.names else ""), at))
    return table.strings(ids[0]) if ids else None


def _merged(outside: Annotations, inside: Annotations) -> Annotations:
    return replace(
        inside, **{name: value for name, value in vars(outside).items() if value is not None and len(value)}
    )


def _guess_label(part: Part, numeric: list[int]) -> None:
    table = part.matrix.table
    texts = [at for at, role in part.roles.items() if role == "text"]
    found = rules.guessed_label(table, texts, numeric)
    if found is not None:
        part.roles[found] = "label"
        part.guessed_label = True
        part.notes.append(
            f"The labels of {table.owner} were taken from {table.describe(found)}, by its values."
        )
    elif table.lines is not None and len(numeric) > 1 and is_class_codes(table.numbers[:, numeric[-1]]):
        part.notes.append(
            f"{table.owner} is read as unlabelled. If {table.describe(numeric[-1])} holds classes, "
            "choose it as the label column."
        )


def _check_features(part: Part) -> None:
    table = part.matrix.table
    if table.width == 1 and (not part.columns or (table.lines is not None and is_whole(table.column(0)))):
        kind = "whole numbers" if is_whole(table.column(0)) and not table.words(0).any() else "text"
        raise NoFeatures(
            f"{table.owner} holds no features, only {counted(len(table), 'line')} of {kind}, such as "
            f"{table.strings(0)[0][:40]!r}. If these are labels, give it as the label file of the features."
        )
    if not part.columns:
        columns = listed(f"{table.name(at)[:40]} ({role})" for at, role in sorted(part.roles.items()))
        raise NoFeatures(f"{table.owner} holds no numeric features. Its columns are {columns}.")


def _annotate(part: Part) -> None:
    table, annotations = part.matrix.table, part.annotations
    by_role = {role: at for at, role in part.roles.items()}
    if (at := by_role.get("label")) is not None:
        annotations.labels, annotations.label_source = _labels(table, at), table.describe(at)
        if "class names" in by_role:
            pairs = zip(annotations.labels.tolist(), table.strings(by_role["class names"]), strict=True)
            annotations.class_names = {value: name for value, name in pairs if name}
    if (at := by_role.get("domain")) is not None:
        annotations.domains, annotations.domain_source = (
            np.array(table.strings(at), object),
            table.describe(at),
        )
    if words := [table.name(at) for at, role in part.roles.items() if role == "text"]:
        part.notes.append(f"Left out of {table.owner}, being text and not numbers: {listed(words)}.")


def _labels(table: Table, column: int) -> np.ndarray:
    words = table.words(column)
    is_numeric = words.any() and not rules.is_text(table, column)
    if is_numeric and all(map(rules.NO_VALUE.fullmatch, table.texts[column][words])):
        return table.column(column).copy()
    return table.values(column)

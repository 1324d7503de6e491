"""Taking the columns that are no features out of a table: labels by name, ids, text and stray cells."""

import numpy as np

from ..._core import Sureness, folded, listed
from ..role import Role
from ..table import Table
from ..vocabulary import column_label_rank, is_unnamed, names_rows
from . import roles as rules
from .label_shapes import group_alike, is_class_text
from .outputs import OneHot, one_hot_labels
from .parts import Part


def set_aside_named_labels(part: Part, free: list[int], *, take: bool) -> None:
    """A column called "label" is never a feature, even when the labels are to come from elsewhere."""
    table, roles = part.matrix.table, part.roles
    named = [at for at in free if table.names and column_label_rank(table.name(at)) is not None]
    for at in named:
        if rules.names_each_row(table, at):
            roles[at] = Role.ID
            part.notes.append(
                f"In {table.owner}, {table.describe(at)} has a new value in every row, so it is taken for "
                "the rows' names and not for labels."
            )
    named = [at for at in named if at not in roles]
    if take and (found := rules.named_label(table, named)) is not None:
        roles[found], part.sureness = Role.LABEL, Sureness.NAMED
    label = next((at for at, role in roles.items() if role == Role.LABEL), None)
    for at in named:
        rank = column_label_rank(table.name(at))
        if at in roles:
            continue
        if label is not None and rules.same_classes(table, label, at):
            roles[at] = Role.CLASS_NAMES if rules.is_text(table, at) else Role.REPEATED_LABEL
        elif rank == 0 or (rank == 1 and label is None and len(table.name(at)) > 1):
            roles[at] = Role.OTHER_LABEL


def take_one_hot(part: Part, found: OneHot) -> None:
    table = part.matrix.table
    described = f"columns {listed(map(table.name, found.columns), 3)}"
    part.roles |= dict.fromkeys(found.columns, Role.ONE_HOT_LABEL)
    part.annotations.labels, part.annotations.label_source = found.labels, described
    part.notes.append(f"The labels of {table.owner} were taken from the one-hot {described}.")


def set_aside_one_hot(part: Part, free: list[int], *, take: bool, wanted: str | None = None) -> bool:
    table = part.matrix.table
    if (found := one_hot_labels(table, free, wanted)) is None:
        return False
    described = f"columns {listed(map(table.name, found.columns), 3)}"
    if take and found.labels is not None:
        take_one_hot(part, found)
        return True
    label = next((at for at, role in part.roles.items() if role == Role.LABEL), None)
    is_repeat = label is not None and (
        folded(table.name(label)) == folded(found.prefix)
        or (found.labels is not None and group_alike(table.strings(label), map(str, found.labels)))
    )
    if is_repeat or label is None or column_label_rank(found.prefix) == 0:
        part.roles |= dict.fromkeys(found.columns, Role.OTHER_LABEL)
        why = "a row may have several" if take else "they are labels"
        part.notes.append(f"The {described} of {table.owner} are left out: {why}.")
    return True


def set_aside_text(table: Table, roles: dict[int, Role], free: list[int]) -> None:
    for at in free:
        if at in table.texts and rules.is_text(table, at):
            is_named = table.names is not None and (
                names_rows(table.names[at]) or is_unnamed(table.names[at])
            )
            is_id = (is_named or at == 0) and not is_class_text(table.texts[at])
            roles[at] = Role.ID if is_id else Role.TEXT


def set_aside_numbers(part: Part, free: list[int]) -> None:
    table, roles = part.matrix.table, part.roles
    is_gappy = np.isnan(table.numbers[:3]).any(axis=0).tolist()
    for at in free if table.lines is not None else ():
        if is_gappy[at] and rules.is_empty(table, at):
            roles[at] = Role.EMPTY
        elif is_gappy[at] and rules.is_stray(table, at):
            roles[at] = Role.STRAY
            part.notes.append(
                f"Left out of {table.owner}: a stray cell in column {at + 1}, which has no name."
            )
    numeric = [at for at in free if at not in roles]
    others = numeric[1:]
    for at in numeric if table.names else numeric[:1]:
        if others and rules.is_id(table, at, others):
            roles[at] = Role.ID

"""Labels, names and domains from a table that describes the samples: a label file, a sheet, AnnData's obs."""

from dataclasses import replace

import numpy as np

from ..._core import FINGERPRINT, ShiftlensError, folded
from ..job import Job
from ..options import Column
from ..role import Role
from ..table import Table, cell_text
from ..vocabulary import is_domain_column, names_batch, names_cell_type, names_rows
from . import roles as rules
from .annotating import written_labels
from .joining import Rows, in_order, join
from .label_shapes import is_class_codes, is_class_text
from .outputs import model_outputs, one_hot_labels
from .parts import Annotations


def table_annotations(
    job: Job, table: Table, rows: Rows, label: Column | None = None, domain: Column | None = None
) -> Annotations:
    """``label`` and ``domain`` are columns of ``table``: None to decide by rule, and False for none."""
    if table.names is None and _starts_with_word(table) and _starts_with_names(table, rows, label, domain):
        table = _with_header(table)
    job.contents.described = table.names or []
    table = _about_domain(table, rows)
    if not len(table):
        return Annotations(np.full(rows.count, None))
    columns = list(range(table.width))
    label_at = table.find(label, "label") if label else None
    domain_at = table.find(domain, "domain_column") if domain else None
    if domain is None and table.width > 1:
        domain_at = rules.domain_column(table, [at for at in columns if at != label_at])
    outputs = model_outputs(table, columns)
    columns = [at for at in columns if at != domain_at and at not in outputs]
    marked = [at for at in columns if folded(table.name(at)) == FINGERPRINT]
    one_hot = one_hot_labels(table, columns) if label is None else None
    if label is None:
        unmarked = [at for at in columns if at not in marked]
        label_at = _label_column(job, table, unmarked, rows, is_guessing=one_hot is None)
    keys = [at for at in columns if at != label_at and not (one_hot and at in one_hot.columns)]
    joined = join(table, keys, label_at, rows)
    for note in joined.notes:
        job.note(note)
    found = Annotations()
    if label_at is not None:
        found.labels = in_order(table.values(label_at), joined.order)
        found.spelled = written_labels(table, label_at, found.labels)
        found.label_source = table.owner if table.width == 1 else f"{table.name(label_at)} of {table.owner}"
    elif one_hot is not None and one_hot.labels is not None:
        found.labels = in_order(one_hot.labels, joined.order)
        found.label_source = f"the one-hot columns of {table.owner}"
    if rows.names is None and (joined.order >= 0).all():
        unique = [at for at in keys if at not in marked and len(set(table.strings(at))) == len(table)]
        if (key := min(unique, key=lambda at: not names_rows(table.name(at)), default=None)) is not None:
            found.row_names = [cell_text(name) for name in np.array(table.strings(key), object)[joined.order]]
    if domain_at is not None:
        found.domains = in_order(np.array(table.strings(domain_at), object), joined.order)
        found.domain_source = f"{table.describe(domain_at)} of {table.owner}"
    return found


def _starts_with_word(table: Table) -> bool:
    """Or with a blank and then a word, as R and pandas write the header over row names."""
    return bool(table.words(int(table.width > 1 and not table.strings(0)[0]))[0])


def _starts_with_names(table: Table, rows: Rows, *wanted: Column | None) -> bool:
    """Over columns of nothing but text, a header shows only by the count of rows, or by being asked for."""
    first = {folded(table.strings(at)[0]) for at in range(table.width)}
    is_asked = any(isinstance(name, str) and folded(name) in first for name in wanted)
    return len(table) > 1 and (len(table) == rows.count + 1 or is_asked)


def _with_header(table: Table) -> Table:
    return replace(table.rows(slice(1, None)), names=[table.strings(at)[0] for at in range(table.width)])


def _about_domain(table: Table, rows: Rows) -> Table:
    """The rows about the samples' domain, if a column names it, with or without its file's name."""
    name, others = folded(rows.domain), {folded(other.domain) for other in rows.others}
    named = [at for at in range(table.width) if name and is_domain_column(table.name(at))]
    for at in sorted(named, key=lambda at: folded(table.name(at)) != "domain")[:1]:
        cells = np.array([folded(cell.removeprefix("'")) for cell in table.strings(at)], object)
        endings = [cell for cell in set(cells.tolist()) - others if f" {name}".endswith(f" {cell}")]
        if endings:
            return table.rows(cells == max(endings, key=len))
        if any(f" {other}".endswith(f" {cell}") for other in others for cell in set(cells.tolist())):
            return table.rows(slice(0))
    if others:
        ids = set(rows.names or ())
        if not rows.has_ids or any(ids.intersection(other.names or ()) for other in rows.others):
            raise ShiftlensError(
                f"{table.owner} does not say which target each row is of. Give it a column called domain, "
                f"with names such as {rows.domain}."
            )
        own = np.any([[cell in ids for cell in table.strings(at)] for at in range(table.width)], axis=0)
        return table.rows(own)
    return table


def _label_column(job: Job, table: Table, columns: list[int], rows: Rows, *, is_guessing: bool) -> int | None:
    for at, role in table.stated.items():
        if role == Role.LABEL:
            return at
    is_partial = len(table) < rows.count
    columns = [at for at in columns if not (table.width > 1 and is_domain_column(table.name(at)))]
    if table.width > 1 and not is_partial:
        columns = [at for at in columns if not rules.names_each_row(table, at)]
    if (named := rules.named_label(table, columns)) is not None or not is_guessing:
        return named
    classes = [
        at
        for at in columns
        if (is_class_text(table.texts[at]) if rules.is_text(table, at) else is_class_codes(table.column(at)))
        and not (table.names and names_rows(table.name(at)) and table.width > 1 and is_partial)
    ]
    classes = [at for at in classes if not names_batch(table.name(at))] or (
        classes if table.lines is not None else []
    )
    classes = [at for at in classes if names_cell_type(table.name(at))] or classes
    if len(classes) > 1 and not all(rules.same_classes(table, classes[0], at) for at in classes[1:]):
        raise rules.ask_for_label(table, classes)
    if classes and table.width > 1:
        job.note(f"The labels were taken from {table.describe(classes[0])} of {table.owner}, by its values.")
    if classes or table.lines is None:
        return classes[0] if classes else None
    if table.width == 2 and is_partial:  # too few rows for a class to repeat
        return columns[-1]
    is_names = rules.is_text(table, 0) and len(set(table.strings(0))) == len(table)
    return 0 if table.width == 1 and not is_names else None

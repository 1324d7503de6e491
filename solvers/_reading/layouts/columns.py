"""Sorting the columns of a table into features, categories, labels, domains, ids and the rest."""

from dataclasses import replace

from scipy import sparse

from ..._core import Sureness, counted, folded, listed
from ..job import Job, NoFeatures
from ..media.pending import ENCODED
from ..options import NotInFile, ReadOptions
from ..table import Table
from ..vocabulary import column_label_rank, is_unnamed
from . import roles as rules
from .annotating import annotate, with_role
from .joining import Rows
from .label_files import outside_annotations
from .label_shapes import is_category_text, is_class_codes, is_class_text, is_whole
from .outputs import model_outputs
from .parts import Annotations, Matrix, Part
from .setting_aside import set_aside_named_labels, set_aside_numbers, set_aside_one_hot, set_aside_text


def sort_columns(job: Job, matrix: Matrix, options: ReadOptions) -> Part:
    table = matrix.table
    part = Part(matrix, [], replace(matrix.annotations), {})
    roles = part.roles
    kept = {table.find(column, "keep") for column in options.keep}
    wants_labels = options.label is None and options.label_file is None and part.annotations.labels is None
    absent_domain = _take_what_is_said(part, options, kept, wants_labels=wants_labels)
    by_rule = not matrix.is_pure and not sparse.issparse(table.numbers)

    def free() -> list[int]:
        return [at for at in range(table.width) if at not in roles and at not in kept]

    def lacks_labels() -> bool:
        return wants_labels and "label" not in roles.values() and part.annotations.labels is None

    if by_rule:
        if options.domain_column is None and (found := rules.domain_column(table, free())) is not None:
            roles[found] = "domain"
        roles |= dict.fromkeys(model_outputs(table, free()), "prediction")
    if by_rule or (table.texts and not matrix.is_pure):
        set_aside_named_labels(part, free(), take=lacks_labels())
        roles |= {at: "text" for at in kept if at in table.texts and rules.is_text(table, at)}
        set_aside_text(table, roles, free())
    if by_rule:
        set_aside_one_hot(part, free(), take=lacks_labels())
        set_aside_numbers(part, free())
    id_column = _id_column(table, roles) if part.annotations.row_names is None else None
    if id_column is not None:
        part.annotations.row_names, part.id_column = table.strings(id_column), table.name(id_column)
    if options.label_file is not None or lacks_labels() or absent_domain:
        rows = Rows(len(table), part.annotations.row_names, part.id_column)
        outside = outside_annotations(job, rows, matrix.name, absent_domain and absent_domain.value)
        if absent_domain and outside.domains is None:
            raise absent_domain
        if options.label is False or "label" in roles.values():
            outside.labels, outside.label_source = None, ""
        part.annotations = _merged(outside, part.annotations)
    if lacks_labels() and not matrix.is_pure:
        _guess_label(part, [at for at in free() if by_rule], kept)
    for at in [at for at, role in roles.items() if role == "text"]:
        if at in kept or (options.categories and is_category_text(table.texts[at])):
            roles[at] = "category"
    part.columns = [at for at in range(table.width) if at not in roles]
    if ENCODED not in roles.values() and not _has_only_categories(part, options):
        _check_features(part)
    annotate(part, options)
    return part


def _take_what_is_said(
    part: Part, options: ReadOptions, kept: set[int], *, wants_labels: bool
) -> NotInFile | None:
    """By the format, and then by the user. Returns the complaint if the domain column must be elsewhere."""
    table, roles = part.matrix.table, part.roles
    for at, role in table.stated.items():
        if at not in kept:
            is_spare = role == "label" and (not wants_labels or "label" in roles.values())
            roles[at] = "other labels" if is_spare else role
    roles |= {table.find(column, "drop"): "dropped" for column in options.drop}
    if "label" in roles.values():
        part.sureness = Sureness.NAMED
    if options.label is not None or options.label_file is not None:
        part.sureness = Sureness.CHOSEN
    if options.label:
        try:
            roles[at := table.find(options.label, "label")] = "label"
            if folded(str(options.label)) != folded(table.name(at)):  # in a target, "last" may be a feature
                part.sureness = Sureness.NAMED
        except NotInFile:
            if sparse.issparse(table.numbers) or not set_aside_one_hot(
                part, list(range(table.width)), take=True, wanted=str(options.label)
            ):
                raise
    try:
        if options.domain_column:
            roles[table.find(options.domain_column, "domain_column")] = "domain"
    except NotInFile as absent:
        return absent
    return None


def _id_column(table: Table, roles: dict[int, str]) -> int | None:
    ids = [at for at, role in roles.items() if role in ("id", "index")]
    described = [at for at, role in roles.items() if role in ("text", "meta") and at in table.texts]
    ids += [at for at in described if not is_class_text(table.texts[at])][:1]
    # A column with a name of its own says more than the index that pandas adds.
    ids.sort(
        key=lambda at: (
            roles[at] not in ("id", "index"),
            is_unnamed(table.names[at] if table.names else ""),
            at,
        )
    )
    return ids[0] if ids else None


def _merged(outside: Annotations, inside: Annotations) -> Annotations:
    return replace(
        inside, **{name: value for name, value in vars(outside).items() if value is not None and len(value)}
    )


def _guess_label(part: Part, numeric: list[int], kept: set[int]) -> None:
    table = part.matrix.table
    texts = [at for at, role in part.roles.items() if role == "text" and at not in kept]
    found, why = table.likely_label, "being its last nominal attribute"
    if found is None or found in kept or part.roles.get(found, "text") != "text":
        found, why = (rules.guessed_label(table, texts, numeric) if numeric else None), "by its values"
    if found is not None:
        part.roles[found] = "label"
        part.notes.append(f"The labels of {table.owner} were taken from {table.describe(found)}, {why}.")
        return
    hint = "{} is read as unlabelled. If {} holds {}, choose it as the label column."
    if named := [at for at in numeric if table.names and column_label_rank(table.name(at)) is not None]:
        part.notes.append(hint.format(table.owner, table.describe(named[0]), "the number to predict"))
    elif table.lines is not None and len(numeric) > 1 and is_class_codes(table.numbers[:, numeric[-1]]):
        part.notes.append(hint.format(table.owner, table.describe(numeric[-1]), "classes"))


def _has_only_categories(part: Part, options: ReadOptions) -> bool:
    """As a survey has. Over nothing but text, a header shows only by a name such as "class"."""
    table, columns = part.matrix.table, with_role(part, "category")
    is_header_known = table.names is not None or options.header is not None
    is_enough = len(columns) + ("label" in part.roles.values()) >= 3 and len(table) >= 10
    return not part.columns and is_header_known and is_enough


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
        hint = " To read categories alone, say whether it has a header." * (
            table.names is None and len(with_role(part, "category")) >= 3
        )
        raise NoFeatures(f"{table.owner} holds no numeric features. Its columns are {columns}.{hint}")

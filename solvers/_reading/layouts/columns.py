"""Sorting the columns of a table into features, categories, labels, domains, ids and the rest."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ..._core import Sureness, counted, folded, listed, words
from ..job import Job, NoFeatures
from ..options import LabelUnclear, NotInFile, ReadOptions, as_columns
from ..role import Role
from ..table import Table
from ..time_spellings import time_part
from ..vocabulary import column_label_rank, is_unnamed, names_batch
from . import roles as rules
from .annotating import annotate, with_role
from .joining import Rows
from .label_files import outside_annotations
from .label_shapes import is_category_text, is_class_codes, is_class_text, is_whole
from .outputs import added_by_shiftlens, model_outputs, outputs_named_for
from .parts import Annotations, Matrix, Part
from .setting_aside import set_aside_named_labels, set_aside_numbers, set_aside_one_hot, set_aside_text
from .time_columns import time_columns, times_of


@dataclass(eq=False)
class Sorting:
    """A table on its way through ``RULES``."""

    job: Job
    options: ReadOptions
    part: Part
    kept: set[int]
    """The columns that the user wants as features, whatever a rule would say."""
    wants_labels: bool
    """No option says where they are, and the format keeps none apart."""
    absent_domain: NotInFile | None = None
    """The complaint, if the domain column that the user named must be in another file."""

    @property
    def table(self) -> Table:
        return self.part.matrix.table

    @property
    def free(self) -> list[int]:
        """The columns that a rule may still give a role."""
        return [at for at in range(self.table.width) if at not in self.part.roles and at not in self.kept]

    def marked(self, option: str) -> list[int]:
        """The columns that an option names."""
        return [self.table.find(column, option) for column in as_columns(getattr(self.options, option))]

    @property
    def lacks_labels(self) -> bool:
        part = self.part
        return self.wants_labels and Role.LABEL not in part.roles.values() and part.annotations.labels is None

    @property
    def is_plain_table(self) -> bool:
        """Dense, and with no word from its format that every column is a feature."""
        return not self.part.matrix.is_pure and not sparse.issparse(self.table.numbers)

    @property
    def may_hold_text(self) -> bool:
        return self.is_plain_table or (bool(self.table.texts) and not self.part.matrix.is_pure)


def sort_columns(job: Job, matrix: Matrix, options: ReadOptions) -> Part:
    part = Part(matrix, [], replace(matrix.annotations), {})
    kept = {
        matrix.table.find(column, option)
        for option in ("keep", "as_number", "as_category")
        for column in getattr(options, option)
    }
    wants_labels = options.label is None and options.label_file is None and part.annotations.labels is None
    sorting = Sorting(job, options, part, kept, wants_labels)
    for rule in RULES:
        if options.rules > 2 or rule not in _SINCE_FORMAT_3:
            rule(sorting)
    part.columns = [at for at in range(matrix.table.width) if at not in part.roles]
    if Role.ENCODED not in part.roles.values() and not _has_only_categories(part, options):
        _check_features(part)
    annotate(part)
    chosen = [at for at in sorting.marked("time") if part.roles[at] == Role.TIME]
    part.times = times_of(matrix.table, with_role(part, Role.TIME), chosen, options.day_first)
    return part


def stated_by_format(sorting: Sorting) -> None:
    roles = sorting.part.roles
    for at, role in sorting.table.stated.items():
        if at not in sorting.kept:
            is_spare = role == Role.LABEL and (not sorting.wants_labels or Role.LABEL in roles.values())
            roles[at] = Role.OTHER_LABEL if is_spare else role


def marked_by_user(sorting: Sorting) -> None:
    marks = {
        "as_category": Role.CATEGORY,
        "time": Role.TIME,
        "model_output": Role.PREDICTION,
        "id_column": Role.ID,
        "drop": Role.DROPPED,
    }
    for option, role in marks.items():
        sorting.part.roles |= dict.fromkeys(sorting.marked(option), role)


def label_by_user(sorting: Sorting) -> None:
    part, table, options = sorting.part, sorting.table, sorting.options
    if Role.LABEL in part.roles.values():
        part.sureness = Sureness.NAMED
    if options.label is not None or options.label_file is not None:
        part.sureness = Sureness.CHOSEN
    if not options.label:
        return
    try:
        part.roles[at := table.find(options.label, "label")] = Role.LABEL
        if folded(str(options.label)) != folded(table.name(at)):  # in a target, "last" may be a feature
            part.sureness = Sureness.NAMED
    except NotInFile:
        if sparse.issparse(table.numbers) or not set_aside_one_hot(
            part, list(range(table.width)), take=True, wanted=str(options.label)
        ):
            raise


def domain_column(sorting: Sorting) -> None:
    named, roles = sorting.options.domain_column, sorting.part.roles
    if named:
        try:
            roles[sorting.table.find(named, "domain_column")] = Role.DOMAIN
        except NotInFile as absent:
            sorting.absent_domain = absent
    elif named is None and sorting.is_plain_table:
        found = rules.domain_column(sorting.table, sorting.free)
        if found is not None:
            roles[found] = Role.DOMAIN


def outputs_of_a_model(sorting: Sorting) -> None:
    if sorting.is_plain_table:
        sorting.part.roles |= dict.fromkeys(model_outputs(sorting.table, sorting.free), Role.PREDICTION)


def columns_that_shiftlens_wrote(sorting: Sorting) -> None:
    if sorting.is_plain_table and (added := added_by_shiftlens(sorting.table)):
        sorting.part.roles |= dict.fromkeys(set(added).intersection(sorting.free), Role.ADDED)


def outputs_named_for_the_label(sorting: Sorting) -> None:
    part, table = sorting.part, sorting.table
    for label in with_role(part, Role.LABEL) if sorting.is_plain_table and table.names else ():
        columns = sorting.free + with_role(part, Role.TEXT)
        found = set(outputs_named_for(table, label, columns)) - sorting.kept
        part.roles |= dict.fromkeys(found, Role.PREDICTION)


def times(sorting: Sorting) -> None:
    if sorting.is_plain_table:
        sorting.part.roles |= dict.fromkeys(time_columns(sorting.table, sorting.free), Role.TIME)


def codes_among_numbers(sorting: Sorting) -> None:
    table = sorting.table
    for at in sorting.free if sorting.is_plain_table else ():
        if at in table.texts and rules.holds_codes(table, at):
            table.texts[at] = np.array([text or None for text in table.strings(at)], object)
            sorting.part.roles[at] = Role.ID if rules.is_id(table, at, []) else Role.TEXT


def serial_numbers(sorting: Sorting) -> None:
    free, table = sorting.free, sorting.table
    if sorting.is_plain_table and table.names and len(free) > 1:
        is_whole_at_first = (table.numbers[0] == np.rint(table.numbers[0])).tolist()
        found = [at for at in free if is_whole_at_first[at] and rules.is_serial(table, at)]
        if 0 < len(found) < len(free):
            sorting.part.roles |= dict.fromkeys(found, Role.ID)
            names = listed(map(table.name, found))
            sorting.part.notes.append(f"Left out of {table.owner}, as they only number the rows: {names}.")


def label_by_name(sorting: Sorting) -> None:
    if sorting.may_hold_text:
        set_aside_named_labels(sorting.part, sorting.free, take=sorting.lacks_labels)


def text_columns(sorting: Sorting) -> None:
    table, roles = sorting.table, sorting.part.roles
    if sorting.may_hold_text:
        unsettled = sorting.kept.difference(sorting.marked("as_number"), sorting.marked("as_category"))
        roles |= {at: Role.TEXT for at in unsettled if at in table.texts and rules.is_text(table, at)}
        set_aside_text(table, roles, sorting.free)


def one_hot_label(sorting: Sorting) -> None:
    if sorting.is_plain_table:
        set_aside_one_hot(sorting.part, sorting.free, take=sorting.lacks_labels)


def numbers_that_are_no_features(sorting: Sorting) -> None:
    if sorting.is_plain_table:
        set_aside_numbers(sorting.part, sorting.free)


def row_names(sorting: Sorting) -> None:
    part, table = sorting.part, sorting.table
    chosen = sorting.marked("id_column")
    at = chosen[0] if chosen else _id_column(table, part.roles)
    if at is not None and (chosen or part.annotations.row_names is None):
        part.annotations.row_names, part.id_column = table.strings(at), table.name(at)


def annotations_in_another_file(sorting: Sorting) -> None:
    part, absent = sorting.part, sorting.absent_domain
    if sorting.options.label_file is None and not sorting.lacks_labels and not absent:
        return
    places = {folded(name): at for at, name in enumerate(sorting.table.names or ())}

    def values(name: str) -> np.ndarray | None:
        return sorting.table.values(places[name]) if name in places else None

    rows = Rows(len(sorting.table), part.annotations.row_names, part.id_column, values=values)
    for at in with_role(part, Role.TIME)[:1] if rows.names is None else ():
        if len(set(moments := sorting.table.strings(at))) == rows.count:  # labels may be listed by their time
            rows = replace(rows, names=moments, id_column=sorting.table.name(at))
    outside = outside_annotations(sorting.job, rows, part.matrix.name, absent and absent.value)
    if absent and outside.domains is None:
        raise absent
    if sorting.options.label is False or Role.LABEL in part.roles.values():
        outside.labels, outside.label_source = None, ""
    part.annotations = _merged(outside, part.annotations)


def label_by_values(sorting: Sorting) -> None:
    if sorting.lacks_labels and not sorting.part.matrix.is_pure:
        numeric = sorting.free if sorting.is_plain_table else []
        if sorting.options.rules > 2 and (names := sorting.table.names):
            numeric = [at for at in numeric if names[at][-1:].isdigit() or not _says_when_or_where(names[at])]
        _guess_label(sorting.part, numeric, sorting.kept, asks_when_faint=sorting.options.rules > 2)


def text_as_categories(sorting: Sorting) -> None:
    for at in with_role(sorting.part, Role.TEXT):
        if at in sorting.kept or (sorting.options.categories and is_category_text(sorting.table.texts[at])):
            sorting.part.roles[at] = Role.CATEGORY


RULES: tuple[Callable[[Sorting], None], ...] = (
    stated_by_format,
    marked_by_user,
    label_by_user,
    domain_column,
    outputs_of_a_model,
    columns_that_shiftlens_wrote,
    label_by_name,
    times,
    text_columns,
    codes_among_numbers,
    one_hot_label,
    numbers_that_are_no_features,
    serial_numbers,
    row_names,
    annotations_in_another_file,
    label_by_values,
    outputs_named_for_the_label,
    text_as_categories,
)
"""In order: what the file and the user say, then what names say, then what values suggest."""
_SINCE_FORMAT_3 = {
    columns_that_shiftlens_wrote,
    times,
    codes_among_numbers,
    serial_numbers,
    outputs_named_for_the_label,
}


def _id_column(table: Table, roles: dict[int, Role]) -> int | None:
    ids = [at for at, role in roles.items() if role in (Role.ID, Role.INDEX)]
    described = [at for at, role in roles.items() if role in (Role.TEXT, Role.META) and at in table.texts]
    ids += [at for at in described if not is_class_text(table.texts[at])][:1]
    # A column with a name of its own says more than the index that pandas adds.
    ids.sort(
        key=lambda at: (
            roles[at] not in (Role.ID, Role.INDEX),
            is_unnamed(table.names[at] if table.names else ""),
            at,
        )
    )
    return ids[0] if ids else None


def _merged(outside: Annotations, inside: Annotations) -> Annotations:
    return replace(
        inside, **{name: value for name, value in vars(outside).items() if value is not None and len(value)}
    )


def _says_when_or_where(name: str) -> bool:
    return time_part(name) is not None or (names_batch(name) and len(words(name)) == 1)


def _guess_label(part: Part, numeric: list[int], kept: set[int], *, asks_when_faint: bool) -> None:
    table = part.matrix.table
    texts = [at for at, role in part.roles.items() if role == Role.TEXT and at not in kept]
    found, why = table.likely_label, "being its last nominal attribute"
    if found is None or found in kept or part.roles.get(found, Role.TEXT) != Role.TEXT:
        why = "by its values"
        found = _label_by_values(table, texts, numeric, asks_when_faint) if numeric else None
    if found is not None:
        part.roles[found] = Role.LABEL
        part.notes.append(f"The labels of {table.owner} were taken from {table.describe(found)}, {why}.")
        return
    hint = "{} is read as unlabelled. If {} holds {}, choose it as the label column."
    if named := [at for at in numeric if table.names and column_label_rank(table.name(at)) is not None]:
        part.notes.append(hint.format(table.owner, table.describe(named[0]), "the number to predict"))
    elif table.lines is not None and len(numeric) > 1 and is_class_codes(table.numbers[:, numeric[-1]]):
        part.notes.append(hint.format(table.owner, table.describe(numeric[-1]), "classes"))


def _label_by_values(table: Table, texts: list[int], numeric: list[int], asks_when_faint: bool) -> int | None:
    """Words amid named numbers are as likely a feature, and a number at the edge the label."""
    try:
        found = rules.guessed_label(table, texts, numeric)
        candidates = [] if found is None else [found]
    except LabelUnclear as unclear:
        if table.names is None:
            raise
        found, candidates = None, [table.find(name, "label") for name in unclear.answers.values() if name]
    is_faint = all(at in texts and numeric[0] < at < numeric[-1] for at in candidates)
    if not candidates or (found is not None and not (is_faint and asks_when_faint and table.names)):
        return found
    edges = sorted({numeric[0], numeric[-1]}, reverse=True) if is_faint else []
    question = rules.ask_for_label(table, [*candidates, *edges])
    question.columns = [table.name(at) for at in sorted([*numeric, *texts])]
    question.numeric, question.all_columns = [table.name(at) for at in numeric], table.names or ()
    question.is_faint = is_faint and len(candidates) == 1
    raise question


def _has_only_categories(part: Part, options: ReadOptions) -> bool:
    """As a survey has. Over nothing but text, a header shows only by a name such as "class"."""
    table, columns = part.matrix.table, with_role(part, Role.CATEGORY)
    is_header_known = table.names is not None or options.header is not None
    is_enough = len(columns) + (Role.LABEL in part.roles.values()) >= 3 and len(table) >= 10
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
        may_have_header = table.names is None and len(with_role(part, Role.CATEGORY)) >= 3
        hint = " To read categories alone, say whether it has a header." if may_have_header else ""
        raise NoFeatures(f"{table.owner} holds no numeric features. Its columns are {columns}.{hint}")

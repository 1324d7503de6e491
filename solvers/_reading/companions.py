"""Reading files in the light of each other."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from .._core import (
    Correction,
    Domain,
    Progress,
    Sureness,
    are_train_and_test,
    corrections,
    folded,
    lack_note,
    other_columns,
)
from .options import Column, LabelUnclear, NeedsChoice, NotInFile, ReadOptions
from .report import Reading
from .role import Role

Read = Callable[[Path, ReadOptions, Progress], Reading]
ReadFile = tuple[Path, ReadOptions, Reading]
"""A file, the options that held for it, and what they gave."""
Later = Callable[[], Sequence[tuple[str, Sequence[str]]]]
"""The name and the columns of each file that is yet to be read. It is called only if they are needed."""


def read_leniently(
    read: Read,
    path: Path,
    options: ReadOptions,
    progress: Progress,
    others: Sequence[Domain] = (),
    later: Later = tuple,
    *,
    is_strict: bool = False,
) -> ReadFile:
    """With options meant for several files. An unlabelled target lacks its sources' label column.

    A question that ``others`` or the ``later`` files answer is not asked.
    """
    notes = []
    while True:
        try:
            reading = read(path, options, progress)
        except NotInFile as absent:
            if is_strict:
                raise
            options = options.without(absent)
            notes.append(absent.passed_over(path))
        except NeedsChoice as choice:
            if wanted := _categories_of(others, choice.column, options):
                options = replace(options, as_category=(*options.as_category, *wanted))
                continue
            settled = _answer(choice, others, path) or _answer_by_lack(choice, path, others, later)
            if options.label is not None or settled is None:
                choice.options = options
                raise
            options = replace(options, label=settled[0])
            notes.append(settled[1])
        else:
            return path, options, replace(reading, notes=[*notes, *reading.notes])


def _categories_of(others: Sequence[Domain], column: str, options: ReadOptions) -> list[str]:
    """A gap among codes that happen to be all digits is only a blank category."""
    is_category = any(folded(column) in map(folded, other.provenance.categorical) for other in others)
    is_marked = column in (*options.as_category, *options.as_number)
    return [column] if is_category and not is_marked else []


def _answer_by_lack(
    choice: NeedsChoice, path: Path, others: Sequence[Domain], later: Later
) -> tuple[Column, str] | None:
    """The one column that the test file lacks is the label, and the test file has none."""
    if not isinstance(choice, LabelUnclear) or not choice.columns:
        return None
    known = [(other.name, other_columns(other) | {folded(_label_of(other))}) for other in others]
    coming = [(name, set(map(folded, columns))) for name, columns in later()]
    own = set(map(folded, choice.all_columns))
    for at, (name, theirs) in reversed(list(enumerate([*known, *coming]))):
        lacked = [column for column in choice.columns if folded(column) not in theirs]
        if len(lacked) == 1 and (at >= len(known) or are_train_and_test(path.stem, name)):
            return lacked[0], lack_note(path.name, lacked[0], name)
        if not lacked and theirs - own - {""} and are_train_and_test(name, path.stem):
            return False, f"{path.name} lacks a column of {name}, so it is read as unlabelled."
    return None


def _label_of(domain: Domain) -> str:
    return domain.provenance.header.label if domain.provenance.header else ""


def _answer(choice: NeedsChoice, others: Sequence[Domain], path: Path) -> tuple[Column, str] | None:
    """Which of several columns holds the labels, if another domain shows it; and a note to say so."""
    columns = {folded(name): value for name, value in choice.answers.items() if value is not False}
    for other in others if choice.option == "label" and columns else ():
        label = folded(_label_of(other))
        if label in (possible := {folded(name): name for name in getattr(choice, "columns", ())} | columns):
            return possible[label], Correction(other, True).note(path.name, "")
        is_faint = isinstance(choice, LabelUnclear) and choice.is_faint
        if other.y is not None and (is_faint or columns.keys() <= other_columns(other)):
            numeric = getattr(choice, "numeric", ())
            asked = [name for name, value in choice.answers.items() if value is not False]
            names = " or ".join([name for name in asked if name not in numeric] or asked)
            return False, Correction(other, False).note(path.name, names)
    return None


def reread_alike(
    read: Read,
    files: Sequence[ReadFile],
    progress: Progress,
    settled: Sequence[Domain] = (),
    task: str = "auto",
) -> list[ReadFile]:
    """``files``, each read again if the others, or the ``settled`` domains, have another label column."""
    domains = [*settled, *(domain for _, _, reading in files for domain in reading.domains)]
    found = corrections(domains, task)
    alike, start = [], len(settled)
    for path, options, reading in files:
        own = [found.get(index) for index in range(start, start + len(reading.domains))]
        start += len(own)
        # One option holds for a whole file. Where its domains differ, aligning them mends each.
        if (correction := own[0]) is not None and all(own) and len({c and c.has_labels for c in own}) == 1:
            first, theirs = reading.domains[0], correction.header
            is_named = first.feature_names is not None and correction.model.feature_names is not None
            label = (theirs.label if is_named else theirs.label_number) if correction.has_labels else False
            note = correction.note(path.name, _label_of(first))
            _, options, reading = read_leniently(read, path, replace(options, label=label), progress)
            reading = replace(reading, notes=[note, *reading.notes])
        if kept := _missed_categories(reading, domains[0], options):
            keeping = replace(options, as_category=(*options.as_category, *kept))
            _, options, reading = read_leniently(read, path, keeping, progress)
        if options.orientation is None and _is_turned(reading.domains[0], domains[0]):
            _, options, reading = read_leniently(
                read, path, replace(options, orientation="columns"), progress
            )
            note = f"The rows of {path.name} are the features of {domains[0].name}, so it is turned."
            reading = replace(reading, notes=[note, *reading.notes])
        alike.append((path, options, reading))
    return alike


def _missed_categories(reading: Reading, model: Domain, options: ReadOptions) -> list[str]:
    """In a few rows, no value recurs, so a column of categories looks like ids."""
    marked = (*options.keep, *options.as_category, *options.time, options.id_column)
    wanted = set(map(folded, model.provenance.categorical)) - {folded(str(name)) for name in marked}
    aside = [pair for layout in reading.layouts for pair in layout.dropped] if options.categories else []
    return list(
        {
            name: None
            for name, role in aside
            if role in (Role.ID, Role.TEXT, Role.TIME, Role.EMPTY) and folded(name) in wanted
        }
    )


def _is_turned(domain: Domain, model: Domain) -> bool:
    if domain is model or domain.row_names is None or model.feature_names is None or domain.y is not None:
        return False
    features = {name for name in model.feature_names if not name.isdecimal()}
    as_rows, as_columns = (
        len(features.intersection(names or ())) for names in (domain.row_names, domain.feature_names)
    )
    return as_rows > max(len(domain.row_names) / 2, as_columns) and domain.provenance.header is not None


def left_open(reading: Reading, question: LabelUnclear) -> Reading:
    """``reading`` had no labels, for want of an answer. The domains that it meets in a run may give one."""
    domains = [
        replace(own, provenance=replace(own.provenance, header=replace(header, sureness=Sureness.GUESSED)))
        if (header := own.provenance.header)
        else own
        for own in reading.domains
    ]
    note = f"{question.question} It is read as unlabelled, unless you set the option label."
    return replace(reading, domains=domains, notes=[note, *reading.notes])

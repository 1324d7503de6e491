"""Reading files in the light of each other."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from .._core import Correction, Domain, Progress, corrections, folded, other_columns
from .options import Column, NeedsChoice, NotInFile, ReadOptions
from .report import Reading
from .role import Role

Read = Callable[[Path, ReadOptions, Progress], Reading]
ReadFile = tuple[Path, ReadOptions, Reading]
"""A file, the options that held for it, and what they gave."""


def read_leniently(
    read: Read, path: Path, options: ReadOptions, progress: Progress, others: Sequence[Domain] = ()
) -> ReadFile:
    """With options meant for several files. An unlabelled target lacks its sources' label column."""
    notes = []
    while True:
        try:
            reading = read(path, options, progress)
        except NotInFile as absent:
            options = options.without(absent)
            notes.append(absent.passed_over(path))
        except NeedsChoice as choice:
            if options.label is not None or (settled := _answer(choice, others, path)) is None:
                raise
            options = replace(options, label=settled[0])
            notes.append(settled[1])
        else:
            return path, options, replace(reading, notes=[*notes, *reading.notes])


def _answer(choice: NeedsChoice, others: Sequence[Domain], path: Path) -> tuple[Column, str] | None:
    """Which of several columns holds the labels, if another domain shows it; and a note to say so."""
    columns = {folded(name): value for name, value in choice.answers.items() if value is not False}
    for other in others if choice.option == "label" and columns else ():
        label = other.provenance.header.label if other.provenance.header else ""
        if folded(label) in columns:
            return columns[folded(label)], Correction(other, True).note(path.name, "")
        if other.y is not None and columns.keys() <= other_columns(other):
            names = " or ".join(name for name, value in choice.answers.items() if value is not False)
            return False, Correction(other, False).note(path.name, names)
    return None


def reread_alike(
    read: Read, files: Sequence[ReadFile], progress: Progress, settled: Sequence[Domain] = ()
) -> list[ReadFile]:
    """``files``, each read again if the others, or the ``settled`` domains, have another label column."""
    domains = [*settled, *(domain for _, _, reading in files for domain in reading.domains)]
    found = corrections(domains)
    alike, start = [], len(settled)
    for path, options, reading in files:
        own = [found.get(index) for index in range(start, start + len(reading.domains))]
        start += len(own)
        # One option holds for a whole file. Where its domains differ, aligning them mends each.
        if (correction := own[0]) is not None and all(own) and len({c and c.has_labels for c in own}) == 1:
            first, theirs = reading.domains[0], correction.header
            is_named = first.feature_names is not None and correction.model.feature_names is not None
            label = (theirs.label if is_named else theirs.label_number) if correction.has_labels else False
            note = correction.note(
                path.name, first.provenance.header.label if first.provenance.header else ""
            )
            _, options, reading = read_leniently(read, path, replace(options, label=label), progress)
            reading = replace(reading, notes=[note, *reading.notes])
        if kept := _missed_categories(reading, domains[0], options):
            keeping = replace(options, keep=(*options.keep, *kept))
            _, options, reading = read_leniently(read, path, keeping, progress)
        alike.append((path, options, reading))
    return alike


def _missed_categories(reading: Reading, model: Domain, options: ReadOptions) -> list[str]:
    """In a few rows, no value recurs, so a column of categories looks like ids."""
    wanted = set(map(folded, model.provenance.categorical)) - {folded(str(name)) for name in options.keep}
    aside = [pair for layout in reading.layouts for pair in layout.dropped] if options.categories else []
    return list(
        {name: None for name, role in aside if role in (Role.ID, Role.TEXT) and folded(name) in wanted}
    )

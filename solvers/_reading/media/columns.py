"""A table's prose or image paths: encoded if they are all that it has, or else shown beside its numbers."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..._core import Domain, Media, MediaKind, ShiftlensError, Sureness, counted, listed, take_rows
from ..job import Job
from ..layouts import roles as rules
from ..layouts.annotating import with_role
from ..layouts.columns import sort_columns
from ..layouts.label_files import stem
from ..layouts.label_shapes import is_class_codes, is_class_text, is_whole
from ..layouts.outputs import one_hot_classes
from ..layouts.parts import Matrix, Part
from ..layouts.setting_aside import take_one_hot
from ..options import NotInFile, ReadOptions
from ..role import Role
from ..table import Table
from ..time_spellings import holds_times
from ..vocabulary import names_rows
from .attaching import pictures_named, pictures_of_rows
from .matching import find_pictures
from .pending import asked_kind, awaiting, is_awaiting
from .recognising import names_pictures, wordiness


@dataclass(frozen=True)
class _Found:
    kind: MediaKind
    at: int


def sort_with_media(job: Job, matrix: Matrix, options: ReadOptions) -> Part:
    """``sort_columns``, with the part's media. A part that is to be encoded has no feature columns."""
    table = matrix.table
    found, folder = _media_column(job, table, options)
    is_asked_for = asked_kind(options) is not None
    part = _sorted_around(job, matrix, options, found, is_asked_for) if found else None
    if part is None:
        part = sort_columns(job, matrix, options)
    if found is not None and (not part.columns or part.roles.get(found.at) not in (Role.LABEL, Role.DOMAIN)):
        names, part.media_column = table.strings(found.at), table.name(found.at)
        job.contents.decided["text" if found.kind == "text" else "pictures"] = part.media_column
        if found.kind == "text":
            part.media = Media.of("text", names)
        else:
            part.media = pictures_named(job, part, names, folder)
    elif options.pictures is not False:
        part.media = pictures_of_rows(job, part, folder)
    if part.columns and part.media is not None and asked_kind(options) == part.media.kind:
        part.columns = []
    if part.columns and part.media is not None and part.media.kind == "text":
        job.contents.decided.pop("text")
        part.notes.append(
            f"To encode the prose of {table.owner} in place of its numbers, set text={part.media_column!r}."
        )
    elif part.columns and is_asked_for:
        part.notes.append(f"{table.owner} has nothing for that encoder, so its numbers are read.")
    return part


def _media_column(job: Job, table: Table, options: ReadOptions) -> tuple[_Found | None, Path | None]:
    """And the folder of pictures, if the user has named one."""
    if options.text:
        return _Found("text", table.find(options.text, "text")), None
    folder = None
    if options.pictures:
        try:
            return _Found("image", table.find(options.pictures, "pictures")), None
        except NotInFile as absent:
            folder = job.path.parent / Path(str(options.pictures)).expanduser()
            if not folder.is_dir():
                raise NotInFile(
                    f"There is no folder {options.pictures}, and {absent}", "pictures", options.pictures
                ) from None
    spoken_for = {
        table.find(column, option)
        for option in ("drop", "as_number", "as_category", "time", "model_output")
        for column in getattr(options, option)
    }
    for option in (options.label, options.domain_column):
        with suppress(NotInFile):
            spoken_for |= {table.find(option, "")} if option else set()
    free = [at for at in sorted(table.texts) if at not in spoken_for and not holds_times(table.texts[at])]
    kind = asked_kind(options)
    paths = [at for at in free if names_pictures(table.texts[at])]
    if paths and options.pictures is not False and kind != "text":
        return _Found("image", paths[0]), folder
    wordy = {at: wordiness(table.texts[at], table.name(at)) for at in free if at not in paths}
    prose = max(wordy, key=wordy.__getitem__, default=None)
    if prose is not None and wordy[prose] and options.text is not False and kind != "image" and not folder:
        return _Found("text", prose), None
    may_be_list = options.pictures is not False and kind != "text" and 0 not in spoken_for
    return (_Found("image", 0) if may_be_list and _lists_stems(job, table, folder) else None), folder


def _lists_stems(job: Job, table: Table, folder: Path | None) -> bool:
    """Whether this is an id and a label for each image, with ids that lack the files' extension."""
    if table.width != 2 or not table.names or not names_rows(table.names[0]):
        return False
    names = table.strings(0)[:20]
    paths = find_pictures(job, names, [stem(job.path)] * len(names), folder, is_needed=True)
    return 2 * sum(map(bool, paths)) > len(names)


def _sorted_around(
    job: Job, matrix: Matrix, options: ReadOptions, found: _Found, is_asked_for: bool
) -> Part | None:
    """The table with ``found`` to be encoded. None if it has numeric features, and nobody has asked."""
    table = replace(matrix.table, stated={**matrix.table.stated, found.at: Role.ENCODED})
    inner = replace(job, notes=[], other_files=[])  # nothing is said of a reading that is not used
    options = replace(options, categories=False, keep=(), as_category=())
    part = sort_columns(inner, replace(matrix, table=table), options)
    numbers = [at for at in part.columns if not (table.names and rules.is_id(table, at, []))]
    is_unlabelled = part.annotations.labels is None and options.label is None
    if is_unlabelled and options.rules > 2 and (classes := one_hot_classes(table, numbers)) is not None:
        part = sort_columns(inner, replace(matrix, table=table), replace(options, label=False))
        take_one_hot(part, classes)
        part.columns, numbers, is_unlabelled = [at for at in part.columns if at not in numbers], [], False
    coded = [at for at in numbers if _may_be_classes(table.column(at))] if is_unlabelled else []
    if not is_asked_for and numbers and (len(numbers) > 1 or not coded):
        return None
    worded = [at for at in with_role(part, Role.TEXT) if is_class_text(table.texts[at]) or table.width == 2]
    candidates = sorted([*coded, *worded])
    candidates = [at for at in candidates if len(set(table.strings(at))) > 1] or candidates[
        : table.width == 2
    ]
    if is_unlabelled and candidates:
        if not all(rules.same_classes(table, at, candidates[-1]) for at in candidates[:-1]):
            raise rules.ask_for_label(table, candidates)
        table = replace(table, stated={**table.stated, candidates[-1]: Role.LABEL})
        part = sort_columns(inner, replace(matrix, table=table), options)
        part.sureness = Sureness.GUESSED
        if table.width > 2:
            taken = table.describe(candidates[-1])
            part.notes.append(f"The labels of {table.owner} were taken from {taken}, by its values.")
    if unused := [table.name(at) for at in part.columns if at in numbers]:
        part.notes.append(
            f"Left out of {table.owner}, as {table.name(found.at)} is encoded: {listed(unused)}."
        )
    part.roles |= dict.fromkeys(part.columns, Role.NOT_ENCODED)
    part.columns = []
    if found.kind == "image" and part.annotations.row_names is None:
        part.annotations.row_names, part.id_column = table.strings(found.at), table.name(found.at)
    job.other_files += inner.other_files
    part.notes[:0] = inner.notes
    return part


def _may_be_classes(numbers: np.ndarray) -> bool:
    return is_class_codes(numbers) or (
        is_whole(numbers) and len(np.unique(numbers[~np.isnan(numbers)])) <= 10
    )


def with_media(domain: Domain, part: Part) -> Domain:
    """``domain`` has every row of ``part``."""
    if part.media is None:
        return domain
    return (
        replace(domain, provenance=replace(domain.provenance, media=part.media))
        if part.columns
        else awaiting(domain, part.media, part.media_column if part.matrix.table.names else "")
    )


def without_blanks(job: Job, domain: Domain) -> Domain:
    """A row that has nothing to encode is left out."""
    if (
        not is_awaiting(domain)
        or domain.provenance.media is None
        or (filled := domain.provenance.media.items.astype(bool)).all()
    ):
        return domain
    what = "text" if domain.provenance.media.kind == "text" else "picture"
    if not filled.any():
        raise ShiftlensError(f"No row of {domain.name} has a {what}.")
    blank = np.flatnonzero(~filled) + 1
    job.note(f"Dropped {counted(len(blank), 'row')} of {domain.name} with no {what}: {listed(blank)}.")
    return replace(
        take_rows(domain, np.flatnonzero(filled)),
        provenance=replace(
            take_rows(domain, np.flatnonzero(filled)).provenance, numbers=np.flatnonzero(filled) + 1
        ),
    )

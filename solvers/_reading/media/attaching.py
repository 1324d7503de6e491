"""Giving a feature file its pictures: by a column, by its rows' names, or by a list that lies beside it."""

import glob
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..._core import Media, ShiftlensError, Update, listed, quietly
from ..formats.dispatch import blaming, read_stored
from ..formats.streams import decoded, opened
from ..job import Job
from ..layouts.arrays import flatten
from ..layouts.label_files import stem
from ..layouts.parts import Part
from ..options import ReadOptions
from .matching import find_pictures
from .recognising import names_pictures

_LIST = re.compile(r"(?i)(.+)[_.-](imgs|images|image_?names|file_?names|files|paths)\.(mat|np[yz]|txt)")


def pictures_named(job: Job, part: Part, names: Sequence[str], folder: Path | None) -> Media | None:
    """None if there are none to show. Where they are to be encoded, that is an error."""
    about, owner = part.annotations, part.matrix.table.owner
    known = [values.tolist() for values in (about.domains, about.labels) if values is not None]
    prefix = f"{stem(job.path)} {part.matrix.name}"
    hints = [" ".join([prefix, *(str(values[row]) for values in known)]) for row in range(len(names))]
    paths = find_pictures(job, names, hints, folder, is_needed=not part.columns)
    if not any(paths):
        if part.columns and folder is None:
            return None
        example = next(filter(None, names), "")
        where = f"in {folder}" if folder else "near it. Set the option pictures to their folder"
        raise ShiftlensError(f"{owner} names images such as {example}, but none is {where}.")
    lost = [name for name, path in zip(names, paths, strict=True) if name and not path]
    if lost:
        part.notes.append(f"Not found, of the images that {owner} names: {listed(lost)}.")
    return Media.of("image", paths)


def pictures_of_rows(job: Job, part: Part, folder: Path | None) -> Media | None:
    names = part.annotations.row_names
    if not (names and names_pictures(names)) and (beside := _listed_beside(job, len(part.matrix.table))):
        path, names = beside
        media = pictures_named(job, part, names, folder)
        if media is None:
            part.notes.append(
                f"{path.name} names each row's image. To see them, set the option pictures to their folder."
            )
        else:
            job.contents.decided["pictures"] = "listed beside it"
        return media
    if names and (folder or names_pictures(names)):
        return pictures_named(job, part, names, folder)
    if folder is not None:
        part.notes.append(
            f"{part.matrix.table.owner} does not name its rows, so it cannot be given pictures."
        )
    return None


def lists_pictures_of(path: Path, features: Path) -> bool:
    """dslr_imgs.mat does so for dslr.mat."""
    match = _LIST.fullmatch(path.name)
    return match is not None and match[1] == stem(features) and path.parent == features.parent


def _listed_beside(job: Job, rows: int) -> tuple[Path, list[str]] | None:
    with suppress(OSError):
        for path in sorted(job.path.parent.glob(f"{glob.escape(stem(job.path))}?*")):
            if not lists_pictures_of(path, job.path) or path.stat().st_size > 1000 * rows + 10_000:
                continue
            inner = Job(path, ReadOptions(), quietly(job.progress, Update(f"Reading {path.name}")))
            with suppress(ShiftlensError):
                for names in _lists_in(inner):
                    if len(names) == rows:
                        return path, names
    return None


def _lists_in(job: Job) -> list[list[str]]:
    if job.path.suffix.lower() == ".txt":
        with blaming(job), opened(job) as stream:
            return [[line.strip() for line in decoded(job, stream) if line.strip()]]
    stored = read_stored(job)
    arrays = () if isinstance(stored, list) else flatten(job, stored).values()
    return [list(map(str, array.values.ravel().tolist())) for array in arrays if array.is_text]

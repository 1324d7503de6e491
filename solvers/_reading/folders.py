"""Folders and archives: every feature file in them, and a reason for each of the others."""

import os
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from .._core import Domain, Progress, ShiftlensError, Update, counted, listed, quietly
from .companions import left_open, read_leniently, reread_alike
from .formats.archives import unpack
from .formats.dispatch import blaming
from .job import Job, NoFeatures
from .layouts.assembly import reading_of
from .layouts.label_files import stem
from .media.attaching import lists_pictures_of
from .media.pending import asked_kind, is_awaiting
from .media.trees import beside_pictures, holds_documents, is_picture, read_documents, read_pictures
from .media.unpacked import with_pictures_kept
from .options import LabelUnclear, NeedsChoice, ReadOptions
from .partitions import joined_table, partitioned
from .report import Contents, Reading
from .sample_tree import holds_samples, read_samples

ReadJob = Callable[[Job], Reading]

_MOST_FILES = 500_000
_MOST_PLOTS = 20


def read_archive(job: Job, read_file: ReadJob) -> Reading:
    with tempfile.TemporaryDirectory(prefix="shiftlens-") as scratch:
        job.format = "an archive"
        with blaming(job):
            unpack(job, Path(scratch))
        reading = read_folder(job, Path(scratch), read_file)
        reading = with_pictures_kept(reading, job.path, Path(scratch))
        skipped = [(job.path / path.relative_to(scratch), reason) for path, reason in reading.skipped]
    return replace(reading, files=[job.path], skipped=skipped)


def read_folder(job: Job, folder: Path, read_file: ReadJob) -> Reading:
    """Feature files are read if there are any, unless they are few beside the images."""
    files = _files(job, folder)
    pictures = list(filter(is_picture, files))
    if holds_documents(job, files):
        return read_documents(job, folder, files)
    if not pictures or job.options.pictures is False:
        return _read_features(job, folder, files, read_file)
    try:
        reading = _read_features(job, folder, beside_pictures(files), read_file)
    except ShiftlensError as error:
        is_about_labels = isinstance(error, NeedsChoice) and error.option == "label"
        if isinstance(error, NeedsChoice) and (is_about_labels or len(pictures) <= _MOST_PLOTS):
            raise
        job.contents = Contents()
        return read_pictures(job, folder, files)
    if any(domain.provenance.media and domain.provenance.media.kind == "image" for domain in reading.domains):
        return reading
    rows = sum(domain.X.shape[0] for domain in reading.domains if not is_awaiting(domain))
    if rows < len(pictures) or asked_kind(job.options) == "image":
        job.contents = Contents()
        job.note(f"The images of {job.name} are read, and not {listed(p.name for p in reading.files)}.")
        return read_pictures(job, folder, files)
    unread = f"{job.name} also holds {counted(len(pictures), 'image')}. To read those, choose an encoder."
    return replace(reading, notes=[*reading.notes, unread])


def _read_features(job: Job, folder: Path, files: list[Path], read_file: ReadJob) -> Reading:
    if holds_samples(job, folder, files):
        return read_samples(job, folder, files)
    tables = partitioned(folder, files) if job.options.rules > 2 else {}
    spread = {path for parts in tables.values() for path in parts}
    files = sorted([*tables, *(path for path in files if path not in spread)]) if tables else files

    def read(path: Path, options: ReadOptions, progress: Progress) -> Reading:
        if options.label_file and (beside := job.path.parent / options.label_file).is_file():
            options = replace(options, label_file=str(beside.absolute()))
        if path not in tables:
            return read_file(Job(path, options, progress))
        inner = Job(path, options, progress, is_file=False, title=stem(job.path) if path == folder else "")
        reading = reading_of(inner, [joined_table(inner, tables[path])])
        return replace(reading, files=[*tables[path], *reading.files])

    found = []
    errors: dict[Path, ShiftlensError] = {}
    for done, path in enumerate(files):
        progress = quietly(job.progress, Update(f"Reading {job.name}", done, len(files)))
        try:
            found.append(read_leniently(read, path, job.options, progress))
        except ShiftlensError as error:
            errors[path] = error
    asked = {
        path: error
        for path, error in errors.items()
        if isinstance(error, NeedsChoice) and error.option == "label"
    }
    unsettled = [
        (path.stem, error.all_columns) for path, error in asked.items() if isinstance(error, LabelUnclear)
    ]
    for path in asked:
        with suppress(ShiftlensError):  # the other files may answer its question
            others = [reading.domains[0] for _, _, reading in found]
            found.append(read_leniently(read, path, job.options, job.progress, others, lambda: unsettled))
            found.sort(key=lambda file: files.index(file[0]))
            del errors[path]
    for path, error in asked.items():  # rather than lose a file that may well have no labels
        if path in errors and isinstance(error, LabelUnclear) and error.is_faint:
            with suppress(ShiftlensError):
                _, options, reading = read_leniently(
                    read, path, replace(job.options, label=False), job.progress
                )
                found.append((path, options, left_open(reading, error)))
                found.sort(key=lambda file: files.index(file[0]))
                del errors[path]
    if not all(_lacks_numbers(reading.domains[0]) for _, _, reading in found):
        for path in [path for path, _, reading in found if _lacks_numbers(reading.domains[0])]:
            errors[path] = NoFeatures(f"{path.name} has no numeric features, unlike the files beside it.")
    label_files = {path for file, _, reading in found if file not in errors for path in reading.files[1:]}
    pictured = [file for file, _, reading in found if reading.domains[0].provenance.media]
    label_files |= {path for path in errors if any(lists_pictures_of(path, file) for file in pictured)}
    found = [file for file in found if file[0] not in label_files and file[0] not in errors]
    progress = quietly(job.progress, Update(f"Reading {job.name}", len(files), len(files)))
    readings = {path: reading for path, _, reading in reread_alike(read, found, progress)}
    if not readings:
        raise _nothing_read(job, list(errors.values()))
    job.contents = next(iter(readings.values())).contents
    names = Counter(domain.name for reading in readings.values() for domain in reading.domains)
    domains = [
        replace(domain, name=_longer_name(domain.name, path, readings)) if names[domain.name] > 1 else domain
        for path, reading in readings.items()
        for domain in reading.domains
    ]
    return Reading(
        domains,
        [layout for reading in readings.values() for layout in reading.layouts],
        list(dict.fromkeys(note for reading in readings.values() for note in reading.notes)),
        list(dict.fromkeys(path for reading in readings.values() for path in reading.files)),
        [(path, str(error)) for path, error in errors.items() if path not in label_files],
        job.contents,
        tuple(
            str(error)
            for path, error in errors.items()
            if path not in label_files and not isinstance(error, NoFeatures)
        ),
    )


def _lacks_numbers(domain: Domain) -> bool:
    return is_awaiting(domain) or len(domain.provenance.indicators) == domain.X.shape[1]


def _files(job: Job, folder: Path) -> list[Path]:
    """In order of name, without hidden files and the lock files of open workbooks."""
    files, seen = [], set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        job.tick()
        real = Path(parent).resolve()
        if real in seen or real in folder.resolve().parents:  # a link that leads back
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        files += filter(Path.is_file, paths)
        if len(files) > _MOST_FILES:
            raise ShiftlensError(
                f"{job.name} holds more than {_MOST_FILES:,} files. Open a folder inside it."
            )
    return files


def _longer_name(name: str, path: Path, readings: dict[Path, Reading]) -> str:
    has_twin_beside = any(
        other.parent == path.parent and other.stem == path.stem for other in readings if other != path
    )
    return f"{name}_{path.suffix.lstrip('.')}" if has_twin_beside else f"{path.parent.name}_{name}"


def _nothing_read(job: Job, errors: list[ShiftlensError]) -> ShiftlensError:
    if not errors:
        return NoFeatures(f"{job.name} holds no files.")
    first = min(errors, key=lambda error: (not isinstance(error, NeedsChoice), isinstance(error, NoFeatures)))
    if isinstance(first, NeedsChoice):
        return first
    return NoFeatures(f"{job.name} has no feature file among its {counted(len(errors), 'file')}. {first}")

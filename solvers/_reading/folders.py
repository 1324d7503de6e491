"""Folders and archives: every feature file in them, and a reason for each of the others."""

import os
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from .._core import Progress, ShiftlensError, Update, counted, quietly
from .formats.archives import unpack
from .formats.dispatch import blaming
from .job import Job, NoFeatures
from .options import NeedsChoice, NotInFile, ReadOptions
from .report import Reading
from .sample_tree import holds_samples, read_samples

ReadFile = Callable[[Job], Reading]

_MOST_FILES = 500_000


def read_archive(job: Job, read_file: ReadFile) -> Reading:
    with tempfile.TemporaryDirectory(prefix="shiftlens-") as scratch:
        job.format = "an archive"
        with blaming(job):
            unpack(job, Path(scratch))
        reading = read_folder(job, Path(scratch), read_file)
        skipped = [(job.path / path.relative_to(scratch), reason) for path, reason in reading.skipped]
    return replace(reading, files=[job.path], skipped=skipped)


def read_folder(job: Job, folder: Path, read_file: ReadFile) -> Reading:
    files = _files(job, folder)
    if holds_samples(job, folder, files):
        return read_samples(job, folder, files)
    readings: dict[Path, Reading] = {}
    errors: dict[Path, ShiftlensError] = {}
    for done, path in enumerate(files):
        progress = quietly(job.progress, Update(f"Reading {job.name}", done, len(files)))
        try:
            readings[path] = _read_leniently(path, job.options, progress, read_file)
        except ShiftlensError as error:
            errors[path] = error
    label_files = {path for reading in readings.values() for path in reading.files[1:]}
    readings = {path: reading for path, reading in readings.items() if path not in label_files}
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
        [note for reading in readings.values() for note in reading.notes],
        list(dict.fromkeys(path for reading in readings.values() for path in reading.files)),
        [(path, str(error)) for path, error in errors.items() if path not in label_files],
        job.contents,
    )


def _files(job: Job, folder: Path) -> list[Path]:
    """In order of name, without hidden files and the lock files of open workbooks."""
    files = []
    for parent, folders, names in os.walk(folder):
        job.tick()
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        files += filter(Path.is_file, paths)
        if len(files) > _MOST_FILES:
            raise ShiftlensError(
                f"{job.name} holds more than {_MOST_FILES:,} files. Open a folder inside it."
            )
    return files


def _read_leniently(path: Path, options: ReadOptions, progress: Progress, read_file: ReadFile) -> Reading:
    """The options are for the whole folder, so a file may lack what they name."""
    notes = []
    while True:
        try:
            return read_file(Job(path, options, progress, notes=list(notes)))
        except NotInFile as absent:
            options = options.without(absent)
            notes.append(absent.passed_over(path))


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

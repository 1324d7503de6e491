"""Folders with a picture or a document for each row: domain/class/file, class/file, or just files."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from ..._core import PICTURE_SUFFIXES, Domain, Media, MediaKind, ShiftlensError, Update, quietly
from ..formats.dispatch import blaming
from ..formats.streams import decoded, opened
from ..formats.tabbed_prose import tabbed_columns
from ..job import Job
from ..layouts.label_files import stem
from ..layouts.roles import MOST_DOMAINS
from ..report import Layout, Reading
from ..vocabulary import side
from .pending import awaiting

_PROBES = 9
_FEWEST_DOCUMENTS = 4
_MOST_CHARACTERS = 1_000_000
_OTHER_IMAGES = {
    ".heic",
    ".heif",
    ".avif",
    ".jxl",
    ".jp2",
    ".dng",
    ".cr2",
    ".nef",
    ".arw",
    ".dcm",
    ".pgm",
    ".ppm",
    ".svg",
}
_NO_CLASS = {"unlabelled", "unlabeled", "unsup"}
_CONTAINERS = {"images", "imgs", "img", "photos", "pictures", "texts", "docs", "documents", "data"}
_MOST_NAMED_ALIKE = 20  # a few tables may each have a plot of the same name


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def beside_pictures(files: list[Path]) -> list[Path]:
    """The files that are no images, nor the captions or boxes that come one to an image."""
    stems = {path.stem for path in files if is_picture(path)}
    others = [path for path in files if not is_picture(path)]
    unpaired = [path for path in others if path.stem not in stems]
    return unpaired if len(others) - len(unpaired) > _MOST_NAMED_ALIKE else others


def read_pictures(job: Job, folder: Path, files: list[Path]) -> Reading:
    job.format = "a folder of images"
    skipped = [
        (
            path,
            f"{path.relative_to(folder).as_posix()} is in a format that is not read; save it as JPEG or PNG.",
        )
        for path in files
        if path.suffix.lower() in _OTHER_IMAGES
    ]
    return _read_tree(
        job, folder, "image", {path: str(path.absolute()) for path in files if is_picture(path)}, skipped
    )


def holds_documents(job: Job, files: list[Path]) -> bool:
    """Whether most files are .txt, with one text each. A few side by side are rather a domain each."""
    texts = [path for path in files if path.suffix.lower() == ".txt"]
    is_flat = all(path.parent == texts[0].parent for path in texts)
    if len(texts) < (_FEWEST_DOCUMENTS if is_flat else 2) or 2 * len(texts) <= len(files):
        return False
    probes = texts[:: len(texts) // _PROBES + 1]
    return 3 * sum(_is_document(job, path) for path in probes) > 2 * len(probes)


def _is_document(job: Job, path: Path) -> bool:
    try:
        start = _text_of(job, path, Update(f"Reading {job.name}"), 4000)
    except ShiftlensError:
        return False
    marks = "".join(start.split())
    return 2 * sum(map(str.isalpha, marks)) > len(marks) and not tabbed_columns(start)


def _text_of(job: Job, path: Path, update: Update, most: int) -> str:
    inner = Job(path, job.options, quietly(job.progress, update))
    with blaming(inner), opened(inner) as stream:
        text = decoded(inner, stream).read(most).removeprefix("\ufeff").strip()
    if inner.notes and job.format:
        assumed = inner.contents.decided["encoding"]
        job.note(
            f"Texts of {job.name} that are not UTF-8 are read as {assumed}. If they look wrong, set the "
            "option encoding."
        )
    return text


def read_documents(job: Job, folder: Path, files: list[Path]) -> Reading:
    job.format = "a folder of texts"
    texts, skipped = {}, []
    for done, path in enumerate(files):
        if path.suffix.lower() != ".txt":
            skipped.append((path, f"{path.relative_to(folder).as_posix()} is no .txt file, unlike the rest."))
            continue
        try:
            text = _text_of(job, path, Update(f"Reading {job.name}", done, len(files)), _MOST_CHARACTERS)
        except ShiftlensError as error:
            skipped.append((path, str(error)))
            continue
        if text:
            texts[path] = text
        else:
            skipped.append((path, f"{path.relative_to(folder).as_posix()} is empty."))
    return _read_tree(job, folder, "text", texts, skipped)


def _read_tree(
    job: Job, folder: Path, kind: MediaKind, items: dict[Path, str], skipped: list[tuple[Path, str]]
) -> Reading:
    levels = _levels(job, folder, list(items))
    depth = max(map(len, levels.values()))
    tops = {own[0] for own in levels.values() if own}
    # Folders called "train" and "test" are no classes.
    has_domains = depth > 1 or (len(tops) > 1 and all(len(top) > 2 and side(top) for top in tops))
    groups: dict[str, list[tuple[Path, str | None]]] = defaultdict(list)
    for path, own in levels.items():
        has_class = len(own) > has_domains
        # A README or an overview beside the folders is no row, but loose pictures beside classes are.
        if not own and depth and (has_domains or kind == "text"):
            skipped.append((path, f"{path.name} lies outside the folders of the rows."))
            continue
        label = own[-1] if has_class and own[-1].casefold() not in _NO_CLASS else None
        groups["_".join(own[: len(own) - has_class])].append((path, label))
    if len(groups) > MOST_DOMAINS:
        raise ShiftlensError(
            f"{job.name} gives {len(groups):,} domains, and the limit is {MOST_DOMAINS}. Its folders "
            "should be domain/class/file, or class/file for one domain."
        )
    domains, layouts = [], []
    for name, members in groups.items():
        paths, labels = zip(*members, strict=True)
        is_labelled = any(labels) and job.options.label is not False
        domain = Domain(
            name or (job.name if job.path.is_dir() else stem(job.path)),
            np.zeros((len(paths), 1)),
            np.array(labels, object) if is_labelled else None,
            row_names=[f"{label}/{path.name}" if label else path.name for path, label in members],
        )
        domains.append(awaiting(domain, Media.of(kind, (items[path] for path in paths))))
        source = "the names of the folders"
        layouts.append(Layout(job.format, labels=source * is_labelled, split=source * has_domains))
    used = [path for members in groups.values() for path, _ in members]
    return Reading(domains, layouts, job.notes, used, skipped, job.contents)


def _levels(job: Job, folder: Path, files: list[Path]) -> dict[Path, tuple[str, ...]]:
    """Each file's folders, less those that only wrap the rest: an archive's top, or "images"."""
    parents = {parent: parent.relative_to(folder).parts for parent in {path.parent for path in files}}
    nested = [parts for parts in parents.values() if parts]
    tops = {parts[0] for parts in nested}
    is_wrapped = not job.path.is_dir() and len(tops) == 1 and len(nested) == len(parents)
    everywhere = set(nested[0]).intersection(*nested) if nested else set()
    idle = {level for level in everywhere if level.casefold() in _CONTAINERS}
    kept = {
        parent: tuple(level for level in parts[is_wrapped:] if level not in idle)
        for parent, parts in parents.items()
    }
    return {path: kept[path.parent] for path in files}

"""Finding the picture that each row names, though the name may be spelt otherwise than the path."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..job import Job
from ..layouts.label_files import stem
from .recognising import is_picture_name

_MOST_SEARCHED = 500_000
_MOST_NAMESAKES = 2000
_PICTURE_FOLDER = re.compile(r"(?i)image|img|picture|photo|jpe?g|png")


def find_pictures(
    job: Job, names: Sequence[str], hints: Sequence[str], folder: Path | None, *, is_needed: bool
) -> list[str]:
    """A path for each name, or "". ``hints`` has each row's domain and class, to tell namesakes apart.

    Without ``folder``, a name is a path from the data file, or is looked for in likely folders near it.
    If the pictures are needed, being all the data there is, every folder beside the file is likely.
    """
    base = (folder or job.path.parent).absolute()
    found = []
    for done, name in enumerate(names):
        if done % 500 == 0:
            job.tick(done, len(names))
        path = os.path.join(base, name.strip().replace("\\", "/"))  # noqa: PTH118 (thrice as fast)
        found.append(os.path.normpath(path) if is_picture_name(name) and os.path.isfile(path) else "")  # noqa: PTH113
    # Where most paths lead to a file, the others are missing, and a namesake elsewhere is another picture.
    if 2 * sum(map(bool, found)) > len(found):
        return found
    by_stem: dict[str, list[tuple[str, frozenset[str]]]] = defaultdict(list)
    folders = [folder] if folder else _likely_folders(job.path.absolute(), is_needed=is_needed)
    for path, levels in _pictures_under(job, folders):
        by_stem[_squashed(Path(path).stem)].append((path, levels))
    for done, (name, hint) in enumerate(zip(names, hints, strict=True)):
        if done % 500 == 0:
            job.tick(done, len(names))
        found[done] = found[done] or _best(by_stem, name.strip(), hint)
    return found


def _squashed(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _likely_folders(file: Path, *, is_needed: bool) -> list[Path]:
    """Beside the file or beside its folder, and named for images or for the file."""
    likely = [file.parent] if _PICTURE_FOLDER.search(file.parent.name) else []
    for parent in () if likely else file.parents[:2]:
        try:
            beside = sorted(path for path in parent.iterdir() if path != file.parent)
        except OSError:
            continue
        named = [path for path in beside if _PICTURE_FOLDER.search(path.name) or path.name == stem(file)]
        if likely := list(filter(Path.is_dir, named)):
            break
        if (
            is_needed
            and parent == file.parent
            and any(path.is_dir() or is_picture_name(path.name) for path in beside)
        ):
            return [parent]
    return likely


def _pictures_under(job: Job, folders: Sequence[Path]) -> Iterator[tuple[str, frozenset[str]]]:
    """Each path, with the names of the folders that lead to it."""
    searched = 0
    for folder in folders:
        for parent, _, names in os.walk(folder.absolute()):
            job.tick()
            if (searched := searched + len(names) + 1) > _MOST_SEARCHED:
                return
            levels = frozenset(map(_squashed, Path(parent).relative_to(folder.absolute().parent).parts))
            yield from ((f"{parent}{os.sep}{name}", levels) for name in names if is_picture_name(name))


def _best(by_stem: dict[str, list[tuple[str, frozenset[str]]]], name: str, hint: str) -> str:
    """dslr_mug_01 is dslr/mug/01.jpg: it ends in the stem, and names each folder that matters."""
    bare = name.rpartition(".")[0] if is_picture_name(name) else name
    is_path = "/" in bare or "\\" in bare or is_picture_name(name)
    parts = re.split(r"[/\\]" if is_path else r"[\W_]+", bare)
    for start in range(len(parts) - 1 if is_path else 0, len(parts)):
        namesakes = by_stem.get(_squashed("".join(parts[start:])), [])
        if 0 < len(namesakes) <= _MOST_NAMESAKES:
            common = frozenset.intersection(*(levels for _, levels in namesakes))
            for said in (_squashed(bare), _squashed(f"{bare} {hint}")):
                fits = [
                    (path, own) for path, own in namesakes if all(level in said for level in own - common)
                ]
                # "mouse" is in "mousepad", so the longest account of the name wins.
                scores = [sum(map(len, own)) for _, own in fits]
                if fits and scores.count(max(scores)) == 1:
                    return fits[scores.index(max(scores))][0]
            return ""
    return ""

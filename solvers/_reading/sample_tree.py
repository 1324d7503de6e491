"""Folders with one file a sample, filed as domain/.../class/sample. Office-31 is shipped this way."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from .._core import ShiftlensError, Update, counted, listed, quietly
from .formats.dispatch import read_stored
from .job import Job
from .layouts.arrays import flatten
from .layouts.assembly import finish
from .layouts.parts import Annotations, Matrix
from .limits import check_dense
from .options import NotInFile, ReadOptions
from .report import Layout, Reading
from .table import Table

_PROBES = 9

_Samples = list[tuple[Path, np.ndarray]]


def holds_samples(job: Job, folder: Path, files: list[Path]) -> bool:
    """Whether most files in the sub-folders hold a single vector each."""
    nested = [path for path in files if path.parent != folder]
    probes = nested[:: len(nested) // _PROBES + 1]
    found = 0
    for path in probes:
        try:
            found += _vector(job, path, Update(f"Reading {job.name}")) is not None
        except ShiftlensError:
            continue
    return len(nested) >= 4 and found * 3 > len(probes) * 2


def _vector(job: Job, path: Path, update: Update) -> np.ndarray | None:
    if path.stat().st_size > 1 << 22:
        return None
    inner = Job(path, ReadOptions(), quietly(job.progress, update))
    stored = read_stored(inner)
    if isinstance(stored, list):
        numbers = stored[0].numbers
        return numbers.ravel() if min(numbers.shape) == 1 and not stored[0].texts else None
    arrays = [array.values for array in flatten(inner, stored).values() if not array.is_text]
    largest = max(arrays, key=lambda values: values.size, default=None)
    return largest if largest is not None and largest.ndim == 1 and len(largest) > 1 else None


def read_samples(job: Job, folder: Path, files: list[Path]) -> Reading:
    job.format = "one file a sample"
    kinds: dict[str, _Samples] = defaultdict(list)
    skipped = []
    for done, path in enumerate(files):
        try:
            vector = _vector(job, path, Update(f"Reading {job.name}", done, len(files)))
        except ShiftlensError as error:
            skipped.append((path, str(error)))
            continue
        if vector is None or path.parent == folder:
            skipped.append((path, f"{path.name} is not one sample in the folder of a class."))
        else:
            # Files of two kinds, as from two codebooks, differ in length or in their extensions.
            extensions = re.sub(r"^\d+(?=\.)", "", path.name.partition(".")[2]).lstrip(".")
            kinds[f"{len(vector)} values in *.{extensions}"].append((path, vector))
    kind = _choose_kind(job, kinds)
    for other in kinds.keys() - {kind}:
        job.note(f"Skipped {counted(len(kinds[other]), 'file')} of another kind: {other}.")
    found = finish(job, _matrices(job, folder, kind, kinds[kind]), prefix="")
    domains = [domain for domain, _ in found]
    used = [path for path, _ in kinds[kind]]
    return Reading(domains, [layout for _, layout in found], job.notes, used, skipped, job.contents)


def _choose_kind(job: Job, kinds: dict[str, _Samples]) -> str:
    """The kind that most of the top folders have; then the commonest, and then the longest."""
    job.contents.matrices = sorted(kinds)
    if (wanted := job.options.variable) is not None:
        matches = [kind for kind in kinds if wanted in (kind, kind.split()[0])]
        if not matches:
            raise NotInFile(
                f"{job.name} has no samples of {wanted!r}, only {listed(kinds)}.", "variable", wanted
            )
        return matches[0]

    def spread(kind: str) -> tuple[int, float, int]:
        samples = kinds[kind]
        nearly_all = min(len(samples), 0.9 * max(map(len, kinds.values())))
        return len({path.parent.parent for path, _ in samples}), nearly_all, len(samples[0][1])

    return max(kinds, key=spread)


def _matrices(job: Job, folder: Path, kind: str, samples: _Samples) -> list[Matrix]:
    groups: dict[tuple[str, ...], _Samples] = defaultdict(list)
    for path, vector in samples:
        groups[path.relative_to(folder).parts[:-2]].append((path, vector))
    # A level that every domain has, such as "interest_points", is no part of any name.
    common = set.intersection(*map(set, groups))
    matrices = []
    for levels, members in groups.items():
        name = "_".join(level for level in levels if level not in common)
        check_dense(job.name, (len(members), len(members[0][1])), 8)
        annotations = Annotations(
            labels=np.array([path.parent.name for path, _ in members], object),
            label_source="the names of the folders",
            row_names=[f"{path.parent.name}/{path.name.partition('.')[0]}" for path, _ in members],
        )
        table = Table(name or job.name, np.stack([vector for _, vector in members]))
        matrices.append(Matrix(table, name, Layout("", kind), annotations, is_pure=True))
    return matrices

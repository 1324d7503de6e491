"""Reading a file in the light of the domains that it will be used with."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .._core import Domain, Progress, folded
from .loading import read
from .options import NotInFile, ReadOptions
from .report import Reading


def read_beside(
    path: Path, options: ReadOptions, progress: Progress, others: Sequence[Domain]
) -> tuple[ReadOptions, Reading]:
    """Read with options meant for several files, and return the options that held for this one.

    An unlabelled target lacks its sources' label column. That is no error, and the column that stands
    in its place is a feature.
    """
    notes = []
    while True:
        try:
            reading = read(path, options, progress)
            break
        except NotInFile as absent:
            options = options.without(absent)
            notes.append(absent.passed_over(path))
    if others and _took_a_feature(reading, others[0]):
        options = replace(options, label=False)
        reading = read(path, options, progress)
        notes.append(f"{path.name} has just the features of {others[0].name}, so it is read as unlabelled.")
    return options, replace(reading, notes=[*notes, *reading.notes])


def _took_a_feature(reading: Reading, other: Domain) -> bool:
    """Whether the column read as labels is one of the features of ``other``."""
    domain, contents = reading.domains[0], reading.contents
    taken = [
        contents.columns[at]
        for at, role in contents.roles.items()
        if role == "label" and at < len(contents.columns)
    ]
    if not taken or domain.y is None:
        return False
    if domain.feature_names is not None and other.feature_names is not None:
        return folded(taken[0]) in map(folded, other.feature_names)
    return domain.X.shape[1] + 1 == other.X.shape[1] and domain.y.dtype.kind in "iuf"

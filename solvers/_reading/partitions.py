"""One table that is spread over folders such as label=cat/, as Spark and Arrow write it."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from .._core import ShiftlensError, Update, quietly
from .formats.dispatch import read_stored
from .formats.records import columns_table
from .job import Job, NoFeatures
from .limits import check_dense
from .table import Table

_BLANK = "__HIVE_DEFAULT_PARTITION__"


def partitioned(folder: Path, files: list[Path]) -> dict[Path, list[Path]]:
    """The files of each such table, by its top folder."""
    tables = defaultdict(list)
    for path in files:
        levels = path.relative_to(folder).parts[:-1]
        top = next((at for at, level in enumerate(levels) if "=" in level[1:]), None)
        if top is not None and all("=" in level for level in levels[top:]) and not path.name.startswith("_"):
            tables[folder.joinpath(*levels[:top])].append(path)
    return tables


def joined_table(job: Job, files: list[Path]) -> Table:
    """With a column for each key of the folders under ``job.path``."""
    parts, keys = [], []
    for done, path in enumerate(files):
        inner = Job(path, job.options, quietly(job.progress, Update(f"Reading {job.name}", done, len(files))))
        try:
            stored = read_stored(inner)
        except NoFeatures as refusal:
            job.note(f"Skipped: {refusal}")
            continue
        if not isinstance(stored, list) or (
            parts and (stored[0].names, stored[0].width) != (parts[0].names, parts[0].width)
        ):
            raise ShiftlensError(
                f"{path.relative_to(job.path.parent)} is not a table with the columns of the others."
            )
        parts.append(stored[0])
        levels = (level.partition("=") for level in path.relative_to(job.path).parts[:-1])
        keys.append({unquote(key): unquote(value) for key, _, value in levels})
        job.format = f"partitioned {inner.format}"
        check_dense(job.name, (sum(map(len, parts)), parts[0].width), 16)
    if not parts:
        raise NoFeatures(f"{job.name} has no rows of data.")
    first, sizes = parts[0], list(map(len, parts))
    texts = {
        at: np.concatenate([part.texts.get(at, np.full(len(part), None)) for part in parts])
        for at in {at for part in parts for at in part.texts}
    }
    numbers, names = np.vstack([part.numbers for part in parts]), first.names or [""] * first.width
    for name in keys[0]:
        if name not in names:
            cells = [None if own.get(name) == _BLANK else own.get(name) for own in keys]
            column = columns_table(job.name, [(name, np.repeat(np.array(cells, object), sizes))])
            texts[len(names)], names = column.texts[0], [*names, name]
            numbers = np.hstack([numbers, column.numbers])
    row_names = [name for part in parts for name in part.row_names or ()]
    return replace(
        first,
        owner=job.name,
        numbers=numbers,
        names=names,
        texts=texts,
        lines=np.arange(1, len(numbers) + 1),
        places=None,
        row_names=row_names if len(row_names) == len(numbers) else None,
    )

"""A result as one table, and that table as files."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .._core import Progress, silent, write_table
from .._pipeline import Result
from .._views import Scene
from .columns import COLUMNS, PROBABILITY, Column, Part
from .corrected import shared_embedding
from .own_columns import Additions, write_own_table

if TYPE_CHECKING:
    import pandas as pd

Table = dict[str, np.ndarray]
_IDENTITY = ("domain", "row", "name", "label")


def target_part(result: Result, progress: Progress | None = silent) -> Part:
    return Part(
        result.experiment.target, result.prepared.rows[-1], result.pair()[1], result, progress=progress
    )


def all_parts(result: Result, scene: Scene | None = None, progress: Progress = silent) -> list[Part]:
    """The sources' rows and then the target's. A ``scene`` adds outlier scores and coordinates."""
    domains = result.experiment.domains
    return [
        Part(
            domain,
            rows,
            result.predictions if index == len(domains) - 1 else None,
            result,
            index,
            scene,
            progress,
        )
        for index, (domain, rows) in enumerate(zip(domains, result.prepared.rows, strict=True))
    ]


def table_of(parts: Sequence[Part], wanted: Callable[[Column], bool] = lambda _: True) -> Table:
    """A column that only some parts have is blank in the others."""
    table: Table = {}
    for column in filter(wanted, COLUMNS):
        found = [column.values(part) for part in parts]
        families = [{"": own} if isinstance(own, np.ndarray) else own or {} for own in found]
        for key in dict.fromkeys(key for family in families for key in family):
            cells = [
                own.get(key, np.full(len(part.rows), None)) for own, part in zip(families, parts, strict=True)
            ]
            is_mixed = len({own.dtype.kind for own in cells}) > 1
            table[column.name + key] = np.concatenate(cells, dtype=object if is_mixed else None)
    return table


def as_frame(table: Table) -> "pd.DataFrame":
    import pandas as pd  # slow to import

    blanked = {
        name: np.where(pd.isna(own), np.nan, own) if own.dtype == object else own
        for name, own in table.items()
    }
    return pd.DataFrame(blanked).infer_objects()


def write_parts(parts: Sequence[Part], path: Path, selected: np.ndarray | None = None) -> None:
    """As .csv, .npz or .mat. In the last two the probabilities are one matrix, beside ``classes``."""
    table = {name: own if selected is None else own[selected] for name, own in table_of(parts).items()}
    names = [name for name in table if name.startswith(PROBABILITY)]
    if names and path.suffix.lower() != ".csv":
        matrix = np.column_stack([table.pop(name) for name in names])
        values = {
            PROBABILITY + own.classes.names[code]: own.classes.values[code]
            for own in filter(None, (part.predictions for part in parts))
            for code in own.columns
        }
        table |= {
            "probabilities": matrix.astype(float),
            "classes": np.array([values[name] for name in names], object),
        }
    write_table(table, path)


def write_unusual(results: Sequence[Result], path: Path, progress: Progress = silent) -> None:
    """A source row is unusual for one target, so with several targets only their rows are written."""
    if len(results) == 1:
        parts = all_parts(results[0], None, progress)
    else:
        parts = [target_part(result, progress) for result in results]
    write_table(table_of(parts, lambda column: column.name in ("domain", "row", "unusual")), path)


def write_features(result: Result, path: Path) -> None:
    """The adapted rows."""
    prepared, adapted = result.prepared, result.adapted
    table = table_of(all_parts(result), lambda column: column.name in _IDENTITY)
    table.setdefault("label", np.full(len(table["row"]), None))
    table["features"] = np.concatenate([*adapted.sources, adapted.target])
    header = [f"feature_{number + 1}" for number in range(adapted.target.shape[1])]
    if adapted.target is prepared.problem.target and prepared.reduction.matrix is None:
        header = list(prepared.feature_names or header)
    write_table(table, path, header)


def write_added(parts: Sequence[Part], path: Path) -> list[str]:
    """The tables that those domains were read from, with the predictions added. Returns any notes."""
    added = [
        Additions(part.domain, part.rows, table_of([part], lambda column: column.is_added)) for part in parts
    ]
    return write_own_table(
        added, path, partial(shared_embedding, [part.result for part in parts if part.result])
    )

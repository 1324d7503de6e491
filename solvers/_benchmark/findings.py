"""What every analysis returns, and the steps that they share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._core import Curves, Heatmap, Progress, Series
from .._methods import Problem
from .._pipeline import Experiment, Grid, Settings, prepare
from .plan import Study, Task
from .runner import Execution
from .summary import Cell, Tally, tallied


@dataclass(frozen=True, eq=False)
class Findings:
    charts: Sequence[Curves | Heatmap]
    rows: Sequence[dict[str, Any]]
    """The same as one table. Accuracies here are fractions."""
    notes: Sequence[str]
    problems: Sequence[str]

    def chart_rows(self) -> list[Sequence[Curves | Heatmap]]:
        """Two abreast, for a figure."""
        return [self.charts[at : at + 2] for at in range(0, len(self.charts), 2)]


Compute = Callable[[Study, Execution, Progress], Findings]


def with_methods(study: Study, methods: Sequence[str]) -> Study:
    changed = Study(study.domains, replace(study.protocol, methods=tuple(methods)))
    changed.notes = study.notes
    return changed


def fixing(name: str, **values: Any) -> str:
    """The name of the contender ``name`` with some more parameters fixed."""
    return name + ("," if ":" in name else ":") + ",".join(f"{key}={value}" for key, value in values.items())


def swept(
    study: Study, name: str, grid: Grid, task: Task, execution: Execution, progress: Progress
) -> tuple[list[Cell], Tally]:
    """The contender ``name`` at each of the grid's points, over the protocol's trials."""
    names = [fixing(name, **point) for point in grid.points()]
    tally = tallied(with_methods(study, names), [task], execution, progress)
    return [tally.cell(each, task) for each in names], tally


def by_direction(tasks: Sequence[Task]) -> list[list[Task]]:
    """The tasks that differ only in their number of labelled target rows, together."""
    groups: dict[tuple[tuple[int, ...], int], list[Task]] = {}
    for task in tasks:
        groups.setdefault((task.sources, task.target), []).append(task)
    return list(groups.values())


def preprocessed_rows(study: Study, sources: Sequence[int], target: int, progress: Progress) -> Problem:
    """Every row of these domains as the methods see it."""
    settings = Settings("nc", preprocess=study.protocol.preprocess, pca=study.protocol.pca)
    experiment = Experiment(tuple(study.domains[index] for index in sources), study.domains[target], settings)
    return prepare(experiment, settings.build_method(), progress).problem


def means(cells: Sequence[Cell]) -> np.ndarray:
    return np.array([np.nan if cell.mean is None else cell.mean for cell in cells])


def curve(name: str, x: Sequence[int], cells: Sequence[Cell], scale: float = 100) -> Series:
    errors = scale * np.array([cell.error for cell in cells])
    return Series(name, np.array(x), scale * means(cells), "line+points", error=errors)


def data_row(study: Study, method: str, task: Task, cell: Cell, **more: Any) -> dict[str, Any]:
    return {
        "method": method,
        "source": study.source_name(task),
        "target": study.names[task.target],
        "target_per_class": task.target_per_class,
        **more,
        "accuracy": cell.mean,
        "standard_error": cell.error,
    }

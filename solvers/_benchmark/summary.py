"""Trials gathered into the papers' kind of table."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from .._core import Progress, counted, number_text
from .plan import Study, Task
from .protocols import SPREADS
from .runner import Execution, Finished, run_trials


@dataclass(frozen=True)
class Cell:
    """Accuracies are fractions, and errors are in the label's units."""

    mean: float | None
    deviation: float
    error: float
    """The standard error of the mean."""
    count: int
    """The trials that have succeeded."""
    failures: tuple[str, ...] = ()
    paper: float | None = None

    @classmethod
    def of(cls, values: Sequence[float], failures: Sequence[str] = (), paper: float | None = None) -> "Cell":
        count = len(values)
        mean = math.fsum(values) / count if count else None
        squares = math.fsum((value - (mean or 0)) ** 2 for value in values)
        deviation = math.sqrt(squares / (count - 1)) if count > 1 else 0.0
        return cls(mean, deviation, deviation / math.sqrt(count or 1), count, tuple(failures), paper)

    def text(self, spread: str, percent: bool = True) -> str:
        if self.mean is None:
            return "failed" if self.failures else ""
        size = self.error if spread == "error" else self.deviation
        if not percent:
            return number_text(self.mean, 3) + f" ± {number_text(size, 2)}" * (self.count > 1)
        return f"{100 * self.mean:.1f}" + (f" ± {100 * size:.1f}" if self.count > 1 else "")


@dataclass(frozen=True, eq=False)
class ScoreTable:
    caption: str
    spread: str
    trials: int
    row_names: tuple[str, ...]
    column_names: tuple[str, ...]
    cells: tuple[tuple[Cell, ...], ...]
    best: Collection[tuple[int, int]]
    """In each column, the cells within one standard error of the best, as in the GFK paper."""
    percent: bool = True


class Tally:
    """The finished trials of a study so far."""

    def __init__(self, study: Study, tasks: Sequence[Task]) -> None:
        self.study, self.tasks = study, tuple(tasks)
        self.contenders = study.protocol.contenders()
        self.finished: list[Finished] = []
        self._values: dict[tuple[str, Task], dict[int, float]] = defaultdict(dict)
        self._failures: dict[tuple[str, Task], list[str]] = defaultdict(list)
        self._paper = {(c.name, task): study.paper_value(c, task) for c in self.contenders for task in tasks}

    def add(self, finished: Iterable[Finished]) -> None:
        for ended in finished:
            self.finished.append(ended)
            key = (ended.trial.contender.name, ended.trial.task)
            value = ended.score.measured(self.study.protocol.metric)
            if value is None:
                self._failures[key].append(ended.score.error or "The target's labels do not vary.")
            else:
                self._values[key][ended.trial.number] = value

    def copy(self) -> "Tally":
        twin = Tally(self.study, self.tasks)
        twin.add(self.finished)
        return twin

    def cell(self, name: str, task: Task) -> Cell:
        key = (name, task)
        return Cell.of(list(self._values[key].values()), self._failures[key], self._paper.get(key))

    def mean_cell(self, name: str, tasks: Sequence[Task]) -> Cell:
        """Over the trials that every one of ``tasks`` has finished, so that no easy column tilts it."""
        columns = [self._values[name, task] for task in tasks]
        shared = set(columns[0]).intersection(*columns[1:])
        means = [math.fsum(column[number] for column in columns) / len(columns) for number in shared]
        published = [value for task in tasks if (value := self._paper[name, task]) is not None]
        return Cell.of(
            means, paper=math.fsum(published) / len(tasks) if len(published) == len(tasks) else None
        )

    def table(self) -> ScoreTable:
        study, protocol = self.study, self.study.protocol
        means: dict[str, Sequence[Task]] = {"Mean": self.tasks} if len(self.tasks) > 1 else {}
        published = [
            t for t in self.tasks if any(self._paper[c.name, t] is not None for c in self.contenders)
        ]
        if 1 < len(published) < len(self.tasks):
            means[f"Paper's {len(published)}"] = tuple(published)
        cells = tuple(
            (
                *(self.mean_cell(contender.name, tasks) for tasks in means.values()),
                *(self.cell(contender.name, task) for task in self.tasks),
            )
            for contender in self.contenders
        )
        rows = tuple(contender.title for contender in self.contenders)
        columns = (*means, *map(study.title, self.tasks))
        return ScoreTable(
            self.caption(),
            protocol.spread,
            protocol.trials,
            rows,
            columns,
            cells,
            _best_groups(cells, -1 if protocol.metric in ("rmse", "mae") else 1),
            not protocol.predicts_numbers,
        )

    def caption(self) -> str:
        protocol = self.study.protocol
        caption = f"{protocol.name}: {protocol.metrics[protocol.metric]}" + " in %" * (
            not protocol.predicts_numbers
        )
        if protocol.trials > 1:
            caption += f", mean ± {SPREADS[protocol.spread]} of {protocol.trials} trials"
        if any(value is not None for value in self._paper.values()):
            caption += ", with the paper's in brackets"
        return f"{caption}."

    def progress_text(self) -> str:
        reused = sum(ended.reused for ended in self.finished)
        earlier = f", {reused:,} of them from an earlier run" if reused else ""
        return f"{counted(len(self.finished), 'trial')}{earlier}."

    def problems(self) -> list[str]:
        """Each distinct failure once."""
        counts: dict[tuple[str, str], int] = defaultdict(int)
        for ended in self.finished:
            if ended.score.error:
                counts[ended.trial.contender.title, ended.score.error] += 1
        return [f"{title} failed in {counted(n, 'trial')}: {error}" for (title, error), n in counts.items()]

    def notes(self) -> list[str]:
        """The study's, and the first warning of each method."""
        warned: dict[str, list[str]] = defaultdict(list)
        for ended in self.finished:
            if ended.score.warning:
                warned[ended.trial.contender.title].append(ended.score.warning)
        cautions = [f"{title} warned in {counted(len(w), 'trial')}: {w[0]}" for title, w in warned.items()]
        return [*self.study.notes, *cautions]


def tallied(study: Study, tasks: Sequence[Task], execution: Execution, progress: Progress) -> Tally:
    tally = Tally(study, tasks)
    tally.add(run_trials(study, study.trials(tasks), execution, progress))
    return tally


def _best_groups(cells: Sequence[Sequence[Cell]], sign: int = 1) -> frozenset[tuple[int, int]]:
    """``sign`` is -1 where lower is better."""
    best = set()
    for column, entries in enumerate(zip(*cells, strict=True)):
        means = {row: sign * cell.mean for row, cell in enumerate(entries) if cell.mean is not None}
        if means:
            top = max(means, key=lambda row: means[row])
            floor = means[top] - entries[top].error - 1e-12
            best |= {(row, column) for row, mean in means.items() if mean >= floor}
    return frozenset(best)

"""Trials gathered into the papers' kind of table."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._core import Progress, counted, number_text
from .plan import Study, Task
from .protocols import SPREADS
from .runner import Execution, Finished, run_trials

BEST_IS_BOLD = "Bold is within one standard error of a task's best."
NOT_COMPARABLE = (
    "† does not compare: the paper splits by object, and our random splits put one object on both sides."
)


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
    paper_compares: bool = True

    @classmethod
    def of(cls, values: Sequence[float], failures: Sequence[str] = ()) -> "Cell":
        count = len(values)
        mean = math.fsum(values) / count if count else None
        squares = math.fsum((value - (mean or 0)) ** 2 for value in values)
        deviation = math.sqrt(squares / (count - 1)) if count > 1 else 0.0
        return cls(mean, deviation, deviation / math.sqrt(count or 1), count, tuple(failures))

    def paper_text(self) -> str:
        if self.paper is None:
            return ""
        return f"{100 * self.paper:.1f}" if self.paper_compares else f"{100 * self.paper:.1f}†"

    def text(self, spread: str, percent: bool = True) -> str:
        if self.mean is None:
            return "failed" if self.failures else ""
        size = self.error if spread == "error" else self.deviation
        if percent:
            mean, spread = f"{100 * self.mean:.1f}", f"{100 * size:.1f}"
        else:
            mean, spread = number_text(self.mean, 3), number_text(size, 2)
        return f"{mean} ± {spread}" if self.count > 1 else mean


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
    ranks: tuple[float | None, ...] = ()
    """With several tasks, each method's mean rank over them; 1 is best."""

    def rank_texts(self) -> list[str]:
        return ["" if rank is None else f"{rank:.1f}" for rank in self.ranks]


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
        cell = Cell.of(list(self._values[name, task].values()), self._failures[name, task])
        return self._with_paper(cell, name, [task])

    def mean_cell(self, name: str, tasks: Sequence[Task]) -> Cell:
        return self._with_paper(Cell.of(list(self.trial_means(name, tasks).values())), name, tasks)

    def trial_means(self, name: str, tasks: Sequence[Task]) -> dict[int, float]:
        """By number, of the trials that every one of ``tasks`` has finished, so that no easy one tilts it."""
        columns = [self._values[name, task] for task in tasks]
        shared = sorted(set(columns[0]).intersection(*columns[1:]))
        return {number: math.fsum(column[number] for column in columns) / len(columns) for number in shared}

    def _with_paper(self, cell: Cell, name: str, tasks: Sequence[Task]) -> Cell:
        published = [value for task in tasks if (value := self._paper.get((name, task))) is not None]
        if len(published) < len(tasks):
            return cell
        compares = all(map(self.study.paper_compares, tasks))
        return replace(cell, paper=math.fsum(published) / len(tasks), paper_compares=compares)

    def table(self, *, paper: bool = True) -> ScoreTable:
        """``paper`` says whether it holds the published figures."""
        study, protocol = self.study, self.study.protocol
        means: dict[str, Sequence[Task]] = {"Mean": self.tasks} if len(self.tasks) > 1 else {}
        published = [
            t for t in self.tasks if any(self._paper[c.name, t] is not None for c in self.contenders)
        ]
        if paper and 1 < len(published) < len(self.tasks):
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
        sign = -1 if protocol.lower_is_better else 1
        return ScoreTable(
            self.caption(paper=paper),
            protocol.spread,
            protocol.trials,
            rows,
            columns,
            cells if paper else tuple(tuple(replace(cell, paper=None) for cell in row) for row in cells),
            _best_groups(cells, sign),
            not protocol.predicts_numbers,
            _mean_ranks([row[len(means) :] for row in cells], sign) if means else (),
        )

    def caption(self, *, paper: bool = True) -> str:
        protocol = self.study.protocol
        caption = f"{protocol.name}: {protocol.metrics[protocol.metric]}"
        if not protocol.predicts_numbers:
            caption += " in %"
        if protocol.trials > 1:
            caption += f", mean ± {SPREADS[protocol.spread]} of {protocol.trials} trials"
        published = {task for (_, task), value in self._paper.items() if paper and value is not None}
        if not published:
            return f"{caption}."
        caption += ", with the paper's in brackets."
        return caption if all(map(self.study.paper_compares, published)) else f"{caption} {NOT_COMPARABLE}"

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


def _mean_ranks(cells: Sequence[Sequence[Cell]], sign: int) -> tuple[float | None, ...]:
    """Over the tasks that every method with any result has one for. Ties share their mean rank."""
    ranked = [row for row, own in enumerate(cells) if any(cell.count for cell in own)]
    means = np.array([[cells[row][task].mean for row in ranked] for task in range(len(cells[0]))], float)
    means = sign * means[~np.isnan(means).any(1)].round(12)
    if not means.size:
        return (None,) * len(cells)
    leads = np.sign(means[:, None, :] - means[:, :, None]).sum(2)
    ranks = dict(zip(ranked, ((len(ranked) + 1 + leads) / 2).mean(0).tolist(), strict=True))
    return tuple(map(ranks.get, range(len(cells))))

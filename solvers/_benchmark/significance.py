"""Whether one method beats another by more than chance (Demšar 2006)."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._core import Progress, Update, number_text, silent
from .plan import Task
from .summary import Tally

TESTS_EXPLAINED = (
    "p over tasks is Wilcoxon's signed-rank test, and speaks of other tasks like these; it needs six or "
    "more. p over trials is a paired t-test of the tasks' mean, and speaks only of other splits of this "
    "data. Both are two-sided, with Holm's correction for all pairs of methods."
)
_FEWEST_TASKS = 6
"""With fewer, no outcome reaches 0.05."""


@dataclass(frozen=True)
class PairedTest:
    """``method`` is the better of the two on average."""

    method: str
    against: str
    difference: float
    """The mean of ``method``'s scores less ``against``'s."""
    wins: int
    ties: int
    losses: int
    """In tasks."""
    p_tasks: float | None
    p_trials: float | None


def paired_tests(tally: Tally, progress: Progress = silent) -> list[PairedTest]:
    """Of each pair of methods, on the trials that both have finished. The best method's come first."""
    from scipy import stats  # slow to import

    sign, found = -1 if tally.study.protocol.lower_is_better else 1, []
    for first, second in itertools.combinations([each.name for each in tally.contenders], 2):
        progress(Update("Testing the differences"))
        by_task = {task: _gaps(tally, first, second, [task]) for task in tally.tasks}
        tasks = [task for task, gaps in by_task.items() if len(gaps)]
        if not tasks:
            continue
        gaps = np.array([by_task[task].mean() for task in tasks]).round(12)
        trials, names = _gaps(tally, first, second, tasks), (first, second)
        if sign * gaps.mean() < 0:
            gaps, names = -gaps, (second, first)
        counts = (int(np.sum(np.sign(sign * gaps) == outcome)) for outcome in (1, 0, -1))
        p_tasks = _p(stats.wilcoxon, gaps) if len(gaps) >= _FEWEST_TASKS else None
        # Trials that all differ alike drew nothing at random, and are no sample.
        varied = len(trials) > 1 and (np.ptp(trials) > 1e-12 or not trials.any())
        p_trials = _p(lambda x: stats.ttest_1samp(x, 0), trials) if varied else None
        found.append(PairedTest(*names, float(gaps.mean()), *counts, p_tasks=p_tasks, p_trials=p_trials))
    corrected = zip(found, _holm([t.p_tasks for t in found]), _holm([t.p_trials for t in found]), strict=True)
    winners = [test.method for test in found]
    return sorted(
        (
            replace(test, p_tasks=over_tasks, p_trials=over_trials)
            for test, over_tasks, over_trials in corrected
        ),
        key=lambda test: (-winners.count(test.method), test.method, abs(test.difference)),
    )


def _gaps(tally: Tally, first: str, second: str, tasks: Sequence[Task]) -> np.ndarray:
    own, other = tally.trial_means(first, tasks), tally.trial_means(second, tasks)
    return np.array([own[number] - other[number] for number in own if number in other])


def _p(test: Callable[[np.ndarray], Any], gaps: np.ndarray) -> float:
    return float(test(gaps).pvalue) if gaps.any() else 1.0


def _holm(values: Sequence[float | None]) -> list[float | None]:
    order = sorted((value, at) for at, value in enumerate(values) if value is not None)
    corrected, highest = list(values), 0.0
    for place, (value, at) in enumerate(order):
        corrected[at] = highest = min(1.0, max(highest, (len(order) - place) * value))
    return corrected


def paired_grid(tally: Tally, tests: Sequence[PairedTest]) -> list[list[str]]:
    """A header, and a row of texts for each test."""
    titles, numbers = (
        {each.name: each.title for each in tally.contenders},
        tally.study.protocol.predicts_numbers,
    )

    def p(value: float | None) -> str:
        if value is None:
            return "-"
        return "< 0.001" if value < 0.001 else f"{value:.3f}"

    header = ["Method", "Against", "Difference", "Won/tied/lost", "p over tasks", "p over trials"]
    rows = [
        [
            titles[test.method],
            titles[test.against],
            number_text(test.difference, 3) if numbers else f"{100 * test.difference:+.1f}",
            f"{test.wins}/{test.ties}/{test.losses}",
            p(test.p_tasks),
            p(test.p_trials),
        ]
        for test in tests
    ]
    return [header, *rows]

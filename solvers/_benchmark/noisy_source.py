"""The RDALR paper's claim of robustness to a noisy web source, tested where the noise is known."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._core import UNLABELLED, Classes, Curves, Progress, Series, ShiftlensError
from .._pipeline import Split
from .findings import Findings, curve, data_row
from .plan import Study, Task, Trial
from .pollution import Pollution
from .protocols import METRICS, Contender
from .runner import Execution, run_trials
from .summary import Cell, Tally

PERCENTS = (0, 10, 20, 30, 40)
_TASK_SHARE = 0.6
_SHARES = {
    "found": "polluted, among as many of the highest scores",
    "flagged": "polluted, over the threshold",
    "clean_flagged": "clean, over the threshold",
}


def accuracy_by_pollution(study: Study, execution: Execution, progress: Progress) -> Findings:
    if study.protocol.split_files:
        raise ShiftlensError("This analysis draws its own rows, so it takes no split files.")
    tasks, domains = study.tasks(), study.domains
    classes = Classes.of([domain.y for domain in domains])
    codes = [classes.encode(domain.y, domain.X.shape[0]) for domain in domains]
    plain = study.trials(tasks)
    trials = {percent: [_polluted(study, codes, trial, percent) for trial in plain] for percent in PERCENTS}
    everything = Tally(study, tasks)
    everything.add(run_trials(study, [t for group in trials.values() for t in group], execution, progress))
    tallies = {percent: Tally(study, tasks) for percent in PERCENTS}
    for at, tally in enumerate(tallies.values()):
        tally.add(everything.finished[at * len(plain) : (at + 1) * len(plain)])

    charts, rows = [], []
    for group in ([tasks] if len(tasks) > 1 else []) + [[task] for task in tasks]:
        title = study.title(group[0]) if len(group) == 1 else f"mean of {len(group)} tasks"
        accuracies, outliers = [], []
        for contender in everything.contenders:
            cells = [tally.mean_cell(contender.name, group) for tally in tallies.values()]
            accuracies.append(curve(contender.title, PERCENTS, cells))
            shares = {key: [_share(t, contender, group, key) for t in tallies.values()] for key in _SHARES}
            if any(cell.count for cell in shares["found"]):
                outliers.append(_outlier_chart(f"What {contender.title} sets aside: {title}", shares))
            names = {} if len(group) == 1 else {"source": "all", "target": "all"}
            for at, (percent, cell) in enumerate(zip(PERCENTS, cells, strict=True)):
                row = data_row(study, contender.name, group[0], cell, polluted=percent / 100)
                rows.append(row | names | {key: shares[key][at].mean for key in _SHARES})
        charts += [_accuracy_chart(study, title, accuracies), *outliers]
    return Findings(charts, rows, everything.notes(), everything.problems())


def _polluted(study: Study, codes: Sequence[np.ndarray], trial: Trial, percent: int) -> Trial:
    """The draws do not depend on ``percent``, so each level only adds to the pollution of the last."""
    task, protocol = trial.task, study.protocol
    rng = np.random.default_rng([protocol.seed, trial.number, 2])
    shared = sorted(
        set.intersection(*(set(codes[at].tolist()) for at in (*task.sources, task.target))) - {UNLABELLED}
    )
    if len(shared) < 3:
        raise ShiftlensError(
            f"The domains of {study.direction(task)} must share three classes: two for the task, and one to "
            "pollute it."
        )
    kept = rng.permutation(shared)[: round(_TASK_SHARE * len(shared))]
    shown, labelled_as = [], []
    for source, drawn in zip(task.sources, trial.split.source_train, strict=True):
        clean = rng.permutation(drawn[np.isin(codes[source][drawn], kept)])
        strangers = rng.permutation(np.flatnonzero(~np.isin(codes[source], [*kept, UNLABELLED])))
        clean = clean[: 100 * len(strangers) // PERCENTS[-1]]
        count = round(len(clean) * percent / 100)
        shown.append(np.concatenate([strangers[:count], clean[count:]]))
        labelled_as.append(clean)
    target = np.flatnonzero(np.isin(codes[task.target], kept))
    split = Split(
        tuple(np.arange(len(rows)) for rows in shown),
        np.flatnonzero(np.isin(target, trial.split.target_train)),
    )
    return replace(trial, split=split, pollution=Pollution(shown, labelled_as, target))


def _share(tally: Tally, contender: Contender, tasks: Sequence[Task], key: str) -> Cell:
    own = (e for e in tally.finished if e.trial.contender.name == contender.name and e.trial.task in tasks)
    return Cell.of([ended.score.outliers[key] for ended in own if key in ended.score.outliers])


def _accuracy_chart(study: Study, title: str, series: Sequence[Series]) -> Curves:
    return Curves(
        f"Accuracy with a noisy source: {title}",
        "polluted source rows (%)",
        f"{METRICS[study.protocol.metric]} (%)",
        tuple(series),
        caption="A method that is robust to wrong rows has a line that stays level from left to right.",
    )


def _outlier_chart(title: str, shares: dict[str, list[Cell]]) -> Curves:
    series = [curve(_SHARES[key], PERCENTS, cells) for key, cells in shares.items()]
    chance = Series("chance", np.array(PERCENTS), np.array(PERCENTS, float))
    return Curves(
        title,
        "polluted source rows (%)",
        "share of such rows (%)",
        (*series, chance),
        caption="The outlier scores find the polluted rows as far as the first line lies above chance.",
    )

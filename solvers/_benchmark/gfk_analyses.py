"""The GFK paper's Fig. 3, Table 3 and section 4.5."""

import itertools

import numpy as np

from .._core import Curves, Domain, Guide, Heatmap, Progress, Series, ShiftlensError
from .._measures import RodMatrix, automatic_dimension, disagreement, rod_matrix
from .._numerics import reusing
from .._pipeline import Axis, Grid
from .findings import (
    Findings,
    by_direction,
    curve,
    data_row,
    means,
    preprocessed_rows,
    swept,
    with_methods,
)
from .plan import Study, Task
from .runner import Execution
from .summary import Tally, tallied

_DIMENSIONS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96)


def accuracy_by_dimension(study: Study, execution: Execution, progress: Progress) -> Findings:
    """A list given for a method's n_components is swept here, not cross-validated."""
    contenders = study.protocol.contenders()
    asked = {d for contender in contenders for d in contender.grid.get("n_components", ()) if d != "auto"}
    asked = sorted(asked) or _DIMENSIONS
    charts, rows, notes, problems = [], [], [], []
    for tasks in by_direction(study.tasks()):
        with reusing():
            problem = preprocessed_rows(study, tasks[0].sources, tasks[0].target, progress)
            chosen = automatic_dimension(problem.sources, problem.target, progress).d
            sdm = disagreement(problem.sources, problem.target, max(chosen, *asked), progress)
        dimensions = sorted({chosen, *(d for d in asked if d <= len(sdm))})
        grid = Grid((Axis("n_components", "subspace dimension d", tuple(dimensions)),))
        series = [Series("SDM", np.arange(1, len(sdm) + 1), sdm)]
        for contender, task in itertools.product(contenders, tasks):
            cells, tally = swept(study, contender.name, grid, task, execution, progress)
            notes += tally.notes()
            problems += tally.problems()
            labels = (
                f"{task.target_per_class} target labels a class" if task.target_per_class else "unsupervised"
            )
            series.append(curve(f"{contender.title}, {labels}", dimensions, cells, scale=1))
            rows += [
                data_row(study, contender.name, task, cell, d=d, sdm=float(sdm[d - 1]), chosen=d == chosen)
                for d, cell in zip(dimensions, cells, strict=True)
            ]
        title = f"Accuracy and SDM against d: {study.direction(tasks[0])}"
        marker = Guide(f"d* = {chosen}", chosen)
        charts.append(
            Curves(
                title, "subspace dimension d", "SDM, and accuracy", tuple(series), log_x=True, marker=marker
            )
        )
    return Findings(charts, rows, list(dict.fromkeys(notes)), problems)


def _all_pairs(study: Study) -> list[Task]:
    count, *more = study.protocol.target_per_class
    if more:
        raise ShiftlensError("This analysis takes one number of labelled target rows, not a list.")
    if study.protocol.tasks != "pairs":
        raise ShiftlensError(
            "This analysis compares every ordered pair of domains, so its tasks must be pairs."
        )
    return [Task((s,), t, count) for s, t in itertools.permutations(range(len(study.domains)), 2)]


def _accuracies(tally: Tally, name: str) -> np.ndarray:
    """``[source, target]``, with NaN for a pair that was not run."""
    values = np.full((len(tally.study.domains),) * 2, np.nan)
    for task in tally.tasks:
        values[task.sources[0], task.target] = means([tally.cell(name, task)])[0]
    return values


def cross_dataset(study: Study, execution: Execution, progress: Progress) -> Findings:
    """The first method is the one without adaptation. It also gives each domain's accuracy on itself."""
    baseline, *adapting = study.protocol.contenders()
    if not adapting:
        raise ShiftlensError("The cross-dataset table needs two methods: the baseline, then one that adapts.")
    if study.protocol.source_per_class == 0:
        raise ShiftlensError(
            "The cross-dataset table tests each source on its other rows, so it cannot use all."
        )
    across = tallied(study, _all_pairs(study), execution, progress)
    itself = [Task((index,), index) for index in range(len(study.domains))]
    within = tallied(with_methods(study, [baseline.name]), itself, execution, progress)
    own, names = _accuracies(within, baseline.name).diagonal(), study.short_names
    others = ~np.eye(len(names), dtype=bool)

    charts, rows, unadapted = [], [], None
    for contender in (baseline, *adapting):
        values = _accuracies(across, contender.name)
        mean = values[others].reshape(len(names), -1).mean(1)
        unadapted = mean if unadapted is None else unadapted
        with np.errstate(divide="ignore", invalid="ignore"):
            drop, improvement = 1 - mean / own, mean / unadapted - 1
        for source, name in enumerate(study.names):
            rows.append(
                {"method": contender.name, "source": name, "on_itself": own[source]}
                | {f"on {other}": values[source, at] for at, other in enumerate(study.names)}
                | {"mean_targets": mean[source], "drop": drop[source], "improvement": improvement[source]}
            )
        extras = {"mean": mean, "drop": drop} | ({} if contender is baseline else {"gain": improvement})
        if contender is baseline:
            np.fill_diagonal(values, own)
        charts.append(
            Heatmap(
                f"{contender.title}: accuracy across domains",
                "target, then summaries over the targets",
                "source",
                100 * np.column_stack([values, *extras.values()]),
                "%",
                row_names=tuple(names),
                column_names=(*names, *extras),
                cell_format=".1f",
            )
        )
    legend = (
        "Mean is over the other domains. Drop is how far it lies below the source's accuracy on itself, and "
        f"gain how far above the mean of {baseline.title}, each in % of the latter."
    )
    return Findings(charts, rows, [legend, *across.notes()], [*across.problems(), *within.problems()])


def rod_against_accuracy(study: Study, execution: Execution, progress: Progress) -> Findings:
    from scipy.stats import spearmanr  # slow to import

    tasks, count, names = _all_pairs(study), len(study.domains), study.short_names
    problem = preprocessed_rows(study, range(count - 1), count - 1, progress)
    data = [*problem.sources, problem.target]
    rod = rod_matrix([Domain(name, X) for name, X in zip(names, data, strict=True)], "auto", progress)
    tally = tallied(study, tasks, execution, progress)

    charts, rows, notes = [], [], []
    for contender in tally.contenders:
        accuracy, series, agreed = _accuracies(tally, contender.name), [], 0
        for target in range(count):
            sources = [source for source in range(count) if source != target]
            x, y = rod.values[target, sources], 100 * accuracy[sources, target]
            agreed += bool(y[x.argmin()] == y.max())
            shown = tuple(names[source] for source in sources)
            series.append(Series(f"to {names[target]}", x, y, "points", point_names=shown))
        title = f"{contender.title}: accuracy against ROD"
        charts.append(Curves(title, f"ROD at d = {rod.d}", "accuracy (%)", tuple(series)))
        for task in tasks:
            value = float(rod.values[task.target, task.sources[0]])
            rows.append(
                data_row(study, contender.name, task, tally.cell(contender.name, task), rod=value, d=rod.d)
            )
        x, y = np.concatenate([s.x for s in series]), np.concatenate([s.y for s in series])
        if np.ptp(x) > 0 and np.ptp(y) > 0:  # false for two domains, and where a cell failed
            correlation: float = spearmanr(x, y).statistic  # pyright: ignore[reportAttributeAccessIssue]
            notes.append(
                f"{contender.title}: the source of lowest ROD is the most accurate for {agreed} of {count} "
                f"targets. Over all pairs Spearman's correlation is {correlation:.2f}."
            )
    tree, merges = _clusters(rod)
    return Findings([*charts, tree], rows, [*notes, merges, *tally.notes()], tally.problems())


def _clusters(rod: RodMatrix) -> tuple[Curves, str]:
    """Average linkage, as a dendrogram and in words."""
    from scipy.cluster.hierarchy import leaves_list, linkage  # slow to import
    from scipy.spatial.distance import squareform  # slow to import

    merges = linkage(squareform(rod.values, checks=False), "average")
    order = leaves_list(merges).tolist()
    places, heights = [float(order.index(leaf)) for leaf in range(len(order))], [0.0] * len(order)
    members, x, y, steps = list(rod.names), [], [], []
    for first, second, height, _ in merges.tolist():
        a, b = int(first), int(second)
        x += [places[a], places[a], places[b], places[b], np.nan]
        y += [heights[a], height, height, heights[b], np.nan]
        places.append((places[a] + places[b]) / 2)
        heights.append(height)
        members.append(f"({members[a]}, {members[b]})")
        steps.append(f"{members[-1]} at {height:.3g}")
    series = Series("", np.array(x), np.array(y))
    leaves = tuple(rod.names[leaf] for leaf in order)
    chart = Curves(
        "Domains clustered by ROD", "domain", f"mean ROD at d = {rod.d}", (series,), x_names=leaves
    )
    return chart, f"Clusters by ROD: {'; '.join(steps)}."

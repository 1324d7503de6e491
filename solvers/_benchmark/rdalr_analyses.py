"""The RDALR paper's Fig. 3, 5, 6 and 7."""

import itertools
from dataclasses import replace

import numpy as np

from .._core import Classes, Curves, Progress, Series, ShiftlensError, counted, folded, listed
from .._methods import fit_method
from .._pipeline import Axis, Experiment, Grid, prepare
from .findings import Findings, by_direction, curve, data_row, means, swept
from .plan import Study
from .protocols import METRICS, Contender
from .runner import Execution, run_trials
from .summary import Cell, Tally, tallied


def _listed(contender: Contender, parameter: str) -> tuple[float | str, ...]:
    """The values listed for ``parameter``, rising. With no list, the one value that it has."""
    values = contender.grid.get(parameter, [contender.settings.parameters.get(parameter, "auto")])
    return tuple(sorted(values, key=lambda value: (isinstance(value, str), value)))


def convergence(study: Study, execution: Execution, progress: Progress) -> Findings:
    """Of each task's first split. Nothing is cross-validated: a list of values gives its first."""
    charts, rows, notes = [], [], []
    for task in study.tasks():
        objectives, residuals = [], []
        for trial in study.trials([task])[: len(study.protocol.contenders())]:
            contender, method = trial.contender, trial.contender.settings.build_method()
            sources = tuple(study.domains[source] for source in task.sources)
            experiment = Experiment(sources, study.domains[task.target], contender.settings, trial.split)
            history = fit_method(method, prepare(experiment, method, progress).problem, progress).history
            if not history:
                notes.append(f"{contender.title} does not iterate.")
                continue
            numbers, values = np.array([(step.number, step.objective) for step in history]).T
            left = [max(step.residuals.values(), default=np.nan) for step in history]
            objectives.append(Series(contender.title, numbers, values))
            if history[-1].residuals:
                residuals.append(Series(contender.title, numbers, np.array(left)))
            names = {
                "method": contender.name,
                "source": study.source_name(task),
                "target": study.names[task.target],
            }
            rows += [
                names | {"iteration": step.number, "objective": step.objective, "residual": residual}
                for step, residual in zip(history, left, strict=True)
            ]
            rises = np.count_nonzero(np.diff(values) > 0)
            notes.append(
                f"{contender.title}, {study.title(task)}: {counted(history[-1].number, 'iteration')}. "
                f"The objective rises in {rises} of {counted(len(values) - 1, 'step')}."
            )
        if objectives:
            charts.append(Curves(f"Objective: {study.title(task)}", "iteration", "value", tuple(objectives)))
        if residuals:
            title = f"Left to solve: {study.title(task)}"
            charts.append(Curves(title, "iteration", "largest residual", tuple(residuals), log_y=True))
    return Findings(charts, rows, [*notes, *study.notes], [])


def alpha_beta_map(study: Study, execution: Execution, progress: Progress) -> Findings:
    """The lists given for alpha and beta are swept here, not cross-validated."""
    charts, rows, notes, problems = [], [], [], []
    for contender, task in itertools.product(study.protocol.contenders(), study.tasks()):
        alphas, betas = _listed(contender, "alpha"), _listed(contender, "beta")
        if len(task.sources) == 1:
            betas = betas[:1]
            notes.append("With one source beta has no effect, so only alpha is varied.")
        unit = contender.settings.parameters.get("alpha_unit", "absolute")
        label = "alpha, times its collapse value" if unit == "collapse" else "alpha"
        grid = Grid((Axis("alpha", label, alphas), Axis("beta", "beta", betas)))
        cells, tally = swept(study, contender.name, grid, task, execution, progress)
        rows += [
            data_row(study, contender.name, task, cell, alpha=at["alpha"], alpha_unit=unit, beta=at["beta"])
            for at, cell in zip(grid.points(), cells, strict=True)
        ]
        title, metric = f"{contender.title}: {study.title(task)}", METRICS[study.protocol.metric]
        charts.append(grid.chart(title, f"{metric} (%)", 100 * means(cells)))
        notes += tally.notes()
        problems += tally.problems()
    return Findings(charts, rows, list(dict.fromkeys(notes)), problems)


def accuracy_by_target_labels(study: Study, execution: Execution, progress: Progress) -> Findings:
    tally = tallied(study, study.tasks(), execution, progress)
    charts, rows = [], []
    for tasks in by_direction(sorted(tally.tasks, key=lambda task: task.target_per_class)):
        series = []
        for contender in tally.contenders:
            cells = [tally.cell(contender.name, task) for task in tasks]
            series.append(curve(contender.title, [task.target_per_class for task in tasks], cells))
            rows += [data_row(study, contender.name, *pair) for pair in zip(tasks, cells, strict=True)]
        title = f"Accuracy against target labels: {study.direction(tasks[0])}"
        y_label = f"{METRICS[study.protocol.metric]} (%)"
        charts.append(Curves(title, "labelled target rows a class", y_label, tuple(series)))
    return Findings(charts, rows, tally.notes(), tally.problems())


def average_precision(study: Study, execution: Execution, progress: Progress) -> Findings:
    background, tally = _background(study), Tally(study, study.tasks())
    trials = [replace(trial, precision=True) for trial in study.trials(tally.tasks)]
    tally.add(run_trials(study, trials, execution, progress))
    charts, rows = [], []
    for task in tally.tasks:
        ended = [done for done in tally.finished if done.trial.task == task and not done.score.error]
        classes = [c for c in dict.fromkeys(c for e in ended for c in e.score.precisions) if c != background]
        if not classes:
            continue
        series = []
        for contender in tally.contenders:
            trials = [e.score.precisions for e in ended if e.trial.contender.name == contender.name]
            cells = [Cell.of([found[name] for found in trials if name in found]) for name in classes]
            scored = [[found[name] for name in classes if name in found] for found in trials]
            cells.append(Cell.of([sum(values) / len(values) for values in scored if values]))
            series.append(replace(curve(contender.title, range(len(cells)), cells), style="bars"))
            for name, cell in zip([*classes, "MAP"], cells, strict=True):
                row = data_row(study, contender.name, task, cell, **{"class": name})
                rows.append({"average_precision" if key == "accuracy" else key: row[key] for key in row})
        title = f"Average precision: {study.title(task)}"
        charts.append(
            Curves(title, "class", "average precision (%)", tuple(series), x_names=(*classes, "MAP"))
        )
    return Findings(charts, rows, tally.notes(), tally.problems())


def _background(study: Study) -> str | None:
    """The background class's name as scores hold it. Its label value finds it too."""
    asked = study.protocol.background
    if not asked:
        return None
    classes = Classes.of([d.y for d in study.domains], [d.class_names for d in study.domains])
    code = int(classes.encode(np.array([asked]), 1)[0])
    found = [name for at, name in enumerate(classes.names) if at == code or folded(name) == folded(asked)]
    if not found:
        raise ShiftlensError(
            f"There is no class {asked!r} to be the background. There are {listed(classes.names, 12)}."
        )
    return found[0]

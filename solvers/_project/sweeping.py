"""Running the same experiment at each value of one parameter or two."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._core import Curves, Domain, Enough, Heatmap, Progress, ShiftlensError, Update, listed, quietly
from .._examples import ExampleInput, examples, with_value
from .._methods import Number, method_entry
from .._numerics import Trained, training
from .._pipeline import Axis, Experiment, Grid, Settings, main_score, run, with_baseline
from .._tasks import Task
from .document import Document, Input

FLATTERS = "The target's labels gave these scores, so the best of them flatters."
_EXAMPLE = "example."
_SETTINGS = (
    Number("C", "Penalty on errors (C)", "", 1e-3, 100, log=True),
    Number("pca", "PCA directions", "", 2, 100, least=0, integer=True, log=True),
    Number("source_per_class", "Source rows a class", "", 1, 100, least=0, integer=True, log=True),
    Number("target_per_class", "Target labels a class", "", 0, 10, least=0, integer=True),
    Number("max_rows", "Rows of each domain", "", 50, 5000, least=0, integer=True, log=True),
    Number("seed", "Seed of the run", "", 0, 9, least=0, integer=True),
)


def _own_numbers(settings: Settings) -> dict[str, Number]:
    known = method_entry(settings.method) if isinstance(settings.method, str) else settings.build_method()
    return {each.name: each for each in known.parameters if isinstance(each, Number)}


def sweepable(settings: Settings, example: ExampleInput | None = None) -> dict[str, Number]:
    """By name: the method's numbers, the example's sliders as "example.NAME", and the settings."""
    numbers = _own_numbers(settings)
    for name, knob in examples()[example.name].knobs.items() if example else ():
        if knob.options:
            continue
        key, whole = _EXAMPLE + name, isinstance(knob.default, int)
        wide = knob.low > 0 and knob.high > 100 * knob.low
        label = f"Example's {knob.label[0].lower()}{knob.label[1:]}"
        numbers[key] = Number(
            key, label, knob.help, knob.low, knob.high, least=knob.low, integer=whole, log=wide
        )
    return numbers | {each.name: each for each in _SETTINGS if each.name not in numbers}


def method_to_sweep(names: Collection[str]) -> str:
    """Where none is named: the default, unless a number is one of a paper's method."""
    for key in ("rdalr", "gfk"):
        if _own_numbers(Settings(key)).keys() & set(names):
            return key
    return Settings.method


def usual_values(number: Number, count: int) -> tuple[float, ...]:
    """Spread over its slider."""
    values = (np.geomspace if number.log else np.linspace)(number.low, number.high, count).tolist()
    return tuple(dict.fromkeys(round(v) if number.integer else float(f"{v:.3g}") for v in values))


def grid_of(
    vary: Mapping[str, Iterable[Any] | str | None], settings: Settings, example: ExampleInput | None = None
) -> Grid:
    """Values are numbers, or text such as "1.1/1.2/2". With none, they are spread over the slider."""
    numbers, axes = sweepable(settings, example), []
    for name, given in vary.items():
        number = numbers.get(name) or numbers.get(_EXAMPLE + name)
        if number is None:
            raise ShiftlensError(
                f"With {settings.method_title} there is no number {name!r} to vary. "
                f"There are {listed(numbers, 30)}. Other methods have others."
            )
        if given is None or (isinstance(given, str) and not given.strip()):
            values = list(usual_values(number, 9 if len(vary) == 1 else 5))
        elif isinstance(given, str):
            values = [number.parse(word) for word in given.replace("/", " ").split()]
        elif isinstance(given, Iterable):
            values = [value.item() if isinstance(value, np.generic) else value for value in given]
        else:
            raise ShiftlensError(f"{name} needs a list of values, not {given!r}.")
        for value in values:
            number.check(value)
            _varied(settings, example, {number.name: value})
        axes.append(Axis(number.name, number.label, tuple(dict.fromkeys(values)), number.log))
    return Grid(tuple(axes))


def _varied(
    settings: Settings, example: ExampleInput | None, point: Mapping[str, Any]
) -> tuple[Settings, ExampleInput | None]:
    own = _own_numbers(settings)
    for name, value in point.items():
        if name in own:
            settings = replace(settings, parameters={**settings.parameters, name: value})
        elif example is not None and name.startswith(_EXAMPLE):
            example = with_value(example, name.removeprefix(_EXAMPLE), value)
        else:
            settings = replace(settings, **{name: value})
    return settings, example


def document_at(document: Document, point: Mapping[str, Any]) -> Document:
    settings, example = _varied(document.settings, document.example, point)
    if (old := document.example) is not None and example is not None and example != old:
        if example.example.clouds and example.value("sources") != old.value("sources"):
            document = document.with_toy(example, old.make(), example.make())
        else:
            document = document.with_origin(old, example)
    return replace(document, settings=settings)


@dataclass(frozen=True)
class SweptRun:
    point: Mapping[str, Any]
    score: float = np.nan
    baseline: float = np.nan
    iterations: int | None = None
    seconds: float = np.nan
    """Of preprocessing, adapting and predicting."""
    error: str = ""


@dataclass(frozen=True, eq=False)
class Sweep:
    grid: Grid
    task: Task
    runs: Sequence[SweptRun] = ()
    """Of the grid's first points."""

    @property
    def is_complete(self) -> bool:
        return len(self.runs) == len(self.grid.points())

    def rows(self) -> list[dict[str, Any]]:
        """The score of the other task is None."""
        own = self.task.score_name.lower()
        return [
            {
                **each.point,
                "accuracy": None,
                own: _known(each.score),
                f"baseline_{own}": _known(each.baseline),
                "iterations": each.iterations,
                "seconds": _known(each.seconds),
                "error": each.error or None,
            }
            for each in self.runs
        ]

    def charts(self) -> list[Curves | Heatmap]:
        """The score, the iterations and the time, less those that no run has."""
        grid, task, charts = self.grid, self.task, []
        score, before, iterations, seconds = (
            np.array([getattr(each, name) for each in self.runs], float)
            for name in ("score", "baseline", "iterations", "seconds")
        )
        if np.isfinite(score).any():
            scale, spec = (100, ".1f") if task.has_classes else (1, ".3g")
            title = f"{task.score_name[0].upper()}{task.score_name[1:]} (for scoring only)"
            chart = grid.chart(title, task.score_axis, scale * score, spec)
            if isinstance(chart, Curves):
                plain = replace(grid.series("not adapted", scale * before), style="line", colour=-1)
                chart = replace(chart, series=(grid.series("adapted", scale * score), plain))
            charts.append(chart)
        if np.isfinite(iterations).any():
            charts.append(grid.chart("Iterations", "iterations", iterations, ".0f"))
        if np.isfinite(seconds).any():
            charts.append(grid.chart("Time", "seconds", seconds, ".2g"))
        return charts


def _known(value: float) -> float | None:
    return value if np.isfinite(value) else None


def sweep_experiment(experiment: Experiment, grid: Grid, progress: Progress) -> Sweep:
    def at(point: Mapping[str, Any]) -> Experiment:
        return replace(experiment, settings=_varied(experiment.settings, None, point)[0])

    return _sweep(experiment, at, grid, progress)


def sweep_document(
    document: Document, data: Mapping[Input, Sequence[Domain]], grid: Grid, progress: Progress
) -> Sweep:
    def at(point: Mapping[str, Any]) -> Experiment:
        varied = document_at(document, point)
        made = {own: own.make() for own in filter(None, [varied.example]) if own not in data}
        if (experiment := varied.experiment({**data, **made})) is None:
            raise ShiftlensError("A sweep needs a source and a target.")
        return experiment

    return _sweep(at({}), at, grid, progress)


def _sweep(
    first: Experiment, at: Callable[[Mapping[str, Any]], Experiment], grid: Grid, progress: Progress
) -> Sweep:
    """Progress gets the Sweep so far as a detail. A run that fails is recorded, and the rest go on."""
    first.check()
    sweep, points, trained = Sweep(grid, first.settings.task_kind), grid.points(), {}
    for done, point in enumerate(points):
        step = Update("Sweeping", done, len(points), is_steady=True, may_end_early=done > 0)
        try:
            progress(step.telling(sweep))
            found, trained = _measure(at(point), point, trained, quietly(progress, step))
        except Enough:
            break
        except ShiftlensError as error:
            found = SweptRun(point, error=str(error))
        sweep = replace(sweep, runs=(*sweep.runs, found))
    if all(each.error for each in sweep.runs):
        raise ShiftlensError(f"No run of the sweep succeeded. {sweep.runs[0].error}")
    return sweep


def _measure(
    experiment: Experiment, point: Mapping[str, Any], trained: Trained, progress: Progress
) -> tuple[SweptRun, Trained]:
    """Runs share nothing but the baseline, so that their times compare."""
    result, before = run(experiment, progress, baseline=False), np.nan
    if result.predictions is not None and result.predictions.truth is not None:
        with training(trained) as trained:
            before = main_score(with_baseline(result, progress).baseline)
    if result.leaderboard is not None and not result.leaderboard.decision.complete:
        raise Enough  # Recommend took the stop for itself
    iterations = result.fitted.history[-1].number if result.fitted.history else None
    return SweptRun(point, main_score(result.predictions), before, iterations, result.seconds), trained

"""A run's curves with its scores on them, alone or beside pinned runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._core import Curves, Series
from .._methods import DIMENSION, Page, convergence_charts
from .._pipeline import Trace, main_score
from .._tasks import Task
from .flow import FLOW_PAGE
from .moments import FLOW_STOPS, dimensions
from .plots import FLOW_STEPS
from .scene import Scene

SCORE = "score"
_FOR_SCORING = "The target's labels serve for scoring only: the method never sees them."
_SWING = 5
"""A fall of this many points from an earlier peak is worth a word."""


@dataclass(frozen=True)
class Pin:
    """One line for each chart of a run, as plain lists that a project can hold."""

    name: str
    subject: str
    """The data that it ran on."""
    lines: Mapping[str, Sequence[Sequence[float | None]]]
    """By the chart's key: x, and then y with None for a gap."""

    @classmethod
    def of(cls, name: str, subject: str, trace: Trace) -> "Pin":
        lines = {
            key: [line.x.tolist(), np.where(np.isfinite(line.y), line.y, np.array(None)).tolist()]
            for key, chart in trace_charts(trace).items()
            for line in [_one_line(key, chart)]
        }
        return cls(name, subject, lines)

    @classmethod
    def all_in(cls, stored: Any) -> Sequence["Pin"]:
        """Of what a project has kept. Pins that were damaged are only curves, and are left out."""
        try:
            pins = [cls(str(each["name"]), str(each["subject"]), dict(each["lines"])) for each in stored]
            for pin in pins:
                for line in pin.lines.values():
                    np.array(line, float).reshape(2, -1)
        except (TypeError, ValueError, KeyError):
            return []
        return pins


def trace_so_far(scene: Scene) -> Trace:
    known = dict(scene.scoring.scores)
    scores = {step.number: known[step.number, ""] for step in scene.history if (step.number, "") in known}
    if scene.result is not None and scene.history and scene.scoring.has_truth:
        scores[scene.history[-1].number] = main_score(scene.result.predictions)
    return Trace(_task(scene), scene.history, scores)


def trace_charts(trace: Trace) -> dict[str, Curves]:
    charts = convergence_charts(trace.history)
    if trace.scores:
        x = np.array(sorted(trace.scores))
        line = _score_line(trace.task, trace.task.score_name, x, [trace.scores[at] for at in x.tolist()])
        charts[SCORE] = replace(_score_chart(trace.task, "iteration", line), by_iteration=True)
    return charts


def overlaid(charts: Mapping[str, Curves], pins: Sequence[Pin]) -> dict[str, Curves]:
    """With one line a run. Each keeps its colour and its dashes throughout."""
    beside = {}
    for key, chart in charts.items():
        series = [replace(_one_line(key, chart), name="this run")]
        for pin in pins:
            x, y = np.array(pin.lines.get(key, [[1, 1], [None, None]]), float)
            series.append(Series(pin.name, x.astype(int), y))
        values = np.concatenate([line.y[np.isfinite(line.y)] for line in series])
        is_wide = bool(pins and key != SCORE and len(values) and 0 < 1000 * values.min() < values.max())
        beside[key] = replace(chart, series=tuple(series), log_y=chart.log_y or is_wide)
    return beside


def in_parts(charts: Mapping[str, Curves]) -> dict[str, Curves]:
    """Those of several lines, which ``overlaid`` sums up in one."""
    titles = {"residuals": "Each residual", "objective": "Terms of the objective"}
    return {
        f"{key} in parts": replace(charts[key], title=title)
        for key, title in titles.items()
        if key in charts and len(charts[key].series) > 1
    }


def _one_line(key: str, chart: Curves) -> Series:
    """The largest residual, or the total."""
    first = chart.series[0]
    return replace(first, y=np.fmax.reduce([s.y for s in chart.series])) if key == "residuals" else first


def swing(trace: Trace) -> str:
    """Why the accuracy is not monotone, if it plainly is not."""
    numbers = sorted(number for number, score in trace.scores.items() if np.isfinite(score))
    points = 100 * np.array([trace.scores[number] for number in numbers])
    if not trace.task.has_classes or not numbers:
        return ""
    falls = np.maximum.accumulate(points) - points
    if falls.max() < _SWING:
        return ""
    if falls[-1] >= _SWING:
        return (
            f"Accuracy peaks at iteration {numbers[int(points.argmax())]}, then falls: the solver lowers its "
            "objective, which knows no target label. Without labels, nothing would show that peak."
        )
    return (
        f"Accuracy dips at iteration {numbers[int(falls.argmax())]}. On their way the source's rows pass "
        "through the wrong class's place, and the objective knows no classes."
    )


def scored_pages(scene: Scene) -> list[Page]:
    """Its pages, with the scores that are known by now along the flow and against d."""
    pages, scores = {page.name: page for page in scene.pages}, dict(scene.scoring.scores)
    if scene.flow is not None and scene.result is not None and scene.scoring.has_truth:
        task, own = _task(scene), pages.pop(FLOW_PAGE, Page(FLOW_PAGE, ())).charts
        found = [scores.get(("t", step), np.nan) for step in FLOW_STOPS]
        t = np.array(FLOW_STOPS) / FLOW_STEPS
        whole = _score_line(task, "the whole flow", t, [main_score(scene.result.predictions)] * len(t))
        chart = _score_chart(
            task, "t, from the source's subspace to the target's", _score_line(task, "at t", t, found), whole
        )
        pages = {FLOW_PAGE: Page(FLOW_PAGE, (*own, chart)), **pages}
    tried = [d for d in dimensions(scene) if ("d", d) in scores]
    for name, page in pages.items():
        chart = page.charts[0]
        if tried and isinstance(chart, Curves) and chart.marker_sets == DIMENSION.name:
            found = np.array([scores["d", d] for d in tried])
            accuracy = Series("accuracy (for scoring only)", np.array(tried), found, "line+points")
            both = replace(chart, y_label="SDM, and accuracy", series=(*chart.series, accuracy))
            pages[name] = Page(name, (both,))
    return list(pages.values())


def _task(scene: Scene) -> Task:
    return scene.backdrop.prepared.experiment.settings.task_kind


def _score_line(task: Task, name: str, x: np.ndarray, scores: Sequence[float]) -> Series:
    return Series(name, x, np.array(scores) * (100 if task.has_classes else 1))


def _score_chart(task: Task, x_label: str, *series: Series) -> Curves:
    title = f"{task.score_name[0].upper()}{task.score_name[1:]} (for scoring only)"
    return Curves(title, x_label, task.score_axis, series, caption=_FOR_SCORING)

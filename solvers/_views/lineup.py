"""Several methods on one experiment, each with its score and its After plot."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .._core import Cancelled, Chart, Progress, Scatter, ShiftlensError, Update, describe, quietly, silent
from .._methods import method_entry, methods
from .._numerics import reusing
from .._pipeline import Experiment, Result, Settings, run
from .._tasks import Tone, gain_of
from .backdrop import Backdrop
from .colouring import colours
from .plots import scatter_of
from .views import plain_view

_UNADAPTED = "source-only"
_USUAL = (_UNADAPTED, "rdalr", "gfk", "sa", "coral", "linear-ot", "z-score", "importance", "self-training")
_MOST_POINTS = 3000
_ACROSS = 3


@dataclass(frozen=True, eq=False)
class Entry:
    """One method's outcome. It holds no model, and no more rows than its plot shows."""

    method: str
    title: str
    figure: str = ""
    tone: Tone = "even"
    """Against no adaptation."""
    change: str = ""
    loss: float | None = None
    """The mean over the labelled target rows, by which entries are sorted."""
    scores: Mapping[str, float | None] = field(default_factory=dict)
    seconds: float | None = None
    chart: Scatter | None = None
    problem: str = ""
    """Why it could not run."""

    def facts(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "title": self.title,
            **self.scores,
            "change": self.change or None,
            "seconds": self.seconds,
            "problem": self.problem or None,
        }


def usual_methods(settings: Settings) -> list[str]:
    """Quick ones of different kinds, as far as they serve the task."""
    return [key for key in _USUAL if not settings.task_kind.refusal(methods()[key].build(), "")]


def line_up(
    experiment: Experiment, chosen: Sequence[str], progress: Progress, known: Result | None = None
) -> Iterator[Entry]:
    """The experiment's own method keeps its parameters, and is not run again if its result is ``known``."""
    trained, backdrop, kept = dict(known.trained) if known else {}, None, OrderedDict()
    for done, method in enumerate(chosen):
        is_own, title = method == experiment.settings.method, method_entry(method).title
        step = quietly(progress, Update(f"Comparing: {title}", done, len(chosen)))
        own = experiment if is_own else experiment.with_settings(method=method, parameters={})
        try:
            with reusing(kept):
                result = known if known and is_own else run(own, step, trained=trained)
                trained |= result.trained
                backdrop = _backdrop(result, backdrop)
                entry = _entry(Entry(method, title, seconds=result.seconds), result, backdrop, step)
        except Cancelled:
            raise
        except Exception as error:  # a plug-in may raise anything, and must not cost the others their turn
            entry = Entry(method, title, problem=describe(error))
        yield entry


def entry_of(experiment: Experiment, method: str) -> Entry:
    return next(line_up(experiment, [method], silent))


def ranked(entries: Iterable[Entry]) -> list[Entry]:
    """The best first, and failures last. Without target labels they keep their order."""
    return sorted(entries, key=lambda entry: (bool(entry.problem), entry.loss is None, entry.loss or 0))


def lineup_figure(entries: Sequence[Entry]) -> list[list[Chart]]:
    charts: list[Chart] = [
        replace(entry.chart, title=f"{entry.figure}  {entry.title}".strip(), x_label="", y_label="")
        for entry in entries
        if entry.chart is not None
    ]
    if not charts:
        raise ShiftlensError("No method has a result to draw.")
    return [charts[at : at + _ACROSS] for at in range(0, len(charts), _ACROSS)]


def _backdrop(result: Result, last: Backdrop | None) -> Backdrop:
    """Methods that were given the same rows share one class map."""
    now = result.prepared
    is_alike = (
        last is not None
        and (last.prepared.recipe, len(last.prepared.rows)) == (now.recipe, len(now.rows))
        and all(map(np.array_equal, last.prepared.rows, now.rows))
    )
    return Backdrop(now, last if is_alike else None)


def _entry(entry: Entry, result: Result, backdrop: Backdrop, progress: Progress) -> Entry:
    entry = replace(entry, chart=_chart(result, backdrop, progress))
    if entry.method == _UNADAPTED and result.rescaled is not None:  # or it would pass for the baseline
        entry = replace(entry, title="Rescaled only")
    if result.baseline is None or (after := result.predictions) is None:
        return entry
    if after.scores is None or after.truth is None or (gain := gain_of(result.baseline, after)) is None:
        return replace(entry, figure=result.task.movement(result.baseline, after)[0])
    loss = float(result.task.losses(after.values[after.truth.rows], after.truth.labels).mean())
    return replace(
        entry,
        figure=after.scores.figure,
        tone=gain.tone,
        change=gain.text,
        loss=loss,
        scores=after.scores.facts(),
    )


def _chart(result: Result, backdrop: Backdrop, progress: Progress) -> Scatter:
    samples, has_classes = backdrop.samples.completed(result, None), result.task.has_classes
    is_scored = result.predictions is not None and samples.tested.any()
    kind, colouring = "pca", "domain"
    if has_classes and backdrop.has_classes:
        kind, colouring = "pca" if backdrop.narrow else "class-map", "class"
        if not is_scored:
            truth = np.where(samples.in_target, samples.predicted["after"], samples.truth)
            samples = replace(samples, truth=truth)
    elif is_scored and not has_classes:
        kind, colouring = "predicted", "value"
    plot = plain_view(kind, backdrop, result, progress).plots["after"]
    chart = scatter_of(samples, plot, "", colours(samples, "after", colouring))
    rows = np.arange(len(samples)) if chart.visible is None else np.flatnonzero(chart.visible)
    rows = rows[:: 1 + len(rows) // _MOST_POINTS]
    wrong = samples.tested & (samples.predicted["after"] != samples.truth)
    markers = chart.markers[rows]
    return replace(
        chart,
        points=chart.points[rows],
        markers=markers,
        colours=markers if chart.colours is chart.markers else chart.colours[rows],
        visible=None,
        crossed=wrong[rows] if is_scored and has_classes else None,
    )

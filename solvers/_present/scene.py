"""Watching a run, and all there is to see of it afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from .._core import Progress, Regions, Scatter, Update, quietly, silent
from .._measures import Projection, facing, project
from .._methods import Coupling, Diagnostic, Iteration, OutlierScores, Page, Problem
from .._numerics import Geodesic, reusing, total_variance
from .._pipeline import Experiment, Prepared, Result, run
from .flow import Flow
from .matrices import coupling_page
from .regions import decision_regions
from .samples import Samples, Side
from .timeline import Frame, Timeline

SAME_AXES = "same axes as Before"


@dataclass(frozen=True, eq=False)
class Scene:
    """Reported once as a detail before the fit, with no result and "after" the same as "before"."""

    samples: Samples
    frame: Projection
    """The linear view of the data before. Iterations and the flow are drawn on its axes."""
    views: dict[Side, Projection]
    result: Result | None = None
    regions: dict[Side, Regions] = field(default_factory=dict)
    pages: tuple[Page, ...] = ()
    frames: Sequence[Frame] = ()
    flow: Flow | None = None

    def scatter(self, side: Side, colouring: str, title: str = "", *, regions: bool = True) -> Scatter:
        chart = self.samples.scatter(self.views[side], side, colouring, title)
        if not regions or side not in self.regions:
            return chart
        return replace(
            chart, regions=replace(self.regions[side], in_colour=colouring in ("class", "prediction"))
        )

    def at(self, frame: Frame) -> Projection:
        points = np.concatenate([frame.source_points, self.frame.points[len(frame.source_points) :]])
        return _on_same_axes(self.frame, points)


def watch(experiment: Experiment, projection: str = "pca", progress: Progress = silent) -> Scene:
    """Run ``experiment``. Progress gets the opening Scene as a detail, then a Frame for each iteration.

    A t-SNE scene comes back with PCA views, for ``with_tsne`` to replace.
    """
    opened: list[Scene] = []
    timeline = Timeline()

    def monitor(update: Update) -> None:
        detail = update.detail
        if isinstance(detail, Prepared):
            frame = _project(detail.problem, projection, progress, detail)
            detail = Scene(Samples.of(detail), frame, {"before": frame, "after": frame})
            opened.append(detail)
        elif isinstance(detail, Iteration):
            rows = detail.sources() if callable(detail.sources) else detail.sources
            frame = opened[0].frame
            points = frame.points[~opened[0].samples.in_target] if rows is None else frame.place(rows)
            detail = Frame(replace(detail, sources=None), points.astype(np.float32))
            timeline.add(detail)
        progress(update if detail is None else replace(update, detail=detail))

    with reusing():
        result = run(experiment, monitor)
        drawing = quietly(progress, Update("Drawing"))
        diagnostics = result.fitted.diagnostics(drawing)
        scene = replace(opened[0], result=result, frames=timeline.frames)
        return _explained(_with_after_view(scene, result, projection, drawing), result, diagnostics)


def scene_of(result: Result, projection: str = "pca", progress: Progress = silent) -> Scene:
    frame = _project(result.prepared.problem, projection, progress, result.prepared)
    scene = Scene(Samples.of(result.prepared), frame, {}, result)
    return _explained(
        _with_after_view(scene, result, projection, progress), result, result.fitted.diagnostics(progress)
    )


def with_tsne(scene: Scene, progress: Progress) -> Scene:
    from .._measures import tsne  # slow to import

    assert scene.result is not None
    seed = scene.result.experiment.settings.seed
    problems: dict[Side, Problem] = {"before": scene.result.prepared.problem, "after": scene.result.adapted}
    views: dict[Side, Projection] = {
        side: tsne(_parts(problem), scene.views[side].points, seed, progress)
        for side, problem in problems.items()
    }
    return replace(scene, views=views, regions={})


def _parts(problem: Problem) -> list[np.ndarray]:
    return [*problem.sources, problem.target]


def _project(problem: Problem, kind: str, progress: Progress, prepared: Prepared | None = None) -> Projection:
    names = prepared.feature_names if prepared and prepared.reduction.matrix is None else None
    return project(_parts(problem), problem.source_codes if kind == "classes" else None, progress, names)


def _on_same_axes(frame: Projection, points: np.ndarray) -> Projection:
    if frame.axes is not None and len(frame.axes) <= 2:
        return replace(frame, points=points)
    x_label, y_label = (label.partition(" (")[0] for label in (frame.x_label, frame.y_label))
    return replace(frame, points=points, description=SAME_AXES, x_label=x_label, y_label=y_label)


def _with_after_view(scene: Scene, result: Result, kind: str, progress: Progress) -> Scene:
    before, adapted = scene.frame, result.adapted
    if adapted.target is result.prepared.problem.target:  # the method works within the original space
        after = _on_same_axes(before, before.place(_parts(adapted)))
        if adapted.target.shape[1] > 2:
            share = after.points.var(0).sum() / (total_variance(_parts(adapted)) or 1)
            after = replace(after, description=f"{after.description}, {share:.0%} of the variance")
    else:
        after = _project(adapted, kind, progress)
        flat = adapted.target.shape[1] == 2
        after = facing(after, before, freely=flat)
        if adapted.target.shape[1] <= 2:
            y_label = "adapted feature 2" if flat else after.y_label
            after = replace(
                after, description="the adapted data", x_label="adapted feature 1", y_label=y_label
            )
    scene = replace(scene, views={"before": before, "after": after})
    if result.prepared.problem.target.shape[1] != 2 or result.before is None or result.after is None:
        return scene
    everything = np.concatenate([before.points, after.points])
    regions: dict[Side, Regions] = {
        "before": decision_regions(result.before.model, before, everything, progress),
        "after": decision_regions(result.after.model, after, everything, progress),
    }
    return replace(scene, regions=regions)


def _explained(scene: Scene, result: Result, diagnostics: Sequence[Diagnostic]) -> Scene:
    pages, outliers, flow = [], None, None
    for diagnostic in diagnostics:
        match diagnostic:
            case Page():
                pages.append(diagnostic)
            case Coupling():
                pages.append(coupling_page(diagnostic, scene.samples))
            case OutlierScores():
                outliers = diagnostic
            case Geodesic():
                flow = Flow(
                    diagnostic,
                    _parts(result.prepared.problem),
                    _on_same_axes(scene.frame, scene.frame.points),
                )
    return replace(scene, samples=scene.samples.completed(result, outliers), pages=tuple(pages), flow=flow)

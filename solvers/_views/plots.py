"""A scene's scatter plots as charts: coloured, with their overlays, at any moment of the replay."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from .._core import Scatter
from .._measures import Projection
from .._project import COLOURINGS, ViewSettings
from .backdrop import Frame
from .colouring import Colouring, colours
from .number_views import against_truth
from .overlays import trails, with_class_names, with_contours
from .samples import NumberSamples, Samples, column_values
from .scene import Scene
from .scoring import START
from .space import Viewpoint
from .views import AGAINST_TRUTH, Stage

FLOW_STEPS = 100
_TITLES = {"loaded": "As loaded", "before": "Before", "after": "After"}


@dataclass(frozen=True, eq=False)
class Moment:
    """A step of the replay, which takes the place of After."""

    plot: Projection
    title: str
    t: float | None = None
    frame: Frame | None = None
    key: Hashable = None
    """Under which it is scored."""


def replay_length(scene: Scene) -> int:
    """The last step, which is the result itself once there is one. It is 0 if there is nothing to replay."""
    return FLOW_STEPS + 1 if scene.flow else len(scene.frames)


def step_milliseconds(steps: int, speed: float) -> float:
    """A replay takes about three seconds at a speed of 1."""
    return min(150, 3000 / steps) / speed


def moment_at(scene: Scene, step: int) -> Moment | None:
    if step >= replay_length(scene) and scene.result is not None:
        return None
    if scene.view.along_flow is not None:
        t = step / FLOW_STEPS
        return Moment(
            scene.view.along_flow(t), f"{t:.0%} of the way to the target's subspace", t, key=("t", step)
        )
    if not step:
        return Moment(_against_truth(scene, START) or scene.at(None), "Not adapted yet", key=START)
    frame = scene.frames[step - 1]
    number, update = frame.key
    title = f"Iteration {number}, after updating {update}" if update else f"Iteration {number}"
    return Moment(_against_truth(scene, frame.key) or scene.at(frame), title, frame=frame, key=frame.key)


def _against_truth(scene: Scene, key: Hashable) -> Projection | None:
    """That moment's predictions, in a view of predictions. Until they are known, its rows stand in."""
    found, base = scene.scoring.found.get(key), scene.scoring.result
    if scene.view.kind not in AGAINST_TRUTH or not (base and found and found.predictions):
        return None
    samples = scene.backdrop.samples.completed(replace(base, predictions=found.predictions), None)
    assert isinstance(samples, NumberSamples)
    return against_truth(samples, "after", residuals=scene.view.kind == "residuals")


def stage_chart(
    scene: Scene,
    stage: Stage,
    settings: ViewSettings,
    *,
    moment: Moment | None = None,
    viewpoint: Viewpoint | None = None,
    selected: np.ndarray | None = None,
    title: str = "",
) -> Scatter:
    view = scene.view
    plot, replaying = view.plots[stage], moment is not None and stage == "after"
    title = title or ("Rescaled" if stage == "before" and view.starts_rescaled else _TITLES[stage])
    if moment is not None and replaying:
        plot, title = moment.plot, moment.title
    elif view.space is not None and stage == "before":
        plot, title = view.space.seen(viewpoint or Viewpoint(), moment and moment.t), ""
    colouring = suited_colouring(scene, settings)
    side, samples = "after" if stage == "after" else "before", scene.samples_in(stage)
    chart = replace(
        scatter_of(samples, plot, title, colours(samples, side, colouring, settings.feature)),
        selected=selected,
    )
    shapes = chart.shapes
    if settings.regions and stage in view.regions and (not replaying or scene.whole is not None):
        shapes += view.regions[stage].shapes(
            samples.class_names, in_colour=colouring in ("class", "prediction")
        )
    if settings.trails and stage == "after" and shares_axes(scene, moment):
        shapes += trails(chart, view.plots["before"].points)
    chart = replace(chart, shapes=shapes)
    if colouring in ("class", "prediction") and len(chart.marker_names) > 1 and not chart.marks:
        chart = with_class_names(chart)
    return with_contours(chart) if settings.contours else chart


def stage_charts(scene: Scene, settings: ViewSettings, moment: Moment | None = None) -> list[Scatter]:
    """Each with a view that holds still during the replay."""
    charts = []
    for stage in scene.view.plots:
        (left, bottom), (right, top) = bounds = stage_bounds(scene, stage, moment)
        x, y = 0.04 * np.ptp(bounds, axis=0).clip(1e-9)
        charts.append(
            replace(
                stage_chart(scene, stage, settings, moment=moment),
                view=(left - x, right + x, bottom - y, top + y),
            )
        )
    return charts


def shares_axes(scene: Scene, moment: Moment | None) -> bool:
    """Whether the plot on the right is on the axes of Before."""
    if moment is None:
        return scene.view.comparable
    if scene.view.kind in AGAINST_TRUTH:
        return moment.plot.y_label == scene.view.plots["before"].y_label
    return scene.view.kind == "class-map" or moment.plot.axes is scene.view.plots["before"].axes is not None


def stage_bounds(scene: Scene, stage: Stage, moment: Moment | None) -> np.ndarray:
    """The corners, lower left and upper right, of what a plot must hold. Plots on the same axes agree."""
    view = scene.view
    plots = [moment.plot if moment is not None and stage == "after" else view.plots[stage]]
    if shares_axes(scene, moment):
        plots = list(view.plots.values()) if view.comparable else [view.plots["before"], *plots]
    points = np.concatenate([plot.points if plot.reach is None else plot.reach for plot in plots])
    return np.array([[axis.min() for axis in points.T], [axis.max() for axis in points.T]])


def colourings(scene: Scene, settings: ViewSettings) -> list[str]:
    """Those that tell the drawn rows apart."""
    samples, target_only = scene.samples, scene.view.plots["before"].shown is not None
    drawn = samples.in_target if target_only else slice(None)
    numbers, unlabelled = isinstance(samples, NumberSamples), not samples.known(samples.truth[drawn]).any()
    unfit = {
        "domain": target_only,
        "class": numbers or unlabelled,
        "value": not numbers or unlabelled,
        "prediction": scene.result is not None and scene.result.predictions is None,
        "error": numbers or not samples.tested.any(),
        "residual": not numbers or not samples.tested.any(),
        "outlier": target_only or (scene.result is not None and np.isnan(samples.outlier_score).all()),
        "feature": column_values(samples, settings.feature) is None,
    }
    return [name for name in COLOURINGS if not unfit.get(name)]


def suited_colouring(scene: Scene, settings: ViewSettings) -> str:
    offered = colourings(scene.whole or scene, settings)
    best = "residual" if scene.view.kind in AGAINST_TRUTH else offered[0]
    if scene.backdrop.narrow and scene.view.space is None and "class" in offered:
        best = "class"  # few features leave room for the markers to tell the domains apart
    return next(name for name in (settings.colouring, best, offered[0]) if name in offered)


def scatter_of(samples: Samples, plot: Projection, title: str, colouring: Colouring) -> Scatter:
    *sources, target = samples.domain_names
    domains = (*sources, target if target == "target" else f"{target} (target)")
    return Scatter(
        ": ".join(filter(None, (title, plot.description))),
        plot.x_label,
        plot.y_label,
        plot.points,
        samples.domain if plot.shown is None else 0 * samples.domain,
        domains if plot.shown is None else domains[-1:],
        colouring.values,
        domains if colouring.values is samples.domain else colouring.names,
        caption=plot.caption,
        colour_label=colouring.label,
        colour_range=colouring.range,
        signed=colouring.signed,
        visible=plot.shown,
        shapes=plot.shapes,
        marks=plot.marks,
        isotropic=plot.isotropic,
    )

"""A finished run in one projection: its plots from loaded to adapted, and its replay."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from .._core import Progress
from .._measures import Projection, facing, project, shift_plane
from .._numerics import Affine, total_variance
from .._pipeline import Result, as_loaded, is_unadapted
from .._review import with_ties_unmoved
from .backdrop import Backdrop, on_same_axes
from .class_view import BY_VOTES, class_view
from .flow import Flow
from .number_views import against_truth
from .regions import Regions, decision_regions
from .samples import NumberSamples
from .space import Plane, Space, Viewpoint

Stage = Literal["loaded", "before", "after"]
AGAINST_TRUTH = ("predicted", "residuals")


@dataclass(frozen=True, eq=False)
class View:
    kind: str
    """A key of PROJECTIONS."""
    plots: dict[Stage, Projection]
    comparable: bool = False
    """Before and After have the same axes, so a move on screen is a move of the row."""
    regions: dict[Stage, Regions] = field(default_factory=dict)
    along_flow: Callable[[float], Projection] | None = None
    space: Space | Plane | None = None
    starts_rescaled: bool = False
    """The plot "before" is of rows that were scaled by the target, and so no longer of the baseline."""


def make_view(kind: str, backdrop: Backdrop, result: Result, flow: Flow | None, progress: Progress) -> View:
    view = _MAKERS.get(kind, _linear)(kind, backdrop, result, progress)
    if kind not in ("class-map", *AGAINST_TRUTH):
        view = replace(view, starts_rescaled=result.rescaled is not None)
    if flow is None:
        return view
    view = replace(view, along_flow=flow.replay(kind))
    if kind != "space":
        return view
    space = (Space if len(flow.path.start) == 3 else Plane)(flow.path, backdrop.parts)
    return replace(
        view,
        plots={**view.plots, "before": space.seen(Viewpoint())},
        comparable=False,
        space=space,
        regions={},
    )


def _adapted_parts(result: Result) -> list[np.ndarray]:
    return [*result.adapted.sources, result.adapted.target]


def _class_map(kind: str, backdrop: Backdrop, result: Result, progress: Progress) -> View:
    """Where the method changes the classifier and not the rows, neighbours would show no change."""
    layout, parts, rows = backdrop.class_map(progress), _adapted_parts(result), backdrop.mapped
    unmoved = all(new is old for new, old in zip(parts, backdrop.parts, strict=True))
    before = backdrop.votes_before(progress)
    after, by = backdrop.votes(progress) if unmoved else backdrop.votes_in(parts, progress), BY_VOTES
    if (
        result.baseline
        and result.predictions
        and (unmoved or result.predictions.title != result.baseline.title)
    ):
        by = "the classifier's scores"
        before, after = (
            layout.opinions(own.columns, own.raw[rows], votes.distance)
            for own, votes in zip(result.pair(), (before, after), strict=True)
        )
    views = (
        class_view(layout, backdrop.samples, layout.place(votes), rows, by=by) for votes in (before, after)
    )
    return View(kind, dict(zip(("before", "after"), views, strict=True)), comparable=True)


def _shift(kind: str, backdrop: Backdrop, result: Result, progress: Progress) -> View:
    loaded = as_loaded(result.experiment, progress)
    whole = zip(
        [*loaded.problem.sources, loaded.problem.target], loaded.rows, result.prepared.rows, strict=True
    )
    parts = [
        X[np.searchsorted(rows, used)] for X, rows, used in whole
    ]  # the run may have sampled the sources
    return View(
        kind,
        {
            "loaded": shift_plane(parts, progress, standardise=True),
            "before": shift_plane(
                with_ties_unmoved(result, backdrop.parts, progress), progress, standardise=False
            ),
            "after": shift_plane(
                with_ties_unmoved(result, _adapted_parts(result), progress), progress, standardise=False
            ),
        },
    )


def _against_truth(kind: str, backdrop: Backdrop, result: Result, progress: Progress) -> View:
    samples = backdrop.samples.completed(result, None)
    assert isinstance(samples, NumberSamples)
    before, after = (
        against_truth(samples, side, residuals=kind == "residuals") for side in samples.predicted
    )
    return View(kind, {"before": before, "after": after}, comparable=True)


def _tsne(kind: str, backdrop: Backdrop, result: Result, progress: Progress) -> View:
    from .._measures import tsne  # slow to import

    starts, seed = _plane("pca", backdrop, result, progress).plots, result.experiment.settings.seed
    parts: dict[Stage, list[np.ndarray]] = {"before": backdrop.parts, "after": _adapted_parts(result)}
    return View(kind, {stage: tsne(parts[stage], starts[stage].points, seed, progress) for stage in parts})


def plain_view(kind: str, backdrop: Backdrop, result: Result, progress: Progress) -> View:
    """Without regions or a replay, and so quickly made."""
    return _MAKERS.get(kind, _plane)(kind, backdrop, result, progress)


def _plane(kind: str, backdrop: Backdrop, result: Result, progress: Progress) -> View:
    before, parts = backdrop.plane(kind, progress), _adapted_parts(result)
    width, in_place = (
        parts[-1].shape[1],
        parts[-1] is backdrop.parts[-1],
    )  # it works within the original space
    if in_place:
        after = on_same_axes(before, before.place(parts))
        if width > 2:
            share = after.points.var(0).sum() / (total_variance(parts) or 1)
            after = replace(after, description=f"unadapted axes, {share:.0%} of the variance")
    else:
        separating = result.adapted.source_codes if kind == "classes" else None
        after = facing(project(parts, separating, progress), before, freely=width == 2)
        if width <= 2:
            y_label = "adapted feature 2" if width == 2 else after.y_label
            after = replace(after, x_label="adapted feature 1", y_label=y_label)
    return View(kind, {"before": before, "after": after}, comparable=in_place)


def _linear(kind: str, backdrop: Backdrop, result: Result, progress: Progress) -> View:
    view = _plane(kind, backdrop, result, progress)
    before, after, in_place = view.plots["before"], view.plots["after"], view.comparable
    first = result.rescaled or (result.baseline if is_unadapted(result.prepared) else None)
    models = [own and own.model for own in (first, None if result.fit._reads_outputs else result.predictions)]
    if (
        backdrop.parts[-1].shape[1] != 2
        or models[0] is None
        or models[1] is None
        or not result.task.has_classes
    ):
        return view
    if not in_place and not isinstance(
        result.fit.target_map, Affine
    ):  # a point then stands for no single row
        return view
    everything = np.concatenate([before.points, after.points])
    regions: dict[Stage, Regions] = {
        "before": decision_regions(models[0], before, everything, progress),
        "after": decision_regions(models[1], after, everything, progress),
    }
    return replace(view, regions=regions)


_MAKERS = {"class-map": _class_map, "shift": _shift, "tsne": _tsne} | dict.fromkeys(
    AGAINST_TRUTH, _against_truth
)

"""A scene at one moment of its timeline, and the work that scoring its moments takes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from .._core import Progress
from .._methods import DIMENSION, Fit, fit_method
from .._numerics import Affine
from .plots import FLOW_STEPS, Moment
from .scene import Scene, showing
from .scoring import START

Work = Callable[[Progress], None]
FLOW_STOPS = range(0, FLOW_STEPS + 1, 5)
"""The steps on the curve of the score against t."""


def scene_at(scene: Scene, moment: Moment | None) -> Scene:
    """Its predictions, scores, Z, E and regions are the moment's. What is not known of it is left out."""
    if moment is None:
        return scene
    found, base = scene.scoring.found.get(moment.key), scene.result or scene.scoring.result
    result = base and replace(base, predictions=found and found.predictions, notes=(), warnings=())
    snapshot = moment.frame and moment.frame.snapshot
    regions = {stage: own for stage, own in scene.view.regions.items() if stage != "after"}
    if found and found.regions and scene.view.kind == "pca":
        regions["after"] = found.regions
    if (start := scene.scoring.found.get(START)) and start.regions and scene.view.kind == "pca":
        regions.setdefault("before", start.regions)
    then = showing(scene, result, snapshot.diagnostics() if snapshot else ())
    return replace(then, view=replace(scene.view, regions=regions), whole=scene, frame=moment.frame)


def moment_work(scene: Scene, moment: Moment) -> Work | None:
    """None if it is scored already, or cannot be."""
    scoring = scene.scoring
    if moment.key is None or not scoring.is_possible:
        return None
    if scoring.result is None:
        return scoring.score_baseline
    if moment.key in scoring.found:
        return None
    if moment.t is not None:
        return _flow_work(scene, round(moment.t * FLOW_STEPS))
    if moment.frame is not None and moment.frame.snapshot is None:
        return None
    return partial(scoring.score_frame, moment.frame)


def curve_work(scene: Scene, *, newest_first: bool = False) -> Iterator[Work]:
    """What the curve of the score along the timeline still lacks."""
    scoring = scene.scoring
    if not scoring.has_truth:
        return
    for frame in reversed(scene.frames) if newest_first else scene.frames:
        if frame.snapshot is not None and frame.key not in scoring.scores:
            yield partial(scoring.score_frame, frame)
    for step in FLOW_STOPS if scene.flow else ():
        if ("t", step) not in scoring.scores:
            yield _flow_work(scene, step)


def _flow_work(scene: Scene, step: int) -> Work:
    assert scene.flow is not None
    basis, problem = scene.flow.path.at(step / FLOW_STEPS), scene.backdrop.prepared.problem
    return partial(scene.scoring.score, ("t", step), lambda: Fit.shared(problem, Affine(basis)))


def dimensions(scene: Scene) -> list[int]:
    """Those at which the score is set beside the SDM."""
    for page in scene.pages:
        for chart in page.charts:
            if getattr(chart, "marker_sets", "") == DIMENSION.name and scene.result is not None:
                spread = np.geomspace(1, len(chart.series[0].x), 12).round().astype(int).tolist()  # pyright: ignore[reportAttributeAccessIssue]
                return sorted({*spread, scene.result.fit.chosen[DIMENSION.name]})
    return []


def dimension_work(scene: Scene) -> Iterator[Work]:
    prepared = scene.backdrop.prepared
    settings = prepared.experiment.settings

    def score(d: int, progress: Progress) -> None:
        method = replace(settings, parameters={**settings.parameters, DIMENSION.name: d}).build_method()
        scene.scoring.score(("d", d), lambda: fit_method(method, prepared.problem, progress).fit, progress)

    if scene.scoring.has_truth and settings.task_kind.has_classes:
        yield from (partial(score, d) for d in dimensions(scene) if ("d", d) not in scene.scoring.scores)

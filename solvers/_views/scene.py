"""All there is to see of a run: from any Result, or while it is being solved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._core import Progress, Update, quietly, silent
from .._measures import Projection
from .._methods import Coupling, Iteration, OutlierScores, Page
from .._numerics import Geodesic, Trained, reusing
from .._pipeline import RECIPES, Experiment, Leaderboard, Prepared, Result, preview, run
from .._project import PROJECTIONS
from .._review import unusual, verdict
from .backdrop import Backdrop, Frame
from .flow import Flow
from .matrices import coupling_pages
from .number_views import number_pages
from .samples import NumberSamples, Samples
from .timeline import Timeline
from .views import AGAINST_TRUTH, Stage, View, make_view


@dataclass(frozen=True, eq=False)
class Scene:
    """Reported once as a detail before the fit, with no result and "after" the same as "before"."""

    backdrop: Backdrop
    samples: Samples
    view: View
    result: Result | None = None
    pages: tuple[Page, ...] = ()
    frames: Sequence[Frame] = ()
    flow: Flow | None = None
    coupling: Coupling | None = None

    def projections(self) -> list[str]:
        """Those that show something of this run."""
        width = self.backdrop.parts[-1].shape[1]
        prepared = self.backdrop.prepared
        scored = (
            prepared.values is not None
            and prepared.tested.any()
            and (np.concatenate(prepared.truth[:-1]) == 0).any()
        )
        unfit = {
            **dict.fromkeys(AGAINST_TRUTH, not scored),
            "class-map": not self.backdrop.has_classes,
            "classes": not self.backdrop.has_classes or width <= 2,
            "space": width != 3 or self.flow is None,
        }
        return [kind for kind in PROJECTIONS if not unfit.get(kind)]

    def suited(self, projection: str) -> str:
        """``projection`` if it applies, or else the one that shows most."""
        offered = self.projections()
        best = "space" if self.backdrop.narrow else "class-map"
        return next(kind for kind in (projection, best, "predicted", "pca") if kind in offered)

    def viewed(self, projection: str, progress: Progress = silent) -> "Scene":
        """The same result in another projection. Nothing is solved again."""
        assert self.result is not None
        kind, drawing = self.suited(projection), quietly(progress, Update("Drawing"))
        with reusing():
            view = make_view(
                kind, self.backdrop, self.result, self.flow, progress if kind == "tsne" else drawing
            )
        return replace(self, view=view)

    def with_unusual(self, progress: Progress = silent) -> "Scene":
        if self.samples.unusual is not None or self.result is None:
            return self
        scores = np.concatenate(unusual(self.result, progress))
        return replace(self, samples=replace(self.samples, unusual=scores))

    def samples_in(self, stage: Stage) -> Samples:
        """With the predictions that belong to that plot."""
        if stage != "before" or not self.view.starts_rescaled or self.result is None:
            return self.samples
        return replace(
            self.samples,
            predicted={**self.samples.predicted, "before": self.samples.spread(self.result.rescaled)},
        )

    def at(self, frame: Frame | None) -> Projection:
        """At an iteration, or before the first."""
        return (
            self.backdrop.before(self.view.kind) if frame is None else self.backdrop.at(frame, self.view.kind)
        )


@dataclass(frozen=True, eq=False)
class Preview:
    """Roughly what a run will come to."""

    opening: Scene
    after: Projection
    figure: str
    """As in a Verdict."""


def scene_of(result: Result, projection: str = "pca", progress: Progress = silent) -> Scene:
    return _finished(_opening(Backdrop(result.prepared), projection, progress), result, projection, progress)


def watch(
    experiment: Experiment,
    projection: str = "pca",
    progress: Progress = silent,
    *,
    previews: bool = False,
    earlier: Scene | None = None,
    trained: Trained | None = None,
    leaderboard: Leaderboard | None = None,
) -> Scene:
    """Run ``experiment``. Progress gets the opening Scene as a detail, then a Frame for each iteration.

    ``earlier`` is of the same experiment but for the method's parameters. If it was watched with
    ``previews``, a Preview may come in place of the opening Scene. The rest is as for ``run``.
    """
    opened: list[Scene] = []
    timeline = Timeline()
    previewed = earlier is not None and _report_preview(earlier, experiment, projection, progress)

    def monitor(update: Update) -> None:
        if (detail := update.detail) is None:
            progress(update)
            return
        meanwhile = quietly(progress, update.telling(None))
        if isinstance(detail, Prepared):
            opened.append(_opening(Backdrop(detail, earlier and earlier.backdrop), projection, meanwhile))
            detail = None if previewed else opened[0]
        elif isinstance(detail, Iteration):
            timeline.add(detail := opened[0].backdrop.frame(detail, meanwhile))
        progress(update.telling(detail))

    with reusing():
        result = run(experiment, monitor, previews=previews, trained=trained, leaderboard=leaderboard)
        return _finished(replace(opened[0], frames=timeline.frames), result, projection, progress)


def _report_preview(earlier: Scene, experiment: Experiment, projection: str, progress: Progress) -> bool:
    step = Update("Previewing")
    experiment.settings.check()
    rough = earlier.result and preview(earlier.result, experiment.settings, quietly(progress, step))
    if rough is not None:
        opening = _opening(earlier.backdrop, projection, quietly(progress, step))
        frame = opening.backdrop.frame(Iteration(0, 0.0, sources=rough.adapted.sources), silent)
        progress(replace(step, detail=Preview(opening, opening.at(frame), verdict(rough).figure)))
    return rough is not None


def _opening(backdrop: Backdrop, projection: str, progress: Progress) -> Scene:
    scene = Scene(backdrop, backdrop.samples, View("", {}))
    kind = scene.suited(projection)
    before = backdrop.before(kind, progress)
    rescaled = kind != "class-map" and RECIPES[backdrop.prepared.recipe].sees_target
    return replace(
        scene, view=View(kind, {"before": before, "after": before}, comparable=True, starts_rescaled=rescaled)
    )


def _finished(scene: Scene, result: Result, projection: str, progress: Progress) -> Scene:
    pages, outliers = [], None
    for diagnostic in result.fitted.diagnostics(quietly(progress, Update("Drawing"))):
        match diagnostic:
            case Page():
                pages.append(diagnostic)
            case Coupling():
                pages += coupling_pages(diagnostic, scene.samples)
                scene = replace(scene, coupling=diagnostic)
            case OutlierScores():
                outliers = diagnostic
            case Geodesic():
                scene = replace(scene, flow=Flow(diagnostic, scene.backdrop))
    samples = scene.samples.completed(result, outliers)
    if isinstance(samples, NumberSamples) and result.predictions is not None:
        pages += number_pages(result)
    return replace(scene, result=result, samples=samples, pages=tuple(pages)).viewed(projection, progress)

"""All there is to see of a run: from any Result, or while it is being solved."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._core import Progress, Update, quietly, silent
from .._measures import Projection
from .._methods import Coupling, Diagnostic, Fitted, Iteration, Needs, OutlierScores, Page, Problem, Workings
from .._numerics import Geodesic, Trained, reusing
from .._pipeline import RECIPES, Experiment, Leaderboard, Prepared, Result, preview, renamed, run
from .._project import PROJECTIONS
from .._review import unusual, verdict
from .backdrop import Backdrop, Frame
from .flow import Flow, flow_page
from .matrices import coupling_page
from .number_views import number_pages
from .pacing import Pacer
from .samples import NumberSamples, Samples
from .scoring import START, Scoring
from .timeline import Timeline
from .views import AGAINST_TRUTH, Stage, View, make_view


@dataclass(frozen=True, eq=False)
class Scene:
    """Reported once as a detail before the fit, with no result and "after" the same as "before"."""

    backdrop: Backdrop
    samples: Samples
    view: View
    scoring: Scoring
    result: Result | None = None
    pages: tuple[Page, ...] = ()
    frames: Sequence[Frame] = ()
    flow: Flow | None = None
    coupling: Coupling | None = None
    history: Sequence[Iteration] = ()
    """Every whole iteration so far, kept as a frame or not."""
    whole: "Scene | None" = None
    """The scene that this is one moment of."""
    frame: Frame | None = None
    """That moment's."""

    @property
    def workings(self) -> Workings | None:
        experiment = self.backdrop.prepared.experiment
        return Needs.of(experiment.settings.build_method()).workings(len(experiment.sources))

    @property
    def chosen(self) -> Mapping[str, Any]:
        """What the parameters on "auto" came to, which a solver may know before it ends."""
        if self.result is not None:
            return self.result.fit.chosen
        return next((frame.snapshot.chosen for frame in self.frames[-1:] if frame.snapshot), {})

    def adapted(self) -> Problem | None:
        """The rows as they stand at this scene's moment, if it is kept."""
        if self.whole is None:
            return self.result and self.result.adapted
        if self.frame is None or self.frame.snapshot is None:
            return None
        return Fitted.of(self.frame.snapshot.fit(), self.backdrop.prepared.problem, ()).adapted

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
            "space": width < 2 or self.flow is None,
        }
        return [kind for kind in PROJECTIONS if not unfit.get(kind)]

    def suited(self, projection: str) -> str:
        """``projection`` if it applies, or else the one that shows most."""
        offered = self.projections()
        width = self.backdrop.parts[-1].shape[1]
        best = "class-map" if width > 3 else "space" if width == 3 else "predicted"
        return next(kind for kind in (projection, best, "predicted", "pca") if kind in offered)

    def viewed(self, projection: str, progress: Progress = silent) -> "Scene":
        """The same result in another projection. Nothing is solved again."""
        if self.result is None:
            return replace(self, view=_opening(self.backdrop, projection, progress).view)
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


def scene_renamed(scene: Scene, experiment: Experiment, projection: str, progress: Progress) -> Scene:
    """With its timeline and its scores, for an ``experiment`` that differs from its own in names alone."""
    assert scene.result is not None
    result = renamed(scene.result, experiment, quietly(progress, Update("Renaming")))
    opening = _opening(Backdrop(result.prepared), projection, progress)
    opening.scoring.scores.update(scene.scoring.scores)
    return _finished(replace(opening, frames=scene.frames), result, projection, progress)


def watch(
    experiment: Experiment,
    projection: str = "pca",
    progress: Progress = silent,
    *,
    previews: bool = False,
    earlier: Scene | None = None,
    trained: Trained | None = None,
    leaderboard: Leaderboard | None = None,
    pacer: Pacer | None = None,
    observer: Progress = silent,
) -> Scene:
    """Run ``experiment``. Progress gets the opening Scene as a detail, then a Frame for each iteration.

    ``earlier`` is of the same experiment but for the method's parameters. If it was watched with
    ``previews``, a Preview may come in place of the opening Scene. With a ``pacer`` the run can be paused,
    and its frames have snapshots. An ``observer`` gets the run's own updates. The rest is as for ``run``.
    """
    opened: list[Scene] = []
    timeline = Timeline()
    previewed = earlier and _report_preview(earlier, experiment, projection, progress)

    def monitor(update: Update) -> None:
        observer(update)
        if (detail := update.detail) is None:
            progress(update)
            return
        if isinstance(detail, Prepared):
            meanwhile = quietly(progress, update.telling(None))
            opened.append(_opening(Backdrop(detail, earlier and earlier.backdrop), projection, meanwhile))
            if previewed:  # the watcher has the preview's opening, and scores into that
                opened[0] = replace(opened[0], scoring=previewed.scoring)
            detail = None if previewed else opened[0]
        elif isinstance(detail, Iteration):
            show(update, detail)
            return
        progress(update.telling(detail))

    def show(update: Update, step: Iteration) -> None:
        rests = pacer is not None and pacer.stops_at(step)
        if step._update and not rests:
            return
        meanwhile = quietly(progress, update.telling(None))
        is_whole = rests or (pacer is not None and timeline.takes_snapshots)
        timeline.add(frame := opened[0].backdrop.frame(step, meanwhile, whole=is_whole))
        if pacer is None or not rests:
            progress(update.telling(frame))
            return
        with pacer.off_the_clock():
            scoring = opened[0].scoring
            scoring.score_baseline(meanwhile)
            if START not in scoring.found:
                scoring.score_frame(None, meanwhile)
            scoring.score_frame(frame, meanwhile)
            progress(update.telling(frame))
            pacer.rest(update, progress)

    with reusing():
        result = run(experiment, monitor, previews=previews, trained=trained, leaderboard=leaderboard)
        if pacer is not None and pacer.waited:
            result = replace(result, seconds=result.seconds - pacer.waited)
        return _finished(replace(opened[0], frames=timeline.frames), result, projection, progress)


def _report_preview(
    earlier: Scene, experiment: Experiment, projection: str, progress: Progress
) -> Scene | None:
    """Gives the Preview's opening, if there is one."""
    step = Update("Previewing")
    experiment.settings.check()
    rough = earlier.result and preview(earlier.result, experiment.settings, quietly(progress, step))
    if rough is None:
        return None
    prepared = earlier.backdrop.prepared
    prepared = replace(
        prepared, experiment=prepared.experiment.with_settings(parameters=experiment.settings.parameters)
    )
    opening = _opening(Backdrop(prepared, earlier.backdrop), projection, quietly(progress, step))
    frame = opening.backdrop.frame(Iteration(0, 0.0, sources=rough.adapted.sources), silent)
    progress(replace(step, detail=Preview(opening, opening.at(frame), verdict(rough).figure)))
    return opening


def _opening(backdrop: Backdrop, projection: str, progress: Progress) -> Scene:
    scene = Scene(backdrop, backdrop.samples, View("", {}), Scoring(backdrop))
    kind = scene.suited(projection)
    before = backdrop.before(kind, progress)
    rescaled = kind != "class-map" and RECIPES[backdrop.prepared.recipe].sees_target
    return replace(
        scene, view=View(kind, {"before": before, "after": before}, comparable=True, starts_rescaled=rescaled)
    )


def _finished(scene: Scene, result: Result, projection: str, progress: Progress) -> Scene:
    scene.scoring.result = result
    diagnostics = result.fitted.diagnostics(quietly(progress, Update("Drawing")))
    scene = showing(replace(scene, history=result.fitted.history), result, diagnostics, draws_z=True)
    return scene.viewed(projection, progress)


def showing(
    scene: Scene, result: Result | None, diagnostics: Iterable[Diagnostic], *, draws_z: bool = False
) -> Scene:
    """With that result, and the pages, scores and coupling of those diagnostics alone.

    A passing moment has no page of Z, whose product would wait for the BLAS threads of a running solver.
    """
    pages, outliers, coupling, flow = [], None, None, scene.flow
    for diagnostic in diagnostics:
        match diagnostic:
            case Page():
                pages.append(diagnostic)
            case Coupling():
                coupling = diagnostic
                if draws_z:
                    pages.append(coupling_page(coupling, scene.samples))
            case OutlierScores():
                outliers = diagnostic
            case Geodesic():
                flow = Flow(diagnostic, scene.backdrop)
                pages.append(flow_page(diagnostic))
    samples = replace(scene.backdrop.samples, unusual=scene.samples.unusual).completed(result, outliers)
    if isinstance(samples, NumberSamples) and result is not None and result.predictions is not None:
        pages += number_pages(result)
    pages = tuple(page for page in pages if page.charts)
    return replace(scene, result=result, samples=samples, pages=pages, coupling=coupling, flow=flow)

"""The Adapt tab: its parts, and which moment of which scene they draw."""

from collections.abc import Hashable
from functools import partial

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import QSplitter

from ....solvers._core import Scatter
from ....solvers._methods import Iteration, convergence_pages
from ....solvers._project import FileInput
from ....solvers._views import Frame, Moment, Scene, Stage, shares_axes, stage_bounds, stage_chart
from ..._look import GAP, Card, FlowRow, holding, stack
from ..._media.samples import sample_tiles
from ..._plots.scatter_row import ScatterRow
from ..._runner import State
from ..._workspace import Workspace
from ..base import Tab
from .details import Details
from .grid import MethodGrid
from .headline import Headline
from .scrubber import Scrubber
from .tools import Tools
from .veil import Veil
from .view_bar import ViewBar

_STAGES: tuple[Stage, ...] = ("loaded", "before", "after")
_HINTS = {
    State.EMPTY: "Open data files or an example, then mark a source and a target in the list at the left.",
    State.RUNNING: "Running…",
    State.OUT_OF_DATE: "The settings have changed. Press Run.",
    State.STOPPED: "The run was stopped. Press Run to start it again.",
    State.FAILED: "There is no result yet. See the message above, or undo.",
}


class AdaptTab(Tab):
    key, title, shows_rows = "adapt", "Adapt", True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        session, runner = self._session, self._runner = workspace.session, workspace.runner
        self._iterations: list[Iteration] = []
        self._live: Moment | None = None
        self.selection = workspace.selection
        self.headline, self.view_bar = Headline(workspace), ViewBar(session, runner)
        self.plots = ScatterRow(len(_STAGES))
        self.tools = Tools(session, runner, self.plots, self.selection)
        self.scrubber, self.details = Scrubber(session), Details(self.selection)
        self.grid = MethodGrid(workspace, self.plots)
        self._lay_out()
        # The curves follow the points a moment later, so that the window answers in between.
        self._curves = QTimer(self)
        self._curves.setSingleShot(True)
        self._curves.setInterval(10)
        self._curves.timeout.connect(self._show_live_curves)
        self.veils = (Veil(self.plots, "From an earlier run"), Veil(self.details))
        for stage, view in zip(_STAGES, self.plots.views, strict=True):
            view.describe = partial(self._describe, stage)
            for either in self.plots.views:
                view.hovered.connect(either.ring)
        runner.scene_changed.connect(self._show_scene)
        runner.state_changed.connect(self._show_state)
        runner.iterated.connect(self._show_frames)
        for event in (session.view_changed, self.selection.changed, self.tools.view_turned):
            event.connect(lambda *_: self._draw())
        self.scrubber.moved.connect(lambda: self._draw(replaying=True))
        self.details.cursor_moved.connect(self.scrubber.go_to_iteration)
        self._show_scene()

    def shown_scatters(self) -> list[Scatter]:
        return [chart for view in self.plots.views if not view.isHidden() and (chart := view.shown_chart())]

    def _lay_out(self) -> None:
        controls = FlowRow(
            self.grid.switch,
            *self.view_bar.parts,
            self.tools,
            self.tools.brush,
            right=1 + len(self.view_bar.parts),
        )
        timeline = holding(self.scrubber)
        self.scrubber.setContentsMargins(6, 0, 0, 0)
        self.splitter = QSplitter(Qt.Orientation.Vertical)
        self.splitter.setChildrenCollapsible(False)
        self.splitter.setHandleWidth(GAP)
        self.splitter.addWidget(Card(stack(controls, self.plots, timeline, grow=1), 6))
        self.splitter.addWidget(details := Card(self.details, 4))
        self.grid.displaced += [timeline, details]
        self.splitter.setSizes([6900, 3100])
        self.setLayout(stack(Card(self.headline), self.splitter, grow=1, gap=GAP))

    def _describe(self, stage: Stage, index: int) -> str:
        scene, side = self._runner.scene, "after" if stage == "after" else "before"
        return scene.samples_in(stage).describe(index, side) if scene and index < len(scene.samples) else ""

    def _show_state(self) -> None:
        if self._runner.scene is None:
            self.plots.clear(_HINTS.get(self._runner.state, ""))
        for veil in self.veils:
            veil.setVisible(self._runner.scene_is_stale)

    def _show_scene(self) -> None:
        scene, preview = self._runner.scene, self._runner.preview
        self._iterations, self._live = [], preview and Moment(preview.after, "Preview")
        for stage, view in zip(_STAGES, self.plots.views, strict=True):
            view.setVisible(stage in scene.view.plots if scene else stage == "before")
            view.pictures.tile_of = sample_tiles(scene and scene.samples)
        self.scrubber.show_scene(scene)
        self.details.show_scene(scene)
        self._show_state()
        self._draw()

    def _show_frames(self, frames: list[Frame]) -> None:
        scene, newest = self._runner.scene, frames[-1]
        if scene is not None:
            self._iterations += [frame.iteration for frame in frames]
            self.scrubber.show_live(newest.iteration.number)
            self._curves.start()
            if self._runner.preview is None:  # a preview is nearer to the result than the early steps are
                self._live = Moment(scene.at(newest), f"Iteration {newest.iteration.number}")
                self._draw(replaying=True)

    def _show_live_curves(self) -> None:
        if self._iterations:
            self.details.show_pages(convergence_pages(self._iterations))

    def _draw(self, *, replaying: bool = False) -> None:
        scene = self._runner.scene
        if scene is None:
            return
        moment = (
            self.scrubber.moment()
            if scene.result
            else self._live or Moment(scene.at(None), "Not adapted yet")
        )
        only_after = self.tools.holding or (replaying and scene.view.space is None)
        more = {"moment": moment, "viewpoint": self.tools.viewpoint, "selected": self.selection.mask}
        wanted = ("after",) if only_after else scene.view.plots
        self.plots.show_charts(
            [
                stage_chart(scene, stage, self._session.view, **more) if stage in wanted else None
                for stage in _STAGES
            ]
        )
        self.details.show_cursor(self.scrubber.iteration)
        if self.tools.holding or (replaying and scene.result is None):
            return  # a live iteration keeps the frame that its run began with
        self.plots.same_axes = shares_axes(scene, moment)
        for stage, plot in zip(_STAGES, self.plots.views, strict=True):
            if stage in scene.view.plots:
                own_axes = (
                    stage == "after"
                    and not self.plots.same_axes
                    and (moment is None, self._runner.scene_document.settings.method)
                )
                plot.frame(stage_bounds(scene, stage, moment), (self._subject(scene), own_axes))

    def _subject(self, scene: Scene) -> Hashable:
        """While this stays the same, so does a zoom that the user chose."""
        document, prepared = self._runner.scene_document, scene.backdrop.prepared
        data = [
            (s.origin if isinstance(s.origin, FileInput) else s.origin.name, s.part)
            for s in document.used_slots
        ]
        return *data, prepared.recipe, document.settings.pca, scene.view.kind

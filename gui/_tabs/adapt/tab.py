"""The Adapt tab: its parts, and which moment of which scene they draw."""

import time
from collections.abc import Hashable
from functools import partial

import numpy as np
from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QHideEvent, QShowEvent
from PyQt6.QtWidgets import QCheckBox, QSplitter, QWidget

from ....solvers._core import Scatter
from ....solvers._project import FileInput
from ....solvers._views import (
    Scene,
    Stage,
    shares_axes,
    shows_turn,
    stage_bounds,
    stage_chart,
    with_turn,
)
from ..._look import GAP, Card, FlowRow, LinkButton, holding, stack
from ..._media.samples import sample_tiles
from ..._plots.scatter_row import ScatterRow
from ..._runner import State
from ..._workspace import Workspace
from ..base import Tab
from .charts_switch import ChartsSwitch
from .details import Details
from .grid import MethodGrid
from .headline import Headline
from .scrubber import Scrubber
from .tools import Tools
from .veil import Veil
from .view_bar import ViewBar
from .workings import WorkingsPane

_STAGES: tuple[Stage, ...] = ("loaded", "before", "after")
_REST_BESIDE_A_SOLVER = 12
"""After drawing the curves, it waits this many times as long before it draws them again."""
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
        self._moments = workspace.moments
        self._had_flow = False
        self.selection = workspace.selection
        self.headline, self.view_bar = Headline(workspace), ViewBar(session, runner)
        self.plots = ScatterRow(len(_STAGES))
        self.tools = Tools(session, runner, self.plots, self.selection)
        self.scrubber, self.details = Scrubber(session, runner, self._moments), Details(workspace)
        self.workings, self.explain = WorkingsPane(), QCheckBox("How it works")
        self.explain.setToolTip("The method's formulas and matrices, at the timeline's moment (Ctrl+H)")
        self.tour = LinkButton("Tour", "A guided tour of the method's paper, on toys of its own")
        self.tour.clicked.connect(lambda: workspace.tour_wanted.emit(self._paper()))
        self.grid = MethodGrid(workspace, self.plots)
        self._lay_out()
        # The curves follow the points a moment later, so that the window answers in between.
        self._curves = QTimer(self)
        self._curves.setSingleShot(True)
        self._curves.timeout.connect(self._draw_curves)
        self._curve_seconds = 0.0
        self.veils = (Veil(self.plots, "From an earlier run"), Veil(self.details))
        for stage, view in zip(_STAGES, self.plots.views, strict=True):
            view.describe = partial(self._describe, stage)
            for either in self.plots.views:
                view.hovered.connect(either.ring)
        runner.scene_changed.connect(self._show_scene)
        runner.state_changed.connect(self._show_state)
        for event in (session.view_changed, self.selection.changed, self.tools.view_turned):
            event.connect(lambda *_: self._draw())
        self._moments.moved.connect(self._show_moment)
        self._moments.scored.connect(lambda: self._curves.isActive() or self._curves.start(150))
        for event in (self.details.currentChanged, session.view_changed):
            event.connect(self._ask_for_scores)
        self.explain.toggled.connect(self._explain)
        workspace.sweep_wanted.connect(lambda _: session.set_view(grid=False))
        session.view_changed.connect(
            lambda: self.workings.isHidden() == self._is_explaining and self._show_scene()
        )
        self.scrubber.by_update.clicked.connect(lambda: self.explain.setChecked(True))
        self.details.cursor_moved.connect(self.scrubber.go_to_iteration)
        self._show_scene()

    def shown_scatters(self) -> list[Scatter]:
        if self._session.view.grid:  # it hides the After plot, which then has no size
            return []
        return [chart for view in self.plots.views if not view.isHidden() and (chart := view.shown_chart())]

    def showEvent(self, a0: QShowEvent | None) -> None:
        super().showEvent(a0)
        self.charts_switch.follow_window()
        self._ask_for_scores()

    def hideEvent(self, a0: QHideEvent | None) -> None:
        super().hideEvent(a0)
        self._ask_for_scores()

    def _ask_for_scores(self) -> None:
        has_timeline = self.isVisible() and not self._session.view.grid
        self._moments.want(scores=has_timeline, dimensions=self.details.shows_dimension)

    def _lay_out(self) -> None:
        middle, details = QWidget(), Card(self.details, 4)
        middle.setLayout(row := stack(across=True))
        row.addWidget(self.plots, 1)
        row.addWidget(self.workings, 1)
        self.charts_switch = ChartsSwitch(self._session, middle, details)
        controls = FlowRow(
            self.grid.switch,
            self.charts_switch,
            *self.view_bar.parts,
            self.tools,
            self.tools.brush,
            right=2 + len(self.view_bar.parts),
        )
        timeline = holding(self.scrubber)
        self.scrubber.setContentsMargins(6, 0, 0, 0)
        for widget in (self.explain, self.tour):
            self.scrubber.row.addWidget(widget)
        self.splitter = QSplitter(Qt.Orientation.Vertical)
        self.splitter.setChildrenCollapsible(False)
        self.splitter.setHandleWidth(GAP)
        self.splitter.addWidget(Card(stack(controls, middle, timeline, grow=1), 6))
        self.splitter.addWidget(details)
        self.grid.displaced.append(timeline)
        self.splitter.setSizes([6600, 3400])
        self.setLayout(stack(Card(self.headline), self.splitter, grow=1, gap=GAP))

    def _describe(self, stage: Stage, index: int) -> str:
        scene, side = self._moments.scene, "after" if stage == "after" else "before"
        return scene.samples_in(stage).describe(index, side) if scene and index < len(scene.samples) else ""

    def _show_state(self) -> None:
        if self._runner.scene is None:
            self.plots.clear(_HINTS.get(self._runner.state, ""))
        for veil in self.veils:
            veil.setVisible(self._runner.scene_is_stale)

    @property
    def _is_explaining(self) -> bool:
        return self.explain.isChecked() and not self.explain.isHidden() and not self._session.view.grid

    def _paper(self) -> str:
        return "GFK" if self._runner.scene and self._runner.scene.flow else "RDALR"

    def _explain(self) -> None:
        self._had_flow = False
        self._show_scene()

    def _show_scene(self) -> None:
        scene = self._runner.scene
        for widget in (self.explain, self.tour):
            widget.setVisible(scene is not None and scene.workings is not None)
        stages = list(scene.view.plots) if scene else ["before"]
        if scene is not None and self._is_explaining:  # the formulas take the place of all plots but one
            stages = ["before" if scene.view.space else "after"]
        for stage, view in zip(_STAGES, self.plots.views, strict=True):
            view.setVisible(stage in stages)
            view.pictures.tile_of = sample_tiles(scene and scene.samples)
        self.plots.close_ranks()
        self.workings.setVisible(self._is_explaining)
        if self._curve_seconds or scene is None:
            self.details.refresh()
        else:  # the first plots do not wait for the charts to be built
            self._curves.start(0)
        self._show_state()
        self._draw()
        if scene is not None and scene.result is not None:
            is_new, self._had_flow = not self._had_flow, scene.flow is not None
            self._ask_for_scores()
            if is_new and self._is_explaining and "space" in scene.projections():
                QTimer.singleShot(0, partial(self._session.set_view, projection="space"))

    def _show_moment(self) -> None:
        self._draw(replaying=True)
        is_solving = self._runner.is_iterating and not self._runner.is_paused
        delay = 10 + round(1000 * _REST_BESIDE_A_SOLVER * self._curve_seconds) if is_solving else 10
        if not self._curves.isActive() or self._curves.remainingTime() > delay:
            self._curves.start(delay)

    def _draw_curves(self) -> None:
        started = time.perf_counter()
        self.details.refresh()
        self._curve_seconds = time.perf_counter() - started

    def _draw(self, *, replaying: bool = False) -> None:
        scene, moment, settings = self._moments.scene, self._moments.moment, self._session.view
        if scene is None:
            return
        moves_before = scene.view.space is not None or settings.colouring == "outlier"
        wanted = ("after",) if self.tools.holding or (replaying and not moves_before) else scene.view.plots
        if settings.grid:
            wanted = [stage for stage in wanted if stage != "after"]
        more = {"moment": moment, "viewpoint": self.tools.viewpoint, "selected": self.selection.mask}
        charts = [
            stage_chart(scene, stage, settings, **more) if stage in wanted else None for stage in _STAGES
        ]
        is_turning = self._is_explaining and shows_turn(scene)
        if is_turning and charts[-1] is not None:
            charts[-1] = with_turn(charts[-1], scene)
        self.plots.show_charts(charts)
        self.workings.show_moment(scene, moment)
        self.details.show_cursor(self.scrubber.iteration)
        if self.tools.holding or (replaying and self._runner.is_iterating and not self._runner.is_paused):
            return  # a live iteration keeps the frame that its run began with
        self.plots.same_axes = shares_axes(scene, moment)
        for stage, plot in zip(_STAGES, self.plots.views, strict=True):
            if stage in scene.view.plots:
                own_axes = (
                    stage == "after"
                    and not self.plots.same_axes
                    and (moment is None, self._runner.scene_document.settings.method)
                )
                bounds = stage_bounds(scene, stage, moment)
                bounds = np.vstack([bounds, [0, 0]]) if is_turning else bounds
                plot.frame(bounds, (self._subject(scene), own_axes, is_turning))

    def _subject(self, scene: Scene) -> Hashable:
        """While this stays the same, so does a zoom that the user chose."""
        document, prepared = self._runner.scene_document, scene.backdrop.prepared
        data = [
            (s.origin if isinstance(s.origin, FileInput) else s.origin.name, s.part)
            for s in document.used_slots
        ]
        return *data, prepared.recipe, document.settings.pca, scene.view.kind

"""The Adapt tab: its parts, and which moment of which scene they draw."""

from dataclasses import replace
from functools import partial

import numpy as np
from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import QHBoxLayout, QLabel, QSplitter, QToolButton, QVBoxLayout, QWidget

from ....solvers._core import Scatter
from ....solvers._measures import Projection
from ....solvers._methods import Iteration, convergence_pages
from ....solvers._present import Frame, Side
from ..._plots.scatter_pair import ScatterPair
from ..._qt import signal
from ..._runner import State
from ..._workspace import Workspace
from ..base import Tab
from .details import Details
from .headline import Headline
from .scrubber import Scrubber
from .tools import Tools
from .veil import Veil

_SIDES: tuple[Side, Side] = ("before", "after")
_HINTS = {
    State.EMPTY: "Open feature files or an example, then mark a source and a target in the list at the left.",
    State.RUNNING: "Running…",
    State.OUT_OF_DATE: "The settings have changed. Press Run.",
    State.STOPPED: "The run was stopped. Press Run to start it again.",
    State.FAILED: "The run failed. Change what the message above names, or undo.",
}


class AdaptTab(Tab):
    key, title, shows_rows = "adapt", "Adapt", True
    export_requested = signal()
    """For the selection."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        session, runner = self._session, self._runner = workspace.session, workspace.runner
        self._iterations: list[Iteration] = []
        self._live: tuple[Projection, str] | None = None
        self.selection = workspace.selection
        self.headline = Headline(session, runner)
        self.plots = ScatterPair()
        self.tools = Tools(session, runner, self.plots, self.selection)
        self.scrubber = Scrubber()
        self.details = Details(self.selection)
        self._lay_out()
        # The curves follow the points a moment later, so that the window answers in between.
        self._curves = QTimer(self)
        self._curves.setSingleShot(True)
        self._curves.setInterval(10)
        self._curves.timeout.connect(self._show_live_curves)
        self.veils = (Veil(self.plots, "From an earlier run"), Veil(self.details))

        for side, view in zip(_SIDES, self.plots.views, strict=True):
            view.describe = partial(self._describe, side)
            for either in self.plots.views:
                view.hovered.connect(either.ring)
        runner.scene_changed.connect(self._show_scene)
        runner.state_changed.connect(self._show_state)
        runner.iterated.connect(self._show_frames)
        session.view_changed.connect(self._draw)
        self.selection.changed.connect(lambda _: self._draw())
        self.scrubber.moved.connect(lambda: self._draw(only_after=True))
        self.details.cursor_moved.connect(self.scrubber.go_to_iteration)
        self._show_state()

    def shown_scatters(self) -> list[Scatter]:
        return [chart for view in self.plots.views if (chart := view.shown_chart())]

    def _lay_out(self) -> None:
        self.selected = QLabel()
        self.selection_buttons = {name: QToolButton() for name in ("Export…", "Exclude", "Clear")}
        corner = QWidget()
        row = QHBoxLayout(corner)
        row.setContentsMargins(0, 0, 0, 1)
        row.setSpacing(3)
        row.addWidget(self.selected)
        for (name, button), tip, slot in zip(
            self.selection_buttons.items(),
            ("Export the selected rows", "Run again without the selected rows", "Select nothing"),
            (self.export_requested, self.workspace.exclude_selection, lambda: self.selection.select(None)),
            strict=True,
        ):
            button.setText(name)
            button.setToolTip(tip)
            button.clicked.connect(slot)
            row.addWidget(button)
        self.selected.setMinimumWidth(self.fontMetrics().horizontalAdvance("000,000 selected"))
        self.selected.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.details.setCornerWidget(corner)

        controls = QHBoxLayout()
        controls.setSpacing(16)
        controls.addWidget(self.tools)
        controls.addWidget(self.scrubber, 1)
        upper = QWidget()
        column = QVBoxLayout(upper)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        column.addWidget(self.headline)
        column.addWidget(self.plots, 1)
        column.addLayout(controls)
        self.splitter = QSplitter(Qt.Orientation.Vertical)
        self.splitter.setChildrenCollapsible(False)
        self.splitter.addWidget(upper)
        self.splitter.addWidget(self.details)
        self.splitter.setSizes([6100, 3900])
        whole = QVBoxLayout(self)
        whole.setContentsMargins(4, 4, 4, 2)
        whole.addWidget(self.splitter)

    def _describe(self, side: Side, index: int) -> str:
        scene = self._runner.scene
        return scene.samples.describe(index, side) if scene and index < len(scene.samples) else ""

    def _show_state(self) -> None:
        if self._runner.scene is None:
            self.plots.clear(_HINTS.get(self._runner.state, ""))
        for veil in self.veils:
            veil.setVisible(self._runner.scene_is_stale)
        self._enable_selection()

    def _enable_selection(self) -> None:
        count = self.selection.count
        self.selected.setText(f"{count:,} selected")
        for name, button in self.selection_buttons.items():
            button.setEnabled(count > 0 and (name == "Clear" or self._runner.state is State.CURRENT))

    def _show_scene(self) -> None:
        scene = self._runner.scene
        self._iterations, self._live = [], None
        self.scrubber.show_scene(scene)
        self.details.show_scene(scene)
        self._show_state()
        self._draw()

    def _show_frames(self, frames: list[Frame]) -> None:
        scene, newest = self._runner.scene, frames[-1]
        if scene is not None:
            self._iterations += [frame.iteration for frame in frames]
            self._live = scene.at(newest), f"Iteration {newest.iteration.number}"
            self.scrubber.show_live(newest.iteration.number)
            self._draw(only_after=True)
            self._curves.start()

    def _show_live_curves(self) -> None:
        if self._iterations:
            self.details.show_pages(convergence_pages(self._iterations))

    def _draw(self, *, only_after: bool = False) -> None:
        scene, view = self._runner.scene, self._session.view
        self._enable_selection()
        if scene is None:
            return
        moment = self.scrubber.moment() if scene.result else self._live or (scene.frame, "Not adapted yet")
        before, after = (scene.scatter(side, view.colouring, regions=view.regions) for side in _SIDES)
        if moment is not None:
            after = scene.samples.scatter(moment[0], "after", view.colouring, moment[1])
        before, after = (replace(chart, selected=self.selection.mask) for chart in (before, after))
        self.plots.show_charts([None if only_after or self.tools.holding else before, after])
        self.details.show_cursor(self.scrubber.iteration)
        if only_after and scene.result is None:
            return  # a live iteration keeps the frame that its run began with

        # Axes that the two plots share keep one range, which holds still while the sources move.
        axes = [scene.views["before"].axes, (moment[0] if moment else scene.views["after"]).axes]
        self.plots.same_axes = axes[0] is axes[1] is not None
        ends = [scene.frame, *(end for end in scene.views.values() if end.axes is scene.frame.axes)]
        for plot, chart, own in zip(self.plots.views, (before, after), axes, strict=True):
            shared = own is scene.frame.axes
            flow = scene.flow if moment and chart is after else None
            own_points = chart.points if flow is None else flow.reach
            points = np.concatenate([end.points for end in ends]) if shared else own_points
            if not self.tools.holding:
                plot.frame(
                    points, (scene.samples.domain_names, shared, own is None, flow is None, view.projection)
                )

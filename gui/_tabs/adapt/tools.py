"""The mouse tools of the plots: selecting, and playing with a toy's clouds."""

from dataclasses import replace
from enum import Enum
from functools import partial

import numpy as np
from PyQt6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PyQt6.QtWidgets import QButtonGroup, QHBoxLayout, QToolButton, QWidget

from ....solvers._examples import ExampleInput, Pose, turn
from ....solvers._views import Viewpoint
from ..._plots.gestures import Drag
from ..._plots.scatter_row import ScatterRow
from ..._plots.scatter_view import ScatterView
from ..._qt import signal
from ..._runner import Runner
from ..._selection import Selection
from ..._session import Session


class Tool(Enum):
    """Each with its name, its key and its tip."""

    MOVE = "Move", "M", "Drag the background to pan, or a toy's cloud in Before to move it. Click opens a row"
    TURN = "Turn", "T", "Drag a toy's cloud in Before to turn it about the origin"
    ADD = "Add outlier", "O", "Click in Before to add a point to the nearest source"
    LASSO = "Lasso", "L", "Draw around points to select them"


_FOR_TOYS = (Tool.TURN, Tool.ADD)
_DEGREES_A_PIXEL = 0.5


class _ToolButton(QToolButton):
    def paintEvent(self, a0: QPaintEvent | None) -> None:
        """Fusion's pressed look is too faint in the dark theme."""
        super().paintEvent(a0)
        if self.isChecked():
            QPainter(self).fillRect(2, self.height() - 4, self.width() - 4, 2, self.palette().highlight())


class Tools(QWidget):
    view_turned = signal()
    """The 3-D view has another ``viewpoint``."""

    def __init__(self, session: Session, runner: Runner, plots: ScatterRow, selection: Selection) -> None:
        super().__init__()
        self._session, self._runner, self._selection = session, runner, selection
        self._before = plots.views[-2]
        self.viewpoint = Viewpoint()
        self.holding = False
        """A cloud is being dragged, and the Before plot follows the hand."""
        self.buttons = {tool: _ToolButton() for tool in Tool}
        group, row = QButtonGroup(self), QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        for tool, button in self.buttons.items():
            name, key, tip = tool.value
            button.setAutoRaise(True)
            button.setText(name)
            button.setToolTip(f"{tip} ({key})")
            QShortcut(QKeySequence(key), button).activated.connect(button.click)
            button.setCheckable(True)
            group.addButton(button)
            row.addWidget(button)
        self.buttons[Tool.MOVE].setChecked(True)
        for view in plots.views:
            view.box.claim = partial(self._claim, view)
            view.box.click = partial(self._click, view)
        runner.scene_changed.connect(self._enable)

    @property
    def _tool(self) -> Tool:
        return next(tool for tool, button in self.buttons.items() if button.isChecked())

    def _toy(self) -> ExampleInput | None:
        """The example, if Before shows its clouds in their own coordinates."""
        scene, shown, document = self._runner.scene, self._runner.scene_document, self._session.document
        if scene is None or scene.view.kind != "pca":
            return None
        prepared, rows = scene.backdrop.prepared, scene.backdrop.parts[-1]
        as_it_is = rows.shape[1] == 2 and prepared.recipe == "none" and prepared.reduction.matrix is None
        same = [(s.name, s.role) for s in shown.slots] == [(s.name, s.role) for s in document.slots]
        return document.example if same and as_it_is else None

    def _enable(self) -> None:
        playable = self._toy() is not None
        if not playable and self._tool in _FOR_TOYS:
            self.buttons[Tool.MOVE].setChecked(True)
        for tool in _FOR_TOYS:
            self.buttons[tool].setVisible(playable)

    def _claim(self, view: ScatterView, start: np.ndarray) -> Drag | None:
        if self._tool is Tool.LASSO:
            return view.lasso(start, self._selection.select)
        if view is self._before and self._runner.scene and self._runner.scene.view.space:
            return self._turn_view(start)
        toy, chart, index = self._toy(), view.chart, view.nearest(start)
        if view is not self._before or toy is None or chart is None or index < 0 or self._tool is Tool.ADD:
            return None
        members, part = chart.markers == chart.markers[index], self._part(chart.markers[index])
        first, turning, gesture = toy.pose(part), self._tool is Tool.TURN, object()

        def drag(position: np.ndarray, finished: bool) -> None:
            points = chart.points.copy()
            if turning:
                degrees = float(np.angle(complex(*position) * complex(*start).conjugate(), deg=True))
                points[members], pose = turn(points[members], degrees), first.turned(degrees)
            else:
                points[members] += position - start
                pose = first.moved(*(position - start).tolist())
            self.holding = not finished
            view.show_chart(replace(chart, points=points, shapes=view.chart.shapes if view.chart else ()))
            self._pose(part, pose, gesture)

        return drag

    def _turn_view(self, start: np.ndarray) -> Drag:
        first, pixel = self.viewpoint, np.array(self._before.box.viewPixelSize())

        def drag(position: np.ndarray, _: bool) -> None:
            self.viewpoint = first.turned(*(_DEGREES_A_PIXEL * (position - start) / pixel).tolist())
            self.view_turned.emit()

        return drag

    def _click(self, view: ScatterView, position: np.ndarray) -> None:
        toy, scene = self._toy(), self._runner.scene
        if scene is None:
            return
        if self._tool is not Tool.ADD:
            self._selection.select(np.arange(len(scene.samples)) == view.nearest(position))
        elif view is self._before and toy is not None:
            sources = scene.backdrop.plane("pca").points[~scene.samples.in_target]
            part = self._part(scene.samples.domain[int(np.linalg.norm(sources - position, axis=1).argmin())])
            self._pose(part, toy.pose(part).with_point(*position.tolist()), None)

    def _part(self, domain: int) -> int:
        document = self._session.document
        return document.slots[document.in_use()[domain]].part

    def _pose(self, part: int, pose: Pose, gesture: object) -> None:
        document = self._session.document
        if document.example is not None:
            posed = document.example.with_pose(part, pose)
            self._session.edit(document.with_origin(document.example, posed), gesture)

"""The mouse tools of the plots: selecting, and playing with a toy's clouds."""

from dataclasses import replace
from functools import partial

import numpy as np
from PyQt6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PyQt6.QtWidgets import QButtonGroup, QHBoxLayout, QToolButton, QWidget

from ....solvers._examples import ExampleInput, Pose, turn
from ..._plots.gestures import Drag
from ..._plots.scatter_pair import ScatterPair
from ..._plots.scatter_view import ScatterView
from ..._runner import Runner
from ..._selection import Selection
from ..._session import Session

_TOOLS = {
    "Move": ("M", "Drag the background to pan, or a toy's cloud in Before to move it. Click selects a point"),
    "Turn": ("T", "Drag a toy's cloud in Before to turn it about the origin"),
    "Add outlier": ("O", "Click in Before to add a point to the nearest source"),
    "Lasso": ("L", "Draw around points to select them"),
}
_FOR_TOYS = ("Turn", "Add outlier")


class _Tool(QToolButton):
    def paintEvent(self, a0: QPaintEvent | None) -> None:
        """Fusion's pressed look is too faint in the dark theme."""
        super().paintEvent(a0)
        if self.isChecked():
            QPainter(self).fillRect(2, self.height() - 4, self.width() - 4, 2, self.palette().highlight())


class Tools(QWidget):
    def __init__(self, session: Session, runner: Runner, plots: ScatterPair, selection: Selection) -> None:
        super().__init__()
        self._session, self._runner, self._selection = session, runner, selection
        self._before = plots.views[0]
        self.holding = False
        """A cloud is being dragged, and the Before plot follows the hand."""
        self.buttons = {name: _Tool() for name in _TOOLS}
        group, row = QButtonGroup(self), QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        for name, button in self.buttons.items():
            key, tip = _TOOLS[name]
            button.setText(name)
            button.setToolTip(f"{tip} ({key})")
            QShortcut(QKeySequence(key), button).activated.connect(button.click)
            button.setCheckable(True)
            group.addButton(button)
            row.addWidget(button)
        self.buttons["Move"].setChecked(True)
        for view in plots.views:
            view.box.claim = partial(self._claim, view)
            view.box.click = partial(self._click, view)
        runner.scene_changed.connect(self._enable)

    @property
    def _tool(self) -> str:
        return next(name for name, button in self.buttons.items() if button.isChecked())

    def _toy(self) -> ExampleInput | None:
        """The example, if Before shows its clouds in their own coordinates."""
        scene, shown, document = self._runner.scene, self._runner.scene_document, self._session.document
        if scene is None or scene.views["before"] is not scene.frame or scene.frame.axes is None:
            return None
        recipe = scene.result.prepared.recipe if scene.result else shown.settings.preprocess
        same = [(s.name, s.role) for s in shown.slots] == [(s.name, s.role) for s in document.slots]
        as_it_is = len(scene.frame.axes) == 2 and recipe == "none" and shown.settings.pca != 1
        return document.example if same and as_it_is and scene.frame.x_label == "x" else None

    def _enable(self) -> None:
        playable = self._toy() is not None
        if not playable and self._tool in _FOR_TOYS:
            self.buttons["Move"].setChecked(True)
        for name in _FOR_TOYS:
            self.buttons[name].setEnabled(playable)

    def _claim(self, view: ScatterView, start: np.ndarray) -> Drag | None:
        if self._tool == "Lasso":
            return view.lasso(start, self._selection.select)
        toy, chart, index = self._toy(), view.chart, view.nearest(start)
        if (
            view is not self._before
            or toy is None
            or chart is None
            or index < 0
            or self._tool == "Add outlier"
        ):
            return None
        members, part = chart.markers == chart.markers[index], self._part(chart.markers[index])
        first, turning, gesture = toy.pose(part), self._tool == "Turn", object()

        def drag(position: np.ndarray, finished: bool) -> None:
            points = chart.points.copy()
            if turning:
                degrees = float(np.angle(complex(*position) * complex(*start).conjugate(), deg=True))
                points[members], pose = turn(points[members], degrees), first.turned(degrees)
            else:
                points[members] += position - start
                pose = first.moved(*(position - start).tolist())
            self.holding = not finished
            view.show_chart(replace(chart, points=points, regions=view.chart and view.chart.regions))
            self._pose(part, pose, gesture)

        return drag

    def _click(self, view: ScatterView, position: np.ndarray) -> None:
        toy, scene = self._toy(), self._runner.scene
        if scene is None:
            return
        if self._tool != "Add outlier":
            self._selection.select(np.arange(len(scene.samples)) == view.nearest(position))
        elif view is self._before and toy is not None:
            sources = scene.frame.points[~scene.samples.in_target]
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

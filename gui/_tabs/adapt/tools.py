"""The mouse tools of the plots: selecting, and playing with a toy's clouds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum
from functools import partial

import numpy as np
from PyQt6.QtGui import QKeySequence, QShortcut
from PyQt6.QtWidgets import QButtonGroup, QHBoxLayout, QWidget

from ....solvers._core import Classes, Domain, Scatter
from ....solvers._examples import ExampleInput, Motion, dragged
from ....solvers._project import Slot
from ....solvers._views import Viewpoint, with_class_names
from ..._look import ToggleButton
from ..._plots.gestures import Drag
from ..._plots.scatter_row import ScatterRow
from ..._plots.scatter_view import ScatterView
from ..._qt import signal
from ..._runner import Runner
from ..._selection import Selection
from ..._session import Session
from .brush import Brush


class Tool(Enum):
    """Each with its name, its key and its tip."""

    MOVE = "Move", "M", "Drag the background to pan, or a toy's cloud in Before to move it. Click opens a row"
    TURN = "Turn", "T", "Drag a toy's cloud in Before to turn it about the origin"
    PAINT = "Paint", "P", "Drag in Before to paint points of a class, or click to add one"
    ERASE = "Erase", "E", "Drag in Before to erase points"
    LASSO = "Lasso", "L", "Draw around points to select them"


_BRUSHES = (Tool.PAINT, Tool.ERASE)
_FOR_TOYS = (Tool.TURN, *_BRUSHES)
_DEGREES_A_PIXEL = 0.5


class Tools(QWidget):
    view_turned = signal()
    """The 3-D view has another ``viewpoint``, or the hand has let go of a finished result."""

    def __init__(self, session: Session, runner: Runner, plots: ScatterRow, selection: Selection) -> None:
        super().__init__()
        self._session, self._runner, self._selection = session, runner, selection
        self._before = plots.views[-2]
        self.viewpoint = Viewpoint()
        self.holding = False
        """A cloud is being dragged, and the Before plot follows the hand."""
        self.brush = Brush(session)
        self.buttons = {
            tool: ToggleButton(tool.value[0], f"{tool.value[2]} ({tool.value[1]})") for tool in Tool
        }
        group, row = QButtonGroup(self), QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        for tool, button in self.buttons.items():
            button.setAutoRaise(True)
            QShortcut(QKeySequence(tool.value[1]), button).activated.connect(button.click)
            group.addButton(button)
            row.addWidget(button)
        group.buttonToggled.connect(lambda _, on: on and self._take_up())
        self.brush.radius.valueChanged.connect(self._take_up)
        self.buttons[Tool.MOVE].setChecked(True)
        for view in plots.views:
            view.box.claim = partial(self._claim, view)
            view.box.click = partial(self._click, view)
        runner.scene_changed.connect(self._enable)

    def paint_new_class(self) -> None:
        if self._toy() is not None:
            self.buttons[Tool.PAINT].click()
            self.brush.choose_new_class()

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
        if not playable and self._tool in _FOR_TOYS and self._runner.scene_document == self._session.document:
            self.buttons[Tool.MOVE].setChecked(True)
        for tool in _FOR_TOYS:
            self.buttons[tool].setVisible(playable)

    def _take_up(self) -> None:
        self.brush.setVisible(self._tool in _BRUSHES)
        if self._tool in _BRUSHES:
            self.brush.take_up(erasing=self._tool is Tool.ERASE)
            self._before.box.setCursor(self.brush.outline())
        else:
            self._before.box.unsetCursor()

    def _claim(self, view: ScatterView, start: np.ndarray) -> Drag | None:
        scene, toy, chart, first = self._runner.scene, self._toy(), view.chart, complex(*start)
        if self._tool is Tool.LASSO:
            return view.lasso(start, self._selection.select)
        if view is not self._before or scene is None or chart is None:
            return None
        if scene.view.space:
            return self._turn_view(start)
        if toy is None:
            return None
        if self._tool in _BRUSHES:
            return self._editing(chart, self.brush.stroke(first, view.box.viewPixelSize()[0]))
        if (index := view.nearest(start)) < 0:
            return None
        part, turning = self._drawn_slots()[chart.markers[index]].part, self._tool is Tool.TURN

        def posed(_: ExampleInput, at: complex) -> ExampleInput:
            motion = Motion.of(Motion(at * first.conjugate()).degrees) if turning else Motion(1, at - first)
            return dragged(toy, part, motion)

        return self._editing(chart, posed)

    def _editing(self, chart: Scatter, edit: Callable[[ExampleInput, complex], ExampleInput]) -> Drag:
        """The plot shows each edit at once, without waiting for its run."""
        gesture, scene = object(), self._runner.scene
        assert scene is not None
        parts, classes = [slot.part for slot in self._drawn_slots()], scene.backdrop.prepared.classes

        def drag(position: np.ndarray, finished: bool) -> None:
            self.holding = not finished
            if (toy := self._session.document.example) is None:
                return
            self._session.edit_example(toy := edit(toy, complex(*position)), gesture)
            if finished and self._runner.finished_scene is not None:
                self.view_turned.emit()
                return
            slots = {slot.part: slot for slot in self._session.document.slots}
            clouds = [(self._session.data[toy][part], sorted(slots[part].excluded)) for part in parts]
            shapes = (self._before.chart or chart).shapes
            self._before.show_chart(_redrawn(replace(chart, shapes=shapes), clouds, classes))

        return drag

    def _turn_view(self, start: np.ndarray) -> Drag:
        first, pixel = self.viewpoint, np.array(self._before.box.viewPixelSize())

        def drag(position: np.ndarray, _: bool) -> None:
            self.viewpoint = first.turned(*(_DEGREES_A_PIXEL * (position - start) / pixel).tolist())
            self.view_turned.emit()

        return drag

    def _click(self, view: ScatterView, position: np.ndarray) -> None:
        toy, scene = self._toy(), self._runner.scene
        if self._tool in _BRUSHES and view is self._before and toy is not None:
            self._session.edit_example(self.brush.dab(toy, complex(*position), view.box.viewPixelSize()[0]))
        elif scene is not None:
            self._selection.select(np.arange(len(scene.samples)) == view.nearest(position))

    def _drawn_slots(self) -> list[Slot]:
        """Recommend may have left a source out."""
        scene = self._runner.scene
        names = scene.samples.domain_names if scene else ()
        return [slot for slot in self._session.document.used_slots if slot.title in names]


def _redrawn(chart: Scatter, clouds: Sequence[tuple[Domain, list[int]]], classes: Classes) -> Scatter:
    """With the rows of those domains, but for the excluded ones, coloured by class or else by domain."""
    rows = [np.delete(domain.X, excluded, axis=0) for domain, excluded in clouds]
    markers = np.repeat(np.arange(len(rows)), [len(X) for X in rows])
    moved = replace(
        chart, points=np.concatenate(rows), markers=markers, visible=None, selected=None, marks=()
    )
    if chart.colour_names != classes.names:
        return replace(moved, colours=markers, colour_names=chart.marker_names)
    labels = np.concatenate([np.delete(domain.y, excluded) for domain, excluded in clouds])
    return with_class_names(replace(moved, colours=classes.encode(labels, len(labels))))

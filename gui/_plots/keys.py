"""A plot by keyboard. A cross stands in for the mouse, so every tool works as it does by hand."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QEvent, QObject, QPointF, Qt
from PyQt6.QtGui import QKeyEvent

from ...solvers._views import MARKED
from .._qt import Owned
from .gestures import Drag

if TYPE_CHECKING:
    from .pane import Pane

KEYS_HELP = (
    "The arrows move a cross, and Page Down and Page Up take it from point to point. Enter clicks there, and "
    "Shift with the arrows drags. Ctrl with the arrows pans, + and - zoom, and Home resets the view."
)
_Key = Qt.Key
_ARROWS = {_Key.Key_Left: (-1, 0), _Key.Key_Right: (1, 0), _Key.Key_Up: (0, -1), _Key.Key_Down: (0, 1)}
_ZOOMS = {_Key.Key_Plus: 0.8, _Key.Key_Equal: 0.8, _Key.Key_Minus: 1.25}
_JUMPS = {_Key.Key_PageDown: 1, _Key.Key_PageUp: -1}
_STEP_PIXELS = 8


class PlotKeys(Owned):
    def __init__(self, pane: "Pane") -> None:
        super().__init__(pane)
        self._pane, self._box = pane, pane.plot.vb
        self.cross: Any = pg.TargetItem(movable=False, size=12, pen=pg.mkPen(MARKED, width=2), brush=None)
        self.cross.setZValue(100)
        self.cross.hide()
        self._box.addItem(self.cross, ignoreBounds=True)
        self._drag: Drag | None = None
        self._stop = -1
        pane.installEventFilter(self)

    def eventFilter(self, a0: QObject | None, a1: QEvent | None) -> bool:
        kind = a1 and a1.type()
        if kind == QEvent.Type.FocusIn:
            self.cross.setPos(self._box.viewRect().center())
            self.cross.show()
        elif kind == QEvent.Type.FocusOut:
            self._let_go()
            self.cross.hide()
        elif isinstance(a1, QKeyEvent) and kind == QEvent.Type.KeyRelease and a1.key() == _Key.Key_Shift:
            self._let_go()
        elif isinstance(a1, QKeyEvent) and kind == QEvent.Type.KeyPress:
            return self._press(a1.key(), a1.modifiers())
        return False

    def _press(self, key: Any, held: Qt.KeyboardModifier) -> bool:
        if key in _ARROWS:
            self._step(_STEP_PIXELS * QPointF(*_ARROWS[key]), held)
        elif key in _ZOOMS:
            self._box.scaleBy(s=(_ZOOMS[key],) * 2, center=self.cross.pos())
            self._steered()
        elif key in _JUMPS and len(stops := self._pane.stops()):
            self._stop = (self._stop + _JUMPS[key]) % len(stops)
            self.cross.setPos(QPointF(*map(float, stops[self._stop])))
            self._hover()
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self._pane.press_at(self._at())
        elif key == _Key.Key_Home:
            self._pane.reset_view()
        else:
            return False
        return True

    def _step(self, pixels: QPointF, held: Qt.KeyboardModifier) -> None:
        start = self._at()
        if held & Qt.KeyboardModifier.ControlModifier:
            by = self._box.mapSceneToView(start + 4 * pixels) - self.cross.pos()
            self._box.translateBy(by)
            self.cross.setPos(self.cross.pos() + by)
            self._steered()
            return
        if not held & Qt.KeyboardModifier.ShiftModifier:
            self._let_go()
        elif self._drag is None:
            self._drag = self._pane.drag_from(start)
        if self._box.sceneBoundingRect().contains(start + pixels):
            self.cross.setPos(self._box.mapSceneToView(start + pixels))
        if self._drag is None:
            self._hover()
        else:
            self._drag(self._place(), False)

    def _let_go(self) -> None:
        drag, self._drag = self._drag, None
        if drag is not None:
            drag(self._place(), True)

    def _place(self) -> np.ndarray:
        return np.array([self.cross.pos().x(), self.cross.pos().y()])

    def _at(self) -> QPointF:
        return self._box.mapViewToScene(self.cross.pos())

    def _hover(self) -> None:
        self._pane.canvas.scene().sigMouseMoved.emit(self._at())

    def _steered(self) -> None:
        self._box.sigRangeChangedManually.emit([True, True])

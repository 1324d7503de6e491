"""A typeset formula, in the palette's ink."""

from collections.abc import Sequence

import numpy as np
from PyQt6.QtCore import QPointF, QSize
from PyQt6.QtGui import QPainter, QPainterPath, QPaintEvent, QPolygonF
from PyQt6.QtWidgets import QSizePolicy, QWidget

from ..solvers import _views
from ..solvers._core import Progress
from ..solvers._methods import Formula


def typeset(formulas: Sequence[Formula], _: Progress) -> list[list[np.ndarray]]:
    """For a worker, as matplotlib is slow to import."""
    return [_views.outlines(formula.tex) for formula in formulas]


class FormulaView(QWidget):
    """It shrinks to fit its width."""

    def __init__(self, scale: float = 1.15, *, centred: bool = False) -> None:
        super().__init__()
        self._scale, self._centred, self._path = scale, centred, QPainterPath()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_formula(self, formula: Formula, rings: Sequence[np.ndarray]) -> None:
        self._path = QPainterPath()
        for ring in rings:
            self._path.addPolygon(QPolygonF([QPointF(x, -y) for x, y in ring.tolist()]))
        self.setAccessibleName(formula.words)
        self.setAccessibleDescription(formula.reason)
        self.updateGeometry()
        self.update()

    @property
    def is_set(self) -> bool:
        return not self._path.isEmpty()

    def sizeHint(self) -> QSize:
        bounds, em = self._path.boundingRect(), self._em()
        return QSize(round(em * bounds.width()), round(em * max(1.45, bounds.height() + 0.1)))

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        if not self.is_set:
            return
        painter, bounds = QPainter(self), self._path.boundingRect()
        em = min(self._em(), (self.width() - 2) / bounds.right())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        left = (self.width() - em * bounds.right()) / 2 if self._centred else 0
        painter.translate(left, self.height() / 2 - em * bounds.center().y())
        painter.scale(em, em)
        painter.fillPath(self._path, self.palette().text())

    def _em(self) -> float:
        return self._scale * self.fontInfo().pixelSize()

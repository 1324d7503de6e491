"""One method's After plot in miniature. It paints itself, as nine pyqtgraph plots are too slow."""

from weakref import WeakKeyDictionary

import numpy as np
from PyQt6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF, QTransform
from PyQt6.QtWidgets import QAbstractButton, QSizePolicy

from ....solvers._core import Scatter
from ....solvers._views import MARKED, Entry, point_colours
from ..._look import tone_colour
from ..._plots.overlay import paint_marks, paint_shapes
from ..._text import rich
from ..._theme import current_theme

_ARROWS = {"gain": "▲", "loss": "▼", "even": ""}
_MARGIN = 6
_TELLING_LETTERS = 15
"""With room for fewer of a title, the figure goes under it."""
_pictures: WeakKeyDictionary[Scatter, tuple[str, QPixmap]] = WeakKeyDictionary()
"""Each chart as last drawn, with the theme."""


class GridTile(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.entry, self.is_chosen, self._hint = Entry("", ""), False, ""
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(QSize(6, 4) * self.fontMetrics().height())

    def show_entry(self, entry: Entry, is_chosen: bool, hint: str) -> None:
        """The ``hint`` stands where there is no plot yet."""
        hint = "" if entry.chart else entry.problem or hint
        if (entry, is_chosen, hint) != (self.entry, self.is_chosen, self._hint):
            self.entry, self.is_chosen, self._hint = entry, is_chosen, hint
            against = f"{entry.change} against no adaptation" if entry.change else ""
            said = ", ".join(filter(None, (entry.title, entry.figure, against, hint)))
            self.setAccessibleName(said)
            self.setToolTip(rich(said))
            self.update()

    def _picture(self, chart: Scatter, room: QSizeF) -> QPixmap:
        """It is drawn once, though the sorting moves it through tiles that differ by a pixel."""
        ratio, (theme, picture) = self.devicePixelRatioF(), _pictures.get(chart, ("", QPixmap()))
        spare = room - picture.deviceIndependentSize()
        is_current = (theme, picture.devicePixelRatio()) == (current_theme(), ratio)
        if not is_current or max(abs(spare.width()), abs(spare.height())) > 2:
            picture = QPixmap((room * ratio).toSize())
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                _paint_chart(painter, QRectF(QPointF(), room), chart)
            _pictures[chart] = current_theme(), picture
        return picture

    def paintEvent(self, e: QPaintEvent | None) -> None:
        painter, palette, entry = QPainter(self), self.palette(), self.entry
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        edge = palette.highlight() if self.is_chosen or self.hasFocus() else palette.midlight()
        style = Qt.PenStyle.DashLine if self.hasFocus() else Qt.PenStyle.SolidLine
        painter.setPen(QPen(edge, 2 if self.is_chosen else 1, style))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 5, 5)
        area, font = QRectF(self.rect()).adjusted(_MARGIN, 3, -_MARGIN, -_MARGIN), self.font()
        font.setPointSizeF(0.9 * font.pointSizeF())
        painter.setFont(font)
        metrics, figure = painter.fontMetrics(), f"{_ARROWS[entry.tone]}{entry.figure}"
        title, room = entry.title, area.width() - 1.15 * metrics.horizontalAdvance(figure) - 4
        lines = 1 if metrics.horizontalAdvance(title[:_TELLING_LETTERS]) <= room else 2
        title = metrics.elidedText(
            title, Qt.TextElideMode.ElideRight, int(room if lines == 1 else area.width())
        )
        painter.setPen(palette.text().color())
        painter.drawText(area, 0, title)
        body = area.adjusted(0, metrics.height() + 2, 0, 0)
        if entry.chart is None:
            painter.setPen(palette.placeholderText().color())
            painter.drawText(
                body, Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value, self._hint
            )
        else:
            body.adjust(0, (lines - 1) * metrics.height() / 2, 0, 0)
            painter.drawPixmap(body.topLeft().toPoint(), self._picture(entry.chart, body.size()))
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(tone_colour(entry.tone, self))
        painter.drawText(
            area if lines == 1 else body.adjusted(0, -2, 0, 0), int(Qt.AlignmentFlag.AlignRight), figure
        )


def _paint_chart(painter: QPainter, area: QRectF, chart: Scatter) -> None:
    points = np.nan_to_num(chart.points)
    reach = np.vstack([points, *(line for shape in chart.shapes for line in shape.lines if chart.isotropic)])
    # The class map's names stand round it.
    around = (0.4 * area.width(), 1.6 * painter.fontMetrics().height()) if chart.marks else (6, 6)
    scale = np.subtract([area.width(), area.height()], around) / np.ptp(reach, axis=0).clip(1e-9)
    scale = (np.full(2, scale.min()) if chart.isotropic else scale) * [1, -1]
    offset = [area.center().x(), area.center().y()] - scale * (reach.max(0) + reach.min(0)) / 2
    to_screen, pixels = QTransform(scale[0], 0, 0, scale[1], *offset), points * scale + offset
    paint_shapes(painter, chart.shapes, to_screen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    (table, colours), is_hollow = point_colours(chart), chart.markers == chart.hollow
    size = 3 if min(area.width(), area.height()) < 150 else 4
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for hollow in (False, True):
        for code in np.unique(colours).tolist():
            own, colour = (
                pixels[(colours == code) & (is_hollow == hollow)].tolist(),
                QColor(f"#b0{table[code].tobytes().hex()}"),
            )
            if hollow:
                painter.setPen(QPen(colour, 0))
                painter.drawRects([QRectF(x - size / 2, y - size / 2, size, size) for x, y in own])
            else:
                painter.setPen(QPen(colour, size - 1, cap=Qt.PenCapStyle.SquareCap))
                painter.drawPoints(QPolygonF([QPointF(x, y) for x, y in own]))
    if chart.crossed is not None:
        painter.setPen(QPen(QColor(MARKED), 0))
        arm, wrong = size - (1 if chart.hollow >= 0 else 2), pixels[chart.crossed].round().tolist()
        painter.drawLines([QLineF(x - arm, y - up, x + arm, y + up) for x, y in wrong for up in (arm, -arm)])
    paint_marks(painter, chart.marks, to_screen, area, small=True)

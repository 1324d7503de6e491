"""The features, ranked by change, each with its two distributions in miniature."""

from collections.abc import Sequence

import numpy as np
from PyQt6.QtCore import QModelIndex, QPointF, QRectF, QSignalBlocker, QSize, Qt
from PyQt6.QtGui import QColor, QPainter, QPolygonF, QResizeEvent
from PyQt6.QtWidgets import (
    QFrame,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from ....solvers._core import Curves
from ....solvers._views import Changes, category_colour, change_in_words, effect_text
from ..._text import rich

_COLUMNS = ("Feature", "Change", "Effect", "Source and target", "In words")
_EFFECT, _MINIATURE, _WORDS = 2, 3, 4


class _Miniature(QStyledItemDelegate):
    def __init__(self, table: "FeatureTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        assert painter is not None
        painter.fillRect(option.rect, self._table.palette().base())
        chart, area = self._table.distributions[index.row()], QRectF(option.rect).adjusted(4, 3, -4, -2)
        top = max(float(series.y.max()) for series in chart.series) or 1.0
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for number, series in enumerate(chart.series):
            x, y = series.x, series.y
            if series.style == "bars":
                x, y = (x[:, None] + [-0.4, -0.4, 0.4, 0.4]).ravel(), (y[:, None] * [0, 1, 1, 0]).ravel()
            x = area.left() + area.width() * (np.r_[x[0], x, x[-1]] - x[0]) / (np.ptp(x) or 1)
            y = area.bottom() - area.height() * np.r_[0, y, 0] / top
            colour = QColor(category_colour(chart.colour_of(number)))
            colour.setAlpha(135)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawPolygon(QPolygonF(map(QPointF, x.tolist(), y.tolist())))
        painter.restore()


class FeatureTable(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.distributions: Sequence[Curves] = ()
        self.setAccessibleName("Features by change")
        self.setHeaderLabels(_COLUMNS)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegateForColumn(_MINIATURE, _Miniature(self))
        header = self.header()
        assert header is not None
        header.setStretchLastSection(False)
        mode = QHeaderView.ResizeMode
        for column, how in enumerate((mode.Stretch, *[mode.ResizeToContents] * 3, mode.Stretch)):
            header.setSectionResizeMode(column, how)

    def resizeEvent(self, e: QResizeEvent | None) -> None:
        super().resizeEvent(e)
        self.setColumnHidden(_WORDS, self.width() < self.fontMetrics().horizontalAdvance("0" * 68))

    def show_features(self, changes: Changes | None) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.distributions = changes.distributions if changes else ()
            self.setColumnHidden(_EFFECT, not (changes and any(map(effect_text, changes.features))))
            for feature in changes.features if changes else ():
                item = QTreeWidgetItem(
                    self,
                    [feature.name, f"{feature.gap:.2f}", effect_text(feature), "", change_in_words(feature)],
                )
                item.setSizeHint(0, QSize(0, 2 * self.fontMetrics().height()))
                for column in range(len(_COLUMNS)):
                    item.setToolTip(column, rich(f"{feature.name}: {change_in_words(feature)}"))

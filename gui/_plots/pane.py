"""What every plot has: a title, themed axes, an export menu, and a hint while it is empty."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtGui import QColor, QPalette
from PyQt6.QtWidgets import QHBoxLayout, QMenu, QStackedLayout, QToolButton, QVBoxLayout, QWidget

from ...solvers._core import Chart
from ...solvers._present import rgb
from .._exports import export_figure
from .._text import ElidedLabel, plain_label, rich

_SIDES = ("left", "bottom")


class _Axis(pg.AxisItem):
    def logTickValues(self, minVal: float, maxVal: float, size: float, stdTicks: Any) -> Any:
        """pyqtgraph labels all nine steps of a decade, which overlap on a short axis."""
        decades = np.arange(np.floor(minVal), np.ceil(maxVal) + 1)
        room = size / max(maxVal - minVal, 1e-9)
        if room > 500:
            return stdTicks
        if room > 70:
            return [(1, (decades[:, None] + np.log10([1, 2, 5])).ravel().tolist())]
        step = np.ceil((60 if self.orientation == "bottom" else 20) / max(room, 1e-9))
        return [(step, decades[decades % step == 0].tolist())]

    def logTickStrings(self, values: Any, scale: float, spacing: float) -> Any:
        """pyqtgraph writes 20 as 2·10¹."""
        powers = super().logTickStrings(values, scale, spacing)
        return [
            f"{10**value:.4g}" if 0 <= value < 4 else text for value, text in zip(values, powers, strict=True)
        ]


class Pane(QWidget):
    def __init__(self, empty_text: str = "", view_box: Any = None) -> None:
        super().__init__()
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.canvas: Any = pg.PlotWidget(
            viewBox=view_box, enableMenu=False, axisItems={side: _Axis(side) for side in _SIDES}
        )
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.setMinimumSize(120, 90)
        self.plot: Any = self.canvas.getPlotItem()
        self.plot.hideButtons()
        self.plot.layout.setContentsMargins(2, 4, 10, 2)
        for side in _SIDES:
            self.plot.getAxis(side).enableAutoSIPrefix(False)
        self.title = ElidedLabel(bold=True)
        self._labels = ("", "")

        self.menu = QMenu(self)
        self.menu.addAction("Export this plot…", self.export)
        self.menu.addAction("Reset the view", self.reset_view)
        more = QToolButton()
        more.setText("…")
        more.setToolTip("Export this plot, or reset its view")
        more.setAutoRaise(True)
        more.setFixedHeight(self.fontMetrics().height() + 4)
        more.clicked.connect(lambda: self.menu.popup(more.mapToGlobal(more.rect().bottomLeft())))
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.canvas.customContextMenuRequested.connect(
            lambda at: self.menu.popup(self.canvas.mapToGlobal(at))
        )

        header = QHBoxLayout()
        header.setContentsMargins(6, 2, 2, 0)
        header.addWidget(self.title, 1)
        header.addWidget(more)
        filled = QWidget()
        self.column = QVBoxLayout(filled)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)
        self.column.addLayout(header)
        self.column.addWidget(self.canvas, 1)
        self.hint = plain_label(empty_text)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.hint.setMargin(12)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.hint)
        self._stack.addWidget(filled)
        self._colour_bar: Any = None
        self._colour_bar_label = ""
        self._restyle()

    def shown_chart(self) -> Chart | None:
        """The chart as it is on screen, for export."""
        raise NotImplementedError

    def reset_view(self) -> None:
        self.plot.enableAutoRange()

    def export(self) -> None:
        if (chart := self.shown_chart()) is not None:
            export_figure(self, [[chart]])

    def changeEvent(self, a0: QEvent | None) -> None:
        super().changeEvent(a0)
        if a0 is not None and a0.type() == QEvent.Type.PaletteChange and hasattr(self, "_colour_bar"):
            self._restyle()

    def _ink(self) -> QColor:
        return self.palette().color(QPalette.ColorRole.Text)

    def _show_hint(self, text: str | None) -> None:
        if text is not None:
            self.hint.setText(text)
        self._stack.setCurrentIndex(0)

    def _show_frame(self, chart: Chart) -> None:
        self._stack.setCurrentIndex(1)
        self.title.setText(chart.title)
        if self._labels != (chart.y_label, chart.x_label):
            self._labels = (chart.y_label, chart.x_label)
            self._label_axes()

    def _show_colour_bar(
        self, stops: Sequence[str], low: float = 0, high: float = 1, label: str = ""
    ) -> None:
        """No stops hide it."""
        if self._colour_bar is None:
            if not stops:
                return
            self._colour_bar = pg.ColorBarItem(interactive=False, width=12, colorMapMenu=False)
            self._colour_bar.axis.enableAutoSIPrefix(False)
            self.plot.layout.addItem(self._colour_bar, 2, 3)
            self.plot.layout.setColumnFixedWidth(2, 6)
        self._colour_bar.setVisible(bool(stops))
        self._colour_bar.setMaximumWidth(90 if stops else 0)
        if stops:
            self._colour_bar.setColorMap(pg.ColorMap(None, rgb(list(stops))))
            self._colour_bar.setLevels((low, high))
            self._colour_bar.axis.setWidth(58)
            self._colour_bar_label = label
            self._style_colour_bar()

    def _label_axes(self) -> None:
        for side, text in zip(_SIDES, self._labels, strict=True):
            self.plot.getAxis(side).setLabel(rich(text), color=self._ink().name())

    def _style_axis(self, axis: Any) -> None:
        axis.setPen(self.palette().color(QPalette.ColorRole.PlaceholderText))
        axis.setTextPen(self._ink())

    def _style_colour_bar(self) -> None:
        self._style_axis(self._colour_bar.axis)
        self._colour_bar.axis.setLabel(rich(self._colour_bar_label), color=self._ink().name())

    def _restyle(self) -> None:
        self.canvas.setBackground(self.palette().color(QPalette.ColorRole.Base))
        for side in _SIDES:
            self._style_axis(self.plot.getAxis(side))
        self._label_axes()
        if self._colour_bar is not None:
            self._style_colour_bar()

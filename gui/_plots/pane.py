"""What every plot has: a title, themed axes, an export menu, and a hint while it is empty."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QEvent, QPointF, Qt
from PyQt6.QtGui import QColor, QPalette, QResizeEvent
from PyQt6.QtWidgets import QBoxLayout, QHBoxLayout, QMenu, QStackedLayout, QWidget

from ...solvers._core import Chart
from ...solvers._views import FIGURE_SIZES, rgb, short_names
from .._exports import export_figure
from .._look import LinkButton, stack, styled
from .._text import ElidedLabel, plain_label, rich
from .axis import Axis
from .gestures import Drag
from .keys import KEYS_HELP, PlotKeys

_SIDES = ("left", "bottom")


class Caption(ElidedLabel):
    """How to read a plot, in up to two lines. It takes no room while it is empty."""

    def __init__(self) -> None:
        super().__init__(lines=2)
        styled(self, scale=0.92, muted=True).setContentsMargins(6, 0, 4, 0)

    def setText(self, a0: str | None) -> None:
        super().setText(a0)
        if self.parentWidget() is not None:
            self.setVisible(bool(a0))


class Pane(QWidget):
    captioned = True
    """False where several plots stand over one caption."""

    def __init__(self, empty_text: str = "", view_box: Any = None) -> None:
        super().__init__()
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.canvas: Any = pg.PlotWidget(
            viewBox=view_box, enableMenu=False, axisItems={side: Axis(side) for side in _SIDES}
        )
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.setMinimumSize(120, 7 * self.fontMetrics().height())
        self.plot: Any = self.canvas.getPlotItem()
        self.plot.hideButtons()
        self.plot.layout.setContentsMargins(2, 8, 10, 2)
        self.title = ElidedLabel(bold=True, lines=2)
        self.caption = Caption()
        self._labels, self._caption, self._is_cramped = ("", ""), "", False

        self.menu = QMenu(self)
        for key, size in FIGURE_SIZES.items():
            self.menu.addAction(f"Export this plot for {size.title}…", partial(self.export, key))
        self.menu.addAction("Reset the view", self.reset_view)
        more = LinkButton(" ··· ", "Export this plot, or reset its view")
        more.clicked.connect(lambda: self.menu.popup(more.mapToGlobal(more.rect().bottomLeft())))
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.canvas.customContextMenuRequested.connect(
            lambda at: self.menu.popup(self.canvas.mapToGlobal(at))
        )

        header = QHBoxLayout()
        header.setContentsMargins(6, 2, 2, 0)
        header.addWidget(self.title, 1)
        header.addWidget(more, 0, Qt.AlignmentFlag.AlignTop)
        filled = QWidget()
        self._words = QWidget()
        self.words = stack(header, self.caption, gap=0)
        """Above the plot, or beside it in a pane that is low and wide."""
        self.words.addStretch(0)
        self._words.setLayout(self.words)
        self._arrangement = stack(self._words, self.canvas, grow=1, gap=0)
        filled.setLayout(self._arrangement)
        self.hint = plain_label(empty_text)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.hint.setMargin(12)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.hint)
        self._stack.addWidget(filled)
        self._colour_bar: Any = None
        self._colour_bar_label = ""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(empty_text or "Plot")
        more.setAccessibleName("Plot menu")
        self.keys = PlotKeys(self)
        self._restyle()

    def shown_chart(self) -> Chart | None:
        """The chart as it is on screen, for export."""
        raise NotImplementedError

    def reset_view(self) -> None:
        self.plot.enableAutoRange()

    def press_at(self, position: QPointF) -> None:
        """As a click at that place of the canvas's scene."""

    def drag_from(self, position: QPointF) -> Drag | None:
        """What a drag from there would do, other than pan."""
        return None

    def stops(self) -> np.ndarray:
        """The places that the keys go through."""
        return np.empty((0, 2))

    def export(self, size: str = "page") -> None:
        if (chart := self.shown_chart()) is not None:
            export_figure(self, [[chart]], size=size)

    def resizeEvent(self, a0: QResizeEvent | None) -> None:
        super().resizeEvent(a0)
        line, direction = self.fontMetrics().height(), QBoxLayout.Direction
        beside = self.captioned and self.height() < 17 * line and self.width() > 38 * line
        self._arrangement.setDirection(direction.LeftToRight if beside else direction.TopToBottom)
        self._words.setMinimumWidth(17 * line if beside else 0)
        self._words.setMaximumWidth(17 * line if beside else 1 << 16)
        self.caption.most_lines = 6 if beside else 2
        self._is_cramped = not beside and self.height() < 15 * line
        self._show_caption()
        self.caption.updateGeometry()

    def _show_caption(self) -> None:
        """A cramped plot has it in its title's tooltip alone."""
        self.caption.setText(self._caption if self.captioned and not self._is_cramped else "")
        self.title.setToolTip(rich(f"{self.title.text()}\n{self._caption}".strip()))

    def changeEvent(self, a0: QEvent | None) -> None:
        super().changeEvent(a0)
        if a0 is not None and a0.type() == QEvent.Type.PaletteChange and hasattr(self, "_colour_bar"):
            self._restyle()

    def _ink(self) -> QColor:
        return self.palette().color(QPalette.ColorRole.Text)

    def _muted(self) -> QColor:
        return self.palette().color(QPalette.ColorRole.PlaceholderText)

    def _show_hint(self, text: str | None) -> None:
        if text is not None:
            self.hint.setText(text)
        self._stack.setCurrentIndex(0)

    def _show_frame(self, chart: Chart) -> None:
        self._stack.setCurrentIndex(1)
        if chart.title != self.title.text():
            self.title.setText(chart.title)
            self.setAccessibleName(f"Plot: {chart.title}")
        axes = f"{chart.y_label} against {chart.x_label}." if chart.x_label else ""
        self.setAccessibleDescription(" ".join(filter(None, (axes, chart.caption, KEYS_HELP))))
        self._caption = chart.caption
        self._show_caption()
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
            self.plot.showAxis(side, any(self._labels))
            self.plot.getAxis(side).set_title(text, self._muted().name())

    def _style_axis(self, axis: Any) -> None:
        axis.setPen(self.palette().color(QPalette.ColorRole.Mid))
        axis.setTextPen(self._muted())

    def _style_colour_bar(self) -> None:
        self._style_axis(self._colour_bar.axis)
        self._colour_bar.axis.setLabel(
            rich(short_names([self._colour_bar_label])[0]), color=self._muted().name()
        )

    def _restyle(self) -> None:
        self.canvas.setBackground(self.palette().color(QPalette.ColorRole.Base))
        for side in _SIDES:
            self._style_axis(self.plot.getAxis(side))
        self._label_axes()
        if self._colour_bar is not None:
            self._style_colour_bar()

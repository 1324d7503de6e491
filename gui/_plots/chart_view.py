"""A pane that draws Curves or a Heatmap."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QPointF, Qt

from ...solvers._core import Curves, Heatmap
from ...solvers._views import GREY, heat_scale
from .._qt import signal
from .._text import rich
from . import curves
from .heatmap import HeatmapItem
from .legend import Legend
from .pane import Pane

_MOST_UNZOOMED = 16


class ChartView(Pane):
    cell_clicked = signal(int, int)
    marker_moved = signal(str, float)
    """The parameter that the marker sets, and where it was dropped."""
    cursor_moved = signal(int)

    def __init__(self, empty_text: str = "") -> None:
        super().__init__(empty_text)
        self.chart: Curves | Heatmap | None = None
        self.marker: Any = None
        self.legend = Legend(most_rows=4)
        self.legend.toggled.connect(self._apply_switches)
        self.words.insertWidget(2, self.legend)
        self._groups: list[list[Any]] = []
        self.cursor_line: Any = pg.InfiniteLine(movable=True, pen=pg.mkPen(GREY, width=2))
        self.cursor_line.setCursor(Qt.CursorShape.SizeHorCursor)
        self.cursor_line.sigDragged.connect(lambda line: self.cursor_moved.emit(round(line.value())))
        self.cursor_line.hide()
        self.canvas.sigDeviceRangeChanged.connect(lambda *_: self._name_ticks())
        self.canvas.scene().sigMouseClicked.connect(self._clicked)
        self.canvas.scene().sigMouseMoved.connect(self._hovered)

    def show_chart(self, chart: Curves | Heatmap) -> None:
        if isinstance(chart, Curves) and curves.same_lines(self.chart, chart):  # a third of a toy's redraw
            self.chart = chart
            for (line,), series in zip(self._groups, chart.series, strict=False):
                line.setData(series.x, chart.heights(series))
            self._name_ticks()
            self.reset_view()
            self.plot.vb.updateAutoRange()  # left to the painting, it would cause a second one
            return
        self.chart, self.marker, self._groups = chart, None, []
        self.plot.clear()
        self._show_frame(chart)
        self.plot.setAspectLocked(isinstance(chart, Heatmap) and chart.is_picture)
        self.plot.invertY(isinstance(chart, Heatmap))
        self.plot.setMouseEnabled(
            *[isinstance(chart, Curves) or max(chart.values.shape) > _MOST_UNZOOMED] * 2
        )
        if isinstance(chart, Curves):
            self._draw_curves(chart)
        else:
            self._draw_heatmap(chart)
        self._name_ticks()
        self.reset_view()

    def clear(self, text: str | None = None) -> None:
        self.chart = None
        self.plot.clear()
        self._show_hint(text)

    def show_cursor(self, iteration: int | None) -> None:
        self.cursor_line.setVisible(iteration is not None)
        if iteration is not None:
            self.cursor_line.setValue(iteration)

    def shown_chart(self) -> Curves | Heatmap | None:
        chart = self.chart
        if not isinstance(chart, Curves) or not self.legend.switched_off:
            return chart
        named = [series for series in chart.series if series.name]
        off = [series for row, series in enumerate(named) if row in self.legend.switched_off]
        # A hidden series keeps its place, so that the others keep their colours.
        series = [
            replace(s, name="", y=s.y * np.nan, point_names=()) if s in off else s for s in chart.series
        ]
        level = None if len(named) in self.legend.switched_off else chart.level
        return replace(chart, series=tuple(series), level=level)

    def reset_view(self) -> None:
        if isinstance(self.chart, Heatmap):
            rows, columns = self.chart.values.shape
            self.plot.setRange(xRange=(-0.5, columns - 0.5), yRange=(-0.5, rows - 0.5), padding=0)
        else:
            super().reset_view()
            if self.chart is not None and (span := self.chart.y_range()):
                self.plot.setYRange(*span, padding=0)

    def _draw_curves(self, chart: Curves) -> None:
        self._show_colour_bar(())
        self.plot.setLogMode(chart.log_x, chart.log_y)
        self.plot.showGrid(False, True, 0.3)
        drawn = [curves.series_items(chart, index) for index in range(len(chart.series))]
        self._groups = [items for items, series in zip(drawn, chart.series, strict=True) if series.name]
        if chart.level is not None:
            drawn.append([curves.level_item(chart)])
            self._groups.append(drawn[-1])
        for items in drawn:
            for item in items:
                self.plot.addItem(item)
        if chart.marker is not None:
            self.marker = curves.marker_item(chart)
            self.plot.addItem(self.marker)
            if chart.marker_sets:
                self._let_marker_move(chart)
        if chart.by_iteration:
            self.plot.addItem(self.cursor_line, ignoreBounds=True)
        self.legend.show_entries(curves.legend_entries(chart))
        self.legend.setVisible(len(self._groups) > 1)
        self._apply_switches()

    def _let_marker_move(self, chart: Curves) -> None:
        x = np.concatenate([series.x for series in chart.series])
        self.marker.setMovable(True)
        self.marker.setBounds((x.min(), x.max()))
        self.marker.setCursor(Qt.CursorShape.SizeHorCursor)
        self.marker.setToolTip("Drag to set this value")
        self.marker.sigDragged.connect(lambda line: line.label.setFormat("{value:.0f}"))
        self.marker.sigPositionChangeFinished.connect(
            lambda line: self.marker_moved.emit(chart.marker_sets, float(line.value()))
        )

    def _draw_heatmap(self, chart: Heatmap) -> None:
        self.plot.setLogMode(False, False)
        self.plot.showGrid(False, False)
        self.legend.hide()
        self.plot.addItem(HeatmapItem(chart))
        self._show_colour_bar(*heat_scale(chart), chart.value_label)

    def _apply_switches(self) -> None:
        for row, items in enumerate(self._groups):
            for item in items:
                item.setVisible(row not in self.legend.switched_off)

    def _name_ticks(self) -> None:
        chart = self.chart
        if chart is None:
            return
        across = chart.x_names if isinstance(chart, Curves) else chart.column_names
        down = () if isinstance(chart, Curves) else chart.row_names
        left, bottom = self.plot.getAxis("left"), self.plot.getAxis("bottom")
        left.name_places(down, self.height(), self.canvas.width() // 4)
        bottom.name_places(
            across, self.canvas.width() - int(left.width()) - (100 if down else 20), self.height() // 5
        )
        bottom.whole = isinstance(chart, Curves) and chart.counts_along_x()
        for axis, values in ((bottom, "x"), (left, "y")):
            known = [getattr(series, values) for series in chart.series] if isinstance(chart, Curves) else []
            negative = any((part < 0).any() for part in known) or not known
            axis.allowed = (
                -np.inf if negative or any(s.band for s in getattr(chart, "series", ())) else 0,
                np.inf,
            )

    def _cell_at(self, position: QPointF) -> tuple[int, int] | None:
        if not isinstance(self.chart, Heatmap):
            return None
        point = self.plot.vb.mapSceneToView(position)
        row, column = round(point.y()), round(point.x())
        rows, columns = self.chart.values.shape
        return (row, column) if 0 <= row < rows and 0 <= column < columns else None

    def _clicked(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if event.double():
            self.reset_view()
        self.press_at(event.scenePos())

    def press_at(self, position: QPointF) -> None:
        if cell := self._cell_at(position):
            self.cell_clicked.emit(*cell)
        elif isinstance(self.chart, Curves) and self.chart.by_iteration:
            self.cursor_moved.emit(round(self.plot.vb.mapSceneToView(position).x()))

    def stops(self) -> np.ndarray:
        if isinstance(self.chart, Heatmap):
            return np.argwhere(np.isfinite(self.chart.values))[:, ::-1]
        return super().stops()

    def _hovered(self, position: QPointF) -> None:
        chart, cell, lines = self.chart, self._cell_at(position), []
        if isinstance(chart, Heatmap) and cell and np.isfinite(chart.values[cell]):
            axes = zip(
                (chart.y_label, chart.x_label), (chart.row_names, chart.column_names), cell, strict=True
            )
            lines = [f"{label}: {names[place]}" for label, names, place in axes if names and names[place]]
            lines.append(f"{chart.value_label}: {chart.values[cell]:.4g}")
        self.canvas.setToolTip(rich("\n".join(lines)) if lines else "")

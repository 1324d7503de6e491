"""Curves as pyqtgraph items."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QGuiApplication

from ...solvers._core import Curves, Series
from ...solvers._views import GREY, MARKED, category_colour, line_dashes, marker_shape
from .legend import SYMBOLS, LegendEntry


def along(value: Any, log: bool) -> Any:
    """A value in the plot's coordinates. Only data lines follow a log axis by themselves."""
    return np.log10(np.maximum(value, 1e-300)) if log else value


def legend_entries(chart: Curves) -> list[LegendEntry]:
    """The named series in order, then the level."""
    looks = {"line": "line", "bars": "patch"}
    entries = [
        LegendEntry(
            series.name,
            category_colour(chart.colour_of(index)),
            looks.get(series.style, marker_shape(index)),
            line_dashes(chart, index),
        )
        for index, series in enumerate(chart.series)
        if series.name
    ]
    return entries + ([LegendEntry(chart.level.name, GREY, "line", (2, 2))] if chart.level else [])


def same_lines(old: object, new: Curves) -> bool:
    """Whether both are plain named lines, which differ in nothing but their values."""
    if not isinstance(old, Curves):
        return False
    plain = all(
        s.name and s.style == "line" and s.error is None and s.band is None and not s.point_names
        for s in (*old.series, *new.series)
    )
    # A line of one point is drawn as a marker.
    kinds = [[(series.name, len(series.x) > 1) for series in chart.series] for chart in (old, new)]
    return plain and kinds[0] == kinds[1] and {**vars(old), "series": ()} == {**vars(new), "series": ()}


def series_items(chart: Curves, index: int) -> list[Any]:
    series, colour = chart.series[index], category_colour(chart.colour_of(index))
    x = series.x
    if series.style == "bars":
        x, width = chart.bar_places(series)
        items: list[Any] = [
            pg.BarGraphItem(
                x=x, height=np.nan_to_num(series.y), width=width, brush=colour, pen=pg.mkPen(None)
            )
        ]
    else:
        items = [_line(chart, series, index)]
    if series.band is not None:
        tint = QColor(colour)
        tint.setAlpha(56)
        items.insert(0, pg.FillBetweenItem(*(pg.PlotCurveItem(x, edge) for edge in series.band), brush=tint))
    known = np.isfinite(series.y)
    x, y = along(x, chart.log_x), along(series.y, chart.log_y)
    if series.error is not None and known.any():
        spread = 2 * np.nan_to_num(series.error[known])
        items.append(pg.ErrorBarItem(x=x[known], y=y[known], height=spread, pen=pg.mkPen(GREY)))
    for place, name in enumerate(series.point_names):
        if known[place]:
            label = pg.TextItem(name, color=colour, anchor=(0.5, 1))
            label.setPos(x[place], y[place])
            items.append(label)
    return items


def _pixel_ratio() -> float:
    """pyqtgraph counts a pen's width in the screen's own pixels."""
    screen = QGuiApplication.primaryScreen()
    return screen.devicePixelRatio() if screen is not None else 1.0


def _line(chart: Curves, series: Series, index: int) -> Any:
    colour = category_colour(chart.colour_of(index))
    return pg.PlotDataItem(
        series.x,
        chart.heights(series),
        pen=None
        if series.style == "points"
        else pg.mkPen(colour, width=2 * _pixel_ratio(), dash=list(line_dashes(chart, index)) or None),
        symbol=None if series.style == "line" and len(series.x) > 1 else SYMBOLS[marker_shape(index)],
        symbolSize=8 if series.style == "points" else 5,
        symbolBrush=colour,
        symbolPen=None,
        connect="finite",
        antialias=True,
    )


def level_item(chart: Curves) -> Any:
    assert chart.level is not None
    pen = pg.mkPen(GREY, width=1.5, style=Qt.PenStyle.DashLine)
    return pg.InfiniteLine(along(chart.level.position, chart.log_y), angle=0, pen=pen)


def marker_item(chart: Curves) -> Any:
    assert chart.marker is not None
    line = pg.InfiniteLine(
        along(chart.marker.position, chart.log_x),
        pen=pg.mkPen(MARKED, width=2),
        hoverPen=pg.mkPen(MARKED, width=4),
        label=chart.marker.name.replace("{", "{{").replace("}", "}}"),
        labelOpts={"color": MARKED, "position": 0.15},
    )
    line.setZValue(5)
    return line

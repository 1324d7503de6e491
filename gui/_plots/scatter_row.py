"""Scatter plots side by side, over one legend and one caption."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PyQt6.QtWidgets import QWidget

from ...solvers._core import Key, Scatter
from ...solvers._views import category_colour, marker_shape
from .._look import holding, stack
from .legend import Legend, LegendEntry
from .pane import Caption
from .scatter_view import ScatterView


class ScatterRow(QWidget):
    def __init__(self, count: int) -> None:
        super().__init__()
        self.views = tuple(ScatterView() for _ in range(count))
        self.legend, self.caption = Legend(most_rows=2), Caption()
        self.same_axes = False
        """Whether panning or zooming one plot moves the others too."""
        self._charts: list[Scatter | None] = [None] * count
        self._keys: list[Key] = []
        row = self._row = stack(across=True, gap=2)
        self._stand_in: QWidget | None = None
        for view in self.views:
            view.captioned = False
            row.addWidget(view, 1)
            view.box.sigRangeChangedManually.connect(partial(self._steer, view))
        self.setLayout(stack(row, self.legend, self.caption, grow=0, gap=2))
        self.legend.toggled.connect(lambda: self.show_charts(self._charts))

    def add_stand_in(self, widget: QWidget) -> None:
        """Something that can take the place of the last plot."""
        self._stand_in, self._last = widget, holding(self.views[-1])
        self._row.addWidget(self._last, 1)
        self._row.addWidget(widget, 8)
        widget.hide()

    def use_stand_in(self, used: bool) -> None:
        if self._stand_in is not None:
            self._stand_in.setVisible(used)
            self.close_ranks()
            for index in range(self._row.count() - 1):
                self._row.setStretch(index, 5)

    def close_ranks(self) -> None:
        """After a plot was hidden or shown."""
        if self._stand_in is not None:
            self._last.setHidden(self.views[-1].isHidden() or not self._stand_in.isHidden())

    def show_charts(self, charts: Sequence[Scatter | None]) -> None:
        """None leaves a plot as it is."""
        self._charts = [new or old for new, old in zip(charts, self._charts, strict=True)]
        shown = [
            chart
            for view, chart in zip(self.views, self._charts, strict=True)
            if chart and view.isVisibleTo(self)
        ]
        entries = {key: _entry(chart, key) for chart in shown for key in chart.legend()}
        self._keys = list(entries)
        self.legend.show_entries(list(entries.values()))
        self.legend.setVisible(bool(self._keys))
        self.caption.setText(shown[0].caption if shown else "")
        for view, chart in zip(self.views, charts, strict=True):
            if chart is not None:
                off = [self._keys[row] for row in self.legend.switched_off]
                hidden = [chart.members(key) for key in off if key in chart.legend()]
                drawn = True if chart.visible is None else chart.visible
                if hidden:
                    regions = {key.name for key in off if key.tint}
                    shapes = tuple(shape for shape in chart.shapes if shape.name not in regions)
                    chart = replace(chart, visible=drawn & ~np.any(hidden, 0), shapes=shapes)
                view.show_chart(chart)

    def clear(self, text: str) -> None:
        self._charts = [None] * len(self.views)
        self.legend.hide()
        self.caption.setText("")
        for view in self.views:
            view.clear(text)

    def _steer(self, leader: ScatterView, _: object) -> None:
        for view in self.views if self.same_axes else ():
            if view is not leader:
                view.follow(leader)


def _entry(chart: Scatter, key: Key) -> LegendEntry:
    symbol = chart.symbol_of(key)
    return LegendEntry(
        key.name,
        category_colour(key.colour),
        "patch" if symbol is None else marker_shape(symbol),
        hollow=key.marker == chart.hollow,
        opacity=min(1.0, 1.5 * key.tint) or 1.0,
    )

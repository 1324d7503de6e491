"""Two scatter plots over one legend."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PyQt6.QtWidgets import QGridLayout, QWidget

from ...solvers._core import Key, Scatter
from ...solvers._present import category_colour, marker_shape
from .legend import Legend, LegendEntry
from .scatter_view import ScatterView


class ScatterPair(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.views = (ScatterView(), ScatterView())
        self.legend = Legend(most_rows=2)
        self.same_axes = False
        """Whether panning or zooming one plot moves the other too."""
        self._charts: list[Scatter | None] = [None, None]
        self._keys: list[Key] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        for column, (view, other) in enumerate(zip(self.views, self.views[::-1], strict=True)):
            grid.addWidget(view, 0, column)
            grid.setColumnStretch(column, 1)
            view.box.sigRangeChangedManually.connect(
                lambda _, a=view, b=other: self.same_axes and b.follow(a)
            )
        grid.addWidget(self.legend, 1, 0, 1, 2)
        self.legend.toggled.connect(lambda: self.show_charts(self._charts))

    def show_charts(self, charts: Sequence[Scatter | None]) -> None:
        """None leaves a plot as it is."""
        self._charts = [new or old for new, old in zip(charts, self._charts, strict=True)]
        self._keys = list(dict.fromkeys(key for chart in self._charts if chart for key in chart.legend()))
        self.legend.show_entries(
            [
                LegendEntry(
                    key.name,
                    category_colour(key.colour),
                    "patch" if key.marker is None else marker_shape(key.marker),
                )
                for key in self._keys
            ]
        )
        self.legend.show()
        for view, chart in zip(self.views, charts, strict=True):
            if chart is not None:
                off = [self._keys[row] for row in self.legend.switched_off]
                hidden = [chart.members(key) for key in off if key in chart.legend()]
                view.show_chart(replace(chart, visible=~np.any(hidden, 0)) if hidden else chart)

    def clear(self, text: str) -> None:
        self._charts = [None, None]
        self.legend.hide()
        for view in self.views:
            view.clear(text)

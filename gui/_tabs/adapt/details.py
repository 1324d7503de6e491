"""The tabs under the plots: the method's own charts, outliers, confusion and the samples."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PyQt6.QtCore import QSignalBlocker
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QHBoxLayout, QTabWidget, QWidget

from ....solvers._core import Curves, Heatmap
from ....solvers._methods import Page
from ....solvers._present import Confusion, Scene, confusion
from ..._plots.chart_view import ChartView
from ..._qt import signal
from ..._selection import Selection
from ..._text import caption
from .sample_table import SampleTable

_NO_CONFUSION = "A confusion matrix needs labels on both sides. Mark a labelled domain as the target."


class PageView(QWidget):
    """Charts side by side. They are drawn only once the page can be seen."""

    view_added = signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.views: list[ChartView] = []
        self._waiting: Sequence[Curves | Heatmap] | None = None
        self._hint = ""
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(2)

    def show_charts(self, charts: Sequence[Curves | Heatmap], hint: str = "") -> None:
        self._waiting, self._hint = charts, hint
        if self.isVisible():
            self._draw()

    def showEvent(self, a0: QShowEvent | None) -> None:
        super().showEvent(a0)
        self._draw()

    def _draw(self) -> None:
        charts, self._waiting = self._waiting, None
        if charts is None:
            return
        while len(self.views) < max(1, len(charts)):
            self.views.append(ChartView())
            self._row.addWidget(self.views[-1], 1)
            self.view_added.emit(self.views[-1])
        for index, view in enumerate(self.views):
            view.setVisible(index < max(1, len(charts)))
            if index < len(charts):
                view.show_chart(charts[index])
            else:
                view.clear(self._hint)


class Details(QTabWidget):
    marker_moved = signal(str, float)
    cursor_moved = signal(int)

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._cursor: int | None = None
        self._preferred = ""
        self._confusions: list[Confusion] = []
        self._names: list[str] = []
        self.pages: dict[str, PageView] = {}
        self.confusion = PageView()
        self.confusion.view_added.connect(self._link_confusion)
        self.outliers = SampleTable(selection, outliers_only=True)
        self.samples = SampleTable(selection)
        self.setDocumentMode(True)
        self.currentChanged.connect(self._remember_choice)
        self.show_scene(None)

    def show_scene(self, scene: Scene | None) -> None:
        samples = scene and scene.samples
        has_scores = samples is not None and not np.isnan(samples.outlier_score).all()
        found = [confusion(scene.samples, side) for side in scene.views] if scene and scene.result else []
        self._confusions = [matrix for matrix in found if matrix]
        waiting = "The confusion matrix comes when a run ends."
        self.confusion.show_charts([m.chart for m in self._confusions], _NO_CONFUSION if found else waiting)
        self.samples.show_samples(samples)
        self.outliers.show_samples(samples if has_scores else None)
        self.show_pages(scene.pages if scene else (), outliers=has_scores)

    def show_pages(self, pages: Sequence[Page], *, outliers: bool = False) -> None:
        tabs: dict[str, QWidget] = {}
        for page in pages:
            if page.name not in self.pages:
                self.pages[page.name] = PageView()
                self.pages[page.name].view_added.connect(self._link_chart)
            tabs[page.name] = self.pages[page.name]
            self.pages[page.name].show_charts(page.charts)
        tabs |= {"Outliers": self.outliers} if outliers else {}
        tabs |= {"Confusion": self.confusion, "Samples": self.samples}
        if list(tabs) != self._names:
            self._names = list(tabs)
            with QSignalBlocker(self):
                for widget in filter(None, map(self.widget, range(self.count()))):
                    widget.hide()
                self.clear()
                for name, widget in tabs.items():
                    self.addTab(widget, caption(name))
                self.setCurrentIndex(self._names.index(self._preferred) if self._preferred in tabs else 0)

    def show_cursor(self, iteration: int | None) -> None:
        self._cursor = iteration
        for page in self.pages.values():
            for view in page.views:
                view.show_cursor(iteration)

    def _remember_choice(self, index: int) -> None:
        self._preferred = self._names[index]

    def _link_chart(self, view: ChartView) -> None:
        view.marker_moved.connect(self.marker_moved)
        view.cursor_moved.connect(self.cursor_moved)
        view.show_cursor(self._cursor)

    def _link_confusion(self, view: ChartView) -> None:
        view.cell_clicked.connect(partial(self._select_cell, self.confusion.views.index(view)))

    def _select_cell(self, side: int, row: int, column: int) -> None:
        self._selection.select(self._confusions[side].members(row, column))

"""The tabs under the plots: the method's own charts, outliers, confusion, the gallery and the samples."""

from functools import partial

import numpy as np
from PyQt6.QtWidgets import QWidget

from ....solvers._views import Confusion, Scene, confusion
from ..._media.samples import has_media
from ..._plots.chart_view import ChartView
from ..._plots.pages import PagedCharts, PageView
from ..._qt import signal
from ..._selection import Selection
from .gallery_page import GalleryPage
from .sample_table import SampleTable


class Details(PagedCharts):
    marker_moved = signal(str, float)
    cursor_moved = signal(int)

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._cursor: int | None = None
        self._confusions: list[Confusion] = []
        self.confusion = PageView()
        self.confusion.view_added.connect(self._link_confusion)
        self.outliers = SampleTable(selection, outliers_only=True)
        self.samples = SampleTable(selection)
        self.gallery = GalleryPage(selection)
        self.show_scene(None)

    def show_scene(self, scene: Scene | None) -> None:
        samples = scene and scene.samples
        has_scores = samples is not None and not np.isnan(samples.outlier_score).all()
        found = (
            [confusion(scene.samples, side) for side in scene.samples.predicted]
            if scene and scene.result
            else []
        )
        self._confusions = [matrix for matrix in found if matrix]
        self.confusion.show_charts([matrix.chart for matrix in self._confusions])
        self.samples.show_samples(samples)
        self.outliers.show_samples(samples if has_scores else None)
        tabs: dict[str, QWidget] = {"Classes": self.confusion} if self._confusions else {}
        tabs |= {"Outliers": self.outliers} if has_scores else {}
        self.gallery.show_samples(samples if has_media(samples) else None)
        if has_media(samples):
            tabs["Gallery"], self._preferred = self.gallery, self._preferred or "Gallery"
        self.show_pages(scene.pages if scene else (), tabs | {"Rows": self.samples})

    def show_cursor(self, iteration: int | None) -> None:
        self._cursor = iteration
        for page in self.pages.values():
            for view in page.views:
                view.show_cursor(iteration)

    def _link_chart(self, view: ChartView) -> None:
        view.marker_moved.connect(self.marker_moved)
        view.cursor_moved.connect(self.cursor_moved)
        view.show_cursor(self._cursor)

    def _link_confusion(self, view: ChartView) -> None:
        view.cell_clicked.connect(partial(self._select_cell, self.confusion.views.index(view)))

    def _select_cell(self, side: int, row: int, column: int) -> None:
        self._selection.select(self._confusions[side].members(row, column))

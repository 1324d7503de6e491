"""The tabs under the plots: the method's own charts, the sweep, confusion, the gallery and the rows."""

from functools import partial

import numpy as np
from PyQt6.QtWidgets import QCheckBox, QWidget

from ....solvers._core import Curves
from ....solvers._methods import CONVERGENCE_PAGES, Page
from ....solvers._views import COUPLING_PAGE, Confusion, Scene, confusion, coupling_page, scored_pages
from ..._look import stack
from ..._media.samples import has_media
from ..._plots.chart_view import ChartView
from ..._plots.pages import PagedCharts, PageView
from ..._qt import signal
from ..._workspace import Workspace
from .convergence import ConvergencePage
from .gallery_page import GalleryPage
from .sample_table import SampleTable
from .sweep import SweepPage

_NO_Z = "This iteration's Z was not kept, to save memory."


class Details(PagedCharts):
    marker_moved = signal(str, float)
    cursor_moved = signal(int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        selection = self._selection = workspace.selection
        self._moments = workspace.moments
        self._cursor: int | None = None
        self._confusions: list[Confusion] = []
        self.convergence, self.sweep = ConvergencePage(workspace), SweepPage(workspace)
        self.convergence.charts.view_added.connect(self._link_chart)
        workspace.sweep_wanted.connect(self._sweep)
        self.confusion = PageView()
        self.confusion.view_added.connect(self._link_confusion)
        self.outliers = SampleTable(selection, outliers_only=True)
        self.samples = SampleTable(selection)
        self.gallery = GalleryPage(selection)
        self.by_outlier = QCheckBox("Source rows alone, outliers first")
        self.by_outlier.toggled.connect(self._choose_table)
        self._has_scores = False
        self._rows = QWidget()
        self._rows.setLayout(stack(self.by_outlier, self.samples, self.outliers, gap=2))
        self.currentChanged.connect(lambda _: self._shows_z and self.refresh())
        self.refresh()

    @property
    def shows_dimension(self) -> bool:
        """Whether the chart on screen is one against d."""
        page = self.currentWidget()
        charts = [view.chart for view in page.views] if isinstance(page, PageView) else []
        return any(isinstance(chart, Curves) and chart.marker_sets for chart in charts)

    @property
    def _shows_z(self) -> bool:
        return self._preferred == COUPLING_PAGE

    def refresh(self) -> None:
        """The tabs are those of the whole run, so that they hold still while the timeline moves."""
        scene = self._moments.scene
        whole, samples = scene and (scene.whole or scene), scene and scene.samples
        found = [confusion(scene.samples, side) for side in scene.samples.predicted] if scene else []
        self._confusions = [matrix for matrix in found if matrix]
        self.confusion.show_charts([matrix.chart for matrix in self._confusions])
        tables = [own.samples for own in (scene, whole) if own]
        self._has_scores = any(not np.isnan(own.outlier_score).all() for own in tables)
        self.samples.show_samples(samples)
        self.outliers.show_samples(samples if self._has_scores else None)
        self._choose_table()
        tabs: dict[str, QWidget] = {"Classes": self.confusion} if self._confusions else {}
        self.gallery.show_samples(samples if has_media(samples) else None)
        if has_media(samples):
            tabs["Gallery"], self._preferred = self.gallery, self._preferred or "Gallery"
        tabs["Rows"] = self._rows
        if scene is not None:
            tabs["Sweep"] = self.sweep
        first = {"Convergence": self.convergence} if whole and (whole.frames or whole.history) else {}
        pages = _pages(scene, whole, draws_z=self._shows_z) if scene and whole else ()
        self.show_pages(pages, tabs, first)
        for view in self.pages[COUPLING_PAGE].views if COUPLING_PAGE in self.pages else ():
            view.hint.setText(_NO_Z if self._moments.step else "There is no Z before the first iteration.")
        self.convergence.follow()

    def show_cursor(self, iteration: int | None) -> None:
        self._cursor = iteration
        for page in (self.convergence.charts, *self.pages.values()):
            for view in page.views:
                view.show_cursor(iteration)

    def _sweep(self, name: str) -> None:
        self.setCurrentWidget(self.sweep)
        self.sweep.run_over(name)

    def _choose_table(self) -> None:
        ranked = self._has_scores and self.by_outlier.isChecked()
        self.by_outlier.setVisible(self._has_scores)
        self.outliers.setVisible(ranked)
        self.samples.setVisible(not ranked)

    def _link_chart(self, view: ChartView) -> None:
        view.marker_moved.connect(self.marker_moved)
        view.cursor_moved.connect(self.cursor_moved)
        view.show_cursor(self._cursor)

    def _link_confusion(self, view: ChartView) -> None:
        view.cell_clicked.connect(partial(self._select_cell, self.confusion.views.index(view)))

    def _select_cell(self, side: int, row: int, column: int) -> None:
        self._selection.select(self._confusions[side].members(row, column))


def _pages(scene: Scene, whole: Scene, *, draws_z: bool) -> list[Page]:
    """Those of the moment take the place of the result's. The solver's curves have a page of their own."""
    pages = {
        page.name: page
        for page in scored_pages(whole)
        if page.name not in CONVERGENCE_PAGES or not whole.history
    }
    if scene is not whole:
        if whole.frames and whole.workings:
            pages[COUPLING_PAGE] = Page(COUPLING_PAGE, ())
        if scene.coupling is not None and draws_z:
            pages[COUPLING_PAGE] = coupling_page(scene.coupling, scene.samples)
        pages |= {page.name: page for page in scene.pages}
    return list(pages.values())

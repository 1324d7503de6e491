"""Charts under named tabs."""

from collections.abc import Callable, Mapping, Sequence

from PyQt6.QtCore import QSignalBlocker, QSize
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QHBoxLayout, QWidget

from ...solvers._core import Curves, Heatmap
from ...solvers._methods import Page
from .._look import FlatTabs, is_low
from .._qt import signal
from .._text import caption
from .chart_view import ChartView


class PageView(QWidget):
    """Charts side by side. They are drawn only once the page can be seen."""

    view_added = signal(object)

    def __init__(self, make_view: Callable[[], ChartView] = ChartView) -> None:
        super().__init__()
        self._make_view = make_view
        self.views: list[ChartView] = []
        self.tall = False
        """It needs more height than a curve does."""
        self._waiting: Sequence[Curves | Heatmap] | None = None
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(2)

    def show_charts(self, charts: Sequence[Curves | Heatmap]) -> None:
        self._waiting = charts
        self.tall = any(isinstance(chart, Heatmap) and len(chart.values) > 4 for chart in charts)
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
            self.views.append(self._make_view())
            self._row.addWidget(self.views[-1], 1)
            self.view_added.emit(self.views[-1])
        for index, view in enumerate(self.views):
            view.setVisible(index < max(1, len(charts)))
            if index < len(charts):
                view.show_chart(charts[index])
            else:
                view.clear()


class PagedCharts(FlatTabs):
    """The tab that the user chose comes back whenever there is one of its name."""

    def __init__(self) -> None:
        super().__init__()
        self._preferred = ""
        self._names: list[str] = []
        self.pages: dict[str, PageView] = {}
        self.currentChanged.connect(self._remember_choice)

    def show_pages(
        self,
        pages: Sequence[Page],
        others: Mapping[str, QWidget] | None = None,
        first: Mapping[str, QWidget] | None = None,
    ) -> None:
        tabs: dict[str, QWidget] = dict(first or {})
        for page in pages:
            if page.name not in self.pages:
                self.pages[page.name] = PageView()
                self.pages[page.name].view_added.connect(self._link_chart)
            tabs[page.name] = self.pages[page.name]
            self.pages[page.name].show_charts(page.charts)
        tabs |= others or {}
        if list(tabs) != self._names:
            self._names = list(tabs)
            with QSignalBlocker(self):
                self._replace_tabs(tabs, self._names.index(self._preferred) if self._preferred in tabs else 0)
        self.updateGeometry()

    def _replace_tabs(self, tabs: Mapping[str, QWidget], current: int) -> None:
        """The current tab leaves last and comes first, or Qt would show the others in turn, and draw them."""
        while self.count():
            self.removeTab(int(self.count() > 1 and self.currentIndex() == 0))
        for index, (name, widget) in sorted(enumerate(tabs.items()), key=lambda tab: tab[0] != current):
            self.insertTab(index, widget, caption(name))

    def _link_chart(self, view: ChartView) -> None:
        """Each view passes through here once."""

    def _remember_choice(self, index: int) -> None:
        self._preferred = self._names[index]

    def minimumSizeHint(self) -> QSize:
        page = self.currentWidget()
        is_tall = isinstance(page, PageView) and page.tall and not is_low(self)
        return (
            super()
            .minimumSizeHint()
            .expandedTo(QSize(0, self.fontMetrics().height() * (19 if is_tall else 11)))
        )

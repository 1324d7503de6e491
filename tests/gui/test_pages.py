import numpy as np

from shiftlens.gui._plots.pages import PagedCharts
from shiftlens.solvers._core import Heatmap
from shiftlens.solvers._methods import Page


def test_only_the_page_in_view_is_drawn_as_tabs_come_and_go(qtbot):
    chart = Heatmap("title", "x", "y", np.eye(2), "rows")
    tabs = PagedCharts()
    qtbot.addWidget(tabs)
    tabs.show()

    def show(names):
        tabs.show_pages([Page(name, (chart,)) for name in names])
        assert [tabs.widget(index) for index in range(tabs.count())] == [tabs.pages[name] for name in names]
        return [name for name, page in tabs.pages.items() if page.isVisible()]

    assert show("abcd") == ["a"]
    tabs.setCurrentIndex(2)
    assert show("efcg") == ["c"]
    assert show("hi") == ["h"]
    assert show("bdc") == ["c"]
    assert [name for name, page in tabs.pages.items() if page.views] == ["a", "c", "h"]

"""A chart for a row of three under the plots, where there is little height."""

from ....solvers._core import Curves, Heatmap
from ..._plots.chart_view import ChartView


class SmallChart(ChartView):
    """Its caption is its title's tooltip. It has a legend only for several lines that nothing else names."""

    captioned = False

    def __init__(self, empty_text: str, *, is_named_elsewhere: bool) -> None:
        super().__init__(empty_text)
        self.is_named_elsewhere = is_named_elsewhere

    def show_chart(self, chart: Curves | Heatmap) -> None:
        super().show_chart(chart)
        self.title.most_lines = 1
        self.setAccessibleName(chart.title)
        self.legend.setVisible(
            isinstance(chart, Curves) and len(chart.series) > 1 and not self.is_named_elsewhere
        )

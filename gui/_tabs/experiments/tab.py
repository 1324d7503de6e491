"""The run history and the benchmark, under one tab."""

from PyQt6.QtWidgets import QVBoxLayout

from ..._look import Card, FlatTabs
from ..._workspace import Workspace
from ..base import Tab
from .compare import CompareTab


class ExperimentsTab(Tab):
    key, title = "experiments", "Experiments"

    def __init__(self, workspace: Workspace) -> None:
        from .benchmark import BenchmarkTab  # slow to import

        super().__init__(workspace)
        self.compare, self.benchmark = CompareTab(workspace), BenchmarkTab(workspace)
        self.pages = FlatTabs()
        for page in (self.compare, self.benchmark):
            self.pages.addTab(page, page.title)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(Card(self.pages))

    def start(self) -> None:
        (self.compare, self.benchmark)[self.pages.currentIndex()].start()

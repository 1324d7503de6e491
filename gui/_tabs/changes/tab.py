"""The tab's parts, and when they are computed."""

from dataclasses import replace
from functools import partial

import numpy as np
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QComboBox, QSplitter

from ....solvers._core import describe, pixel_grid
from ....solvers._methods import AUTO, Page
from ....solvers._views import Changes, find_changes
from ..._context import Context
from ..._look import GAP, Card, LinkButton, holding, stack, styled
from ..._media.samples import has_media, sample_tiles
from ..._plots.pages import PagedCharts
from ..._plots.pane import Caption
from ..._plots.scatter_row import ScatterRow
from ..._text import ElidedLabel
from ..._workspace import Workspace
from ..base import AskingTab
from .features import FeatureTable
from .typical import TypicalRows

_NO_PAIR = "Open data files or an example, then mark a source and a target to see what changed between them."
_FEATURES = "0 is unchanged and 1 is no overlap. Click one to colour by it."
_EFFECT = "Effect: on a source model's predictions."
_ENCODED = "An encoder's features mean nothing one by one, so compare the rows at either end of the plot."


class ChangesTab(AskingTab):
    key, title, shows_rows = "changes", "What changed", True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._session = workspace.session
        self._context: Context | None = None
        self.changes: Changes | None = None
        self._by_size: Changes | None = None
        self.headline, self.sentence = styled(ElidedLabel(), scale=1.9, bold=True), ElidedLabel(lines=3)
        self.plots, self.features, self.details = ScatterRow(1), FeatureTable(), PagedCharts()
        self.plot, self._how = self.plots.views[0], Caption()
        self.typical = TypicalRows()
        self.typical.opened.connect(self._open)
        self.by_domain = LinkButton("Colour by domain again")
        self.order = QComboBox()
        self.order.addItems(["by size", "by effect on predictions"])
        self.order.setAccessibleName("Order of the features")
        self.order.currentIndexChanged.connect(lambda _: self._list())
        title = stack(
            ElidedLabel("Changed features", bold=True), self.by_domain, self.order, across=True, grow=0
        )
        title.setContentsMargins(6, 2, 6, 0)
        self._ranking = Card(stack(title, self._how, self.features, grow=2, gap=2), 6)
        top = stack(self.headline, self.sentence, across=True, grow=1, gap=18)
        top.setContentsMargins(6, 0, 6, 0)
        upper = stack(across=True, gap=GAP)
        for card in (Card(self.plots, 6), self._ranking):
            upper.addWidget(card, 1)
        self._lower = Card(self.details, 4)
        rows = QSplitter(Qt.Orientation.Vertical)
        rows.setChildrenCollapsible(False)
        rows.setHandleWidth(GAP)
        rows.addWidget(holding(upper))
        rows.addWidget(self._lower)
        rows.setSizes([6000, 4000])
        self.setLayout(stack(Card(top), rows, grow=1, gap=GAP))
        self.plot.box.click = self._click
        self.plot.hovered.connect(self.plot.ring)
        self.features.itemSelectionChanged.connect(self._choose_feature)
        self.by_domain.clicked.connect(self._colour_by_domain)
        self.worker.stopped.connect(lambda: self._clear("Stopped. Press Ctrl+R to measure the shift."))
        for event in (self._session.view_changed, workspace.selection.changed):
            event.connect(lambda *_: self._draw())
        self._clear(_NO_PAIR)

    def set_context(self, context: Context) -> None:
        self._context = context
        self._refresh()

    def showEvent(self, a0: QShowEvent | None) -> None:
        super().showEvent(a0)
        self._draw()

    def _refresh(self) -> None:
        context = self._context
        experiment = context and context.experiment
        if context is None or experiment is None:
            self.worker.abandon()
            self._clear(_NO_PAIR)
            return
        settings = experiment.settings
        question = context.domains, experiment.domains, experiment.excluded, settings.max_rows, settings.seed
        if question != self._asked:
            self.worker.abandon()
            self._clear("Measuring the shift…")
            if self.isVisible():
                self._asked = question
                work = partial(find_changes, experiment, context.domains)
                self.worker.submit(work, self._show, on_error=lambda error: self._clear(describe(error)))

    def _clear(self, hint: str) -> None:
        self.changes = self._by_size = self._asked = None
        self.headline.setText(self.title)
        self.sentence.setText("")
        self.plots.clear(hint)
        self.features.show_features(None)
        self._ranking.hide()
        self._lower.hide()

    def _show(self, changes: Changes) -> None:
        self.changes = self._by_size = changes
        self.headline.setText(changes.headline())
        # What has a name comes first, as the end may be cut off.
        said = [*changes.findings(), changes.shift.in_words()] if changes.shift else [changes.sentence()]
        self.sentence.setText(" ".join(said if changes.features else [*said, _ENCODED]))
        self._ranking.setVisible(bool(changes.features))
        has_effects = any(own.effect is not None for own in changes.features)
        self.order.setVisible(has_effects)
        self._how.setText(f"{_FEATURES} {_EFFECT}" if has_effects else _FEATURES)
        self.plot.describe = partial(changes.samples.describe, side="before")
        self.plot.pictures.tile_of = sample_tiles(changes.samples)
        self._list()
        self._draw()

    def _list(self) -> None:
        if self._by_size is not None:
            self.changes = self._by_size.by_effect() if self.order.currentIndex() else self._by_size
            self.features.show_features(self.changes)
            names, wanted = [own.name for own in self.changes.features], self._session.view.feature
            self._show_pages(names.index(wanted) if wanted in names else 0)

    def _show_pages(self, feature: int) -> None:
        assert self.changes is not None
        own = self.changes.distributions[feature : feature + 1]
        pages, shift = list(self.changes.pages), self.changes.shift
        if own:  # a map of all the pixels says more than one pixel does
            pages.insert(
                int(pixel_grid(self.changes.samples.domains[0], self.changes.samples.domains) is not None),
                Page("Feature", own),
            )
        others = {}
        if has_media(self.changes.samples) and shift is not None and shift.size != "none":
            self.typical.show_changes(self.changes)
            others = {"Typical rows": self.typical}
        self.details.show_pages(pages, others)
        if others and not own:
            self.details.setCurrentWidget(self.typical)
        self._lower.setVisible(bool(pages or others))

    def _draw(self) -> None:
        if self.changes is not None and self.isVisible():
            chart = self.changes.scatter(self._session.view)
            self.plots.show_charts(
                [replace(chart, selected=self.workspace.selection.among(self.changes.samples))]
            )
            self.plot.frame(chart.points, id(self._by_size))
            self.by_domain.setVisible(chart.colours is not chart.markers)

    def _choose_feature(self) -> None:
        if self.changes is not None and (items := self.features.selectedItems()):
            row = self.features.indexOfTopLevelItem(items[0])
            self._session.set_view(colouring="feature", feature=self.changes.features[row].name)
            self._show_pages(row)
            self.details.setCurrentWidget(self.details.pages["Feature"])

    def _colour_by_domain(self) -> None:
        self.features.clearSelection()
        self._session.set_view(colouring=AUTO)

    def _click(self, position: np.ndarray) -> None:
        self._open(self.plot.nearest(position))

    def _open(self, index: int) -> None:
        if self.changes is not None:
            samples = self.changes.samples
            self.workspace.selection.select_among(samples, np.arange(len(samples)) == index)

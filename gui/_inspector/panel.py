"""The inspector: it follows the selection."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QPalette
from PyQt6.QtWidgets import QFrame, QPushButton, QScrollArea, QStackedWidget, QWidget

from ...solvers._views import RowFacts, Samples, inspect_row, selection_facts
from .._look import GAP, LinkButton, stack
from .._media.samples import SampleGallery, has_media
from .._qt import signal
from .._runner import State
from .._text import ElidedLabel
from .._worker import Worker
from .._workspace import Workspace
from .row import Pairs, RowView


class Inspector(QWidget):
    export_requested = signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.worker = workspace, Worker(self)
        workspace.watch(self.worker)
        self.title = ElidedLabel(bold=True, lines=2)
        self.row, self.summary = RowView(), Pairs()
        scroll = QScrollArea()
        scroll.setWidget(self.row)
        scroll.setAccessibleName("Selected row")
        scroll.setWidgetResizable(True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setBackgroundRole(QPalette.ColorRole.Base)
        several = QWidget()
        self.gallery = SampleGallery(picture=QSize(76, 64))
        self.gallery.setFrameShape(QFrame.Shape.NoFrame)
        self.gallery.opened.connect(workspace.selection.open)
        self.several = stack(self.summary, QWidget(), grow=1)
        self.several.insertWidget(1, self.gallery, 1000)
        several.setLayout(self.several)
        self._pages = QStackedWidget()
        for page in (QWidget(), scroll, several):
            self._pages.addWidget(page)
        self.buttons = stack(across=True)
        self.actions_by_name: dict[str, QPushButton] = {}
        self.add_action("Export…", "Export the selected rows", self.export_requested.emit)
        self.add_action(
            "Exclude", "Run again without the selected rows (Del or Backspace)", workspace.exclude_selection
        )
        self.clear = LinkButton("Clear", "Select nothing")
        self.setLayout(
            stack(
                stack(self.title, self.clear, across=True, grow=0), self._pages, self.buttons, grow=1, gap=GAP
            )
        )
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * 28))
        self.clear.clicked.connect(lambda: workspace.selection.select(None))
        self.row.chosen.connect(workspace.selection.open)
        for event in (workspace.selection.changed, workspace.runner.scene_changed, workspace.moments.moved):
            event.connect(lambda *_: self._refresh())
        workspace.runner.state_changed.connect(self._enable)
        self._refresh()

    def add_action(self, text: str, tip: str, act: Callable[[], object]) -> None:
        """A button for whatever is selected."""
        button = self.actions_by_name[text] = QPushButton(text)
        button.setToolTip(tip)
        button.setMinimumWidth(button.fontMetrics().horizontalAdvance(text) + 12)
        button.clicked.connect(lambda: act())
        self.buttons.addWidget(button)
        button.hide()

    def _enable(self) -> None:
        selected = self._workspace.selection.count > 0
        self.clear.setVisible(selected)
        for button in self.actions_by_name.values():
            button.setVisible(selected)
            button.setEnabled(self._workspace.runner.state is State.CURRENT)

    def _refresh(self) -> None:
        scene, mask = self._workspace.moments.scene, self._workspace.selection.mask
        self.worker.abandon()
        self._enable()
        if scene is None or mask is None:
            self.title.setText("")
            self._pages.setCurrentIndex(0)
        elif (count := int(mask.sum())) > 1:
            self.title.setText(f"{count:,} rows selected")
            self.summary.show_pairs(selection_facts(scene.samples, mask))
            self.gallery.setVisible(has_media(scene.samples))
            if has_media(scene.samples):
                self.gallery.show_samples(scene.samples, np.flatnonzero(mask))
            self._pages.setCurrentIndex(2)
        else:
            index = int(mask.argmax())
            self.worker.submit(
                lambda _: inspect_row(scene, index), partial(self._show_row, scene.samples, index)
            )

    def _show_row(self, samples: Samples, index: int, facts: RowFacts) -> None:
        self.title.setText(facts.title)
        self.row.show_row(samples, index, facts)
        self._pages.setCurrentIndex(1)

"""The Compare tab: the run history, and any two of its runs side by side."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QPushButton,
    QSplitter,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ....solvers._core import Progress, ShiftlensError, describe
from ....solvers._methods import AUTO
from ....solvers._project import COLOURINGS, Record, differences, facts, resolve, unusual_settings
from ....solvers._views import Scene, colourings, stage_bounds, stage_chart, suited_colouring, watch
from ..._media.samples import sample_tiles
from ..._panels.fields import ChoiceField
from ..._plots.scatter_row import ScatterRow
from ..._text import plain_label, rich
from ..._workspace import Workspace
from ..base import Tab

_COLUMNS = ("Run", "Method", "Domains", "Settings", "Before", "After", "Finished")
_HINT = "Select two runs above, with Ctrl+click, to see them side by side."


class CompareTab(Tab):
    key, title = "compare", "Compare runs"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        session = self._session = workspace.session
        self._listed: tuple[Record, ...] = ()
        self._compared: list[Record] = []
        self.scenes: list[Scene] = []
        self.table = QTreeWidget()
        self.table.setAccessibleName("Run history")
        self.table.setHeaderLabels(_COLUMNS)
        self.table.setRootIsDecorated(False)
        self.table.setAlternatingRowColors(True)
        self.table.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        header = self.table.header()
        assert header is not None
        header.setStretchLastSection(False)
        for column, title in enumerate(_COLUMNS):
            mode = QHeaderView.ResizeMode
            header.setSectionResizeMode(
                column, mode.Stretch if title in ("Domains", "Settings") else mode.ResizeToContents
            )
        self.summary = plain_label()
        self.colouring = ChoiceField({})
        self.colouring.setMinimumContentsLength(18)
        self.restore, self.remove = QPushButton("Open in Adapt"), QPushButton("Remove")
        self.plots = ScatterRow(2)
        self._lay_out()
        self.table.itemSelectionChanged.connect(self._compare)
        self.table.itemActivated.connect(self._restore)
        self.restore.clicked.connect(self._restore)
        self.remove.clicked.connect(lambda: session.forget(self._selected()))
        self.colouring.edited.connect(lambda value, _: session.set_view(colouring=value))
        self.worker.stopped.connect(lambda: self._clear("Stopped. Press Ctrl+R to compare these runs."))
        session.history_changed.connect(self._list)
        session.view_changed.connect(self._draw)

    def start(self) -> None:
        self._compared = []
        self._compare()

    def showEvent(self, a0: QShowEvent | None) -> None:
        super().showEvent(a0)
        self._list()

    def _lay_out(self) -> None:
        self.restore.setToolTip("Go back to the selected run's data and settings")
        self.remove.setToolTip("Take the selected runs out of the history")
        self.colouring.setAccessibleName("Colour")
        self.colouring.setToolTip("What the points' colours show")
        controls = QHBoxLayout()
        controls.addWidget(self.summary, 1)
        for widget in (self.colouring, self.restore, self.remove):
            controls.addWidget(widget, alignment=Qt.AlignmentFlag.AlignTop)
        lower = QWidget()
        column = QVBoxLayout(lower)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(controls)
        column.addWidget(self.plots, 1)
        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.addWidget(self.table)
        splitter.addWidget(lower)
        splitter.setSizes([2800, 7200])
        whole = QVBoxLayout(self)
        whole.setContentsMargins(4, 4, 4, 4)
        whole.addWidget(splitter)

    def _list(self) -> None:
        if not self.isVisible():
            return
        if self._listed != self._session.history:
            self._listed = self._session.history
            with QSignalBlocker(self.table):
                self.table.clear()
                for number, record in enumerate(self._listed, 1):
                    item = QTreeWidgetItem(self.table, _cells(number, record))
                    for column in range(len(_COLUMNS)):
                        item.setToolTip(
                            column, rich("\n".join(f"{k}: {v}" for k, v in facts(record.document).items()))
                        )
                    item.setSelected(number > len(self._listed) - 2)
            self.table.scrollToBottom()
        self._compare()

    def _selected(self) -> list[Record]:
        return [
            self._listed[row]
            for row in sorted(map(self.table.indexOfTopLevelItem, self.table.selectedItems()))
        ]

    def _restore(self) -> None:
        if chosen := self._selected():
            self._session.edit(chosen[-1].document)
            self.workspace.tab_wanted.emit("adapt")

    def _clear(self, hint: str) -> None:
        self.scenes = []
        self.summary.clear()
        self.colouring.hide()
        self.plots.clear(hint)
        self.plots.views[1].hide()  # or the hint would stand twice

    def _compare(self) -> None:
        chosen, known = self._selected(), dict(self._session.data)
        self.restore.setEnabled(len(chosen) == 1)
        self.remove.setEnabled(bool(chosen))
        if len(chosen) == 2 and chosen == self._compared:
            return
        drawn = list(zip(self._compared, self.scenes, strict=False))
        self.worker.abandon()
        self._compared = chosen
        few = "Each run is kept here. Change a setting to get a second one to compare."
        self._clear("Running both again…" if len(chosen) == 2 else few if len(self._listed) < 2 else _HINT)

        def replay(progress: Progress) -> tuple[list[Scene], list[str]]:
            scenes, changes = [], []
            for record in chosen:
                resolved = resolve(record.document, known, progress)
                experiment = resolved.document.experiment(resolved.data)
                if experiment is None or resolved.lost:
                    raise ShiftlensError(" ".join(resolved.changes))
                earlier = [scene for old, scene in drawn if old == record]
                scenes.append(earlier[0] if earlier else watch(experiment, AUTO, progress))
                changes += resolved.changes
            return scenes, changes

        if len(chosen) == 2:
            self.worker.submit(replay, self._show, on_error=lambda error: self._clear(describe(error)))

    def _show(self, replayed: tuple[list[Scene], Sequence[str]]) -> None:
        self.scenes, changes = replayed
        first, second = (scene.samples for scene in self.scenes)
        differing = "; ".join(differences(*(record.document for record in self._compared))[:8])
        lines = [differing and f"They differ in {differing}.", *dict.fromkeys(changes)]
        targets = [record.document.used_slots[-1] for record in self._compared]
        if targets[0] == targets[1] and np.array_equal(
            first.row[first.in_target], second.row[second.in_target]
        ):
            lines.append(first.agreement(second) if type(first) is type(second) else "")
        self.summary.setText("\n".join(filter(None, lines)))
        self._draw()

    def _draw(self) -> None:
        view = self._session.view
        self.colouring.setVisible(bool(self.scenes))
        if self.scenes:
            self.colouring.offer(
                {key: f"Colour by {COLOURINGS[key].lower()}" for key in colourings(self.scenes[0], view)}
            )
            self.colouring.show_value(suited_colouring(self.scenes[0], view))
        charts = []
        for plot, record, scene in zip(self.plots.views, self._compared, self.scenes, strict=False):
            assert scene.result is not None
            scores = scene.result.predictions and scene.result.predictions.scores
            score = f", {scene.result.task.score_name} {scores.figure}" if scores else ""
            name = f"Run {self._listed.index(record) + 1}{score}"
            charts.append(stage_chart(scene, "after", view, title=name))
            plot.describe = partial(scene.samples.describe, side="after")
            plot.pictures.tile_of = sample_tiles(scene.samples)
            plot.frame(stage_bounds(scene, "after", None), id(scene))
        if charts:
            self.plots.views[1].show()
            self.plots.show_charts(charts)


def _cells(number: int, record: Record) -> list[str]:
    about = facts(record.document)
    before, after = record.score_texts()
    settings = "; ".join(filter(None, (unusual_settings(record.document), record.summary)))
    when = record.finished[:16].replace("T", " ")
    return [
        str(number),
        about["method"],
        f"{about['sources']} → {about['target']}",
        settings,
        before,
        after,
        when,
    ]

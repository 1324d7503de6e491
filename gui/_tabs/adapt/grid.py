"""Several methods at once, in place of the After plot."""

import math
from functools import partial
from itertools import groupby

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QHideEvent, QMouseEvent, QResizeEvent, QShowEvent
from PyQt6.QtWidgets import QGridLayout, QMenu, QWidget

from ....solvers._methods import group_of, methods
from ....solvers._views import Entry, ranked, usual_methods
from ..._look import LinkButton, ToggleButton, stack
from ..._plots.pane import Caption
from ..._plots.scatter_row import ScatterRow
from ..._runner import State
from ..._text import ElidedLabel, caption
from ..._workspace import Workspace
from .grid_tile import GridTile
from .grid_work import GridWork

_OPEN = "Click one to open it."
_LONGEST_WAIT = 250
"""Milliseconds."""
_TILE_SHAPE = 1.15
"""Width over height."""


class _Checklist(QMenu):
    def mouseReleaseEvent(self, a0: QMouseEvent | None) -> None:
        """It stays open, so that several can be ticked."""
        if (action := self.activeAction()) is not None and action.isCheckable():
            action.trigger()
        else:
            super().mouseReleaseEvent(a0)


class MethodGrid(QWidget):
    def __init__(self, workspace: Workspace, plots: ScatterRow) -> None:
        super().__init__()
        self._workspace, self._session, self._plots = workspace, workspace.session, plots
        self.work = GridWork(workspace)
        self.tiles: list[GridTile] = []
        self.displaced: list[QWidget] = []
        """What belongs to one method alone, and is put away while the grid shows."""
        self._order: list[str] = []
        self._shape = (0, 0)
        self.switch = ToggleButton("Every method", "Compare several methods in a grid (Ctrl+G)")
        self.about, self.pick = Caption(), LinkButton("Methods ▾", "Choose the methods of the grid")
        self.menu = _Checklist(self)
        self._cells = QGridLayout()
        self._cells.setSpacing(4)
        header = stack(ElidedLabel("After each method", bold=True), self.pick, across=True, grow=0)
        header.setContentsMargins(6, 2, 4, 0)
        self.setLayout(stack(header, self.about, self._cells, grow=2, gap=2))
        plots.add_stand_in(self)
        self.pick.clicked.connect(
            lambda: self.menu.popup(self.pick.mapToGlobal(self.pick.rect().bottomLeft()))
        )
        self.menu.aboutToShow.connect(self._list_methods)
        self.switch.clicked.connect(lambda on: self._session.set_view(grid=on))
        self._session.view_changed.connect(self._switch)
        for event in (self._session.loaded, workspace.runner.state_changed):
            event.connect(self._ask)
        self._redraw = QTimer(self)
        self._redraw.setSingleShot(True)
        self._redraw.timeout.connect(self._show_entries)
        self.work.changed.connect(self._show_soon)

    def finished_entries(self) -> list[Entry]:
        """Those on screen, once all of them are of the document as it stands."""
        if not self.work.wanted or self.work.lacking():
            return []
        return ranked(filter(None, map(self.work.entry, self.work.wanted)))

    def showEvent(self, a0: QShowEvent | None) -> None:
        self._ask()

    def hideEvent(self, a0: QHideEvent | None) -> None:
        self.work.want(())

    def resizeEvent(self, a0: QResizeEvent | None) -> None:
        self._arrange(len(self._order))

    def _switch(self) -> None:
        is_on = self._session.view.grid
        self.switch.setChecked(is_on)
        self._plots.use_stand_in(is_on)
        for widget in self.displaced:
            widget.setHidden(is_on)
        self._ask()

    def _picked(self) -> list[str]:
        plugins = [key for key, entry in methods().items() if entry.origin]
        picked = self._session.view.grid_methods or [
            *usual_methods(self._session.document.settings),
            *plugins,
        ]
        return [key for key in picked if key in methods()]

    def _ask(self) -> None:
        if self.isVisible():
            document = self._session.document
            shown = dict.fromkeys([*self._picked(), document.settings.method]) if document.in_use() else ()
            self.work.want([key for key in shown if key in methods()])
            self._show_soon()

    def _show_soon(self) -> None:
        """The chosen method's result is drawn first, unless that would leave the tiles behind the hand."""
        if self._workspace.runner.state is not State.RUNNING or not self._order:
            self._redraw.start(0)
        elif not self._redraw.isActive():
            self._redraw.start(_LONGEST_WAIT)

    def _show_entries(self) -> None:
        work = self.work
        entries = {key: work.entry(key) or Entry(key, methods()[key].title) for key in work.wanted}
        self._order = [entry.method for entry in ranked(entries.values())]
        self._arrange(len(entries))
        hint = "Running…" if work.worker.busy or self._workspace.runner.worker.busy else "Press Run"
        for tile, key in zip(self.tiles, self._order, strict=False):
            tile.show_entry(entries[key], key == self._session.document.settings.method, hint)
        charts = [entry.chart for entry in entries.values() if entry.chart]
        if any(chart.crossed is not None for chart in charts):
            self.about.setText(
                f"The most accurate first. A red cross is a target row that it gets wrong. {_OPEN}"
            )
        elif any(entry.loss is not None for entry in entries.values()):
            self.about.setText(f"The smallest error (RMSE) first. {_OPEN}")
        else:
            self.about.setText(
                f"Without target labels, nothing says which is better. {_OPEN}" if charts else " "
            )

    def _arrange(self, count: int) -> None:
        def tile_side(columns: int) -> float:
            return min(self.width() / columns / _TILE_SHAPE, self.height() / math.ceil(count / columns))

        columns = max(range(1, count + 1), key=tile_side, default=1)
        if self._shape == (count, columns):
            return
        self._shape = count, columns
        while len(self.tiles) < count:
            self.tiles.append(tile := GridTile())
            tile.clicked.connect(partial(self._open, tile))
        for place, tile in enumerate(self.tiles):
            self._cells.removeWidget(tile)
            if place < count:
                self._cells.addWidget(tile, *divmod(place, columns))
            tile.setVisible(place < count)

    def _open(self, tile: GridTile, *_: object) -> None:
        method = tile.entry.method
        self._session.set_view(grid=False)
        self._workspace.choose_method(method)
        self.switch.setFocus()

    def _list_methods(self) -> None:
        self.menu.clear()
        self.menu.addAction("The usual ones", lambda: self._session.set_view(grid_methods=()))
        task, picked = self._session.document.settings.task_kind, self._picked()
        suited = [key for key, entry in methods().items() if not task.refusal(entry.build(), "")]
        for group, keys in groupby(suited, group_of):
            self.menu.addSection(group)
            for key in keys:
                action = self.menu.addAction(caption(methods()[key].title))
                assert action is not None
                action.setCheckable(True)
                action.setChecked(key in picked)
                action.triggered.connect(partial(self._pick, key))

    def _pick(self, method: str, is_wanted: bool) -> None:
        picked = [key for key in self._picked() if key != method]
        picked = [*picked, method] if is_wanted else picked
        self._session.set_view(grid_methods=picked or [self._session.document.settings.method])

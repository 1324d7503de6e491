"""The Predict tab's tables."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PyQt6.QtCore import QAbstractTableModel, QItemSelection, QModelIndex, Qt
from PyQt6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableView

from ....solvers._core import is_labelled
from ....solvers._export import COLUMNS, table_of, target_part
from ....solvers._pipeline import Result
from ....solvers._review import TextTable, to_label
from ..._qt import signal
from ..._text import rich

_Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class TextModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table = TextTable((), ())

    def show(self, table: TextTable | None) -> None:
        self.beginResetModel()
        self.table = table or TextTable((), ())
        self.endResetModel()

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.rows)

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.header)

    def text(self, row: int, column: int) -> str:
        return self.table.rows[row][column]

    def data(self, index: QModelIndex, role: int = _Role.DisplayRole) -> Any:
        if not index.isValid() or role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        text = self.text(index.row(), index.column())
        return text if role == _Role.DisplayRole or not text else rich(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        texts = {_Role.DisplayRole: self.table.header, _Role.ToolTipRole: self.table.hints}
        found = next((own for key, own in texts.items() if key == role), ())
        return found[section] if 0 <= section < len(found) else None


class PredictionModel(TextModel):
    """Cells are made as they are looked at, and sorting only reorders an index."""

    def __init__(self) -> None:
        super().__init__()
        self.shown = np.empty(0, int)
        self._columns: list[tuple[np.ndarray, Callable[[Any], str]]] = []

    def show_result(self, result: Result, only_to_label: bool) -> None:
        """With the columns that are known so far."""
        cells = table_of([target_part(result, None)], lambda column: bool(column.title))
        if result.task.has_classes:
            cells = _with_class_names(cells, result)
        columns = [column for column in COLUMNS if column.name in cells]
        self.beginResetModel()
        self.shown = (
            to_label(result) if only_to_label and to_label.is_known(result) else np.arange(len(cells["row"]))
        )
        self._columns = [(cells[column.name], column.text) for column in columns]
        self.table = TextTable(
            tuple(column.title for column in columns), (), tuple(column.hint for column in columns)
        )
        self.endResetModel()

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def text(self, row: int, column: int) -> str:
        values, text = self._columns[column]
        value = values[self.shown[row]]
        return "" if value is None or value != value else text(value)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Blanks come last."""
        if not 0 <= column < len(self._columns):
            return
        keys = self._columns[column][0][self.shown]
        filled = is_labelled(keys)
        places = np.argsort(np.array(keys[filled].tolist()), kind="stable")
        self.beginResetModel()
        ordered = self.shown[filled][places if order == Qt.SortOrder.AscendingOrder else places[::-1]]
        self.shown = np.concatenate([ordered, self.shown[~filled]])
        self.endResetModel()


def _with_class_names(cells: dict[str, np.ndarray], result: Result) -> dict[str, np.ndarray]:
    """Files hold the labels as they were read, and the window shows the names that the user gave them."""
    classes, (before, after) = result.prepared.classes, result.pair()
    names = np.array([*classes.names, None], object)  # the last is for the code of an unlabelled row
    codes = {
        "label": result.prepared.truth[-1],
        "prediction": after.values,
        "baseline_prediction": before.values,
    }
    return cells | {name: names[own] for name, own in codes.items() if (own >= 0).any()}


class TextTableView(QTableView):
    """Whole rows are selected, and columns fit their text up to a limit."""

    row_chosen = signal(int)
    """By the user."""

    def __init__(self, model: TextModel) -> None:
        super().__init__()
        self._marking = False
        self.setModel(model)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        across, down = self.horizontalHeader(), self.verticalHeader()
        assert across is not None and down is not None
        self.header = across
        down.hide()
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setDefaultSectionSize(self.fontMetrics().height() + 8)
        across.setStretchLastSection(True)
        across.setHighlightSections(False)
        across.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        across.setResizeContentsPrecision(40)
        self.setFrameShape(QFrame.Shape.NoFrame)
        model.modelReset.connect(self._fit_columns)

    def mark(self, row: int | None) -> None:
        self._marking = True
        self.clearSelection() if row is None else self.selectRow(row)
        self._marking = False

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._marking and (cells := selected.indexes()):
            self.row_chosen.emit(cells[0].row())

    def _fit_columns(self) -> None:
        for column in range(self.header.count() - 1):
            wanted = max(self.sizeHintForColumn(column), self.header.sectionSizeHint(column)) + 10
            self.setColumnWidth(column, min(wanted, 40 * self.fontMetrics().averageCharWidth()))

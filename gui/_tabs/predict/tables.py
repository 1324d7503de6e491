"""The Predict tab's tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PyQt6.QtCore import QAbstractTableModel, QItemSelection, QModelIndex, Qt
from PyQt6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableView

from ....solvers._core import UNLABELLED, number_text
from ....solvers._recommend import Answer, NumberAnswer, TextTable
from ..._qt import signal
from ..._text import rich

_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_COLUMNS = {
    "row": ("Row", ""),
    "prediction": ("Prediction", ""),
    "confidence": ("Confidence", "The probability of the prediction. It is no estimate of accuracy"),
    "low": ("Low", "The lower end of the 90% prediction interval"),
    "high": ("High", "Its upper end"),
    "label": ("Label", ""),
    "unusual": ("Unusual", "Its distance from the nearest source rows. 1 is usual for the target"),
    "next": ("Label next", "The rows whose labels would help most, from 1"),
    "name": ("Name", ""),
}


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
        self._answer: Answer | None = None
        self.shown = np.empty(0, int)
        self._names: Sequence[str] = ()
        self._keys: dict[str, np.ndarray] = {}

    def show_answer(self, answer: Answer, names: Sequence[str] | None, only_to_label: bool) -> None:
        self.beginResetModel()
        self._answer, self._names = answer, names or ()
        self.shown = answer.to_label if only_to_label else np.arange(len(answer.rows))
        priority = np.full(len(answer.rows), np.inf)
        priority[answer.to_label] = np.arange(1, len(answer.to_label) + 1)
        if isinstance(answer, NumberAnswer):
            self._keys, labels = {"row": answer.numbers, "prediction": answer.predictions}, answer.truth
            if (intervals := answer.intervals) is not None:
                self._keys["low"], self._keys["high"] = intervals.T
        else:
            self._keys = {"row": answer.numbers, "prediction": answer.codes, "confidence": answer.confidence}
            labels = answer.labels
        self._keys |= {"label": labels} if (answer.labels != UNLABELLED).any() else {}
        self._keys |= {"unusual": answer.unusual[-1].scores} if answer.unusual else {}
        self._keys |= {"next": priority} | ({"name": answer.rows} if names is not None else {})
        titles, hints = zip(*(_COLUMNS[key] for key in self._keys), strict=True)
        self.table = TextTable(titles, (), hints)
        self.endResetModel()

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def text(self, row: int, column: int) -> str:
        assert self._answer is not None
        key = list(self._keys)[column]
        value: Any = self._keys[key][self.shown[row]]
        match key:
            case "row":
                return str(value)
            case "confidence":
                return f"{value:.0%}"
            case "unusual":
                return f"{value:.2f}"
            case "next":
                return f"#{value:.0f}" if np.isfinite(value) else ""
            case "name":
                return str(self._names[value])
            case _ if isinstance(self._answer, NumberAnswer):
                return number_text(value, 5)
            case _:
                return "" if value == UNLABELLED else str(self._answer.class_names[value])

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if not 0 <= column < len(self.table.header):
            return
        key = list(self._keys)[column]
        keys = self._keys[key][self.shown]
        places = np.argsort(np.asarray(self._names)[keys] if key == "name" else keys, kind="stable")
        self.beginResetModel()
        self.shown = self.shown[places if order == Qt.SortOrder.AscendingOrder else places[::-1]]
        self.endResetModel()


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

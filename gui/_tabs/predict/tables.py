"""The Recommend tab's tables."""

from typing import Any

import numpy as np
from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PyQt6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from ....solvers._core import UNLABELLED
from ....solvers._recommend import Answer, TextTable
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
        self._answer: Answer | None = None
        self._shown = np.empty(0, int)
        self._keys: dict[str, np.ndarray] = {}

    def show_answer(self, answer: Answer, only_to_label: bool) -> None:
        self.beginResetModel()
        self._answer = answer
        self._shown = answer.to_label if only_to_label else np.arange(len(answer.rows))
        priority = np.full(len(answer.rows), np.inf)
        priority[answer.to_label] = np.arange(1, len(answer.to_label) + 1)
        labels = answer.labels
        self._keys = {"Row": answer.numbers, "Prediction": answer.codes, "Confidence": answer.confidence}
        self._keys |= {"Label": labels} if (labels != UNLABELLED).any() else {}
        self._keys["Label next"] = priority
        if answer.result.experiment.target.row_names is not None:
            self._keys["Name"] = answer.rows
        hints = {
            "Confidence": "It orders the rows well, but runs high under a large shift",
            "Label next": "The rows whose labels would help most, from 1",
        }
        self.table = TextTable(tuple(self._keys), (), tuple(hints.get(title, "") for title in self._keys))
        self.endResetModel()

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._shown)

    def text(self, row: int, column: int) -> str:
        assert self._answer is not None
        title = self.table.header[column]
        value = self._keys[title][self._shown[row]]
        match title:
            case "Row":
                return str(value)
            case "Confidence":
                return f"{value:.0%}"
            case "Label next":
                return f"#{value:.0f}" if np.isfinite(value) else ""
            case "Name":
                return str(self._names()[value])
            case _:
                return "" if value == UNLABELLED else self._answer.classes.names[value]

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if not 0 <= column < len(self.table.header):
            return
        title = self.table.header[column]
        keys = self._keys[title][self._shown]
        places = np.argsort(np.asarray(self._names())[keys] if title == "Name" else keys, kind="stable")
        self.beginResetModel()
        self._shown = self._shown[places if order == Qt.SortOrder.AscendingOrder else places[::-1]]
        self.endResetModel()

    def _names(self) -> Any:
        return self._answer and self._answer.result.experiment.target.row_names


class TextTableView(QTableView):
    """Whole rows are selected, and columns fit their text up to a limit."""

    def __init__(self, model: TextModel) -> None:
        super().__init__()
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
        model.modelReset.connect(self._fit_columns)

    def _fit_columns(self) -> None:
        for column in range(self.header.count() - 1):
            wanted = max(self.sizeHintForColumn(column), self.header.sectionSizeHint(column)) + 10
            self.setColumnWidth(column, min(wanted, 40 * self.fontMetrics().averageCharWidth()))

"""Asking for new names."""

from collections import Counter
from collections.abc import Mapping

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QDialog, QDialogButtonBox, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from .._look import GAP, stack
from .._text import plain_label


class RenameDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, names: Mapping[str, str]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._old = list(names)
        self.table = QTableWidget(len(names), 2)
        self.table.setHorizontalHeaderLabels(["In the data", "Shown as"])
        across, down = self.table.horizontalHeader(), self.table.verticalHeader()
        assert across is not None and down is not None
        across.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        down.hide()
        for row, (old, new) in enumerate(names.items()):
            fixed = QTableWidgetItem(old)
            fixed.setFlags(Qt.ItemFlag.NoItemFlags)
            self.table.setItem(row, 0, fixed)
            self.table.setItem(row, 1, QTableWidgetItem(new))
        self.table.setCurrentCell(0, 1)
        self.problem = plain_label("The project keeps the names. Your files stay as they are.")
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(stack(self.table, self.problem, buttons, grow=0, gap=GAP))
        self.setContentsMargins(GAP, GAP, GAP, GAP)
        self.resize(460, min(520, 130 + 32 * len(names)))

    def names(self) -> dict[str, str]:
        """An empty one goes back to the name in the data."""
        items = (self.table.item(row, 1) for row in range(len(self._old)))
        return {
            old: (item.text().strip() if item else "") or old
            for old, item in zip(self._old, items, strict=True)
        }

    def accept(self) -> None:
        self.table.setCurrentCell(-1, -1)  # takes what is still being typed
        if twice := [name for name, count in Counter(self.names().values()).items() if count > 1]:
            self.problem.setText(f"Two have the name {twice[0]}. Give each its own.")
        else:
            super().accept()


def ask_names(parent: QWidget, title: str, names: Mapping[str, str]) -> dict[str, str] | None:
    """The new name for each key, or None if the user declines."""
    dialog = RenameDialog(parent, title, names)
    answer = dialog.names() if dialog.exec() else None
    dialog.deleteLater()
    return answer

"""The dialog that shows how a file is read."""

from pathlib import Path

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from ...solvers._data.options import ReadOptions
from ...solvers._data.report import Reading
from .._text import plain_label


class ImportPreview(QDialog):
    chosen = pyqtSignal(object, object)

    def __init__(
        self, path: Path, options: ReadOptions, parent: QWidget | None, *, reading: Reading | None = None
    ) -> None:
        super().__init__(parent)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(plain_label(f"{path.name}: {reading.layouts if reading else options}"))
        layout.addWidget(buttons)

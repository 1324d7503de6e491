"""The dialog that shapes a benchmark's LaTeX table."""

from collections.abc import Mapping

from PyQt6.QtGui import QFontDatabase, QGuiApplication
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from ....solvers._benchmark import TABLE_ROWS, TABLE_WIDTHS, TableStyle, Tally, latex, write_text
from ....solvers._core import ShiftlensError
from ..._exports import ask_where, writer


class LatexDialog(QDialog):
    def __init__(self, parent: QWidget, tally: Tally) -> None:
        super().__init__(parent)
        self.setWindowTitle("Table as LaTeX")
        self._tally = tally
        self.rows, self.fit = _choice(TABLE_ROWS), _choice(TABLE_WIDTHS)
        self.fit.setToolTip("Columns that do not fit this width go on in a block below")
        self.caption, self.label = QLineEdit(), QLineEdit()
        self.caption.setPlaceholderText("Your words, before those on what the figures are")
        self.label.setPlaceholderText(f"tab:{tally.study.protocol.name}")
        self.paper = QCheckBox("Show the paper's figures")
        self.paper.setEnabled(any(cell.paper is not None for row in tally.table().cells for cell in row))
        self.paper.setChecked(self.paper.isEnabled())
        self.code = QPlainTextEdit()
        self.code.setReadOnly(True)
        self.code.setAccessibleName("LaTeX code")
        self.code.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.code.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy_button, self.save_button = QPushButton("Copy"), QPushButton("Save…")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        for button, action in ((self.copy_button, self._copy), (self.save_button, self._save)):
            buttons.addButton(button, QDialogButtonBox.ButtonRole.ActionRole)
            button.clicked.connect(action)
        buttons.rejected.connect(self.reject)

        form = QFormLayout(self)
        for text, field in (
            ("Rows", self.rows),
            ("Width", self.fit),
            ("Caption", self.caption),
            ("Label", self.label),
        ):
            form.addRow(text, field)
        for part in (self.paper, self.code, buttons):
            form.addRow(part)
        for edited in (
            self.rows.currentIndexChanged,
            self.fit.currentIndexChanged,
            self.caption.textChanged,
            self.label.textChanged,
            self.paper.toggled,
        ):
            edited.connect(self._write_code)
        self._write_code()
        self.resize(self.fontMetrics().horizontalAdvance("0" * 90), 30 * self.fontMetrics().lineSpacing())

    def _write_code(self) -> None:
        choices = self.rows.currentData(), self.fit.currentData(), self.paper.isChecked()
        try:
            text, valid = (
                latex(self._tally, TableStyle(*choices, self.caption.text(), self.label.text())),
                True,
            )
        except ShiftlensError as error:
            text, valid = str(error), False
        self.code.setPlainText(text)
        for button in (self.copy_button, self.save_button):
            button.setEnabled(valid)

    def _copy(self) -> None:
        if clipboard := QGuiApplication.clipboard():
            clipboard.setText(self.code.toPlainText())
        self.accept()

    def _save(self) -> None:
        text = self.code.toPlainText()
        if path := ask_where(self, "Export", self._tally.study.protocol.name, {".tex": "LaTeX"}):
            writer().write(path, lambda path: write_text(path, text))
            self.accept()


def _choice(options: Mapping[str, str]) -> QComboBox:
    box = QComboBox()
    for value, text in options.items():
        box.addItem(text, value)
    return box

"""Choosing what to export, with a preview of the very file that would be written."""

import csv
import tempfile
import zipfile
from collections.abc import Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QBuffer, QRectF, QSize, QSizeF, Qt
from PyQt6.QtGui import QMovie, QPainter, QPaintEvent
from PyQt6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QPushButton,
    QStackedWidget,
    QTableWidget,
    QTableWidgetItem,
    QTextBrowser,
    QWidget,
)

from ...solvers._core import counted, describe
from .._look import GAP, stack, styled
from .._qt import signal
from .._text import ElidedLabel, plain_label
from .._worker import Worker

if TYPE_CHECKING:
    from .._exporter import Export

_ROWS, _COLUMNS = 50, 30
_Content = bytes | str | list[list[str]]
"""A picture, a web page or a table."""


class _Picture(QWidget):
    """A still or an animation, fitted to the room."""

    def __init__(self) -> None:
        super().__init__()
        self.movie: QMovie | None = None
        self.setAccessibleName("Preview")

    def show_bytes(self, content: bytes) -> None:
        if self.movie is not None:
            self.movie.deleteLater()
        self.movie = QMovie(self)
        buffer = QBuffer(self.movie)
        buffer.setData(content)
        self.movie.setDevice(buffer)
        self.movie.frameChanged.connect(lambda _: self.update())
        self.movie.start()

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        if self.movie is not None and not (image := self.movie.currentImage()).isNull():
            ratio, smooth = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
            image = image.scaled(self.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio, smooth)
            area = QRectF(self.rect().toRectF().topLeft(), QSizeF(image.size()) / ratio)
            area.moveCenter(QRectF(self.rect()).center())
            QPainter(self).drawImage(area, image)


class ExportDialog(QDialog):
    chosen = signal(object)
    """The Export, once the dialog has closed."""

    def __init__(self, exports: Mapping[str, "Export"], worker: Worker, parent: QWidget) -> None:
        super().__init__(parent)
        self.exports, self._worker = exports, worker
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.list, self.about = QListWidget(), styled(ElidedLabel(), muted=True)
        self.list.setAccessibleName("What to export")
        self.list.addItems(export.title for export in exports.values())
        self.list.setSpacing(2)
        self.list.setFixedWidth(self.list.sizeHintForColumn(0) + 32)
        self.hint, self.picture, self.table, self.page = (
            plain_label(),
            _Picture(),
            QTableWidget(),
            QTextBrowser(),
        )
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.page.setOpenLinks(False)
        self.previews = QStackedWidget()
        for widget in (self.hint, self.picture, self.table, self.page):
            widget.setAccessibleName("Preview")
            self.previews.addWidget(widget)
        buttons, self.make = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel), QPushButton("Preview")
        self.save = QPushButton("Export…")
        buttons.addButton(self.make, QDialogButtonBox.ButtonRole.ActionRole)
        buttons.addButton(self.save, QDialogButtonBox.ButtonRole.AcceptRole)
        self.save.setDefault(True)
        self.save.setEnabled(bool(exports))
        body = stack(self.list, self.previews, across=True, grow=1, gap=GAP)
        self.setLayout(stack(body, stack(self.about, buttons, across=True, grow=0), grow=0, gap=GAP))
        self.setContentsMargins(GAP, GAP, GAP, GAP)
        self.resize(QSize(980, 600).boundedTo(parent.size() * 0.94))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._finish)
        self.make.clicked.connect(self._preview)
        self.list.currentRowChanged.connect(self._select)
        self.list.itemDoubleClicked.connect(self.accept)
        self.list.setCurrentRow(0)

    def _current(self) -> "Export":
        return list(self.exports.values())[self.list.currentRow()]

    def _select(self) -> None:
        export = self._current()
        self._worker.abandon()
        self.about.setText(f"As {', '.join(f'{kind} ({suffix})' for suffix, kind in export.kinds.items())}")
        self.make.setVisible(export.is_slow)
        if export.is_slow:
            self._say("This one takes a while to make. Press Preview to see it first.")
        else:
            self._preview()

    def _preview(self) -> None:
        self._say("Making the preview…")
        work = partial(_written, self._current())
        self._worker.submit(work, self._show, on_error=lambda error: self._say(describe(error)))

    def _say(self, text: str) -> None:
        self.hint.setText(text)
        self.previews.setCurrentWidget(self.hint)

    def _show(self, content: _Content) -> None:
        if isinstance(content, bytes):
            self.picture.show_bytes(content)
            self.previews.setCurrentWidget(self.picture)
        elif isinstance(content, str):
            # Qt knows no max-width, and would show each figure at its size in print.
            self.page.setHtml(content.replace("<img ", f'<img width="{self.previews.width() - 50}" '))
            self.previews.setCurrentWidget(self.page)
        else:
            header, *rows = content
            self.table.clear()
            self.table.setColumnCount(len(header))
            self.table.setRowCount(len(rows))
            self.table.setHorizontalHeaderLabels(header)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells[: len(header)]):
                    self.table.setItem(row, column, QTableWidgetItem(cell))
            self.table.resizeColumnsToContents()
            self.previews.setCurrentWidget(self.table)

    def _finish(self, code: int) -> None:
        self._worker.abandon()
        if code == QDialog.DialogCode.Accepted:
            self.chosen.emit(self._current())


def _written(export: "Export", _: object) -> _Content:
    """The export is written to a scratch file, in the one of its formats that can be shown."""
    suffix = next(own for own in (".png", ".gif", ".csv", ".html", *export.kinds) if own in export.kinds)
    with tempfile.TemporaryDirectory(prefix="shiftlens-") as folder:
        export.write(path := Path(folder, f"preview{suffix}"))
        if suffix in (".png", ".gif"):
            return path.read_bytes()
        if suffix == ".html":
            return path.read_text("utf-8")
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                sizes = [
                    [Path(part.filename).stem, counted(part.file_size, "byte")] for part in archive.filelist
                ]
            return [["Array", "Size"], *sizes]
        with path.open(newline="", encoding="utf-8-sig", errors="replace") as stream:
            delimiter = max(",;\t|", key=stream.readline().count)  # the user's own table keeps its own
            stream.seek(0)
            return [row[:_COLUMNS] for row in islice(csv.reader(stream, delimiter=delimiter), _ROWS + 1)]

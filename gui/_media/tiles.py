"""One row as a picture or a passage, and how it is painted wherever it shows."""

from collections.abc import Callable
from dataclasses import dataclass

from PyQt6.QtCore import QPointF, QRectF, QSizeF, Qt
from PyQt6.QtGui import QPainter, QPalette, QTextLayout

from ...solvers._core import Media
from .thumbnails import Thumbnails

_MOST_CHARACTERS = 1500


@dataclass(frozen=True)
class Tile:
    media: Media
    row: int
    caption: str = ""

    @property
    def is_picture(self) -> bool:
        return self.media.kind == "image"

    def passage(self, most: int = _MOST_CHARACTERS) -> str:
        text = " ".join(self.media.text(self.row)[: 2 * most].split())
        return text if len(text) <= most else f"{text[:most].rstrip()}…"


TileOf = Callable[[int], Tile | None]
"""The tile of each point or entry, made only when it is to be shown."""


def paint_tile(
    painter: QPainter, area: QRectF, tile: Tile, thumbnails: Thumbnails, palette: QPalette
) -> QRectF:
    """The whole picture, or as much of the prose as fits. Returns the part of ``area`` that was used."""
    if not tile.is_picture:
        _paint_prose(painter, area, tile.passage())
        return area
    device = painter.device()
    side = max(area.width(), area.height()) * (device.devicePixelRatioF() if device else 1)
    pixmap = thumbnails.get(tile.media, tile.row, side)
    if pixmap is None or pixmap.isNull():
        painter.fillRect(area, palette.alternateBase())
        if pixmap is not None:
            painter.save()
            painter.setPen(palette.placeholderText().color())
            painter.drawText(
                area, int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextWordWrap), "no picture"
            )
            painter.restore()
        return area
    fitted = QRectF(
        area.topLeft(), QSizeF(pixmap.size()).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
    )
    fitted.moveCenter(area.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawPixmap(fitted, pixmap, QRectF(pixmap.rect()))
    return fitted


def _paint_prose(painter: QPainter, area: QRectF, text: str) -> None:
    """Whole lines only, with an ellipsis where the text goes on."""
    metrics = painter.fontMetrics()
    layout = QTextLayout(text, painter.font())
    layout.beginLayout()
    units = text.encode("utf-16-le", "replace")  # Qt counts in these
    count = max(1, int(area.height() // metrics.lineSpacing()))
    for number in range(count):
        if not (line := layout.createLine()).isValid():
            break
        line.setLineWidth(area.width())
        end = None if number == count - 1 else 2 * (line.textStart() + line.textLength())
        piece = units[2 * line.textStart() : end].decode("utf-16-le", "replace").rstrip()
        baseline = QPointF(area.left(), area.top() + number * metrics.lineSpacing() + metrics.ascent())
        painter.drawText(
            baseline, metrics.elidedText(piece, Qt.TextElideMode.ElideRight, int(area.width()) + 2)
        )
    layout.endLayout()

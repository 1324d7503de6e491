"""A tooltip with a row's picture or prose above its facts."""

from PyQt6.QtCore import QBuffer, QPoint, Qt
from PyQt6.QtWidgets import QToolTip, QWidget

from .._qt import Owned
from .._text import rich
from .thumbnails import Thumbnails
from .tiles import Tile

_SIDE = 128
_CHARACTERS = 300


class MediaTip(Owned):
    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self._owner = owner
        self._shown: tuple[QPoint, str, Tile | None] | None = None
        self.thumbnails = Thumbnails(self)
        self.thumbnails.arrived.connect(lambda: self._shown and self.show(*self._shown))

    def show(self, at: QPoint, facts: str, tile: Tile | None) -> None:
        """The facts show at once, and the picture joins them when it has been decoded."""
        self._shown = (at, facts, tile)
        QToolTip.showText(at, f"{self._head(tile)}<p style='white-space:pre'>{rich(facts)}</p>", self._owner)

    def hide(self) -> None:
        self._shown = None
        QToolTip.hideText()

    def _head(self, tile: Tile | None) -> str:
        if tile is None:
            return ""
        if not tile.is_picture:
            return f"<table width=300><tr><td><i>{rich(tile.passage(_CHARACTERS))}</i></td></tr></table>"
        scale = self._owner.devicePixelRatioF()
        pixmap = self.thumbnails.get(tile.media, tile.row, _SIDE * scale)
        if pixmap is None or pixmap.isNull():
            return ""
        buffer = QBuffer()
        pixmap.save(buffer, "BMP")
        size = pixmap.size().scaled(_SIDE, _SIDE, Qt.AspectRatioMode.KeepAspectRatio)
        source = f"data:image/bmp;base64,{buffer.data().toBase64().data().decode()}"
        return f"<img width={size.width()} height={size.height()} src='{source}'>"

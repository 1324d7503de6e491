"""Keeping users' text as text in widgets that would read it as markup."""

import html

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QLabel, QWidget


def rich(text: str) -> str:
    """``text`` for anything that renders HTML: tooltips, and pyqtgraph's titles and labels."""
    return f"<span>{html.escape(text).replace(chr(10), '<br>')}</span>"


def caption(text: str) -> str:
    """``text`` for a button, tab or menu entry, where & would mark a shortcut."""
    return text.replace("&", "&&")


def plain_label(text: str = "", parent: QWidget | None = None, *, wrap: bool = True) -> QLabel:
    label = QLabel(text, parent)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(wrap)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label

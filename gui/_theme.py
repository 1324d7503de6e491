"""Light and dark palettes on the Fusion style. Plots restyle themselves when the palette changes."""

from typing import Any

from PyQt6.QtCore import QModelIndex, Qt
from PyQt6.QtGui import QColor, QPalette
from PyQt6.QtWidgets import QApplication, QStyledItemDelegate

_Role = QPalette.ColorRole
THEMES = ("light", "dark")
_COLOURS = {
    (_Role.Window,): ("#f2f3f5", "#121417"),
    (_Role.Base, _Role.ToolTipBase): ("#ffffff", "#1d2025"),
    (_Role.AlternateBase,): ("#f5f7fa", "#24282e"),
    (_Role.Button,): ("#f7f8fa", "#353940"),
    (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText): ("#1c1f24", "#e4e6ea"),
    (_Role.PlaceholderText,): ("#646b75", "#9aa1ab"),
    (_Role.Highlight, _Role.Accent): ("#1b6fc0", "#3b82c9"),
    (_Role.Link,): ("#1b6fc0", "#74b4f5"),
    (_Role.HighlightedText,): ("#ffffff", "#ffffff"),
    (_Role.Midlight,): ("#dfe2e7", "#30343b"),
    (_Role.Mid,): ("#c3c7ce", "#4b515a"),
}
_CHECK_BOX = ("#ffffff", "#555b65")
_DISABLED = ("#9a9fa7", "#71777f")


def system_theme() -> str:
    hints = QApplication.styleHints()
    return "dark" if hints is not None and hints.colorScheme() == Qt.ColorScheme.Dark else "light"


def current_theme() -> str:
    return THEMES[QApplication.palette().color(_Role.Base).lightness() < 128]


def apply_theme(name: str) -> None:
    column = int(name == "dark")
    palette = QPalette(QColor(_COLOURS[(_Role.Button,)][column]), QColor(_COLOURS[(_Role.Window,)][column]))
    for roles, colours in _COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[column]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(_DISABLED[column]))
    style = QApplication.style()
    if style is None or style.name() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)
    palette.setColor(_Role.Base, QColor(_CHECK_BOX[column]))  # Fusion's own outline vanishes on a dark window
    QApplication.setPalette(palette, "QCheckBox")


class VisibleTicks(QStyledItemDelegate):
    """Gives an item's box the colour that the theme gives a check box."""

    def initStyleOption(self, option: Any, index: QModelIndex) -> None:
        super().initStyleOption(option, index)
        option.palette.setBrush(QPalette.ColorRole.Base, QApplication.palette("QCheckBox").base())

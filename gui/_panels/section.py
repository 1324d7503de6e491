"""A titled part of the side bar that can be folded away."""

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtWidgets import QToolButton, QVBoxLayout, QWidget

from .._look import stack, styled


class Section(QWidget):
    def __init__(self, title: str, *contents: QWidget, folded: bool = False) -> None:
        super().__init__()
        self.header = QToolButton()
        self.header.setText(title if folded else title.upper())
        self.header.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.header.setAutoRaise(True)
        styled(self.header, scale=1 if folded else 0.88, bold=not folded).setIconSize(QSize(9, 9))
        self._contents = contents
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        self.top = stack(self.header, across=True, gap=8)
        """The header's row."""
        self.top.addStretch(1)
        column.addLayout(self.top)
        for widget in contents:
            column.addWidget(widget)
        self.fold(folded)
        self.header.clicked.connect(lambda: self.fold(not self._folded))

    def fold(self, folded: bool) -> None:
        self._folded = folded
        self.header.setArrowType(Qt.ArrowType.RightArrow if folded else Qt.ArrowType.DownArrow)
        for widget in self._contents:
            widget.setHidden(folded)

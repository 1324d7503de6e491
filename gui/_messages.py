"""Telling the user: a banner that interrupts nothing, and the few questions that must be answered."""

from collections.abc import Callable, Mapping

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent
from PyQt6.QtWidgets import QHBoxLayout, QMessageBox, QPushButton, QVBoxLayout, QWidget

from ._look import LinkButton
from ._text import ElidedLabel, caption

_MOST_SHOWN = 2
_OF_THE_PROGRAM = ("recovery", "plug-in")
"""The topics that outlive a project."""


class Message(QWidget):
    def __init__(self, text: str, actions: Mapping[str, Callable[[], object]], error: bool) -> None:
        super().__init__()
        self._tint = QColor(215, 60, 40, 60) if error else QColor(230, 159, 0, 60)
        self.text = text
        self.label, self.waiting = ElidedLabel(text, lines=3), LinkButton(tip="Show the next message")
        self.buttons = {name: QPushButton(caption(name)) for name in (*actions, "Dismiss")}
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 3, 4, 3)
        row.addWidget(self.label, 1)
        row.addWidget(self.waiting)
        for button in self.buttons.values():
            row.addWidget(button)

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        QPainter(self).fillRect(self.rect(), self._tint)


class Banner(QWidget):
    """One message for each topic, until it is dismissed or withdrawn. Beyond two, the older ones wait."""

    def __init__(self) -> None:
        super().__init__()
        self.messages: dict[str, Message] = {}
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(1)

    def tell(
        self,
        topic: str,
        text: str,
        actions: Mapping[str, Callable[[], object]] | None = None,
        *,
        error: bool = True,
    ) -> None:
        for old in [topic, *(other for other, message in self.messages.items() if message.text == text)]:
            self.withdraw(old)
        message = self.messages[topic] = Message(text, actions or {}, error)
        for name, button in message.buttons.items():
            button.clicked.connect(lambda: self.withdraw(topic))
            if actions and name in actions:
                button.clicked.connect(lambda _, act=actions[name]: act())
        message.waiting.clicked.connect(self._show_next)
        self._column.addWidget(message)
        self._arrange()

    def clear(self) -> None:
        """Of all that was said about the project."""
        for topic in set(self.messages) - set(_OF_THE_PROGRAM):
            self.withdraw(topic)

    def withdraw(self, topic: str) -> None:
        if message := self.messages.pop(topic, None):
            message.hide()
            message.deleteLater()
            self._arrange()

    def _show_next(self) -> None:
        oldest = next(iter(self.messages))
        self.messages[oldest] = self.messages.pop(oldest)
        self._arrange()

    def _arrange(self) -> None:
        waiting = len(self.messages) - _MOST_SHOWN
        for place, message in enumerate(self.messages.values()):
            message.setVisible(place >= waiting)
            message.waiting.setText(f"{waiting} more ›")
            message.waiting.setVisible(0 < waiting == place)


def ask(parent: QWidget, text: str, *answers: str) -> str:
    """The answer that was chosen, or "" for Cancel. The first is the default."""
    box = QMessageBox(QMessageBox.Icon.Question, "Shiftlens", text, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = {answer: box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers}
    box.setDefaultButton(buttons[answers[0]])
    box.exec()
    box.deleteLater()
    return next((answer for answer, button in buttons.items() if button is box.clickedButton()), "")

"""Telling the user: a banner that interrupts nothing, and the few questions that must be answered."""

from collections.abc import Callable, Mapping

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent
from PyQt6.QtWidgets import QHBoxLayout, QMessageBox, QPushButton, QVBoxLayout, QWidget

from ._text import caption, plain_label

_MOST_MESSAGES = 3


class Message(QWidget):
    def __init__(self, text: str, actions: Mapping[str, Callable[[], object]], error: bool) -> None:
        super().__init__()
        self._tint = QColor(215, 60, 40, 60) if error else QColor(230, 159, 0, 60)
        self.label = plain_label(text if len(text) <= 700 else f"{text[:700]}…")
        self.buttons = {name: QPushButton(caption(name)) for name in (*actions, "Dismiss")}
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 3, 4, 3)
        row.addWidget(self.label, 1)
        for button in self.buttons.values():
            row.addWidget(button)

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        QPainter(self).fillRect(self.rect(), self._tint)


class Banner(QWidget):
    """One message for each topic, until it is dismissed or withdrawn."""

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
        for old in [topic, *list(self.messages)[: 1 - _MOST_MESSAGES]]:
            self.withdraw(old)
        message = self.messages[topic] = Message(text, actions or {}, error)
        for name, button in message.buttons.items():
            button.clicked.connect(lambda: self.withdraw(topic))
            if actions and name in actions:
                button.clicked.connect(lambda _, act=actions[name]: act())
        self._column.addWidget(message)

    def withdraw(self, topic: str) -> None:
        if message := self.messages.pop(topic, None):
            message.hide()
            message.deleteLater()


def ask(parent: QWidget, text: str, *answers: str) -> str:
    """The answer that was chosen, or "" for Cancel. The first is the default."""
    box = QMessageBox(QMessageBox.Icon.Question, "Shiftlens", text, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = {answer: box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers}
    box.setDefaultButton(buttons[answers[0]])
    box.exec()
    box.deleteLater()
    return next((answer for answer, button in buttons.items() if button is box.clickedButton()), "")

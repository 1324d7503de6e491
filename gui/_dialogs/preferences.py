"""Preferences: what the caches hold, with a button to clear each."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QPushButton, QVBoxLayout, QWidget

from ...solvers._core import user_folder
from ...solvers._encoders import CACHES, CacheUse, cache_uses, clear_cache
from .._look import GAP, styled
from .._text import plain_label
from .._worker import Worker

_ABOUT = (
    "What is cleared is made or downloaded again when it is needed. Your own files and projects are not "
    "touched. A cache that passes its limit loses its oldest entries."
)


class Preferences(QDialog):
    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Preferences")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._worker = Worker(self)
        self.sizes = {name: plain_label("Measuring…", wrap=False) for name in CACHES}
        self.buttons = {name: QPushButton("Clear") for name in CACHES}
        grid = QGridLayout()
        grid.setHorizontalSpacing(3 * GAP)
        grid.setColumnStretch(0, 1)
        for row, (name, holds) in enumerate(CACHES.items()):
            button = self.buttons[name]
            button.setAccessibleName(f"Clear: {holds}")
            button.setAutoDefault(False)
            button.clicked.connect(partial(self._measure, name))
            grid.addWidget(plain_label(holds, wrap=False), row, 0)
            grid.addWidget(self.sizes[name], row, 1, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(button, row, 2)
        where = f"The encoders are in Hugging Face's cache, and the rest in {user_folder('cache')}."
        self.message = styled(plain_label(f"{_ABOUT} {where}"), muted=True)
        closing = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        closing.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(styled(plain_label("Caches"), bold=True))
        layout.addLayout(grid)
        layout.addWidget(self.message, 1)
        layout.addWidget(closing)
        self.setMinimumWidth(560)
        self._worker.failed.connect(self.message.setText)
        self._worker.failed.connect(lambda _: self._enable(True))
        self._measure()

    def _measure(self, cleared: str = "") -> None:
        def work(_: object) -> list[CacheUse]:
            if cleared:
                clear_cache(cleared)
            return cache_uses()

        self._enable(False)
        self._worker.submit(work, self._show)

    def _enable(self, is_enabled: bool) -> None:
        for button in self.buttons.values():
            button.setEnabled(is_enabled)

    def _show(self, uses: list[CacheUse]) -> None:
        for use in uses:
            self.sizes[use.name].setText(use.size)
            self.buttons[use.name].setEnabled(use.bytes > 0)

    def done(self, a0: int) -> None:
        self._worker.shut_down()
        super().done(a0)

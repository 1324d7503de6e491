"""The status bar: what the workers are doing."""

from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QProgressBar, QStatusBar

from ..solvers._core import Update
from ._qt import signal
from ._text import ElidedLabel
from ._time_left import ProgressWords
from ._worker import Worker


class StatusBar(QStatusBar):
    busy_changed = signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.workers: list[Worker] = []
        self._resting_text = ""
        self._words = ProgressWords()
        self.text = ElidedLabel()
        self.bar = QProgressBar()
        self.bar.setFixedSize(180, self.fontMetrics().height())
        self.bar.setTextVisible(False)
        self.addWidget(self.text, 1)
        self.addPermanentWidget(self.bar)
        self.bar.hide()
        # Work that ends at once shows no progress, which would only flicker and slow it down.
        self._patience = QTimer(self)
        self._patience.setSingleShot(True)
        self._patience.setInterval(150)
        self._patience.timeout.connect(self.bar.show)

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self.workers)

    def watch(self, worker: Worker) -> None:
        self.workers.append(worker)
        worker.progressed.connect(self._show_progress)
        worker.busy_changed.connect(self._refresh)
        worker.stopped.connect(lambda: self.say("Stopped"))

    def say(self, text: str) -> None:
        """Show ``text`` now, and again whenever no worker is reporting."""
        self._resting_text = text
        self.text.setText(text)

    def stop_all(self) -> None:
        for worker in self.workers:
            worker.stop()

    def _show_progress(self, update: Update) -> None:
        if self._patience.isActive():
            return
        self.text.setText(self._words(update))
        self.bar.setRange(0, 1000 if update.total else 0)
        self.bar.setValue(int(1000 * update.done / (update.total or 1)))

    def _refresh(self) -> None:
        if self.busy and self.bar.isHidden() and not self._patience.isActive():
            self._patience.start()
        if not self.busy:
            self._patience.stop()
            self.bar.hide()
            self.bar.setRange(0, 0)
            self.text.setText(self._resting_text)
        self.busy_changed.emit(self.busy)

"""The dialog that shows how a file is read, asks what no rule can settle, and lets the user change it all."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from ...solvers._core import Domain, Progress, Update, describe
from ...solvers._encoders import Offer, offers
from ...solvers._reading import Contents, GapsOverTime, NeedsChoice, Reading, ReadOptions, is_awaiting
from .._media.gallery import Gallery
from .._qt import signal
from .._text import caption, plain_label
from .._worker import Worker
from .import_form import ImportForm
from .import_media import show_sample
from .import_tables import TextTable, show_domains, show_first_rows

_MOST_ANSWER_BUTTONS = 6
_LONGEST_QUESTION = 400

_Attempt = tuple[Reading | Exception | None, Contents, list[Offer], ReadOptions]


def _attempt(
    path: Path, options: ReadOptions, others: Sequence[Domain], task: str, progress: Progress
) -> _Attempt:
    from ...solvers._reading import try_reading_beside  # in the worker, so the dialog opens at once

    outcome, contents, held = try_reading_beside(path, options, progress, others, task)
    domains = outcome.domains if isinstance(outcome, Reading) else ()
    media = [domain.provenance.media for domain in domains if domain.provenance.media]
    return outcome, contents, offers(media) if media else [], held


class ImportPreview(QDialog):
    chosen = signal(object, object)
    """On OK: the ReadOptions, and the Reading that they gave."""
    is_alone = False
    """No other file is open, or about to be."""

    def __init__(
        self,
        path: Path,
        options: ReadOptions,
        parent: QWidget | None,
        *,
        reading: Reading | None = None,
        others: Sequence[Domain] = (),
        task: str = "auto",
    ) -> None:
        """``reading`` is what ``options`` gave, where that is known; otherwise the file is read.

        ``others`` are the domains of other open files, whose label column it may have to share.
        """
        super().__init__(parent)
        self._path, self._others, self._task = path, others, task
        self._options = self._held = options
        self._reading: Reading | None = None
        self._worker = Worker(self)
        self.form = ImportForm(path)
        self.question = plain_label()
        self.answers: list[QPushButton] = []
        self.domains = TextTable("Domains")
        self.first_rows = TextTable("First rows")
        self.sample = Gallery()
        self.sample.setAccessibleName("Some of the rows")
        self._titles: dict[QWidget, QWidget] = {}
        self.notes = QPlainTextEdit()
        self._banner = QFrame()
        self._answer_row = QHBoxLayout()
        self._bar = QProgressBar()
        self._buttons = QDialogButtonBox()
        self.ok = QPushButton("OK")
        self._lay_out()
        self.form.changed.connect(self._read)
        self._worker.progressed.connect(self._show_progress)
        self._worker.busy_changed.connect(self._bar.setVisible)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self._show((reading, reading.contents if reading else Contents(), [], options))
        if reading is None:
            self._read(options)

    def _lay_out(self) -> None:
        self.setWindowTitle(f"How {self._path.name} is read")
        screen = self.screen()
        self.resize(QSize(1160, 700).boundedTo(0.92 * screen.availableSize() if screen else QSize(1160, 700)))
        self._banner.setFrameShape(QFrame.Shape.StyledPanel)
        font = self.question.font()
        font.setBold(True)
        self.question.setFont(font)
        banner = QVBoxLayout(self._banner)
        banner.addWidget(self.question)
        banner.addLayout(self._answer_row)
        self._answer_row.addStretch()
        self.notes.setReadOnly(True)
        self.notes.setAccessibleName("Notes")
        self.notes.setTabChangesFocus(True)
        results = QVBoxLayout()
        for widget, stretch in ((self.domains, 3), (self.first_rows, 7), (self.sample, 7), (self.notes, 2)):
            self._titles[widget] = plain_label(widget.accessibleName())
            results.addWidget(self._titles[widget])
            results.addWidget(widget, stretch)
            widget.setMinimumHeight(56)
        self._bar.hide()
        self._buttons.addButton(self.ok, QDialogButtonBox.ButtonRole.AcceptRole)
        cancel = QPushButton("Cancel")
        cancel.setAutoDefault(False)  # or Enter would cancel, once OK had been disabled
        self._buttons.addButton(cancel, QDialogButtonBox.ButtonRole.RejectRole)
        self.ok.setDefault(True)
        grid = QGridLayout(self)
        grid.addWidget(self._banner, 0, 0, 1, 2)
        scroll = QScrollArea()  # the form is taller than a small screen
        scroll.setWidget(self.form)
        scroll.setWidgetResizable(True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setMinimumWidth(self.form.minimumSizeHint().width() + 20)
        grid.addWidget(scroll, 1, 0)
        grid.addLayout(results, 1, 1)
        grid.addWidget(self._bar, 2, 0)
        grid.addWidget(self._buttons, 2, 1)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(1, 1)

    def _read(self, options: ReadOptions) -> None:
        self._options, self._reading = options, None
        self.ok.setEnabled(False)
        self._bar.setRange(0, 0)
        path = self._path
        self._worker.submit(
            lambda progress: _attempt(path, options, self._others, self._task, progress),
            self._show,
            on_error=lambda error: self._show((error, Contents(), [], options)),
        )

    def _show_progress(self, update: Update) -> None:
        self._bar.setRange(0, 100 if update.total else 0)  # counts of bytes overflow a progress bar
        self._bar.setValue(100 * update.done // max(update.total, 1))

    def _show(self, attempt: _Attempt) -> None:
        outcome, contents, encoders, self._held = attempt
        if isinstance(outcome, GapsOverTime) and self.is_alone:
            self._read(replace(self._options, missing="impute"))
            return
        reading = self._reading = outcome if isinstance(outcome, Reading) else None
        self.ok.setEnabled(reading is not None)
        self.form.show_state(self._options, contents, reading.layouts[0] if reading else None)
        is_encoded = reading is not None and any(map(is_awaiting, reading.domains))
        self.form.show_media(contents, encoders, is_encoded=is_encoded)
        show_sample(self.sample, reading.domains if reading else ())
        has_sample = self.sample.count() > 0
        for widget, is_shown in (
            (self.sample, has_sample),
            (self.first_rows, bool(contents.first_rows) or not has_sample),
        ):
            widget.setVisible(is_shown)
            self._titles[widget].setVisible(is_shown)
        show_domains(self.domains, reading)
        show_first_rows(self.first_rows, contents, is_settled=reading is not None)
        notes = [*reading.notes, *(f"Skipped: {why}" for _, why in reading.skipped)] if reading else []
        self.notes.setPlainText("\n".join(notes))
        self.notes.setPlaceholderText("None." if reading else "")
        self._ask(outcome if isinstance(outcome, Exception) else None)

    def _ask(self, error: Exception | None) -> None:
        while self.answers:
            button = self.answers.pop()
            button.hide()
            button.deleteLater()
        self._banner.setVisible(error is not None)
        text = error.question if isinstance(error, NeedsChoice) else describe(error) if error else ""
        self.question.setText(text if len(text) <= _LONGEST_QUESTION else text[:_LONGEST_QUESTION] + "…")
        if isinstance(error, NeedsChoice):  # the form offers every answer, so a long list may be cut
            for answer, value in list(error.answers.items())[:_MOST_ANSWER_BUTTONS]:
                self._add_answer(answer, replace(self._options, **{error.option: value}))

    def _add_answer(self, answer: str, options: ReadOptions) -> None:
        button = QPushButton(caption(answer if len(answer) <= 30 else answer[:29] + "…"))
        button.setAutoDefault(False)
        button.clicked.connect(lambda: self._read(options))
        self._answer_row.insertWidget(len(self.answers), button)
        self.answers.append(button)

    def accept(self) -> None:
        reading = self._reading
        if reading is not None:
            super().accept()
            self.chosen.emit(self._held, reading)

    def done(self, a0: int) -> None:
        self._reading = None
        super().done(a0)
        self._worker.shut_down()

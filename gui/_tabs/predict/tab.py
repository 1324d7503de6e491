"""One button for the best predictions, and the reasons for them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QPalette
from PyQt6.QtWidgets import QCheckBox, QHBoxLayout, QPushButton, QStackedLayout, QVBoxLayout

from ....solvers._core import TABLE_KINDS, Domain, labelled
from ....solvers._pipeline import Experiment, Settings
from ....solvers._present import export_answer
from ....solvers._recommend import Answer, search
from ..._context import Context
from ..._exports import ask_where, writer
from ..._text import ElidedLabel, plain_label
from ..._workspace import Workspace
from ..base import Tab
from .pages import AnswerPages

_NO_DOMAINS = "Open a labelled source and a target, then press Recommend."
_READY = (
    "Press Recommend to label the target. It measures the shift, tries several methods, "
    "and chooses one without the target's labels."
)
_OUTDATED = "The domains have changed since the last answer. Press Recommend for a new one."


def _rows_left_out(experiment: Experiment) -> dict[Domain, frozenset[int]]:
    excluded = experiment.excluded or [frozenset[int]()] * len(experiment.domains)
    return dict(zip(experiment.domains, excluded, strict=True))


class PredictTab(Tab):
    key, title = "predict", "Predict"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        worker = self.worker
        self._experiment: Experiment | None = None
        self._asked: Experiment | None = None
        self._ending = ""
        self.answer: Answer | None = None

        self.run_button, self.stop_button = QPushButton("Recommend"), QPushButton("Stop")
        self.stop_button.setToolTip("Stop, and keep the best answer so far")
        self.use_labels = QCheckBox()
        self.use_labels.setToolTip("Otherwise the target's labels serve for scoring only")
        self.status = ElidedLabel()
        self.export_button = QPushButton("Export predictions…")
        self.pages = AnswerPages()
        self.hint = plain_label()
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setForegroundRole(QPalette.ColorRole.PlaceholderText)

        bar = QHBoxLayout()
        for control in (self.run_button, self.stop_button, self.use_labels, self.status, self.export_button):
            bar.addWidget(control, int(control is self.status))
        self._stack = QStackedLayout()
        self._stack.addWidget(self.hint)
        self._stack.addWidget(self.pages)
        column = QVBoxLayout(self)
        column.addLayout(bar)
        column.addLayout(self._stack, 1)

        self.run_button.clicked.connect(self.start)
        self.stop_button.clicked.connect(worker.stop)
        self.export_button.clicked.connect(self._export)
        self.pages.open_requested.connect(self._open_in_adapt)
        worker.busy_changed.connect(self._refresh)
        worker.progressed.connect(lambda update: self.status.setText(f"{update.stage}…"))
        worker.stopped.connect(lambda: self._end("Stopped."))
        worker.failed.connect(self._end)
        self._offer_labels(None)
        self._refresh()

    def set_context(self, context: Context) -> None:
        earlier, self._experiment = self._experiment, context.experiment
        self._offer_labels(earlier)
        if self.worker.busy and not self._is_current():
            self.worker.stop()
        self._refresh()

    def start(self) -> None:
        if self._experiment is None:
            return
        settings = self._experiment.settings
        allowed = (settings.target_per_class or "all") if self.use_labels.isChecked() else 0
        asked = self._asked = replace(self._experiment, settings=replace(settings, target_per_class=allowed))
        self.answer, self._ending = None, ""
        self.worker.submit(lambda progress: search(asked, progress), self._show, on_details=self._show_newest)
        self._refresh()

    def _offer_labels(self, earlier: Experiment | None) -> None:
        """The box follows the Adapt tab's use of target labels whenever that, or the target, changes."""
        now = self._experiment
        count = 0 if now is None else now.settings.target_per_class
        some = f"{count} target labels a class" if count not in (0, "all") else "the target's labels"
        self.use_labels.setText(f"Learn from {some}")
        new_target = now is None or earlier is None or now.target is not earlier.target
        if new_target:
            self.use_labels.setEnabled(now is not None and bool(labelled(now.target).any()))
        if new_target or (earlier is not None and count != earlier.settings.target_per_class):
            self.use_labels.setChecked(bool(count) and self.use_labels.isEnabled())

    def _is_current(self) -> bool:
        """Whether the window holds what was asked about, or one of the answer's own sets of sources."""
        now, asked, answer = self._experiment, self._asked, self.answer
        if now is None or asked is None or now.target is not asked.target:
            return False
        own_sets = [] if answer is None else [set(answer.result.experiment.sources)]
        same_rows = _rows_left_out(now).items() <= _rows_left_out(asked).items()
        return same_rows and set(now.sources) in [set(asked.sources), *own_sets]

    def _show_newest(self, details: list[Any]) -> None:
        if answers := [detail for detail in details if isinstance(detail, Answer)]:
            self._show(answers[-1])

    def _show(self, answer: Answer) -> None:
        self.answer = answer
        self.pages.show_answer(answer)
        self._refresh()

    def _end(self, message: str) -> None:
        self._ending = message
        self._refresh()

    def _refresh(self) -> None:
        busy, current = self.worker.busy, self._is_current()
        shown = self.answer is not None and current
        self.run_button.setEnabled(self._experiment is not None and not busy)
        self.stop_button.setEnabled(busy)
        self.export_button.setEnabled(shown)
        self._stack.setCurrentWidget(self.pages if shown else self.hint)
        if not busy:
            self.status.setText(self._ending if shown else "")
        if self._experiment is None:
            self.hint.setText(_NO_DOMAINS)
        elif not current:
            self.hint.setText(_READY if self.answer is None else _OUTDATED)
        else:
            self.hint.setText("Measuring the shift…" if busy else f"{self._ending}\n\n{_READY}")

    def _open_in_adapt(self, settings: Settings, sources: Sequence[Domain]) -> None:
        self.workspace.adopt(settings, sources)
        self.workspace.tab_wanted.emit("adapt")

    def _export(self) -> None:
        answer = self.answer
        if answer is not None and (path := ask_where(self, "Export predictions", "predictions", TABLE_KINDS)):
            writer().write(path, lambda path: export_answer(answer, answer.result.experiment.target, path))

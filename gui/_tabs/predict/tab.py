"""One button for the best predictions; then labelling, checking and handing them over."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QMenu, QPushButton, QStackedWidget, QWidget

from ....solvers._core import counted
from ....solvers._recommend import (
    Answer,
    NumberAnswer,
    accuracy_verdict,
    audit,
    choice_line,
    goal_lines,
    warnings_of,
)
from ..._context import Context
from ..._look import GAP, Card, LinkButton, TonedLabel, stack, styled
from ..._text import ElidedLabel, plain_label
from ..._typed_labels import TypedLabels
from ..._workspace import Workspace
from ..base import Tab
from .adviser import Adviser
from .goal_bar import GoalBar
from .handover import Handover
from .pages import AnswerPages

_NO_DOMAINS = "Open a labelled source and a target, then press Recommend."
_READY = (
    "Press Recommend to predict the target. It tries several methods and averages those that suit the data, "
    "without the target's labels. Then you can label a few rows, check the accuracy and export a report."
)
_OUTDATED = (
    "Out of date: the domains or the task have changed since this answer. Press Recommend for a new one."
)


class PredictTab(Tab):
    key, title, shows_rows = "predict", "Predict", True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.adviser = adviser = Adviser(workspace, self.worker)
        self.handover, self._labels = Handover(workspace, adviser, self), TypedLabels(workspace)
        self.run_button, self.stop_button = QPushButton("Recommend"), QPushButton("Stop")
        self.stop_button.setToolTip("Stop, and keep the best answer so far")
        self.goal, self.status = GoalBar(adviser), styled(ElidedLabel(), muted=True)
        self.export_button = QPushButton("Export")
        self.export_menu = QMenu(self)
        self.export_button.setMenu(self.export_menu)
        self.figure, self.change = styled(ElidedLabel(), scale=1.9, bold=True), TonedLabel(badge=True)
        self.sentence, self.choice = ElidedLabel(lines=3), styled(ElidedLabel(lines=2), muted=True)
        self.warnings, self.standing = ElidedLabel(lines=3), TonedLabel()
        self.make_current = LinkButton(
            "Make this the current result", "Adapt and the File menu show and write that"
        )
        self.to_label, self.to_check = (
            LinkButton("Label rows ›", "A few labels improve the predictions"),
            LinkButton("Check accuracy ›", "Label random rows to learn how good the predictions are"),
        )
        self.pages, self.hint = AnswerPages(workspace, adviser), styled(plain_label(), muted=True)
        self._lay_out()
        self.run_button.clicked.connect(self.start)
        self.stop_button.clicked.connect(self.worker.stop)
        self.export_menu.aboutToShow.connect(self._offer_exports)
        self.make_current.clicked.connect(adviser.adopt)
        self.to_label.clicked.connect(lambda: self.pages.turn_to(self.pages.labelling))
        self.to_check.clicked.connect(lambda: self.pages.turn_to(self.pages.auditing))
        self.worker.progressed.connect(lambda update: self.status.setText(f"{update.stage}…"))
        for event in (adviser.changed, self.worker.busy_changed):
            event.connect(lambda *_: self._refresh())
        self._refresh()

    def _lay_out(self) -> None:
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setContentsMargins(60, 0, 60, 0)
        bar = stack(
            self.run_button,
            self.stop_button,
            self.goal,
            self.status,
            self.export_button,
            across=True,
            grow=3,
            gap=GAP,
        )
        top = stack(
            self.figure, self.change, QWidget(), self.to_label, self.to_check, across=True, grow=2, gap=14
        )
        standing = stack(self.standing, self.make_current, across=True, grow=0, gap=GAP)
        self._summary = QWidget()
        self._summary.setLayout(stack(top, self.sentence, self.choice, self.warnings, standing, gap=2))
        self._summary.setContentsMargins(4, 0, 4, 0)
        self._body = QStackedWidget()
        for page in (self.hint, self.pages):
            self._body.addWidget(page)
        self.setLayout(stack(Card(stack(bar, self._summary, gap=6)), Card(self._body, 4), grow=1, gap=GAP))

    def set_context(self, context: Context) -> None:
        self.goal.follow(context.experiment)
        self.adviser.follow()

    def start(self) -> None:
        self.adviser.start()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        adviser, answer, has_pair = self.adviser, self.adviser.answer, self._labels.target is not None
        self.run_button.setEnabled(has_pair and not adviser.searching)
        self.stop_button.setVisible(adviser.searching)
        self.export_button.setEnabled(has_pair)
        self.goal.refresh()
        if not self.worker.busy:
            self.status.setText(adviser.ending if answer else "")
        self._summary.setVisible(answer is not None)
        self._body.setCurrentWidget(self.hint if answer is None else self.pages)
        waiting = "Reading the domains…" if adviser.searching else f"{adviser.ending}\n\n{_READY}".strip()
        self.hint.setText(waiting if has_pair else _NO_DOMAINS)
        if answer is not None:
            self._show_summary(answer)
        self.pages.refresh()

    def _show_summary(self, answer: Answer) -> None:
        adviser, fresh = self.adviser, self.adviser.is_fresh
        checks = audit(answer, self._labels.typed(checks=True) if fresh else {})
        said = accuracy_verdict(answer, checks)
        self.figure.setText(said.figure)
        self.change.show_text(said.change, said.tone)
        self.sentence.setText(said.sentence + f" {checks}" * bool(said.change and checks.rows))
        self.choice.setText(" ".join([choice_line(answer), *goal_lines(answer)]))
        document, target = self.workspace.session.document, self._labels.target
        strays = 0 if target is None else document.stray_labels(document.used_slots[-1], target)
        lost = [f"{counted(strays, 'typed label')} no longer match a row, as the data has changed."] * bool(
            strays
        )
        self.warnings.setText(" ".join(f"⚠ {text}" for text in [*lost, *warnings_of(answer)]))
        elsewhere = fresh and not adviser.is_current and not self.worker.busy
        other = f"The current result is another: {document.settings.method_title}."
        self.standing.show_text(other * elsewhere if fresh else _OUTDATED, "even" if fresh else "loss")
        self.make_current.setVisible(elsewhere)
        for label in (self.change, self.warnings, self.standing):
            label.setVisible(bool(label.text()))
        for link in (self.to_label, self.to_check):
            link.setVisible(fresh)

    def _offer_exports(self) -> None:
        def of_shown(export: Callable[[], None]) -> None:
            self.adviser.adopt()
            export()

        adviser, handover = self.adviser, self.handover
        ready = adviser.is_settled and not self.worker.busy
        self.export_menu.clear()
        for text, export in (
            ("Report…", handover.report),
            ("Your table with the predictions…", handover.own_table),
            (
                "Predictions and intervals…"
                if isinstance(adviser.answer, NumberAnswer)
                else "Predictions and probabilities…",
                handover.predictions,
            ),
            ("Unusual-row scores of both sides…", handover.unusual),
            ("Model…", handover.model),
        ):
            if action := self.export_menu.addAction(text, partial(of_shown, export)):
                action.setEnabled(ready)
        self.export_menu.addSeparator()
        for command in handover.label_commands():
            if action := self.export_menu.addAction(command.text, command.act):
                action.setEnabled(command.enabled())

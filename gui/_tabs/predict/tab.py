"""The current result's predictions: whether to use them, then labelling, checking and handing them over."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QMenu, QPushButton, QStackedWidget, QWidget

from ....solvers._core import counted, silent
from ....solvers._pipeline import Result, Settings
from ....solvers._review import (
    Finding,
    audit,
    before_labelling,
    cautions,
    choice_line,
    estimated_shares,
    evidence,
    goal_lines,
    verdict,
)
from ....solvers._tasks import Tone
from ..._exporter import Exporter
from ..._look import GAP, Card, LinkButton, TonedLabel, stack, styled
from ..._runner import State
from ..._text import ElidedLabel, plain_label
from ..._typed_labels import TypedLabels
from ..._workspace import Workspace
from ..base import Tab
from .goal_bar import GoalBar
from .pages import ResultPages

_HINTS = {
    State.EMPTY: "Open a labelled source and a target, and their predictions appear here.",
    State.RUNNING: "Predicting…",
    State.CURRENT: "There are no predictions, as the sources have no labels.",
    State.OUT_OF_DATE: "The settings have changed. Press Run.",
    State.STOPPED: "The run was stopped. Press Run to start it again.",
    State.FAILED: "There is no result. See the message above, or undo.",
}
_TONES: dict[str, Tone] = {"use": "gain", "do not use": "loss", "unchecked": "even"}
_EXPORTS = ("report", "table", "corrected", "predictions", "unusual", "model")


class PredictTab(Tab):
    key, title, shows_rows = "predict", "Predict", True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._labels = TypedLabels(workspace)
        self.result: Result | None = None
        """The current one. While its successor is under way it stays, so that labelling can go on."""
        self._asked: object = None
        self.run_button = QPushButton("Recommend")
        self.run_button.setToolTip("Let Shiftlens choose the method")
        self.goal, self.status = GoalBar(workspace.session), styled(ElidedLabel(), muted=True)
        self.export_button, self.export_menu = QPushButton("Export"), QMenu(self)
        self.export_button.setMenu(self.export_menu)
        self.advice = styled(TonedLabel(), scale=1.6, bold=True)
        self.figure, self.change = styled(ElidedLabel(), scale=1.25, bold=True), TonedLabel(badge=True)
        self.subject = styled(ElidedLabel(), muted=True)
        self.sentence, self.choice = ElidedLabel(lines=3), styled(ElidedLabel(lines=2), muted=True)
        self.warnings = ElidedLabel(lines=3)
        self.to_label = LinkButton("Label rows ›", "A few labels improve the predictions")
        self.to_check = LinkButton(
            "Check accuracy ›", "Label random rows to learn how good the predictions are"
        )
        self.pages, self.hint = ResultPages(workspace), styled(plain_label(), muted=True)
        self._lay_out()
        self.run_button.clicked.connect(lambda: workspace.choose_method(Settings.method))
        self.to_label.clicked.connect(lambda: self.pages.turn_to(self.pages.labelling))
        self.to_check.clicked.connect(lambda: self.pages.turn_to(self.pages.auditing))
        for worker in (self.worker, workspace.runner.worker):
            worker.progressed.connect(lambda update: self.status.setText(f"{update.stage}…"))
            worker.busy_changed.connect(lambda _: self.status.setText(""))
        for event in (workspace.runner.state_changed, workspace.session.changed, self.pages.currentChanged):
            event.connect(lambda *_: self._refresh())

    def offer_exports(self, exporter: Exporter) -> None:
        def fill() -> None:
            self.export_menu.clear()
            exports = exporter.exports()
            for key in (key for key in _EXPORTS if key in exports):
                self.export_menu.addAction(f"{exports[key].title}…", partial(exporter.export, key))
            self.export_menu.addSeparator()
            for command in exporter.label_commands():
                if action := self.export_menu.addAction(command.text, command.act):
                    action.setEnabled(command.enabled())

        self.export_menu.aboutToShow.connect(fill)
        self.pages.sites.offer_exports(exporter)

    def _lay_out(self) -> None:
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setContentsMargins(60, 0, 60, 0)
        bar = stack(self.run_button, self.goal, self.status, self.export_button, across=True, grow=2, gap=GAP)
        top = stack(self.advice, self.to_label, self.to_check, across=True, grow=0, gap=14)
        scores = stack(self.figure, self.change, self.subject, across=True, grow=2, gap=10)
        self._summary = QWidget()
        self._summary.setLayout(stack(top, self.sentence, scores, self.choice, self.warnings, gap=2))
        self._summary.setContentsMargins(4, 0, 4, 0)
        self._body = QStackedWidget()
        for page in (self.hint, self.pages):
            self._body.addWidget(page)
        self.setLayout(
            stack(
                Card(stack(self._summary, bar, self.goal.mix_bars, gap=6)),
                Card(self._body, 4),
                grow=1,
                gap=GAP,
            )
        )

    def _refresh(self) -> None:
        runner, document, target = self.workspace.runner, self.workspace.session.document, self._labels.target
        result = runner.result or (self.result if runner.state is State.RUNNING else None)
        is_of_target = (
            result is not None
            and result.experiment.target is target
            and result.task is document.settings.task_kind
        )
        self.result = result = result if result and result.predictions and is_of_target else None
        if result is None:
            self.worker.abandon()
            self.pages.show_result(None)
        if not self.isVisible():
            return
        self.run_button.setVisible(target is not None and document.settings.method != Settings.method)
        self.export_button.setEnabled(target is not None)
        self.goal.refresh(result)
        self._summary.setVisible(result is not None)
        self._body.setCurrentWidget(self.hint if result is None else self.pages)
        self.hint.setText(_HINTS[runner.state])
        if result is not None:
            self._show_summary(result)
            self.pages.show_result(result)
            self._find(result)

    def _find(self, result: Result) -> None:
        """Work out, one after another, what the summary and the page in view still lack."""
        checked = (before_labelling,) if self._labels.typed(checks=True) else ()
        wanted: list[Finding] = [*self.pages.needs[:1], estimated_shares, *checked, *self.pages.needs]
        finding = next((each for each in wanted if not each.is_known(result)), None)
        if (
            finding is not None
            and self.workspace.runner.result is result
            and not (self.worker.busy and self._asked == (finding, result))
        ):
            self._asked = finding, result
            self.worker.submit(partial(finding, result), lambda _: self._refresh())

    def _show_summary(self, result: Result) -> None:
        checked = self._labels.typed(checks=True)
        said, checks = verdict(result, checked), audit(result, checked, None)
        assert said.advice is not None
        self.advice.show_text(said.advice.headline, _TONES[said.advice.kind])
        self.figure.setText(said.figure if said.is_scored else "")
        self.change.show_text(said.change, said.tone)
        self.subject.setText(said.subject if said.is_scored else "")
        audited = checks.in_short() if checks.rows == len(evidence(result, checked)) else str(checks)
        sentences = [
            said.advice.reason,
            audited if checked else "",
            *(said.sentences if said.is_scored else ()),
        ]
        self.sentence.setText(" ".join(filter(None, sentences)))
        self.choice.setText(" ".join([choice_line(result), *goal_lines(result)]))
        document, found = (
            self.workspace.session.document,
            cautions(result, silent) if estimated_shares.is_known(result) else list(result.warnings),
        )
        if strays := document.stray_labels(document.used_slots[-1], result.experiment.target):
            found.insert(
                0, f"{counted(strays, 'typed label')} no longer match a row, as the data has changed."
            )
        self.warnings.setText(" ".join(f"⚠ {text}" for text in found))
        for label in (self.figure, self.change, self.subject, self.warnings):
            label.setVisible(bool(label.text()))

"""The answer, in large type above the plots."""

from functools import partial

from PyQt6.QtWidgets import QWidget

from ....solvers._core import TaskInDoubt, counted
from ....solvers._pipeline import Settings
from ....solvers._review import Verdict, verdict
from ..._look import LinkButton, TonedLabel, stack, styled
from ..._runner import Runner, State
from ..._text import ElidedLabel
from ..._workspace import Workspace

_STATES = {
    State.EMPTY: "Mark a source and a target",
    State.RUNNING: "Running…",
    State.OUT_OF_DATE: "Out of date: press Run",
    State.STOPPED: "Stopped: press Run for a current result",
    State.FAILED: "The run failed, so there is no current result",
}


def standing(runner: Runner) -> str:
    scene = runner.finished_scene
    return verdict(scene.result).line if scene and scene.result else _STATES[runner.state]


class Headline(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.accuracy = styled(ElidedLabel(), scale=1.9, bold=True)
        self.change, self.subject = TonedLabel(badge=True), styled(ElidedLabel(), muted=True)
        self.sentences, self.notes = ElidedLabel(lines=2), ElidedLabel(lines=3)
        self.guide = styled(ElidedLabel(lines=2), muted=True)
        self.put_right = LinkButton(tip="Select the rows that are predicted better than before")
        self.put_wrong = LinkButton(tip="Select the rows that are predicted worse than before")
        self.recommend = LinkButton(
            "Let Recommend choose ›", "It tries several methods, and needs no target labels"
        )
        self.predict = LinkButton(
            "Check and export ›", "Label a few rows, measure the accuracy, and write a report"
        )
        links = stack(self.put_right, self.put_wrong, self.recommend, self.predict, across=True, gap=14)
        links.addStretch(1)
        top = stack(
            self.accuracy, self.change, stack(links, self.sentences, gap=0), across=True, grow=2, gap=14
        )
        self.setLayout(stack(top, self.subject, self.notes, self.guide, gap=2))
        self.setContentsMargins(6, 0, 6, 0)
        self.put_right.clicked.connect(partial(self._select, right=True))
        self.put_wrong.clicked.connect(partial(self._select, right=False))
        self.recommend.clicked.connect(lambda: workspace.choose_method(Settings.method))
        self.predict.clicked.connect(lambda: workspace.tab_wanted.emit("predict"))
        for event in (workspace.runner.state_changed, workspace.runner.scene_changed):
            event.connect(self._refresh)
        workspace.runner.failed.connect(self._failed)
        self._refresh()

    def _failed(self, error: Exception) -> None:
        if isinstance(error, TaskInDoubt):
            self.accuracy.setText("Numbers or classes? Choose above")

    def _select(self, _: object, *, right: bool) -> None:
        if scene := self._workspace.runner.finished_scene:
            self._workspace.selection.select(scene.samples.moved(right))

    def _refresh(self) -> None:
        runner, example = self._workspace.runner, self._workspace.session.document.example
        self.guide.setText(
            example.example.guide(self._workspace.session.document.settings.method) if example else ""
        )
        # The last answer stands while its successor is about to arrive, or a slider would make it flicker.
        scene = (
            runner.scene
            if runner.state in (State.CURRENT, State.RUNNING) and not runner.scene_is_stale
            else None
        )
        result = scene and scene.result
        session = self._workspace.session
        checked = (
            runner.scene_document.checks(session.data)
            if result and runner.scene_document == session.document
            else {}
        )
        said = verdict(result, checked) if result else Verdict(_STATES[runner.state], " ")
        if scene and runner.preview:
            said = Verdict(runner.preview.figure, "An estimate, while the exact result is solved", "preview")
        self.accuracy.setText(said.figure)
        self.change.show_text(said.change, said.tone)
        self.subject.setText(said.subject)
        self.sentences.setText(" ".join(said.sentences))
        self.notes.setText(
            " ".join([*(f"⚠ {text}" for text in result.warnings), *result.notes]) if result else ""
        )
        for label in (self.change, self.sentences, self.notes, self.guide):
            label.setVisible(bool(label.text()))
        for button, right in ((self.put_right, True), (self.put_wrong, False)):
            count = int(scene.samples.moved(right).sum()) if scene and result else 0
            button.setText(f"{counted(count, 'row')} {scene.samples.moves[right]}" if scene else "")
            button.setVisible(count > 0)
        is_recommended = session.document.settings.method == Settings.method
        self.recommend.setVisible(said.advice is not None and said.tone != "gain" and not is_recommended)
        self.predict.setVisible(said.advice is not None and is_recommended)

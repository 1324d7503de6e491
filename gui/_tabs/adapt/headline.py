"""The answer, in large type above the plots."""

from dataclasses import replace
from functools import partial

from PyQt6.QtCore import QSize, Qt, QTimer
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QApplication, QBoxLayout, QWidget

from ....solvers._core import TaskInDoubt, counted
from ....solvers._pipeline import Settings, flattery
from ....solvers._review import Verdict, verdict
from ....solvers._views import Moment, Scene
from ..._look import LinkButton, TonedLabel, stack, styled
from ..._runner import Runner, State
from ..._text import ElidedLabel
from ..._workspace import Workspace

_NOT_KEPT = "{} not kept, to save memory. Step from the iteration before to solve it again."
_STATES = {
    State.EMPTY: "Mark a source and a target",
    State.RUNNING: "Running…",
    State.OUT_OF_DATE: "Out of date: press Run",
    State.STOPPED: "Stopped: press Run for a current result",
    State.FAILED: "The run failed, so there is no current result",
}


def standing(runner: Runner) -> str:
    scene = runner.finished_scene
    if scene and scene.result:
        return verdict(scene.result).line
    return "Paused" if runner.is_paused else _STATES[runner.state]


def moment_verdict(runner: Runner, scene: Scene, moment: Moment) -> Verdict:
    """``scene`` is at ``moment``, which is not the result."""
    where, frame = moment.title, moment.frame
    if runner.is_paused or runner.state is State.STOPPED:
        where = f"{'Paused' if runner.is_paused else 'Stopped'}. {where}"
    if scene.result is not None and scene.result.predictions is not None:
        said = verdict(scene.result)
        is_whole = frame is None or frame.snapshot is not None
        rest = "Everything on screen is of this moment." if is_whole else _NOT_KEPT.format("Its Z and E were")
        return replace(said, sentences=(f"{where}. {rest}",), advice=None)
    if frame is None or frame.snapshot is not None:
        scoring = scene.scoring
        is_due = scoring.is_possible and (scoring.result is None or moment.key not in scoring.found)
        return Verdict("Scoring…" if is_due else "No predictions", " ", sentences=(f"{where}.",))
    is_told = _tells_rows(scene)
    rest = _NOT_KEPT.format("All but its points were") if is_told else "The method reports no rows to score."
    return Verdict("Not kept" if is_told else "Not scored", " ", sentences=(f"{where}. {rest}",))


def _tells_rows(scene: Scene) -> bool:
    """Whether the method's iterations can be scored and kept."""
    return any(frame.snapshot for frame in scene.frames) or scene.workings is not None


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
        self.keep = LinkButton("Keep this iteration", "Make it the result, which saves, exports and replays")
        self.finish = LinkButton("Run to the end", "Let go of the kept iteration")
        self._release = QTimer(self)
        self._release.setSingleShot(True)
        self._release.setInterval(300)
        self._release.timeout.connect(self._refresh)
        self.keep.clicked.connect(lambda: self._stop_after(workspace.moments.iteration or 0))
        self.finish.clicked.connect(lambda: self._stop_after(0))
        workspace.moments.moved.connect(self._refresh)
        links = stack(
            self.keep,
            self.finish,
            self.put_right,
            self.put_wrong,
            self.recommend,
            self.predict,
            across=True,
            gap=14,
        )
        links.addStretch(1)
        self._links, self._figures = links, stack(self.accuracy, self.change, across=True, gap=14)
        self._figures.addStretch(0)
        top = self._top = stack(
            self._figures, stack(links, self.sentences, gap=0), across=True, grow=1, gap=14
        )
        top.addStrut(self.put_right.sizeHint().height() + self.fontMetrics().height())  # room for a sentence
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

    def minimumSizeHint(self) -> QSize:
        """It can always put its links under its figures."""
        return QSize(self._links.minimumSize().width() + 12, super().minimumSizeHint().height())

    def resizeEvent(self, a0: QResizeEvent | None) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """The words go under the figures sooner than cut them short."""
        words = max(self._links.minimumSize().width(), 16 * self.fontMetrics().height())
        fits = self._figures.sizeHint().width() + 14 + words <= self.contentsRect().width()
        self._top.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)
        self._top.setSpacing(14 if fits else 0)

    def _failed(self, error: Exception) -> None:
        if isinstance(error, TaskInDoubt):
            self.accuracy.setText("Numbers or classes? Choose above")

    def _select(self, _: object, *, right: bool) -> None:
        if scene := self._workspace.moments.scene:
            self._workspace.selection.select(scene.samples.moved(right))

    def _stop_after(self, iteration: int) -> None:
        session, runner = self._workspace.session, self._workspace.runner
        session.edit(session.document.with_settings(stop_after=iteration))
        if runner.state is not State.RUNNING or runner.is_paused:
            runner.run()

    def _held_moment(self) -> Moment | None:
        """Unless it is the result, or is about to give way to the next."""
        runner = self._workspace.runner
        is_passing = runner.state is State.RUNNING and not runner.is_paused
        is_due = runner.state in (State.RUNNING, State.CURRENT, State.STOPPED) and not runner.scene_is_stale
        has_steps = self._workspace.moments.last > 0 and runner.preview is None
        return self._workspace.moments.moment if is_due and has_steps and not is_passing else None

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
            if result and session.ready and runner.scene_document == session.document
            else {}
        )
        said = verdict(result, checked) if result else Verdict(_STATES[runner.state], " ")
        if scene and runner.preview:
            said = Verdict(runner.preview.figure, "An estimate, while the exact result is solved", "preview")
        notes = [*(f"⚠ {text}" for text in result.warnings), *result.notes] if result else []
        if result and session.document == self._workspace.picked and said.is_scored:
            notes.insert(0, f"⚠ {flattery('This point of the sweep', result.task)}")
        moment, then = self._held_moment(), self._workspace.moments.scene
        # It keeps its height while the timeline or the hand moves, or the plots would jump.
        is_dragging = self.isVisible() and QApplication.mouseButtons() != Qt.MouseButton.NoButton
        self.setMinimumHeight(self.height() if is_dragging or (moment and self.isVisible()) else 0)
        if is_dragging:
            self._release.start()
        is_kept = result is not None and result.fit._is_kept
        if moment is not None and then is not None:
            scene, said = then, moment_verdict(runner, then, moment)
            result = then.result if then.result and then.result.predictions else None
        frame = moment and moment.frame
        self.keep.setVisible(bool(frame and not frame.iteration._update and then and _tells_rows(then)))
        self.finish.setVisible(is_kept and moment is None)
        self.accuracy.setText(said.figure)
        self.change.show_text(said.change, said.tone)
        self.subject.setText(said.subject)
        self.sentences.most_lines = 1 if is_dragging else 2
        self.sentences.setText(" ".join(said.sentences))
        self.sentences.updateGeometry()
        if not is_dragging or self.notes.text():  # none is added under the hand, but none goes out of date
            self.notes.setText(" ".join(notes))
        for label in (self.change, self.sentences, self.notes, self.guide):
            label.setVisible(bool(label.text()))
        for button, right in ((self.put_right, True), (self.put_wrong, False)):
            count = int(scene.samples.moved(right).sum()) if scene and result else 0
            button.setText(f"{counted(count, 'row')} {scene.samples.moves[right]}" if scene else "")
            button.setVisible(count > 0)
        is_recommended = session.document.settings.method == Settings.method
        self.recommend.setVisible(said.advice is not None and said.tone != "gain" and not is_recommended)
        self.predict.setVisible(said.advice is not None and is_recommended)
        if not is_dragging:
            self._arrange()

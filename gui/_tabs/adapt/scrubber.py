"""The timeline: it pauses, steps and replays a solver, or moves along the geodesic."""

import math
from bisect import bisect_left
from functools import partial

from PyQt6.QtCore import QSignalBlocker, Qt, QTimer
from PyQt6.QtWidgets import QLabel, QSlider, QWidget

from ....solvers._views import FLOW_STEPS, step_milliseconds
from ..._look import LinkButton, stack, styled
from ..._moments import Moments
from ..._panels.fields import ChoiceField
from ..._runner import Runner
from ..._session import Session

_SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0)
_SHORTEST_TICK = 25


class Scrubber(QWidget):
    """The slider's last step is the result itself, or the solver's newest. It hides if there is none."""

    def __init__(self, session: Session, runner: Runner, moments: Moments) -> None:
        super().__init__()
        self._session, self._runner, self._moments = session, runner, moments
        self._stride, self._run = 1, None
        self.button = LinkButton(tip="Play the timeline, or pause and resume the solver (Ctrl+P)")
        self.button.setMinimumWidth(self.fontMetrics().horizontalAdvance("▶ Resume") + 6)
        self.by_update = LinkButton("Step", "Make the solver's next update, and pause (F11)")
        self.by_iteration = LinkButton("Iteration", "Go on to the end of the next iteration, and pause (F10)")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Timeline")
        self.label = styled(QLabel(), muted=True)
        self.label.setMinimumWidth(self.fontMetrics().horizontalAdvance("iteration 000 of 000"))
        self.speed = ChoiceField({str(speed): f"{speed:g}×" for speed in _SPEEDS})
        self.speed.setMinimumContentsLength(3)
        self.speed.setAccessibleName("Speed")
        self.speed.setToolTip("The speed of the playback, and of its export as an animation")
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        buttons = (self.button, self.by_update, self.by_iteration)
        self.row = stack(*buttons, self.slider, self.label, self.speed, across=True, grow=3, gap=10)
        self.setLayout(self.row)
        self.button.clicked.connect(self.toggle)
        self.by_update.clicked.connect(partial(self.step, by_update=True))
        self.by_iteration.clicked.connect(partial(self.step, by_update=False))
        self.slider.actionTriggered.connect(self.pause)
        self.slider.valueChanged.connect(moments.go_to)
        self.speed.edited.connect(lambda speed, _: session.set_view(speed=float(speed)))
        session.view_changed.connect(self._pace)
        for event in (runner.scene_changed, runner.state_changed, moments.moved):
            event.connect(self._refresh)
        self._pace()

    @property
    def iteration(self) -> int | None:
        return self._moments.iteration

    @property
    def can_step(self) -> bool:
        return self._runner.scene is not None and bool(self._runner.scene.frames)

    def go_to_iteration(self, number: int) -> None:
        """Or to the next one that was kept."""
        self.pause()
        if (scene := self._runner.scene) is not None and scene.frames:
            self._moments.go_to(bisect_left([0, *(frame.iteration.number for frame in scene.frames)], number))

    def toggle(self) -> None:
        runner = self._runner
        if runner.is_paused:
            runner.resume()
        elif runner.is_iterating:
            runner.pause()
        elif self._timer.isActive():
            self.pause()
        elif self._moments.last:
            if self._moments.step == self._moments.last:
                self._moments.go_to(0)
            self._pace()
            self._timer.start()
            self._refresh()

    def pause(self) -> None:
        """The playback."""
        self._timer.stop()
        self._name_button()

    def step(self, *_: object, by_update: bool) -> None:
        """From the moment on screen. From the result, it starts over."""
        self.pause()
        runner, moments, scene = self._runner, self._moments, self._runner.scene
        if scene is None or not scene.frames:
            return
        is_newest, frame = moments.step == moments.last, moments.moment and moments.moment.frame
        number, update = frame.key if frame else (0, "")
        if runner.is_iterating and (is_newest or not runner.is_paused):
            runner.pause()
            runner.step(by_update=by_update)
        elif runner.scene_is_stale:
            runner.step_into(1, by_update=by_update)
        elif not is_newest and not by_update and self._is_kept(moments.step, number + 1):
            moments.go_to(moments.step + 1)
        else:
            runner.step_into(number if update else number + 1, by_update=by_update)

    def _is_kept(self, place: int, number: int) -> bool:
        assert self._runner.scene is not None
        frame = self._runner.scene.frames[place]
        return frame.key == (number, "") and frame.snapshot is not None

    def _pace(self) -> None:
        """Steps that would come too fast to draw are skipped."""
        speed = self._session.view.speed
        each = step_milliseconds(max(1, self._moments.last), speed)
        self._stride = math.ceil(_SHORTEST_TICK / each)
        self._timer.setInterval(round(each * self._stride))
        self.speed.show_value(str(float(speed)))

    def _advance(self) -> None:
        self._moments.go_to(self._moments.step + self._stride)
        if self._moments.step == self._moments.last:
            self.pause()

    def _name_button(self) -> None:
        is_moving = self._runner.is_iterating or self._timer.isActive()
        self.button.setText("▶ Resume" if self._runner.is_paused else "❚❚ Pause" if is_moving else "▶ Play")

    def _refresh(self) -> None:
        runner, moments, scene = self._runner, self._moments, self._runner.scene
        if (run := scene and id(scene.result or scene.scoring)) != self._run:
            self._run = run
            self._timer.stop()
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, moments.last)
            self.slider.setValue(moments.step)
        is_solving = runner.is_iterating and not runner.is_paused
        self._name_button()
        self.button.setEnabled(moments.last > 0)
        self.slider.setEnabled(moments.last > 0 and not is_solving)
        self.by_iteration.setVisible(self.can_step)
        self.by_update.setVisible(self.can_step and scene is not None and scene.workings is not None)
        self.setVisible(moments.last > 0 or (scene is not None and scene.result is None))
        if scene is not None and scene.flow:
            self.label.setText(
                "the whole flow" if moments.step > FLOW_STEPS else f"t = {moments.step / FLOW_STEPS:.2f}"
            )
            self.slider.setToolTip("Both domains in one subspace, from the source's (t = 0) to the target's")
        elif scene is not None and scene.frames:
            newest = scene.frames[-1].iteration.number
            self.label.setText(f"iteration {self.iteration}" + (f" of {newest}" if scene.result else ""))
            self.slider.setToolTip("Everything on screen at each iteration of the solver")
        else:
            self.label.clear()

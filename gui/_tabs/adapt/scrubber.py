"""The slider that replays a solver's iterations, or moves along the geodesic."""

import math
from bisect import bisect_left

from PyQt6.QtCore import QSignalBlocker, Qt, QTimer
from PyQt6.QtWidgets import QLabel, QSlider, QWidget

from ....solvers._views import FLOW_STEPS, Moment, Scene, moment_at, replay_length, step_milliseconds
from ..._look import LinkButton, stack, styled
from ..._panels.fields import ChoiceField
from ..._qt import signal
from ..._session import Session

_SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0)
_SHORTEST_TICK = 25


class Scrubber(QWidget):
    """The slider's last step is the result itself. It is hidden while there is nothing to replay."""

    moved = signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._scene: Scene | None = None
        self._stride = 1
        self.button = LinkButton(tip="Play the adaptation from its start (Ctrl+P)")
        self.button.setMinimumWidth(self.fontMetrics().horizontalAdvance("❚❚ Pause") + 6)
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
        self.setLayout(stack(self.button, self.slider, self.label, self.speed, across=True, grow=1, gap=8))
        self.button.clicked.connect(self.toggle)
        self.slider.actionTriggered.connect(self.pause)
        self.slider.valueChanged.connect(self._moved)
        self.speed.edited.connect(lambda speed, _: session.set_view(speed=float(speed)))
        session.view_changed.connect(self._pace)
        self.pause()
        self._pace()

    @property
    def iteration(self) -> int | None:
        frames = self._scene.frames if self._scene else ()
        step = self.slider.value()
        return None if not frames else frames[step - 1].iteration.number if step else 0

    def show_scene(self, scene: Scene | None) -> None:
        """Another view of the same result keeps the slider's place."""
        same = (
            scene is not None and self._scene is not None and scene.result is self._scene.result is not None
        )
        self._scene, last = scene, replay_length(scene) if scene else 0
        if not same:
            self.pause()
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, last)
                self.slider.setValue(last)
        self.setVisible(last > 0 or (scene is not None and scene.result is None))
        self.button.setEnabled(last > 0)
        self.slider.setEnabled(last > 0)
        self.slider.setToolTip(
            "Both domains in one subspace, from the source's (t = 0) to the target's (t = 1)"
            if scene is not None and scene.flow is not None
            else "The rows at each iteration of the solver"
        )
        self._describe()

    def show_live(self, iteration: int) -> None:
        self.label.setText(f"iteration {iteration}")

    def moment(self) -> Moment | None:
        return self._scene and moment_at(self._scene, self.slider.value())

    def go_to_iteration(self, number: int) -> None:
        self.pause()
        if self._scene is not None and self._scene.frames:
            numbers = [0, *(frame.iteration.number for frame in self._scene.frames)]
            self.slider.setValue(bisect_left(numbers, number))

    def toggle(self) -> None:
        if self._timer.isActive():
            self.pause()
        elif self.slider.maximum():
            if self.slider.value() == self.slider.maximum():
                self.slider.setValue(0)
            self._pace()
            self._timer.start()
            self.button.setText("❚❚ Pause")

    def pause(self) -> None:
        self._timer.stop()
        self.button.setText("▶ Play")

    def _pace(self) -> None:
        """Steps that would come too fast to draw are skipped."""
        speed = self._session.view.speed
        each = step_milliseconds(max(1, self.slider.maximum()), speed)
        self._stride = math.ceil(_SHORTEST_TICK / each)
        self._timer.setInterval(round(each * self._stride))
        self.speed.show_value(str(float(speed)))

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + self._stride)
        if self.slider.value() == self.slider.maximum():
            self.pause()

    def _moved(self) -> None:
        self._describe()
        self.moved.emit()

    def _describe(self) -> None:
        scene, step = self._scene, self.slider.value()
        if scene is not None and scene.flow:
            self.label.setText("the whole flow" if step > FLOW_STEPS else f"t = {step / FLOW_STEPS:.2f}")
        elif scene is not None and scene.frames:
            self.label.setText(f"iteration {self.iteration} of {scene.frames[-1].iteration.number}")
        else:
            self.label.clear()

"""The slider that replays a solver's iterations, or moves along the geodesic."""

from bisect import bisect_left

from PyQt6.QtCore import QSignalBlocker, Qt, QTimer
from PyQt6.QtWidgets import QHBoxLayout, QLabel, QSlider, QToolButton, QWidget

from ....solvers._measures import Projection
from ....solvers._present import Scene
from ..._qt import signal

_FLOW_STEPS = 100
_PLAY_MILLISECONDS = 2500


class Scrubber(QWidget):
    """The slider's last step is the result itself."""

    moved = signal()

    def __init__(self) -> None:
        super().__init__()
        self._scene: Scene | None = None
        self.button = QToolButton()
        self.button.setToolTip("Play the adaptation from its start (Ctrl+P)")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Timeline")
        self.label = QLabel()
        self.label.setMinimumWidth(self.fontMetrics().horizontalAdvance("iteration 000 of 000"))
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.button, self.slider, self.label):
            row.addWidget(widget)
        self.button.setMinimumWidth(self.fontMetrics().horizontalAdvance("Pause") + 16)
        self.button.clicked.connect(self.toggle)
        self.slider.actionTriggered.connect(self.pause)
        self.slider.valueChanged.connect(self._moved)
        self.show_scene(None)

    @property
    def iteration(self) -> int | None:
        frames = self._scene.frames if self._scene else ()
        step = self.slider.value()
        return None if not frames else frames[step - 1].iteration.number if step else 0

    def show_scene(self, scene: Scene | None) -> None:
        self.pause()
        self._scene = scene
        last = 0 if scene is None else _FLOW_STEPS + 1 if scene.flow else len(scene.frames)
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, last)
            self.slider.setValue(last)
        self.button.setEnabled(last > 0)
        self.slider.setEnabled(last > 0)
        flow = scene is not None and scene.flow is not None
        self.slider.setToolTip(
            "Both domains in the subspace Phi(t), from the source's (t = 0) to the target's (t = 1)"
            if flow
            else "The sources at each iteration of the solver"
        )
        self._describe()

    def show_live(self, iteration: int) -> None:
        self.label.setText(f"iteration {iteration}")

    def moment(self) -> tuple[Projection, str] | None:
        """The view and title of the slider's place; None at the result."""
        scene, step = self._scene, self.slider.value()
        if scene is None or step == self.slider.maximum():
            return None
        if scene.flow:
            return scene.flow.at(step / _FLOW_STEPS), f"In Phi({step / _FLOW_STEPS:.2f})"
        return scene.at(scene.frames[step - 1]) if step else scene.frame, f"Iteration {self.iteration}"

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
            self._timer.start(min(120, max(25, _PLAY_MILLISECONDS // self.slider.maximum())))
            self.button.setText("Pause")

    def pause(self) -> None:
        self._timer.stop()
        self.button.setText("Play")

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + 1)
        if self.slider.value() == self.slider.maximum():
            self.pause()

    def _moved(self) -> None:
        self._describe()
        self.moved.emit()

    def _describe(self) -> None:
        scene, step = self._scene, self.slider.value()
        if scene is not None and scene.flow:
            self.label.setText("the whole flow" if step > _FLOW_STEPS else f"t = {step / _FLOW_STEPS:.2f}")
        elif scene is not None and scene.frames:
            self.label.setText(f"iteration {self.iteration} of {scene.frames[-1].iteration.number}")
        else:
            self.label.setText("nothing to replay" if scene and scene.result else "")

"""The cloud of rows, moving through time."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QHideEvent
from PyQt6.QtWidgets import QPushButton, QSlider, QWidget

from ..._look import stack
from ..._plots.scatter_view import ScatterView

if TYPE_CHECKING:
    from ....solvers._monitor import Cloud

_WHOLE_MILLISECONDS = 12_000


class Player(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._cloud: Cloud | None = None
        self.plot, self.play, self.slider = (
            ScatterView(),
            QPushButton("Play"),
            QSlider(Qt.Orientation.Horizontal),
        )
        self.play.setToolTip("Move the cloud through time (Ctrl+P)")
        self.slider.setAccessibleName("Period")
        self._timer = QTimer(self)
        self.setLayout(stack(self.plot, stack(self.play, self.slider, across=True, grow=1), grow=0))
        self.play.clicked.connect(self.toggle)
        self.slider.valueChanged.connect(self._draw)
        self.slider.sliderPressed.connect(self.pause)
        self._timer.timeout.connect(self._advance)

    def show_cloud(self, cloud: "Cloud | None", periods: int, at: int) -> None:
        self.pause()
        self._cloud = cloud
        self.slider.setRange(0, periods - 1)
        self.slider.setValue(at)
        self._timer.setInterval(max(60, min(600, _WHOLE_MILLISECONDS // periods)))
        self._draw()
        if cloud is not None:
            self.plot.frame(cloud.extent, id(cloud))

    def toggle(self) -> None:
        if self._timer.isActive() or self._cloud is None:
            self.pause()
            return
        self.slider.setValue(0 if self.slider.value() == self.slider.maximum() else self.slider.value())
        self.play.setText("Pause")
        self._timer.start()

    def pause(self) -> None:
        self._timer.stop()
        self.play.setText("Play")

    def hideEvent(self, a0: QHideEvent | None) -> None:
        self.pause()

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + 1)
        if self.slider.value() == self.slider.maximum():
            self.pause()

    def _draw(self) -> None:
        if self._cloud is not None:
            self.plot.show_chart(self._cloud.chart(self.slider.value()))

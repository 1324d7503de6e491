"""Painting and erasing a toy's points: in which domain, of which class, and how broadly."""

from collections.abc import Callable
from string import ascii_uppercase

import numpy as np
from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QColor, QCursor, QIcon, QPainter, QPixmap
from PyQt6.QtWidgets import QComboBox, QLabel, QSlider, QWidget

from ....solvers._examples import ExampleInput, erased, painted
from ....solvers._views import GREY, category_colour
from ..._look import stack, styled
from ..._panels.fields import ChoiceField
from ..._session import Session

_DABS = 2
"""Points that a stroke leaves at each step."""
_STEP = 0.5
"""Of a stroke, in radii."""

Stroke = Callable[[ExampleInput, complex], ExampleInput]
"""The toy once the hand has gone on to that place."""


class Brush(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._erasing = session, False
        self._labels = {False: "A", True: ""}
        """The class that was last chosen for painting, and for erasing."""
        self.label, self.domain = ChoiceField({}), ChoiceField({})
        self.radius = QSlider(Qt.Orientation.Horizontal)
        self.radius.setRange(4, 60)
        self.radius.setValue(16)
        self.radius.setFixedWidth(70)
        for field, name in ((self.label, "Class"), (self.domain, "Domain"), (self.radius, "Size")):
            field.setAccessibleName(f"{name} of the brush")
            field.setToolTip(field.accessibleName())
        for field in (self.label, self.domain):
            field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            field.setMinimumContentsLength(0)
        self.setLayout(
            stack(self.label, styled(QLabel("in"), muted=True), self.domain, self.radius, across=True)
        )
        self.label.edited.connect(lambda label, _: self._labels.update({self._erasing: label}))
        session.loaded.connect(self._refresh)

    def take_up(self, *, erasing: bool) -> None:
        self._erasing = erasing
        self._refresh()

    def choose_new_class(self) -> None:
        self.label.setCurrentIndex(self.label.count() - 1)
        self._labels[False] = self.label.currentData()

    def outline(self) -> QCursor:
        side = 2 * self.radius.value() + 2
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(GREY))
            painter.drawEllipse(QRectF(1, 1, side - 2, side - 2))
            painter.drawEllipse(QRectF(side / 2 - 1, side / 2 - 1, 2, 2))
        return QCursor(pixmap)

    def dab(self, toy: ExampleInput, at: complex, pixel: float) -> ExampleInput:
        """A click paints one point. ``pixel`` is the size of one in the plot's units."""
        if self._erasing:
            return erased(toy, self._part(), at, self.radius.value() * pixel, self.label.currentData())
        return painted(toy, self._part(), np.array([at]), self.label.currentData())

    def stroke(self, start: complex, pixel: float) -> Stroke:
        """It lays points evenly along its way, however fast the hand moves."""
        radius, rng, last = self.radius.value() * pixel, np.random.default_rng(), [start]

        def go_on(toy: ExampleInput, to: complex) -> ExampleInput:
            steps = int(abs(to - last[0]) / (_STEP * radius))
            if not steps:
                return toy
            places, last[0] = np.linspace(last[0], to, steps + 1)[:-1], to
            if self._erasing:
                for place in (*places.tolist(), to):
                    toy = self.dab(toy, place, pixel)
                return toy
            spray = np.sqrt(rng.random(_DABS * steps)) * np.exp(2j * np.pi * rng.random(_DABS * steps))
            return painted(toy, self._part(), places.repeat(_DABS) + radius * spray, self.label.currentData())

        return go_on

    def _part(self) -> int:
        return int(self.domain.currentData())

    def _refresh(self) -> None:
        document = self._session.document
        if document.example is None or not document.example.example.clouds or not self._session.ready:
            return
        slots, chosen = document.used_slots, self.domain.currentText()
        self.domain.offer({str(slot.part): slot.title for slot in reversed(slots)})
        self.domain.setCurrentIndex(max(0, self.domain.findText(chosen)))
        domains = self._session.data[document.example]
        labels = sorted({label for domain in domains for label in domain.y.tolist()})
        titles = {label: dict(document.class_aliases).get(label, f"class {label}") for label in labels}
        new = {label: "a new class" for label in ascii_uppercase if label not in labels}
        self.label.offer(
            {"": "every class", **titles} if self._erasing else titles | dict(list(new.items())[:1])
        )
        for code, label in enumerate(labels):
            swatch = QPixmap(10, 10)
            swatch.fill(QColor(category_colour(code)))
            self.label.setItemIcon(self.label.findData(label), QIcon(swatch))
        self.label.setCurrentIndex(max(0, self.label.findData(self._labels[self._erasing])))

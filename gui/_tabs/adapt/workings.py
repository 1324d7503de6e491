"""How it works: a method's formulas with the current one lit, and RDALR's equation as live matrices."""

from functools import partial

import numpy as np
from PyQt6.QtCore import QRectF, QSize, Qt
from PyQt6.QtGui import QFontMetrics, QImage, QPainter, QPaintEvent, QPalette, QShowEvent
from PyQt6.QtWidgets import QFrame, QScrollArea, QWidget

from ....solvers._methods import Formula, Workings
from ....solvers._views import DIVERGING, Moment, Scene, equation, ramp
from ..._formula import FormulaView, typeset
from ..._look import stack, styled
from ..._text import ElidedLabel, rich
from ..._worker import Worker

_TERMS = ("WS", "= TZ", "+ E")


class StepRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.key, self.is_lit = "", False
        self.words, self.formula = ElidedLabel(), FormulaView()
        self.setLayout(row := stack(self.words, self.formula, across=True, grow=1, gap=8))
        row.setContentsMargins(6, 1, 4, 1)

    def light(self, lit: bool) -> None:
        if lit != self.is_lit:
            self.is_lit = lit
            styled(self.words, bold=lit)
            self.update()

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        if self.is_lit:
            painter, tint = QPainter(self), self.palette().link().color()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(tint)
            tint.setAlpha(36)
            painter.setBrush(tint)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)


class EquationView(QWidget):
    """W S, T Z and E one above the other: red above zero, and blue below."""

    def __init__(self) -> None:
        super().__init__()
        self.terms: np.ndarray | None = None
        self._images: list[QImage] = []
        self.setAccessibleName("The matrices WS, TZ and E")

    def show_terms(self, terms: np.ndarray | None) -> None:
        self.terms, self._images = terms, []
        if terms is not None:
            for pixels in ramp(DIVERGING, (1 + terms) / 2):
                rows, columns, _ = pixels.shape
                image = QImage(pixels.tobytes(), columns, rows, 3 * columns, QImage.Format.Format_RGB888)
                self._images.append(image.copy())
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 3 * (self.fontMetrics().height() + 3))

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        painter, font = QPainter(self), self.font()
        font.setItalic(True)
        painter.setFont(font)
        left = self.fontMetrics().horizontalAdvance("= TZ") + 14
        height = min(self.height() / 3, 5 * self.fontMetrics().height())
        for index, name in enumerate(_TERMS):
            area = QRectF(left, index * height + 1, self.width() - left - 5, height - 4)
            words = QRectF(0, area.top(), left - 8, area.height())
            painter.setPen(self.palette().text().color())
            painter.drawText(
                words, Qt.AlignmentFlag.AlignVCenter.value | Qt.AlignmentFlag.AlignRight.value, name
            )
            if self._images:
                painter.drawImage(area, self._images[index])
            painter.setPen(self.palette().mid().color())
            painter.drawRect(area)


class WorkingsPane(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.worker = Worker(self)
        self._shown: tuple[Scene, Moment | None] | None = None
        self._workings: Workings | None = None
        self.goal, self.rows = FormulaView(1.45, centred=True), [StepRow() for _ in range(6)]
        self.reason, self.equation = ElidedLabel(lines=3), EquationView()
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.reason.setMinimumHeight(2 * self.fontMetrics().height() + 4)
        self.caption = styled(ElidedLabel(lines=2), scale=0.92, muted=True)
        for label in (self.reason, self.caption):
            label.setContentsMargins(6, 2, 4, 2)
        column = stack(self.goal, *self.rows, self.reason, gap=0)
        column.addWidget(self.equation, 100)
        column.addWidget(self.caption)
        column.addStretch(1)
        self.setWidget(contents := QWidget())
        contents.setLayout(column)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("How it works")

    @property
    def lit(self) -> str | None:
        """The key of the step that is lit."""
        return next((row.key for row in self.rows if row.is_lit), None)

    def show_moment(self, scene: Scene, moment: Moment | None) -> None:
        self._shown = scene, moment
        if self.isVisible():
            self._draw()

    def showEvent(self, a0: QShowEvent | None) -> None:
        super().showEvent(a0)
        self._draw()

    def _draw(self) -> None:
        if self._shown is None or (workings := self._shown[0].workings) is None:
            return
        scene, moment = self._shown
        if workings != self._workings:
            self._list(workings)
        lit = _current(scene, moment, workings)
        for row, step in zip(self.rows, workings.steps, strict=False):
            row.light(step is lit)
        self.reason.setText((lit or workings.goal).reason)
        terms, caption = None, _instead(scene, moment)
        if scene.coupling is not None:
            terms, caption = equation(scene.coupling, scene.samples.outlier_score[~scene.samples.in_target])
        self.equation.show_terms(terms)
        self.equation.setVisible(scene.flow is None and bool(scene.frames))
        self.caption.setText(caption)

    def _list(self, workings: Workings) -> None:
        self._workings, formulas = workings, (workings.goal, *workings.steps)
        bold = self.font()
        bold.setBold(True)
        for index, row in enumerate(self.rows):
            row.setVisible(index < len(workings.steps))
            row.light(False)
        width = max(QFontMetrics(bold).horizontalAdvance(f"0  {step.words}") for step in workings.steps)
        for number, (row, step) in enumerate(zip(self.rows, workings.steps, strict=False), 1):
            row.key = step.key
            row.words.setText(f"{number}  {step.words}")
            row.words.setFixedWidth(width + 2)
            for widget in (row.words, row.formula):
                widget.setToolTip(rich(step.reason))
        self.goal.setToolTip(rich(f"{workings.goal.words}.\n{workings.goal.reason}"))

        def show(outlines: list[list[np.ndarray]]) -> None:
            views = (self.goal, *(row.formula for row in self.rows))
            for view, formula, rings in zip(views, formulas, outlines, strict=False):
                view.show_formula(formula, rings)

        self.worker.submit(partial(typeset, formulas), show)


def _current(scene: Scene, moment: Moment | None, workings: Workings) -> Formula | None:
    """A whole iteration ends on the last step, and so does the whole flow."""
    if scene.flow is not None:
        key = "" if moment is None else "flow"
    else:
        key = moment.frame.iteration._update if moment and moment.frame else None
    return next((step for step in workings.steps if step.key == key), None)


def _instead(scene: Scene, moment: Moment | None) -> str:
    """What stands where there are no matrices."""
    if scene.flow is not None:
        angles = [f"{angle:.0f}°" for angle in np.degrees(scene.flow.path.angles)]
        spread = ", ".join(angles) if len(angles) <= 6 else f"from {angles[0]} to {angles[-1]}"
        return f"Here D = {len(scene.flow.path.start):,} and d = {len(angles)}. Θ: {spread}."
    if moment is not None and moment.frame is not None:
        return "This iteration's matrices were not kept, to save memory."
    return "Press Step to make the first update." if scene.frames else ""

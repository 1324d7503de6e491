"""The window of a tour. It runs its own examples, and leaves the user's work alone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QHideEvent, QKeySequence, QShortcut
from PyQt6.QtWidgets import QDialog, QLabel, QPushButton, QStackedWidget, QWidget

from ...solvers._core import Curves, Scatter, describe
from ...solvers._methods import Formula
from ...solvers._project import Project, ViewSettings, document_at, sweepable
from ...solvers._views import stage_bounds
from .._formula import FormulaView, typeset
from .._look import GAP, Card, stack, styled
from .._moments import Moments
from .._panels.fields import Form, NumberField
from .._plots.chart_view import ChartView
from .._plots.scatter_row import ScatterRow
from .._runner import Runner
from .._session import Session
from .._tabs.adapt.scrubber import Scrubber
from .._text import ElidedLabel, plain_label
from .._worker import Worker
from .._workspace import Workspace
from .steps import TOURS, Step


class Tours:
    """One window serves both, and is made when it is first wanted."""

    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        self._workspace, self._window = workspace, window
        self.dialog: TourDialog | None = None
        workspace.tour_wanted.connect(self.open)

    def open(self, name: str) -> None:
        self.dialog = self.dialog or TourDialog(self._workspace, self._window)
        self.dialog.setWindowTitle(f"A tour of {name}")
        self.dialog.show()
        self.dialog.start(TOURS[name])
        self.dialog.activateWindow()

    def close(self) -> None:
        if self.dialog is not None:
            self.dialog.close()


class TourDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self.session = workspace, Session(self)
        self.runner, self.worker = Runner(self.session), Worker(self)
        self.moments = Moments(self.runner)
        self._steps: Sequence[Step] = ()
        self.place, self._is_fresh = 0, False
        self.field: NumberField | None = None
        self.title = styled(ElidedLabel(), scale=2.3, bold=True)
        self.text, self.count = styled(plain_label(), scale=1.9), styled(QLabel(), muted=True)
        self.figure, self.subject = styled(ElidedLabel(), scale=2.6, bold=True), ElidedLabel(lines=3)
        self.formula = FormulaView(2.3, centred=True)
        self.plots, self.chart, self._plot = ScatterRow(1), ChartView(), QStackedWidget()
        self.scrubber, self._form = Scrubber(self.session, self.runner, self.moments), Form()
        self.back, self.next = QPushButton("Back"), QPushButton("Next")
        self.adopt = QPushButton("Open in Adapt")
        self.adopt.setToolTip("Go on with this example in the main window. Undo brings your own work back")
        self._lay_out()
        self.resize(parent.size().boundedTo(self.size().expandedTo(parent.size() * 0.88)))
        self.back.clicked.connect(lambda: self.go_to(self.place - 1))
        self.next.clicked.connect(lambda: self.go_to(self.place + 1))
        self.adopt.clicked.connect(self._adopt)
        for key, button in (("PgUp", self.back), ("PgDown", self.next)):
            QShortcut(QKeySequence(key), self).activated.connect(button.click)
        self.chart.cursor_moved.connect(self.scrubber.go_to_iteration)
        for event in (self.runner.scene_changed, self.moments.moved, self.moments.scored):
            event.connect(self._draw)
        self.runner.state_changed.connect(self._begin)
        self.runner.failed.connect(self._failed)

    @property
    def step(self) -> Step:
        return self._steps[self.place]

    def start(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        self.go_to(0)
        self.next.setFocus()

    def go_to(self, place: int) -> None:
        if place == len(self._steps):
            self.close()
            return
        self.place, self._is_fresh = place, True
        step = self.step
        self.title.setText(step.title)
        self.text.setText(step.text)
        self.count.setText(f"{place + 1} of {len(self._steps)}")
        self.back.setEnabled(place > 0)
        self.next.setText("Next" if place + 1 < len(self._steps) else "Finish")
        self._wait("Solving…")
        self.formula.hide()
        self.worker.abandon()
        document, data = step.opened()
        self.session.open(Project(document, view=ViewSettings(step.projection)), data)
        self._form.clear()
        self.field = None
        if step.slider:
            number = sweepable(document.settings, document.example)[step.slider]
            self.field = NumberField(number, bounded=True)
            self.field.edited.connect(self._set)
            self._form.add(number.label, number.help, self.field)
        self._timeline.setVisible(not step.slider)
        self.moments.want(scores=True, dimensions=step.slider == "n_components")

    def hideEvent(self, a0: QHideEvent | None) -> None:
        super().hideEvent(a0)
        if a0 is not None and not a0.spontaneous():
            self.moments.want(scores=False)
            self.session.open(Project(), {})

    def _lay_out(self) -> None:
        self._plot.addWidget(self.plots)
        self._plot.addWidget(self.chart)
        self._timeline = QWidget()
        self._timeline.setLayout(stack(self.scrubber))
        styled(self.subject, scale=1.2, muted=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        for button in (self.adopt, self.back, self.next):
            button.setAutoDefault(False)
        self.next.setDefault(True)
        words = stack(self.count, self.title, self.text, self.formula, gap=2 * GAP)
        words.addStretch(1)
        for widget in (self.figure, self.subject):
            words.addWidget(widget)
        self.title.most_lines = 2
        self.title.setWordWrap(True)
        buttons = stack(self.adopt, QWidget(), self.back, self.next, across=True, grow=1)
        words.addLayout(buttons)
        row = stack(across=True, gap=GAP)
        row.addWidget(Card(words, 2 * GAP), 2)
        live = Card(stack(self._plot, self._form, self._timeline, grow=0))
        row.addWidget(styled(live, scale=1.2), 3)
        row.setContentsMargins(GAP, GAP, GAP, GAP)
        self.setLayout(row)

    def _set(self, value: float, gesture: object) -> None:
        self.session.edit(document_at(self.session.document, {self.step.slider: value}), gesture)

    def _adopt(self) -> None:
        self._workspace.session.edit(self.session.document, data=self.session.data)
        self._workspace.tab_wanted.emit("adapt")
        self.close()

    def _wait(self, text: str) -> None:
        self.chart.clear(text)
        self._plot.setCurrentWidget(self.chart)
        self.figure.setText("")
        self.subject.setText("")

    def _failed(self, error: Exception) -> None:
        self._wait(describe(error))

    def _begin(self) -> None:
        """Once the step's first result is there."""
        scene, step = self.runner.finished_scene, self.step
        if scene is None or scene.result is None:
            return
        self._show_value(scene.result.fit.chosen.get(step.slider))
        if not self._is_fresh:
            return
        self._is_fresh = False
        self._draw()
        workings = scene.workings
        for formula in (workings.goal, *workings.steps) if workings else ():
            if formula.key == step.formula:
                self.worker.submit(partial(typeset, [formula]), partial(self._show_formula, formula))
        if not step.slider:
            self.scrubber.toggle()

    def _show_formula(self, formula: Formula, outlines: list[list[np.ndarray]]) -> None:
        self.formula.show_formula(formula, outlines[0])
        self.formula.show()

    def _show_value(self, chosen: float | None) -> None:
        document, name = self.session.document, self.step.slider
        if self.field is not None and document.example is not None:
            knobs = {f"example.{key}": value for key, value in document.example.values}
            self.field.show_value((document.settings.build_method().get_params() | knobs)[name], chosen)

    def _draw(self) -> None:
        scene, moment = self.moments.scene, self.moments.moment
        if scene is None or self._is_fresh or not self.moments.last:
            return
        if scene.result is not None and scene.result.predictions is not None:
            figure, subject = self.step.score(scene.result)
            self.figure.setText(figure)
            self.subject.setText(f"{subject} {moment.title}." if moment else subject)
        chart = self.step.draw(scene, moment)
        if isinstance(chart, Scatter):
            self._plot.setCurrentWidget(self.plots)
            self.plots.show_charts([chart])
            bounds = stage_bounds(scene, "before" if scene.view.space else "after", moment)
            bounds = np.vstack([bounds, [0, 0]]) if scene.view.comparable else bounds
            self.plots.views[0].frame(bounds, self.step.title)
            return
        self._plot.setCurrentWidget(self.chart)
        if chart is None:
            self.chart.clear("Nothing has been solved yet.")
        else:
            self.chart.show_chart(replace(chart, marker_sets="") if isinstance(chart, Curves) else chart)
            self.chart.show_cursor(self.moments.iteration)

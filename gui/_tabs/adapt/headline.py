"""The lines above the plots: what to look for, how the run stands, and how it is drawn."""

from PyQt6.QtGui import QPalette
from PyQt6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from ....solvers._examples import examples
from ....solvers._measures import PROJECTIONS
from ....solvers._present import accuracy_line
from ....solvers._project import COLOURINGS
from ..._panels.fields import ChoiceField
from ..._runner import Runner, State
from ..._session import Session
from ..._text import ElidedLabel, plain_label

_STATES = {
    State.EMPTY: "Mark a source and a target",
    State.RUNNING: "Running…",
    State.OUT_OF_DATE: "Out of date: press Run",
    State.STOPPED: "Stopped: press Run for a current result",
    State.FAILED: "The run failed, so there is no current result",
}


def standing(runner: Runner) -> str:
    scene = runner.finished_scene
    return accuracy_line(scene.result) if scene and scene.result else _STATES[runner.state]


class Headline(QWidget):
    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self.guide, self.notes = plain_label(), plain_label()
        self.guide.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.accuracy = ElidedLabel(bold=True)
        self.colouring, self.projection = ChoiceField(COLOURINGS), ChoiceField(PROJECTIONS)
        self.regions = QCheckBox("Regions")
        self.regions.setToolTip("On 2-D data, tint the plane by the class that the classifier predicts")
        self.colouring.setToolTip("Predictions and errors are the target's; outlier scores are the sources'")
        self.projection.setToolTip("The class-separating plane is fitted on source labels only")
        row = QHBoxLayout()
        row.addWidget(self.accuracy, 1)
        for text, field in (("&Colour", self.colouring), ("&Projection", self.projection)):
            field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            label = QLabel(text)
            label.setBuddy(field)
            row.addWidget(label)
            row.addWidget(field)
        row.addWidget(self.regions)
        column = QVBoxLayout(self)
        column.setContentsMargins(2, 0, 2, 0)
        column.setSpacing(3)
        column.addWidget(self.guide)
        column.addLayout(row)
        column.addWidget(self.notes)
        self.colouring.edited.connect(lambda value, _: session.set_view(colouring=value))
        self.projection.edited.connect(lambda value, _: session.set_view(projection=value))
        self.regions.clicked.connect(lambda on: session.set_view(regions=on))
        for signal in (session.view_changed, runner.state_changed, runner.scene_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        view, example, scene = self._session.view, self._session.document.example, self._runner.scene
        self.guide.setText(examples()[example.name].text if example else "")
        self.accuracy.setText(standing(self._runner))
        result = scene.result if scene and self._runner.state in (State.CURRENT, State.RUNNING) else None
        notes = [*(f"⚠ {text}" for text in result.warnings), *result.notes] if result else []
        if result and view.colouring == "outlier" and scene and not (scene.samples.outlier_score >= 0).any():
            notes.append("This method gives no outlier scores; RDALR does.")
        self.notes.setText(" ".join(notes))
        for label in (self.guide, self.notes):
            label.setVisible(bool(label.text()))
        self.colouring.show_value(view.colouring)
        self.projection.show_value(view.projection)
        self.regions.setChecked(view.regions)
        self.regions.setEnabled(bool(scene and scene.regions))

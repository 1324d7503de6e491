"""What the user wants of the predictions. Only what applies is shown."""

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QWidget

from ....solvers._core import labelled
from ....solvers._pipeline import Experiment
from ....solvers._recommend import Goal, threshold_class
from ..._look import stack
from ..._text import plain_label
from .adviser import Adviser

_AIMS = {"accuracy": "Most rows right", "balanced": "Each class equally (balanced)"}
_THRESHOLD = "threshold"


class GoalBar(QWidget):
    def __init__(self, adviser: Adviser) -> None:
        super().__init__()
        self._adviser, self._earlier = adviser, None
        self.aim, self.threshold, self.use_labels = QComboBox(), QSpinBox(), QCheckBox()
        self._title = plain_label("Aim", wrap=False)
        self.aim.setToolTip("With a rare class, getting most rows right may mean missing most of that class")
        self.aim.setAccessibleName("Aim")
        self.aim.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.threshold.setRange(1, 99)
        self.threshold.setValue(50)
        self.threshold.setSuffix("%")
        self.threshold.setAccessibleName("Threshold")
        self.threshold.setKeyboardTracking(False)
        self.use_labels.setToolTip("Otherwise the labels in the target's file serve for scoring only")
        self.setLayout(stack(self._title, self.aim, self.threshold, self.use_labels, across=True, gap=6))
        self._per_class: int | str = "all"
        for event in (self.aim.activated, self.threshold.valueChanged, self.use_labels.clicked):
            event.connect(self._edit)
        self.refresh()

    def follow(self, experiment: Experiment | None) -> None:
        """The box follows the side bar's use of target labels whenever that, or the target, changes."""
        adviser = self._adviser
        count = 0 if experiment is None else experiment.settings.target_per_class
        now = experiment and experiment.target, count
        has_labels = experiment is not None and bool(labelled(experiment.target).any())
        if now != self._earlier and not adviser.is_a_candidate():
            adviser.per_class = count
        if self._earlier and now[0] is not self._earlier[0] and not adviser.is_fresh:
            adviser.goal = Goal(adviser.goal.aim)  # a threshold was about other classes
        self._earlier, self._per_class = now, adviser.per_class or "all"
        numbers = experiment is not None and experiment.settings.predicts_numbers
        for widget in (self._title, self.aim):
            widget.setVisible(not numbers)
        if numbers:
            adviser.goal = Goal()
        some = (
            f"{self._per_class} target labels{' a class' * (not numbers)}"
            if self._per_class != "all"
            else "the target's labels"
        )
        self.use_labels.setText(f"Learn from {some}")
        self.use_labels.setVisible(has_labels)

    def refresh(self) -> None:
        adviser, answer, choices = self._adviser, self._adviser.answer, dict(_AIMS)
        if answer is not None and len(answer.columns) == 2 and adviser.is_fresh:
            name = self.fontMetrics().elidedText(
                answer.class_names[threshold_class(answer)], Qt.TextElideMode.ElideRight, 80
            )
            choices[_THRESHOLD] = f"Say {name} from a probability of"
        elif adviser.goal.threshold:
            choices[_THRESHOLD] = "Say the rarer class from"
        if list(choices.values()) != [self.aim.itemText(at) for at in range(self.aim.count())]:
            self.aim.clear()
            for value, text in choices.items():
                self.aim.addItem(text, value)
        self.aim.setCurrentIndex(
            self.aim.findData(_THRESHOLD if adviser.goal.threshold else adviser.goal.aim)
        )
        if adviser.goal.threshold:
            with QSignalBlocker(self.threshold):
                self.threshold.setValue(round(100 * adviser.goal.threshold))
        self.threshold.setVisible(bool(adviser.goal.threshold))
        self.use_labels.setChecked(bool(adviser.per_class))

    def _edit(self) -> None:
        aim = self.aim.currentData()
        self._adviser.goal = Goal(threshold=self.threshold.value() / 100) if aim == _THRESHOLD else Goal(aim)
        self._adviser.per_class = self._per_class if self.use_labels.isChecked() else 0
        self._adviser.follow(asked=True)

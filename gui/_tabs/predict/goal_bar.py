"""What the user wants of the predictions. Only what applies is shown."""

from collections.abc import Mapping

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtGui import QStandardItemModel
from PyQt6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QWidget

from ....solvers._core import labelled
from ....solvers._methods import GOAL, goal_parameters, methods
from ....solvers._pipeline import Result
from ....solvers._review import threshold_class
from ..._look import FlowRow
from ..._session import Session
from ..._text import plain_label
from .mix_bars import MixBars

_AIMS = {"accuracy": "Most rows right", "balanced": "Each class equally (balanced)"}
_THRESHOLD, _TOLD = "threshold", "told"
_MIXES = {
    None: "Unknown",
    "source": "Like the sources'",
    _TOLD: "These shares",
    "labels": "As the labels say",
}


class GoalBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._result: Result | None = None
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
        self.mix, self._mix_title = QComboBox(), plain_label("Class mix", wrap=False)
        self.mix_bars = MixBars(session)
        """They stand apart from the bar, in a row of their own."""
        for value, text in _MIXES.items():
            self.mix.addItem(text, value)
        self.mix.setAccessibleName("Class mix")
        self.mix.setToolTip(
            "How common each class is in the target. The data cannot tell, and a rough answer helps"
        )
        parts = self._mix_title, self.mix, self._title, self.aim, self.threshold, self.use_labels
        self.setLayout(FlowRow(*parts))
        self.mix.activated.connect(self._edit_mix)
        self.aim.activated.connect(self._edit_goal)
        self.threshold.valueChanged.connect(self._edit_goal)
        self.use_labels.clicked.connect(self._edit_labels)

    def refresh(self, result: Result | None) -> None:
        self._refresh_mix(result)
        document = self._session.document
        settings, choices = document.settings, dict(_AIMS)
        threshold, entry = settings.parameters.get("threshold"), methods().get(settings.method)
        if result and result.predictions and len(result.predictions.columns) == 2:
            name = self.fontMetrics().elidedText(threshold_class(result), Qt.TextElideMode.ElideRight, 80)
            choices[_THRESHOLD] = f"Say {name} from a probability of"
        elif threshold:
            choices[_THRESHOLD] = "Say the rarer class from"
        if list(choices.values()) != [self.aim.itemText(at) for at in range(self.aim.count())]:
            self.aim.clear()
            for value, text in choices.items():
                self.aim.addItem(text, value)
        self.aim.setCurrentIndex(
            self.aim.findData(_THRESHOLD if threshold else settings.parameters.get("aim", "accuracy"))
        )
        has_goal = entry is not None and GOAL[0] in entry.parameters and settings.task_kind.has_classes
        for widget in (self._title, self.aim):
            widget.setVisible(has_goal)
        self.threshold.setVisible(has_goal and bool(threshold))
        if has_goal and threshold:
            with QSignalBlocker(self.threshold):
                self.threshold.setValue(round(100 * threshold))
        count, some = settings.target_per_class, "the target's labels"
        if count not in (0, "all"):
            some = (
                f"{count} target labels a class"
                if settings.task_kind.has_classes
                else f"{count} target labels"
            )
        target = self._session.domain(document.used_slots[-1]) if document.in_use() else None
        self.use_labels.setText(f"Learn from {some}")
        self.use_labels.setChecked(bool(count))
        self.use_labels.setVisible(target is not None and bool(labelled(target).any()))

    def _refresh_mix(self, result: Result | None) -> None:
        shares = self._session.document.settings.shares
        has_classes = result is not None and result.task.has_classes
        for widget in (self._mix_title, self.mix):
            widget.setVisible(has_classes or shares is not None)
        self.mix.setCurrentIndex(list(_MIXES).index(_TOLD if isinstance(shares, Mapping) else shares))
        model = self.mix.model()
        assert isinstance(model, QStandardItemModel)
        for mix, applies in (
            (_TOLD, has_classes),
            ("labels", result is not None and result.prepared.known.any()),
        ):
            if item := model.item(list(_MIXES).index(mix)):
                item.setEnabled(bool(applies))
        self.mix_bars.setVisible(has_classes and shares is not None)
        self._result = result
        if result is not None and has_classes and shares is not None:
            self.mix_bars.show_result(result)

    def _edit_mix(self) -> None:
        if (mix := self.mix.currentData()) != _TOLD:
            self._session.edit(self._session.document.with_settings(shares=mix))
        elif self._result is not None:
            self.mix_bars.show_result(self._result)
            self.mix_bars.tell()

    def _edit_goal(self) -> None:
        document, aim = self._session.document, self.aim.currentData()
        goal = (
            goal_parameters("accuracy", self.threshold.value() / 100)
            if aim == _THRESHOLD
            else goal_parameters(aim, None)
        )
        kept = {
            name: value
            for name, value in document.settings.parameters.items()
            if name not in ("aim", "threshold")
        }
        self._session.edit(document.with_settings(parameters=kept | goal))

    def _edit_labels(self, learn: bool) -> None:
        self._session.edit(self._session.document.with_settings(target_per_class="all" if learn else 0))

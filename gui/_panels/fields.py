"""Inputs generated from a parameter's declaration."""

import math
from collections.abc import Mapping
from typing import Any

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QSlider,
    QToolTip,
    QWidget,
)

from ...solvers._core import ShiftlensError
from ...solvers._methods import AUTO, Choice, Number, Parameter
from .._look import stack
from .._qt import signal
from .._text import caption, rich

_STEPS = 200


class NumberField(QWidget):
    edited = signal(object, object)
    """The value, and a token that all values of one drag share (None outside a drag)."""

    def __init__(self, number: Number, *, bounded: bool = False) -> None:
        """A typed value may lie beyond the slider's ends, unless ``bounded``."""
        super().__init__()
        self._number, self._bounded = number, bounded
        self._value: Any = AUTO if number.auto else number.low
        self._chosen: float | None = None
        self._drag: object = None
        self._whole_steps = number.integer and not number.log and number.high - number.low <= 1000
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, round(number.high - number.low) if self._whole_steps else _STEPS)
        self.text = QLineEdit()
        self.text.setFixedWidth(self.fontMetrics().horizontalAdvance("0.00123") + 8)
        self.automatic = QCheckBox("auto")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(4)
        for widget in (self.slider, self.text, self.automatic):
            row.addWidget(widget)
            widget.setAccessibleName(number.label)
        self.automatic.setVisible(number.auto)
        self.slider.sliderPressed.connect(lambda: setattr(self, "_drag", object()))
        self.slider.sliderReleased.connect(lambda: setattr(self, "_drag", None))
        self.slider.valueChanged.connect(lambda step: self._edit(self._value_at(step)))
        self.text.editingFinished.connect(self._typed)
        self.automatic.clicked.connect(
            lambda on: self._edit(AUTO if on else self._chosen or self._value_at(self.slider.value()))
        )

    def show_value(self, value: Any, chosen: float | None = None) -> None:
        """``chosen`` is what "auto" came to, once that is known."""
        typing = self.text.isModified() and self.text.hasFocus() and value == self._value
        self._value, self._chosen = value, chosen
        shown = chosen if value == AUTO else value
        self.automatic.setChecked(value == AUTO)
        self.text.setPlaceholderText("" if chosen is None else f"{chosen:.3g}")
        if not typing:
            self.text.setText("" if value == AUTO else str(value) if self._number.integer else f"{value:g}")
            self.text.setCursorPosition(0)
        if (
            shown is not None
            and not self.slider.isSliderDown()
            and shown != self._value_at(self.slider.value())
        ):
            with QSignalBlocker(self.slider):
                self.slider.setValue(self._step_of(shown))

    def _scaled(self, value: float) -> float:
        return math.log(max(value, self._number.low)) if self._number.log else value

    def _step_of(self, value: float) -> int:
        low, high = self._scaled(self._number.low), self._scaled(self._number.high)
        return round(self.slider.maximum() * min(1, (self._scaled(value) - low) / (high - low)))

    def _value_at(self, step: int) -> float:
        low, high = self._scaled(self._number.low), self._scaled(self._number.high)
        value = low + (high - low) * step / self.slider.maximum()
        value = math.exp(value) if self._number.log else value
        return round(value) if self._number.integer else float(f"{value:.3g}")

    def _edit(self, value: Any) -> None:
        self.show_value(value, self._chosen)
        self.edited.emit(value, self._drag)

    def _typed(self) -> None:
        if not self.text.isModified():
            return
        self.text.setModified(False)
        number = self._number
        try:
            value: Any = number.parse(self.text.text().strip() or AUTO)
            if self._bounded and not number.low <= value <= number.high:
                raise ShiftlensError(f"{number.label} must be from {number.low:g} to {number.high:g}.")
        except ShiftlensError as error:
            self.show_value(self._value, self._chosen)
            QToolTip.showText(
                self.text.mapToGlobal(self.text.rect().bottomLeft()), rich(str(error)), self.text
            )
        else:
            self._edit(value)


class ChoiceField(QComboBox):
    edited = signal(object, object)

    def __init__(self, titles: Mapping[str, str]) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self._titles: Mapping[str, str] = {}
        self.offer(titles)
        self.activated.connect(lambda _: self.edited.emit(self.currentData(), None))

    def offer(self, titles: Mapping[str, str]) -> None:
        if titles != self._titles:
            self._titles = titles
            self.clear()
            for key, title in titles.items():
                self.addItem(title, key)

    def show_value(self, value: Any, chosen: object = None) -> None:
        self.setCurrentIndex(self.findData(value))


Field = NumberField | ChoiceField


def field_for(parameter: Parameter) -> Field:
    if isinstance(parameter, Choice):
        return ChoiceField({option: option for option in parameter.options})
    return NumberField(parameter)


class Form(QWidget):
    """Labelled rows, each with its help as a tooltip."""

    def __init__(self, longest_beside: int = 10) -> None:
        """A label of more letters stands above its field."""
        super().__init__()
        self._longest_beside = longest_beside
        self._rows = QFormLayout(self)
        self._titles: dict[QWidget, QWidget] = {}
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setVerticalSpacing(3)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add(self, label: str, help_text: str, field: QWidget, link: QWidget | None = None) -> None:
        """A ``link`` stands at the end of the label's line."""
        title = QLabel(caption(label))
        title.setBuddy(field)
        usual = self.fontMetrics().horizontalAdvance("Classifier") + 4
        title.setMinimumWidth(max(usual, title.sizeHint().width()))
        field.setAccessibleName(label)
        for widget in (title, field):
            widget.setToolTip(rich(help_text))
        if link is not None:
            line = QWidget()
            line.setLayout(stack(title, link, across=True, grow=0))
            self._rows.addRow(line)
            self._rows.addRow(field)
            self._titles[field] = line
            return
        if len(label) > self._longest_beside:
            self._rows.addRow(title)
            self._rows.addRow(field)
        else:
            self._rows.addRow(title, field)
        self._titles[field] = title

    def show_row(self, field: QWidget, shown: bool) -> None:
        if field.isHidden() == shown:
            for widget in (self._titles[field], field):
                self._rows.setRowVisible(widget, shown)

    def clear(self) -> None:
        self._titles = {}
        while self._rows.rowCount():
            taken = self._rows.takeRow(0)
            for item in (taken.labelItem, taken.fieldItem):
                if item is not None and (widget := item.widget()) is not None:
                    widget.blockSignals(True)  # losing the focus must not count as an edit
                    widget.hide()
                    widget.deleteLater()

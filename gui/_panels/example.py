"""The sliders of the example that is open. A 2-D toy has the studio's."""

from functools import partial

from PyQt6.QtWidgets import QSizePolicy, QWidget

from ...solvers._examples import STUDIO, ExampleInput, Knob, examples, with_value
from ...solvers._methods import Number
from .._look import LinkButton, ToggleButton, stack
from .._qt import signal
from .._session import Session
from .fields import ChoiceField, Form, NumberField
from .section import Section

_FIRST = ("shift", "distance", "rotation", "translation", "scale", "imbalance", "flip", "unseen", "outliers")
"""A toy's other sliders are folded away."""


class ExamplePanel(QWidget):
    rebuilt = signal()
    preset_chosen = signal(str, object)
    """An example's name, and values for its knobs."""
    class_wanted = signal()
    """In a toy whose classes are fixed, so that a new one has to be painted."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._name = session, ""
        self.fields: dict[str, NumberField] = {}
        self.preset = ChoiceField({name: own.title for name, own in examples().items() if own.clouds})
        self.preset.setAccessibleName("Preset")
        self.preset.setToolTip("Start from another toy")
        self.preset.setMaxVisibleItems(self.preset.count())
        self.shapes = {
            shape: ToggleButton(shape.capitalize(), f"Draw the classes as {shape}")
            for shape in examples()[STUDIO].knobs["shape"].options
        }
        for shape, button in self.shapes.items():
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            button.clicked.connect(lambda _, shape=shape: self._choose_shape(shape))
        self.add_class, self.add_source = (
            LinkButton("+ Class", "Add a class"),
            LinkButton("+ Source", "Add a source"),
        )
        self._main, self._rest = Form(longest_beside=20), Form(longest_beside=20)
        self.more = Section("More sliders", self._rest, folded=True)
        for link in (self.add_class, self.add_source):
            self.more.top.addWidget(link)
        shapes = stack(*self.shapes.values(), across=True, gap=3)
        self.setLayout(stack(self.preset, shapes, self._main, self.more, gap=3))
        self.preset.edited.connect(lambda name, _: self.preset_chosen.emit(name, {}))
        self.add_class.clicked.connect(lambda: self._add("classes") or self.class_wanted.emit())
        self.add_source.clicked.connect(lambda: self._add("sources"))
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        example = self._session.document.example
        if (name := example.name if example else "") != self._name:
            self._rebuild(name, example)
        if example is None:
            return
        values = dict(example.values)
        for key, field in self.fields.items():
            field.show_value(values[key])
        for shape, button in self.shapes.items():
            button.setChecked(shape == values.get("shape"))
        for key, link in (("classes", self.add_class), ("sources", self.add_source)):
            link.setEnabled(key not in values or values[key] < example.example.knobs[key].high)

    def _rebuild(self, name: str, example: ExampleInput | None) -> None:
        self._main.clear()
        self._rest.clear()
        self._name, self.fields = name, {}
        knobs, is_toy = (example.example.knobs, bool(example.example.clouds)) if example else ({}, False)
        first = [key for key in _FIRST if key in knobs] if is_toy else list(knobs)
        for key in dict.fromkeys([*first, *knobs]):
            if not (knob := knobs[key]).options:
                self.fields[key] = field = _field(key, knob)
                field.edited.connect(partial(self._set, key))
                (self._main if key in first else self._rest).add(knob.label, knob.help, field)
        self.preset.show_value(name)
        for widget in (self.preset, self.more, *self.shapes.values()):
            widget.setVisible(is_toy)
        self.rebuilt.emit()

    def _choose_shape(self, shape: str) -> None:
        """A toy whose clouds are fixed gives way to the studio."""
        if "shape" in examples()[self._name].knobs:
            self._set("shape", shape)
        else:
            self.preset_chosen.emit(STUDIO, {"shape": shape})

    def _add(self, key: str) -> bool:
        example = self._session.document.example
        if example is None or key not in self.fields:
            return False
        self._set(key, example.value(key) + 1)
        return True

    def _set(self, key: str, value: float | str, gesture: object = None) -> None:
        if (example := self._session.document.example) is not None:
            self._session.edit_example(with_value(example, key, value), gesture)
            self._refresh()


def _field(key: str, knob: Knob) -> NumberField:
    whole, wide = isinstance(knob.default, int), knob.low > 0 and knob.high >= 100 * knob.low
    number = Number(
        key, knob.label, knob.help, knob.low, knob.high, least=min(0, knob.low), integer=whole, log=wide
    )
    return NumberField(number, bounded=True)

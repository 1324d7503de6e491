"""The sliders of the example that is open."""

from functools import partial

from ...solvers._examples import examples
from ...solvers._methods import Number
from .._qt import signal
from .._session import Session
from .fields import Form, NumberField


class ExamplePanel(Form):
    rebuilt = signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._name = ""
        self.fields: dict[str, NumberField] = {}
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        example = self._session.document.example
        if (name := example.name if example else "") != self._name:
            self._rebuild(name)
        for key, value in example.values if example else ():
            self.fields[key].show_value(value)

    def _rebuild(self, name: str) -> None:
        self.clear()
        self._name, self.fields = name, {}
        for key, knob in examples()[name].knobs.items() if name else ():
            whole = isinstance(knob.default, int)
            wide = knob.low > 0 and knob.high > 100 * knob.low
            number = Number(key, knob.label, knob.help, knob.low, knob.high, least=0, integer=whole, log=wide)
            self.fields[key] = NumberField(number, bounded=True)
            self.fields[key].edited.connect(partial(self._set, key))
            self.add(knob.label, knob.help, self.fields[key])
        self.rebuilt.emit()

    def _set(self, key: str, value: float, gesture: object) -> None:
        document = self._session.document
        if document.example is not None:
            changed = document.example.with_value(key, value)
            self._session.edit(document.with_origin(document.example, changed), gesture)

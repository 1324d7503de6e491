"""The method and its parameters, generated from the registry."""

from functools import partial
from typing import Any

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QVBoxLayout, QWidget

from ...solvers._methods import Number, methods
from .._look import styled
from .._qt import signal
from .._runner import Runner
from .._session import Session
from .._text import plain_label, rich
from .fields import ChoiceField, Field, Form, field_for
from .section import Section


class MethodPanel(QWidget):
    rebuilt = signal()

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self._built_for = ""
        self._remembered: dict[str, Any] = {}
        self.fields: dict[str, Field] = {}
        self.choice = ChoiceField({})
        self.choice.setAccessibleName("Method")
        self.choice.edited.connect(self._choose)
        self.about = styled(plain_label(), scale=0.92, muted=True)
        self._main, self._advanced = Form(), Form()
        self.more = Section("More parameters", self._advanced, folded=True)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        for widget in (self.choice, self.about, self._main, self.more):
            column.addWidget(widget)
        runner.state_changed.connect(self._refresh)
        session.changed.connect(self._refresh)
        self.list_methods()

    def list_methods(self) -> None:
        """Again once a plug-in has been loaded, whose form may have changed too."""
        self.choice.clear()
        for index, (key, entry) in enumerate(methods().items()):
            self.choice.addItem(entry.title, key)
            self.choice.setItemData(index, rich(entry.summary), Qt.ItemDataRole.ToolTipRole)
        self.choice.setMaxVisibleItems(len(methods()))
        self._built_for, self._remembered = "", {}
        self._refresh()

    def set_parameter(self, name: str, value: Any, gesture: object = None) -> None:
        document = self._session.document
        if name in self.fields:
            parameters = {**document.settings.parameters, name: value}
            if value == self._defaults[name]:
                del parameters[name]
            self._session.edit(document.with_settings(parameters=parameters), gesture)

    def _choose(self, method: str, _: object) -> None:
        document = self._session.document
        self._remembered[document.settings.method] = document.settings.parameters
        self._session.edit(document.with_settings(method=method, parameters=self._remembered.get(method, {})))

    def _refresh(self) -> None:
        settings, scene = self._session.document.settings, self._runner.finished_scene
        if settings.method not in methods():  # a run of the history, whose plug-in is not loaded
            return
        if self.choice.count() != len(methods()):
            self.list_methods()
        if settings.method != self._built_for:
            self._rebuild(settings.method)
        chosen = scene.result.fit.chosen if scene and scene.result else {}
        for name, field in self.fields.items():
            field.show_value(settings.parameters.get(name, self._defaults[name]), chosen.get(name))
        for parameter in methods()[settings.method].parameters:
            if isinstance(parameter, Number) and parameter.several_sources:
                form = self._advanced if parameter.advanced else self._main
                form.show_row(self.fields[parameter.name], len(self._session.document.in_use()) > 2)

    def _rebuild(self, method: str) -> None:
        entry, self._built_for = methods()[method], method
        self.choice.show_value(method)
        self.about.setText(f"{entry.summary} {entry.kind.fails_when}".strip())
        self._defaults = entry.build().get_params()
        self._main.clear()
        self._advanced.clear()
        self.fields = {parameter.name: field_for(parameter) for parameter in entry.parameters}
        for parameter in entry.parameters:
            field = self.fields[parameter.name]
            field.edited.connect(partial(self.set_parameter, parameter.name))
            (self._advanced if parameter.advanced else self._main).add(parameter.label, parameter.help, field)
        self.more.setVisible(any(parameter.advanced for parameter in entry.parameters))
        self.rebuilt.emit()

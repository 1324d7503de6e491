"""The method and its parameters, generated from the registry."""

from functools import partial
from itertools import groupby
from typing import Any

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QStandardItem, QStandardItemModel
from PyQt6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from ...solvers._methods import GOAL, Number, group_of, methods
from .._look import LinkButton, ToggleButton, stack, styled
from .._qt import signal
from .._text import plain_label, rich
from .._workspace import Workspace
from .fields import ChoiceField, Field, Form, field_for
from .section import Section

_SHORTCUTS = {"auto": "Recommend", "rdalr": "RDALR", "gfk": "GFK"}


class MethodPanel(QWidget):
    rebuilt = signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        session, runner = self._session, self._runner = workspace.session, workspace.runner
        self._listed: list[str] = []
        self._built_for = ""
        self._remembered: dict[str, Any] = {}
        self.fields: dict[str, Field] = {}
        self.sweeps: dict[str, LinkButton] = {}
        self.choice = ChoiceField({})
        self.choice.setAccessibleName("Method")
        self.choice.edited.connect(self._choose)
        self.shortcuts = {
            key: ToggleButton(title, rich(methods()[key].summary)) for key, title in _SHORTCUTS.items()
        }
        for key, button in self.shortcuts.items():
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            button.clicked.connect(partial(self._choose, key))
        self.about = styled(plain_label(), scale=0.92, muted=True)
        self._main, self._advanced = Form(), Form()
        self.more = Section("More parameters", self._advanced, folded=True)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        column.addLayout(stack(*self.shortcuts.values(), across=True, gap=3))
        for widget in (self.choice, self.about, self._main, self.more):
            column.addWidget(widget)
        runner.state_changed.connect(self._refresh)
        runner.iterated.connect(lambda: runner.is_paused and self._refresh())
        session.changed.connect(self._refresh)
        self.list_methods()

    def list_methods(self) -> None:
        """Again once a plug-in has been loaded, whose form may have changed too."""
        self._listed = []
        self._built_for, self._remembered = "", {}
        self._refresh()

    def set_parameter(self, name: str, value: Any, gesture: object = None) -> None:
        document = self._session.document
        if name in self.fields:
            parameters = {**document.settings.parameters, name: value}
            if value == self._defaults[name]:
                del parameters[name]
            self._session.edit(document.with_settings(parameters=parameters), gesture)

    def _sweep(self, name: str, _: object) -> None:
        self._workspace.tab_wanted.emit("adapt")
        self._workspace.sweep_wanted.emit(name)

    def _choose(self, method: str, _: object) -> None:
        document = self._session.document
        self._remembered[document.settings.method] = document.settings.parameters
        self._workspace.choose_method(method, self._remembered.get(method))
        self._refresh()

    def _list(self, keys: list[str]) -> None:
        """Under headings, which cannot be chosen."""
        self._listed, model = keys, self.choice.model()
        assert isinstance(model, QStandardItemModel)
        self.choice.clear()
        for group, members in groupby(keys, group_of):
            heading, font = QStandardItem(group), self.font()
            font.setBold(True)
            heading.setFont(font)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            model.appendRow(heading)
            for key in members:
                self.choice.addItem(methods()[key].title, key)
                self.choice.setItemData(
                    self.choice.count() - 1, rich(methods()[key].summary), Qt.ItemDataRole.ToolTipRole
                )
        self.choice.setMaxVisibleItems(self.choice.count())

    def _refresh(self) -> None:
        settings, runner = self._session.document.settings, self._runner
        if settings.method not in methods():  # a run of the history, whose plug-in is not loaded
            return
        task = settings.task_kind
        suited = [
            key
            for key, entry in methods().items()
            if key == settings.method or not task.refusal(entry.build(), "")
        ]
        if suited != self._listed:
            self._list(suited)
        self.choice.show_value(settings.method)
        for key, button in self.shortcuts.items():
            button.setChecked(key == settings.method)
        if settings.method != self._built_for:
            self._rebuild(settings.method)
        scene = runner.scene if runner.is_iterating else runner.finished_scene
        chosen = scene.chosen if scene else {}
        for name, field in self.fields.items():
            field.show_value(settings.parameters.get(name, self._defaults[name]), chosen.get(name))
        for parameter in methods()[settings.method].parameters:
            form = self._advanced if parameter.advanced else self._main
            if parameter in GOAL:
                form.show_row(self.fields[parameter.name], task.has_classes)
            if isinstance(parameter, Number) and parameter.several_sources:
                form.show_row(self.fields[parameter.name], len(self._session.document.in_use()) > 2)

    def _rebuild(self, method: str) -> None:
        entry, self._built_for = methods()[method], method
        self.about.setText(f"{entry.summary} {entry.kind.fails_when}".strip())
        self._defaults = entry.build().get_params()
        self._main.clear()
        self._advanced.clear()
        self.sweeps = {}
        self.fields = {parameter.name: field_for(parameter) for parameter in entry.parameters}
        for parameter in entry.parameters:
            field = self.fields[parameter.name]
            field.edited.connect(partial(self.set_parameter, parameter.name))
            form, link = self._advanced if parameter.advanced else self._main, None
            if isinstance(parameter, Number):
                link = self.sweeps[parameter.name] = LinkButton("Sweep", "Try it across its range")
                link.setAccessibleName(f"Sweep {parameter.label}")
                link.clicked.connect(partial(self._sweep, parameter.name))
            form.add(parameter.label, parameter.help, field, link)
        self.more.setVisible(any(parameter.advanced for parameter in entry.parameters))
        self.rebuilt.emit()

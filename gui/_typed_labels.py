"""Labelling the target's rows, from anywhere in the window."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PyQt6.QtWidgets import QFileDialog, QInputDialog, QWidget

from ..solvers._core import Classes, Domain, ShiftlensError, counted
from ..solvers._export import read_labels, write_labels
from ..solvers._project import RowLabel
from ..solvers._review import as_known
from ._exports import ask_where, writer
from ._menus import Command
from ._worker import Worker
from ._workspace import Workspace

_NO_LABEL = "(no label)"


class TypedLabels:
    """Those to train on, or with ``checks`` those of the audit. They live in the document."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._session = workspace, workspace.session

    @property
    def target(self) -> Domain | None:
        slots = self._session.document.used_slots
        return self._session.domain(slots[-1]) if slots and self._session.ready else None

    @property
    def are_numbers(self) -> bool:
        return self._session.document.settings.predicts_numbers

    def _domains(self) -> list[Domain]:
        """The target's own labels are there to score by, so its classes are not given away."""
        document, target = self._session.document, self.target
        if target is None:
            return []
        sources = [document.domain(slot, self._session.data) for slot in document.used_slots[:-1]]
        typed = [*self.typed().values(), *self.typed(checks=True).values()]
        return (
            [*sources, Domain("typed", np.zeros((len(typed), 1)), np.array(typed, object))]
            if typed
            else sources
        )

    def classes(self) -> list[tuple[str, Any]]:
        """Names and values. New ones come last, so that no key changes its meaning."""
        if self.are_numbers:
            return []
        domains, found = self._domains(), {}
        names = [domain.class_names for domain in domains]
        old = Classes.of([domain.y for domain in domains[: len(self._session.document.in_use()) - 1]], names)
        found.update(zip(old.names, old.values.tolist(), strict=True))
        for label in (entry.label for entry in self._session.document.labels if self._is_of_target(entry)):
            found.setdefault(Classes.of([np.array([label], object)], names).names[0], label)
        return list(found.items())

    def _is_of_target(self, entry: RowLabel) -> bool:
        return any(entry.domain == slot.name for slot in self._session.document.used_slots[-1:])

    def typed(self, *, checks: bool = False) -> dict[int, Any]:
        document, target = self._session.document, self.target
        return {} if target is None else document.typed_labels(document.used_slots[-1], target, checks=checks)

    def give(self, labels: Mapping[int, Any], *, checks: bool = False) -> None:
        """One undo step. A label of None takes the row's away."""
        document, target = self._session.document, self.target
        if target is not None:
            given = {row: own for row, own in labels.items() if own is not None}
            try:
                given = as_known(given, self._domains(), document.settings.task_kind)
            except ShiftlensError as error:
                self._workspace.complain(str(error))
                return
            slot = document.used_slots[-1]
            self._session.edit(document.with_labels(slot, target, {**labels, **given}, checks=checks))

    def label_selection(self, parent: QWidget) -> None:
        scene, mask = self._workspace.runner.scene, self._workspace.selection.mask
        if scene is None or mask is None or scene.samples.domains[-1] is not self.target:
            return
        rows = scene.samples.row[mask & scene.samples.in_target].tolist()
        if not rows:
            self._workspace.complain("Only the target's rows can be labelled, and none of them is selected.")
            return
        classes = dict(self.classes())
        prompt = f"The class of {counted(len(rows), 'target row')}. Type a name to start a new class."
        if self.are_numbers:
            prompt, classes = f"The true value of {counted(len(rows), 'target row')}.", {"": None}
        name, accepted = QInputDialog.getItem(parent, "Label", prompt, [*classes, _NO_LABEL], 0, True)
        if accepted and name.strip():
            self.give(dict.fromkeys(rows, None if name == _NO_LABEL else classes.get(name, name.strip())))

    def export(self, parent: QWidget, *, checks: bool = False) -> None:
        target, labels = self.target, self.typed(checks=checks)
        name = "checked-labels" if checks else "labels"
        if target is not None and (path := ask_where(parent, "Export labels", name, {".csv": "CSV table"})):
            writer().write(path, partial(write_labels, target, labels), holds_labels=True)

    def import_file(self, parent: QWidget, worker: Worker, *, checks: bool = False) -> None:
        target = self.target
        path = target and QFileDialog.getOpenFileName(parent, "Import labels by id or row")[0]

        def take(found: tuple[dict[int, Any], list[str]]) -> None:
            if target is self.target:
                self.give(found[0], checks=checks)
                text = " ".join([f"Imported {counted(len(found[0]), 'label')}.", *found[1]])
                self._workspace.banner.tell("labels", text, error=False)

        if target is not None and path:
            self._workspace.label_files.add(Path(path))
            worker.submit(partial(read_labels, Path(path), target), take)

    def commands(self, parent: QWidget, worker: Worker) -> list[Command]:
        def both(what: str, checks: bool) -> list[Command]:
            importing = partial(self.import_file, parent, worker, checks=checks)
            exporting = partial(self.export, parent, checks=checks)
            return [
                Command(f"Import {what}…", importing, (), lambda: self.target is not None),
                Command(f"Export {what}…", exporting, (), lambda: bool(self.typed(checks=checks))),
            ]

        return [*both("labels", False), *both("the accuracy check's labels", True)]

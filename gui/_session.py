"""The work that is open: its document with undo, the data behind it, and the run history."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from PyQt6.QtCore import QObject

from ..solvers._core import Domain
from ..solvers._examples import ExampleInput
from ..solvers._project import (
    Document,
    Input,
    Project,
    Recommendation,
    Record,
    Resolved,
    Role,
    Slot,
    ViewSettings,
    resolve,
)
from ._context import Context
from ._qt import Owned, signal
from ._worker import Worker

_UNDO_STEPS = 200


class Session(Owned):
    changed = signal()
    """The document is another. Its data may still be loading."""
    loaded = signal()
    """All the document's data is at hand. It follows each ``changed``, unless loading fails."""
    project_changed = signal()
    """Anything that a project file holds has changed."""
    opened = signal()
    """Another project is about to take this one's place, and ``kept`` is already its."""
    history_changed = signal()
    view_changed = signal()
    failed = signal(object)
    warned = signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.document, self.view = Document(), ViewSettings()
        self.history: tuple[Record, ...] = ()
        self._plugins: Mapping[str, str] = {}
        self.kept: Mapping[str, Any] = {}
        self.recommendation: Recommendation | None = None
        """The last one. Its data gives it again, so it alone is no unsaved work."""
        self.data: dict[Input, Sequence[Domain]] = {}
        self.gesture: object = None
        """The drag that the last edit belongs to. Its edits make one history entry."""
        self._recorded_gesture: object = None
        self._undo_gesture: object = None
        self._past: list[Document] = []
        self._future: list[Document] = []
        for event in (self.changed, self.history_changed, self.view_changed):
            event.connect(self.project_changed)

    @property
    def project(self) -> Project:
        return Project(self.document, self.history, self.view, self._plugins, self.kept, self.recommendation)

    @property
    def ready(self) -> bool:
        return all(origin in self.data for origin in self.document.inputs)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def domain(self, slot: Slot) -> Domain | None:
        return self.document.domain(slot, self.data) if slot.origin in self.data else None

    def context(self) -> Context:
        """Only when ``ready``."""
        pairs = [(slot.role, self.document.domain(slot, self.data)) for slot in self.document.slots]
        return Context(
            tuple(domain for _, domain in pairs),
            tuple(domain for role, domain in pairs if role is Role.SOURCE),
            next((domain for role, domain in pairs if role is Role.TARGET), None),
            self.document.settings,
            self.document.experiment(self.data),
        )

    def edit(
        self,
        document: Document,
        gesture: object = None,
        data: Mapping[Input, Sequence[Domain]] | None = None,
        *,
        dragging: bool = True,
    ) -> None:
        """Edits of one ``gesture`` are one undo step. Unless it is ``dragging``, each is a run of its own."""
        if document == self.document:
            return
        if (gesture is None or gesture is not self._undo_gesture) and (
            self._past or self.document != Document()
        ):
            self._past = [*self._past[-_UNDO_STEPS:], self.document]
        self._future = []
        self.data = {**(data or {}), **self.data}
        self._become(document, gesture if dragging else None)
        self._undo_gesture = gesture

    def edit_example(self, example: ExampleInput, gesture: object = None) -> None:
        """A 2-D toy is made at once, so that the plot can follow the hand; others in the background."""
        old = self.document.example
        if old is None or old == example:
            return
        if example.example.clouds:
            domains = example.make()
            document = self.document.with_toy(example, self.data.get(old) or old.make(), domains)
            self.edit(document, gesture, {example: domains})
        else:
            self.edit(self.document.with_origin(old, example), gesture)

    def undo(self) -> None:
        if self._past:
            self._future.append(self.document)
            self._become(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.document)
            self._become(self._future.pop())

    def open(self, project: Project, data: Mapping[Input, Sequence[Domain]]) -> None:
        self._past, self._future, self.data = [], [], dict(data)
        self.history, self.view, self._plugins = project.history, project.view, project.plugins
        self.kept, self.recommendation = project.kept, project.recommendation
        self.opened.emit()
        self._become(project.document)
        self.history_changed.emit()
        self.view_changed.emit()

    def keep(self, name: str, value: Any) -> None:
        if value != self.kept.get(name):
            self.kept = {**self.kept, name: value}
            self.project_changed.emit()

    def set_view(self, **changes: Any) -> None:
        if (view := replace(self.view, **changes)) != self.view:
            self.view = view
            self.view_changed.emit()

    def record(self, record: Record, gesture: object) -> None:
        continued = gesture is not None and gesture is self._recorded_gesture
        history = self.history[:-1] if continued else self.history
        new = not any(earlier.document.runs_like(record.document) for earlier in history)
        self._recorded_gesture = gesture if new else None
        if new or continued:
            self.history = (*history, record) if new else history
            self.history_changed.emit()

    def forget(self, records: Sequence[Record]) -> None:
        self.history = tuple(record for record in self.history if record not in records)
        self._recorded_gesture = None
        self.history_changed.emit()

    def load(self) -> None:
        """Get whatever data the document lacks, then announce it."""
        document, known = self.document, dict(self.data)
        if self.ready:
            self.worker.abandon()
            self._let_go()
            self.loaded.emit()
        else:
            self.worker.submit(
                lambda p: resolve(document, known, p), self._resolved, on_error=self.failed.emit
            )

    def _become(self, document: Document, gesture: object = None) -> None:
        self.document, self.gesture, self._undo_gesture = document, gesture, gesture
        self.changed.emit()
        self.load()

    def _resolved(self, resolved: Resolved) -> None:
        self.data |= resolved.data
        for change in resolved.changes:
            self.warned.emit(change)
        if resolved.document == self.document:
            self.load()
        else:
            self._become(resolved.document, self.gesture)

    def _let_go(self) -> None:
        """Keep the data in use, and that of the files one undo or redo away. The rest can be read again."""
        near = [origin for document in (*self._past[-1:], *self._future[-1:]) for origin in document.files]
        kept = {*self.document.inputs, *near}
        self.data = {origin: domains for origin, domains in self.data.items() if origin in kept}

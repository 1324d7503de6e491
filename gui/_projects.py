"""Saving and opening projects, and never losing unsaved work."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QFileDialog, QWidget

from ..solvers._core import ShiftlensError, describe, file_stamp, refuse_overwriting
from ..solvers._project import (
    SUFFIX,
    MissingFile,
    Project,
    Resolved,
    load_project,
    relinked,
    resolve,
    save_project,
)
from . import _messages
from ._exports import ask_where
from ._plugins import Plugins
from ._preferences import remember_file
from ._qt import Owned, signal
from ._recovery import Recovery
from ._session import Session
from ._worker import Worker

_AUTOSAVE_MILLISECONDS = 2000


class Projects(Owned):
    said = signal(str)

    def __init__(self, session: Session, banner: _messages.Banner, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._banner, self._window = session, banner, window
        self.worker, self._keeper = Worker(self), Worker(self)
        self.plugins = Plugins(banner, window)
        self.path: Path | None = None
        self._stamp: object = None
        """How that file stood when it was last opened or saved here."""
        self._saved: Project | None = session.project
        self._recovery = Recovery()
        self._orphan: Recovery | None = None
        self._autosave = QTimer(self)
        self._autosave.setSingleShot(True)
        self._autosave.setInterval(_AUTOSAVE_MILLISECONDS)
        self._autosave.timeout.connect(self._write_recovery)
        session.project_changed.connect(self._changed)

    @property
    def unsaved(self) -> bool:
        """Running the saved document, or looking at it another way, is no new work."""
        saved, now = self._saved, self._session.project
        if saved is None or saved.document != now.document or saved.kept != now.kept:
            return True
        before, after = ([r for r in p.history if r.document != saved.document] for p in (saved, now))
        return before != after

    def mark_saved(self) -> None:
        self._saved = self._session.project
        self._changed()

    def save(self, *, choose: bool = False) -> bool:
        path = self.path
        if choose or path is None:
            path = ask_where(
                self._window, "Save project", str(path or "project"), {SUFFIX: "Shiftlens project"}
            )
        if path is None:
            return False
        if path == self.path and file_stamp(path) not in (None, self._stamp):
            question = f"{path.name} has changed on disk since it was opened here, perhaps in another window."
            answer = _messages.ask(self._window, question, "Save as…", "Replace it")
            if answer != "Replace it":
                return bool(answer) and self.save(choose=True)
        try:
            refuse_overwriting(self._session.document.paths(), [path])
            save_project(self._session.project, path)
        except ShiftlensError as error:
            self._banner.tell("project", str(error))
            return False
        self.path, self._stamp = path, file_stamp(path)
        remember_file(path)
        self.mark_saved()
        self._banner.withdraw("project")
        self.said.emit(f"Saved {path}")
        return True

    def may_discard(self) -> bool:
        if not self.unsaved:
            return True
        answer = _messages.ask(self._window, "The project has unsaved changes.", "Save", "Discard")
        return self.save() if answer == "Save" else answer == "Discard"

    def detach(self) -> None:
        """Other work has replaced the project's, and Save must not write it over that file."""
        self.path = None
        self._changed()

    def new(self) -> None:
        if self.may_discard():
            self.worker.abandon()
            self.path = None
            self._session.open(Project(), {})
            self.mark_saved()

    def open(self, path: Path) -> None:
        stamp = file_stamp(path)

        def opened(intact: bool) -> None:
            self.path, self._saved = path, self._session.project if intact else None
            self._stamp = stamp
            remember_file(path)

        self._open(path, opened)

    def offer_recovery(self) -> None:
        orphan = self._orphan = self._recovery.orphan()
        if orphan is None:
            return

        def recovered(_: bool) -> None:
            self.path = self._saved = None
            self._write_recovery(orphan.release)

        actions = {"Recover": lambda: self._open(orphan.path, recovered), "Discard": orphan.release}
        self._banner.tell("recovery", "Shiftlens ended with unsaved work last time.", actions, error=False)

    def close(self) -> None:
        self._autosave.stop()
        self._session.project_changed.disconnect(self._changed)
        self._recovery.release()
        if self._orphan is not None:
            self._orphan.release(keep=True)

    def _open(self, path: Path, then: Callable[[bool], None]) -> None:
        try:
            project = load_project(path)
        except (ShiftlensError, OSError) as error:
            self._banner.tell("project", describe(error))
            return
        if self.may_discard() and (runnable := self.plugins.completed(project)):
            self._resolve(project, runnable, then)

    def _resolve(self, stored: Project, project: Project, then: Callable[[bool], None]) -> None:
        """The open work is replaced only once all of the project's data has been read."""

        def adopt(resolved: Resolved) -> None:
            self._banner.withdraw("project")
            self._session.open(replace(project, document=resolved.document), resolved.data)
            then(project.document == stored.document and not resolved.changes)
            self._changed()
            if resolved.changes:
                self._banner.tell("project", " ".join(resolved.changes), error=False)

        def failed(error: Exception) -> None:
            if not isinstance(error, MissingFile):
                self._banner.tell("project", describe(error))
            elif found := self.locate(error):
                old = error.origin.path
                history = tuple(
                    replace(r, document=relinked(r.document, old, found)) for r in project.history
                )
                document = relinked(project.document, old, found)
                self._resolve(stored, replace(project, document=document, history=history), then)

        self.worker.submit(lambda progress: resolve(project.document, {}, progress), adopt, on_error=failed)

    def locate(self, missing: MissingFile) -> Path | None:
        name = missing.origin.path.name
        answer = _messages.ask(self._window, f"{missing} Where is it now?", "Locate file…", "Locate folder…")
        if answer == "Locate folder…":
            folder = QFileDialog.getExistingDirectory(
                self._window, f"Locate {name}, or the folder that holds it"
            )
            return None if not folder else Path(folder, name) if Path(folder, name).exists() else Path(folder)
        chosen = QFileDialog.getOpenFileName(self._window, f"Locate {name}")[0] if answer else ""
        return Path(chosen) if chosen else None

    def _changed(self) -> None:
        name = self.path.stem.replace("[*]", "[*][*]") if self.path else "Untitled"
        self._window.setWindowTitle(f"{name}[*] – Shiftlens")
        self._window.setWindowModified(self.unsaved)
        if not self._autosave.isActive():
            self._autosave.start()

    def _write_recovery(self, then: Callable[[], object] = lambda: None) -> None:
        """In the background, as a busy disk can take seconds to confirm a write."""
        project, path = self._session.project if self.unsaved else None, self._recovery.path
        self._keeper.submit(
            lambda _: path.unlink(missing_ok=True) if project is None else save_project(project, path),
            lambda _: then(),
            on_error=lambda error: self.said.emit(f"No recovery copy was kept. {describe(error)}"),
        )

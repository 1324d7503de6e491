"""Noticing that an open data file has changed on disk."""

from dataclasses import replace
from functools import partial

from PyQt6.QtCore import QTimer

from ..solvers._core import file_stamp, listed
from ..solvers._project import FileInput
from ._messages import Banner
from ._qt import Owned, signal
from ._session import Session
from ._worker import Worker

_MILLISECONDS = 2000


class Watcher(Owned):
    """It looks in the background, as a folder may hold thousands of files on a slow disk."""

    reload_wanted = signal(list)

    def __init__(self, session: Session, banner: Banner) -> None:
        super().__init__(session)
        self._session, self._banner, self._worker = session, banner, Worker(self)
        self._told: list[FileInput] = []
        self._fresh: dict[FileInput, FileInput] = {}
        self.timer = QTimer(self)
        self.timer.timeout.connect(self._look)
        self.timer.start(_MILLISECONDS)

    def _look(self) -> None:
        files = [self._fresh.get(file, file) for file in self._session.document.files]
        if not self._worker.busy and (files or self._told):
            self._worker.submit(lambda _: [file for file in files if file.has_changed()], self._tell)

    def _tell(self, changed: list[FileInput]) -> None:
        changed = [file for file in changed if file in self._session.document.files]
        if not changed:
            self._banner.withdraw("changed")
        elif changed != self._told:
            text = (
                f"{listed(file.path.name for file in changed)} changed on "
                "disk. What you see is the earlier data."
            )
            self._banner.tell("changed", text, {"Reload": partial(self._reload, changed)}, error=False)
        self._told = changed

    def _reload(self, files: list[FileInput]) -> None:
        # A file that was saved again with the same bytes stays the same input, so its new stamps are kept
        # here.
        self._fresh |= {
            file: replace(file, stamps={path: file_stamp(path) for path in file.stamps}) for file in files
        }
        self.reload_wanted.emit([file.path for file in files])

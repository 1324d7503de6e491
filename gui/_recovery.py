"""A copy of unsaved work that outlives a crash."""

import uuid
from pathlib import Path

from PyQt6.QtCore import QLockFile

from ..solvers._core import user_folder
from ..solvers._project import SUFFIX


class Recovery:
    """Each window has a file of its own, and holds a lock on it for as long as its process lives."""

    def __init__(self, path: Path | None = None) -> None:
        folder = user_folder("state") / "recovery"
        folder.mkdir(exist_ok=True)
        self.path = path or folder / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock = QLockFile(f"{self.path}.lock")
        self._lock.setStaleLockTime(0)
        self.held = self._lock.tryLock(0)

    def orphan(self) -> "Recovery | None":
        """The newest file that a window left behind."""
        files = [path for path in self.path.parent.glob(f"[!.]*{SUFFIX}") if path != self.path]
        found = (Recovery(path) for path in sorted(files, key=lambda path: -path.stat().st_mtime))
        return next((recovery for recovery in found if recovery.held), None)

    def release(self, *, keep: bool = False) -> None:
        if not keep:
            self.path.unlink(missing_ok=True)
        self._lock.unlock()

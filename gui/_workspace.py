"""What every tab and panel works on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PyQt6.QtCore import QObject

from ..solvers._core import Domain
from ..solvers._pipeline import Result, Settings
from ._messages import Banner
from ._qt import Owned, signal
from ._runner import Runner, State
from ._selection import Selection
from ._session import Session
from ._status import StatusBar
from ._worker import Worker


class Workspace(Owned):
    """The open work, its one current result, the selected rows, and the ways to tell the user something."""

    tab_wanted = signal(str)
    """The ``key`` of a Tab."""
    download_wanted = signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.session = Session(self)
        self.runner = Runner(self.session)
        self.selection = Selection(self)
        self.banner, self.status = Banner(), StatusBar()
        self.label_files: set[Path] = set()
        """Those that were imported, which no export may replace."""
        self._adopting = object()
        self.runner.scene_changed.connect(self._carry_selection)
        for worker in (self.session.worker, self.runner.worker):
            self.watch(worker)

    def watch(self, worker: Worker) -> None:
        """Its progress shows in the status bar, Stop stops it, and its failures are told."""
        self.status.watch(worker)
        worker.failed.connect(self.complain)

    def complain(self, text: str) -> None:
        self.banner.tell("error", text)

    def adopt(self, settings: Settings, sources: Sequence[Domain], result: Result | None = None) -> None:
        """Make a run on the open target the current result, which is what is drawn, exported and saved.

        Its ``result`` is not computed again, if given. Several adoptions in a row are one undo step.
        """
        document = self.session.document
        if self.session.ready and document.in_use():
            chosen = [at for at, slot in enumerate(document.slots) if self.session.domain(slot) in sources]
            document = replace(document.with_roles(chosen, document.in_use()[-1]), settings=settings)
            self.runner.known = None if result is None else (document, result)
            unchanged, shown = document == self.session.document, self.runner.finished_scene
            self.session.edit(document, self._adopting, dragging=False)
            if (
                unchanged and (shown is None or result not in (None, shown.result))
            ) or self.runner.state not in (State.CURRENT, State.RUNNING):
                self.runner.run()

    def exclude_selection(self) -> None:
        if self.runner.state is State.CURRENT:
            self.session.edit(self.selection.excluded_from(self.session.document))

    def _carry_selection(self) -> None:
        self.selection.carry_over(self.runner.scene and self.runner.scene.samples)

"""What every tab and panel works on."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QObject

from ..solvers._project import Document
from ._messages import Banner
from ._moments import Moments
from ._qt import Owned, signal
from ._runner import Runner
from ._selection import Selection
from ._session import Session
from ._status import StatusBar
from ._worker import Worker


class Workspace(Owned):
    """The open work, its one current result, the selected rows, and the ways to tell the user something."""

    tab_wanted = signal(str)
    """The ``key`` of a Tab."""
    sweep_wanted = signal(str)
    """A parameter's name."""
    tour_wanted = signal(str)
    """A key of TOURS."""
    download_wanted = signal()
    example_wanted = signal(str)
    reading_wanted = signal(object, object)
    """A path, and the ReadOptions with which to read it again."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.session = Session(self)
        self.runner = Runner(self.session)
        self.moments = Moments(self.runner)
        self.selection = Selection(self)
        self.banner, self.status = Banner(), StatusBar()
        self.label_files: set[Path] = set()
        """Those that were imported, which no export may replace."""
        self.picked: Document | None = None
        """The last one that was loaded from a sweep, by its score."""
        self.moments.worker.failed.connect(self.complain)
        self.runner.scene_changed.connect(self._carry_selection)
        for worker in (self.session.worker, self.runner.worker):
            self.watch(worker)

    def watch(self, worker: Worker) -> None:
        """Its progress shows in the status bar, Stop stops it, and its failures are told."""
        self.status.watch(worker)
        worker.failed.connect(self.complain)

    def complain(self, text: str) -> None:
        self.banner.tell("error", text)

    def choose_method(self, method: str, parameters: Mapping[str, Any] | None = None) -> None:
        """Coming from one of Recommend's candidates, the settings are again those that the user had."""
        document, kept = self.session.document, self.session.recommendation
        if kept is not None and kept.shown_in(document):
            document = kept.showing(0, document)
        if method != document.settings.method:
            document = document.with_settings(method=method, parameters=dict(parameters or {}))
        self.session.edit(document)

    def exclude_selection(self) -> None:
        if result := self.runner.result:
            self.session.edit(self.selection.excluded_from(self.session.document, result.used))

    def _carry_selection(self) -> None:
        self.selection.carry_over(self.runner.scene and self.runner.scene.samples)

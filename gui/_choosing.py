"""Sending whatever the user opens to where it belongs: a project, or data."""

from collections.abc import Sequence
from pathlib import Path

from PyQt6.QtWidgets import QFileDialog, QWidget

from ..solvers._project import SUFFIX
from ._messages import Banner
from ._opening import Opener
from ._projects import Projects


class FileChooser:
    def __init__(self, window: QWidget, banner: Banner, opener: Opener, projects: Projects) -> None:
        self._window, self._banner, self._opener, self._projects = window, banner, opener, projects

    def open_paths(self, paths: Sequence[Path]) -> None:
        projects = [path for path in paths if path.suffix.lower() == SUFFIX]
        if not projects:
            self._opener.open_files(paths)
            return
        self._opener.abandon()
        self._projects.open(projects[0])
        if len(paths) > 1:
            self._banner.tell(
                "opening", f"A project opens alone, so only {projects[0].name} was taken.", error=False
            )

    def choose_files(self) -> None:
        chosen, _ = QFileDialog.getOpenFileNames(self._window, "Open data files or a project")
        self.open_paths([Path(name) for name in chosen])

    def choose_folder(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self._window, "Open a folder of data"):
            self.open_paths([Path(chosen)])

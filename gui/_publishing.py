"""The File menu's exports. Each is of the current result only."""

from collections.abc import Mapping
from pathlib import Path

from PyQt6.QtWidgets import QApplication

from ..solvers._core import TABLE_KINDS
from ..solvers._export import MODEL_KINDS, FittedModel, as_python, export_rows
from ..solvers._views import heading, whole_figure
from ._exports import ask_where, export_figure, writer
from ._qt import Owned, signal
from ._runner import Runner
from ._session import Session
from ._tabs.adapt.tab import AdaptTab


class Publisher(Owned):
    said = signal(str)

    def __init__(self, session: Session, runner: Runner, tab: AdaptTab) -> None:
        super().__init__(tab)
        self._session, self._runner, self._tab = session, runner, tab

    def figure(self, size: str = "page") -> None:
        if scene := self._runner.finished_scene:
            export_figure(self._tab, *whole_figure(scene, self._tab.shown_scatters(), size), size)

    def animation(self) -> None:
        scene, settings = self._runner.finished_scene, self._session.view

        def draw(path: Path) -> None:
            from ..solvers._views import save_animation  # matplotlib is slow to import

            assert scene is not None
            save_animation(scene, settings, path)

        if scene and (path := self._ask("animation", {".gif": "Animated GIF"})):
            self.said.emit("Drawing the animation…")
            writer().write(path, draw)

    def _ask(self, name: str, kinds: Mapping[str, str]) -> Path | None:
        """The dialog's title says whose result it is."""
        scene = self._runner.finished_scene
        whose = f" of {heading(scene.result)}" if scene and scene.result else ""
        return ask_where(self._tab, f"Export the {name}{whose}", name, kinds)

    def rows(self, *, features: bool = False, selected_only: bool = False) -> None:
        scene, selected = self._runner.finished_scene, self._tab.selection.mask if selected_only else None
        name = "selection" if selected_only else "features" if features else "predictions"
        if scene and (path := self._ask(name, TABLE_KINDS)):
            writer().write(path, lambda path: export_rows(scene, path, features=features, selected=selected))

    def model(self) -> None:
        result = scene.result if (scene := self._runner.finished_scene) else None
        if result and (path := self._ask("model", MODEL_KINDS)):
            writer().write(path, lambda path: FittedModel.of(result).save(path))

    def copy_as_python(self) -> None:
        clipboard = QApplication.clipboard()
        if (scene := self._runner.finished_scene) and clipboard is not None:
            clipboard.setText(
                as_python(self._runner.scene_document, scene.backdrop.prepared.experiment.labels)
            )
            self.said.emit("Copied a script that reproduces this run")

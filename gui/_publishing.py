"""The File menu's exports. Each is of the current result only."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtWidgets import QApplication, QFileDialog

from ..solvers._data.companions import read_beside
from ..solvers._data.options import ReadOptions
from ..solvers._experiment.keep.document import FileInput
from ..solvers._experiment.keep.model import MODEL_KINDS, FittedModel, export_predictions
from ..solvers._experiment.keep.results import export_rows
from ..solvers._experiment.keep.script import as_python
from ..solvers._experiment.keep.tables import TABLE_KINDS
from ..solvers._experiment.view.summary import whole_figure
from ..solvers._files import refuse_overwriting
from ..solvers._progress import silent
from ._exports import ask_where, export_figure, writer
from ._qt import Owned, signal
from ._runner import Runner
from ._tabs.adapt.tab import AdaptTab


class Publisher(Owned):
    said = signal(str)

    def __init__(self, runner: Runner, tab: AdaptTab) -> None:
        super().__init__(tab)
        self._runner, self._tab = runner, tab

    def figure(self) -> None:
        if scene := self._runner.finished_scene:
            export_figure(self._tab, *whole_figure(scene, self._tab.shown_scatters()))

    def rows(self, *, features: bool = False, selected_only: bool = False) -> None:
        scene, selected = self._runner.finished_scene, self._tab.selection.mask if selected_only else None
        name = "selection" if selected_only else "features" if features else "predictions"
        if scene and (path := ask_where(self._tab, f"Export {name}", name, TABLE_KINDS)):
            self._write(path, lambda path: export_rows(scene, path, features=features, selected=selected))

    def model(self) -> None:
        result = scene.result if (scene := self._runner.finished_scene) else None
        if result and (path := ask_where(self._tab, "Export model", "model", MODEL_KINDS)):
            self._write(path, lambda path: FittedModel.of(result).save(path))

    def apply_model(self) -> None:
        model = QFileDialog.getOpenFileName(self._tab, "Choose a model", "", "Shiftlens model (*.npz)")[0]
        data = model and QFileDialog.getOpenFileName(self._tab, "Choose the file to classify")[0]

        def classify(path: Path) -> None:
            fitted = FittedModel.load(Path(model))
            domains = read_beside(Path(data), ReadOptions(), silent, [fitted.columns()])[1].domains
            export_predictions(domains, [fitted.predict(domain, silent) for domain in domains], path)

        if data and (path := ask_where(self._tab, "Export predictions", "predictions", TABLE_KINDS)):
            self._write(path, classify, Path(model), Path(data))

    def _write(self, path: Path, work: Callable[[Path], object], *also_read: Path) -> None:
        inputs = [
            origin.path for origin in self._runner.scene_document.inputs if isinstance(origin, FileInput)
        ]

        def guarded(path: Path) -> None:
            refuse_overwriting([*inputs, *also_read], [path])
            work(path)

        writer().write(path, guarded)

    def copy_as_python(self) -> None:
        clipboard = QApplication.clipboard()
        if self._runner.finished_scene and clipboard is not None:
            clipboard.setText(as_python(self._runner.scene_document))
            self.said.emit("Copied a script that reproduces this run")

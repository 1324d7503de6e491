"""File > Apply a model: classifying a file that need not be open, read as a run's target would be."""

from dataclasses import replace
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFileDialog, QWidget

from ..solvers._core import TABLE_KINDS, Progress, ShiftlensError, describe, refuse_overwriting
from ..solvers._export import (
    Applied,
    FittedModel,
    apply_model,
    own_table_kinds,
    read_for_model,
    write_added,
    write_parts,
)
from ..solvers._reading import NeedsChoice, ReadOptions
from . import _messages
from ._exports import ask_where, writer
from ._qt import Owned
from ._session import Session
from ._worker import Worker

_MOST_ANSWERS = 4


class Applier(Owned):
    def __init__(self, session: Session, banner: _messages.Banner, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._banner, self._window = session, banner, window
        self.worker = Worker(self)

    def choose(self) -> None:
        model = QFileDialog.getOpenFileName(self._window, "Choose a model", "", "Shiftlens model (*.npz)")[0]
        data = model and QFileDialog.getOpenFileName(self._window, "Choose the file to classify")[0]
        if data:
            self._apply(Path(model), Path(data), self._session.document.options_of(Path(data)))

    def _apply(self, model: Path, data: Path, options: ReadOptions) -> None:
        def work(progress: Progress) -> tuple[Applied, list[Path], list[str]]:
            fitted = FittedModel.load(model)
            _, reading = read_for_model(fitted, data, options, progress)
            return (
                apply_model(fitted, reading.domains, progress),
                [model, data, *reading.paths()],
                reading.all_notes,
            )

        self._banner.withdraw("applying")
        self.worker.submit(
            work,
            lambda done: self._offer(*done),
            on_error=lambda error: self._failed(error, model, data, options),
        )

    def _offer(self, applied: Applied, inputs: list[Path], notes: list[str]) -> None:
        def export(*, own: bool = False) -> None:
            def write(path: Path) -> object:
                refuse_overwriting(inputs, [path])
                return (write_added if own else write_parts)(applied.parts, path)

            kinds = own_table_kinds(part.domain for part in applied.parts) if own else TABLE_KINDS
            if path := ask_where(self._window, "Export predictions", "predictions", kinds):
                writer().write(path, write)

        text = " ".join(
            [*(f"{line}." for line in applied.summary()), *applied.warnings(), *applied.notes, *notes]
        )
        actions = {"Export predictions…": export, "Add them to your table…": lambda: export(own=True)}
        self._banner.tell("applying", text, actions, error=False)
        export()

    def _failed(self, error: Exception, model: Path, data: Path, options: ReadOptions) -> None:
        def preview() -> None:
            from ._dialogs.import_preview import ImportPreview

            dialog = ImportPreview(data, options, self._window)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.chosen.connect(lambda chosen, _: self._apply(model, data, chosen))
            dialog.open()

        if not isinstance(error, NeedsChoice):
            actions = {"Import options…": preview} if isinstance(error, ShiftlensError) else {}
            self._banner.tell("applying", describe(error), actions)
        elif not 0 < len(error.answers) <= _MOST_ANSWERS:
            preview()
        elif answer := _messages.ask(self._window, error.question, *error.answers):
            self._apply(model, data, replace(options, **{error.option: error.answers[answer]}))

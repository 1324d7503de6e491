"""Writing what Predict shows, or the current result, for someone else."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PyQt6.QtWidgets import QWidget

from ....solvers._core import TABLE_KINDS, Domain, ShiftlensError, silent
from ....solvers._export import (
    MODEL_KINDS,
    OWN_TABLE_KINDS,
    FittedModel,
    as_python,
    export_answer,
    export_own_table,
    export_unusual,
    recommend_command,
)
from ....solvers._project import FileInput, Input
from ....solvers._reading import ReadOptions, read
from ....solvers._recommend import RECOMMENDED, Answer, Goal, answer_of, with_result
from ..._exports import ask_where, writer
from ..._menus import Command
from ..._qt import Owned
from ..._typed_labels import TypedLabels
from ..._worker import Worker
from ..._workspace import Workspace
from .adviser import Adviser


def _reading_notes(origin: Input) -> list[str]:
    """The session keeps a file's domains alone, so the file is read again."""
    try:
        return read(origin.path, origin.options, silent).all_notes if isinstance(origin, FileInput) else []
    except (ShiftlensError, OSError) as error:
        return [f"An input can no longer be read. {error}"]


class Handover(Owned):
    def __init__(self, workspace: Workspace, adviser: Adviser, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._adviser, self._parent = workspace, adviser, parent
        self._labels, self._worker = TypedLabels(workspace), Worker(self)
        workspace.watch(self._worker)

    def label_commands(self) -> list[Command]:
        labels, parent = self._labels, self._parent

        def both(what: str, checks: bool) -> list[Command]:
            return [
                Command(
                    f"Import {what}…",
                    partial(labels.import_file, parent, self._worker, checks=checks),
                    (),
                    lambda: labels.target is not None,
                ),
                Command(
                    f"Export {what}…",
                    partial(labels.export, parent, checks=checks),
                    (),
                    lambda: bool(labels.typed(checks=checks)),
                ),
            ]

        return [*both("labels", False), *both("the accuracy check's labels", True)]

    def predictions(self) -> None:
        self._write(
            "predictions", TABLE_KINDS, lambda answer, target, path: export_answer(answer, target, path)
        )

    def own_table(self) -> None:
        origin = self._workspace.session.document.used_slots[-1].origin
        options = origin.options if isinstance(origin, FileInput) else ReadOptions()
        self._write(
            "table-with-predictions",
            OWN_TABLE_KINDS,
            lambda answer, target, path: export_own_table(answer, target, options, path),
        )

    def unusual(self) -> None:
        self._write("unusual-rows", TABLE_KINDS, lambda answer, _, path: export_unusual(answer, path))

    def model(self) -> None:
        self._write("model", MODEL_KINDS, lambda answer, _, path: FittedModel.of(answer.result).save(path))

    def report(self) -> None:
        checked, repeat = self._labels.typed(checks=True), self._repeat()
        origins = dict.fromkeys(slot.origin for slot in self._workspace.session.document.used_slots)

        def write(answer: Answer, _: Domain, path: Path) -> None:
            from ....solvers._export import write_report  # matplotlib is slow to import

            notes = [note for origin in origins for note in _reading_notes(origin)]
            write_report(
                replace(answer, notes=tuple(dict.fromkeys([*notes, *answer.notes]))), checked, repeat, path
            )

        self._write("report", {".html": "Web page"}, write)

    def _write(
        self, name: str, kinds: Mapping[str, str], write: Callable[[Answer, Domain, Path], object]
    ) -> None:
        """Always the window's current result. Predict's answer says more about it, if it is that."""
        adviser, scene = self._adviser, self._workspace.runner.finished_scene
        answer, target = (
            adviser.answer if adviser.is_current and adviser.is_settled else None,
            self._labels.target,
        )
        experiment = answer and adviser.experiment()

        def work(path: Path) -> None:
            assert target is not None
            if answer is not None and experiment is not None:
                write(with_result(answer, experiment, answer.shown_key, silent), target, path)
            elif scene is not None and scene.result is not None:
                write(answer_of(scene.result, silent), target, path)

        if (answer or scene) and (
            path := ask_where(self._parent, f"Export the {name.replace('-', ' ')}", name, kinds)
        ):
            writer().write(path, work)

    def _repeat(self) -> str:
        document, adviser, labels = self._workspace.session.document, self._adviser, self._labels
        if adviser.is_current and adviser.answer is not None and adviser.answer.shown_key == RECOMMENDED:
            settings = document.settings
            options = {
                name: getattr(settings, name) for name in ("target_per_class", "max_rows", "pca", "seed")
            }
            options |= {
                "aim": adviser.goal.aim * (adviser.goal != Goal()),
                "threshold": adviser.goal.threshold,
            }
            options["task"] = settings.as_json().get("task")
            files = {
                "labels": "labels.csv" * bool(labels.typed()),
                "audit": "checked-labels.csv" * bool(labels.typed(checks=True)),
            }
            command = recommend_command(
                document.used_slots, {k: v for k, v in (options | files).items() if v}
            )
            if command is not None:
                return command + "\n# The files of labels come from Predict > Export." * any(files.values())
        return as_python(document, labels.typed())

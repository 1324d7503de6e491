"""Everything that can be written of the window's current result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PyQt6.QtWidgets import QApplication, QWidget

from ..solvers._core import TABLE_KINDS, Scatter, ShiftlensError, silent, write_table
from ..solvers._export import (
    MODEL_KINDS,
    Comparison,
    FittedModel,
    all_parts,
    as_python,
    own_table_kinds,
    recommend_command,
    target_part,
    write_added,
    write_corrected,
    write_domains,
    write_features,
    write_parts,
    write_unusual,
)
from ..solvers._pipeline import Result, trace_of
from ..solvers._project import Document, FileInput, Input
from ..solvers._review import Checks
from ..solvers._views import Entry, Scene, heading, replay_length, stage_charts, whole_figure
from ._exports import FIGURE_KINDS, ask_where, writer
from ._menus import Command
from ._qt import Owned
from ._typed_labels import TypedLabels
from ._worker import Worker
from ._workspace import Workspace

_MOST_CELLS_PREVIEWED = 1_000_000


@dataclass(frozen=True)
class Export:
    title: str
    name: str
    """Of the file, as proposed."""
    kinds: Mapping[str, str]
    write: Callable[[Path], object]
    """It runs in the background, and holds all that it needs."""
    is_slow: bool = False
    """Its preview is made only when asked for."""


class Exporter(Owned):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._parent = workspace, parent
        self._labels, self._worker = TypedLabels(workspace), Worker(self)
        self.shown_scatters: Callable[[], Sequence[Scatter]] = list
        """The plots as they are zoomed and coloured on screen."""
        self.shown_methods: Callable[[], Sequence[Entry]] = list
        self._previewer = Worker(self)
        workspace.watch(self._worker)

    def exports(self) -> dict[str, Export]:
        """Those that apply now, by key."""
        session, found = self._workspace.session, self._of_result()
        if entries := self.shown_methods():
            grid = Comparison(entries)
            found = {
                "grid": Export("Every method, as a figure", "methods", FIGURE_KINDS, grid.save_figure),
                "grid-table": Export("Every method, as a table", "methods", TABLE_KINDS, grid.save_table),
                **found,
            }
        if session.document.example and session.ready:
            write = partial(write_domains, session.context().domains)
            found["example"] = Export("The example's rows", session.document.example.name, TABLE_KINDS, write)
        return found

    def choose(self) -> None:
        from ._dialogs.export import ExportDialog

        dialog = ExportDialog(self.exports(), self._previewer, self._parent)
        dialog.chosen.connect(self.ask)
        dialog.open()

    def _of_result(self) -> dict[str, Export]:
        scene, result = self._workspace.runner.finished_scene, self._workspace.runner.result
        if scene is None or result is None:
            return {}
        view = self._workspace.session.view
        found = {
            size: Export(
                title,
                "figure",
                FIGURE_KINDS,
                partial(_draw, scene, self.shown_scatters() or stage_charts(scene, view), size),
            )
            for size, title in (
                ("page", "Figure"),
                ("slide", "Plots for a slide"),
                ("column", "Plots for a paper's column"),
            )
        }

        def animate(path: Path) -> None:
            from ..solvers._views import save_animation  # matplotlib is slow to import

            save_animation(scene, view, path)

        if replay_length(scene):
            found["animation"] = Export(
                "Animation", "animation", {".gif": "Animated GIF"}, animate, is_slow=True
            )
        if scene.history:
            found["trace"] = Export(
                "Curves by iteration",
                "trace",
                TABLE_KINDS,
                lambda path: write_table(trace_of(result.given).columns(), path),
                is_slow=True,
            )
        is_large = sum(rows.size for rows in scene.backdrop.parts) > _MOST_CELLS_PREVIEWED
        parts, selected = all_parts(result, scene), self._workspace.selection.mask
        found["rows"] = Export(
            "Predictions, scores and coordinates", "predictions", TABLE_KINDS, partial(write_parts, parts)
        )
        if selected is not None:
            found["selection"] = Export(
                "Selected rows", "selection", TABLE_KINDS, partial(write_parts, parts, selected=selected)
            )
        found["features"] = Export(
            "Adapted features", "features", TABLE_KINDS, partial(write_features, result), is_large
        )
        found["unusual"] = Export(
            "Unusual-row scores of both sides", "unusual-rows", TABLE_KINDS, partial(write_unusual, [result])
        )
        if result.predictions is None:
            return found | _corrected([result])
        return found | self.handover([result], [self._labels.typed(checks=True)])

    def handover(self, results: Sequence[Result], checks: Checks) -> dict[str, Export]:
        """Of one target or several."""
        document = self._workspace.session.document
        parts = [target_part(result) for result in results]
        return {
            "report": Export(
                "Report", "report", {".html": "Web page"}, partial(_report, document, results, checks)
            ),
            "table": Export(
                "Your table with the predictions",
                "table-with-predictions",
                own_table_kinds(part.domain for part in parts),
                partial(write_added, parts),
            ),
            **_corrected(results),
            "predictions": Export("Predictions", "predictions", TABLE_KINDS, partial(write_parts, parts)),
            "model": Export(
                "Model",
                "model",
                MODEL_KINDS,
                lambda path: FittedModel.of_sites(results).save(path),
            ),
        }

    def export(self, key: str) -> None:
        if chosen := self.exports().get(key):
            self.ask(chosen)

    def ask(self, chosen: Export, whose: str = "") -> None:
        """The dialog's title says whose result it is."""
        result = self._workspace.runner.result
        whose = whose or (heading(result) if result else "")
        title = f"{chosen.title} of {whose}" if whose else chosen.title
        if path := ask_where(self._parent, title, chosen.name, chosen.kinds):
            writer().write(path, chosen.write)

    def label_commands(self) -> list[Command]:
        return self._labels.commands(self._parent, self._worker)

    def copy_as_python(self) -> None:
        result, clipboard = self._workspace.runner.result, QApplication.clipboard()
        if result and clipboard is not None:
            clipboard.setText(as_python(self._workspace.session.document, result.experiment.labels))
            self._workspace.status.say("Copied a script that reproduces this run")


def _corrected(results: Sequence[Result]) -> dict[str, Export]:
    kinds, write = (
        own_table_kinds(own.experiment.target for own in results),
        partial(write_corrected, results),
    )
    return {"corrected": Export("Your table with corrected features", "corrected-table", kinds, write)}


def _report(document: Document, results: Sequence[Result], checks: Checks, path: Path) -> None:
    from ..solvers._export import write_report  # matplotlib is slow to import

    documents = [document] if len(results) == 1 else list(document.sites().values())
    origins = dict.fromkeys(slot.origin for own in documents for slot in own.used_slots)
    notes = [note for origin in origins for note in _reading_notes(origin)]
    repeats = (_repeat(*own) for own in zip(documents, results, map(bool, checks), strict=True))
    write_report([result.noting(notes) for result in results], checks, "\n\n".join(repeats), path)


def _draw(scene: Scene, scatters: Sequence[Scatter], size: str, path: Path) -> None:
    from ..solvers._views import save_figure  # matplotlib is slow to import

    rows, title = whole_figure(scene, scatters, size)
    save_figure(rows, path, title, size)


def _repeat(document: Document, result: Result, is_checked: bool) -> str:
    labels = result.experiment.labels
    files = {"labels": "labels.csv"} if labels else {}
    if is_checked:
        files["audit"] = "checked-labels.csv"
    command = recommend_command(document, files)
    if command is None:
        return as_python(document, labels, is_for_others=True)
    return f"{command}\n# The files of labels come from File > Labels." if files else command


def _reading_notes(origin: Input) -> list[str]:
    """The session keeps a file's domains alone, so the file is read again."""
    from ..solvers._reading import read  # slow to import

    try:
        return read(origin.path, origin.options, silent).all_notes if isinstance(origin, FileInput) else []
    except (ShiftlensError, OSError) as error:
        return [f"An input can no longer be read. {error}"]

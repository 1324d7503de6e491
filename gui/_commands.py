"""Everything that the menus offer, with its shortcuts."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import metadata

from PyQt6.QtWidgets import QMessageBox, QWidget

from ..solvers._examples import examples
from ..solvers._views import replay_length
from ._applying import Applier
from ._choosing import FileChooser
from ._exporter import Exporter
from ._menus import Command, Listing, MenuItem
from ._opening import Opener
from ._preferences import preferences, recent_files
from ._projects import Projects
from ._tabs.base import Tab
from ._text import caption
from ._theme import THEMES, apply_theme, current_theme
from ._workspace import Workspace

_MOUSE_HELP = (
    "In a plot: drag to pan, scroll to zoom, double-click to reset, right-click to export.\n"
    "M, T, O, L: the Move, Turn, Add outlier and Lasso tools."
)


def file_commands(
    workspace: Workspace,
    files: FileChooser,
    projects: Projects,
    exporter: Exporter,
    applier: Applier,
) -> list[MenuItem]:
    def current() -> bool:
        return workspace.runner.finished_scene is not None

    def replayable() -> bool:
        return (scene := workspace.runner.finished_scene) is not None and replay_length(scene) > 0

    def predicted() -> bool:
        return (result := workspace.runner.result) is not None and result.predictions is not None

    def recent() -> list[Command]:
        return [Command(caption(str(path)), partial(files.open_paths, [path])) for path in recent_files()]

    return [
        Command("&New project", projects.new, ("Ctrl+N",)),
        Command("&Open…", files.choose_files, ("Ctrl+O",)),
        Command("Open &folder…", files.choose_folder, ("Ctrl+Shift+O",)),
        Listing("Open &recent", recent, "Nothing has been opened yet"),
        Command("Loa&d a method…", projects.plugins.choose),
        None,
        Command("&Save project", projects.save, ("Ctrl+S",)),
        Command("Save project &as…", partial(projects.save, choose=True), ("Ctrl+Shift+S",)),
        None,
        Command("Export fi&gure…", partial(exporter.export, "page"), ("Ctrl+E",), current),
        Command("Export the plots for a s&lide…", partial(exporter.export, "slide"), (), current),
        Command("Export the plots for a paper's &column…", partial(exporter.export, "column"), (), current),
        Command("Export an&imation…", partial(exporter.export, "animation"), (), replayable),
        Command(
            "Export &predictions, scores and coordinates…",
            partial(exporter.export, "rows"),
            ("Ctrl+Shift+E",),
            current,
        ),
        Command("Export adapted fea&tures…", partial(exporter.export, "features"), (), current),
        Command("Export &model…", partial(exporter.export, "model"), (), predicted),
        Command("Export your ta&ble with the predictions…", partial(exporter.export, "table"), (), predicted),
        Command(
            "Export your table with corrected features…", partial(exporter.export, "corrected"), (), current
        ),
        Command("&Export report…", partial(exporter.export, "report"), (), predicted),
        Listing("Labels", exporter.label_commands),
        Command("Appl&y a model to a file…", applier.choose),
    ]


def edit_commands(workspace: Workspace, exporter: Exporter, label: Callable[[], None]) -> list[MenuItem]:
    session, selection = workspace.session, workspace.selection

    def current() -> bool:
        return workspace.runner.finished_scene is not None

    return [
        Command("&Undo", session.undo, ("Ctrl+Z",), lambda: session.can_undo),
        Command("&Redo", session.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), lambda: session.can_redo),
        None,
        Command(
            "E&xclude selected rows",
            workspace.exclude_selection,
            ("Del",),
            lambda: current() and selection.count > 0,
        ),
        Command("&Label selected rows…", label, ("Ctrl+L",), lambda: current() and selection.count > 0),
        Command("Select &nothing", lambda: selection.select(None), ("Ctrl+Shift+A",)),
        Command("Copy as &Python", exporter.copy_as_python, ("Ctrl+Shift+C",), current),
    ]


def preferences_command(window: QWidget) -> Command:
    def show() -> None:
        from ._dialogs.preferences import Preferences

        Preferences(window).open()

    return Command("Pre&ferences…", show, ("Ctrl+,",))


def example_commands(opener: Opener) -> list[MenuItem]:
    own = (
        Command(caption(example.title), partial(opener.open_example, name))
        for name, example in examples().items()
    )
    return [*own, None, Command("Office-Caltech10 (download)", opener.download)]


def view_commands(workspace: Workspace, tabs: Sequence[Tab]) -> list[MenuItem]:
    def choose(theme: str) -> None:
        apply_theme(theme)
        preferences().setValue("theme", theme)

    return [
        *(
            Command(tab.title, partial(workspace.tab_wanted.emit, tab.key), (f"Ctrl+{number}",))
            for number, tab in enumerate(tabs, 1)
        ),
        None,
        *(
            Command(
                f"&{theme.capitalize()} theme",
                partial(choose, theme),
                checked=lambda theme=theme: theme == current_theme(),
            )
            for theme in THEMES
        ),
    ]


def help_commands(window: QWidget, shortcuts: Callable[[], list[str]]) -> list[MenuItem]:
    def keys() -> None:
        QMessageBox.about(window, "Keyboard and mouse", "\n".join([_MOUSE_HELP, "", *shortcuts()]))

    def about() -> None:
        text = (
            f"Shiftlens {metadata.version('shiftlens')}\n\n"
            "RDALR: Jhuo, Liu, Lee and Chang, CVPR 2012.\n"
            "Geodesic Flow Kernel, SDM and ROD: Gong, Shi, Sha and Grauman, CVPR 2012.\n\n"
            "The window uses PyQt6, which is licensed GPL-3.0-only."
        )
        QMessageBox.about(window, "About Shiftlens", text)

    return [Command("&Keyboard and mouse", keys, ("F1",)), Command("&About Shiftlens", about)]

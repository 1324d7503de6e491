"""Everything that the menus offer, with its shortcuts."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import metadata

from PyQt6.QtWidgets import QMessageBox, QWidget

from ..solvers._desktop import DesktopChange, add_to_desktop, is_on_desktop, remove_from_desktop
from ..solvers._examples import STUDIO, examples
from ._applying import Applier
from ._choosing import FileChooser
from ._exporter import Exporter
from ._menus import Command, Listing, MenuItem
from ._opening import Opener
from ._plots.keys import KEYS_HELP
from ._preferences import preferences, recent_files
from ._projects import Projects
from ._tabs.adapt.tab import AdaptTab
from ._tabs.base import Tab
from ._text import caption
from ._theme import THEMES, apply_theme, current_theme
from ._tours.steps import TOURS
from ._tours.tours import Tours
from ._worker import Worker
from ._workspace import Workspace

_MOUSE_HELP = (
    "In a plot: drag to pan, scroll to zoom, double-click to reset, right-click to export.\n"
    "M, T, P, E, L: the Move, Turn, Paint, Erase and Lasso tools.\n"
    f"Tab reaches each plot. {KEYS_HELP}"
)


def file_commands(
    workspace: Workspace,
    files: FileChooser,
    projects: Projects,
    exporter: Exporter,
    applier: Applier,
) -> list[MenuItem]:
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
        Command(
            "&Export…",
            exporter.choose,
            ("Ctrl+E",),
            lambda: bool(workspace.runner.result or workspace.session.document.example),
        ),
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
            ("Del", "Backspace"),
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


def desktop_commands(workspace: Workspace) -> Listing:
    worker = Worker(workspace)
    workspace.watch(worker)

    def make(change: Callable[[], DesktopChange]) -> None:
        worker.submit(
            lambda _: change(), lambda made: workspace.banner.tell("desktop", made.summary, error=False)
        )

    commands = [
        Command("&Add Shiftlens, and open projects in it", partial(make, add_to_desktop)),
        Command("&Remove Shiftlens", partial(make, remove_from_desktop), enabled=is_on_desktop),
    ]
    return Listing("&Desktop menu", lambda: commands)


def example_commands(opener: Opener) -> list[MenuItem]:
    own = (
        Command(caption(example.title), partial(opener.open_example, name))
        for name, example in examples().items()
        if name == STUDIO or example.generator != STUDIO  # its presets are listed in its own panel
    )
    return [*own, None, Command("Office-Caltech10 (download)", opener.download)]


def solver_commands(workspace: Workspace, adapt: AdaptTab) -> list[MenuItem]:
    scrubber = adapt.scrubber

    def in_adapt(act: Callable[[], object]) -> Callable[[], object]:
        return lambda: (workspace.tab_wanted.emit(adapt.key), act())

    def can_step() -> bool:
        return scrubber.can_step

    return [
        Command("Step by an &update", in_adapt(scrubber.by_update.click), ("F11",), can_step),
        Command("Step by an &iteration", in_adapt(scrubber.by_iteration.click), ("F10",), can_step),
        Command(
            "&How it works", in_adapt(adapt.explain.toggle), ("Ctrl+H",), checked=adapt.explain.isChecked
        ),
        Command("S&weep a parameter", in_adapt(lambda: adapt.details.setCurrentWidget(adapt.details.sweep))),
    ]


def tour_commands(tours: Tours) -> list[MenuItem]:
    return [Command(f"Tour of &{name}", partial(tours.open, name)) for name in TOURS]


def view_commands(
    workspace: Workspace, tabs: Sequence[type[Tab]], sidebar: QWidget, switch_sidebar: Callable[[], None]
) -> list[MenuItem]:
    session = workspace.session

    def switch_grid() -> None:
        session.set_view(grid=not session.view.grid)
        workspace.tab_wanted.emit("adapt")

    def choose(theme: str) -> None:
        apply_theme(theme)
        preferences().setValue("theme", theme)

    return [
        *(
            Command(tab.title, partial(workspace.tab_wanted.emit, tab.key), (f"Ctrl+{number}",))
            for number, tab in enumerate(tabs, 1)
        ),
        None,
        Command("Every &method", switch_grid, ("Ctrl+G",), checked=lambda: session.view.grid),
        Command(
            "Side &bar",
            switch_sidebar,
            ("Ctrl+B",),
            checked=lambda: not sidebar.isHidden(),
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

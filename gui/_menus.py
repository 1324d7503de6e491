"""The menus and their shortcuts."""

from collections.abc import Callable
from functools import partial
from importlib import metadata
from typing import TYPE_CHECKING

from PyQt6.QtGui import QAction, QActionGroup, QKeySequence
from PyQt6.QtWidgets import QMenu, QMessageBox

from ..solvers._examples import examples
from ._preferences import preferences, recent_files
from ._text import caption
from ._theme import THEMES, apply_theme, system_theme

if TYPE_CHECKING:
    from ._workbench import Workbench

_MOUSE_HELP = (
    "In a plot: drag to pan, scroll to zoom, double-click to reset, right-click to export.\n"
    "M, T, O, L: the Move, Turn, Add outlier and Lasso tools."
)


class Menus:
    def __init__(self, bench: "Workbench", examples_menu: QMenu) -> None:
        self._bench = bench
        self.actions: dict[str, QAction] = {}
        """By their text, without the &."""
        self._need_result: list[QAction] = []
        bar = bench.window.menuBar()
        assert bar is not None
        menus = {title: QMenu(title, bench.window) for title in ("&File", "&Edit", "&Run", "&View", "&Help")}
        file, edit, run, view, about = menus.values()
        for menu in (file, edit, examples_menu, run, view, about):
            bar.addMenu(menu)
        self._file(file)
        self._add(edit, "&Undo", bench.session.undo, "Ctrl+Z")
        self._add(edit, "&Redo", bench.session.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        edit.addSeparator()
        self._add(edit, "E&xclude selected rows", bench.adapt.exclude_selection, "Del")
        self._add(edit, "Select &nothing", lambda: bench.adapt.selection.select(None), "Ctrl+Shift+A")
        self._need_result.append(
            self._add(edit, "Copy as &Python", bench.publisher.copy_as_python, "Ctrl+Shift+C")
        )
        for name, example in examples().items():
            self._add(examples_menu, caption(example.title), partial(bench.opener.open_example, name))
        examples_menu.addSeparator()
        self._add(examples_menu, "Office-Caltech10 (download)", bench.opener.download)
        self._add(run, "&Run this tab", bench.run_tab, "Ctrl+R", "F5")
        self._add(run, "&Stop", bench.status.stop_all, "Esc")
        self._add(run, "&Play the timeline", bench.adapt.scrubber.toggle, "Ctrl+P")
        self._view(view)
        self._add(about, "&Keyboard and mouse", self._show_shortcuts, "F1")
        self._add(about, "&About Shiftlens", self._show_about)
        for signal in (bench.session.changed, bench.runner.state_changed, bench.adapt.selection.changed):
            signal.connect(lambda *_: self._enable())
        self._enable()

    def _add(self, menu: QMenu, text: str, slot: Callable[[], object], *keys: str) -> QAction:
        action = self.actions[text.replace("&", "")] = QAction(text, menu)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda _: slot())
        menu.addAction(action)
        return action

    def _file(self, menu: QMenu) -> None:
        bench, publisher = self._bench, self._bench.publisher
        self._add(menu, "&New project", bench.projects.new, "Ctrl+N")
        self._add(menu, "&Open…", bench.choose_files, "Ctrl+O")
        self._add(menu, "Open &folder…", bench.choose_folder, "Ctrl+Shift+O")
        self.recent = QMenu("Open &recent", menu)
        self.recent.aboutToShow.connect(self._list_recent)
        menu.addMenu(self.recent)
        menu.addSeparator()
        self._add(menu, "&Save project", bench.projects.save, "Ctrl+S")
        self._add(menu, "Save project &as…", partial(bench.projects.save, choose=True), "Ctrl+Shift+S")
        menu.addSeparator()
        self._need_result += [
            self._add(menu, "Export fi&gure…", publisher.figure, "Ctrl+E"),
            self._add(menu, "Export &predictions, scores and coordinates…", publisher.rows, "Ctrl+Shift+E"),
            self._add(menu, "Export adapted fea&tures…", partial(publisher.rows, features=True)),
            self._add(menu, "Export &model…", publisher.model),
        ]
        self._add(menu, "Appl&y a model to a file…", publisher.apply_model)
        menu.addSeparator()
        self._add(menu, "&Quit", bench.window.close, "Ctrl+Q")

    def _view(self, menu: QMenu) -> None:
        tabs = self._bench.tabs
        for index in range(tabs.count()):
            self._add(menu, tabs.tabText(index), partial(tabs.setCurrentIndex, index), f"Ctrl+{index + 1}")
        menu.addSeparator()
        group = QActionGroup(menu)
        for theme in THEMES:
            action = self._add(menu, f"&{theme.capitalize()} theme", partial(_choose_theme, theme))
            action.setCheckable(True)
            action.setChecked(theme == preferences().value("theme", system_theme()))
            group.addAction(action)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in recent_files():
            self.recent.addAction(caption(str(path)), partial(self._bench.open_paths, [path]))
        if self.recent.isEmpty() and (empty := self.recent.addAction("Nothing has been opened yet")):
            empty.setEnabled(False)

    def _enable(self) -> None:
        bench = self._bench
        current = bench.runner.finished_scene is not None
        self.actions["Undo"].setEnabled(bench.session.can_undo)
        self.actions["Redo"].setEnabled(bench.session.can_redo)
        self.actions["Exclude selected rows"].setEnabled(current and bench.adapt.selection.count > 0)
        for action in self._need_result:
            action.setEnabled(current)

    def _show_shortcuts(self) -> None:
        keys = [f"{a.shortcut().toString()}: {name}" for name, a in self.actions.items() if a.shortcuts()]
        QMessageBox.about(self._bench.window, "Keyboard and mouse", "\n".join([_MOUSE_HELP, "", *keys]))

    def _show_about(self) -> None:
        text = (
            f"Shiftlens {metadata.version('shiftlens')}\n\n"
            "RDALR: Jhuo, Liu, Lee and Chang, CVPR 2012.\n"
            "Geodesic Flow Kernel, SDM and ROD: Gong, Shi, Sha and Grauman, CVPR 2012.\n\n"
            "The window uses PyQt6, which is licensed GPL-3.0-only."
        )
        QMessageBox.about(self._bench.window, "About Shiftlens", text)


def _choose_theme(theme: str) -> None:
    apply_theme(theme)
    preferences().setValue("theme", theme)

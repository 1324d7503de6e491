"""Everything inside the window, put together."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFrame, QMainWindow, QScrollArea, QSplitter, QVBoxLayout, QWidget

from ..solvers._core import Fixable, TaskInDoubt, describe
from ..solvers._examples import STUDIO
from ..solvers._methods import AUTO, plugin_files
from ..solvers._project import MissingFile, relinked
from ..solvers._views import heading
from ._applying import Applier
from ._choosing import FileChooser
from ._commands import (
    desktop_commands,
    edit_commands,
    example_commands,
    file_commands,
    help_commands,
    preferences_command,
    solver_commands,
    tour_commands,
    view_commands,
)
from ._exporter import Exporter
from ._exports import writer
from ._inspector.panel import Inspector
from ._look import GAP, Card, stack
from ._menus import Command, MenuItem, Menus
from ._opening import Opener
from ._panels.sidebar import Sidebar
from ._preferences import preferences, stored_bytes
from ._projects import Projects
from ._qt import Owned
from ._runner import State
from ._tabs.adapt.tab import AdaptTab
from ._tabs.base import Tab
from ._tabs.changes.tab import ChangesTab
from ._tabs.experiments.tab import ExperimentsTab
from ._tabs.over_time.tab import OverTimeTab
from ._tabs.predict.tab import PredictTab
from ._tabs.sources import SourcesTab
from ._tabs.tab_set import TabSet
from ._task_question import TaskQuestion
from ._tours.tours import Tours
from ._typed_labels import TypedLabels
from ._watching import Watcher
from ._worker import Worker
from ._workspace import Workspace

_FIRST_EXAMPLE = "rdalr-toy"
_LINES_FOR_THREE_COLUMNS = 74
"""The width that the side bar, a tab and the inspector need, in heights of a line."""
_TABS = (ChangesTab, OverTimeTab, SourcesTab, AdaptTab, PredictTab, ExperimentsTab)


class Workbench(Owned):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.window = window
        self.workspace = space = Workspace(self)
        self.session, self.runner, self.banner, self.status = (
            space.session,
            space.runner,
            space.banner,
            space.status,
        )
        self.opener = Opener(self.session, self.banner, window)
        self.projects = Projects(self.session, self.banner, window)
        self.watcher = Watcher(self.session, self.banner)
        self.files = FileChooser(window, self.banner, self.opener, self.projects)
        self.tabs = TabSet(space, _TABS, AdaptTab)
        self.adapt = self.tabs.tab(AdaptTab)
        self.over_time = self.tabs.tab(OverTimeTab)  # it comes forward by itself for a table with a time
        self.inspector, self.task_question = Inspector(space), TaskQuestion(space)
        self.exporter = Exporter(space, window)
        self.exporter.shown_scatters = self.adapt.shown_scatters
        self.exporter.shown_methods = self.adapt.grid.finished_entries
        self.applier = Applier(self.session, self.banner, window)
        self.inspector.add_action(
            "Label…", "Give the selected target rows a class (Ctrl+L)", self._label_selection
        )
        self.sidebar = Sidebar(space)
        self.tours = Tours(space, window)
        self.menus = Menus(window, self._commands())
        self.sidebar.domains.examples.setMenu(self.menus.menus["Examples"])
        self.sidebar.add_page_controls("Over time", self.over_time.panel)
        self._starting, self._play_next, self._wants_sidebar = False, False, True
        self._lay_out()
        for owner in (self.opener, self.projects, self.applier):
            space.watch(owner.worker)
        self._connect()

    @property
    def changes(self) -> ChangesTab:
        return self.tabs.tab(ChangesTab)

    @property
    def sources(self) -> SourcesTab:
        return self.tabs.tab(SourcesTab)

    @property
    def predict(self) -> PredictTab:
        return self.tabs.tab(PredictTab)

    @property
    def experiments(self) -> ExperimentsTab:
        return self.tabs.tab(ExperimentsTab)

    def start(self, paths: Sequence[Path], plugins: Sequence[Path] = ()) -> None:
        """What the window opens on is not unsaved work."""
        self._starting = True
        for path in plugins:
            self.projects.plugins.load(path)
        self.projects.offer_recovery()
        if paths:
            self.files.open_paths(paths)
        else:
            self.opener.open_example(_FIRST_EXAMPLE)

    def run_tab(self) -> None:
        self.tabs.current.start()

    def _commands(self) -> dict[str, list[MenuItem]]:
        leave = Command("&Quit", self.window.close, ("Ctrl+Q",))
        return {
            "&File": [
                *file_commands(
                    self.workspace,
                    self.files,
                    self.projects,
                    self.exporter,
                    self.applier,
                ),
                None,
                leave,
            ],
            "&Edit": [
                *edit_commands(self.workspace, self.exporter, self._label_selection),
                None,
                desktop_commands(self.workspace),
                preferences_command(self.window),
            ],
            "E&xamples": example_commands(self.opener),
            "&Run": [
                Command("&Run this tab", self.run_tab, ("Ctrl+R", "F5")),
                Command("&Stop", self.status.stop_all, ("Esc",)),
                None,
                Command("&Play, pause or resume", self._play, ("Ctrl+P",)),
                *solver_commands(self.workspace, self.adapt),
            ],
            "&View": view_commands(self.workspace, _TABS, self.sidebar, self._switch_sidebar),
            "&Help": [
                *tour_commands(self.tours),
                None,
                *help_commands(self.window, lambda: self.menus.shortcuts()),
            ],
        }

    def _play(self) -> None:
        (self.over_time.player if self.over_time.isVisible() else self.adapt.scrubber).toggle()

    def _label_selection(self) -> None:
        TypedLabels(self.workspace).label_selection(self.window)

    def _tab_built(self, tab: Tab) -> None:
        if isinstance(tab, PredictTab):
            tab.offer_exports(self.exporter)
        if isinstance(tab, ExperimentsTab):
            tab.pages.currentChanged.connect(self._page_changed)

    def _match_markers(self) -> None:
        """The list of domains has their colours, unless those stand for classes in the plots beside it."""
        chart = self.adapt.plots.views[1].chart if self.tabs.current is self.adapt else None
        self.sidebar.domains.show_colours(chart is None or chart.colours is chart.markers)

    def _place_inspector(self) -> None:
        """It is there only while it has rows to show. In a narrow window the side bar makes way for it."""
        is_shown = self.tabs.current.shows_rows and self.workspace.selection.count > 0
        is_narrow = self.window.width() < _LINES_FOR_THREE_COLUMNS * self.window.fontMetrics().height()
        self.sidebar.setVisible(self._wants_sidebar and not (is_shown and is_narrow))
        self._beside.setVisible(is_shown)

    def _switch_sidebar(self) -> None:
        self._wants_sidebar = self.sidebar.isHidden()
        self.sidebar.setVisible(self._wants_sidebar)

    def _example_opened(self) -> None:
        self.banner.clear()
        example = self.session.document.example
        is_studio = example is not None and example.example.generator == STUDIO
        if is_studio:
            self.tabs.show_tab(AdaptTab.key)
            self.session.set_view(projection=AUTO, colouring=AUTO)
        self.session.set_view(grid=is_studio)

    def _page_changed(self) -> None:
        tab = self.tabs.current
        is_over_time = tab is self.over_time
        is_benchmark = isinstance(tab, ExperimentsTab) and tab.benchmark.isVisibleTo(tab)
        self.sidebar.page_controls.setVisible(is_over_time)
        self.sidebar.show_run_controls(not (is_over_time or is_benchmark))

    def _use_plugin(self, ids: Sequence[str]) -> None:
        self.sidebar.method.list_methods()
        if experiments := self.tabs.if_built(ExperimentsTab):
            experiments.benchmark.form.list_methods()
        self.session.edit(self.session.document.with_settings(method=ids[0], parameters={}))
        self.runner.run()  # also if only its code has changed

    def _withdraw_complaint(self) -> None:
        self.banner.withdraw("error")

    def shut_down(self) -> None:
        for name, splitter in self._splitters.items():
            preferences().setValue(name, splitter.saveState())
        self.adapt.scrubber.pause()
        self.workspace.moments.want(scores=False)
        self.tours.close()
        writer().finish()
        writer().inputs, writer().protected = [], list
        self.watcher.timer.stop()
        for worker in self.window.findChildren(Worker):
            worker.abandon()
        for worker in self.window.findChildren(Worker):
            worker.shut_down()
        self.adapt.grid.work.shut_down()
        self.projects.close()

    def _lay_out(self) -> None:
        columns = QSplitter()
        columns.setChildrenCollapsible(False)
        columns.addWidget(self.sidebar)
        columns.setHandleWidth(GAP)
        self._beside = QWidget()
        self._beside.setLayout(beside := stack(Card(self.inspector, 10)))
        beside.setContentsMargins(0, self.tabs.bar_height(), 0, 0)
        # On a small screen a tab scrolls, where it would otherwise push the window off the screen.
        self.scroller = QScrollArea()
        self.scroller.setWidget(self.tabs)
        self.scroller.setWidgetResizable(True)
        self.scroller.setFrameShape(QFrame.Shape.NoFrame)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        columns.addWidget(self.scroller)
        columns.addWidget(self._beside)
        columns.setStretchFactor(1, 1)
        self._beside.hide()
        side = max(self.inspector.minimumWidth() + 20, self.window.width() // 6)
        columns.setSizes(
            [self.sidebar.minimumWidth(), self.window.width() - side - self.sidebar.minimumWidth(), side]
        )
        self._splitters = {"panes": columns, "adapt": self.adapt.splitter}
        for name, splitter in self._splitters.items():
            splitter.restoreState(stored_bytes(name))
        whole = QWidget()
        column = QVBoxLayout(whole)
        column.setContentsMargins(0, 0, GAP, 0)
        column.setSpacing(0)
        column.addWidget(self.banner)
        column.addWidget(columns, 1)
        self.window.setCentralWidget(whole)
        self.window.setStatusBar(self.status)

    def _connect(self) -> None:
        sidebar = self.sidebar
        sidebar.run.clicked.connect(self.runner.run)
        sidebar.stop.clicked.connect(self.status.stop_all)
        sidebar.stop.setEnabled(False)
        self.status.busy_changed.connect(sidebar.stop.setEnabled)
        sidebar.domains.open_requested.connect(self.files.choose_files)
        sidebar.domains.preview_requested.connect(lambda file: self.opener.preview(file.path, file.options))
        self.adapt.details.marker_moved.connect(
            lambda name, at: sidebar.method.set_parameter(name, round(at))
        )
        self.inspector.export_requested.connect(lambda: self.exporter.export("selection"))
        for event in (self.tabs.currentChanged, self.workspace.selection.changed, self.runner.scene_changed):
            event.connect(lambda *_: self._place_inspector())
        sidebar.example.preset_chosen.connect(self.opener.open_example)
        sidebar.example.class_wanted.connect(self.adapt.tools.paint_new_class)
        self.session.opened.connect(self.banner.clear)
        self.opener.example_opened.connect(self._example_opened)
        self.tabs.currentChanged.connect(self._page_changed)
        self.tabs.built.connect(self._tab_built)
        for event in (self.tabs.currentChanged, self.runner.scene_changed, self.session.view_changed):
            event.connect(lambda *_: self._match_markers())
        self.watcher.reload_wanted.connect(self.opener.open_files)
        self.workspace.tab_wanted.connect(self.tabs.show_tab)
        self.workspace.example_wanted.connect(self.opener.open_example)
        self.workspace.reading_wanted.connect(self.opener.read_again)
        self.workspace.download_wanted.connect(self.opener.download)
        self.projects.plugins.loaded.connect(self._use_plugin)
        for event in (
            self.session.changed,
            self.runner.state_changed,
            self.runner.iterated,
            self.workspace.selection.changed,
        ):
            event.connect(lambda *_: self.menus.refresh())
        self.opener.opened.connect(self._opened)
        self.opener.example_opened.connect(self.projects.detach)
        self.opener.example_opened.connect(partial(self._opened, play=True))
        self.session.changed.connect(self._edited)
        self.session.warned.connect(partial(self.banner.tell, "project", error=False))
        for source in (self.session, self.runner):
            source.failed.connect(self._run_failed)
        self.runner.state_changed.connect(self._run_changed)
        for event in (self.projects.said, writer().written):
            event.connect(self.status.say)
        writer().written.connect(self._withdraw_complaint)
        writer().noted.connect(self._tell_of_export)
        writer().failed.connect(self.workspace.complain)

    def _tell_of_export(self, notes: str) -> None:
        self.banner.tell("export", notes, error=False)

    def _protected(self) -> list[Path]:
        return [
            *self.session.document.paths(),
            *plugin_files(),
            *self.workspace.label_files,
            *filter(None, [self.projects.path]),
        ]

    def _edited(self) -> None:
        self._play_next = False
        paths = [file.path for file in self.session.document.files]
        if set(writer().inputs) - set(paths):  # what was said of the files has lost its subject
            self.banner.clear()
        writer().inputs, writer().protected = paths, self._protected
        self._withdraw_complaint()

    def _opened(self, *, play: bool = False) -> None:
        self._play_next = play
        if self._starting and not self.session.can_undo and self.projects.path is None:
            self.projects.mark_saved()
        self._starting = False

    def _run_changed(self) -> None:
        if self.runner.state is not State.FAILED:
            self.banner.withdraw("run")
        scene = self.runner.finished_scene
        if scene is None or scene.result is None:
            self.status.say("Stopped" if self.runner.state is State.STOPPED else "")
            return
        facts = (heading(scene.result), scene.result.fit.summary, f"{scene.result.seconds:.2f} s")
        self.status.say("; ".join(filter(None, facts)))
        if (
            self._play_next and scene.frames and not self.session.view.grid
        ):  # a toy is solved too fast to be watched
            self.adapt.scrubber.toggle()
        self._play_next = False

    def _run_failed(self, error: Exception) -> None:
        if isinstance(error, TaskInDoubt):  # TaskQuestion asks
            return
        self.banner.tell(
            "run", error.cause if isinstance(error, Fixable) else describe(error), self._remedies(error)
        )

    def _remedies(self, error: Exception) -> dict[str, Callable[[], object]]:
        def change(**settings: object) -> Callable[[], None]:
            return lambda: self.session.edit(self.session.document.with_settings(**settings))

        def relink(missing: MissingFile) -> None:
            if found := self.projects.locate(missing):
                self.session.edit(relinked(self.session.document, missing.origin.path, found))

        remedies: dict[str, Callable[[], object]] = {}
        for remedy in error.remedies if isinstance(error, Fixable) else ():
            remedies[remedy.words] = change(**{remedy.option: remedy.value})
        if isinstance(error, MissingFile):
            remedies["Locate…"] = partial(relink, error)
        return remedies

"""Everything inside the window, put together."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QByteArray
from PyQt6.QtWidgets import QFileDialog, QMainWindow, QMenu, QSplitter, QTabWidget, QVBoxLayout, QWidget

from ..solvers._core import Domain, Fixable, describe
from ..solvers._pipeline import Settings
from ..solvers._present import heading
from ..solvers._project import SUFFIX, MissingFile, relinked
from ._exports import writer
from ._menus import Menus
from ._messages import Banner
from ._opening import Opener
from ._panels.sidebar import Sidebar
from ._preferences import preferences
from ._projects import Projects
from ._publishing import Publisher
from ._qt import Owned
from ._runner import Runner, State
from ._session import Session
from ._status import StatusBar
from ._tabs.adapt.tab import AdaptTab
from ._tabs.benchmark import BenchmarkTab
from ._tabs.compare import CompareTab
from ._tabs.recommend import RecommendTab
from ._tabs.sources import SourcesTab
from ._worker import Worker

_FIRST_EXAMPLE = "rdalr-toy"


class Workbench(Owned):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.window = window
        self.session = Session(self)
        self.runner = Runner(self.session)
        self.banner, self.status = Banner(), StatusBar()
        self.opener = Opener(self.session, self.banner, window)
        self.projects = Projects(self.session, self.banner, window)
        examples_menu = QMenu("E&xamples", window)
        self.sidebar = Sidebar(self.session, self.runner, examples_menu)
        self.adapt = AdaptTab(self.session, self.runner)
        self.sources = SourcesTab(self.session, self.runner)
        self.compare = CompareTab(self.session)
        workers = Worker(self), Worker(self)
        self.recommend, self.benchmark = RecommendTab(workers[0]), BenchmarkTab(workers[1])
        self.publisher = Publisher(self.session, self.runner, self.adapt)
        self._starting, self._play_next = False, False
        self._lay_out()
        self.menus = Menus(self, examples_menu)
        owners = (self.opener, self.projects, self.session, self.runner, self.sources, self.compare)
        for worker in (*(owner.worker for owner in owners), *workers):
            self.status.watch(worker)
            worker.failed.connect(self.complain)
        self._connect()

    def start(self, paths: Sequence[Path]) -> None:
        """What the window opens on is not unsaved work."""
        self._starting = True
        self.projects.offer_recovery()
        if paths:
            self.open_paths(paths)
        else:
            self.opener.open_example(_FIRST_EXAMPLE)

    def open_paths(self, paths: Sequence[Path]) -> None:
        projects = [path for path in paths if path.suffix.lower() == SUFFIX]
        if not projects:
            self.opener.open_files(paths)
            return
        self.opener.abandon()
        self.projects.open(projects[0])
        if len(paths) > 1:
            self.banner.tell(
                "opening", f"A project opens alone, so only {projects[0].name} was taken.", error=False
            )

    def choose_files(self) -> None:
        chosen, _ = QFileDialog.getOpenFileNames(self.window, "Open feature files or a project")
        self.open_paths([Path(name) for name in chosen])

    def choose_folder(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self.window, "Open a folder of feature files"):
            self.open_paths([Path(chosen)])

    def run_tab(self) -> None:
        getattr(self.tabs.currentWidget(), "start", self.runner.run)()

    def complain(self, text: str) -> None:
        self.banner.tell("error", text)

    def _withdraw_complaint(self) -> None:
        self.banner.withdraw("error")

    def shut_down(self) -> None:
        for name, splitter in self._splitters.items():
            preferences().setValue(name, splitter.saveState())
        self.adapt.scrubber.pause()
        writer().finish()
        writer().inputs = []
        for worker in self.window.findChildren(Worker):
            worker.abandon()
        for worker in self.window.findChildren(Worker):
            worker.shut_down()
        self.projects.close()

    def _lay_out(self) -> None:
        self.tabs = QTabWidget()
        self.tabs.setDocumentMode(True)
        for title, tab in (
            ("Adapt", self.adapt),
            ("Sources (ROD)", self.sources),
            ("Recommend", self.recommend),
            ("Compare", self.compare),
            ("Benchmark", self.benchmark),
        ):
            self.tabs.addTab(tab, title)
        columns = QSplitter()
        columns.setChildrenCollapsible(False)
        columns.addWidget(self.sidebar)
        columns.addWidget(self.tabs)
        columns.setStretchFactor(1, 1)
        columns.setSizes([self.sidebar.minimumWidth(), 10_000])
        self._splitters = {"columns": columns, "adapt": self.adapt.splitter}
        for name, splitter in self._splitters.items():
            splitter.restoreState(preferences().value(name, QByteArray()))
        whole = QWidget()
        column = QVBoxLayout(whole)
        column.setContentsMargins(0, 0, 0, 0)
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
        sidebar.domains.open_requested.connect(self.choose_files)
        sidebar.domains.preview_requested.connect(lambda file: self.opener.preview(file.path, file.options))
        self.adapt.details.marker_moved.connect(
            lambda name, at: sidebar.method.set_parameter(name, round(at))
        )
        self.adapt.export_requested.connect(lambda: self.publisher.rows(selected_only=True))
        self.compare.restored.connect(lambda: self.tabs.setCurrentWidget(self.adapt))
        self.recommend.open_requested.connect(self._open_candidate)
        self.benchmark.download_requested.connect(self.opener.download)
        self.opener.opened.connect(self._opened)
        self.opener.example_opened.connect(self.projects.detach)
        self.opener.example_opened.connect(partial(self._opened, play=True))
        self.session.changed.connect(self._edited)
        self.session.loaded.connect(self._share_context)
        self.session.warned.connect(partial(self.banner.tell, "project", error=False))
        for source in (self.session, self.runner):
            source.failed.connect(self._run_failed)
        self.runner.state_changed.connect(self._run_changed)
        for event in (self.projects.said, self.publisher.said, writer().written):
            event.connect(self.status.say)
        writer().written.connect(self._withdraw_complaint)
        writer().failed.connect(self.complain)
        self._share_context()

    def _edited(self) -> None:
        self._play_next = False
        paths = [file.path for file in self.session.document.files]
        if set(writer().inputs) - set(paths):  # the notes on how files were read have lost their subject
            self.banner.withdraw("reading")
        writer().inputs = paths
        self._withdraw_complaint()

    def _opened(self, *, play: bool = False) -> None:
        self._play_next = play
        if self._starting and not self.session.can_undo and self.projects.path is None:
            self.projects.mark_saved()
        self._starting = False

    def _share_context(self) -> None:
        context = self.session.context()
        self.recommend.set_context(context)
        self.benchmark.set_context(context)

    def _open_candidate(self, settings: Settings, sources: Sequence[Domain]) -> None:
        document = self.session.document
        if self.session.ready and document.in_use():
            chosen = [
                index for index, slot in enumerate(document.slots) if self.session.domain(slot) in sources
            ]
            self.session.edit(
                document.with_roles(chosen, document.in_use()[-1]).with_settings(**vars(settings))
            )
            self.tabs.setCurrentWidget(self.adapt)

    def _run_changed(self) -> None:
        if self.runner.state is not State.FAILED:
            self.banner.withdraw("run")
        scene = self.runner.finished_scene
        if scene is None or scene.result is None:
            self.status.say("Stopped" if self.runner.state is State.STOPPED else "")
            return
        facts = (heading(scene.result), scene.result.fit.summary, f"{scene.result.seconds:.2f} s")
        self.status.say("; ".join(filter(None, facts)))
        if self._play_next and scene.frames:  # a toy is solved too fast to be watched
            self.adapt.scrubber.toggle()
        self._play_next = False

    def _run_failed(self, error: Exception) -> None:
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

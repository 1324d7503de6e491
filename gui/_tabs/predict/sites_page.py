"""Every domain that is no source, each predicted for itself."""

from functools import partial

from PyQt6.QtWidgets import QMenu, QPushButton, QWidget

from ....solvers._core import describe
from ....solvers._pipeline import Result
from ....solvers._project import Document, Role
from ....solvers._review import Checks, TextTable, run_sites, scoreboard, sites_line
from ..._exporter import Exporter
from ..._look import stack, styled
from ..._text import ElidedLabel
from ..._worker import Worker
from ..._workspace import Workspace
from .tables import TextModel, TextTableView


class SitesPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.worker = workspace, Worker(self)
        self._asked: list[Document] = []
        self.results: list[Result] = []
        self.opening, self.board = ElidedLabel(lines=3, bold=True), TextModel()
        self._about, self.view = styled(ElidedLabel(lines=2), muted=True), TextTableView(self.board)
        self.export_button, self.export_menu = QPushButton("Export all sites"), QMenu(self)
        self.export_button.setMenu(self.export_menu)
        top = stack(self.opening, self.export_button, across=True, grow=0, gap=12)
        self.setLayout(stack(top, self._about, self.view, grow=2))
        self.view.row_chosen.connect(self._choose)
        self.worker.stopped.connect(lambda: self._give_up("Stopped. Come back to this page to start again."))
        workspace.watch(self.worker)

    def offer_exports(self, exporter: Exporter) -> None:
        def fill() -> None:
            self.export_menu.clear()
            for chosen in exporter.handover(self.results, self._checks()).values():
                self.export_menu.addAction(f"{chosen.title}…", partial(exporter.ask, chosen, "all sites"))

        self.export_menu.aboutToShow.connect(fill)

    def show_result(self, result: Result | None) -> None:
        session = self._workspace.session
        sites = list(session.document.sites().values())
        if result is None or not session.ready:
            return
        if (asked := [own.without_checks() for own in sites]) != self._asked:
            self._asked, self.results = asked, []
            experiments = [*filter(None, (own.experiment(session.data) for own in sites))]
            self.worker.submit(
                partial(run_sites, experiments),
                self._take,
                on_error=lambda error: self._give_up(describe(error)),
            )
        self._draw(f"Predicting {len(sites)} sites…")

    def _take(self, results: list[Result]) -> None:
        if [own.without_checks() for own in self._workspace.session.document.sites().values()] == self._asked:
            self.results = results
            self._draw()
        else:
            self._asked = []

    def _give_up(self, why: str) -> None:
        self._asked = []
        self._draw(why)

    def _checks(self) -> Checks:
        session = self._workspace.session
        return [own.checks(session.data) for own in session.document.sites().values()]

    def _draw(self, waiting: str = "") -> None:
        self.export_button.setEnabled(bool(self.results))
        if not self.results:
            self.opening.setText(waiting)
            self._about.setText("")
            self.board.show(TextTable((), ()))
            return
        checks, document = self._checks(), self._workspace.session.document
        self.opening.setText(sites_line(self.results, checks))
        self._about.setText(
            f"Before is {self.results[0].pair()[0].title}. "
            "Click a site to make it the target, and to label or check it."
        )
        self.board.show(scoreboard(self.results, checks))
        self.view.mark(list(document.sites()).index(document.in_use()[-1]))

    def _choose(self, row: int) -> None:
        session = self._workspace.session
        session.edit(session.document.with_role(list(session.document.sites())[row], Role.TARGET))

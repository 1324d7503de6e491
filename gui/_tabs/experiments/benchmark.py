"""The Benchmark tab: the papers' tables and figures, on their data or the user's."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QPalette
from PyQt6.QtWidgets import (
    QComboBox,
    QFrame,
    QHBoxLayout,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from ....solvers._benchmark import (
    ANALYSES,
    PROTOCOLS,
    Execution,
    Findings,
    Finished,
    KeptResult,
    Protocol,
    Study,
    Tally,
    paired_grid,
    paired_tests,
    run_trials,
)
from ....solvers._core import Domain, Progress, ShiftlensError, Update
from ..._context import Context
from ..._look import FlatTabs
from ..._text import plain_label, rich
from ..._workspace import Workspace
from ..base import Tab
from .benchmark_form import ProtocolForm
from .benchmark_memory import BenchmarkMemory
from .benchmark_results import ChartPages, ScoreTableView, TestsView, offer_exports

_PRESETS = {**PROTOCOLS, **{name: analysis.protocol for name, analysis in ANALYSES.items()}}
_HINT = (
    "Open two or more labelled domains, choose a table or a figure above, and press Run.\n"
    "On the papers' own data, their figures stand beside the new ones."
)


@dataclass(frozen=True)
class _Request:
    """All that decides a result. Domains compare by identity."""

    domains: tuple[Domain, ...]
    protocol: Protocol


def _compute(request: _Request, execution: Execution, progress: Progress) -> Findings | list[list[str]]:
    """An analysis's findings, or a table's paired tests. The table is reported as it grows: an empty Tally,
    then each finished trial."""
    progress(Update("Drawing the splits"))
    study = Study(request.domains, request.protocol)
    if request.protocol.name in ANALYSES:
        return ANALYSES[request.protocol.name].compute(study, execution, progress)
    tally = Tally(study, study.tasks())
    trials = study.trials(tally.tasks)
    progress(Update("Starting the workers", detail=tally.copy()))
    tally.add(run_trials(study, trials, execution, progress))
    return paired_grid(tally, paired_tests(tally, progress))


class BenchmarkTab(Tab):
    key, title = "benchmark", "Benchmark"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        worker = self.worker
        self._context: Context | None = None
        self._request: _Request | None = None
        self._result: Tally | Findings | None = None
        self._memory, self._stamps = BenchmarkMemory(workspace.session), []
        self._restored: tuple[KeptResult, Sequence[str]] | None = None
        self._unticked: Sequence[str] = ()
        self._state = ""
        self._tests: Sequence[Sequence[str]] = ()
        self._running = self._warning_shown = False
        self.form = ProtocolForm(next(iter(_PRESETS.values())))
        self._lay_out()
        self.form.changed.connect(self._refresh)
        worker.progressed.connect(self._progressed)
        worker.stopped.connect(
            lambda: self._ended("Stopped. Run goes on from the trials that have finished.")
        )
        worker.failed.connect(self._failed)
        self._choose_preset()
        self.form.changed.connect(self._keep_form)
        workspace.session.opened.connect(self._restore)
        self._restore()  # a project may have been opened before this tab was first seen

    def set_context(self, context: Context) -> None:
        earlier, self._context = self._context, context
        numbers = context.settings.predicts_numbers
        turned = numbers != (earlier is not None and earlier.settings.predicts_numbers)
        if turned and numbers != _PRESETS[self.preset.currentData()].predicts_numbers:
            suited = next(name for name, each in _PRESETS.items() if each.predicts_numbers == numbers)
            self.preset.setCurrentIndex(self.preset.findData(suited))
        self.form.show_domains(context.domains, self._unticked)
        self._unticked = ()
        if self._restored is not None:
            kept, stamps = self._restored
            by_stamp = {stamp: domain for domain, stamp in self._memory.stamps().items()}
            self._request = (
                _Request(tuple(by_stamp[s] for s in stamps), self._with_task(kept.protocol))
                if by_stamp.keys() >= set(stamps)
                else None
            )
        self._refresh()

    def _keep_form(self) -> None:
        domains = set(self._context.domains if self._context else ()) - set(self.form.chosen_domains())
        with suppress(ShiftlensError):  # a field is half typed
            self._memory.keep_form(self.form.protocol(), sorted(domain.name for domain in domains))

    def _restore(self) -> None:
        self.worker.abandon()
        self._request = self._result = self._restored = None
        self._running, self._state = False, ""
        self.pages.setCurrentIndex(0)
        self.hint.setText(_HINT)
        self._show_notes(())
        self._show_tests(())
        self.form.changed.disconnect(self._keep_form)
        try:
            if form := self._memory.form():
                protocol, self._unticked = form
                self.preset.setCurrentIndex(self.preset.findData(protocol.name))
                self.form.show_protocol(protocol, _PRESETS[protocol.name])
            if restored := self._memory.result():
                self._restored, shown = restored, restored[0].shown
                if isinstance(shown, Findings):
                    self.charts.show_charts(shown.charts)
                else:
                    self.table.show_table(shown)
                self.pages.setCurrentWidget(self.charts if isinstance(shown, Findings) else self.tables)
                self._show_tests(restored[0].tests)
                self._state = (
                    f"{'' if isinstance(shown, Findings) else shown.caption} As the project kept it."
                )
                self._show_notes(restored[0].notes)
        except (ShiftlensError, LookupError, TypeError) as error:
            self.hint.setText(f"The project's benchmark cannot be shown. {error}")
        finally:
            self.form.changed.connect(self._keep_form)

    def _exportable(self) -> Tally | Findings | None:
        if self._restored is not None and self._request is not None:
            return self._restored[0].revived(self._request.domains)
        return self._result

    def start(self) -> None:
        try:
            request = self._current_request()
        except ShiftlensError:
            return  # the reason is already on show
        if self._running and request == self._request:
            return
        self._running, self._restored = True, None
        self._stamps = [self._memory.stamps().get(domain, "") for domain in request.domains]
        self._request, self._result, self._state = request, None, "Starting…"
        self.hint.setText("Working. The result will appear here.")
        self.pages.setCurrentIndex(0)
        self._show_notes(())
        self._show_tests(())
        work = partial(_compute, request, self.form.execution())
        self.worker.submit(work, self._finished, on_details=self._fill_in)
        self._refresh()

    def _with_task(self, protocol: Protocol) -> Protocol:
        return (
            protocol
            if self._context is None or protocol.task != "auto"
            else replace(protocol, task=self._context.settings.task)
        )

    def _current_request(self) -> _Request:
        protocol, context = self.form.protocol(), self._context
        if context is not None and context.settings.predicts_numbers and not protocol.predicts_numbers:
            raise ShiftlensError("The labels are numbers. Choose one of the regression protocols above.")
        protocol = self._with_task(protocol)
        domains = self.form.chosen_domains()
        if protocol.tasks == "last":
            if context is None or context.target is None or not context.sources:
                raise ShiftlensError("Mark a source and a target among the domains, or choose other tasks.")
            domains = (*context.sources, context.target)
        if len(domains) < 2:
            raise ShiftlensError(
                "A benchmark needs two labelled domains or more. Open them, and tick them here."
            )
        return _Request(domains, protocol)

    def _choose_preset(self) -> None:
        protocol = _PRESETS[self.preset.currentData()]
        self.summary.setText(protocol.summary)
        self.form.show_protocol(protocol)

    def _progressed(self, update: Update) -> None:
        self._state = (
            f"{update.stage}: {update.done:,} of {update.total:,}." if update.total else f"{update.stage}…"
        )
        if not self._warning_shown:
            self.status.setText(self._status_text())

    def _fill_in(self, details: Sequence[Any]) -> None:
        for tally in (detail for detail in details if isinstance(detail, Tally)):
            self._result = tally
            self.table.show_table(tally.table())
            self.pages.setCurrentWidget(self.tables)
            self._refresh()
        if isinstance(self._result, Tally):
            self._result.add(detail for detail in details if isinstance(detail, Finished))
            self.table.update_table(self._result.table())

    def _finished(self, found: Findings | list[list[str]]) -> None:
        if isinstance(found, Findings):
            self._result = found
            self.charts.show_charts(found.charts)
            self.pages.setCurrentWidget(self.charts)
            self._ended("")
        elif isinstance(self._result, Tally):
            self._show_tests(found)
            self._ended(self._result.progress_text())

    def _show_tests(self, tests: Sequence[Sequence[str]]) -> None:
        self._tests = tests
        self.tables.setTabEnabled(1, len(tests) > 1)
        if tests:
            self.tests.show_tests(*tests)

    def _offer_exports(self) -> None:
        if self._request is not None:
            offer_exports(self.export_menu, self, self._exportable(), self._request.protocol)

    def _failed(self, message: str) -> None:
        self._ended("The run failed.", message)

    def _ended(self, state: str, message: str = "") -> None:
        self._state, self._running, result = state, False, self._result
        if result is None:
            self.hint.setText(message or _HINT)
        elif isinstance(result, Tally):
            self._show_notes([*filter(None, [message]), *result.problems(), *result.notes()])
        else:
            self._show_notes([*result.problems, *result.notes])
        if result is not None and self._request is not None:
            self._memory.keep_result(self._request.protocol, self._stamps, result, self._tests)
        self._refresh()

    def _show_notes(self, lines: Sequence[str]) -> None:
        self.notes.setPlainText("\n".join(lines))
        self.notes.setVisible(bool(lines))

    def _status_text(self) -> str:
        caption = self._result.caption() if isinstance(self._result, Tally) else ""
        return f"{caption} {self._state}".strip()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        try:
            request, obstacle = self._current_request(), ""
        except ShiftlensError as error:
            request, obstacle = None, str(error)
        running = self._running
        shown = self._result is not None or self._restored is not None
        stale = (request is None or request != self._request) and (shown or running)
        self.run_button.setEnabled(request is not None and (stale or not running))
        self.stop_button.setEnabled(running)
        self.export_button.setEnabled(shown and self._request is not None)
        self.download_button.setVisible(not running)
        self.pages.setEnabled(not stale or not shown)
        warning = obstacle
        if stale:
            remedy = obstacle or "Press Run for a new one."
            warning = f"Out of date: this result is of other domains or settings. {remedy}"
        self._warning_shown = bool(warning)
        font = self.status.font()
        font.setBold(self._warning_shown)
        self.status.setFont(font)
        self.status.setText(warning or self._status_text())

    def _lay_out(self) -> None:
        self.preset = QComboBox()
        self.preset.setAccessibleName("Table or figure")
        self.preset.setToolTip("The table or figure to make. Its protocol can be edited below.")
        for name, protocol in _PRESETS.items():
            self.preset.addItem(f"{'Analysis' if name in ANALYSES else 'Table'}: {name}", name)
            self.preset.setItemData(
                self.preset.count() - 1, rich(protocol.summary), Qt.ItemDataRole.ToolTipRole
            )
        self.preset.setMaxVisibleItems(len(_PRESETS))
        self.preset.currentIndexChanged.connect(self._choose_preset)
        self.run_button = _button("Run", "Run the trials that have not finished yet", self.start)
        self.stop_button = _button("Stop", "Stop, keeping the trials that have finished", self.worker.stop)
        self.export_button = QPushButton("Export")
        self.export_button.setToolTip("Write the result to a file, or copy the methods' references")
        self.export_menu = QMenu(self)
        self.export_menu.aboutToShow.connect(self._offer_exports)
        self.export_button.setMenu(self.export_menu)
        self.summary, self.status = plain_label(), plain_label()
        top = QHBoxLayout()
        for widget in (self.preset, self.run_button, self.stop_button, self.summary, self.export_button):
            top.addWidget(widget, int(widget is self.summary))

        scroll = QScrollArea()
        scroll.setWidget(self.form)
        scroll.setAccessibleName("Protocol")
        scroll.setWidgetResizable(True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setFixedWidth(self.form.minimumSizeHint().width() + 18)

        self.table, self.charts, self.pages = ScoreTableView(), ChartPages(), QStackedWidget()
        self.tests, self.tables = TestsView(), FlatTabs()
        self.tables.addTab(self.table, "Scores")
        self.tables.addTab(self.tests, "Paired tests")
        for page in (self._empty_page(), self.tables, self.charts):
            self.pages.addWidget(page)
        self.notes = QPlainTextEdit()
        self.notes.setAccessibleName("Notes")
        self.notes.setReadOnly(True)
        self.notes.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 12)
        self.notes.hide()
        results = QVBoxLayout()
        for widget in (self.status, self.pages, self.notes):
            results.addWidget(widget, int(widget is self.pages))
        body = QHBoxLayout()
        body.addWidget(scroll)
        body.addLayout(results, 1)
        column = QVBoxLayout(self)
        column.addLayout(top)
        column.addLayout(body, 1)

    def _empty_page(self) -> QWidget:
        self.hint = plain_label(_HINT)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.download_button = _button(
            "Get the Office-Caltech10 data",
            "Download the GFK paper's four SURF files, 0.3 MB in all, and open them",
            self.workspace.download_wanted.emit,
        )
        page = QWidget()
        page.setBackgroundRole(QPalette.ColorRole.Base)
        page.setAutoFillBackground(True)
        column = QVBoxLayout(page)
        column.addStretch()
        column.addWidget(self.hint)
        column.addWidget(self.download_button, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addStretch()
        return page


def _button(text: str, tip: str, action: Callable[[], object]) -> QPushButton:
    button = QPushButton(text)
    button.setToolTip(tip)
    button.clicked.connect(lambda: action())
    return button

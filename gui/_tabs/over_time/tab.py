"""The tab's parts, and when they are computed."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QPushButton, QStackedLayout, QWidget

from ....solvers import _export, _monitor  # their names load on first use, and with them pandas
from ....solvers._core import Domain, Fixable, Progress, ShiftlensError, describe
from ....solvers._monitor import MonitorSettings
from ....solvers._project import FileInput, Slot, Watched, with_period
from ....solvers._reading import ReadOptions
from ..._context import Context
from ..._exports import ask_where, writer
from ..._look import GAP, Card, LinkButton, stack, styled
from ..._text import ElidedLabel, caption, plain_label
from ..._workspace import Workspace
from ..base import AskingTab
from .panel import OverTimePanel
from .player import Player
from .plots import AlarmView, ScoreView

if TYPE_CHECKING:
    from ....solvers._monitor import Cloud, Monitoring

EXAMPLE = "seasons"
_NO_TABLE = "Open a table with a date column to see when it changed, what that cost, and what would help."
_OPENS = " Click a cell to open that period in What changed, Adapt and Predict."
_AFRESH = {"reference_from": "", "reference_until": ""}


class OverTimeTab(AskingTab):
    key, title = "over-time", "Over time"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._session = workspace.session
        self.found: Monitoring | None = None
        self._is_complete = False
        self._inputs: set[object] = set()
        self._order: list[int] = []
        self.panel, self.alarms, self.scores, self.player = (
            OverTimePanel(),
            AlarmView(),
            ScoreView(),
            Player(),
        )
        self.headline = styled(ElidedLabel(), scale=1.9, bold=True)
        self.sentence, self.advice = ElidedLabel(lines=3), ElidedLabel(lines=2, bold=True)
        self.notes = styled(ElidedLabel(lines=2), muted=True)
        self.report = LinkButton("Report…", "One page for someone without Shiftlens")
        self.save_model = LinkButton("Save the advised model…", "To predict later rows with")
        self.hint, self.answers = plain_label(), list[QPushButton]()
        self._lay_out()
        self.panel.settings_edited.connect(self._set)
        self.panel.reading_edited.connect(self._read_again)
        self.panel.table_edited.connect(lambda name: self._keep(Watched(table=name)))
        self.panel.task_edited.connect(self._set_task)
        for event in (self.panel.reference_edited, self.alarms.reference_dragged):
            event.connect(self._set_reference)
        self.alarms.describe = self._describe
        self.alarms.cell_clicked.connect(self.open_cell)
        self.alarms.cell_reached.connect(self._reach)
        self.player.slider.valueChanged.connect(lambda at: self.alarms.point_at(self.alarms.cell[0], at))
        self.report.clicked.connect(self._write_report)
        self.save_model.clicked.connect(self._write_model)
        self.worker.stopped.connect(self._stopped)
        self._session.opened.connect(self._inputs.clear)

    def _lay_out(self) -> None:
        top = stack(self.headline, self.save_model, self.report, across=True, grow=0, gap=14)
        words = stack(top, self.sentence, self.advice, self.notes, gap=2)
        words.setContentsMargins(6, 0, 6, 0)
        self._scores, self._player = Card(self.scores, 4), Card(self.player, 4)
        lower = stack(across=True, gap=GAP)
        lower.addWidget(self._scores, 70)
        lower.addWidget(self._player, 30)
        column = stack(Card(words), gap=GAP)
        column.addWidget(Card(self.alarms, 4), 53)
        column.addLayout(lower, 47)
        answer = QWidget()
        answer.setLayout(column)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons, question = stack(across=True, gap=GAP), stack(gap=2 * GAP)
        self._buttons.setAlignment(Qt.AlignmentFlag.AlignCenter)
        question.addStretch(1)
        question.addWidget(styled(self.hint, scale=1.15))
        question.addLayout(self._buttons)
        question.addStretch(1)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(Card(question, 40))
        self._pages.addWidget(answer)

    def _watched(self) -> Watched:
        try:
            return Watched.of(self._session.kept)
        except ShiftlensError as error:
            self.workspace.complain(describe(error))
            return Watched()

    def _table(self) -> tuple[Slot, Domain] | None:
        slot = (
            self._watched().slot(self._session.document, self._session.data) if self._session.ready else None
        )
        return slot and (slot, self._session.document.domain(slot, self._session.data))

    def set_context(self, context: Context) -> None:
        """One table with a time, opened by itself, has nothing to show in any other tab."""
        document, table = self._session.document, self._table()
        inputs = {
            origin.path.name if isinstance(origin, FileInput) else origin.name for origin in document.inputs
        }
        if inputs != self._inputs:
            if self._inputs and not self._inputs & inputs and self._watched() != Watched():
                self._keep(Watched())  # the settings were for another table
            self._inputs.clear()
            self._inputs |= inputs
            if table and len(document.slots) == 1 and (table[1].provenance.times or _likely_time(*table)):
                self.workspace.tab_wanted.emit(self.key)
            elif self.isVisible() and document.in_use() and not document.used_slots[-1].excerpt:
                self.workspace.tab_wanted.emit("adapt")
        self._refresh()

    def _refresh(self) -> None:
        if not self._session.ready:
            return
        table, settings = self._table(), self._watched().settings
        self.panel.setEnabled(table is not None)
        if table is None:
            self.worker.abandon()
            self._ask(_NO_TABLE, self._example())
            return
        (slot, domain), document = table, self._session.document
        task = document.settings.task
        if self.found is not None and self.found.alarms.domain is domain and task == self.found.task.key:
            task = (
                self._asked[2] if isinstance(self._asked, tuple) else task
            )  # opening a period has only said so
        if (question := (domain, settings, task)) == self._asked:
            return
        self.worker.abandon()
        self._asked = None
        if not self.isVisible():
            return
        tables = {own.name: own.title for own in document.slots if own.excerpt is None}
        self.panel.show_table(tables, slot.name, domain, settings)
        if domain.provenance.times is None and not settings.row_order:
            self._ask_for_a_time(slot, domain)
            return
        if self.found is None or self.found.alarms.domain is not domain:
            self._ask(f"Comparing the periods of {domain.name}…")
        self._asked, self._is_complete = question, False
        self._show_buttons()
        self.worker.submit(partial(_first_half, *question), self._show_alarms, on_error=self._failed)

    def _example(self) -> dict[str, Callable[[], object]]:
        return {"Open an example": partial(self.workspace.example_wanted.emit, EXAMPLE)}

    def _ask_for_a_time(self, slot: Slot, domain: Domain) -> None:
        by_order = {"Use the order of its rows": partial(self._set, {"row_order": True})}
        if column := _likely_time(slot, domain):
            by_column = {f"Use {column}": partial(self._read_again, {"time": (column,)})}
            self._ask(f"{domain.name} has no date. Is {column} its time?", by_column | by_order)
        else:
            example = {} if isinstance(slot.origin, FileInput) else self._example()
            self._ask(f"{_NO_TABLE} In {domain.name}, no time was found.", example | by_order)

    def _ask(self, text: str, answers: Mapping[str, Callable[[], object]] | None = None) -> None:
        self.found = self._asked = None
        self.panel.show_found(None)
        self.hint.setText(text)
        while self.answers:
            self.answers[-1].hide()
            self.answers.pop().deleteLater()
        for words, act in (answers or {}).items():
            self.answers.append(button := QPushButton(caption(words)))
            button.clicked.connect(lambda _, act=act: act())
            self._buttons.addWidget(button)
        self._pages.setCurrentIndex(0)

    def _failed(self, error: Exception) -> None:
        answers: dict[str, Callable[[], object]] = {}
        for remedy in error.remedies if isinstance(error, Fixable) else ():
            change = {remedy.option: remedy.value}
            if remedy.option == "task":
                answers[remedy.words] = partial(self._set_task, str(remedy.value))
            else:
                answers[remedy.words] = partial(
                    self._read_again if hasattr(ReadOptions, remedy.option) else self._set, change
                )
        if not answers and self._watched().settings.as_json():
            answers["Go back to the defaults"] = partial(self._keep, Watched(table=self._watched().table))
        self._ask(error.cause if isinstance(error, Fixable) else describe(error), answers)

    def _stopped(self) -> None:
        if self.found is None:
            self._ask("Stopped.", {"Compare the periods": self.start})
        else:
            self.scores.clear("Stopped. Press Ctrl+R for the scores and the advice.")
            self._is_complete = True
            self._show_buttons()

    def _show_alarms(self, answer: "tuple[Monitoring, Cloud | None]") -> None:
        found, cloud = answer
        self._order, chart = _monitor.column_order(found), _monitor.alarm_chart(found)
        self._pages.setCurrentIndex(1)
        self.alarms.show_chart(replace(chart, caption=chart.caption + _OPENS))
        main = found.episodes[0] if found.episodes else None
        period = main.periods[0] if main else int(found.alarms.judged[-1])
        self.player.show_cloud(cloud, len(found.calendar.periods), period)
        self.alarms.point_at(self._order.index(main.column) if main else 0, period)
        self._player.setVisible(cloud is not None)
        self.scores.clear("Backtesting…")
        self._show_words(found)
        self.worker.submit(partial(_monitor.with_costs, found), self._show_costs, on_error=self._no_costs)

    def _no_costs(self, error: Exception) -> None:
        if isinstance(error, Fixable):
            self._failed(error)
        elif self.found is not None:
            self._show_costs(replace(self.found, notes=(*self.found.notes, describe(error))))

    def _show_costs(self, found: "Monitoring") -> None:
        self._is_complete = True
        self._show_words(found)
        if chart := _monitor.score_chart(found):
            self.scores.show_chart(chart)
        else:
            self.scores.clear(
                "With labels in the reference, this shows what the changes cost and what would help."
            )

    def _show_words(self, found: "Monitoring") -> None:
        self.found, story = found, _monitor.tell(found)
        self.panel.show_found(found)
        self.headline.setText(story.headline)
        self.sentence.setText(" ".join(filter(None, [story.change, story.cost, story.estimate])))
        self.advice.setText(story.advice)
        self.notes.setText(" ".join(found.notes))
        for label in (self.advice, self.notes):
            label.setVisible(bool(label.text()))
        self._show_buttons()

    def _show_buttons(self) -> None:
        backtest = self.found.backtest if self.found and self._is_complete else None
        self.report.setEnabled(self._is_complete)
        self.save_model.setVisible(backtest is not None and (backtest.advice or "keep") in backtest.latest)

    def _describe(self, row: int, period: int) -> str:
        if self.found is None:
            return ""
        alarms, column, own = self.found.alarms, self._order[row], self.found.calendar.periods[period]
        said = f"{alarms.columns[column]}, {own.title} ({len(own.rows):,} rows): "
        if np.isnan(excess := alarms.excess[column, period]):
            return f"{said}too few values to judge."
        if not alarms.raised[column, period]:
            return f"{said}{excess:.0%} of the way to an alarm."
        episode = next(one for one in self.found.episodes if one.column == column and period in one.periods)
        return f"{said}alarm. It {_monitor.episode_phrase(self.found, episode)}."

    def _reach(self, row: int, period: int) -> None:
        self.player.slider.setValue(period)
        self.workspace.status.say(f"{self._describe(row, period)} Enter opens it.")

    def open_cell(self, row: int, period: int) -> None:
        if self.found is None or (table := self._table()) is None:
            return
        self.alarms.point_at(row, period)
        self.player.slider.setValue(period)
        try:
            document = with_period(self._session.document, table[0], self.found, period)
        except ShiftlensError as error:
            self.workspace.status.say(describe(error))
            return
        name = self.found.alarms.columns[self._order[row]]
        self._session.edit(document)
        if name in (table[1].feature_names or ()):
            self._session.set_view(feature=name)
        self.workspace.tab_wanted.emit("changes")

    def _keep(self, watched: Watched) -> None:
        for name, value in watched.kept_in({}).items():
            self._session.keep(name, value)
        self._refresh()

    def _set(self, changes: Mapping[str, Any]) -> None:
        """Another time has other periods, and other periods have other names."""
        watched = self._watched()
        changes = {name: value for name, value in changes.items() if value != getattr(watched.settings, name)}
        afresh = (
            _AFRESH | {"every": "auto"} if "row_order" in changes else _AFRESH if "every" in changes else {}
        )
        self._keep(replace(watched, settings=replace(watched.settings, **afresh | changes)))

    def _set_reference(self, first: int, until: int) -> None:
        if self.found is not None:
            ends = [self.found.calendar.periods[at].name for at in (first, until)]
            watched, pinned = self._watched(), self.found.calendar.every
            settings = replace(
                watched.settings, every=pinned, reference_from=ends[0], reference_until=ends[1]
            )
            self._keep(replace(watched, settings=settings))

    def _set_task(self, task: str) -> None:
        self._session.edit(self._session.document.with_settings(task=task))
        self._set({"model": "auto"})

    def _read_again(self, changes: Mapping[str, Any]) -> None:
        if (table := self._table()) is None or not isinstance(origin := table[0].origin, FileInput):
            return
        if "time" in changes:
            self._set({"row_order": False, "every": "auto", **_AFRESH})
        if "label" in changes:
            self._set_task("auto")
        # Another label may leave a column with gaps among the features.
        missing = "impute" if origin.options.missing == "error" else origin.options.missing
        self.workspace.reading_wanted.emit(origin.path, replace(origin.options, missing=missing, **changes))

    def _write_report(self) -> None:
        if (found := self.found) is None or (table := self._table()) is None:
            return
        file = table[0].origin if isinstance(table[0].origin, FileInput) else None
        self._write(
            "Report",
            "over-time",
            {".html": "Web page"},
            partial(_export.write_monitoring_report, found, file),
        )

    def _write_model(self) -> None:
        if (found := self.found) is not None:
            self._write(
                "Model", "model", _export.MODEL_KINDS, lambda path: _export.advised_model(found).save(path)
            )

    def _write(self, title: str, name: str, kinds: Mapping[str, str], work: Callable[[Path], object]) -> None:
        if path := ask_where(self, title, name, kinds):
            writer().write(path, work)


def _likely_time(slot: Slot, domain: Domain) -> str | None:
    return _monitor.likely_time(domain) if isinstance(slot.origin, FileInput) else None


def _first_half(
    domain: Domain, settings: MonitorSettings, task: str, progress: Progress
) -> "tuple[Monitoring, Cloud | None]":
    found = _monitor.watch_columns(domain, settings, task, progress)
    return found, _monitor.Cloud.of(found)

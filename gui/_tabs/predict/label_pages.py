"""The two queues: rows that teach the model, and random rows that check it."""

from functools import partial

import numpy as np
from PyQt6.QtWidgets import QWidget

from ....solvers._core import counted
from ....solvers._pipeline import Result
from ....solvers._review import TO_LABEL, audit, audit_chart, audit_order, to_label, to_label_besides
from ..._look import stack
from ..._plots.chart_view import ChartView
from ..._text import ElidedLabel
from ..._typed_labels import TypedLabels
from ..._worker import Worker
from ..._workspace import Workspace
from .queue import RowQueue

_TO_TEACH = (
    "These rows stand for many others, so their labels help most. The predictions follow as you go. "
    "Labels are kept in the project, and your file stays as it is."
)
_TO_CHECK = (
    "Label random rows, without seeing the prediction. They are never trained on, so they tell how good "
    "the predictions are. Skipping hard rows flatters the result."
)


class _QueuePage(QWidget):
    def __init__(self, workspace: Workspace, about: str, *, checks: bool) -> None:
        super().__init__()
        self._checks, self._labels = checks, TypedLabels(workspace)
        self._result: Result | None = None
        self.queue = RowQueue(workspace, about, blind=checks)
        self._known: set[int] = set()
        self._skipped: set[int] = set()
        self.queue.labelled.connect(lambda row, label: self._labels.give({row: label}, checks=checks))
        self.queue.skipped.connect(self._skip)

    def _skip(self, row: int) -> None:
        self._skipped.add(row)
        self._refresh()

    def show_result(self, result: Result | None) -> None:
        if result is None:
            self._known, self._skipped = set(), set()
            self.queue.show_row(None, None, (), "")
        self._result = result
        self._refresh()

    def _refresh(self) -> None:
        raise NotImplementedError

    def _offer(self, rows: np.ndarray, note: str, nothing_left: str) -> None:
        """The row on show stays until it is dealt with, and an undone one comes back."""
        known = set(self._labels.typed(checks=self._checks))
        undone, self._known = self._known - known, known
        first = [*undone] if len(undone) == 1 else [None if self._checks else self.queue.row]
        row = next(
            (
                row
                for row in [*first, *rows.tolist()]
                if row is not None and row not in known and row not in self._skipped
            ),
            None,
        )
        self.queue.show_row(
            self._labels.target, row, self._labels.classes(), nothing_left if row is None else note
        )


class LabelPage(_QueuePage):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, _TO_TEACH, checks=False)
        self._worker = Worker(self)
        self._further: tuple[Result, np.ndarray] | None = None
        """Suggestions for once the first have all been skipped."""
        self.setLayout(stack(self.queue))

    def _refresh(self) -> None:
        if (result := self._result) is None:
            return
        typed, avoided = self._labels.typed(), {*self._labels.typed(checks=True), *self._skipped}
        note = f"{counted(len(typed), 'row')} labelled"
        if len(typed) < TO_LABEL:
            note += f"; about {TO_LABEL} help most"
        places = to_label(result) if to_label.is_known(result) else None
        if self._further and self._further[0] is result:
            places = self._further[1]
        rows = result.prepared.rows[-1][places] if places is not None else np.empty(0, int)
        is_spent = places is not None and not len(places)
        self._offer(
            rows[~np.isin(rows, list(avoided))],
            note,
            "No row is left to suggest." if is_spent else "Choosing rows…",
        )
        if self.queue.row is None and len(rows):
            self._worker.submit(
                partial(to_label_besides, result, {*avoided, *typed}), partial(self._take, result)
            )

    def _take(self, result: Result, places: np.ndarray) -> None:
        self._further = result, places
        self._refresh()


class AuditPage(_QueuePage):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, _TO_CHECK, checks=True)
        self.chart = ChartView("The 95% interval narrows here as you label.")
        self.found = ElidedLabel(lines=5)
        self.setLayout(layout := stack(across=True, gap=12))
        layout.addWidget(self.queue, 6)
        layout.addLayout(stack(self.chart, self.found, grow=0, gap=6), 5)

    def _refresh(self) -> None:
        if (result := self._result) is None:
            self.chart.clear()
            self.found.setText("")
            return
        checked, rows = self._labels.typed(checks=True), audit_order(result)
        note = f"{counted(len(checked), 'row')} checked; 50 tell {result.task.fifty_tell}"
        self._offer(rows[~np.isin(rows, list(self._labels.typed()))], note, "No row is left to check.")
        self.found.setText(str(audit(result, checked, None)) if checked else "")
        if (chart := audit_chart(result, checked)) is None:
            self.chart.clear()
        else:
            self.chart.show_chart(chart)

"""The two queues: rows that teach the model, and random rows that check it."""

import numpy as np
from PyQt6.QtWidgets import QWidget

from ....solvers._core import counted
from ....solvers._recommend import TO_LABEL, NumberAnswer, audit_chart, audit_order
from ..._look import stack
from ..._plots.chart_view import ChartView
from ..._typed_labels import TypedLabels
from ..._workspace import Workspace
from .adviser import Adviser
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
    def __init__(self, workspace: Workspace, adviser: Adviser, about: str, *, checks: bool) -> None:
        super().__init__()
        self._adviser, self._checks, self._labels = adviser, checks, TypedLabels(workspace)
        self.queue = RowQueue(workspace, about, blind=checks)
        self._known: set[int] = set()
        self._skipped: set[int] = set()
        self.queue.labelled.connect(lambda row, label: self._labels.give({row: label}, checks=checks))
        self.queue.skipped.connect(self._skip)

    def _skip(self, row: int) -> None:
        self._skipped.add(row)
        self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def _offer(self, rows: np.ndarray, note: str, nothing_left: str) -> None:
        """The row on show stays until it is dealt with, and an undone one comes back."""
        known = set(self._labels.typed(checks=self._checks))
        undone, self._known = self._known - known, known
        first = [*undone] if len(undone) == 1 else [self.queue.row] * (not self._checks)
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

    def _shut(self) -> None:
        self._known, self._skipped = set(), set()
        self.queue.show_row(None, None, (), "Press Recommend first.")


class LabelPage(_QueuePage):
    def __init__(self, workspace: Workspace, adviser: Adviser) -> None:
        super().__init__(workspace, adviser, _TO_TEACH, checks=False)
        self.setLayout(stack(self.queue))

    def _skip(self, row: int) -> None:
        self._adviser.skipped.add(row)
        super()._skip(row)
        if self.queue.row is None:
            self._adviser.suggest_again()

    def refresh(self) -> None:
        adviser, answer = self._adviser, self._adviser.answer
        if answer is None or not adviser.is_fresh:
            return self._shut()
        count = len(self._labels.typed())
        note = f"{counted(count, 'row')} labelled" + (
            f"; about {TO_LABEL} help most" if count < TO_LABEL else ""
        )
        waiting = adviser.searching or adviser.is_revising
        rows = answer.rows[answer.to_label]
        self._offer(
            rows[~np.isin(rows, list(self._labels.typed(checks=True)))],
            note,
            "Choosing rows…" if waiting else "No row is left to suggest.",
        )


class AuditPage(_QueuePage):
    def __init__(self, workspace: Workspace, adviser: Adviser) -> None:
        super().__init__(workspace, adviser, _TO_CHECK, checks=True)
        self.chart = ChartView("The 95% interval narrows here as you label.")
        self.setLayout(layout := stack(across=True, gap=12))
        layout.addWidget(self.queue, 6)
        layout.addWidget(self.chart, 5)

    def refresh(self) -> None:
        answer = self._adviser.answer
        if answer is None or not self._adviser.is_fresh:
            self.chart.clear()
            return self._shut()
        checked, rows = self._labels.typed(checks=True), audit_order(answer)
        note = f"{counted(len(checked), 'row')} checked; 50 tell the " + (
            "error to within about a quarter"
            if isinstance(answer, NumberAnswer)
            else "accuracy to within 14 points"
        )
        self._offer(rows[~np.isin(rows, list(self._labels.typed()))], note, "No row is left to check.")
        chart = audit_chart(answer, checked)
        self.chart.clear() if chart is None else self.chart.show_chart(chart)

"""An answer's pages. Only the one in view is filled, as a running search would otherwise stall the window."""

from collections.abc import Callable

import numpy as np
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QCheckBox, QFrame, QLayout, QPlainTextEdit, QWidget

from ....solvers._recommend import (
    RANKING_CAVEAT,
    Answer,
    NumberAnswer,
    candidate_table,
    class_table,
    most_unusual,
    reading_caveat,
    report_text,
    source_table,
    unusual_table,
)
from ....solvers._views import answer_charts
from ..._look import FlatTabs, LinkButton, stack, styled
from ..._plots.chart_view import ChartView
from ..._plots.pages import PageView
from ..._text import ElidedLabel
from ..._workspace import Workspace
from .adviser import Adviser
from .label_pages import AuditPage, LabelPage
from .tables import PredictionModel, TextModel, TextTableView

_UNUSUAL_ROWS = 100
_UNUSUAL = (
    "The rows of each side that lie farthest from anything on the other. Such target rows may be of a new "
    "kind, and such source rows of one that the target lacks. Click one to open it."
)


def _about(text: str = "", lines: int = 3) -> ElidedLabel:
    return styled(ElidedLabel(text, lines=lines), muted=True)


class AnswerPages(FlatTabs):
    def __init__(self, workspace: Workspace, adviser: Adviser) -> None:
        super().__init__()
        self._workspace, self._adviser = workspace, adviser
        self._filled: dict[int, Answer] = {}
        self._fills: list[Callable[[Answer], None]] = []
        self.predictions = PredictionModel()
        self.candidates, self.classes, self.unusual, self.sources = (TextModel() for _ in range(4))
        self.prediction_view, self.candidate_view, self.unusual_view, self._source_view = map(
            TextTableView, (self.predictions, self.candidates, self.unusual, self.sources)
        )
        self.prediction_view.header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.prediction_view.setSortingEnabled(True)
        self.labelling, self.auditing = LabelPage(workspace, adviser), AuditPage(workspace, adviser)
        self.only_to_label = QCheckBox("Only the rows most worth labelling")
        self.open_button = LinkButton("Open in Adapt ›", "See the highlighted candidate's plots and settings")
        self.colour_button = LinkButton("Colour the plots by it ›")
        self.reasons, self.shares = QPlainTextEdit(), ChartView()
        self._caveat, self.values = _about(), PageView()
        self.reasons.setReadOnly(True)
        self.reasons.setTabChangesFocus(True)
        self.reasons.setFrameShape(QFrame.Shape.NoFrame)
        self._lay_out()
        self.open_button.clicked.connect(self._open_in_adapt)
        self.colour_button.clicked.connect(self._colour)
        self.only_to_label.toggled.connect(lambda: adviser.answer and self._show_predictions(adviser.answer))
        self.prediction_view.row_chosen.connect(self._open_prediction)
        self.unusual_view.row_chosen.connect(self._open_unusual)
        self.candidate_view.row_chosen.connect(self._highlight)
        self.candidate_view.activated.connect(self._open_in_adapt)
        self.currentChanged.connect(self.refresh)

    def _lay_out(self) -> None:
        def add(title: str, fill: Callable[[Answer], None], *parts: QWidget | QLayout, grow: int = 1) -> None:
            page = QWidget()
            page.setLayout(layout := stack(*parts, grow=grow, gap=6))
            layout.setContentsMargins(6, 4, 6, 4)
            self.addTab(page, title)
            self._fills.append(fill)

        def beside(text: ElidedLabel, control: QWidget) -> QLayout:
            return stack(text, control, across=True, grow=0, gap=12)

        classes = stack(TextTableView(self.classes), self.shares, gap=6)
        for at, share in enumerate((2, 3)):
            classes.setStretch(at, share)
        add(
            "Predictions",
            self._show_predictions,
            beside(self._caveat, self.only_to_label),
            self.prediction_view,
        )
        add("Label rows", lambda _: None, self.labelling, grow=0)
        add("Check accuracy", lambda _: None, self.auditing, grow=0)
        add("Classes", self._show_classes, classes, grow=0)
        add("Values", self._show_values, self.values, grow=0)
        add(
            "Unusual rows",
            self._show_unusual,
            beside(_about(_UNUSUAL), self.colour_button),
            self.unusual_view,
        )
        add(
            "Candidates",
            self._show_candidates,
            beside(_about(RANKING_CAVEAT), self.open_button),
            self.candidate_view,
        )
        add("Why", self._show_reasons, self.reasons, self._source_view, grow=0)

    def turn_to(self, page: QWidget) -> None:
        self.setCurrentIndex(self.indexOf(page.parentWidget()))

    def refresh(self) -> None:
        answer = self._adviser.answer
        for chart, numbers in ((self.shares, False), (self.values, True)):
            at, applies = self.indexOf(chart.parentWidget()), isinstance(answer, NumberAnswer) == numbers
            if self.isTabVisible(at) != applies:
                self.setTabVisible(at, applies)
        page = self.currentIndex()
        for queue in (self.labelling, self.auditing):
            if self.indexOf(queue.parentWidget()) == page or not self._adviser.is_fresh:
                queue.refresh()
        if answer is not None and self._filled.get(page) is not answer:
            self._filled = {page: answer}
            self._fills[page](answer)
        if answer is not None and self.candidate_view.isVisible():
            keys = [each.key for each in answer.candidates]
            self.candidate_view.mark(keys.index(answer.shown_key) if self._adviser.is_current else None)

    def _show_predictions(self, answer: Answer) -> None:
        names = self._adviser.experiment().target.row_names if self._adviser.is_fresh else None
        self.predictions.show_answer(answer, names, self.only_to_label.isChecked())
        self._caveat.setText(reading_caveat(answer))
        header = self.prediction_view.header
        self.predictions.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())

    def _show_classes(self, answer: Answer) -> None:
        self.classes.show(class_table(answer))
        self.shares.clear() if answer.shares is None else self.shares.show_chart(answer.shares.chart())

    def _show_values(self, answer: Answer) -> None:
        self.values.show_charts(answer_charts(answer)[:2] if isinstance(answer, NumberAnswer) else ())

    def _show_unusual(self, answer: Answer) -> None:
        self.unusual.show(unusual_table(answer, _UNUSUAL_ROWS))

    def _show_candidates(self, answer: Answer) -> None:
        self.candidates.show(candidate_table(answer))

    def _show_reasons(self, answer: Answer) -> None:
        self.reasons.setPlainText(report_text(answer).replace("\n", "\n\n"))
        self.sources.show(source_table(answer))
        self._source_view.setVisible(answer.source_report is not None)

    def _highlight(self, row: int) -> None:
        if (answer := self._adviser.answer) is not None:
            self._adviser.show_candidate(answer.candidates[row].key)

    def _open_in_adapt(self) -> None:
        self._adviser.adopt()
        self._workspace.tab_wanted.emit("adapt")

    def _colour(self) -> None:
        self._workspace.session.set_view(colouring="unusual")
        self._open_in_adapt()

    def _open_prediction(self, row: int) -> None:
        if (answer := self._adviser.answer) is not None:
            self._open(answer.target_name, int(answer.rows[self.predictions.shown[row]]), in_target=True)

    def _open_unusual(self, row: int) -> None:
        if (answer := self._adviser.answer) is not None:
            index, at = most_unusual(answer, _UNUSUAL_ROWS)[row]
            own = answer.unusual[index]
            self._open(own.domain, own.rows[at], in_target=own is answer.unusual[-1])

    def _open(self, domain: str, row: int, *, in_target: bool) -> None:
        scene = self._workspace.runner.scene
        if scene is not None and self._adviser.is_fresh:
            samples = scene.samples
            named = np.array(samples.domain_names)[samples.domain] == domain
            self._workspace.selection.select(named & (samples.row == row) & (samples.in_target == in_target))

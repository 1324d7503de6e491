"""An answer laid out: its summary, and a page each for the candidates, predictions, shift and sources."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLayout,
    QPlainTextEdit,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from ....solvers._recommend import (
    RANKING_CAVEAT,
    Answer,
    candidate_table,
    choice_line,
    feature_table,
    label_use,
    remarks,
    shift_lines,
    source_lines,
    source_table,
)
from ..._plots.chart_view import ChartView
from ..._qt import signal
from ..._text import ElidedLabel, plain_label
from .tables import PredictionModel, TextModel, TextTableView


def _prose(lines: int) -> QPlainTextEdit:
    """Text that scrolls when it is long, so that it never squeezes the tables."""
    box = QPlainTextEdit()
    box.setReadOnly(True)
    box.setTabChangesFocus(True)
    box.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    box.setFixedHeight(lines * box.fontMetrics().lineSpacing() + 14)
    return box


def _page(*parts: QWidget | QLayout) -> QWidget:
    page = QWidget()
    column = QVBoxLayout(page)
    for part in parts:
        column.addWidget(part) if isinstance(part, QWidget) else column.addLayout(part)
    return page


class AnswerPages(QWidget):
    open_requested = signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._answer: Answer | None = None
        self._filled: set[int] = set()
        self._listed: list[str] = []
        self.headline, self.summary = ElidedLabel(bold=True), _prose(6)
        self.candidates, self.features, self.sources = TextModel(), TextModel(), TextModel()
        self.predictions = PredictionModel()
        self.candidate_view, self.prediction_view = (
            TextTableView(self.candidates),
            TextTableView(self.predictions),
        )
        self.prediction_view.header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.prediction_view.setSortingEnabled(True)
        self._source_view = TextTableView(self.sources)
        policy = self._source_view.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._source_view.setSizePolicy(policy)
        self.open_button = QPushButton("Open in Adapt")
        self.open_button.setToolTip("Run the selected candidate in the Adapt tab")
        self.only_to_label = QCheckBox("Only the rows most worth labelling")
        self.shift_text, self.source_text = _prose(4), _prose(4)
        self.shares = ChartView("The class shares are estimated as the search goes on.")

        below_candidates, below_shift = QHBoxLayout(), QHBoxLayout()
        below_candidates.addWidget(plain_label(RANKING_CAVEAT), 1)
        below_candidates.addWidget(self.open_button)
        below_shift.addWidget(TextTableView(self.features), 1)
        below_shift.addWidget(self.shares, 1)
        self.tabs = QTabWidget()
        self.tabs.addTab(_page(self.candidate_view, below_candidates), "Candidates")
        self.tabs.addTab(_page(self.only_to_label, self.prediction_view), "Predictions")
        self.tabs.addTab(_page(self.shift_text, below_shift), "Shift")
        self.tabs.addTab(_page(self.source_text, self._source_view), "Sources")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for part in (self.headline, self.summary, self.tabs):
            column.addWidget(part)

        self.open_button.clicked.connect(self._open_selected)
        self.candidate_view.activated.connect(self._open_selected)
        self.only_to_label.toggled.connect(lambda: self._answer and self._show_predictions(self._answer))
        self.tabs.currentChanged.connect(self._fill_visible_page)

    def show_answer(self, answer: Answer) -> None:
        self._answer, self._filled = answer, set()
        self.headline.setText(choice_line(answer))
        self.summary.setPlainText("\n".join([answer.reason, label_use(answer), *remarks(answer)]))
        self._fill_visible_page()

    def _fill_visible_page(self) -> None:
        """Filling all four for each answer of a running search would stall the window."""
        page = self.tabs.currentIndex()
        if self._answer is not None and page not in self._filled:
            self._filled.add(page)
            fills = (self._show_candidates, self._show_predictions, self._show_shift, self._show_sources)
            fills[page](self._answer)

    def _show_candidates(self, answer: Answer) -> None:
        # A row that the user picked stays picked while the ranking changes under it.
        row = self.candidate_view.currentIndex().row()
        picked = self._listed[row] if row > 0 else None
        self._listed = [candidate.key for candidate in answer.candidates]
        self.candidates.show(candidate_table(answer))
        self.candidate_view.selectRow(self._listed.index(picked) if picked in self._listed else 0)

    def _show_predictions(self, answer: Answer) -> None:
        self.prediction_view.header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.predictions.show_answer(answer, self.only_to_label.isChecked())

    def _show_shift(self, answer: Answer) -> None:
        self.shift_text.setPlainText("\n".join(shift_lines(answer)))
        self.features.show(feature_table(answer))
        if answer.shares is None:
            self.shares.clear()
        else:
            self.shares.show_chart(answer.shares.chart())

    def _show_sources(self, answer: Answer) -> None:
        alone = "There is one source. Make more domains sources to see which is closest, and whether to pool."
        self.source_text.setPlainText("\n".join(source_lines(answer)) or alone)
        self.sources.show(source_table(answer))
        self._source_view.setVisible(answer.source_report is not None)

    def _open_selected(self) -> None:
        if self._answer is not None:
            candidate = self._answer.candidates[max(0, self.candidate_view.currentIndex().row())]
            experiment = self._answer.results[candidate.key].experiment
            self.open_requested.emit(experiment.settings, experiment.sources)

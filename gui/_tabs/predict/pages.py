"""A result's pages. Only the one in view is filled, and only what it shows is worked out."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QAbstractScrollArea, QCheckBox, QFrame, QLayout, QPlainTextEdit, QWidget

from ....solvers._core import silent
from ....solvers._pipeline import Result
from ....solvers._project import Recommendation
from ....solvers._review import (
    RANKING_CAVEAT,
    Finding,
    TextTable,
    candidate_table,
    class_table,
    compared,
    confusion_table,
    estimated_shares,
    evidence,
    explanation,
    most_unusual,
    ranking_line,
    reading_caveat,
    shift_report,
    source_report,
    source_table,
    to_label,
    unusual,
    unusual_table,
)
from ....solvers._views import reliability_chart, value_charts
from ..._look import FlatTabs, LinkButton, stack, styled
from ..._plots.pages import PageView
from ..._text import ElidedLabel
from ..._typed_labels import TypedLabels
from ..._workspace import Workspace
from .label_pages import AuditPage, LabelPage
from .sites_page import SitesPage
from .tables import PredictionModel, TextModel, TextTableView

_UNUSUAL_ROWS, _MOST_CONFUSED = 100, 4
_FOR_REASONS = (shift_report, source_report, estimated_shares)
_UNUSUAL = (
    "The rows of each side that lie farthest from anything on the other. Such target rows may be of a new "
    "kind, and such source rows of one that the target lacks. Click one to open it."
)


def _about(text: str = "", lines: int = 3) -> ElidedLabel:
    return styled(ElidedLabel(text, lines=lines), muted=True)


class ResultPages(FlatTabs):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._labels = workspace, TypedLabels(workspace)
        self._result: Result | None = None
        self._filled: object = None
        self._fills: list[tuple[Callable[[Result], None], tuple[Finding, ...]]] = []
        self.predictions = PredictionModel()
        self.candidates, self.classes, self.unusual, self.sources, self.confusion = (
            TextModel() for _ in range(5)
        )
        (
            self.prediction_view,
            self.candidate_view,
            self.unusual_view,
            self._source_view,
            self._confusion_view,
        ) = map(
            TextTableView, (self.predictions, self.candidates, self.unusual, self.sources, self.confusion)
        )
        self.prediction_view.header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.prediction_view.setSortingEnabled(True)
        self.labelling, self.auditing = LabelPage(workspace), AuditPage(workspace)
        self.sites = SitesPage(workspace)
        self.only_to_label = QCheckBox("Only the rows most worth labelling")
        self.open_button = LinkButton("Open in Adapt ›", "See the highlighted candidate's plots and settings")
        self.colour_button = LinkButton("Colour the plots by it ›")
        self.reasons, self.class_charts, self.values = QPlainTextEdit(), PageView(), PageView()
        self._caveat, self._ranking = _about(), _about()
        self.reasons.setReadOnly(True)
        self.reasons.setTabChangesFocus(True)
        self.reasons.setFrameShape(QFrame.Shape.NoFrame)
        self._lay_out()
        self.open_button.clicked.connect(lambda: workspace.tab_wanted.emit("adapt"))
        self.colour_button.clicked.connect(self._colour)
        self.only_to_label.toggled.connect(lambda: self._result and self._show_predictions(self._result))
        self.prediction_view.row_chosen.connect(lambda row: self._open(-1, int(self.predictions.shown[row])))
        self.unusual_view.row_chosen.connect(self._open_unusual)
        self.candidate_view.row_chosen.connect(self._choose_candidate)
        self.candidate_view.activated.connect(lambda: workspace.tab_wanted.emit("adapt"))

    def _lay_out(self) -> None:
        def add(
            title: str, fill: Callable[[Result], None], needs: tuple[Finding, ...], *parts: QWidget | QLayout
        ) -> None:
            page = QWidget()
            page.setLayout(layout := stack(*parts, grow=len(parts) - 1, gap=6))
            layout.setContentsMargins(6, 4, 6, 4)
            for view in page.findChildren(QAbstractScrollArea):
                view.setAccessibleName(view.accessibleName() or title)
            self.addTab(page, title)
            self._fills.append((fill, needs))

        def beside(text: ElidedLabel, control: QWidget) -> QLayout:
            return stack(text, control, across=True, grow=0, gap=12)

        tables = stack(TextTableView(self.classes), self._confusion_view, across=True, gap=12)
        classes = stack(tables, self._ranking, self.class_charts, gap=6)
        for layout, shares in ((tables, (2, 1)), (classes, (2, 0, 3))):
            for at, share in enumerate(shares):
                layout.setStretch(at, share)
        add(
            "Predictions",
            self._show_predictions,
            (to_label, unusual),
            beside(self._caveat, self.only_to_label),
            self.prediction_view,
        )
        add("Label rows", self.labelling.show_result, (to_label,), self.labelling)
        add("Check accuracy", self.auditing.show_result, (), self.auditing)
        add("Classes", self._show_classes, (estimated_shares,), classes)
        add("Values", lambda result: self.values.show_charts(value_charts(result)[:2]), (), self.values)
        add(
            "Unusual rows",
            self._show_unusual,
            (unusual,),
            beside(_about(_UNUSUAL), self.colour_button),
            self.unusual_view,
        )
        add(
            "Candidates",
            self._show_candidates,
            (compared,),
            beside(_about(RANKING_CAVEAT), self.open_button),
            self.candidate_view,
        )
        add("Sites", self.sites.show_result, (), self.sites)
        add("Why", self._show_reasons, _FOR_REASONS, stack(self.reasons, self._source_view, grow=0, gap=6))

    def turn_to(self, page: QWidget) -> None:
        self.setCurrentIndex(self.indexOf(page.parentWidget()))

    @property
    def needs(self) -> tuple[Finding, ...]:
        """What the page in view would show, once it has been worked out."""
        return self._fills[self.currentIndex()][1]

    def show_result(self, result: Result | None) -> None:
        self._result = result
        if result is None:
            self.labelling.show_result(None)
            self.auditing.show_result(None)
            return
        has_classes = result.task.has_classes
        for part, applies in (
            (self.class_charts, has_classes),
            (self.values, not has_classes),
            (self.candidate_view, self._recommendation(result) is not None),
            (self.sites, len(self._workspace.session.document.sites()) > 1),
        ):
            if self.isTabVisible(at := self.indexOf(part.parentWidget())) != applies:
                self.setTabVisible(at, applies)
        fill, needs = self._fills[self.currentIndex()]
        state = fill, result, [each.is_known(result) for each in needs], self._workspace.session.document
        if state != self._filled:
            self._filled = state
            fill(result)

    def _recommendation(self, result: Result) -> Recommendation | None:
        """The project's, if it is of the rows that ``result`` predicts."""
        session = self._workspace.session
        kept = session.recommendation
        if (
            kept is None
            or not kept.is_about(session.document)
            or not np.array_equal(kept.leaderboard.rows, result.prepared.rows[-1])
        ):
            return None
        if (
            compared.is_known(result)
            and (board := compared(result))
            and board.decision.complete
            and kept.answering(session.document)
        ):
            kept = session.recommendation = replace(kept, leaderboard=board)
        return kept

    def _show_predictions(self, result: Result) -> None:
        self.predictions.show_result(result, self.only_to_label.isChecked())
        predictions = result.pair()[1]
        # What there is to say of intervals stands in the summary above.
        self._caveat.setText(reading_caveat(predictions) if predictions.half_width is None else "")
        header = self.prediction_view.header
        self.predictions.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())

    def _show_classes(self, result: Result) -> None:
        if not estimated_shares.is_known(result) or (shares := estimated_shares(result)) is None:
            return
        predictions, truth = result.pair()[1], evidence(result, self._labels.typed(checks=True))
        self.classes.show(class_table(result, truth, silent))
        self.confusion.show(confusion_table(predictions, truth, _MOST_CONFUSED))
        self._confusion_view.setVisible(bool(self.confusion.table.rows))
        self._ranking.setText(ranking_line(predictions, truth))
        self.class_charts.show_charts(
            [*filter(None, (shares.chart(), reliability_chart(predictions, truth)))]
        )

    def _show_unusual(self, result: Result) -> None:
        self.unusual.show(unusual_table(result, _UNUSUAL_ROWS, silent) if unusual.is_known(result) else None)

    def _show_candidates(self, result: Result) -> None:
        if (kept := self._recommendation(result)) is None:
            return
        if not compared.is_known(result) and not kept.leaderboard.compared:
            self.candidates.show(TextTable(("Candidate",), (("Running the other candidates…",),)))
            return
        self.candidates.show(candidate_table(kept.leaderboard, result))
        self.candidate_view.mark(kept.shown_in(self._workspace.session.document))

    def _show_reasons(self, result: Result) -> None:
        is_ready = all(each.is_known(result) for each in _FOR_REASONS)
        text = (
            explanation(result, self._labels.typed(checks=True), silent)
            if is_ready
            else "Measuring the shift…"
        )
        self.reasons.setPlainText(text.replace("\n", "\n\n"))
        self.sources.show(source_table(result, silent) if is_ready else None)
        self._source_view.setVisible(bool(self.sources.table.rows))

    def _choose_candidate(self, row: int) -> None:
        session = self._workspace.session
        if (kept := self._result and self._recommendation(self._result)) and row < len(
            kept.leaderboard.candidates
        ):
            session.edit(kept.showing(row, session.document), self, dragging=False)

    def _colour(self) -> None:
        self._workspace.session.set_view(colouring="unusual")
        self._workspace.tab_wanted.emit("adapt")

    def _open_unusual(self, row: int) -> None:
        if self._result is not None:
            self._open(*most_unusual(self._result, _UNUSUAL_ROWS, silent)[row])

    def _open(self, domain: int, place: int) -> None:
        scene = self._workspace.runner.scene
        if scene is not None and scene.result is not None and scene.result is self._result:
            starts = np.cumsum([0, *map(len, scene.result.prepared.rows[:-1])])
            self._workspace.selection.open(int(starts[domain]) + place)

"""The Sources tab: which domain to train on, by nearest rows and by ROD."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PyQt6.QtWidgets import QFrame, QPlainTextEdit, QPushButton, QWidget

from ...solvers._core import Domain, Progress, ShiftlensError, describe, take_rows
from ...solvers._measures import RodMatrix
from ...solvers._methods import DIMENSION
from ...solvers._pipeline import RECIPES, SourceAdvice, advice_chart, advise_sources, align, rank_domains
from ...solvers._project import Role
from ...solvers._views import short_names
from .._look import GAP, Card, FlatTabs, stack, styled
from .._panels.fields import Form, NumberField
from .._plots.chart_view import ChartView
from .._plots.pages import PageView
from .._text import ElidedLabel, plain_label
from .._workspace import Workspace
from .adapt.headline import standing
from .base import AskingTab

_ABOUT = (
    "The suggested source is the one whose rows lie nearest to the target's. On real shifts that picks "
    "better than the GFK paper's rank of domain (ROD), which weighs how far two domains' subspaces and "
    "spreads differ. Click a cell to adapt that pair, and to open its ROD into its terms."
)


class SourcesTab(AskingTab):
    key, title = "sources", "Sources"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        session, runner = self._session, self._runner = workspace.session, workspace.runner
        self.matrix: RodMatrix | None = None
        self.advice: Sequence[SourceAdvice] = ()
        self.suggestions, self.heatmap, self.maps = ChartView(), ChartView(), FlatTabs()
        self.maps.addTab(self.suggestions, "Nearest rows")
        self.terms, self._ranks = PageView(), QWidget()
        self._ranks.setLayout(ranks := stack(gap=0))
        ranks.addWidget(self.heatmap, 3)
        ranks.addWidget(self.terms, 2)
        self.maps.addTab(self._ranks, "Rank of domain (ROD)")
        self.headline, self.sentence = (
            styled(ElidedLabel(self.title), scale=1.9, bold=True),
            ElidedLabel(lines=2),
        )
        self.use = QPushButton("Use the suggested sources")
        self.dimension = NumberField(DIMENSION)
        self.verdicts = QPlainTextEdit()
        self.verdicts.setAccessibleName("The best source of each target")
        self.verdicts.setReadOnly(True)
        self.verdicts.setTabChangesFocus(True)
        self.verdicts.setPlaceholderText("The best source of each target is listed here.")
        self.pair = plain_label()
        self.verdicts.setFrameShape(QFrame.Shape.NoFrame)
        form = Form()
        form.add(
            "Directions (d)",
            "One d for all pairs, as ROD grows with d. Automatic: the median of the pairs' own.",
            self.dimension,
        )
        form.hide()
        top = stack(stack(self.headline, self.use, across=True, grow=0), self.sentence, gap=2)
        top.setContentsMargins(6, 0, 6, 0)
        side = stack(styled(plain_label(_ABOUT), muted=True), form, self.verdicts, self.pair, grow=2, gap=GAP)
        row = stack(across=True, gap=GAP)
        row.addWidget(Card(self.maps, 4), 7)
        row.addWidget(Card(side), 3)
        self.setLayout(stack(Card(top), row, grow=1, gap=GAP))
        self.maps.currentChanged.connect(lambda: form.setVisible(self.maps.currentWidget() is self._ranks))
        self.use.clicked.connect(self._use_suggested)
        for view in (self.suggestions, self.heatmap):
            view.cell_clicked.connect(self._pick)
        self.dimension.edited.connect(lambda value, _: session.set_view(rod_dimension=value))
        self.worker.stopped.connect(self._stopped)
        for signal in (session.changed, session.loaded, session.view_changed):
            signal.connect(self._refresh)
        runner.state_changed.connect(self._show_pair)
        self._show_pair()

    def _refresh(self) -> None:
        document, dimension = self._session.document, self._session.view.rod_dimension
        preprocess = document.settings.preprocess
        question = (
            [(slot.origin, slot.part, slot.excluded, slot.alias) for slot in document.slots],
            preprocess,
            document.settings.task,
            dimension,
        )
        if question == self._asked:
            self._show_advice()
            return
        self.worker.abandon()
        self.dimension.show_value(dimension)
        few = len(document.slots) < 2
        self._clear("Open two domains or more to rank them as sources." if few else "Ranking the domains…")
        if few or not self.isVisible() or not self._session.ready:
            return
        self._asked, domains = question, self._session.context().domains

        def rank(progress: Progress) -> tuple[list[SourceAdvice], tuple[RodMatrix, str] | str]:
            """Nearest rows can rank domains that are too small or too narrow for ROD."""
            kept = _without(domains, [slot.excluded for slot in document.slots])
            advice = advise_sources(
                align(kept, progress)[0], range(len(kept)), progress, document.settings.task
            )
            try:
                return advice, rank_domains(kept, preprocess, dimension, progress)
            except ShiftlensError as error:
                return advice, str(error)

        self.worker.submit(
            rank,
            lambda found: self._show(*found),
            on_error=lambda error: self._clear(describe(error), again=False),
        )

    def _clear(self, hint: str, *, again: bool = True) -> None:
        self.matrix, self.advice, self._asked = None, (), None if again else self._asked
        for view in (self.suggestions, self.heatmap):
            view.clear(hint)
        self.verdicts.clear()
        self._show_advice()

    def _stopped(self) -> None:
        self._clear("Stopped. Press Ctrl+R to rank the domains.")

    def _show(self, advice: Sequence[SourceAdvice], ranked: tuple[RodMatrix, str] | str) -> None:
        names = tuple(short_names(advice[0].names))
        self.advice = advice = [replace(own, names=names) for own in advice]
        self.suggestions.show_chart(advice_chart(advice))
        lines = [f"For {own.names[at]}: {own.in_words()}" for at, own in enumerate(advice)]
        if isinstance(ranked, str):
            self.heatmap.clear(ranked)
        else:
            self.matrix, recipe = replace(ranked[0], names=names), ranked[1]
            self.heatmap.show_chart(self.matrix.chart())
            self.dimension.show_value(self._session.view.rod_dimension, self.matrix.d)
            lines = [
                f"{line} By ROD the closest source is {self.matrix.verdict(at)}."
                for at, line in enumerate(lines)
            ]
            lines.append(f"Preprocessing for ROD: {RECIPES[recipe].title.lower()}.")
        self.verdicts.setPlainText("\n\n".join(lines))
        self._show_advice()

    def _target(self) -> int | None:
        roles = [slot.role for slot in self._session.document.slots]
        return roles.index(Role.TARGET) if self.advice and Role.TARGET in roles else None

    def _show_advice(self) -> None:
        target = self._target()
        own = None if target is None else self.advice[target]
        if own is None or target is None:
            self.headline.setText(self.title)
            self.sentence.setText("Mark a target to get advice on it." if self.advice else "")
        else:
            pooled = (
                f"pool {len(own.pooled)} sources"
                if len(own.pooled) > 1
                else f"train on {own.names[own.suggested]}"
            )
            self.headline.setText(f"For {own.names[target]}, {pooled}")
            self.sentence.setText(own.in_words())
        if self.matrix is not None and len(used := self._session.document.in_use()) > 1:
            self.terms.show_charts(self.matrix.terms_charts(used[-1], used[0]))
            self.terms.show()
        else:
            self.terms.hide()
        self.use.setVisible(own is not None and list(own.pooled) != self._session.document.in_use()[:-1])

    def _use_suggested(self) -> None:
        if (target := self._target()) is not None:
            self._session.edit(self._session.document.with_roles(self.advice[target].pooled, target))

    def _pick(self, target: int, source: int) -> None:
        if source != target:
            self._session.edit(self._session.document.with_roles([source], target))

    def _show_pair(self) -> None:
        names = [slot.name for slot in self._session.document.used_slots]
        pair = f"{' + '.join(names[:-1])} → {names[-1]}\n" if names else ""
        self.pair.setText(f"In the Adapt tab: {pair}{standing(self._runner)}")


def _without(domains: Sequence[Domain], excluded: Sequence[frozenset[int]]) -> list[Domain]:
    return [
        take_rows(domain, np.setdiff1d(np.arange(domain.X.shape[0]), list(rows)).astype(int))
        for domain, rows in zip(domains, excluded, strict=True)
    ]

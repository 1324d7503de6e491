"""The Sources tab: which domain to train on, by ROD."""

from collections.abc import Sequence

import numpy as np
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QHBoxLayout, QPlainTextEdit, QVBoxLayout

from ...solvers._core import Domain, Progress, describe, take_rows
from ...solvers._measures import RodMatrix
from ...solvers._methods import DIMENSION
from ...solvers._pipeline import RECIPES, rank_domains
from .._panels.fields import Form, NumberField
from .._plots.chart_view import ChartView
from .._text import plain_label
from .._workspace import Workspace
from .adapt.headline import standing
from .base import Tab

_ABOUT = (
    "Rank of domain (ROD) weighs how far two domains' subspaces and spreads differ. It needs no labels. "
    "Each row is a target, with its best source outlined. Click a cell to adapt that pair."
)


class SourcesTab(Tab):
    key, title = "sources", "Sources"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        session, runner = self._session, self._runner = workspace.session, workspace.runner
        self.matrix: RodMatrix | None = None
        self._asked: object = None
        self.heatmap = ChartView()
        self.dimension = NumberField(DIMENSION)
        self.verdicts = QPlainTextEdit()
        self.verdicts.setReadOnly(True)
        self.verdicts.setTabChangesFocus(True)
        self.verdicts.setPlaceholderText("The best source of each target is listed here.")
        self.pair = plain_label()
        form = Form()
        form.add(
            "d",
            "One d for all pairs, as ROD grows with d. Automatic: the median of the pairs' own.",
            self.dimension,
        )
        side = QVBoxLayout()
        for widget in (plain_label(_ABOUT), form, self.verdicts, self.pair):
            side.addWidget(widget)
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 4, 4, 4)
        row.addWidget(self.heatmap, 7)
        row.addLayout(side, 3)
        self.heatmap.cell_clicked.connect(self._pick)
        self.dimension.edited.connect(lambda value, _: session.set_view(rod_dimension=value))
        self.worker.stopped.connect(self._stopped)
        for signal in (session.changed, session.loaded, session.view_changed):
            signal.connect(self._refresh)
        runner.state_changed.connect(self._show_pair)

    def start(self) -> None:
        self._asked = None
        self._refresh()

    def showEvent(self, a0: QShowEvent | None) -> None:
        super().showEvent(a0)
        self._refresh()

    def _refresh(self) -> None:
        document, dimension = self._session.document, self._session.view.rod_dimension
        preprocess = document.settings.preprocess
        question = (
            [(slot.origin, slot.part, slot.excluded) for slot in document.slots],
            preprocess,
            dimension,
        )
        if question == self._asked:
            return
        self.worker.abandon()
        self.dimension.show_value(dimension)
        few = len(document.slots) < 2
        self._clear("Open two domains or more to rank them as sources." if few else "Ranking the domains…")
        if few or not self.isVisible() or not self._session.ready:
            return
        self._asked, domains = question, self._session.context().domains

        def rank(progress: Progress) -> tuple[RodMatrix, str]:
            kept = _without(domains, [slot.excluded for slot in document.slots])
            return rank_domains(kept, preprocess, dimension, progress)

        self.worker.submit(rank, self._show, on_error=lambda error: self.heatmap.clear(describe(error)))

    def _clear(self, hint: str) -> None:
        self.matrix = self._asked = None
        self.heatmap.clear(hint)
        self.verdicts.clear()

    def _stopped(self) -> None:
        self._clear("Stopped. Press Ctrl+R to rank the domains.")

    def _show(self, ranked: tuple[RodMatrix, str]) -> None:
        matrix, recipe = ranked
        self.matrix = matrix
        self.heatmap.show_chart(matrix.chart())
        self.dimension.show_value(self._session.view.rod_dimension, matrix.d)
        lines = [
            f"For {name}, the closest source is {matrix.verdict(index)}."
            for index, name in enumerate(matrix.names)
        ]
        self.verdicts.setPlainText("\n\n".join([*lines, f"Preprocessing: {RECIPES[recipe].title.lower()}."]))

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

"""The Sweep page: one parameter or two, tried at each of their values."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QLineEdit, QPushButton, QWidget

from ....solvers._core import Curves, Guide, ShiftlensError, describe
from ....solvers._methods import Number, methods
from ....solvers._project import (
    FLATTERS,
    Document,
    Sweep,
    document_at,
    grid_of,
    sweep_document,
    sweepable,
    usual_values,
)
from ..._look import stack, styled
from ..._panels.fields import ChoiceField
from ..._plots.chart_view import ChartView
from ..._plots.curves import along
from ..._plots.pages import PageView
from ..._text import ElidedLabel
from ..._worker import Worker
from ..._workspace import Workspace
from .small_chart import SmallChart

_HINT = "Choose what to vary, and press Sweep. A second parameter makes a heatmap."


class SweepPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._session, self.worker = workspace, workspace.session, Worker(self)
        workspace.watch(self.worker)
        self.sweep: Sweep | None = None
        self._swept: Document | None = None
        self._numbers: dict[str, Number] = {}
        self.names, self.values = (ChoiceField({}), ChoiceField({})), (QLineEdit(), QLineEdit())
        self.start, self.points, self.measure = QPushButton("Sweep"), ChoiceField({}), ChoiceField({})
        self.charts, self.sentence = (
            PageView(partial(SmallChart, _HINT, is_named_elsewhere=True)),
            ElidedLabel(lines=2),
        )
        self._lay_out()
        for name, values in zip(self.names, self.values, strict=True):
            name.edited.connect(lambda *_, values=values: self._suggest(values))
            values.returnPressed.connect(self.run)
        self.start.clicked.connect(self.run)
        self.points.edited.connect(lambda place, _: place and self.load(int(place)))
        self.measure.edited.connect(lambda *_: self._draw())
        self.charts.view_added.connect(self._link)
        self._session.changed.connect(self._refresh)
        self._show(None)

    @property
    def _document(self) -> Document:
        """Less any kept iteration, which was picked from one run alone."""
        return self._session.document.with_settings(stop_after=0)

    def showEvent(self, a0: QShowEvent | None) -> None:
        super().showEvent(a0)
        self._refresh()

    def run(self) -> None:
        document, data = self._document, dict(self._session.data)
        if not self._session.ready or not document.in_use():
            return
        pairs = zip(self.names, self.values, strict=True)
        asked = [(name.currentData(), values.text()) for name, values in pairs if name.currentData()]
        try:
            if len(dict(asked)) < len(asked):
                raise ShiftlensError("Choose two different parameters.")
            grid = grid_of(dict(asked), document.settings, document.example)
        except ShiftlensError as error:
            self.sentence.setText(f"⚠ {error}")
            return
        self._swept = document
        self._show(Sweep(grid, document.settings.task_kind))
        self.worker.submit(
            partial(sweep_document, document, data, grid),
            self._show,
            on_error=lambda error: self.sentence.setText(f"⚠ {describe(error)}"),
            on_details=lambda sweeps: self._show(sweeps[-1]),
        )

    def run_over(self, name: str) -> None:
        """That parameter alone, across its usual range."""
        self._list()
        for field, values, chosen in zip(self.names, self.values, (name, ""), strict=True):
            field.show_value(chosen)
            self._suggest(values)
        self.run()

    def load(self, place: int) -> None:
        """Make the grid's point at ``place`` the window's run."""
        if self.sweep is not None:
            self._workspace.picked = document_at(self._document, self.sweep.grid.points()[place])
            self._session.edit(self._workspace.picked)

    def _lay_out(self) -> None:
        for order, name, values in zip(("first", "second"), self.names, self.values, strict=True):
            name.setAccessibleName(f"The {order} parameter to vary")
            values.setAccessibleName(f"Values of the {order} parameter")
            values.setToolTip("The values to try, with / between them")
        self.points.setAccessibleName("Load a point")
        self.measure.setAccessibleName("What the heatmap shows")
        styled(self.sentence, scale=0.92, muted=True).setContentsMargins(6, 0, 4, 0)
        side = QWidget()
        fields = (self.names[0], self.values[0], self.names[1], self.values[1])
        last = stack(self.start, self.points, across=True, grow=1)
        side.setLayout(column := stack(*fields, last, self.measure, gap=3))
        column.addStretch(1)
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 27))
        right = stack(self.charts, self.sentence, grow=0, gap=0)
        self.setLayout(stack(side, right, across=True, grow=1))

    def _refresh(self) -> None:
        document = self._session.document
        if self.sweep is not None and not self._still_holds(self._document):
            self.worker.abandon()
            self._show(None)
        if self.isVisible() and document.settings.method in methods():
            self._list()
            self._draw()

    def _list(self) -> None:
        document = self._session.document
        numbers = sweepable(document.settings, document.example)
        if len(document.in_use()) <= 2:
            numbers = {key: number for key, number in numbers.items() if not number.several_sources}
        if numbers != self._numbers:
            self._numbers, titles = numbers, {key: number.label for key, number in numbers.items()}
            for name, offered in zip(self.names, (titles, {"": "and nothing else", **titles}), strict=True):
                chosen = name.currentData()
                name.offer(offered)
                name.show_value(chosen if chosen in offered else next(iter(offered)))
            if self.sweep is None:
                for values in self.values:
                    self._suggest(values)

    def _still_holds(self, document: Document) -> bool:
        """Whether ``document`` differs from the swept one in nothing but what was varied."""
        swept = self._swept
        assert self.sweep is not None and swept is not None
        examples = [own.example and own.example.name for own in (document, swept)]
        if document.settings.method != swept.settings.method or examples[0] != examples[1]:
            return False
        point = self.sweep.grid.points()[0]
        return document_at(document, point).solves_like(document_at(swept, point))

    def _suggest(self, values: QLineEdit) -> None:
        is_first = values is self.values[0]
        number = self._numbers.get(self.names[0 if is_first else 1].currentData())
        values.setVisible(number is not None)
        if number is not None:
            values.setText(" / ".join(f"{value:g}" for value in usual_values(number, 9 if is_first else 5)))
            values.setCursorPosition(0)

    def _show(self, sweep: Sweep | None) -> None:
        self.sweep, runs = sweep, sweep.runs if sweep else ()
        titles = {
            str(place): ", ".join(f"{name} {value}" for name, value in each.point.items())
            for place, each in enumerate(runs)
        }
        self.points.offer({"": "Load…", **titles})
        self.points.setVisible(bool(runs))
        errors = [f"⚠ {titles[str(place)]}: {each.error}" for place, each in enumerate(runs) if each.error]
        is_scored = any(np.isfinite(each.score) for each in runs)
        scoring = FLATTERS if is_scored else "The target has no labels, so no value can be called best."
        grey = "Grey: not adapted. " if is_scored and sweep and len(sweep.grid.axes) == 1 else ""
        said = [*errors[:1], f"{grey}Click a point to load it.", scoring]
        self.sentence.setText(" ".join(said) if runs else "")
        self._draw()

    def _draw(self) -> None:
        charts = self.sweep.charts() if self.sweep else []
        is_map = bool(charts) and not isinstance(charts[0], Curves)
        self.measure.setVisible(is_map)
        if is_map:
            self.measure.offer({chart.title: chart.title for chart in charts})
            charts = [charts[max(0, self.measure.currentIndex())]]
        self.charts.show_charts([self._marked(chart) for chart in charts])
        for view in self.charts.views:
            view.hint.setText("Sweeping…" if self.sweep and not self.sweep.runs else _HINT)

    def _marked(self, chart: Any) -> Any:
        """With the window's run, if that is one of the points."""
        assert self.sweep is not None and self._swept is not None
        grid, document = self.sweep.grid, self._session.document
        for place, each in enumerate(self.sweep.runs):
            if document_at(self._document, each.point) == document:
                if isinstance(chart, Curves):
                    return replace(chart, marker=Guide("", float(grid.axes[0].places[place])))
                return replace(chart, marked=(divmod(place, grid.shape[1]),))
        return chart

    def _link(self, view: ChartView) -> None:
        view.cell_clicked.connect(self._load_cell)
        view.canvas.scene().sigMouseClicked.connect(partial(self._clicked, view))

    def _load_cell(self, row: int, column: int) -> None:
        assert self.sweep is not None
        self.load(row * self.sweep.grid.shape[1] + column)

    def _clicked(self, view: ChartView, event: Any) -> None:
        if self.sweep and isinstance(view.chart, Curves) and event.button() == Qt.MouseButton.LeftButton:
            places = along(self.sweep.grid.axes[0].places, view.chart.log_x)
            self.load(int(np.abs(places - view.plot.vb.mapSceneToView(event.scenePos()).x()).argmin()))

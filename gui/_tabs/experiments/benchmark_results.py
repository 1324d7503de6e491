"""What a benchmark shows: its table, or an analysis's plots, and the ways to export them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PyQt6.QtGui import QColor, QFont, QFontMetrics, QPalette
from PyQt6.QtWidgets import QComboBox, QHeaderView, QMenu, QTableView, QVBoxLayout, QWidget

from ....solvers._benchmark import (
    Cell,
    Findings,
    ScoreTable,
    Tally,
    trial_rows,
    write_rows,
    write_score_table,
)
from ....solvers._core import Curves, Heatmap, counted
from ..._exports import ask_where, export_figure, writer
from ..._plots.chart_view import ChartView
from ..._text import rich

_Role = Qt.ItemDataRole


class _TableModel(QAbstractTableModel):
    """A column for each method and a row for each task, which fits a window better than the papers' way."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self.table: ScoreTable | None = None

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if self.table is None else len(self.table.column_names)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if self.table is None else len(self.table.row_names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if self.table is None:
            return None
        across = orientation == Qt.Orientation.Horizontal
        name = (self.table.row_names if across else self.table.column_names)[section]
        if role == _Role.DisplayRole:
            return _two_lines(name) if across else name
        return rich(name) if role == _Role.ToolTipRole else None

    def data(self, index: QModelIndex, role: int = _Role.DisplayRole) -> Any:
        if self.table is None:
            return None
        table, palette = self.table, self._view.palette()
        cell = table.cells[index.column()][index.row()]
        best = (index.column(), index.row()) in table.best
        if role == _Role.DisplayRole:
            text = (cell.text(table.spread, table.percent) or "…") + (
                " !" if cell.failures and cell.count else ""
            )
            return text if cell.paper is None else f"{text}\n({100 * cell.paper:.1f})"
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == _Role.ToolTipRole:
            return rich(_explained(cell, table, best))
        if role == _Role.FontRole:
            font = QFont(self._view.font())
            font.setBold(best)
            font.setItalic(0 < cell.count < table.trials)
            return font
        if role == _Role.BackgroundRole and best:
            tint = QColor(palette.color(QPalette.ColorRole.Highlight))
            tint.setAlpha(50)
            return tint
        return None


def _two_lines(name: str) -> str:
    return name.replace(" (", "\n(", 1) if " (" in name else "\n".join(name.rsplit(" ", 1))


def _explained(cell: Cell, table: ScoreTable, best: bool) -> str:
    lines = [f"{cell.count} of {counted(table.trials, 'trial')} finished."]
    lines += ["Within one standard error of the best."] * best
    if cell.paper is not None:
        lines.append(f"The paper has {100 * cell.paper:.1f}.")
    if cell.failures:
        lines.append(f"{len(cell.failures)} failed: {cell.failures[0]}")
    return "\n".join(lines)


class ScoreTableView(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self._model = _TableModel(self)
        self.setModel(self._model)
        self.setWordWrap(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        across, down = self.horizontalHeader(), self.verticalHeader()
        assert across is not None and down is not None
        self._across = across
        down.setMaximumWidth(260)
        down.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def show_table(self, table: ScoreTable) -> None:
        """Lay the table out. Sizes come from the font, as measuring thousands of cells would stall."""
        self._model.beginResetModel()
        self._model.table = table
        self._model.endResetModel()
        bold = QFont(self.font())
        bold.setBold(True)
        metrics = QFontMetrics(bold)
        for column in range(len(table.row_names)):
            width = max(metrics.horizontalAdvance("88.8 ± 88.8") + 10, self._across.sectionSizeHint(column))
            self.setColumnWidth(column, width)
        for row, cells in enumerate(zip(*table.cells, strict=True)):
            lines = 1 + any(cell.paper is not None for cell in cells)
            self.setRowHeight(row, lines * metrics.lineSpacing() + 4)

    def update_table(self, table: ScoreTable) -> None:
        """New figures in the same rows and columns. The selection and the scrolling stay."""
        model = self._model
        model.table = table
        model.dataChanged.emit(model.index(0, 0), model.index(model.rowCount() - 1, model.columnCount() - 1))


class ChartPages(QWidget):
    """One plot at a time, with a list to choose from when there are several."""

    def __init__(self) -> None:
        super().__init__()
        self._charts: Sequence[Curves | Heatmap] = ()
        self.choice = QComboBox()
        self.choice.setToolTip("This analysis has several plots")
        self.choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.choice.activated.connect(lambda index: self.view.show_chart(self._charts[index]))
        self.view = ChartView()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.choice)
        column.addWidget(self.view, 1)

    def show_charts(self, charts: Sequence[Curves | Heatmap]) -> None:
        self._charts = charts
        self.choice.clear()
        self.choice.addItems([f"{at} of {len(charts)}: {chart.title}" for at, chart in enumerate(charts, 1)])
        self.choice.setVisible(len(charts) > 1)
        if charts:
            self.view.show_chart(charts[0])
        else:
            self.view.clear("No trial succeeded, so there is nothing to plot. The reasons are below.")


def offer_exports(menu: QMenu, parent: QWidget, result: Tally | Findings | None) -> None:
    """Fill ``menu`` with the files that ``result`` can be written to."""

    def offer(text: str, name: str, kinds: Mapping[str, str], write: Callable[[Path], object]) -> None:
        def save() -> None:
            if path := ask_where(parent, "Export", name, kinds):
                writer().write(path, write)

        menu.addAction(text, save)

    menu.clear()
    csv = {".csv": "CSV"}
    if isinstance(result, Tally):
        tally, name = result.copy(), result.study.protocol.name  # trials may finish while it is written
        for suffix, kind in (csv | {".md": "Markdown", ".tex": "LaTeX"}).items():
            offer(f"ScoreTable as {kind}…", name, {suffix: kind}, lambda path: write_score_table(path, tally))
        offer("Every trial as CSV…", f"{name}-trials", csv, lambda path: write_rows(path, trial_rows(tally)))
    elif result is not None:
        offer("Data as CSV…", "analysis", csv, lambda path: write_rows(path, result.rows))
        if result.charts:
            menu.addAction("All plots…", lambda: export_figure(parent, result.chart_rows()))

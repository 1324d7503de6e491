"""What a benchmark shows: its table, or an analysis's plots, and the ways to export them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PyQt6.QtGui import QColor, QFont, QFontMetrics, QGuiApplication, QPalette
from PyQt6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QMenu,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ....solvers._benchmark import (
    NOT_COMPARABLE,
    TESTS_EXPLAINED,
    Cell,
    Findings,
    Protocol,
    ScoreTable,
    Tally,
    paired_tests,
    references,
    trial_rows,
    write_rows,
    write_score_table,
)
from ....solvers._core import Curves, Heatmap, counted
from ..._exports import ask_where, export_figure, writer
from ..._plots.chart_view import ChartView
from ..._text import plain_label, rich
from .benchmark_latex import LatexDialog

_Role = Qt.ItemDataRole


class _TableModel(QAbstractTableModel):
    """A column for each method and a row for each task, which fits a window better than the papers' way."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self.table: ScoreTable | None = None

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if self.table is None else len(self.table.column_names) + bool(self.table.ranks)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if self.table is None else len(self.table.row_names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if self.table is None:
            return None
        across = orientation == Qt.Orientation.Horizontal
        name = (self.table.row_names if across else (*self.table.column_names, "Mean rank"))[section]
        if role == _Role.DisplayRole:
            return _two_lines(name) if across else name
        return rich(name) if role == _Role.ToolTipRole else None

    def data(self, index: QModelIndex, role: int = _Role.DisplayRole) -> Any:
        if self.table is None:
            return None
        if index.row() == len(self.table.column_names):
            return {
                _Role.DisplayRole.value: self.table.rank_texts()[index.column()],
                _Role.TextAlignmentRole.value: Qt.AlignmentFlag.AlignCenter,
                _Role.ToolTipRole.value: "Its place among the methods, averaged over the tasks. 1 is best.",
            }.get(role)
        table, palette = self.table, self._view.palette()
        cell = table.cells[index.column()][index.row()]
        best = (index.column(), index.row()) in table.best
        if role == _Role.DisplayRole:
            text = (cell.text(table.spread, table.percent) or "…") + (
                " !" if cell.failures and cell.count else ""
            )
            return text if cell.paper is None else f"{text}\n({cell.paper_text()})"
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
    if best:
        lines.append("Within one standard error of the best.")
    if cell.paper is not None:
        lines.append(f"The paper has {cell.paper_text()}.")
    if not cell.paper_compares:
        lines.append(NOT_COMPARABLE)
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
        self.setRowHeight(len(table.column_names), metrics.lineSpacing() + 4)  # the ranks
        for row, cells in enumerate(zip(*table.cells, strict=True)):
            lines = 1 + any(cell.paper is not None for cell in cells)
            self.setRowHeight(row, lines * metrics.lineSpacing() + 4)

    def update_table(self, table: ScoreTable) -> None:
        """New figures in the same rows and columns. The selection and the scrolling stay."""
        model = self._model
        model.table = table
        model.dataChanged.emit(model.index(0, 0), model.index(model.rowCount() - 1, model.columnCount() - 1))


class TestsView(QWidget):
    """The paired tests, with how to read them."""

    def __init__(self) -> None:
        super().__init__()
        self.grid = QTableWidget()
        self.grid.setAccessibleName("Paired tests")
        self.grid.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        across, down = self.grid.horizontalHeader(), self.grid.verticalHeader()
        assert across is not None and down is not None
        self._across = across
        down.hide()
        down.setDefaultSectionSize(self.fontMetrics().lineSpacing() + 6)
        self.grid.setWordWrap(False)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.grid, 1)
        column.addWidget(plain_label(TESTS_EXPLAINED))

    def show_tests(self, header: Sequence[str], *rows: Sequence[str]) -> None:
        self.grid.setColumnCount(len(header))
        self.grid.setRowCount(len(rows))
        self.grid.setHorizontalHeaderLabels(map(_two_lines, header))
        for row, texts in enumerate(rows):
            for column, text in enumerate(texts):
                self.grid.setItem(row, column, item := QTableWidgetItem(text))
                item.setToolTip(rich(text))
                if column > 1:
                    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        self.grid.resizeColumnsToContents()
        for names in (0, 1):
            self._across.setSectionResizeMode(names, QHeaderView.ResizeMode.Stretch)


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


def offer_exports(menu: QMenu, parent: QWidget, result: Tally | Findings | None, protocol: Protocol) -> None:
    """Fill ``menu`` with the files that ``result`` can be written to."""

    def offer(text: str, name: str, kinds: Mapping[str, str], write: Callable[[Path], object]) -> None:
        def save() -> None:
            if path := ask_where(parent, "Export", name, kinds):
                writer().write(path, write)

        menu.addAction(text, save)

    def shape_latex(tally: Tally) -> None:
        dialog = LatexDialog(parent, tally)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def copy_references() -> None:
        if clipboard := QGuiApplication.clipboard():
            clipboard.setText(references(protocol))

    menu.clear()
    csv, name = {".csv": "CSV"}, protocol.name
    if isinstance(result, Tally):
        tally = result.copy()  # trials may finish while it is written
        for suffix, kind in (csv | {".md": "Markdown"}).items():
            offer(f"Table as {kind}…", name, {suffix: kind}, lambda path: write_score_table(path, tally))
        menu.addAction("Table as LaTeX…", lambda: shape_latex(tally))
        offer("Every trial as CSV…", f"{name}-trials", csv, lambda path: write_rows(path, trial_rows(tally)))
        offer(
            "Paired tests as CSV…",
            f"{name}-tests",
            csv,
            lambda path: write_rows(path, list(map(asdict, paired_tests(tally)))),
        )
    elif result is not None:
        offer("Data as CSV…", "analysis", csv, lambda path: write_rows(path, result.rows))
        if result.charts:
            menu.addAction("All plots…", lambda: export_figure(parent, result.chart_rows()))
    menu.addSeparator()
    menu.addAction("Copy the methods' references (BibTeX)", copy_references)

"""The two tables of the import preview: the domains found, and the file's first rows."""

from collections.abc import Sequence

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QFont
from PyQt6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from ...solvers._reading import Contents, Reading, Role, is_awaiting
from .._text import rich

_WIDEST_COLUMN = 260
_USED = (
    Role.LABEL,
    Role.ONE_HOT_LABEL,
    Role.CLASS_NAMES,
    Role.DOMAIN,
    Role.ID,
    Role.INDEX,
    Role.ENCODED,
    Role.TIME,
    Role.PREDICTION,
)


class TextTable(QTableWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        if (rows := self.verticalHeader()) is not None:
            rows.setDefaultSectionSize(self.fontMetrics().height() + 6)

    def fill(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.clear()
        self.setColumnCount(len(header))
        self.setRowCount(len(rows))
        self.setHorizontalHeaderLabels(header)
        for row, cells in enumerate(rows):
            for column, text in enumerate(cells):
                item = QTableWidgetItem(text)
                item.setToolTip(rich(text))
                self.setItem(row, column, item)
        self.resizeColumnsToContents()
        for column in range(len(header)):
            self.setColumnWidth(column, min(self.columnWidth(column), _WIDEST_COLUMN))

    def mark(self, column: int, *, is_used: bool) -> None:
        """Set a column off from the features: bold if it is used for something else, struck out if not."""
        font = QFont(self.font())
        font.setBold(is_used)
        font.setStrikeOut(not is_used)
        for row in range(self.rowCount()):
            if (item := self.item(row, column)) is not None:
                item.setFont(font)
                item.setFlags(item.flags() if is_used else Qt.ItemFlag.NoItemFlags)
        self.setColumnWidth(column, self.columnWidth(column) + 12)


def show_domains(table: TextTable, reading: Reading | None) -> None:
    pairs = zip(reading.domains, reading.layouts, strict=True) if reading else ()
    rows = [
        [
            domain.name,
            f"{domain.X.shape[0]:,}"
            + (", to be encoded" if is_awaiting(domain) else f" × {domain.X.shape[1]:,}")
            + (f" + {len(layout.categories)} text" if layout.categories else ""),
            layout.labels or "none",
            layout.orientation,
            layout.variable or layout.format,
        ]
        for domain, layout in pairs
    ]
    table.fill(["Domain", "Samples × features", "Labels", "Samples are", "Read from"], rows)


def show_first_rows(table: TextTable, contents: Contents, *, is_settled: bool) -> None:
    if not contents.first_rows:
        table.fill(["As written"] if contents.first_lines else [], [[line] for line in contents.first_lines])
        table.resizeColumnsToContents()
        return
    # Labels and ids come first, so that they show without scrolling past a thousand features.
    order = sorted(
        range(len(contents.shown)),
        key=lambda index: contents.roles.get(contents.shown[index], Role.CATEGORY) == Role.CATEGORY,
    )
    columns = [contents.shown[index] for index in order]
    names = [contents.columns[at] for at in columns]
    roles = [contents.roles.get(at, "feature" if is_settled else "") for at in columns]
    rows = [[row[index] for index in order] for row in contents.first_rows]
    if contents.first_labels:
        names, roles = ["", *names], [Role.LABEL, *roles]
        rows = [[label, *row] for label, row in zip(contents.first_labels, rows, strict=True)]
    table.fill([f"{name}\n{role}".strip() for name, role in zip(names, roles, strict=True)], rows)
    for place, role in enumerate(roles):
        if role not in ("feature", Role.CATEGORY, ""):
            table.mark(place, is_used=role in _USED)

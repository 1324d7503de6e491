"""A sortable table of samples, linked to the selection."""

from typing import Any

import numpy as np
from PyQt6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QModelIndex, Qt
from PyQt6.QtWidgets import QHeaderView, QTableView

from ....solvers._views import Samples
from ..._selection import Selection

COLUMNS = (
    "Domain",
    "Row",
    "Name",
    "Class",
    "Predicted before",
    "Predicted after",
    "Outlier score",
    "Outlier",
)


class SampleModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.samples: Samples | None = None
        self.order = np.empty(0, int)
        """The sample in each row."""

    def arrange(self, samples: Samples | None, order: np.ndarray) -> None:
        self.beginResetModel()
        self.samples, self.order = samples, order
        self.endResetModel()

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        wanted = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        if wanted and self.samples is not None and COLUMNS[section] == "Class":
            return self.samples.noun.capitalize()
        return COLUMNS[section] if wanted else None

    def data(self, index: QModelIndex, role: int = 0) -> Any:
        samples = self.samples
        if role != Qt.ItemDataRole.DisplayRole or samples is None:
            return None
        sample = int(self.order[index.row()])
        score = samples.outlier_score[sample]
        return (
            samples.domain_names[samples.domain[sample]],
            str(samples.number[sample]),
            samples.name(sample),
            samples.label_text(samples.truth[sample]),
            samples.label_text(samples.predicted["before"][sample]),
            samples.label_text(samples.predicted["after"][sample]),
            "" if np.isnan(score) else f"{score:.4g}",
            "yes" if samples.is_outlier[sample] else "",
        )[index.column()]


def _sort_key(samples: Samples, column: int) -> np.ndarray:
    if COLUMNS[column] == "Name":
        return np.unique([samples.name(index) for index in range(len(samples))], return_inverse=True)[1]
    before, after = samples.predicted.values()
    keys = (samples.domain, samples.row, samples.row, samples.truth, before, after, samples.outlier_score)
    return (*keys, samples.is_outlier)[column].astype(float)


class SampleTable(QTableView):
    """Rows that were selected elsewhere move to the top."""

    def __init__(self, selection: Selection, *, outliers_only: bool = False) -> None:
        super().__init__()
        self._selection, self._outliers_only = selection, outliers_only
        self._samples: Samples | None = None
        self._arranging = False
        self.rows = SampleModel()
        self.setModel(self.rows)
        self.setAccessibleName("Outlier scores" if outliers_only else "Samples")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        header, side = self.horizontalHeader(), self.verticalHeader()
        assert header is not None and side is not None
        self._header = header
        side.hide()
        side.setDefaultSectionSize(self.fontMetrics().height() + 5)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionsClickable(True)
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        for column, title in enumerate(COLUMNS):
            if title in ("Row", "Outlier"):
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
                header.resizeSection(column, self.fontMetrics().horizontalAdvance("Outlier") + 30)
            self.setColumnHidden(column, outliers_only and title.startswith("Predicted"))
        if outliers_only:
            header.setSortIndicator(COLUMNS.index("Outlier score"), Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(self._arrange)
        selection.changed.connect(lambda by: by is self or self._arrange())

    def show_samples(self, samples: Samples | None) -> None:
        self._samples = samples
        self._arrange()

    def showEvent(self, a0: Any) -> None:
        super().showEvent(a0)
        self._arrange()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        model = self.selectionModel()
        if not self._arranging and self._samples is not None and model is not None:
            mask, spans = np.zeros(len(self._samples), bool), model.selection()
            for span in (spans[index] for index in range(len(spans))):
                mask[self.rows.order[span.top() : span.bottom() + 1]] = True
            self._selection.select(mask, self)

    def _arrange(self) -> None:
        samples, mask, model = self._samples, self._selection.mask, self.selectionModel()
        assert model is not None
        self._arranging = True
        if samples is None or not self.isVisible():
            self.rows.arrange(None, np.empty(0, int))
        else:
            key = _sort_key(samples, self._header.sortIndicatorSection())
            falling = self._header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            order = np.argsort(-key if falling else key, kind="stable")
            order = order[~samples.in_target[order]] if self._outliers_only else order
            on_top = order[:0] if mask is None else order[mask[order]]
            self.rows.arrange(
                samples, order if mask is None else np.concatenate([on_top, order[~mask[order]]])
            )
            if len(on_top):
                block = QItemSelection(
                    self.rows.index(0, 0), self.rows.index(len(on_top) - 1, len(COLUMNS) - 1)
                )
                model.select(block, QItemSelectionModel.SelectionFlag.Select)
                self.scrollToTop()
        self._arranging = False

"""The target's class mix as a row of bars to drag."""

from functools import partial

import numpy as np
from PyQt6.QtCore import QRectF, QSignalBlocker, QSize, Qt
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PyQt6.QtWidgets import QAbstractSlider, QFrame, QScrollArea, QWidget

from ....solvers._core import counted
from ....solvers._models import factors_for, normalised
from ....solvers._pipeline import Result, source_shares
from ....solvers._views import category_colour
from ..._look import stack
from ..._session import Session
from ..._text import rich

_TRACK, _SAMPLE = 56, 2000


class ShareBar(QAbstractSlider):
    """In percent. A line across it marks the sources' share."""

    def __init__(self, name: str, colour: str, in_sources: float) -> None:
        super().__init__()
        self.name, self.rows, self._colour, self._in_sources = name, 0, QColor(colour), in_sources
        self.full = 100
        """The share at the track's top."""
        self.setRange(0, 100)
        self.setPageStep(5)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeVerCursor)
        self.setAccessibleName(f"Share of {name}")
        self.setToolTip(
            rich(f"{name} is {in_sources:.0%} of the sources. Drag to its share here; 0% rules it out.")
        )
        self.setMaximumWidth(220)

    def minimumSizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance("00,000 rows"), _TRACK + 2 * self.fontMetrics().height() + 4
        )

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def mousePressEvent(self, a0: QMouseEvent | None) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(a0)

    def mouseMoveEvent(self, a0: QMouseEvent | None) -> None:
        if a0 is not None and self.isSliderDown():
            self.setValue(round(self.full * (1 - a0.position().y() / _TRACK)))

    def mouseReleaseEvent(self, a0: QMouseEvent | None) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, e: QWheelEvent | None) -> None:
        if e is not None:  # it scrolls the row
            e.ignore()

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        painter, palette, metrics = QPainter(self), self.palette(), self.fontMetrics()
        track, centred = QRectF(0.5, 0.5, self.width() - 1, _TRACK), Qt.AlignmentFlag.AlignCenter
        painter.fillRect(track, palette.alternateBase())
        painter.fillRect(track.adjusted(0, _TRACK * max(1 - self.value() / self.full, 0), 0, 0), self._colour)
        painter.setPen(palette.highlight().color() if self.hasFocus() else palette.midlight().color())
        painter.drawRect(track)
        painter.setPen(palette.text().color())
        mark = round(_TRACK * (1 - 100 * self._in_sources / self.full))
        painter.drawLine(0, mark, self.width(), mark)
        share, line = f" {self.value()}%", QRectF(0, _TRACK + 3, self.width(), metrics.height())
        room = self.width() - metrics.horizontalAdvance(share)
        painter.drawText(
            line, centred, metrics.elidedText(self.name, Qt.TextElideMode.ElideRight, room) + share
        )
        painter.setPen(palette.placeholderText().color())
        painter.drawText(line.translated(0, metrics.height()), centred, counted(self.rows, "row"))


class MixBars(QScrollArea):
    """As one is dragged the others make room, and each says how many rows it would be predicted for."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._result: Result | None = None
        self._shares = np.empty(0)
        self._classes: object = None
        self.bars: list[ShareBar] = []
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidgetResizable(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_result(self, result: Result) -> None:
        if result is self._result or any(bar.isSliderDown() for bar in self.bars):
            return
        self._result, predictions = result, result.pair()[1]
        codes, told = predictions.columns, result.prepared.problem._shares
        classes = [(predictions.classes.names[code], category_colour(code)) for code in codes]
        in_sources = source_shares(result.prepared)[codes]
        if (classes, in_sources.tolist()) != self._classes:
            self._classes = classes, in_sources.tolist()
            self._build([ShareBar(*own, share) for own, share in zip(classes, in_sources, strict=True)])
        counts = (predictions.values[:, None] == codes).sum(0)
        found = (
            counts / counts.sum() if predictions.probabilities is None else predictions.probabilities.mean(0)
        )
        self._shares = found if told is None else np.where(np.isnan(told[codes]), found, told[codes])
        for bar in self.bars:
            bar.full = int(np.clip(150 * max(self._shares.max(), in_sources.max()), 10, 100))
        self._draw(counts)

    def tell(self) -> None:
        """Make the shares that are shown the document's."""
        if self._result is not None:
            predictions = self._result.pair()[1]
            names = map(str, predictions.classes.values[predictions.columns].tolist())
            shares = dict(zip(names, self._shares.round(4).tolist(), strict=True))
            self._session.edit(self._session.document.with_settings(shares=shares))

    def _build(self, bars: list[ShareBar]) -> None:
        self.bars, row = bars, QWidget()
        row.setLayout(layout := stack(*bars, across=True, gap=6))
        for at, bar in enumerate(bars):
            layout.setStretch(at, 100)
            bar.valueChanged.connect(partial(self._move, at))
            bar.sliderReleased.connect(self.tell)
        layout.addStretch(1)
        self.setWidget(row)
        row.setAutoFillBackground(False)
        scroll, viewport = self.horizontalScrollBar(), self.viewport()
        assert scroll is not None and viewport is not None
        viewport.setBackgroundRole(self.palette().ColorRole.Base)
        self.setFixedHeight(row.sizeHint().height() + (scroll.sizeHint().height() if len(bars) > 6 else 0))

    def _move(self, moved: int, percent: int) -> None:
        assert self._result is not None
        others = np.where(np.arange(len(self.bars)) == moved, 0, self._shares)
        others = others if others.any() else np.arange(len(self.bars)) != moved
        self._shares = others / others.sum() * (1 - percent / 100)
        self._shares[moved] = percent / 100
        predictions = self._result.pair()[1]
        counts = len(predictions.values) * self._shares
        if predictions.probabilities is not None:
            odds = normalised(predictions.probabilities)
            factors = factors_for(odds[:: len(odds) // _SAMPLE + 1], self._shares)
            counts = np.bincount((odds * factors).argmax(1), minlength=len(self.bars))
        self._draw(counts)
        if not self.bars[moved].isSliderDown():
            self.tell()

    def _draw(self, counts: np.ndarray) -> None:
        for bar, share, rows in zip(self.bars, self._shares, counts, strict=True):
            bar.rows = round(rows)
            with QSignalBlocker(bar):
                bar.setValue(round(100 * share))
            bar.update()

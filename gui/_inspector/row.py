"""One row, laid out."""

from collections.abc import Sequence

import numpy as np
from PyQt6.QtCore import QEvent, QRect, Qt
from PyQt6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPalette
from PyQt6.QtWidgets import QBoxLayout, QWidget

from ...solvers._views import Relatives, RowFacts, Samples, row_title
from .._look import TonedLabel, stack, styled
from .._media.thumbnails import pixmap_of
from .._media.view import MediaView
from .._plots.chart_view import ChartView
from .._qt import signal
from .._text import ElidedLabel, rich


class Pairs(QWidget):
    """Names at the left and their values at the right. It paints them, as there may be hundreds."""

    def __init__(self) -> None:
        super().__init__()
        self.pairs: Sequence[tuple[str, str]] = ()

    def show_pairs(self, pairs: Sequence[tuple[str, str]]) -> None:
        self.pairs = pairs
        self.setFixedHeight(len(pairs) * self._line())
        self.update()

    def event(self, a0: QEvent | None) -> bool:
        if isinstance(a0, QHelpEvent) and (row := a0.y() // self._line()) < len(self.pairs):
            self.setToolTip(rich(": ".join(self.pairs[row])))
        return super().event(a0)

    def _line(self) -> int:
        return self.fontMetrics().height() + 3

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        painter, metrics, middle = QPainter(self), self.fontMetrics(), Qt.TextElideMode.ElideMiddle
        for row, (name, value) in enumerate(self.pairs):
            area = QRect(0, row * self._line(), self.width(), self._line())
            if a0 is not None and area.intersects(a0.rect()):
                room = max(self.width() // 2, self.width() - metrics.horizontalAdvance(name) - 10)
                value = metrics.elidedText(" ".join(value.split()), middle, room)
                painter.setPen(self.palette().color(QPalette.ColorRole.Text))
                painter.drawText(area, int(Qt.AlignmentFlag.AlignRight), value)
                painter.setPen(self.palette().color(QPalette.ColorRole.PlaceholderText))
                painter.drawText(
                    area,
                    0,
                    metrics.elidedText(name, middle, self.width() - metrics.horizontalAdvance(value) - 8),
                )


class PictureStrip(QWidget):
    """A few square pictures side by side, each over its title."""

    def __init__(self) -> None:
        super().__init__()
        self.pictures: Sequence[tuple[str, np.ndarray]] = ()
        styled(self, scale=0.8).setFixedHeight(7 * self.fontMetrics().height())

    def show_pictures(self, pictures: Sequence[tuple[str, np.ndarray]]) -> None:
        self.pictures = pictures
        self.setAccessibleName(", ".join(title for title, _ in pictures))
        self.setVisible(bool(pictures))
        self.update()

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        painter, line = QPainter(self), self.fontMetrics().height()
        width = self.width() // max(1, len(self.pictures))
        for place, (title, rgb) in enumerate(self.pictures):
            pixmap = pixmap_of(rgb).scaled(
                width - 4, self.height() - line - 2, Qt.AspectRatioMode.KeepAspectRatio
            )
            painter.drawPixmap(place * width + (width - pixmap.width()) // 2, 0, pixmap)
            painter.drawText(
                QRect(place * width, pixmap.height() + 2, width, line),
                int(Qt.AlignmentFlag.AlignHCenter),
                title,
            )


class Relative(QWidget):
    """Another row in brief: its picture over its class, or else its class and its name or prose in a line."""

    clicked = signal()

    def __init__(self) -> None:
        super().__init__()
        self.media = MediaView(side=64, most_lines=3)
        self.brief = styled(ElidedLabel(), muted=True, scale=0.85)
        self.label, self.name = ElidedLabel(), styled(ElidedLabel(), muted=True)
        self.name.cut = Qt.TextElideMode.ElideLeft  # its end tells it from the others
        self.name.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(
            stack(self.media, self.brief, stack(self.label, self.name, across=True, grow=1, gap=8), gap=1)
        )
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.media.clicked.connect(self.clicked)

    def show_sample(self, samples: Samples, index: int) -> None:
        media = samples.media(index)
        self.media.show_row(media, int(samples.row[index]))
        self.label.setText(samples.label_text(samples.truth[index]) or "unlabelled")
        self.name.setText(row_title(samples, index))
        self.brief.setText(self.label.text())
        is_picture = media is not None and media.kind == "image"
        self.brief.setAlignment(Qt.AlignmentFlag.AlignHCenter if is_picture else Qt.AlignmentFlag.AlignLeft)
        self.brief.setVisible(media is not None)
        for widget in (self.label, self.name):
            widget.setVisible(media is None)
        self.setToolTip(rich(row_title(samples, index)))

    def mousePressEvent(self, a0: QMouseEvent | None) -> None:
        self.clicked.emit()


class RelativesView(QWidget):
    chosen = signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.title, self.outcome, self.about = (
            ElidedLabel(bold=True),
            TonedLabel(),
            styled(ElidedLabel(), muted=True),
        )
        self.outcome.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.rows = [Relative() for _ in range(3)]
        self._indices: Sequence[int] = ()
        self._rows = stack(gap=3)
        for place, row in enumerate(self.rows):
            self._rows.addWidget(row, 1)
            row.clicked.connect(lambda place=place: self.chosen.emit(self._indices[place]))
        self.setLayout(
            stack(stack(self.title, self.outcome, across=True, grow=1), self.about, self._rows, gap=2)
        )

    def show_relatives(self, samples: Samples, relatives: Relatives) -> None:
        self._indices = relatives.indices
        self.title.setText(relatives.title)
        self.outcome.show_text(relatives.outcome, relatives.tone)
        self.about.setText(relatives.about)
        media = samples.media(relatives.indices[0])
        pictures = media is not None and media.kind == "image"
        self._rows.setDirection(
            QBoxLayout.Direction.LeftToRight if pictures else QBoxLayout.Direction.TopToBottom
        )
        for place, row in enumerate(self.rows):
            row.setVisible(place < len(relatives.indices))
            if place < len(relatives.indices):
                row.show_sample(samples, relatives.indices[place])


class RowView(QWidget):
    chosen = signal(int)
    """Another sample that was clicked."""

    def __init__(self) -> None:
        super().__init__()
        self.media, self.pictures = MediaView(side=170), PictureStrip()
        self.curve: ChartView | None = None
        """It is made when a spectrum is first opened."""
        self.facts, self.errors, self.values = Pairs(), Pairs(), Pairs()
        self.relatives = [RelativesView() for _ in range(3)]
        self._error_title = ElidedLabel("What could not be rebuilt (E)", bold=True)
        self._value_title, self._value_note = (
            ElidedLabel("Values as loaded", bold=True),
            styled(ElidedLabel(), muted=True),
        )
        errors, values = (
            stack(self._error_title, self.errors),
            stack(self._value_title, self._value_note, self.values, gap=2),
        )
        column = self._column = stack(
            self.media, self.pictures, self.facts, *self.relatives, errors, values, gap=12
        )
        column.addStretch(1)
        self.setLayout(column)
        self.setContentsMargins(0, 0, 5, 0)
        for view in self.relatives:
            view.chosen.connect(self.chosen)

    def show_row(self, samples: Samples, index: int, facts: RowFacts) -> None:
        domain = samples.domains[samples.domain[index]]
        self.media.show_row(domain.provenance.media, int(samples.row[index]))
        self.pictures.show_pictures(facts.pictures)
        if facts.curve is not None:
            if self.curve is None:
                self.curve = ChartView()
                self.curve.setFixedHeight(14 * self.fontMetrics().height())
                self._column.insertWidget(0, self.curve)
            self.curve.show_chart(facts.curve)
        if self.curve is not None:
            self.curve.setVisible(facts.curve is not None)
        for place, view in enumerate(self.relatives):
            view.setVisible(place < len(facts.relatives))
            if place < len(facts.relatives):
                view.show_relatives(samples, facts.relatives[place])
        self.facts.show_pairs(facts.facts)
        self.errors.show_pairs(facts.errors)
        self._error_title.setVisible(bool(facts.errors))
        self.values.show_pairs(facts.values)
        self._value_title.setVisible(bool(facts.values))
        self._value_note.setText(facts.values_note)
        self._value_note.setVisible(bool(facts.values_note))

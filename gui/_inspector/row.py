"""One row, laid out."""

from collections.abc import Sequence

from PyQt6.QtCore import QEvent, QRect, Qt
from PyQt6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPalette
from PyQt6.QtWidgets import QBoxLayout, QWidget

from ...solvers._views import Relatives, RowFacts, Samples, row_title
from .._look import TonedLabel, stack, styled
from .._media.view import MediaView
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


class Relative(QWidget):
    """Another row in brief: its picture over its class, or else its class and its name or prose in a line."""

    clicked = signal()

    def __init__(self) -> None:
        super().__init__()
        self.media = MediaView(side=64, most_lines=3)
        self.brief = styled(ElidedLabel(), muted=True, scale=0.85)
        self.label, self.name = ElidedLabel(), styled(ElidedLabel(), muted=True)
        self.name.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(
            stack(self.media, self.brief, stack(self.label, self.name, across=True, grow=1, gap=8), gap=1)
        )
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.media.clicked.connect(self.clicked)

    def show_sample(self, samples: Samples, index: int) -> None:
        media = samples.domains[samples.domain[index]].provenance.media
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
        media = samples.domains[samples.domain[relatives.indices[0]]].provenance.media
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
        self.media = MediaView(side=170)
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
        column = stack(self.media, self.facts, *self.relatives, errors, values, gap=12)
        column.addStretch(1)
        self.setLayout(column)
        self.setContentsMargins(0, 0, 5, 0)
        for view in self.relatives:
            view.chosen.connect(self.chosen)

    def show_row(self, samples: Samples, index: int, facts: RowFacts) -> None:
        domain = samples.domains[samples.domain[index]]
        self.media.show_row(domain.provenance.media, int(samples.row[index]))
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

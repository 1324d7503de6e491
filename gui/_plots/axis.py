"""An axis whose labels never overprint each other, whether they are numbers or names."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtGui import QFontMetrics

from ...solvers._views import short_names, short_number
from .._text import rich

_SLANT = 45
_SINE = 0.71


class Axis(pg.AxisItem):
    _title = ("", "")
    _title_shown: str | None = None

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=1, tickLength=4)
        self.allowed: tuple[float, float] = (-np.inf, np.inf)
        """Ticks outside this would name impossible values, such as a count below zero."""
        self.whole = False
        self._names: Sequence[str] = ()
        self._slanted = False
        if side == "bottom":
            self.name_places((), 0, 0)

    def set_title(self, text: str, colour: str) -> None:
        self._title, self._title_shown = (text, colour), None
        self.resizeEvent()

    def resizeEvent(self, ev: Any = None) -> None:
        """The title is cut to the axis's length, and centred."""
        text, colour = self._title
        length = self.height() + 16 if self.orientation == "left" else self.width() + 20
        shown = QFontMetrics(self.font()).elidedText(text, Qt.TextElideMode.ElideMiddle, int(length))
        if text and shown != self._title_shown:
            self._title_shown = shown
            self.setLabel(rich(shown), color=colour)
        super().resizeEvent(ev)

    def name_places(self, names: Sequence[str], length: int, depth: int) -> None:
        """Names for 0, 1, 2... in place of numbers, for an axis of ``length`` pixels and at most
        ``depth``.
        """
        metrics, upright = QFontMetrics(self.font()), self.orientation == "left"
        names = short_names(names)
        widest = max(map(metrics.horizontalAdvance, names), default=0)
        is_crowded = (widest + 8) * len(names) > length and widest > 2 * metrics.height()
        # Names with blanks between them mark a scale, such as months, of which more may be left out.
        self._slanted = not upright and is_crowded and all(names)
        room = min(widest, depth if upright else int(depth / _SINE)) if upright or self._slanted else widest
        self._names = [metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room + 2) for name in names]
        self.setStyle(hideOverlappingLabels=not (names or upright))
        self.setTicks([[(place, name) for place, name in enumerate(self._names) if name]] if names else None)
        if upright:
            self.setWidth(room + metrics.height() + 16 if names else None)
        else:
            self.setHeight(int(_SINE * room) * self._slanted + 2 * metrics.height() + 8)

    def setRange(self, mn: float, mx: float) -> None:
        if [mn, mx] != getattr(self, "range", None):  # or it would lay the same ticks out again
            super().setRange(mn, mx)

    def tickValues(self, minVal: float, maxVal: float, size: float) -> Any:
        levels = super().tickValues(minVal, maxVal, size)
        if self.logMode:
            return levels
        low, high = self.allowed

        def possible(value: float) -> bool:
            return low - 1e-12 <= value <= high + 1e-12 and (
                not self.whole or abs(value - round(value)) < 1e-9
            )

        return [(spacing, list(filter(possible, values))) for spacing, values in levels]

    def tickStrings(self, values: Any, scale: float, spacing: float) -> Any:
        if self.logMode or (spacing < 1e3 and not self.whole):
            return super().tickStrings(values, scale, spacing)
        return [short_number(value) for value in values]

    def logTickValues(self, minVal: float, maxVal: float, size: float, stdTicks: Any) -> Any:
        """pyqtgraph labels all nine steps of a decade, which overlap on a short axis."""
        decades = np.arange(np.floor(minVal), np.ceil(maxVal) + 1)
        room = size / max(maxVal - minVal, 1e-9)
        if room > 500:
            return stdTicks
        if room > 70:
            return [(1, (decades[:, None] + np.log10([1, 2, 5])).ravel().tolist())]
        step = np.ceil((42 if self.orientation == "bottom" else 20) / max(room, 1e-9))
        return [(step, decades[decades % step == 0].tolist())]

    def logTickStrings(self, values: Any, scale: float, spacing: float) -> Any:
        """pyqtgraph writes 20 as 2·10¹."""
        powers = super().logTickStrings(values, scale, spacing)
        return [
            f"{10**value:.4g}" if -2.1 <= value < 4 else text
            for value, text in zip(values, powers, strict=True)
        ]

    def generateDrawSpecs(self, p: Any) -> Any:
        """A label that would touch an earlier one is left out; zooming in brings it back."""
        specs = super().generateDrawSpecs(p)
        if specs is None:
            return None
        line, ticks, labels = specs
        kept, taken, height = [], [], p.fontMetrics().height()
        for area, flags, text in labels:
            middle = area.center().y() if self.orientation == "left" else area.center().x()
            half = (
                0.45 * height
                if self.orientation == "left"
                else 0.65 * height
                if self._slanted
                else area.width() / 2 + 2
            )
            if all(abs(middle - other) >= half + own for other, own in taken):
                taken.append((middle, half))
                kept.append((area, flags, text))
        return line, [] if self._names else ticks, kept

    def drawPicture(self, p: Any, axisSpec: Any, tickSpecs: Any, textSpecs: Any) -> None:
        super().drawPicture(p, axisSpec, tickSpecs, [] if self._slanted else textSpecs)
        for area, _, text in textSpecs if self._slanted else ():
            p.save()
            p.setClipping(False)
            p.translate(area.center().x(), area.top() + 2)
            p.rotate(-_SLANT)
            p.drawText(QPointF(-p.fontMetrics().horizontalAdvance(text), p.fontMetrics().ascent() / 2), text)
            p.restore()

"""Names in an exported scatter plot. Their room is known only once the figure has been laid out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.transforms import Bbox, IdentityTransform

from .._core import Landmark
from .lettering import as_text, letters_wide, short_names, wrapped
from .palette import category_colour

_FEW, _LINE = 12, 16
_LETTER_SHARE = 0.055
"""A letter's usual height, over the span of the named places."""
_NUDGES = (0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2, -2, 3, -3)
"""Up or down, in the name's own heights."""


class NameLabels(Artist):
    """Each stays within the plot, and steps aside from the earlier ones. One that cannot is left out."""

    def __init__(self, axes: Axes, marks: Sequence[Landmark]) -> None:
        super().__init__()
        self._plot, self._marks, self._are_few = axes, marks, len(marks) <= _FEW
        self._names = short_names([mark.text for mark in marks], 48 if self._are_few else 10)
        self.set_in_layout(False)
        self.set_zorder(3)

    def reach(self) -> np.ndarray:
        """About how far the names extend, so that the plot can keep them clear of its points."""
        places = np.array([(mark.x, mark.y) for mark in self._marks])
        if not self._are_few:
            return places
        texts = [wrapped(name, _LINE).splitlines() or [""] for name in self._names]
        lines = np.array([(0.5 * max(map(letters_wide, text)), 1.2 * len(text)) for text in texts])
        toward = np.array([(0, 0) if mark.backed else mark.toward for mark in self._marks])
        height = _LETTER_SHARE * np.ptp(places, axis=0).max()
        return places + np.clip(1.4 * toward, -1, 1) * lines * height

    def draw(self, renderer: Any) -> None:
        room, taken = self._plot.get_window_extent(renderer), []
        for mark, name in zip(self._marks, self._names, strict=True):
            at = self._plot.transData.transform((mark.x, mark.y))
            if not room.contains(*at):
                continue
            text = self._text(mark, name)
            size = np.add(text.get_window_extent(renderer).size, 2)
            wanted = at + np.clip(np.multiply(mark.toward, 1.4), -1, 1) * size / 2
            for nudge in _NUDGES if self._are_few and not mark.backed else (0,):
                centre = np.clip(wanted + size * (0, nudge), room.min + size / 2, room.max - size / 2)
                box = Bbox([centre - size / 2, centre + size / 2])
                if (size <= room.size).all() and not box.count_overlaps(taken):
                    taken.append(box)
                    text.set_position(tuple(centre))
                    text.draw(renderer)
                    break

    def _text(self, mark: Landmark, name: str) -> Text:
        text = Text(
            text=as_text(wrapped(name, _LINE)),
            color=category_colour(mark.colour),
            fontweight="bold" if self._are_few else None,
            fontsize="small" if self._are_few else "xx-small",
            ha="center",
            va="center",
            transform=IdentityTransform(),
            bbox={"fc": "white", "alpha": 0.85, "lw": 0, "pad": 1} if mark.backed else None,
        )
        text.set_figure(self._plot.figure)
        return text

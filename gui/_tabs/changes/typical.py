"""The pictures or passages that are most typical of each side."""

from PyQt6.QtCore import QSize
from PyQt6.QtWidgets import QFrame, QWidget

from ....solvers._core import listed
from ....solvers._views import Changes
from ..._look import GAP, stack
from ..._media.samples import SampleGallery
from ..._qt import signal
from ..._text import ElidedLabel


class TypicalRows(QWidget):
    opened = signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.titles = [ElidedLabel(bold=True) for _ in range(2)]
        self.galleries = [SampleGallery(picture=QSize(76, 64)) for _ in range(2)]
        self.setLayout(row := stack(across=True, gap=2 * GAP))
        self.setContentsMargins(6, 2, 0, 0)
        for title, gallery in zip(self.titles, self.galleries, strict=True):
            gallery.setFrameShape(QFrame.Shape.NoFrame)
            gallery.opened.connect(self.opened)
            row.addLayout(stack(title, gallery, grow=1), 1)

    def show_changes(self, changes: Changes) -> None:
        *sources, target = changes.samples.domain_names
        for title, gallery, side, indices in zip(
            self.titles, self.galleries, (listed(sources, 2), target), changes.typical(), strict=True
        ):
            title.setText(f"Most typical of {side}")
            gallery.setAccessibleName(title.text())
            gallery.show_samples(changes.samples, indices)

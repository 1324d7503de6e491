"""The Gallery tab: the pictures or prose of the selection, of the outliers, or of a whole side."""

import numpy as np
from PyQt6.QtWidgets import QComboBox, QFrame, QWidget

from ....solvers._core import UNLABELLED, counted
from ....solvers._views import Samples
from ..._look import stack, styled
from ..._media.samples import SampleGallery
from ..._selection import Selection
from ..._text import ElidedLabel

_CHOICES = {
    "target": "The target",
    "sources": "The sources",
    "wrong": "Wrong after adapting",
    "outliers": "Outliers, highest score first",
    "selection": "The selection",
}


class GalleryPage(QWidget):
    """It follows each selection of several rows, and keeps them while one after another is opened."""

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._samples: Samples | None = None
        self._groups: dict[str, np.ndarray] = {}
        self._wanted = "target"
        self.choice, self.about, self.gallery = (
            QComboBox(),
            styled(ElidedLabel(), muted=True),
            SampleGallery("No rows."),
        )
        self.choice.setAccessibleName("Rows in the gallery")
        self.choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.gallery.setFrameShape(QFrame.Shape.NoFrame)
        self.setLayout(
            stack(stack(self.choice, self.about, across=True, grow=1, gap=8), self.gallery, grow=1, gap=3)
        )
        self.setContentsMargins(4, 4, 0, 0)
        self.choice.activated.connect(self._choose)
        self.gallery.opened.connect(selection.open)
        selection.changed.connect(self._follow)

    def show_samples(self, samples: Samples | None) -> None:
        self._samples, self._groups = samples, {}
        if samples is not None:
            scores, predicted = samples.outlier_score, samples.predicted["after"]
            groups = {
                "target": np.flatnonzero(samples.in_target),
                "sources": np.flatnonzero(~samples.in_target),
                "wrong": np.flatnonzero(
                    samples.tested & (predicted != UNLABELLED) & (predicted != samples.truth)
                ),
                "outliers": np.argsort(-scores, kind="stable")[: np.count_nonzero(~np.isnan(scores))],
            }
            self._groups = {key: indices for key, indices in groups.items() if len(indices)}
            if self._selection.mask is not None and self._selection.count > 1:
                self._groups["selection"] = np.flatnonzero(self._selection.mask)
        self._show()

    def _follow(self) -> None:
        mask = self._selection.mask
        if self._samples is not None and mask is not None and self._selection.count > 1:
            self._groups["selection"], self._wanted = np.flatnonzero(mask), "selection"
            self._show()
        elif mask is None and self._groups.pop("selection", None) is not None:
            self._show()

    def _choose(self) -> None:
        self._wanted = self.choice.currentData()
        self._show()

    def _show(self) -> None:
        shown = self._wanted if self._wanted in self._groups else "target"
        self.choice.clear()
        for key in self._groups:
            self.choice.addItem(_CHOICES[key], key)
        self.choice.setCurrentIndex(self.choice.findData(shown))
        indices = self._groups.get(shown, np.empty(0, int))
        self.gallery.show_samples(self._samples, indices)
        about = "Each has its class, and after an arrow any other that was predicted."
        if shown == "outliers" and self._samples is not None:
            flagged = self._samples.is_outlier.sum()
            about = f"Those that fit the target least come first; the threshold flags {flagged:,}."
        self.about.setText(f"{counted(len(indices), 'row')}. {about}")

"""The selected samples, which the plots, the tables and the confusion matrix share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PyQt6.QtCore import QObject

from ..solvers._project import Document
from ..solvers._views import Samples
from ._qt import Owned, signal


class Selection(Owned):
    changed = signal(object)
    """Who made the change."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.mask: np.ndarray | None = None
        self._samples: Samples | None = None

    @property
    def count(self) -> int:
        return 0 if self.mask is None else int(self.mask.sum())

    def select(self, mask: np.ndarray | None, by: object = None) -> None:
        self.mask = mask if mask is not None and mask.any() else None
        self.changed.emit(by)

    def open(self, index: int) -> None:
        """Select one sample alone."""
        if self._samples is not None:
            self.select(np.arange(len(self._samples)) == index)

    def select_among(self, samples: Samples, mask: np.ndarray) -> None:
        """Select the rows that ``mask`` picks of other Samples of the same domains."""
        if self._samples is not None and self._samples.domain_names == samples.domain_names:
            self.select(np.isin(self._samples.keys(), samples.keys()[mask]))

    def among(self, samples: Samples) -> np.ndarray | None:
        if self.mask is None or self._samples is None or self._samples.domain_names != samples.domain_names:
            return None
        return np.isin(samples.keys(), self._samples.keys()[self.mask])

    def carry_over(self, samples: Samples | None) -> None:
        """A selection outlives a new run only when that has the very same rows."""
        old, self._samples = self._samples, samples
        same = old and samples and old.domain_names == samples.domain_names
        if not (
            same and old and samples and np.array_equal([old.domain, old.row], [samples.domain, samples.row])
        ):
            self.mask = None

    def excluded_from(self, document: Document, used: Sequence[int]) -> Document:
        """``document`` without the selected rows. Its run made the samples, from the sources ``used``."""
        if self.mask is None or self._samples is None:
            return document
        slots = list(document.slots)
        for domain, index in enumerate(document.in_use()[at] for at in (*used, -1)):
            rows = self._samples.row[self.mask & (self._samples.domain == domain)]
            slots[index] = slots[index].excluding(
                slots[index].excluded.union(rows.tolist()), self._samples.domains[domain]
            )
        return replace(document, slots=tuple(slots))

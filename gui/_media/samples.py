"""A run's samples as tiles."""

import numpy as np
from PyQt6.QtCore import QSize

from ...solvers._core import Media, shown_media
from ...solvers._views import Samples
from .._qt import signal
from .gallery import Gallery
from .tiles import Tile, TileOf

_NOTHING = Media.of("image", [""])


def has_media(samples: Samples | None) -> bool:
    return samples is not None and any(
        shown_media(domain, samples.domains) is not None for domain in samples.domains
    )


def sample_tile(samples: Samples, index: int) -> Tile:
    """Captioned with its class, and with the prediction where that is another."""
    media = samples.media(index)
    true, predicted = (
        samples.label_text(codes[index]) for codes in (samples.truth, samples.predicted["after"])
    )
    caption = f"{true} → {predicted}".strip() if predicted not in ("", true) else true or "unlabelled"
    return Tile(_NOTHING, 0, caption) if media is None else Tile(media, int(samples.row[index]), caption)


def sample_tiles(samples: Samples | None) -> TileOf | None:
    """For a plot of ``samples``. None where they are only numbers."""
    if samples is None or not has_media(samples):
        return None
    return lambda index: sample_tile(samples, index) if index < len(samples) else None


class SampleGallery(Gallery):
    opened = signal(int)
    """The sample whose tile was chosen."""

    def __init__(self, empty_text: str = "", **look: QSize) -> None:
        super().__init__(empty_text, **look)
        self.indices = np.empty(0, int)
        self.chosen.connect(lambda entry: self.opened.emit(int(self.indices[entry])))

    def show_samples(self, samples: Samples | None, indices: np.ndarray) -> None:
        if not np.array_equal(indices, self.indices):
            self.clearSelection()
            self.scrollToTop()
        self.indices = indices
        tile_of = sample_tiles(samples)
        self.show_tiles(len(indices), lambda entry: tile_of(int(indices[entry])) if tile_of else None)

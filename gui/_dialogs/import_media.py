"""The import preview's part for pictures and prose: the encoders on offer, and a sample of the rows."""

from collections.abc import Sequence

import numpy as np

from ...solvers._core import Domain, labelled, shown_media
from ...solvers._encoders import Offer
from .._media.gallery import Gallery
from .._media.tiles import Tile

_SAMPLED = 60


def about_encoder(offer: Offer) -> str:
    download = (
        f"a download of {offer.download_bytes / 1e6:.0f} MB, once" if offer.download_bytes else "no download"
    )
    return f"{offer.summary} It needs {download}."


def show_sample(gallery: Gallery, domains: Sequence[Domain]) -> None:
    """Rows from all over each domain, captioned as they were understood."""
    tiles = []
    for domain in domains:
        if (media := shown_media(domain, domains)) is None:
            continue
        for row in np.unique(
            np.linspace(0, len(media) - 1, _SAMPLED // len(domains) + 1).astype(int)
        ).tolist():
            label = "no label" if not labelled(domain)[row] else str(domain.y[row])
            tiles.append(Tile(media, row, label if len(domains) == 1 else f"{domain.name}/{label}"))
    gallery.show_tiles(len(tiles), tiles.__getitem__)

"""Rows that are pictures: recognising them, and showing them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from .domain import Domain
from .media import Media

_SAMPLE = 200
_FEWEST_ROWS = 8
_SIDES = range(8, 513)
_ALIKE_IN_SQUARE, _ALIKE_OTHERWISE = 0.25, 0.7
"""The least correlation of neighbouring pixels. Any table is a rectangle of some kind, so that needs more."""
_DIP = 0.1
"""By which a pixel is less like the one half a line on than the one below it. In a spectrum it is more so."""


@dataclass(frozen=True)
class PixelGrid:
    height: int
    width: int
    channels: int = 1
    by_planes: bool = False
    """All the red values come first, as in CIFAR, and not a pixel's three together."""

    def arranged(self, rows: np.ndarray) -> np.ndarray:
        """As (..., height, width, channels)."""
        if self.by_planes:
            return np.moveaxis(rows.reshape(*rows.shape[:-1], self.channels, self.height, self.width), -3, -1)
        return rows.reshape(*rows.shape[:-1], self.height, self.width, self.channels)

    def picture(self, row: np.ndarray) -> np.ndarray:
        """RGB bytes, from black at its lowest values to white at its highest."""
        low, high = np.percentile(row, [1, 99])
        low, high = (low, high) if high > low else (row.min(), row.max())
        shades = 255 * ((row - low) / ((high - low) or 1)).clip(0, 1)
        return self.arranged(shades.astype(np.uint8)).repeat(3 // self.channels, -1)


_found: WeakKeyDictionary[Domain, PixelGrid | None] = WeakKeyDictionary()


def pixel_grid(domain: Domain, beside: Sequence[Domain] = ()) -> PixelGrid | None:
    """As it was stated, or as the rows show it. Noise can hide it, so a domain ``beside`` it may tell."""
    if domain.provenance.image_shape is False:
        return None
    for each in (domain, *beside):
        if each.X.shape[1] == domain.X.shape[1]:
            if each not in _found:
                _found[each] = _recognised(each)
            if _found[each] is not None:
                return _found[each]
    return None


def _recognised(domain: Domain) -> PixelGrid | None:
    stated, (rows, size) = domain.provenance.image_shape, domain.X.shape
    if stated is False or not (stated or (rows >= _FEWEST_ROWS and _may_be_pixels(domain))):
        return None
    grids = [
        PixelGrid(size // channels // width, width, channels, by_planes)
        for channels, by_planes in ((1, False), (3, False), (3, True))
        for width in (stated[1:] if stated else _SIDES)
        if size % (channels * width) == 0
    ]
    if stated:
        grids = [grid for grid in grids if grid.height == stated[0]]
    else:
        grids = [grid for grid in grids if grid.height in _SIDES and 0.5 <= grid.height / grid.width <= 2]
    if not grids:
        return None
    X = _dense(domain.X[:: 1 + rows // _SAMPLE])
    z = (X - X.mean(0)) / np.where(X.std(0) > 0, X.std(0), 1)
    if not stated:  # a tall grey picture is otherwise as good as three colour planes, one above the other
        grids = [grid for grid in grids if grid.channels == 1 or _has_alike_channels(grid.arranged(z))]
    likeness = {grid: _likeness(grid.arranged(z)) for grid in grids}
    fitting = [grid for grid in grids if stated or _is_picture(grid, *likeness[grid])]
    return max(fitting, key=lambda grid: (sum(likeness[grid][:2]), grid.channels), default=None)


def _may_be_pixels(domain: Domain) -> bool:
    """Columns with names of their own, such as sensors have, are none."""
    stems = {
        re.sub(r"\d+", "", str(name))
        for name in (() if domain.feature_names is None else domain.feature_names)
    }
    return domain.provenance.encoding is None and len(stems) <= 3


def _mean_product(first: np.ndarray, second: np.ndarray) -> float:
    """Blank margins do not count."""
    products = (first * second).mean(0)
    return float(products.sum() / max(1, np.count_nonzero(products)))


def _has_alike_channels(z: np.ndarray) -> bool:
    return _mean_product(z[..., 1:], z[..., :-1]) > _ALIKE_IN_SQUARE


def _likeness(z: np.ndarray) -> tuple[float, float, float]:
    """Of a pixel to the next, to the one below, and to the one half a line on."""
    half = max(1, z.shape[2] // 2)
    return (
        _mean_product(z[:, :, 1:], z[:, :, :-1]),
        _mean_product(z[:, 1:], z[:, :-1]),
        _mean_product(z[:, :, half:], z[:, :, :-half]),
    )


def _is_picture(grid: PixelGrid, across: float, down: float, afar: float) -> bool:
    least = _ALIKE_IN_SQUARE if grid.height == grid.width else _ALIKE_OTHERWISE
    return min(across, down) > max(least, afar + _DIP)


def _dense(X: Any) -> np.ndarray:
    return np.nan_to_num((X.toarray() if sparse.issparse(X) else X).astype(float))


@dataclass(frozen=True, eq=False)
class _Pixels(Media):
    """Its items number the rows from 1."""

    X: Any = None
    grid: PixelGrid = PixelGrid(1, 1)
    token: object = field(default_factory=object)

    def key(self, row: int) -> object:
        return self.token, row

    def text(self, row: int) -> str:
        return ""

    def thumbnail(self, row: int, size: int) -> np.ndarray:
        return enlarged(self.grid.picture(_dense(self.X[[row]])[0]), size)


_shown: WeakKeyDictionary[Domain, _Pixels] = WeakKeyDictionary()


def shown_media(domain: Domain, beside: Sequence[Domain] = ()) -> Media | None:
    """Each row's picture or prose, or else its own values where those are pixels."""
    if domain.provenance.media is not None or (grid := pixel_grid(domain, beside)) is None:
        return domain.provenance.media
    if domain not in _shown or _shown[domain].grid != grid:
        _shown[domain] = _Pixels("image", np.arange(1, domain.X.shape[0] + 1), domain.X, grid)
    return _shown[domain]


def enlarged(picture: np.ndarray, size: int) -> np.ndarray:
    """With each pixel a square, so that its longer side is about ``size``."""
    times = max(1, size // max(picture.shape[:2]))
    return picture.repeat(times, 0).repeat(times, 1)

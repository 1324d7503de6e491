"""The colours and marker shapes that the window and exported figures share."""

import colorsys
from functools import lru_cache

import numpy as np

from .._core import Curves, Heatmap, Scatter

# Okabe and Ito's colour-blind-safe set, then those of Paul Tol's that show on white and on near-black.
_CATEGORIES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#999933", "#aa4499", "#6f5fc6", "#a6761d", "#44aa99", "#cc6677"),
)
GREY = "#9a9a9a"
MARKED = "#ff3b30"
SEQUENTIAL = ("#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#fde725")
ALARMING = ("#fdf6f3", "#fbe0d6", "#f4a58a", "#d6452f", "#8f1016")
SCORES = ("#3b6fb6", "#9b7fc0", "#ee7f5a", "#d7191c")
SIGNED_SCORES = ("#2166ac", "#67a9cf", "#c9c3b4", "#ef8a62", "#b2182b")
DIVERGING = ("#2166ac", "#92c5de", "#f7f7f7", "#f4a582", "#b2182b")
_SHAPES = ("circle", "triangle", "square", "diamond", "wedge", "plus", "cross", "star")
_DASHES = ((), (4, 2), (1, 2), (6, 2, 1, 2), (9, 3), (4, 2, 1, 2, 1, 2))
_SCORE_STEPS = 32


def category_colour(index: int) -> str:
    """Beyond the listed ones, hues at the golden angle in three shades."""
    if index < len(_CATEGORIES):
        return GREY if index < 0 else _CATEGORIES[index]
    shade = colorsys.hls_to_rgb(index * 0.381966 % 1, (0.4, 0.5, 0.62)[index % 3], 0.6)
    return "#" + bytes(round(255 * channel) for channel in shade).hex()


def marker_shape(index: int) -> str:
    return _SHAPES[index % len(_SHAPES)]


def line_dashes(chart: Curves, index: int) -> tuple[float, ...]:
    """Lengths of ink and gap in line widths; none for a solid line. Markers or bars need no dashes."""
    lines = [at for at, series in enumerate(chart.series) if series.style == "line" and len(series.x) > 1]
    return _DASHES[lines.index(index) % len(_DASHES)] if index in lines else ()


def rgb(colours: tuple[str, ...] | list[str]) -> np.ndarray:
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], np.uint8).reshape(-1, 3)


def ramp(stops: tuple[str, ...], shares: np.ndarray) -> np.ndarray:
    """The RGB bytes at ``shares``, from 0 to 1, of the way through ``stops``."""
    places = np.linspace(0, 1, len(stops))
    return np.stack([np.interp(shares, places, channel) for channel in rgb(stops).T], -1).astype(np.uint8)


def heat_scale(chart: Heatmap) -> tuple[tuple[str, ...], float, float]:
    """The colour stops, and the values at their two ends."""
    if chart.top is not None:
        return ALARMING if chart.is_alarm else SEQUENTIAL, 0.0, chart.top
    finite = chart.values[np.isfinite(chart.values)]
    if chart.signed:  # a few extreme cells would wash out the rest of a large matrix
        reach = float(np.percentile(np.abs(finite), 99 if finite.size > 400 else 100)) if finite.size else 0
        return DIVERGING, -(reach or 1.0), reach or 1.0
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    return SEQUENTIAL, low, high if high > low else low + 1


def cell_ink(chart: Heatmap) -> np.ndarray:
    """Black or white for each cell, whichever reads on it."""
    stops, low, high = heat_scale(chart)
    brightness = ramp(stops, (np.nan_to_num(chart.values) - low) / (high - low)) @ [0.3, 0.59, 0.11]
    return np.where(brightness > 135, "#000000", "#ffffff")


def score_stops(chart: Scatter) -> tuple[str, ...]:
    return SIGNED_SCORES if chart.signed else SCORES


def point_colours(chart: Scatter) -> tuple[np.ndarray, np.ndarray]:
    """A short table of RGB bytes that ends with grey, and each point's index into it."""
    if chart.colours.dtype.kind != "f":
        table = rgb([*map(category_colour, range(len(chart.colour_names))), GREY])
        return table, np.where(chart.colours < 0, len(table) - 1, chart.colours)
    table = np.vstack([ramp(score_stops(chart), np.linspace(0, 1, _SCORE_STEPS)), rgb([GREY])])
    low, high = chart.colour_range
    steps = np.nan_to_num(
        ((chart.colours - low) / (high - low)).clip(0, 1) * (_SCORE_STEPS - 1), nan=_SCORE_STEPS
    )
    return table, steps.round().astype(int)


@lru_cache(2)
def _mixed(count: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(count)


def drawing_order(chart: Scatter) -> np.ndarray:
    """The visible points, mixed so that no domain hides another; grey ones below and selected ones on top."""
    order = _mixed(len(chart.points))
    layer = (~np.isnan(chart.colours) if chart.colours.dtype.kind == "f" else chart.colours >= 0).astype(
        np.uint8
    )
    if chart.selected is not None:
        layer += 2 * chart.selected.astype(np.uint8)
    if layer.min() != layer.max():
        order = order[np.argsort(layer[order], kind="stable")]
    return order if chart.visible is None else order[chart.visible[order]]

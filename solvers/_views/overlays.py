"""Optional lines under a plot's points: where rows came from, and where they crowd."""

from dataclasses import replace

import numpy as np
from contourpy import contour_generator

from .._core import Landmark, Scatter, Shape
from .lettering import short_names

_MOST_TRAILS = 600
_BINS = 80
_HELD = (0.9, 0.5)
_MOST_GROUPS = 12
_MOST_NAMED_ROWS = 3000


def trails(chart: Scatter, starts: np.ndarray) -> tuple[Shape, ...]:
    """From ``starts`` to the points: of the selected rows if there are any, and of an even sample at most."""
    wanted = (starts != chart.points).any(1)
    for mask in (chart.visible, chart.selected):
        wanted &= True if mask is None else mask
    rows = np.flatnonzero(wanted)
    rows = rows[:: 1 + len(rows) // _MOST_TRAILS]
    colours, lines = _groups(chart)[rows], np.stack([starts[rows], chart.points[rows]], 1)
    opacity = 0.8 if len(rows) < 30 else 0.22
    return tuple(
        Shape(list(lines[colours == colour]), colour, stroke=opacity)
        for colour in np.unique(colours).tolist()
    )


def with_class_names(chart: Scatter) -> Scatter:
    """Each class is named beside its rows, so that colour is not the only cue: in each domain, if few."""
    step, classes = 1 + len(chart.points) // _MOST_NAMED_ROWS, len(chart.colour_names)
    points, colours, markers = chart.points[::step], chart.colours[::step], chart.markers[::step]
    if classes * len(chart.marker_names) > _MOST_GROUPS:
        markers = np.zeros_like(markers)
    marks = []
    for marker in np.unique(markers)[::-1] if classes <= _MOST_GROUPS else ():
        for code, name in enumerate(short_names(chart.colour_names, 32)):
            if len(own := points[(colours == code) & (markers == marker)]):
                x, y = _right_edge(own)
                marks.append(Landmark(name, x, y, code, toward=(1, 0), backed=True))
    return replace(chart, marks=tuple(marks))


def _right_edge(points: np.ndarray) -> list[float]:
    """Of a cloud, whatever a few strays do. A name there hides little of it."""
    edge = points[np.argsort(points[:, 0])[int(0.88 * len(points)) :]]
    return np.median(edge, axis=0).tolist()


def with_contours(chart: Scatter) -> Scatter:
    """The points fade, or they would cover the lines."""
    return replace(chart, shapes=chart.shapes + _contours(chart), opacity=0.22)


def _contours(chart: Scatter) -> tuple[Shape, ...]:
    """For each colour, the lines that hold half and nine tenths of its rows."""
    from scipy.ndimage import gaussian_filter  # slow to import

    shown = slice(None) if chart.visible is None else chart.visible
    points, groups = chart.points[shown], _groups(chart)[shown]
    if not len(points):
        return ()
    low, high = np.percentile(points, [0.2, 99.8], axis=0)
    slack = 0.15 * np.where(high > low, high - low, 1)
    edges = np.linspace(low - slack, high + slack, _BINS + 1).T
    across, up = (edges[:, 1:] + edges[:, :-1]) / 2
    shapes = []
    for group in np.flatnonzero(np.bincount(groups + 1) >= 10) - 1:
        own = points[groups == group]
        counts = np.histogram2d(*own.T, bins=list(edges))[0].T
        width = np.clip(
            own.std(0)[::-1] / np.diff(edges)[::-1, 0] * len(own) ** (-1 / 6), 1.2, 5
        )  # Scott's rule
        density = gaussian_filter(counts, width)
        cells = ((own - edges[:, 0]) / np.diff(edges)[:, 0]).astype(int).clip(0, _BINS - 1)
        levels = np.quantile(density[cells[:, 1], cells[:, 0]], np.subtract(1, _HELD))
        lines = contour_generator(across, up, density, line_type="Separate")
        shapes += [
            Shape(lines.lines(level), int(group), width=thickness)  # pyright: ignore[reportArgumentType]
            for level, thickness in zip(levels, (1.4, 2.6), strict=True)
        ]
    return tuple(shapes)


def _groups(chart: Scatter) -> np.ndarray:
    """The points' colours where those are a few categories, and otherwise one grey."""
    few = chart.colours.dtype.kind != "f" and len(chart.colour_names) <= _MOST_GROUPS
    return chart.colours if few else np.full(len(chart.points), -1)

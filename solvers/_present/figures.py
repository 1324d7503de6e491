"""Charts as PDF, SVG and PNG, drawn by matplotlib."""

import textwrap
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from .._core import Chart, Curves, Heatmap, Scatter, check_figure_name, replacing
from .palette import (
    GREY,
    MARKED,
    SCORES,
    category_colour,
    cell_ink,
    drawing_order,
    heat_scale,
    marker_shape,
    point_colours,
    region_pixels,
    top_score,
)

_SHAPES = dict(zip(map(marker_shape, range(8)), "o^sDvPX*", strict=True))


def save_figure(rows: Sequence[Sequence[Chart]], path: Path, title: str = "") -> None:
    """One figure with a row of plots for each of ``rows``, in the format of the path's suffix."""
    check_figure_name(path)
    figure = draw_figure(rows, title)
    with replacing(path) as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(scratch, dpi=200)


def draw_figure(rows: Sequence[Sequence[Chart]], title: str = "") -> Figure:
    heights = [3.2 if all(isinstance(chart, Curves) for chart in row) else 4.8 for row in rows]
    width = 6.8 * min(2, max(map(len, rows)))
    figure = Figure(figsize=(width, sum(heights) + 0.5 * bool(title)), layout="constrained")
    if title:
        figure.suptitle(_text(textwrap.fill(title, int(10 * width))))
    strips = figure.subfigures(len(rows), 1, height_ratios=heights, squeeze=False)
    for strip, row in zip(strips[:, 0], rows, strict=True):
        for axes, chart in zip(strip.subplots(1, len(row), squeeze=False)[0], row, strict=True):
            axes.set_title(_text(textwrap.fill(chart.title, 56)), fontsize=11)
            axes.set(xlabel=_text(chart.x_label), ylabel=_text(chart.y_label))
            if isinstance(chart, Curves):
                _draw_curves(axes, chart)
            elif isinstance(chart, Heatmap):
                _draw_heatmap(axes, chart)
            else:
                _draw_scatter(axes, chart)
    return figure


def _text(text: str) -> str:
    return text.replace("$", r"\$")  # or it would be typeset as a formula


def _legend(axes: Axes, entries: Sequence[tuple[str, Any]]) -> None:
    legend = axes.legend(
        [handle for _, handle in entries],
        ["-"] * len(entries),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        fontsize=8,
        frameon=False,
        ncols=1 + len(entries) // 24,
    )
    for label, (name, _) in zip(legend.get_texts(), entries, strict=True):
        label.set_text(_text(textwrap.fill(name, 28)))  # set late, as a name that starts with _ is dropped


def _name_ticks(axis: Any, names: Sequence[str], slanted: bool) -> None:
    places = [place for place, name in enumerate(names) if name]
    style = {"rotation": 35, "ha": "right"} if slanted and sum(map(len, names)) > 36 else {}
    axis.set_ticks(places, [_text(names[place]) for place in places], fontsize=8, **style)


def _draw_curves(axes: Axes, chart: Curves) -> None:
    entries: list[tuple[str, Any]] = []
    for index, series in enumerate(chart.series):
        colour, x = category_colour(index), series.x
        if series.style == "bars":
            x, width = chart.bar_places(series)
            handle = axes.bar(x, series.y, width, color=colour)
        else:
            marker = "" if series.style == "line" else _SHAPES[marker_shape(index)]
            line = "" if series.style == "points" else "-"
            (handle,) = axes.plot(x, chart.heights(series), color=colour, marker=marker, ms=4, linestyle=line)
        if series.error is not None:
            axes.errorbar(x, series.y, series.error, fmt="none", ecolor="#555555", elinewidth=0.8)
        for name, *place in zip(series.point_names, x, series.y, strict=False):
            axes.annotate(_text(name), (place[0], place[1]), (3, 3), textcoords="offset points", fontsize=7)
        entries += [(series.name, handle)] * bool(series.name)
    if chart.level is not None:
        entries.append((chart.level.name, axes.axhline(chart.level.position, color=GREY, ls="--")))
    if chart.marker is not None:
        entries.append((chart.marker.name, axes.axvline(chart.marker.position, color=MARKED)))
    axes.set(xscale="log" if chart.log_x else "linear", yscale="log" if chart.log_y else "linear")
    if chart.x_names:
        _name_ticks(axes.xaxis, chart.x_names, slanted=True)
    elif chart.counts_along_x():
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if not chart.log_y and not any(series.y.any() for series in chart.series):
        axes.set_ylim(-0.05, 1)  # not around zero, where a count would seem to go negative
    axes.grid(alpha=0.2)
    if entries:
        _legend(axes, entries)


def _colour_bar(axes: Axes, stops: tuple[str, ...], low: float, high: float, label: str) -> Any:
    scale = ScalarMappable(Normalize(low, high), LinearSegmentedColormap.from_list("", stops))
    axes.figure.colorbar(scale, ax=axes, label=_text(label))
    return scale


def _draw_heatmap(axes: Axes, chart: Heatmap) -> None:
    scale = _colour_bar(axes, *heat_scale(chart), chart.value_label)
    axes.imshow(chart.values, cmap=scale.cmap, norm=scale.norm, aspect="auto", interpolation="nearest")
    if chart.column_names:
        _name_ticks(axes.xaxis, chart.column_names, slanted=True)
    if chart.row_names:
        _name_ticks(axes.yaxis, chart.row_names, slanted=False)
    if chart.cell_format:
        ink = cell_ink(chart)
        for row, column in np.argwhere(np.isfinite(chart.values)):
            text = format(chart.values[row, column], chart.cell_format)
            axes.text(column, row, text, color=ink[row, column], ha="center", va="center", fontsize=8)
    for row, column in chart.marked:
        axes.add_patch(Rectangle((column - 0.47, row - 0.47), 0.94, 0.94, fill=False, ec=MARKED, lw=2))


def _draw_scatter(axes: Axes, chart: Scatter) -> None:
    table, indices = point_colours(chart)
    order = drawing_order(chart)
    opacity = np.full(len(indices), 0.8) if chart.selected is None else np.where(chart.selected, 1.0, 0.15)
    colours = np.column_stack([table[indices] / 255, opacity])
    if chart.regions is not None:
        pixels = region_pixels(chart)
        axes.imshow(pixels, extent=chart.regions.extent, origin="lower", interpolation="bilinear")
    many = len(order) > 5000
    for batch in np.array_split(order, 8):  # a call takes one marker; batches keep the domains mixed
        for marker in np.unique(chart.markers[batch]):
            rows = batch[chart.markers[batch] == marker]
            x, y = chart.points[rows].T
            symbol: Any = _SHAPES[marker_shape(marker)]
            axes.scatter(x, y, 3 if many else 16, colours[rows], marker=symbol, lw=0, rasterized=many)
    if chart.view is not None:
        axes.set(xlim=chart.view[:2], ylim=chart.view[2:])
    axes.set_aspect("equal")
    if chart.colours.dtype.kind == "f":
        _colour_bar(axes, SCORES, 0, top_score(chart), chart.colour_label)
    keys = [key for key in chart.legend() if chart.visible is None or chart.visible[chart.members(key)].any()]
    style = {"linestyle": "", "markeredgewidth": 0}
    _legend(
        axes,
        [
            (
                key.name,
                Line2D([], [], color=category_colour(key.colour), marker=_key_shape(key.marker), **style),
            )
            for key in keys
        ],
    )


def _key_shape(marker: int | None) -> str:
    return "s" if marker is None else _SHAPES[marker_shape(marker)]

"""Each kind of chart on matplotlib's axes."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path as Outline
from matplotlib.ticker import FuncFormatter, MaxNLocator

from .._core import Curves, Heatmap, Scatter
from .lettering import short_names, short_number
from .palette import (
    GREY,
    MARKED,
    category_colour,
    cell_ink,
    drawing_order,
    heat_scale,
    marker_shape,
    point_colours,
    score_stops,
)

_SHAPES = dict(zip(map(marker_shape, range(8)), "o^sDvPX*", strict=True))
_MOST_KEYS = 24
Keys = Sequence[tuple[str, Any]]


def as_text(text: str) -> str:
    return text.replace("$", r"\$")  # or it would be typeset as a formula


def _scale() -> float:
    return mpl.rcParams["font.size"] / 11


def draw_legend(owner: Any, keys: Keys, letters: float) -> None:
    """Under a row of plots, or inside one plot."""
    if len(keys) > _MOST_KEYS:
        keys = [*keys[: _MOST_KEYS - 1], (f"and {len(keys) - _MOST_KEYS + 1} more", Line2D([], [], ls=""))]
    if not keys:
        return
    names, inside = short_names([name for name, _ in keys], 30), isinstance(owner, Axes)
    columns = 1 + len(keys) // 7 if inside else max(1, int(letters / (max(map(len, names)) + 5)))
    legend = owner.legend(
        [handle for _, handle in keys],
        ["-"] * len(keys),
        loc="best" if inside else "outside lower center",
        fontsize="small",
        edgecolor="none",
        ncols=columns,
        columnspacing=1,
        handletextpad=0.4,
    )
    for label, name in zip(legend.get_texts(), names, strict=True):
        label.set_text(as_text(name))  # set late, as a name that starts with _ is dropped


def _name_ticks(axis: Any, names: Sequence[str], letters: float) -> None:
    """As many as fit, slanted if they would not stand side by side."""
    names = short_names(names)
    places = [place for place, name in enumerate(names) if name]
    across = axis.axis_name == "x"
    slanted = across and (max(map(len, names)) + 1) * len(places) > 0.7 * letters
    gap, kept = len(names) / (letters / 4) * (slanted or not across), []
    for place in places:
        if not kept or place - kept[-1] >= gap:
            kept.append(place)
    style = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    axis.set_ticks(kept, [as_text(names[place]) for place in kept], **style)


def draw_curves(axes: Axes, chart: Curves, letters: float) -> None:
    keys: list[tuple[str, Any]] = []
    for index, series in enumerate(chart.series):
        colour, x = category_colour(chart.colour_of(index)), series.x
        if series.style == "bars":
            x, width = chart.bar_places(series)
            handle = axes.bar(x, series.y, width, color=colour)
        else:
            marker = "" if series.style == "line" else _SHAPES[marker_shape(index)]
            line = "" if series.style == "points" else "-"
            (handle,) = axes.plot(
                x, chart.heights(series), color=colour, marker=marker, ms=4 * _scale(), ls=line
            )
        if series.band is not None:
            axes.fill_between(x, *series.band, color=colour, alpha=0.22, lw=0)
        if series.error is not None:
            axes.errorbar(x, series.y, series.error, fmt="none", ecolor="#555555", elinewidth=0.8)
        for name, *place in zip(series.point_names, x, series.y, strict=False):
            axes.annotate(
                as_text(name), (place[0], place[1]), (3, 3), textcoords="offset points", fontsize="x-small"
            )
        keys += [(series.name, handle)] * bool(series.name)
    if chart.level is not None:
        keys.append((chart.level.name, axes.axhline(chart.level.position, color=GREY, ls="--")))
    if chart.marker is not None:
        keys.append((chart.marker.name, axes.axvline(chart.marker.position, color=MARKED)))
    axes.set(xscale="log" if chart.log_x else "linear", yscale="log" if chart.log_y else "linear")
    if chart.x_names:
        _name_ticks(axes.xaxis, chart.x_names, letters)
    elif chart.counts_along_x():
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if span := chart.y_range():
        axes.set_ylim(*span)
    if not chart.log_y:
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: short_number(value)))
    axes.grid(axis="y", alpha=0.2)
    draw_legend(axes, keys if len(keys) > 1 else [], letters)


def _colour_bar(axes: Axes, stops: tuple[str, ...], low: float, high: float, label: str) -> Any:
    scale = ScalarMappable(Normalize(low, high), LinearSegmentedColormap.from_list("", stops))
    axes.figure.colorbar(scale, ax=axes, label=as_text(label))
    return scale


def draw_heatmap(axes: Axes, chart: Heatmap, letters: float) -> None:
    scale = _colour_bar(axes, *heat_scale(chart), chart.value_label)
    axes.imshow(chart.values, cmap=scale.cmap, norm=scale.norm, aspect="auto", interpolation="nearest")
    for axis, names in ((axes.xaxis, chart.column_names), (axes.yaxis, chart.row_names)):
        if names:
            _name_ticks(axis, names, letters)
    cells = [
        (row, column, format(chart.values[row, column], chart.cell_format))
        for row, column in np.argwhere(np.isfinite(chart.values))
        if chart.cell_format
    ]
    if cells and (max(len(text) for *_, text in cells) + 1) * max(chart.values.shape) < 0.85 * letters:
        ink = cell_ink(chart)
        for row, column, text in cells:
            axes.text(column, row, text, color=ink[row, column], ha="center", va="center", fontsize="x-small")
    for row, column in chart.marked:
        axes.add_patch(
            Rectangle((column - 0.47, row - 0.47), 0.94, 0.94, fill=False, ec=MARKED, lw=2 * _scale())
        )


def draw_scatter(axes: Axes, chart: Scatter) -> None:
    table, indices = point_colours(chart)
    order = drawing_order(chart)
    opacity = (
        np.full(len(indices), chart.opacity)
        if chart.selected is None
        else np.where(chart.selected, 1.0, 0.15)
    )
    colours = np.column_stack([table[indices] / 255, opacity])
    for shape in chart.shapes:
        if shape.lines:
            outline, colour = (
                Outline.make_compound_path(*map(Outline, shape.lines)),
                category_colour(shape.colour),
            )
            looks = {
                "fc": to_rgba(colour, shape.fill),
                "ec": to_rgba(colour, shape.stroke),
                "lw": shape.width * _scale(),
            }
            axes.add_artist(PathPatch(outline, zorder=0.5, **looks))
    many = len(order) > 5000
    area = (3 if many else 16) * _scale() ** 2
    for batch in np.array_split(order, 8):  # a call takes one marker; batches keep the domains mixed
        for marker in np.unique(chart.markers[batch]):
            rows = batch[chart.markers[batch] == marker]
            x, y = chart.points[rows].T
            symbol: Any = _SHAPES[marker_shape(marker)]
            axes.scatter(x, y, area, colours[rows], marker=symbol, lw=0, rasterized=many)
    if chart.view is not None:
        axes.set(xlim=chart.view[:2], ylim=chart.view[2:])
    few = len(chart.marks) <= 12
    for mark in chart.marks if len(chart.marks) <= 144 else ():
        axes.text(
            mark.x,
            mark.y,
            as_text(mark.text if few else short_names([mark.text], 10)[0]),
            color=category_colour(mark.colour),
            fontweight="bold" if few else None,
            fontsize="small" if few else "xx-small",
            ha=("right", "center", "left")[1 + round(mark.toward[0])],
            va=("top", "center", "bottom")[1 + round(mark.toward[1])],
            in_layout=False,
        )
    axes.set_aspect("equal" if chart.isotropic else "auto")
    if not chart.x_label:
        axes.set_axis_off()
    if chart.colours.dtype.kind == "f":
        _colour_bar(axes, score_stops(chart), *chart.colour_range, chart.colour_label)


def scatter_keys(chart: Scatter) -> Keys:
    """Of what is drawn, unless the plot names it itself."""
    keys = [key for key in chart.legend() if chart.visible is None or chart.visible[chart.members(key)].any()]
    if all(any((mark.text, mark.colour) == (key.name, key.colour) for mark in chart.marks) for key in keys):
        return []
    return [
        (
            key.name,
            Line2D(
                [],
                [],
                color=category_colour(key.colour),
                ls="",
                mew=0,
                ms=7 * _scale(),
                marker="s" if key.marker is None else _SHAPES[marker_shape(key.marker)],
            ),
        )
        for key in keys
    ]

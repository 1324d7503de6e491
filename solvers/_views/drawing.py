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
from matplotlib.ticker import FuncFormatter, Locator, MaxNLocator

from .._core import Curves, Heatmap, Key, Scatter
from .lettering import as_text, letters_wide, short_names, short_number, wrapped
from .name_labels import NameLabels
from .palette import (
    GREY,
    MARKED,
    category_colour,
    cell_ink,
    drawing_order,
    heat_scale,
    line_dashes,
    marker_shape,
    point_colours,
    score_stops,
)

_SHAPES = dict(zip(map(marker_shape, range(8)), "o^sDvPX*", strict=True))
_MOST_KEYS = 24
Keys = Sequence[tuple[str, Any]]


def _scale() -> float:
    return mpl.rcParams["font.size"] / 11


def draw_legend(owner: Any, keys: Keys, letters: float) -> None:
    """Under a row of plots, or inside one plot."""
    if len(keys) > _MOST_KEYS:
        keys = [*keys[: _MOST_KEYS - 1], (f"and {len(keys) - _MOST_KEYS + 1} more", Line2D([], [], ls=""))]
    if not keys:
        return
    names = [
        wrapped(name, min(30, 0.8 * letters - 6)) for name in short_names([name for name, _ in keys], 60)
    ]
    widest, inside = (
        max(letters_wide(line) for name in names for line in name.split("\n")),
        isinstance(owner, Axes),
    )
    fitting = max(1, int(0.95 * letters / (widest + 6)))
    columns = min(1 + len(keys) // 7, fitting) if inside else fitting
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


class _Spaced(Locator):
    """Of ``places``, as many as can stand so many ``lines`` of type apart on the axis as it is laid out."""

    def __init__(self, places: Sequence[int], lines: float) -> None:
        self._places, self._points = places, lines * 0.833 * mpl.rcParams["font.size"]

    def __call__(self) -> Sequence[float]:
        axis: Any = self.axis
        length = axis.axes.bbox.size[int(axis.axis_name == "y")] * 72 / axis.axes.figure.dpi
        gap, kept = np.ptp(axis.get_view_interval()) * self._points / max(length, 1), []
        for place in self._places:
            if not kept or place - kept[-1] >= gap:
                kept.append(place)
        return kept


def _name_ticks(axis: Any, names: Sequence[str], letters: float) -> None:
    """As many as fit, slanted if they would not stand side by side."""
    names = short_names(names, int(np.clip(letters / 5, 8, 22)))
    places = [place for place, name in enumerate(names) if name]
    across = axis.axis_name == "x"
    slanted = across and (max(map(letters_wide, names)) + 1) * len(places) > 0.55 * letters
    style = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    axis.set_major_locator(_Spaced(places, 1.9 if slanted else 1.3 if not across else 0))
    axis.set_major_formatter(FuncFormatter(lambda place, _: as_text(names[round(place)])))
    for label in axis.get_ticklabels():  # later ticks copy the first
        label.set(**style)


def draw_curves(axes: Axes, chart: Curves, letters: float) -> None:
    keys: list[tuple[str, Any]] = []
    for index, series in enumerate(chart.series):
        colour, x = category_colour(chart.colour_of(index)), series.x
        if series.style == "bars":
            x, width = chart.bar_places(series)
            handle = axes.bar(x, series.y, width, color=colour)
        else:
            marker = "" if series.style == "line" else _SHAPES[marker_shape(index)]
            dashes = line_dashes(chart, index)
            line: Any = "" if series.style == "points" else (0, dashes) if dashes else "-"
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
        if series.name:
            keys.append((series.name, handle))
    if chart.level is not None:
        keys.append((chart.level.name, axes.axhline(chart.level.position, color=GREY, ls="--")))
    if (span := chart.span) is not None:
        keys.append(
            (span.name, axes.axvspan(span.start, span.end, color=category_colour(0), alpha=0.08, lw=0))
        )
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
    axes.imshow(
        chart.values,
        cmap=scale.cmap,
        norm=scale.norm,
        aspect="equal" if chart.is_picture else "auto",
        interpolation="nearest",
    )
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
    if (span := chart.span) is not None:
        edge = Rectangle(
            (span.start, -0.5), span.end - span.start, len(chart.values), fill=False, clip_on=False
        )
        axes.add_patch(edge).set(ec=category_colour(0), lw=1.5 * _scale())
        axes.text(span.start, -0.5, f" {span.name}", color=category_colour(0), va="top", fontsize="small")
    if chart.is_alarm:
        rows, columns = np.reshape(chart.marked, (-1, 2)).T
        axes.scatter(columns, rows, 10 * _scale() ** 2, "white", edgecolors="black", lw=0.5)
        return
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
    groups = 2 * chart.symbols + (chart.markers == chart.hollow)
    for batch in np.array_split(order, 8):  # a call takes one marker; batches keep the domains mixed
        for group in np.unique(groups[batch]).tolist():
            rows, (marker, is_hollow) = batch[groups[batch] == group], divmod(group, 2)
            x, y = chart.points[rows].T
            looks: Any = (
                {"fc": "none", "ec": colours[rows], "lw": 0.7}
                if is_hollow
                else {"fc": colours[rows], "lw": 0}
            )
            axes.scatter(x, y, area, marker=_SHAPES[marker_shape(marker)], rasterized=many, **looks)
    if chart.view is not None:
        axes.set(xlim=chart.view[:2], ylim=chart.view[2:])
    if chart.crossed is not None:
        x, y = chart.points[chart.crossed].T
        axes.scatter(x, y, 1.3 * area, MARKED, marker="x", lw=0.8 * _scale())
    axes.add_artist(names := NameLabels(axes, chart.marks))
    if chart.view is None and chart.marks:
        axes.update_datalim(names.reach())
        axes.autoscale_view()
    # Without axes a plot takes all its room, which its names need.
    fills = not chart.x_label
    if fills and chart.view is not None and chart.isotropic:
        axes.ignore_existing_data_limits = True
        axes.update_datalim(np.reshape(chart.view, (2, 2)).T)
        axes.margins(0)
        axes.autoscale()
    axes.set_aspect("equal" if chart.isotropic else "auto", "datalim" if fills else "box")
    if not chart.x_label:
        axes.set_axis_off()
    if chart.colours.dtype.kind == "f":
        _colour_bar(axes, score_stops(chart), *chart.colour_range, chart.colour_label)


def scatter_keys(chart: Scatter) -> Keys:
    """Of what is drawn."""
    keys = [
        (key.name, _handle(chart, key))
        for key in chart.legend()
        if key.tint or chart.visible is None or chart.visible[chart.members(key)].any()
    ]
    if chart.crossed is not None:
        keys.append(("wrong", Line2D([], [], color=MARKED, ls="", marker="x", ms=6 * _scale())))
    return keys


def _handle(chart: Scatter, key: Key) -> Any:
    colour, symbol = category_colour(key.colour), chart.symbol_of(key)
    if symbol is None:
        return Rectangle((0, 0), 1, 1, fc=to_rgba(colour, min(1.0, 1.5 * key.tint) or 1.0), lw=0)
    looks: Any = {"mfc": "none"} if key.marker == chart.hollow else {"mew": 0}
    return Line2D([], [], color=colour, ls="", ms=7 * _scale(), marker=_SHAPES[marker_shape(symbol)], **looks)

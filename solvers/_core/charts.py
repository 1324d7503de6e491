"""Plots as plain data. The window draws them with pyqtgraph, and exports draw them with matplotlib."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

_SQUARE = 2
"""The marker that reads best as an outline."""


@dataclass(frozen=True, eq=False)
class Series:
    """One line, or set of points or bars, of a `Curves`.

    Parameters
    ----------
    name : str
        For the legend.
    x, y : arrays
    style : "line", "line+points", "points" or "bars"

    Examples
    --------
    >>> Series("loss", np.arange(3), np.array([3.0, 2.0, 1.5])).style
    'line'
    """

    name: str
    x: np.ndarray
    y: np.ndarray
    style: Literal["line", "line+points", "points", "bars"] = "line"
    _: KW_ONLY
    error: np.ndarray | None = None
    point_names: tuple[str, ...] = ()
    colour: int | None = None
    """As a category's index, where its place among the series is not the one."""
    band: tuple[np.ndarray, np.ndarray] | None = None
    """A shaded range around the line, from its first array to its second."""


@dataclass(frozen=True)
class Guide:
    """A named reference line."""

    name: str
    position: float


@dataclass(frozen=True)
class Span:
    """A named stretch of the x axis."""

    name: str
    start: float
    end: float


@dataclass(frozen=True, eq=False)
class Curves:
    """A chart of series on shared axes. Bars of several series stand side by side; a NaN breaks a line.

    Parameters
    ----------
    title, x_label, y_label : str
    series : tuple of Series
    log_x, log_y : bool
    caption : str
        A sentence on how to read it.

    Examples
    --------
    >>> Curves("Weights", "row", "weight", (Series("", np.arange(2), np.ones(2), "bars"),)).title
    'Weights'
    """

    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    _: KW_ONLY
    log_x: bool = False
    log_y: bool = False
    x_names: tuple[str, ...] = ()
    """Category names for x = 0, 1, 2, ..."""
    level: Guide | None = None
    marker: Guide | None = None
    marker_sets: str = ""
    """The method parameter that dragging the marker sets."""
    caption: str = ""
    span: Span | None = None
    by_iteration: bool = False
    """x counts solver iterations, so the timeline's cursor belongs here."""

    def heights(self, series: Series) -> np.ndarray:
        """The y values to draw. A log axis would drop zeros silently, so they stand on a floor."""
        if not self.log_y:
            return series.y
        lowest = min(float(np.min(other.y[other.y > 0], initial=1.0)) for other in self.series)
        return np.where(series.y <= 0, lowest / 10, series.y)

    def colour_of(self, index: int) -> int:
        own = self.series[index].colour
        return index if own is None else own

    def y_range(self) -> tuple[float, float] | None:
        """For flat lines, which a plot would stretch into rounding noise or into values below zero."""
        y = np.concatenate([series.y for series in self.series] or [[]])
        y = y[np.isfinite(y)]
        if self.log_y or not len(y) or np.ptp(y) > 1e-9 * np.abs(y).max() or y[0] < 0:
            return None
        top = 1.2 * max(float(y[0]), self.level.position if self.level else 0) or 1.0
        return -0.04 * top, top

    def bar_places(self, series: Series) -> tuple[np.ndarray, float]:
        """The centres and the width of a series' bars."""
        bars = [other for other in self.series if other.style == "bars"]
        width = 0.8 / len(bars)
        return series.x + (bars.index(series) - (len(bars) - 1) / 2) * width, width

    def counts_along_x(self) -> bool:
        return not self.log_x and all(series.x.dtype.kind in "iu" for series in self.series)


@dataclass(frozen=True, eq=False)
class Heatmap:
    """``values[row, column]``, row 0 on top. NaN cells stay blank."""

    title: str
    x_label: str
    y_label: str
    values: np.ndarray
    value_label: str
    _: KW_ONLY
    row_names: tuple[str, ...] = ()
    column_names: tuple[str, ...] = ()
    """An empty name gets no tick."""
    cell_format: str = ""
    """A format spec such as ".3f" writes each value in its cell."""
    marked: tuple[tuple[int, int], ...] = ()
    caption: str = ""
    signed: bool = False
    """Use a diverging scale around zero."""
    top: float | None = None
    """Makes the colours run from zero to this, so that two charts can share a scale."""
    is_alarm: bool = False
    """The colours run from blank to red, and the marks are dots."""
    span: Span | None = None
    is_picture: bool = False
    """Its cells are square."""


@dataclass(frozen=True)
class Key:
    """An entry of a scatter plot's legend: a domain's marker, or a colour of every domain."""

    name: str
    colour: int
    marker: int | None
    tint: float = 0.0
    """The opacity of a region's colour. The entry is then that region's, and has no points."""


@dataclass(frozen=True, eq=False)
class Shape:
    """Lines in a scatter plot's coordinates, under its points. Filled ones are rings, by the even-
    odd rule.
    """

    lines: Sequence[np.ndarray]
    colour: int = -1
    """As a category's index; -1 is grey."""
    _: KW_ONLY
    stroke: float = 1.0
    fill: float = 0.0
    """Both are opacities."""
    width: float = 1.0
    name: str = ""
    """Gives a filled one an entry in the legend."""


@dataclass(frozen=True)
class Landmark:
    """A name at a place in a scatter plot. One that would overprint an earlier one is left out."""

    text: str
    x: float
    y: float
    colour: int = -1
    toward: tuple[float, float] = (0.0, 0.0)
    """The side of the place that the text stands on, each from -1 to 1: right, and up."""
    backed: bool = False
    """It stands among points, and so on a plate."""


@dataclass(frozen=True, eq=False)
class Scatter:
    """Samples in the plane, with a marker for each domain. With no axis labels it has no axes.

    ``colours`` holds indices into ``colour_names`` (-1 is grey), or scores as floats (NaN is grey).
    """

    title: str
    x_label: str
    y_label: str
    points: np.ndarray
    markers: np.ndarray
    marker_names: tuple[str, ...]
    colours: np.ndarray
    colour_names: tuple[str, ...]
    _: KW_ONLY
    caption: str = ""
    colour_label: str = ""
    colour_range: tuple[float, float] = (0.0, 1.0)
    """The scores at the two ends of the colour bar."""
    signed: bool = False
    """The scores diverge around zero."""
    visible: np.ndarray | None = None
    selected: np.ndarray | None = None
    shapes: tuple[Shape, ...] = ()
    marks: tuple[Landmark, ...] = ()
    opacity: float = 0.8
    """Of the points, while none is selected."""
    isotropic: bool = True
    """Whether a unit is as long on one axis as on the other."""
    view: tuple[float, float, float, float] | None = None
    """Left, right, bottom, top."""
    crossed: np.ndarray | None = None
    """True for each point that gets a red cross."""

    @property
    def symbols(self) -> np.ndarray:
        """Each point's marker. With one domain, markers are free to repeat what the colours say."""
        is_free = len(self.marker_names) == 1 and self.colours.dtype.kind != "f"
        if is_free:
            return self.colours.clip(0)
        return (
            np.where(self.markers == self.hollow, _SQUARE, self.markers) if self.hollow >= 0 else self.markers
        )

    @property
    def hollow(self) -> int:
        """The marker that is drawn as an outline, or -1: the target's, unless it has its own colour."""
        is_needed = len(self.marker_names) > 1 and self.colours is not self.markers
        return len(self.marker_names) - 1 if is_needed else -1

    def symbol_of(self, key: Key) -> int | None:
        if key.marker == self.hollow:
            return _SQUARE
        return max(key.colour, 0) if len(self.marker_names) == 1 and not key.tint else key.marker

    def legend(self) -> list[Key]:
        """A domain's marker needs no entry if it is the only one."""
        shown = slice(None) if self.visible is None else self.visible
        by_domain, markers = self.colours is self.markers, np.flatnonzero(np.bincount(self.markers[shown]))
        keys = [
            Key(self.marker_names[index], index if by_domain else -1, index) for index in markers.tolist()
        ]
        regions = [Key(shape.name, shape.colour, None, shape.fill) for shape in self.shapes if shape.name]
        if by_domain:
            return keys + regions
        keys = keys if len(keys) > 1 else []
        keys += [Key(name, code, None) for code, name in enumerate(self.colour_names)]
        if self.colours.dtype.kind != "f" and (self.colours[shown] < 0).any():
            keys.append(Key("unknown", -1, None))
        return keys + regions

    def members(self, key: Key) -> np.ndarray:
        if key.tint:
            return np.zeros(len(self.points), bool)
        return self.colours == key.colour if key.marker is None else self.markers == key.marker


Chart = Curves | Heatmap | Scatter

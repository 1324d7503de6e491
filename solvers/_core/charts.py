"""Plots as plain data. The window draws them with pyqtgraph, and exports draw them with matplotlib."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np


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


@dataclass(frozen=True)
class Guide:
    """A named reference line."""

    name: str
    position: float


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
    by_iteration: bool = False
    """x counts solver iterations, so the timeline's cursor belongs here."""

    def heights(self, series: Series) -> np.ndarray:
        """The y values to draw. A log axis would drop zeros silently, so they stand on a floor."""
        if not self.log_y:
            return series.y
        lowest = min(float(np.min(other.y[other.y > 0], initial=1.0)) for other in self.series)
        return np.where(series.y <= 0, lowest / 10, series.y)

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


@dataclass(frozen=True)
class Key:
    """An entry of a scatter plot's legend: a domain's marker, or a colour of every domain."""

    name: str
    colour: int
    marker: int | None


@dataclass(frozen=True, eq=False)
class Scatter:
    """Samples in the plane, with a marker for each domain.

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
    colour_label: str = ""
    visible: np.ndarray | None = None
    selected: np.ndarray | None = None
    regions: "Regions | None" = None
    view: tuple[float, float, float, float] | None = None
    """Left, right, bottom, top."""

    def legend(self) -> list[Key]:
        by_domain = self.colours is self.markers
        keys = [Key(name, index if by_domain else -1, index) for index, name in enumerate(self.marker_names)]
        if by_domain:
            return keys
        keys += [Key(name, code, None) for code, name in enumerate(self.colour_names)]
        return keys + [Key("unknown", -1, None)] * bool(
            self.colours.dtype.kind != "f" and self.colours.min() < 0
        )

    def members(self, key: Key) -> np.ndarray:
        return self.colours == key.colour if key.marker is None else self.markers == key.marker


@dataclass(frozen=True, eq=False)
class Regions:
    """The class predicted on a grid, ``codes[y, x]``, over left, right, bottom, top."""

    codes: np.ndarray
    extent: tuple[float, float, float, float]
    in_colour: bool = True


Chart = Curves | Heatmap | Scatter

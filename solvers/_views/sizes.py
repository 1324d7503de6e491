"""The sizes that a figure is made for. Its type is to be read at that size, with no scaling."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FigureSize:
    title: str
    width: float
    height: float | None
    """Both in inches. None grows with the number of plots."""
    points: float
    dpi: int
    stacked: bool = False
    """Plots stand one under another."""


FIGURE_SIZES = {
    "page": FigureSize("a page", 13.6, None, 11, 200),
    "slide": FigureSize("a slide", 13.333, 7.5, 18, 144),
    "column": FigureSize("a paper's column", 3.4, None, 7.5, 400, stacked=True),
}

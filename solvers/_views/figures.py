"""Charts as PDF, SVG and PNG, laid out by matplotlib."""

import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.layout_engine import ConstrainedLayoutEngine

from .._core import Chart, Curves, Heatmap, Scatter, check_figure_name, replacing
from .drawing import draw_curves, draw_heatmap, draw_legend, draw_scatter, scatter_keys
from .lettering import as_text, wrapped
from .sizes import FIGURE_SIZES, FigureSize

_SCRIPTS = "中體あ한กहঅஅ"
"""A letter of each script that matplotlib's own font lacks."""
_styling = threading.RLock()
"""matplotlib has one style for the whole process."""


def save_figure(
    rows: Sequence[Sequence[Chart]], path: Path, title: str = "", size: str = "page", *, is_wide: bool = False
) -> None:
    """One figure with a row of plots for each of ``rows``, in the format of the path's suffix.

    A lone plot takes half the width, unless it ``is_wide``.
    """
    check_figure_name(path)
    with lettered(FIGURE_SIZES[size]), replacing(path) as scratch:
        draw_figure(rows, title, FIGURE_SIZES[size], is_wide=is_wide).savefig(
            scratch, dpi=FIGURE_SIZES[size].dpi
        )


@contextmanager
def lettered(size: FigureSize) -> Iterator[None]:
    """Figures are to be drawn and saved inside this block, as ticks get their type only then."""
    style = {
        "font.size": size.points,
        "font.family": ["DejaVu Sans", *_other_scripts(len(fontManager.ttflist))],
        "axes.titlesize": "large",
        "axes.titleweight": "bold",
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "xtick.labelsize": "small",
        "ytick.labelsize": "small",
        "lines.linewidth": size.points / 6,
        "axes.linewidth": size.points / 14,
        "pdf.fonttype": 42,
    }
    with _styling, mpl.rc_context(style), warnings.catch_warnings():  # pyright: ignore[reportArgumentType]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


@cache
def _other_scripts(_installed: int) -> list[str]:
    """Fonts of this computer for the letters that DejaVu lacks, sans-serif ones first."""
    lacking, families = set(_SCRIPTS), []
    fonts = {font.name: font.fname for font in fontManager.ttflist if "Last Resort" not in font.name}
    for name in sorted(fonts, key=lambda name: ("Sans" not in name, name)):
        with suppress(OSError, RuntimeError):  # it has gone, or is no font that FreeType reads
            font = get_font(fonts[name])
            if found := {letter for letter in lacking if font.get_char_index(ord(letter))}:
                lacking -= found
                families.append(name)
    return families


def draw_figure(
    rows: Sequence[Sequence[Chart]],
    title: str = "",
    size: FigureSize = FIGURE_SIZES["page"],
    *,
    is_wide: bool = False,
) -> Figure:
    if size.stacked:
        rows = [[chart] for row in rows for chart in row]
    is_half = size.height is None and not size.stacked and not is_wide and max(map(len, rows)) == 1
    width = size.width * (0.5 if is_half else 1)
    unit = width if size.stacked else size.width / 2
    heights = [
        unit * ((0.7 if size.stacked else 0.5) if all(isinstance(c, Curves) for c in row) else 0.85)
        for row in rows
    ]
    is_grid = len(rows) > 1 and all(isinstance(c, Scatter) and not c.x_label for row in rows for c in row)
    if is_grid and not size.stacked:
        heights = [0.8 * width / len(rows[0])] * len(rows)
    elif size.stacked:  # a narrow figure's legend takes a line for each name
        keys = [len(row[0].legend()) if isinstance(row[0], Scatter) else 0 for row in rows]
        heights = [
            height + min(count, 24) * size.points / 50 for height, count in zip(heights, keys, strict=True)
        ]
    figure = Figure(
        figsize=(width, size.height or sum(heights) + size.points / 20 * bool(title)),
        layout=ConstrainedLayoutEngine(w_pad=size.points / 150, h_pad=size.points / 150),
    )
    letters = 125 * width / size.points  # that fit across the figure
    if title:
        figure.suptitle(as_text("\n".join(wrapped(line, letters / 1.2) for line in title.splitlines())))
    strips = figure.subfigures(len(rows), 1, height_ratios=heights, squeeze=False)
    for strip, row in zip(strips[:, 0], rows, strict=True):
        # Scatter plots of one row have one legend, as in the window.
        shared = len({tuple(chart.legend()) for chart in row if isinstance(chart, Scatter)}) == 1
        cells = strip.add_gridspec(1, len(rows[0] if is_grid else row))
        for place, chart in enumerate(row):
            axes = strip.add_subplot(cells[place])
            axes.set_title(as_text(wrapped(chart.title, letters / len(row) / 1.6)))
            axes.set(xlabel=as_text(chart.x_label), ylabel=as_text(chart.y_label))
            if isinstance(chart, Curves):
                draw_curves(axes, chart, letters / len(row))
            elif isinstance(chart, Heatmap):
                draw_heatmap(axes, chart, letters / len(row))
            else:
                draw_scatter(axes, chart)
                if (chart is row[-1] or not shared) and (row is rows[-1] or not is_grid):
                    draw_legend(
                        strip if shared else axes,
                        scatter_keys(chart),
                        letters if shared else letters / len(row),
                    )
    return figure

import itertools

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

from shiftlens.solvers import Curves, Domain, Series
from shiftlens.solvers._pipeline import Experiment, Settings
from shiftlens.solvers._project import ViewSettings
from shiftlens.solvers._views import FIGURE_SIZES, confusion, save_figure, stage_charts, watch
from shiftlens.solvers._views.figures import draw_figure, lettered

NAMES = [
    "Invasive ductal carcinoma",
    "CD14+ MONOCYTES",
    "Natural killer cell",
    "Dendritic cell, plasmacytoid",
]
NAMES += ["Megakaryocyte", "T helper, central memory", "浸润性导管癌细胞", "B", "Erythroid progenitor"]


@pytest.fixture(scope="module")
def charts():
    rng, codes = np.random.default_rng(0), np.arange(90) % 9
    source, target = (
        Domain(name, np.eye(9)[codes] + rng.normal(0, 0.3, (90, 9)), np.array(NAMES)[codes]) for name in "ab"
    )
    scene = watch(Experiment((source,), target, Settings("nc")), "class-map")
    return [*stage_charts(scene, ViewSettings()), confusion(scene.samples, "after").chart]


@pytest.mark.parametrize("size", FIGURE_SIZES)
def test_class_names_are_neither_clipped_nor_overprinted(charts, size, monkeypatch):
    drawn, draw = [], Text.draw

    def recording(text, renderer):
        if text.get_visible() and text.get_text():
            drawn.append((text.get_text(), text.get_rotation(), text.get_window_extent(renderer)))
        draw(text, renderer)

    with lettered(FIGURE_SIZES[size]):
        figure = draw_figure([charts], "", FIGURE_SIZES[size])
        FigureCanvasAgg(figure)
        monkeypatch.setattr(Text, "draw", recording)
        figure.canvas.draw()
    page = figure.bbox.padded(1)
    assert [name for name, _, box in drawn if not (page.contains(*box.min) and page.contains(*box.max))] == []
    level = [(name, box.padded(-1)) for name, degrees, box in drawn if not degrees]
    assert [
        (a, b) for (a, first), (b, second) in itertools.combinations(level, 2) if first.overlaps(second)
    ] == []
    assert sum(name == "Megakaryocyte" for name, *_ in drawn) >= 2  # at a corner of each plot
    assert sum(name.split() == ["Dendritic", "cell,", "plasmacytoid"] for name, *_ in drawn) >= 2


def test_chinese_is_drawn_in_a_font_that_has_it(tmp_path, monkeypatch):
    pen, font = TTGlyphPen(None), FontBuilder(1000, isTTF=True)
    pen.moveTo((0, 0)), pen.lineTo((0, 800)), pen.lineTo((800, 0)), pen.closePath()
    glyphs = dict.fromkeys([".notdef", "middle"], pen.glyph())
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord("中"): "middle"})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Planted Sans", "styleName": "Regular", "psName": "PlantedSans"})
    font.setupOS2()
    font.setupPost()
    font.save(tmp_path / "planted.ttf")
    monkeypatch.setattr(fontManager, "ttflist", [own for own in fontManager.ttflist if "DejaVu" in own.name])
    fontManager.addfont(tmp_path / "planted.ttf")
    save_figure(
        [[Curves("中", "中", "y", (Series("", np.arange(2), np.arange(2)),))]], tmp_path / "figure.svg"
    )
    assert "PlantedSans" in (tmp_path / "figure.svg").read_text("utf-8")

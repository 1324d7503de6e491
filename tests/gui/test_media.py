import threading
from types import SimpleNamespace

import numpy as np
import pyqtgraph as pg
import pytest
from PyQt6.QtCore import QPoint, QRectF, Qt
from PyQt6.QtWidgets import QToolTip, QWidget

from shiftlens.gui._media.gallery import Gallery
from shiftlens.gui._media.plot_layer import ThumbnailLayer
from shiftlens.gui._media.tiles import Tile
from shiftlens.gui._media.tip import MediaTip
from shiftlens.gui._media.view import MediaView
from shiftlens.gui._time_left import ProgressWords
from shiftlens.solvers._core import Media, Update


@pytest.fixture
def media(tmp_path, paint):
    return Media.of("image", [paint(tmp_path / f"{name}.png", name) for name in ("red", "green", "blue")])


def channel_at(widget, point):
    """0 for a red pixel, 1 for a green and 2 for a blue; None for a grey one."""
    colour = widget.grab().toImage().pixelColor(point).getRgb()[:3]
    return int(np.argmax(colour)) if np.ptp(colour) > 80 else None


def test_a_picture_is_decoded_off_the_windows_thread(qtbot, media, monkeypatch):
    threads, thumbnail = set(), Media.thumbnail
    monkeypatch.setattr(
        Media, "thumbnail", lambda *given: threads.add(threading.current_thread()) or thumbnail(*given)
    )
    qtbot.addWidget(view := MediaView())
    view.show_row(media, 2)
    qtbot.waitUntil(lambda: channel_at(view, view.rect().center()) == 2)
    assert threading.main_thread() not in threads
    view.show_row(None)
    assert view.isHidden()


def test_prose_takes_the_lines_that_it_needs_and_stays_text(qtbot):
    qtbot.addWidget(view := MediaView(most_lines=4))
    prose, line = Media.of("text", ["a <b>few</b>", "many 🙂 words " * 200]), view.fontMetrics().lineSpacing()
    view.show_row(prose, 0)
    assert (view.heightForWidth(200), "&lt;b&gt;" in view.toolTip()) == (line, True)
    view.show_row(prose, 1)
    assert view.heightForWidth(200) == 4 * line
    assert not view.grab().isNull()


def test_a_gallery_of_10000_makes_only_the_tiles_on_screen(qtbot, media):
    made = set()
    qtbot.addWidget(gallery := Gallery())
    gallery.resize(500, 300)
    gallery.show()
    gallery.show_tiles(10_000, lambda entry: made.add(entry) or Tile(media, entry % 3, f"row {entry}"))
    gallery.scrollToBottom()
    last = gallery.visualRect(gallery.model().index(9998)).center()
    qtbot.waitUntil(lambda: channel_at(gallery.viewport(), last) == 9998 % 3)
    assert len(made) < 50
    with qtbot.waitSignal(gallery.chosen) as chosen:
        qtbot.mouseClick(gallery.viewport(), Qt.MouseButton.LeftButton, pos=last)
    assert chosen.args == [9998]


def test_points_turn_into_pictures_on_zooming_in(qtbot, media):
    qtbot.addWidget(plot := pg.PlotWidget())
    points = np.array([(x, y) for x in range(30) for y in range(30)], float)
    layer = ThumbnailLayer()
    layer.tile_of = lambda index: Tile(media, index % 3)
    layer.whole = QRectF(0, 0, 30, 30)
    layer.set_points(points, np.full((900, 4), 200, np.uint8), np.arange(900))
    plot.addItem(layer, ignoreBounds=True)
    plot.show()
    plot.setRange(xRange=(0, 30), yRange=(0, 30))
    plot.grab()
    assert not layer.shown
    plot.setRange(xRange=(0, 15), yRange=(0, 15))
    plot.grab()
    areas = list(layer.shown.values())
    assert len(areas) > 20
    assert not any(one.intersects(other) for at, one in enumerate(areas) for other in areas[:at])
    plot.setRange(xRange=(3, 7), yRange=(3, 7))
    place = plot.getViewBox().mapViewToScene(pg.Point(5, 4))
    qtbot.waitUntil(lambda: channel_at(plot, place.toPoint()) == (5 * 30 + 4) % 3)
    assert layer.index_at(place + pg.Point(15, 15)) == 5 * 30 + 4


def test_a_tip_gains_its_picture_when_that_arrives(qtbot, media):
    qtbot.addWidget(owner := QWidget())
    owner.show()
    tip = MediaTip(owner)
    tip.show(QPoint(5, 5), "age<30", Tile(media, 0))
    assert "age&lt;30" in QToolTip.text()
    qtbot.waitUntil(lambda: "<img" in QToolTip.text())
    tip.hide()


def test_the_time_left_follows_from_the_pace_so_far(monkeypatch):
    clock = iter([0, 1, 10, 10])
    monkeypatch.setattr("shiftlens.gui._time_left.time", SimpleNamespace(monotonic=lambda: next(clock)))
    words = ProgressWords()
    assert [words(Update("Encoding", done, 1000, is_steady=True)) for done in (0, 10, 50)] == [
        "Encoding: 0%",
        "Encoding: 1%",
        "Encoding: 5%, about 3 minutes left",
    ]
    assert words(Update("Solving", 5, 200)) == "Solving…"

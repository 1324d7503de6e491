"""Images in the window, from the drop to the gallery."""

import threading

import numpy as np
import pytest
from PyQt6.QtWidgets import QToolTip
from scipy.io import savemat

from shiftlens.gui._dialogs.import_preview import ImportPreview
from shiftlens.solvers._encoders.dinov2 import Dinov2
from shiftlens.solvers._encoders.hub import Published
from shiftlens.solvers._encoders.own_model import OwnModel


@pytest.fixture
def colours(monkeypatch, colour_model):
    """The default encoder, with a model that needs no download."""
    monkeypatch.setattr(Dinov2, "start", lambda _, progress: OwnModel(colour_model).start(progress))


def test_a_folder_of_images_shows_its_pictures_everywhere(user, photos, paint, colours, qtbot):
    paint(photos / "lab/red/stray.png", "green")
    user.launch(photos, method="rdalr")
    samples, details = user.scene.samples, user.adapt.details
    assert samples.domain_names == ("field", "lab")
    page = details.currentWidget()
    assert page.gallery.count() == 13
    user.choose(page.choice, "outliers")
    assert (np.diff(samples.outlier_score[page.gallery.indices]) <= 0).all()
    user.choose(page.choice, "wrong")
    tiles = {tile.passage(): tile.caption for tile in map(page.gallery.tile_of, range(page.gallery.count()))}
    assert tiles["stray.png"] == "red → green"

    details._select_cell(0, 0, 0)
    chosen, inspector = np.flatnonzero(user.adapt.selection.mask).tolist(), user.bench.inspector
    assert page.gallery.indices.tolist() == inspector.gallery.indices.tolist() == chosen
    assert len(chosen) == 4
    user.click(page.gallery.viewport(), page.gallery.visualRect(page.gallery.model().index(1)).center())
    user.settle()
    assert inspector.row.media.tile.passage() == "1.png"
    assert page.gallery.count() == 4

    view = user.after
    view.grab()
    assert not view.pictures.shown
    view.box.scaleBy((0.3, 0.3), center=tuple(view.chart.points[chosen[0]]))
    view.grab()
    index, area = next(iter(view.pictures.shown.items()))
    corner = view.canvas.mapToScene(area.adjusted(2, 2, 0, 0).topLeft().toPoint())
    assert view.nearest(view.box.to_data(corner)) == index
    view._hover(corner)
    qtbot.waitUntil(lambda: "<img" in QToolTip.text())


def test_numbers_have_no_gallery_and_numbered_classes_take_their_folders_names(user, photos, tmp_path):
    user.launch()
    assert user.adapt.details.indexOf(user.adapt.details.gallery) < 0
    for seed, name in enumerate(("field", "lab")):
        paths, y = sorted(photos.glob(f"{name}/*/*")), np.repeat([1, 2, 3], 4)
        X = np.eye(3, 5)[y - 1] + np.random.default_rng(seed).normal(0, 0.1, (12, 5))
        savemat(tmp_path / f"{name}.mat", {"fts": X, "labels": y})
        (tmp_path / f"{name}_imgs.txt").write_text("\n".join(map(str, paths)))
    user.bench.opener.open_files([tmp_path / "field.mat", tmp_path / "lab.mat"])
    user.settle()
    assert user.scene.samples.class_names == ("blue", "green", "red")
    assert user.adapt.details.indexOf(user.adapt.details.gallery) >= 0


def test_slow_encoding_says_so_and_offers_another_encoder(user, photos, monkeypatch, qtbot):
    released = threading.Event()
    monkeypatch.setattr(Published, "on_disk", lambda *_: None)
    monkeypatch.setattr(Dinov2, "start", lambda *_: released.wait(20) and (lambda path: np.ones(3)))
    user.launch()
    user.bench.opener.open_files([photos])
    qtbot.waitUntil(lambda: "DINOv2-small, a download of 88 MB" in user.banner())
    button = user.bench.banner.messages["encoding"].buttons["Choose another encoder…"]
    qtbot.waitUntil(button.isVisible)
    user.click(button)
    released.set()
    dialog = user.window.findChild(ImportPreview)
    qtbot.waitUntil(dialog.ok.isEnabled)
    dialog.form._choose("encoder", "sift")
    qtbot.waitUntil(dialog.ok.isEnabled)
    dialog.ok.click()
    user.settle()
    assert user.scene.samples.domains[0].provenance.encoding.title == "SIFT bag of words"
    assert "Encoding" not in user.banner()

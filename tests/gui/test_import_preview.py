import threading

import numpy as np
import pandas as pd
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFileDialog

from shiftlens.gui._dialogs.import_preview import ImportPreview
from shiftlens.solvers import load_domains
from shiftlens.solvers._core import silent
from shiftlens.solvers._encoders.dinov2 import Dinov2
from shiftlens.solvers._encoders.hub import Published
from shiftlens.solvers._reading import ReadOptions, is_awaiting, read

TABLE = "colour,id,age<30,mass,R&D\n" + "".join(
    f"{('red', 'white')[row % 2]},{row * 3},{row}.5,{row}.25,{row % 3}\n" for row in range(30)
)


@pytest.fixture
def preview(qtbot, tmp_path):
    def preview(content=TABLE, path=tmp_path / "wine.csv", **options):
        if not path.exists():
            path.write_text(content)
        dialog = ImportPreview(path, ReadOptions(**options), None)
        qtbot.addWidget(dialog)
        dialog.open()
        qtbot.waitUntil(lambda: dialog.ok.isEnabled() or dialog.question.isVisible())
        return dialog

    return preview


def choose(dialog, option, text):
    box = dialog.form.boxes[option]
    assert box.isVisible()
    box.setCurrentText(text)
    assert box.currentText() == text
    box.activated.emit(box.currentIndex())


def confirm(qtbot, dialog):
    qtbot.waitUntil(dialog.ok.isEnabled)
    with qtbot.waitSignal(dialog.chosen) as signal:
        dialog.ok.click()
    options, reading = signal.args
    return options.as_json(), reading.domains


def test_an_ambiguous_file_is_asked_about(qtbot, preview):
    dialog = preview()
    assert not dialog.ok.isEnabled()
    assert [button.text() for button in dialog.answers] == ["colour", "R&&D", "No labels"]
    assert dialog.first_rows.item(1, 0).text() == "white"
    dialog.answers[1].click()
    options, (domain,) = confirm(qtbot, dialog)
    assert (options, domain.y[:3].tolist()) == ({"label": "R&D"}, [0, 1, 2])


def test_a_gap_can_be_dropped(qtbot, preview):
    dialog = preview(TABLE.replace(",2.5,", ",,"), label="colour")
    assert "row 3 (line 4), column 3 (age<30)" in dialog.question.text()
    dialog.answers[0].click()
    assert confirm(qtbot, dialog)[1][0].X.shape[0] == 29


def test_columns_can_be_given_other_roles(qtbot, preview):
    dialog = preview(label="R&D")
    choose(dialog, "domain_column", "colour")
    dialog.form.features.item(1).setCheckState(Qt.CheckState.Checked)
    dialog.form.features.item(3).setCheckState(Qt.CheckState.Unchecked)
    options, domains = confirm(qtbot, dialog)
    assert options == {"label": "R&D", "domain_column": "colour", "drop": ["mass"], "keep": ["id"]}
    assert [domain.feature_names for domain in domains] == [("id", "age<30")] * 2


def test_variable_and_orientation_can_be_changed(qtbot, preview, tmp_path):
    np.savez(tmp_path / "a.npz", X=np.full((4, 3), 0.5), other=np.full((6, 2), 1.5))
    dialog = preview(path=tmp_path / "a.npz")
    choose(dialog, "variable", "other")
    choose(dialog, "orientation", "columns")
    assert confirm(qtbot, dialog)[1][0].X.shape == (2, 6)


def test_a_misread_text_file_can_be_put_right(qtbot, preview):
    dialog = preview("9.5;9.5\n0.5;1.5\n2.5;3.5\n", delimiter="|", skip_rows=9)
    assert "empty" in dialog.question.text()
    dialog.form.skip_rows.setValue(1)
    choose(dialog, "delimiter", "semicolon")
    assert confirm(qtbot, dialog)[1][0].X.tolist() == [[0.5, 1.5], [2.5, 3.5]]


def test_a_label_file_can_be_chosen(qtbot, preview, tmp_path):
    (tmp_path / "answers.txt").write_text("oak\nelm\n" * 15)
    dialog = preview(label=False)
    choose(dialog, "label_file", "Choose…")
    chooser = dialog.findChild(QFileDialog)
    chooser.fileSelected.emit(str(tmp_path / "answers.txt"))
    chooser.close()
    options, (domain,) = confirm(qtbot, dialog)
    assert (options, domain.y[1]) == ({"label_file": "answers.txt"}, "elm")


def test_a_reading_is_shown_without_reading_again(qtbot, tmp_path):
    path, options = tmp_path / "wine.csv", ReadOptions(label="colour")
    path.write_text(TABLE.replace("mass", "m" * 500))
    reading = read(path, options, silent)
    path.unlink()
    dialog = ImportPreview(path, options, None, reading=reading)
    qtbot.addWidget(dialog)
    dialog.open()
    assert [dialog.domains.item(0, at).text() for at in (0, 1, 2)] == ["wine", "30 × 3", "column 1 (colour)"]
    assert (dialog.width() <= 1280, dialog.height() <= 720) == (True, True)
    assert confirm(qtbot, dialog)[1] == reading.domains


def test_closing_ends_the_reading_and_chooses_nothing(qtbot, tmp_path):
    (tmp_path / "long.csv").write_text("0.5,1.5\n" * 200_000)
    dialog = ImportPreview(tmp_path / "long.csv", ReadOptions(), None)
    qtbot.addWidget(dialog)
    dialog.open()
    with qtbot.assertNotEmitted(dialog.chosen):
        dialog.close()
    assert "shiftlens-worker" not in [thread.name for thread in threading.enumerate()]


def test_each_text_column_can_be_switched_off(qtbot, preview):
    dialog = preview(label="R&D")
    item = dialog.form.features.item(0)
    assert (item.text(), item.checkState()) == ("colour (category)", Qt.CheckState.Checked)
    item.setCheckState(Qt.CheckState.Unchecked)
    options, (domain,) = confirm(qtbot, dialog)
    assert (options["drop"], domain.provenance.categorical) == (["colour"], {})


def test_a_text_column_that_an_older_project_left_out_can_be_switched_on(qtbot, preview):
    dialog = preview(label="R&D", categories=False)
    dialog.form.features.item(0).setCheckState(Qt.CheckState.Checked)
    assert list(confirm(qtbot, dialog)[1][0].provenance.categorical) == ["colour"]


def test_a_label_can_be_made_to_mean_none(qtbot, preview):
    dialog = preview(label="R&D")
    choose(dialog, "unlabelled", "A blank label, or 2")
    assert np.array_equal(confirm(qtbot, dialog)[1][0].y[:3], [0, 1, np.nan], equal_nan=True)


def test_a_label_file_can_give_the_domains(qtbot, preview, cases):
    dialog = preview(path=cases / "batch-in-metadata-file/pcs.tsv", label_file="meta.tsv")
    choose(dialog, "domain_column", "donor (label file)")
    assert [domain.name for domain in confirm(qtbot, dialog)[1]] == ["pcs_P", "pcs_Q"]


def test_images_are_shown_and_an_encoder_is_chosen_before_anything_is_fetched(
    qtbot, preview, photos, monkeypatch
):
    monkeypatch.setattr(Published, "on_disk", lambda *_: None)
    monkeypatch.delattr(Dinov2, "start")
    dialog = preview(path=photos)
    assert "a download of 88 MB" in dialog.form.encoder_note.text()
    assert (dialog.sample.count(), dialog.sample.tile_of(0).caption) == (24, "field/blue")
    assert not dialog.form.boxes["missing"].isVisible()
    choose(dialog, "encoder", "SIFT bag of words")
    qtbot.waitUntil(lambda: "no download" in dialog.form.encoder_note.text())
    assert confirm(qtbot, dialog)[0] == {"encoder": "sift"}


def test_the_prose_of_a_table_can_be_chosen_in_place_of_its_numbers(qtbot, preview):
    dialog = preview(
        "a,b,post\n" + "".join(f"{row}.5,{row}.25,these are {row} plain words\n" for row in range(9))
    )
    choose(dialog, "text", "post")
    options, (domain,) = confirm(qtbot, dialog)
    assert (options, is_awaiting(domain), domain.provenance.media.text(2)) == (
        {"text": "post"},
        True,
        "these are 2 plain words",
    )


def test_columns_can_be_marked_and_missing_values_named(qtbot, preview):
    dialog = preview(label="colour", missing="impute")
    form = dialog.form

    def mark(row, use):
        form.features.clearSelection()
        form.features.item(row).setSelected(True)
        form.use.activated.emit(form.use.findText(use))
        qtbot.waitUntil(dialog.ok.isEnabled)
        assert form.use.currentText() == use

    mark(4, "Unused")
    mark(4, "A category")
    mark(1, "The time")
    assert form.features.item(1).text() == "id (time)"
    qtbot.keyClicks(form.missing_marks, "-999; mass=2.25")
    form.missing_marks.editingFinished.emit()
    options, (domain,) = confirm(qtbot, dialog)
    marks = {"as_category": ["R&D"], "time": ["id"], "missing_marks": ["-999", "mass=2.25"]}
    assert options == {"label": "colour", "missing": "impute", **marks}
    assert list(domain.provenance.categorical) == ["R&D"] and domain.provenance.gaps.nnz == 1


def test_the_label_shown_is_the_one_that_the_open_files_will_give_it(qtbot, tmp_path):
    table = pd.DataFrame(
        {"a": np.arange(30) % 11 / 7, "b": np.arange(30) % 13 / 3, "visits": np.arange(30) % 3}
    )
    table.assign(label=["x", "y"] * 15).to_csv(tmp_path / "lab.csv", index=False)
    table.to_csv(path := tmp_path / "field.csv", index=False)
    shown = []
    for others in ((), load_domains(tmp_path / "lab.csv")):
        qtbot.addWidget(dialog := ImportPreview(path, ReadOptions(), None, others=others))
        qtbot.waitUntil(dialog.ok.isEnabled)
        shown.append(dialog.form.boxes["label"].currentText())
    assert "visits" in shown[0]
    assert shown[1] == "Automatic: none"

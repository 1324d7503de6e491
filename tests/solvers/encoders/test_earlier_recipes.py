"""Models of format 2 were saved with a central crop, and with words cut at their vowel signs."""

import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from shiftlens.solvers import load_domains
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._core import silent
from shiftlens.solvers._export import FittedModel

INPUTS = {"images": "image-list-with-spaces/Shop Floor", "words": "indic-words-cut/texts.csv"}


@pytest.mark.parametrize(("name", "encoder"), [("images", "dinov2"), ("words", "tfidf")])
def test_a_saved_model_predicts_as_it_did(cases, tmp_path, name, encoder):
    folder, data, out = cases.parent / "version-2-media", cases / INPUTS[name], tmp_path / "out.csv"
    then = json.loads((folder / "predictions.json").read_text("utf-8"))[name]
    assert main(["apply", str(folder / f"{name}.npz"), str(data), "--out", str(out)]) == 0
    assert pd.read_csv(out).prediction.tolist() == then["prediction"]
    np.testing.assert_allclose(pd.read_csv(out).confidence, then["confidence"], atol=0.01)
    model = FittedModel.load(folder / f"{name}.npz")
    (now,), (earlier,) = (load_domains(data, encoder=encoder, rules=rules) for rules in (3, 2))
    assert now.provenance.encoding.fingerprint != earlier.provenance.encoding.fingerprint
    assert abs(model.matched(now, silent)[0].X - model.matched(earlier, silent)[0].X).max() == 0


def test_the_encoder_sees_the_edge_of_a_wide_frame(tmp_path, colour_model):
    for name, colour in (("a", "red"), ("b", "blue")):
        frame = Image.new("RGB", (320, 180), "grey")
        frame.paste(colour, (0, 60, 60, 120))
        frame.save(tmp_path / f"{name}.png")
    (whole,), (cropped,) = (load_domains(tmp_path, encoder=colour_model, rules=rules) for rules in (3, 2))
    assert np.ptp(whole.X, axis=0).max() > 0.1 and not np.ptp(cropped.X, axis=0).any()


@pytest.mark.parametrize("name", ["times", "wavelengths", "words"])
def test_a_saved_project_is_read_by_the_rules_of_its_time(cases, capsys, name):
    folder = cases.parent / "version-2-media"
    assert main(["replay", str(folder / f"{name}.shiftlens"), "--json"]) == 0
    now, then = (
        json.loads(capsys.readouterr().out),
        json.loads((folder / "scores.json").read_text("utf-8"))[name],
    )
    assert {score: now[score] for score in then} == pytest.approx(then)

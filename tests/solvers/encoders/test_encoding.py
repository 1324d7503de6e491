"""The cache, the encoders that need no download, and one space for the domains of a run."""

import json

import numpy as np
import onnx.parser
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from shiftlens.solvers import Domain, ShiftlensError, load_domains, run_experiment
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._core import Cancelled
from shiftlens.solvers._encoders.own_model import OwnModel
from shiftlens.solvers._pipeline import align
from shiftlens.solvers._reading import ReadOptions, read


def encoded_in(path, model, stop_at=None):
    """How many images had to be encoded."""
    totals = [0]

    def progress(update):
        if update.stage.startswith("Encoding"):
            totals.append(update.total)
            if update.done == stop_at:
                raise Cancelled

    read(path, ReadOptions(encoder=str(model)), progress)
    return totals[-1]


def test_encoding_resumes_and_vectors_are_kept_by_content(photos, colour_model, paint, monkeypatch):
    with pytest.raises(Cancelled):
        encoded_in(photos, colour_model, stop_at=10)
    assert encoded_in(photos, colour_model) == 14
    paint(photos / "lab/red/0.png", "blue")
    assert encoded_in(photos, colour_model) == 1
    monkeypatch.delattr(OwnModel, "start")
    moved = photos.rename(photos.with_name("moved"))
    lab = load_domains(moved, encoder=colour_model)[1]
    assert lab.X[lab.row_names.index("red/0.png")].reshape(3, 4).mean(1).argmax() == 2


def test_a_damaged_cache_is_named(photos, colour_model, private_folders):
    (private_folders / "cache").mkdir()
    (private_folders / "cache/encoded.sqlite").write_bytes(b"damaged" * 100)
    with pytest.raises(ShiftlensError, match=r"delete .*encoded\.sqlite"):
        load_domains(photos, encoder=colour_model)


@pytest.mark.parametrize(
    ("signature", "body"),
    [
        ("(float[N, 3, H, W] x) => (float[N, 3, H, W] y)", "y = Identity(x)"),
        ("(float[2, 20, 30, 3] x) => (float[2, 20, 30, 3] y)", "y = Identity(x)"),
        ("(float[1, 3, 8, 8] x) => (float[1, 3] y)", "y = ReduceMean <axes = [2, 3], keepdims = 0> (x)"),
    ],
)
def test_a_users_model_gets_pixels_in_its_own_layout(tmp_path, paint, signature, body):
    model = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["" : 17]> own {signature} {{ {body} }}')
    onnx.save(model, tmp_path / "own.onnx")
    paint(tmp_path / "flat/a.png", "red", (200, 200))
    reading = read(tmp_path / "flat", ReadOptions(encoder=str(tmp_path / "own.onnx")), lambda _: None)
    expected = (np.array([200, 40, 40]) / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    np.testing.assert_allclose(reading.domains[0].X, [expected], atol=0.05)
    assert "ImageNet" in reading.notes[0]


def test_a_wrong_encoder_is_named(photos, tmp_path):
    (tmp_path / "bad.onnx").write_text("no model")
    for encoder, said in {
        "resnet": "no encoder resnet. Choose from dinov2, sift, minilm, multilingual",
        "tfidf": "tf-idf encodes text, but field holds images",
        tmp_path / "bad.onnx": "bad.onnx is not an ONNX model",
    }.items():
        with pytest.raises(ShiftlensError, match=said):
            load_domains(photos, encoder=encoder)


def test_folders_opened_apart_share_the_codebook_of_folders_opened_together(photos):
    together = load_domains(photos, encoder="sift")
    apart = [load_domains(photos / name, encoder="sift")[0] for name in ("field", "lab")]
    assert not np.array_equal(apart[0].provenance.encoding.words, together[0].provenance.encoding.words)
    for one, other in zip(align(apart)[0], together, strict=True):
        assert one.X.sum() > 0
        np.testing.assert_array_equal(one.X, other.X)


def test_tfidf_is_fitted_on_all_domains_of_a_run(tmp_path):
    texts = {
        "phones": ["a good good phone", "the bad phone", "good battery", "bad battery life"],
        "films": ["good film", "the film is bad", "a good plot", "bad bad plot of life"],
    }
    for name, lines in texts.items():
        for number, line in enumerate(lines):
            path = tmp_path / name / ("good" if "good" in line else "bad") / f"{number}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(line)
    apart = [load_domains(tmp_path / name, encoder="tfidf")[0] for name in texts]
    aligned, _ = align(apart)
    plain = TfidfVectorizer(min_df=2, sublinear_tf=True).fit([*texts["phones"], *texts["films"]])
    for domain in aligned:
        assert list(domain.feature_names) == [*plain.get_feature_names_out(), "(no known word)"]
        np.testing.assert_allclose(
            domain.X.toarray()[:, :-1], plain.transform(domain.provenance.media.items).toarray(), atol=1e-6
        )
    assert run_experiment(apart[:1], apart[1], "source-only").accuracy == 1


def test_domains_from_different_encoders_are_refused_but_plain_vectors_are_not(photos, colour_model):
    field, lab = load_domains(photos, encoder=colour_model)
    counted = load_domains(photos / "lab", encoder="sift")[0]
    with pytest.raises(ShiftlensError, match=r"field was encoded with colours\.onnx and lab with SIFT"):
        run_experiment([field], counted, "source-only")
    with pytest.raises(ShiftlensError, match=r"surf holds .* that came from elsewhere"):
        run_experiment([counted], Domain("surf", counted.X), "source-only")
    assert run_experiment([field], Domain("plain", lab.X, lab.y), "source-only").accuracy == 1


@pytest.mark.parametrize("encoder", ["own", "sift"])
def test_a_model_records_its_encoder_and_takes_new_images(photos, colour_model, tmp_path, capsys, encoder):
    model, flags = (
        str(tmp_path / "model.npz"),
        ["--encoder", str(colour_model) if encoder == "own" else encoder],
    )
    domains = ["--source", str(photos / "lab"), "--target", str(photos / "field")]
    outputs = ["--model", model, "--out", str(tmp_path / "run.csv")]
    assert main(["run", *domains, "--method", "gfk", *flags, *outputs]) == 0
    capsys.readouterr()
    assert main(["apply", model, str(photos / "field/red"), "--json"]) == 0
    (applied,) = json.loads(capsys.readouterr().out)["domains"]
    ran = pd.read_csv(tmp_path / "run.csv")
    assert applied["predictions"] == ran["prediction"][-4:].tolist()


def test_a_project_records_its_encoder(photos, colour_model, tmp_path, capsys, monkeypatch):
    project = str(tmp_path / "p.shiftlens")
    monkeypatch.chdir(colour_model.parent)
    domains = ["--source", f"{photos}::lab", "--target", f"{photos}::field", "--method", "gfk"]
    assert main(["run", *domains, "--encoder", colour_model.name, "--save", project, "--json"]) == 0
    first = json.loads(capsys.readouterr().out)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(OwnModel, "start")
    assert main(["replay", project, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["accuracy"] == first["accuracy"] == 1

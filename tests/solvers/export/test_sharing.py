"""What is handed to others holds no row that it can do without, and no folder of this machine."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from shiftlens.solvers import Domain, load_domains, run_experiment
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._core import silent
from shiftlens.solvers._export import FittedModel, apply_model, as_python, recommend_command
from shiftlens.solvers._export.corrected import shared_embedding
from shiftlens.solvers._pipeline import Experiment, Settings, run
from shiftlens.solvers._project import load_project


def weather(seed, rows=150):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "Pressure9am": rng.normal(1015, 7, rows).round(1),
            "Humidity3pm": rng.normal(55, 15, rows).round(),
            "Sunshine": rng.uniform(0, 12, rows).round(1),
            "Noise": rng.normal(0, 1, rows).round(3),
            "Wind": rng.choice(["N", "E", "S"], rows),
        }
    )
    is_wet = (frame.Humidity3pm - 55) / 15 - (frame.Pressure9am - 1015) / 14 > 0
    return frame.assign(label=np.where(is_wet, "rain", "dry"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (folder := tmp_path / "private study").mkdir()
    monkeypatch.chdir(folder)
    for seed, name in enumerate(("home", "town")):
        weather(seed).to_csv(f"{name}.csv", index=False)
    return folder


PAIR = ("--source", "home.csv", "--target", "town.csv")


@pytest.mark.parametrize(("classifier", "count"), [("logistic", 0), ("1nn", 150)])
def test_a_model_says_how_many_rows_it_holds_and_has_none_of_the_targets(folder, capsys, classifier, count):
    words = ["--method", "nc", "--preprocess", "none", "--classifier", classifier, "--model", "m.npz"]
    assert main(["run", *PAIR, *words]) == 0
    assert f"It holds {count} rows of your data" in capsys.readouterr().out
    source, target = (load_domains(f"{name}.csv")[0] for name in ("home", "town"))
    assert run_experiment(source, target, "nc", classifier=classifier).save_model("n.npz") == count
    with np.load("m.npz") as arrays:
        tall = [name for name in arrays if arrays[name].ndim and max(arrays[name].shape) >= 75]
        assert all(name.startswith("classifier.") for name in tall) and bool(tall) == bool(count)


def test_rows_of_weight_zero_are_left_out(table, tmp_path):
    source, target = table("lab", 0), table("field", 1, offset=0.5)
    result = run_experiment(source, target, "asvm", classifier="rbf-svm", target_per_class=20)
    held = result.save_model(tmp_path / "m.npz")
    model = FittedModel.load(tmp_path / "m.npz")
    assert held == len(model.classifier.rows) and model.classifier.weights.any(1).all()
    assert model.predict(target, silent).tolist() == result.predictions.tolist()


@pytest.mark.parametrize("width", [4, 600])
def test_drift_is_told_from_summaries(tmp_path, width):
    rng = np.random.default_rng(0)

    def draw(name, tied=True, offset=0.0):
        X = rng.normal(size=(200, 1 if tied else width)) + 0.3 * rng.normal(size=(200, width))
        return Domain(name, X + offset * (-1) ** np.arange(width), X[:, 0] > 0)

    target = draw("field")
    run_experiment(draw("lab"), target, "nc", classifier="logistic").save_model(tmp_path / "m.npz")
    later = [target, draw("same"), draw("moved", offset=0.3), draw("each column as before", tied=False)]
    drifts = apply_model(FittedModel.load(tmp_path / "m.npz"), later, silent).drifts
    assert [own.size != "none" for own in drifts] == [False, False, True, True]


def test_a_model_of_format_2_still_tells_drift(cli, tmp_path):
    saved = Path(__file__).parents[2] / "fixtures/version-2"
    assert cli("apply", saved / "classes.npz", saved / "field.csv")["domains"][0]["drift"] == "none"
    table = pd.read_csv(saved / "field.csv")
    table[table.select_dtypes(float).columns] += 50
    table.to_csv(tmp_path / "later.csv", index=False)
    assert cli("apply", saved / "classes.npz", tmp_path / "later.csv")["domains"][0]["drift"] == "large"


@pytest.mark.filterwarnings("ignore:Skipped")
def test_a_report_holds_no_path_and_its_command_repeats_the_run(folder, cli, monkeypatch, typed):
    (folder / "sites").mkdir()
    Path("home.csv").rename("sites/home.csv")
    Path("sites/gone.csv").write_text("a,b\n1,\n2,3\n")
    monkeypatch.chdir(folder.parent)
    words = ["run", "--source", folder / "sites", f"--target={folder}/town.csv::town", "--method", "coral"]
    first = cli(*words, "--report", folder.parent / "r.html", "--save", folder / "p.shiftlens")
    page = BeautifulSoup(Path("r.html").read_text("utf-8"), "html.parser")
    assert "private study" not in page.text and str(folder.parent) not in page.text
    document = load_project(folder / "p.shiftlens").document
    script = as_python(document, is_for_others=True)
    command = recommend_command(document.with_settings(method="auto"), {})
    assert "private" not in script + command and "sites::" in command

    monkeypatch.chdir(folder)
    assert cli(*typed(page.pre.text)[1:-1])["predictions"] == first["predictions"]
    exec(script, names := {})
    assert names["result"].predictions.tolist() == first["predictions"]


FAULTS = (
    "Pressure9am is a tenth of its usual value",
    "Humidity3pm is empty",
    "Sunshine is stuck at 3",
    "Wind is empty",
)


@pytest.mark.parametrize("spec", ["later.csv", "both.csv::later"])
def test_apply_and_what_changed_name_the_column(folder, cli, spec):
    later = weather(2).assign(Humidity3pm=None, Sunshine=3.0, Wind=None)
    later = later.assign(Pressure9am=later.Pressure9am / 10, Noise=later.Noise + 9)
    later.to_csv("later.csv", index=False)
    pd.concat([weather(0).assign(domain="home"), later.assign(domain="later")]).to_csv(
        "both.csv", index=False
    )
    cli(
        "run",
        *PAIR,
        "--method",
        "nc",
        "--preprocess",
        "standard",
        "--classifier",
        "logistic",
        "--model",
        "m.npz",
    )
    applied = cli("apply", "m.npz", spec)
    changes = cli("changes", "--source", "home.csv", "--target", spec, "--rank", "effect")
    for said in (applied["warnings"][0], changes["summary"]):
        assert all(fault in said for fault in FAULTS), said
    assert applied["domains"][0]["changes"][0]["name"] == "Pressure9am"
    effects = {own["name"]: own["effect"] for own in changes["features"]}
    assert list(effects)[:2] == ["Pressure9am", "Humidity3pm (missing)"]
    assert effects["Noise"] < effects["Humidity3pm (missing)"] / 2


@pytest.mark.parametrize("method", ["auto", "z-score", "ranks", "coral", "rdalr"])
def test_corrected_features_are_in_the_users_units(folder, cli, method):
    true = weather(0).drop(columns="Wind").assign(id=[f"{row:04}" for row in range(150)])
    true.to_csv("home.csv", index=False)
    true.assign(Pressure9am=true.Pressure9am / 10, Humidity3pm=true.Humidity3pm + 90).to_csv(
        "town.csv", index=False
    )
    cli("run", *PAIR, "--method", method, "--corrected", "c.csv")
    written = pd.read_csv("c.csv", dtype={"id": str})
    assert list(written) == list(true) and written[["id", "label"]].equals(true[["id", "label"]])
    numbers = list(true)[:4]
    assert ((written[numbers] - true[numbers]).abs().mean() < 0.1 * true[numbers].std()).all()


@pytest.mark.parametrize("kind", ["xlsx", "parquet"])
def test_corrected_cells_replace_the_users_and_gaps_stay(folder, kind):
    true = weather(0).astype({"Humidity3pm": "Int64"})
    town = true.assign(Humidity3pm=true.Humidity3pm * 2, Noise=true.Noise.mask(true.index == 3))
    town.to_parquet(f"town.{kind}") if kind == "parquet" else town.to_excel(
        f"town.{kind}", index=False, startcol=1
    )
    source, target = (load_domains(name, missing="impute")[0] for name in ("home.csv", f"town.{kind}"))
    notes = run_experiment(source, target, "z-score").save_corrected(f"c.{kind}")
    assert "has the units of home in Humidity3pm" in notes[0]
    written = (
        pd.read_parquet("c.parquet") if kind == "parquet" else pd.read_excel("c.xlsx", engine="openpyxl")
    )
    assert np.allclose(written.Humidity3pm, true.Humidity3pm.astype(float), atol=1e-3)
    assert written.Noise.isna().tolist() == town.Noise.isna().tolist() and written.Wind.equals(town.Wind)


def test_features_without_units_are_added_beside_the_users(folder):
    source, target = (load_domains(f"{name}.csv")[0] for name in ("home", "town"))
    result = run_experiment(source, target, "sa", {"n_components": 2})
    assert "no units of yours" in result.save_corrected("c.csv")[0]
    written = pd.read_csv("c.csv")
    assert written.iloc[:, :6].equals(pd.read_csv("town.csv"))
    assert np.allclose(written[["adapted_1", "adapted_2"]], result.adapted_target, atol=1e-5)


def test_targets_that_were_adapted_apart_share_one_embedding():
    lab, rng = weather(0).iloc[:, :4].to_numpy(), np.random.default_rng(0)
    source = Domain("lab", lab, lab[:, 1] > 55)
    targets = [Domain(name, lab * rng.uniform(0.2, 5, 4) + 30) for name in ("north", "south")]
    results = [run(Experiment((source,), own, Settings("coral", preprocess="none"))) for own in targets]
    (_, _, home), (_, _, north), (_, _, south) = shared_embedding(results)
    assert np.abs(north - south).mean() < 0.2 * home.std(0).mean()
    assert np.allclose(south.mean(0), home.mean(0))


def test_a_target_of_one_row_is_not_kept_as_its_own_summary(table, tmp_path):
    row = table("field", 1).X[:1]
    result = run_experiment(table("lab", 0), row, "nc", preprocess="none", classifier="logistic")
    assert result.save_model(tmp_path / "m.npz") == 0
    with np.load(tmp_path / "m.npz") as arrays:
        assert not any(np.isin(row, arrays[name]).any() for name in arrays if name != "header")

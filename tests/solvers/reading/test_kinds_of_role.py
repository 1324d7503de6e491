"""Each column gets its role, for all files together; and the shift is that of the values as recorded."""

import json

import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers import ShiftlensError, ShiftlensWarning, describe_shift, load_domains, recommend
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._export import FittedModel
from shiftlens.solvers._pipeline import align


@pytest.fixture
def cli(capsys):
    def run(*words):
        status = main([*map(str, words), "--json"])
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return run


@pytest.fixture
def frame(X, y):
    return pd.DataFrame({"width": X[:, 0], "depth": X[:, 1], "label": y})


def pair(folder, source="source", target="target"):
    return "--source", folder / f"{source}.csv", "--target", folder / f"{target}.csv"


def loaded(folder, names=("source", "target"), **options):
    return [load_domains(folder / f"{name}.csv", **options)[0] for name in names]


def gaps(description):
    return {feature["name"]: feature["gap"] for feature in description.features}


@pytest.mark.parametrize("command", [["run"], ["recommend"]])
def test_the_label_is_the_one_column_that_the_test_file_lacks(cases, cli, tmp_path, command):
    folder = cases / "label-only-in-train"
    cli(*command, *pair(folder, "train", "test"), "--model", tmp_path / "m.npz")
    model = FittedModel.load(tmp_path / "m.npz")
    assert (model.table.label, sorted(model.labels)) == ("Delayed", [0, 1])
    assert "Depot=E" in model.feature_names
    cli("apply", tmp_path / "m.npz", folder / "test.csv", "--out", tmp_path / "out.csv")
    assert set(pd.read_csv(tmp_path / "out.csv").prediction) == {0, 1}


def test_the_library_finds_that_label_too_and_an_empty_column_counts_as_lacking(cases):
    train, test = (pd.read_csv(cases / "label-only-in-train" / f"{name}.csv") for name in ("train", "test"))
    for unlabelled in (test, test.assign(Delayed=None)):
        source, target = align([load_domains(train)[0], load_domains(unlabelled)[0]])[0]
        assert source.y.tolist() == train.Delayed.tolist() and target.y is None
        assert (
            source.feature_names
            == target.feature_names
            == ("width", "depth", "mass", "Depot=E", "Depot=N", "Depot=W")
        )


def test_a_measurement_that_a_labelled_target_lacks_is_no_label(frame):
    frame = frame.assign(mass=frame.width**2, kind=list("ab") * 15).drop(columns="label")
    source, target = align([load_domains(own)[0] for own in (frame, frame.drop(columns="depth"))])[0]
    assert source.y.tolist() == target.y.tolist() == frame.kind.tolist()


def test_regression_takes_or_offers_a_number(cases, cli, tmp_path):
    folder, flags = cases / "regression-label-not-offered", ["--task", "regression", "--method", "nc"]
    cli("run", *pair(folder, "train", "test"), *flags, "--model", tmp_path / "m.npz")
    assert FittedModel.load(tmp_path / "m.npz").table.label == "AskingPrice"
    asked = cli("run", *pair(folder, "train", "train"), *flags)
    assert "one of AskingPrice" in asked and "Hull" not in asked
    assert cli("changes", *pair(folder, "test", "test"))["size"] == "none"


def test_where_no_column_is_plainly_the_label_it_is_asked(frame, cli, tmp_path):
    years = np.arange(30) % 3 + 2013
    table = pd.DataFrame({"year": years, "dust": frame.width, "wind": list("NEW") * 10, "speed": frame.depth})
    table.to_csv(tmp_path / "air.csv", index=False)
    asked = cli("recommend", *pair(tmp_path, "air", "air"))
    assert "--label wind or --label speed or --label dust" in asked
    with pytest.warns(ShiftlensWarning, match="could be"):
        assert load_domains(table)[0].y is None
    for name in ("year", "batch"):
        assert load_domains(table.drop(columns="wind").rename(columns={"year": name}))[0].y is None


def test_codes_are_no_numbers(cases, frame):
    (domain,) = load_domains(cases / "codes-read-as-numbers" / "table.csv")
    assert domain.feature_names == ("width", "depth", "mass")
    (domain,) = load_domains(frame.assign(children=["0", "1", "2", "3+", "1"] * 6))
    assert set(domain.provenance.categorical["children"]) == {"0", "1", "2", "3+"}
    with pytest.raises(ShiftlensError, match="'1O', which is not a number"):
        load_domains(frame.assign(count=["1O", *map(str, range(50, 137, 3))]))


def test_codes_that_are_all_digits_in_the_target_stay_categories(frame, cli, tmp_path):
    tables = {
        "source": frame.assign(room=["A1", "B2", "7"] * 10),
        "target": frame.assign(room=[7, 7, 9] * 10),
    }
    target = align([load_domains(table)[0] for table in tables.values()])[0][1]
    assert target.X[:3, target.feature_names.index("room=7")].tolist() == [1, 1, 0]
    tables["target"].loc[0, "room"] = None
    for name, table in tables.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    assert cli("changes", *pair(tmp_path))["features"][0]["name"] == "room"


@pytest.mark.parametrize("name", ["date", "serial_no", "record"])
def test_the_order_of_measuring_is_no_feature(name):
    rng = np.random.default_rng(0)
    y = np.r_[np.sort(rng.uniform(0, 20, 60)), rng.uniform(0, 20, 60)]
    days = pd.date_range("2023-01-01", periods=120).strftime("%Y%m%d").astype(int)
    order = {"date": days, "serial_no": 5000 + 7 * np.arange(120), "record": 101 + np.arange(120)}[name]
    table = pd.DataFrame(
        {"width": y + rng.normal(0, 0.5, 120), name: order, "depth": rng.normal(size=120), "target": y}
    )
    source, target = (load_domains(part.reset_index(drop=True))[0] for part in (table[:60], table[60:]))
    assert source.feature_names == target.feature_names == ("width", "depth")


@pytest.mark.parametrize("case", ["date-as-category", "epoch-time-as-feature"])
def test_a_later_time_is_no_shift(cases, case):
    description = describe_shift(*loaded(cases / case))
    assert description.size == "none" and set(gaps(description)) == {"width", "depth", "mass"}


def test_a_likely_mark_for_missing_is_named_and_a_model_keeps_it(cases, cli, tmp_path):
    folder, model = cases / "sentinel-as-number", tmp_path / "m.npz"
    assert any("-999" in note and "missing_marks" in note for note in cli("changes", *pair(folder))["notes"])
    flags = ["--missing-marks", "-999", "--missing", "impute"]
    (depth,) = (own for own in cli("changes", *pair(folder), *flags)["features"] if own["name"] == "depth")
    assert 45 < depth["target_mean"] < 55
    cli("run", *pair(folder), *flags, "--model", model)
    assert "has a missing value" in cli("apply", model, folder / "target.csv", "--out", tmp_path / "out.csv")


def test_wavelengths_are_matched_by_value(cases, cli):
    flags = ["--task", "regression", "--method", "nc"]
    assert cli("run", *pair(cases / "wavelengths-by-position", "lab", "field"), *flags)["rmse"] < 0.5


def test_spectra_on_another_grid_are_resampled():
    def spectra(grid, unit):
        table = pd.DataFrame(
            np.outer(np.arange(1, 9), np.sin(grid / 30)), columns=[f"{x:g}{unit}" for x in grid]
        )
        return load_domains(table, label=False)[0]

    lab = spectra(np.arange(900, 1000, 2.0), "")
    (source, target), notes = align([lab, spectra(np.arange(1010, 911, -1.5), " nm")])
    assert source.feature_names[0] == target.feature_names[0] == "912" and "resampled" in notes[0]
    np.testing.assert_allclose(target.X[:, 1:], source.X[:, 1:], atol=0.01)
    with pytest.raises(ShiftlensError, match="do not overlap"):
        align([lab, spectra(np.arange(4000, 4100, 2.0), "")])


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_table_that_shiftlens_wrote_reads_back(frame, cli, tmp_path, task):
    frame = frame.assign(low=frame.depth**2)
    frame.to_csv(tmp_path / "source.csv", index=False)
    frame.assign(label=frame.label.where(frame.index < 6)).to_csv(tmp_path / "target.csv", index=False)
    cli("recommend", *pair(tmp_path), "--task", task, "--table", tmp_path / "filled.csv")
    (domain,) = load_domains(tmp_path / "filled.csv")
    assert domain.feature_names == ("width", "depth", "low") and "prediction" in domain.provenance.outputs


def test_the_earlier_rules_read_as_they_did(cases):
    (source,) = loaded(cases / "epoch-time-as-feature", ["source"], rules=2)
    assert "timestamp" in source.feature_names
    source, _ = align(loaded(cases / "label-only-in-train", ["train", "test"], rules=2))[0]
    assert set(source.y) == {"E", "N", "W"}


def test_a_model_that_was_given_a_time_as_a_feature_still_gets_it(cases, cli, tmp_path):
    for case in ("epoch-time-as-feature", "date-as-category"):
        model, out = tmp_path / f"{case}.npz", tmp_path / f"{case}.csv"
        then = cli("run", *pair(cases / case), "--rules", 2, "--method", "nc", "--model", model)
        assert cli("apply", model, cases / case / "target.csv", "--out", out)
        right = pd.read_csv(out).prediction == pd.read_csv(cases / case / "target.csv").label
        assert right.mean() == pytest.approx(then["accuracy"])


def test_imputing_invents_no_shift(cases):
    source, target = loaded(cases / "imputed-median-as-shift", missing="impute")
    description = describe_shift(source, target)
    assert description.size == "none" and gaps(description)["depth"] < 0.15
    assert "No shift was found" in recommend(source, target).report


@pytest.mark.parametrize("missing", ["drop", "impute"])
def test_the_share_of_gaps_is_a_change_of_its_own(cases, missing):
    description = describe_shift(*loaded(cases / "missing-rate-unseen", missing=missing))
    assert description.size != "none" and "depth is mostly missing in the target" in description.summary
    assert gaps(description)["depth (missing)"] == pytest.approx(0.6) and gaps(description)["depth"] < 0.2


def test_a_column_that_is_empty_in_the_target_is_named(frame):
    description = describe_shift(load_domains(frame)[0], load_domains(frame.assign(depth=np.nan))[0])
    assert gaps(description)["depth (missing)"] == 1 and description.size != "none"


def test_many_categories_are_compared_in_full_and_allowing_for_chance(cases):
    assert gaps(describe_shift(*loaded(cases / "many-categories-shift")))["district"] == pytest.approx(1)
    rng = np.random.default_rng(0)
    alike = (
        pd.DataFrame(
            {"width": rng.normal(size=500), "district": [f"D{n}" for n in rng.integers(200, size=500)]}
        )
        for _ in range(2)
    )
    description = describe_shift(*(load_domains(table, label=False)[0] for table in alike))
    assert description.size == "none" and gaps(description)["district"] < 0.1

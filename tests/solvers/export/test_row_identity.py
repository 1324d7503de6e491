"""Reordering rows or repeating ids never moves a label, an exclusion or a prediction to another row."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

from shiftlens.solvers import Domain, ShiftlensError, load_domains, recommend, run_experiment
from shiftlens.solvers._core import silent
from shiftlens.solvers._export import read_labels, write_labels, write_rows_to_label
from shiftlens.solvers._export.own_columns import Additions, write_own_table
from shiftlens.solvers._project import Document, FileInput, Role, Slot, load_project, resolve
from shiftlens.solvers._reading import ReadOptions

ROWS = 24
IDS = ("none", "unique", "repeated", "recounted", "one repeated later")


def patients(ids, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"a": rng.normal(size=ROWS), "b": rng.integers(0, 3, ROWS), "c": rng.normal(size=ROWS)}
    )
    frame["ward"] = rng.choice(["east", "west"], ROWS)
    names = {"repeated": [f"p{row // 4}" for row in range(ROWS)], "recounted": range(1, ROWS + 1)}
    if ids != "none":
        frame.insert(0, "patient_id", names.get(ids, [f"p{row}" for row in range(ROWS)]))
    return frame


def changed(path, order, ids):
    """Saved again with fewer digits, as by a spreadsheet. The index says where each row was."""
    frame = pd.read_csv(path).iloc[order]
    if ids == "recounted":
        frame["patient_id"] = range(1, len(frame) + 1)
    if ids == "one repeated later":
        frame.iloc[1:3, 0] = frame.iloc[0, 0]
    frame.to_csv(path, index=False, float_format="%.14g")
    return frame


def load(path):
    has_ids = "patient_id" in Path(path).read_text("utf-8")
    return load_domains(path, label=False, id_column="patient_id" if has_ids else None)[0]


@pytest.mark.parametrize("ids", IDS)
@settings(max_examples=6)
@given(order=st.permutations(range(ROWS)), gone=st.integers(0, 3), seed=st.integers(0, 99))
def test_nothing_moves_to_another_row(tmp_path_factory, ids, order, gone, seed):
    folder = tmp_path_factory.mktemp("rows")
    path, asked = folder / "field.csv", np.random.default_rng(seed).permutation(ROWS)[:12]
    patients(ids, seed).to_csv(path, index=False)
    before, labels = load(path), {row: f"was {row}" for row in asked.tolist()}
    write_rows_to_label([(before, asked)], folder / "ask.csv")
    filled = pd.read_csv(folder / "ask.csv").assign(label=list(labels.values()))
    filled[::-1].to_csv(folder / "ask.csv", index=False)
    filled.drop(columns="fingerprint").to_csv(folder / "older.csv", index=False)
    write_labels(before, labels, folder / "typed.csv")
    slot = Slot(FileInput(path, ReadOptions(), "old"), 0, "field", Role.TARGET).excluding(labels, before)
    document = Document((slot,)).with_labels(slot, before, labels)

    was = changed(path, order[gone:], ids).index.tolist()
    after = load(path)
    renamed = (1, 2) if ids == "one repeated later" else ()
    right = {now: labels[row] for now, row in enumerate(was) if row in labels and now not in renamed}
    now = Slot(FileInput(path, ReadOptions(), "new"), 0, "field", Role.TARGET)
    assert document.typed_labels(now, after) == right
    assert slot.following(after).excluded == set(right)
    for name in ["ask.csv", "typed.csv", *(["older.csv"] if ids in IDS[:3] else [])]:
        assert read_labels(folder / name, after, silent)[0] == right

    write_own_table([Additions(before, np.arange(ROWS), {"prediction": np.arange(ROWS)})], folder / "t.csv")
    written = pd.read_csv(folder / "t.csv").prediction.fillna(-1)
    assert written.tolist() == [-1 if now in renamed else row for now, row in enumerate(was)]


def test_labels_of_repeated_ids_do_not_spread(write, tmp_path):
    patients("repeated").to_csv(path := tmp_path / "field.csv", index=False)
    by_row = write("row,patient_id,label\n2,p0,ill\n7,p1,well\n", "given.csv")
    assert read_labels(by_row, load(path), silent)[0] == {1: "ill", 6: "well"}
    assert load_domains(path, label_file=by_row)[0].y.tolist() == [
        None,
        "ill",
        *[None] * 4,
        "well",
        *[None] * 17,
    ]
    with pytest.raises(ShiftlensError, match="Several rows have the same patient_id"):
        read_labels(write("patient_id,label\np0,ill\n", "vague.csv"), load(path), silent)


def test_labels_outlast_other_reading_options_but_never_land_on_other_data(tmp_path):
    patients("none").to_csv(path := tmp_path / "field.csv", index=False)
    write_rows_to_label([(load(path), [5, 2])], ask := tmp_path / "ask.csv")
    pd.read_csv(ask).assign(label=["x", "y"]).to_csv(ask, index=False)
    assert read_labels(ask, load_domains(path, label=False, drop="a")[0], silent)[0] == {5: "x", 2: "y"}
    patients("none", seed=1).to_csv(path, index=False)
    with pytest.raises(ShiftlensError, match="other data"):
        read_labels(ask, load(path), silent)


@pytest.mark.parametrize("ids", ["none", "recounted"])
def test_one_file_of_labels_serves_several_domains(tmp_path, ids):
    for seed, name in enumerate(names := ("north", "far north", "south")):
        patients(ids, seed).to_csv(tmp_path / f"{name}.csv", index=False)
    sites = [load(tmp_path / f"{name}.csv") for name in names]
    write_rows_to_label(list(zip(sites, ([1, 2], [2, 3], [1]), strict=True)), ask := tmp_path / "ask.csv")
    filled = pd.read_csv(ask).assign(label=list("vwxyz"))
    filled[:4].to_csv(ask, index=False)
    found = [read_labels(ask, site, silent, targets=sites)[0] for site in sites]
    assert found == [{1: "v", 2: "w"}, {2: "x", 3: "y"}, {}]
    filled.drop(columns="domain").to_csv(ask, index=False)
    with pytest.raises(ShiftlensError, match="column called domain"):
        read_labels(ask, sites[0], silent, targets=sites)


def test_labels_and_exclusions_of_format_2_land_where_they_did(tmp_path):
    shutil.copytree(Path(__file__).parents[2] / "fixtures/version-2", tmp_path, dirs_exist_ok=True)
    stored = load_project(tmp_path / "project.shiftlens").document

    def placed():
        resolved = resolve(stored, {}, silent)
        return resolved.document.experiment(resolved.data), resolved.document.checks(resolved.data)

    experiment, checks = placed()
    assert experiment.labels == {own.number - 1: own.label for own in stored.labels if not own.checks} != {}
    assert experiment.excluded == tuple(slot.excluded for slot in stored.used_slots)
    header, *lines = (tmp_path / "field.csv").read_text("utf-8").splitlines()
    (tmp_path / "field.csv").write_text("\n".join([header, *lines[::-1], ""]))
    again, last = placed(), len(lines) - 1
    assert again[0].labels == {last - row: label for row, label in experiment.labels.items()}
    assert again[1] == {last - row: label for row, label in checks.items()}
    assert again[0].excluded[-1] == {last - row for row in experiment.excluded[-1]}


def test_a_file_that_holds_labels_is_never_replaced(cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    patients("none").assign(label=["ill", "well"] * 12).to_csv("lab.csv", index=False)
    patients("none", 1).to_csv("field.csv", index=False)
    words = ["recommend", "--source", "lab.csv", "--target", "field.csv"]
    write_rows_to_label([(load("field.csv"), [3, 4])], ask := Path("ask.csv"))
    cli(*words, "--to-label", ask)
    pd.read_csv(ask).assign(label=["ill", *[None] * 19]).to_csv(ask, index=False, sep=";")
    kept = ask.read_bytes()
    for flag in ("--to-label", "--to-audit", "--out", "--table"):
        # No file is read, let alone a model fitted.
        assert "holds 1 label" in cli(*words[:2], "absent.csv", *words[3:], flag, ask, fails=True)
    target = load("field.csv")
    with pytest.raises(ShiftlensError, match="never replaced"):
        write_labels(target, {0: "well"}, ask)
    assert ask.read_bytes() == kept
    write_labels(target, more := read_labels(ask, target, silent)[0] | {99 % ROWS: "ill"}, ask)
    assert read_labels(ask, target, silent)[0] == more


def spectra(name, levels, seed, ids, gain=1.0):
    bands = np.exp(-(((np.arange(40) - np.array([[12], [28]])) / 4) ** 2))
    noise = np.random.default_rng(seed).normal(0, 1e-3, (len(levels), 40))
    return Domain(name, gain * levels @ bands + noise, levels[:, 0], row_names=ids)


@pytest.mark.parametrize("repeats", [1, 3])
@pytest.mark.parametrize("prefix", ["", "S"])
def test_row_counters_pair_no_samples(repeats, prefix):
    ids, steps = [f"{prefix}{row}" for row in range(1, 31)], np.linspace(0, 1, 30 // repeats).repeat(repeats)
    lab = spectra("lab", np.c_[10 * steps, steps], 0, ids)
    field = spectra("field", np.c_[3 + 3 * steps, 0.3 + 0.3 * steps], 1, ids)
    assert run_experiment([lab], field, task="regression").errors.rmse < 0.05
    for method in () if prefix else ("ds", "pds"):
        with pytest.raises(ShiftlensError, match="only count their rows"):
            run_experiment([lab], field, method, task="regression")


def test_the_same_samples_are_paired_though_their_ids_count_up():
    ids, levels = list(map(str, range(1, 31))), np.random.default_rng(0).uniform(0, 10, (30, 2))
    levels = levels[levels[:, 0].argsort()]
    field = spectra("field", levels, 1, ids, gain=1.5)
    answer = recommend(
        [spectra("lab", levels, 0, ids)], Domain("field", field.X, row_names=ids), task="regression"
    )
    assert np.abs(answer.predictions - field.y).max() < 0.3

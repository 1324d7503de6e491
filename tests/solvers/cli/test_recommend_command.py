import csv
import json
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from shiftlens.solvers._cli.main import main
from shiftlens.solvers._methods.recommend import class_rule


@pytest.fixture
def files(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(["a", "b", "c", "target"]):
        domain = table(name, seed, (15, 15, 15))
        frame = (
            pd.DataFrame(domain.X).add_prefix("x").assign(label=np.array(["=low", "mid", "top"])[domain.y])
        )
        frame.to_csv(f"{name}.csv", index=False)
    frame.drop(columns="label").to_csv("blind.csv", index=False)
    frame.assign(label=frame.label.where(frame.index % 3 == 0)).to_csv("partly.csv", index=False)
    return frame.label.to_numpy()


def output(capsys, words, status=0):
    assert main(["recommend", *words.split()]) == status
    return capsys.readouterr()


def test_json_scores_the_predictions_of_every_source_given(files, capsys):
    facts = json.loads(output(capsys, "--source a.csv b.csv --source c.csv --target target.csv --json").out)
    assert [source["name"] for source in facts["source_ranking"]["sources"]] == ["a", "b", "c"]
    assert facts["accuracy"] == np.mean(files == facts["predictions"]) > 0.8
    assert (facts["target_labels_used"], facts["scored_rows"]) == (0, 45)


def test_an_unlabelled_target_is_written_out(files, capsys, tmp_path):
    assert "Unchecked: label about" in output(capsys, "--source a.csv --target blind.csv --out p.csv").out
    rows = list(csv.DictReader((tmp_path / "p.csv").read_text("utf-8-sig").splitlines()))
    assert np.mean(files == [row["prediction"].lstrip("'") for row in rows]) > 0.8
    assert {row["prediction"] for row in rows} == {"'=low", "mid", "top"}
    assert sorted(int(row["label_next"]) for row in rows if row["label_next"]) == list(range(1, 21))


def test_target_labels_are_used_only_on_request(files, capsys):
    text = output(capsys, "--source a.csv --target partly.csv").out
    assert "15 target labels served for scoring only" in text and "add --target-per-class all" in text
    text = output(capsys, "--source a.csv --target partly.csv --target-per-class all").out
    assert "Training used 15 target labels" in text and "Known labels" in text


def test_an_interrupt_prints_the_best_so_far(files, capsys, monkeypatch):
    def interrupted(problem, progress, assess=class_rule.assess):
        progress(None)
        signal.raise_signal(signal.SIGINT)
        return assess(problem, progress)

    monkeypatch.setattr(class_rule, "assess", interrupted)
    printed = output(capsys, "--source a.csv --target target.csv", 1)
    assert "Best so far: the average of Logistic regression" in printed.out and "stopped" in printed.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--source blind.csv --target blind.csv", "source labels"),
        ("--source a.csv --target b.csv --out p.doc", "must end in"),
        ("--source a.csv --target b.csv --target-per-class few", "whole number"),
    ],
)
def test_mistakes_are_named(files, capsys, words, cause):
    assert cause in output(capsys, words, 1).err


@pytest.mark.parametrize("command", ["run", "recommend"])
def test_exported_rows_keep_their_numbers_when_others_are_dropped(files, command):
    gappy = pd.read_csv("target.csv")
    gappy.loc[[0, 7], "x0"] = np.nan
    gappy.to_csv("gappy.csv", index=False)
    words = "--source a.csv --target gappy.csv --missing drop --out p.csv"
    assert main([command, *words.split()]) == 0
    assert pd.read_csv("p.csv").row.tolist()[-43:] == [row for row in range(1, 46) if row not in (1, 8)]


def test_predictions_never_replace_an_input(files, capsys):
    assert "is an input" in output(capsys, "--source a.csv --target blind.csv --out blind.csv", 1).err
    assert "x0" in pd.read_csv("blind.csv")


@pytest.mark.parametrize("with_ids", [False, True])
def test_rows_go_out_to_be_labelled_and_come_back_to_teach_and_to_check(files, cli, with_ids):
    blind = pd.read_csv("blind.csv")
    (blind.assign(id=[f"p{n:03}" for n in range(45)]) if with_ids else blind).to_csv("blind.csv", index=False)
    pair = "recommend --source a.csv --target blind.csv"
    first = cli(*f"{pair} --to-label teach.csv --to-audit check.csv --audit-rows 12".split())
    teach, check = pd.read_csv("teach.csv"), pd.read_csv("check.csv")
    assert teach.row.tolist() == first["rows_to_label"] and check.row.tolist() == first["rows_to_audit"][:12]
    assert "prediction" not in check and check.label.isna().all() and "x0" in check
    teach = teach[:6].assign(label=["brand new", *files[teach.row[1:6] - 1]])
    teach[::-1].drop(columns=["row"] * with_ids).to_csv("teach.csv", index=False)
    check.assign(label=files[check.row - 1]).to_csv("check.csv", index=False)

    facts = cli(
        *f"{pair} --labels teach.csv --audit check.csv --model m.npz --out p.csv --report r.html".split()
    )
    predictions, counted = np.array(facts["predictions"]), np.setdiff1d(check.row, teach.row) - 1
    assert predictions[teach.row - 1].tolist() == teach.label.tolist()
    assert facts["audit"]["accuracy"] == pytest.approx(np.mean((predictions == files)[counted]))
    assert (facts["audit"]["rows"], facts["audit"]["fair"]) == (len(counted), True)
    applied = cli(*["apply", "m.npz", "blind.csv", "--out", "q.csv"])
    assert applied["domains"][0]["predictions"] == facts["predictions"] and not applied["warnings"]
    ours, again = pd.read_csv("p.csv"), pd.read_csv("q.csv")
    assert (
        ours.confidence.tolist()
        == again.confidence.tolist()
        == ours.filter(like="probability_").max(axis=1).tolist()
    )
    page = BeautifulSoup(Path("r.html").read_text("utf-8"), "html.parser")
    assert f"On {len(counted)} checked rows" in page.text and "--labels teach.csv" in page.pre.text
    assert all(image["src"].startswith("data:") for image in page("img")) and len(page("img")) >= 4

    blind.assign(x5=blind.x5 + 5000).to_csv("later.csv", index=False)
    assert "later has drifted" in cli(*["apply", "m.npz", "later.csv"])["warnings"][0]


def test_predictions_join_the_users_own_table_and_its_text_stays_text(files, cli):
    source = pd.read_csv("a.csv").assign(site="lab").replace("top", "<script>x</script>")
    target = pd.read_csv("blind.csv").assign(site="<b>field", label="", Prediction="mine")
    mixed = pd.concat([source, target]).sample(frac=1, random_state=0).rename(columns={"site": "domain"})
    mixed.assign(id=[f"{n:03}" for n in range(90)]).to_csv("all.csv", index=False, sep=";", decimal=",")
    words = ["recommend", "--source", "all.csv::lab", "--target", "all.csv::<b>field", "--drop", "Prediction"]
    facts = cli(
        *words,
        *[
            "--table",
            "t.csv",
            "--out",
            "p.csv",
            "--unusual",
            "u.csv",
            "--report",
            "r.html",
            "--model",
            "m.npz",
        ],
    )
    in_target = (mixed.domain != "lab").to_numpy()
    assert (pd.read_csv("p.csv").file_row - 1).tolist() == np.flatnonzero(in_target).tolist()
    assert pd.read_csv("u.csv").domain.value_counts().tolist() == [45, 45]
    assert not BeautifulSoup(Path("r.html").read_text("utf-8"), "html.parser")("script")
    given, written = (pd.read_csv(name, sep=";", dtype=str) for name in ("all.csv", "t.csv"))
    pd.testing.assert_frame_equal(written[given.columns].replace("'=low", "=low"), given)
    for name in ("t.xlsx", "t.parquet"):
        cli("apply", "m.npz", "all.csv::<b>field", "--drop", "Prediction", "--table", name)
    for table in (
        written.replace("'=low", "=low"),
        pd.read_excel("t.xlsx", engine="openpyxl", dtype={"id": str}),
        pd.read_parquet("t.parquet"),
    ):
        assert table.id.tolist() == given.id.tolist()
        assert table.shiftlens_prediction[in_target].tolist() == facts["predictions"]
        assert table.shiftlens_prediction[~in_target].isna().all()

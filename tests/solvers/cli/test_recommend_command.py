import csv
import json

import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers._cli import recommend as command
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._recommend.searching import search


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
    assert "accuracy is unknown" in output(capsys, "--source a.csv --target blind.csv --out p.csv").out
    rows = list(csv.DictReader((tmp_path / "p.csv").read_text("utf-8-sig").splitlines()))
    assert np.mean(files == [row["prediction"].lstrip("'") for row in rows]) > 0.8
    assert {row["prediction"] for row in rows} == {"'=low", "mid", "top"}
    assert sorted(int(row["label_next"]) for row in rows if row["label_next"]) == list(range(1, 21))


def test_target_labels_are_used_only_on_request(files, capsys):
    text = output(capsys, "--source a.csv --target partly.csv").out
    assert "15 target labels served for scoring only" in text and "add --target-per-class all" in text
    text = output(capsys, "--source a.csv --target partly.csv --target-per-class all").out
    assert "15 target labels were used" in text and "Known labels" in text


def test_an_interrupt_prints_the_best_so_far(files, capsys, monkeypatch):
    def interrupted(experiment, progress, goal):
        def listen(update):
            progress(update)
            if update.detail is not None:
                raise KeyboardInterrupt

        return search(experiment, listen)

    monkeypatch.setattr(command, "search", interrupted)
    assert output(capsys, "--source a.csv --target target.csv", 1).out.startswith(
        "Best so far: No adaptation"
    )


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

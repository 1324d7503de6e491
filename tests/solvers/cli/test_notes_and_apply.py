"""Every command passes on what reading found, and apply treats a file as run does."""

import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers._cli.main import main


def plants(seed, rows=40):
    y = np.arange(rows) % 2
    X = np.random.default_rng(seed).normal(size=(rows, 5)) * 0.3 + 3 * np.eye(2, 5)[y] + 10
    return pd.DataFrame(X.round(3), columns=list("abcde")).assign(label=np.array(["cat", "dog"])[y])


@pytest.fixture
def save(tmp_path):
    def save(frame, name, **options):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        frame.to_csv(tmp_path / name, index=False, **options)
        return tmp_path / name

    return save


@pytest.fixture
def fit(tmp_path, cli):
    def fit(source, target, *flags):
        cli(
            "run",
            "--source",
            source,
            "--target",
            target,
            "--method",
            "source-only",
            "--model",
            tmp_path / "m.npz",
            *flags,
        )
        return tmp_path / "m.npz"

    return fit


@pytest.mark.parametrize(
    "command",
    [
        "run --source {folder} --target {target} --method source-only",
        "recommend --source {folder} --target {target}",
        "rank {folder} {target}",
        "bench {folder} {target} --protocol full --method source-only --trials 1 --jobs 1",
    ],
)
def test_a_skipped_file_and_an_unshared_column_are_told(save, capsys, cli, command):
    folder = save(plants(0).assign(extra=plants(3).a), "sites/good.csv").parent
    save(plants(1).mask(np.eye(40, 6, -39, dtype=bool)), "sites/holed.csv")
    words = command.format(folder=folder, target=save(plants(2), "target.csv")).split()
    assert main(words) == 0
    text, notes = capsys.readouterr().out, " ".join(cli(*words)["notes"])
    for said in ("Skipped holed.csv", "as not every domain has them: extra"):
        assert text.count(said) == notes.count(said) == 1


@pytest.mark.parametrize(("source", "target"), [("north", "south"), ("south", "north")])
def test_files_of_one_layout_are_read_alike(cases, cli, source, target):
    source, target = (cases / f"label-missed-in-one-site/{name}.data" for name in (source, target))
    found = cli(
        "run", "--source", source, "--target", target, "--method", "source-only", "--missing", "impute"
    )
    assert found["scored_rows"] == 30


def test_minus_one_is_called_a_likely_mark(cases, cli):
    folder = cases / "minus-one-unlabelled"
    words = (
        "run",
        "--source",
        folder / "source.csv",
        "--target",
        folder / "target.csv",
        "--method",
        "source-only",
    )
    assert any("-1 is in 24 rows of target" in note and "unlabelled" in note for note in cli(*words)["notes"])
    marked = cli(*words, "--unlabelled", "-1")
    assert (marked["accuracy"], marked["scored_rows"]) == (1, 6)


@pytest.mark.parametrize("flags", [(), ("--drop", "wet")])
def test_apply_takes_no_feature_for_the_label(save, fit, cli, flags):
    wet = np.resize(["cat", "cat", "dog"], 40)
    model = fit(*(save(plants(seed).assign(wet=wet), f"{seed}.csv") for seed in (0, 1)), *flags)
    new = save(plants(2).drop(columns="label").assign(wet=wet), "new.csv")
    assert cli("apply", model, new)["domains"][0]["accuracy"] is None


def test_apply_matches_spellings_and_says_what_it_did(save, fit, cli):
    model = fit(save(plants(0), "source.csv"), save(plants(1), "target.csv"))
    new = plants(2).assign(label=lambda frame: frame.label.str.upper()).mask(np.eye(40, 6, -39, dtype=bool))
    applied = cli("apply", model, save(new, "new.csv", header=False), "--missing", "drop")
    assert applied["domains"][0]["accuracy"] == 1
    for said in ("'CAT' is 'cat'", "matched by position", "Dropped 1 row"):
        assert said in " ".join(applied["notes"])


@pytest.mark.parametrize("lines", ["0 1:3\n1 2:3\n", "0 1:3 9:1\n1 2:3\n", "0 0:1 1:3\n1 2:3\n"])
def test_apply_pads_svmlight(write, fit, cli, lines):
    rows = "0 1:3 5:1\n1 2:3 4:1\n" * 5
    model = fit(write(rows, "source.svm"), write(rows, "target.svm"), "--preprocess", "none")
    assert cli("apply", model, write(lines, "new.svm"))["domains"][0]["predictions"] == [0, 1]


def test_apply_offers_the_models_rule_for_gaps_and_fills_them_from_its_data(save, fit, cli):
    model = fit(save(plants(0), "source.csv"), save(plants(1), "target.csv"), "--missing", "impute")
    new = save(plants(2, 1).assign(a=np.nan, b=9), "new.csv")
    assert "were imputed. Add --missing impute or" in cli("apply", model, new, fails=True)
    assert cli("apply", model, new, "--missing", "impute")["domains"][0]["accuracy"] == 1

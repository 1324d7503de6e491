import argparse
import json

import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers import ShiftlensError
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._cli.reading import add_reader_arguments, load_named
from shiftlens.solvers._core import silent


def load(specs, *flags):
    parser = argparse.ArgumentParser()
    add_reader_arguments(parser)
    arguments = parser.parse_args(flags)
    return [load_named(str(spec), arguments, silent) for spec in specs]


def test_inspect_shows_how_a_file_was_read(write, capsys):
    path = write("id,a,b,kind\n7,0.5,1.5,oak\n9,2.5,3.5,elm\n4,1.5,0.5,oak\n")
    assert main(["inspect", str(path), "--drop", "a"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    for expected in ("table: 3 x 1", "column 4 (kind)", "id (id), a (dropped)", "oak 1.5"):
        assert expected in printed


def test_inspect_goes_on_past_a_bad_file_and_names_the_flag(write, capsys):
    files = [write("a,b\n0.5,\n1.5,2.5\n", "gap.csv"), write("a,b\n0.5,1.5\n1.5,2.5\n")]
    assert main(["inspect", *map(str, files), "--json"]) == 1
    printed = capsys.readouterr()
    assert json.loads(printed.out)["files"][1]["domains"][0]["samples"] == 2
    assert printed.err.endswith("Add --missing drop or --missing impute.\n")


@pytest.mark.parametrize(
    ("header", "flags"),
    [(True, ["--label", "grade"]), (True, ["--label", "last"]), (False, ["--label", "last"]), (True, [])],
)
def test_a_target_may_lack_the_label_column(tmp_path, X, y, header, flags):
    frame = pd.DataFrame(X, columns=list("abcde")).assign(doors=y + 2)
    frame.assign(grade=y).to_csv(tmp_path / "source.csv", index=False, header=header)
    frame.to_csv(tmp_path / "target.csv", index=False, header=header)
    source, target = load([tmp_path / "source.csv", tmp_path / "target.csv"], *flags)
    assert source.domains[0].y.tolist() == y.tolist()
    assert (target.domains[0].X.shape, target.domains[0].y, target.options.label) == ((30, 6), None, False)


def test_a_mistyped_label_column_is_refused(write):
    with pytest.raises(ShiftlensError, match="no column 'grde'"):
        load([write("a,grade\n0.5,1\n1.5,2\n")], "--label", "grde")


def test_a_label_file_is_kept_relative_to_the_data(write, monkeypatch, tmp_path):
    write("oak\nelm\noak\n", "answers.txt")
    write("0.5,1.5\n2.5,3.5\n4.5,0.5\n", "data/a.csv")
    monkeypatch.chdir(tmp_path)
    (loaded,) = load(["data/a.csv"], "--label-file", "answers.txt")
    assert (loaded.options.label_file, loaded.domains[0].y[1]) == ("../answers.txt", "elm")


def test_one_domain_of_a_file_can_be_picked(tmp_path, X, y):
    path = tmp_path / "pair.npz"
    np.savez(path, X_src=X, y_src=y, X_tar=X[:9])
    assert [loaded.domains[0].name for loaded in load([f"{path}::tar", f"{path}::pair_src"])] == [
        "pair_tar",
        "pair_src",
    ]
    with pytest.raises(ShiftlensError, match="holds pair_src, pair_tar"):
        load([f"{path}::other"])

import pandas as pd
import pytest

from shiftlens.solvers import Domain, ShiftlensError, compare_methods, load_example, run_experiment
from shiftlens.solvers._pipeline import Experiment
from shiftlens.solvers._views import entry_of


def test_each_row_is_that_methods_own_run_and_the_best_comes_first():
    source, target = load_example("subspace-shift", rows=60)
    rows = compare_methods(source, target, ["ds", "source-only", "gfk", "rdalr"]).rows
    assert (rows[-1]["method"], rows[-1]["accuracy"]) == ("ds", None)
    assert rows[-1]["problem"]
    accuracies = [run_experiment(source, target, row["method"]).accuracy for row in rows[:-1]]
    assert [row["accuracy"] for row in rows[:-1]] == accuracies == sorted(accuracies, reverse=True)


def test_numbers_are_sorted_by_error_and_an_unlabelled_target_not_at_all():
    source, target = load_example("two-instruments", rows=40)
    errors = compare_methods(source, target, ["source-only", "pds"], task="regression").to_frame()
    assert errors.method.tolist() == ["pds", "source-only"]
    source, target = load_example("defeats-rdalr")
    rows = compare_methods(source, Domain("new", target.X), ["rdalr", "coral"]).rows
    assert [row["method"] for row in rows] == ["rdalr", "coral"]
    assert "accuracy" not in rows[0]
    with pytest.raises(ShiftlensError, match="no method 'corral'"):
        compare_methods(source, target, ["corral"])


def test_the_crosses_are_the_wrong_target_rows():
    source, target = load_example("defeats-gfk")
    crossed = entry_of(Experiment((source,), target), "gfk").chart.crossed
    assert (
        crossed.tolist()
        == [False] * 300 + (run_experiment(source, target, "gfk").predictions != target.y).tolist()
    )


def test_the_command_prints_and_writes_the_comparison(cli, tmp_path):
    paths = [tmp_path / name for name in ("a.csv", "b.csv", "table.csv", "grid.svg")]
    for domain, path in zip(load_example("defeats-gfk", rows=60), paths, strict=False):
        pd.DataFrame(domain.X, columns=["u", "v"]).assign(label=domain.y).to_csv(path, index=False)
    flags = (
        word
        for pair in zip(("--source", "--target", "--out", "--figure"), paths, strict=True)
        for word in pair
    )
    found = cli("compare", *flags, "--method", "gfk", "rdalr")["methods"]
    assert [row["method"] for row in found] == ["rdalr", "gfk"] == pd.read_csv(paths[2]).method.tolist()
    assert "RDALR" in paths[3].read_text("utf-8")

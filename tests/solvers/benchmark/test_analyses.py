import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import average_precision_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from shiftlens.solvers import GFK, RDALR, ShiftlensError, rank_of_domain
from shiftlens.solvers._benchmark import ANALYSES, Execution, Study
from shiftlens.solvers._benchmark.plan import Task
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._core import silent


def analyse(name, domains, *assignments, **changes):
    protocol = replace(ANALYSES[name].protocol, trials=1, preprocess="none", **changes)
    study = Study(domains, protocol.with_parameters(assignments))
    found = ANALYSES[name].compute(study, Execution(jobs=0), silent)
    assert not found.problems
    return study, found


def nearest_neighbour(source_X, source_y, target_X, target_y):
    return KNeighborsClassifier(1).fit(source_X, source_y).score(target_X, target_y)


def test_accuracy_against_d_is_gfk_at_each_d_with_the_automatic_one_marked(domains):
    north, south = domains[:2]
    found = analyse("dimension", [north, south], "gfk.n_components=1/3/40", source_per_class=0)[1]
    sdm, unsupervised, _ = found.charts[0].series
    automatic = GFK().fit(north, south.X).n_components_
    assert found.charts[0].marker.position == automatic
    assert unsupervised.x.tolist() == sorted({1, 3, automatic})
    for d, accuracy in zip(unsupervised.x, unsupervised.y, strict=True):
        (source,), target = GFK(d).fit_transform(north.X, south.X)
        assert accuracy == nearest_neighbour(source, north.y, target, south.y)
    assert found.rows[0]["sdm"] == sdm.y[0]


def test_drop_and_improvement_follow_the_papers_table(domains):
    study, found = analyse("cross-dataset", domains)
    north, drawn = domains[0], study.trials([Task((0,), 1)])[0].split.source_train[0]
    rest = np.setdiff1d(np.arange(90), drawn)
    own = nearest_neighbour(north.X[drawn], north.y[drawn], north.X[rest], north.y[rest])
    mean = np.mean([nearest_neighbour(north.X[drawn], north.y[drawn], d.X, d.y) for d in domains[1:]])
    plain, adapted = found.rows[0], found.rows[3]
    assert (plain["on_itself"], plain["drop"]) == pytest.approx((own, (own - mean) / own))
    after = (adapted["on south"] + adapted["on east"]) / 2
    assert (adapted["drop"], adapted["improvement"]) == pytest.approx(
        ((own - after) / own, (after - mean) / mean)
    )
    assert found.charts[0].values[0, 0] == pytest.approx(100 * own)


def test_rod_is_paired_with_its_own_task_and_clusters_the_like_domains(domains):
    found = analyse("rod", domains)[1]
    by_name = {domain.name: domain for domain in domains}
    for row in found.rows:
        assert row["rod"] == pytest.approx(
            rank_of_domain(by_name[row["source"]], by_name[row["target"]], row["d"])
        )
    to_east = [row for row in found.rows if row["target"] == "east"]
    assert found.charts[0].series[2].y.tolist() == [100 * row["accuracy"] for row in to_east]
    assert "Clusters by ROD: (north, south) at" in " ".join(found.notes)


def test_the_alpha_beta_map_has_a_cell_for_each_pair_of_values(domains):
    grid = ("rdalr.alpha=8/0.5", "rdalr.beta=0.1/0/1", "rdalr.output=plain")
    found = analyse("alpha-beta", domains[::-1], *grid, classifier="1nn")[1]
    chart = found.charts[0]
    assert (chart.row_names, chart.column_names) == (("0.5", "8"), ("0", "0.1", "1"))
    assert chart.values.ravel().tolist() == [100 * row["accuracy"] for row in found.rows]
    assert chart.values[0].tolist() != chart.values[1].tolist()
    assert analyse("alpha-beta", domains[:2], *grid)[1].charts[0].values.shape == (2, 1)


def test_more_target_labels_help_a_classifier_that_has_no_others(domains):
    changes = {"methods": ("target-only",), "target_per_class": (20, 1), "C": (1.0,)}
    (series,) = analyse("target-labels", domains[1:], **changes)[1].charts[0].series
    assert series.x.tolist() == [1, 20]
    assert series.y[1] > series.y[0] + 10


def test_average_precision_ranks_against_the_background_but_does_not_score_it(domains):
    names = np.array(["dog", "cat", "other"])
    source, target = (replace(domain, y=names[domain.y]) for domain in domains[:2])
    changes = {"methods": ("target-only",), "C": (1.0,)}
    study, found = analyse("precision", [source, target], **changes, background="Other")
    known = study.trials(study.tasks())[0].split.target_train
    rest = np.setdiff1d(np.arange(90), known)
    machines = OneVsRestClassifier(SVC(kernel="linear")).fit(target.X[known], target.y[known])
    scores = machines.decision_function(target.X[rest])
    expected = [
        average_precision_score(target.y[rest] == c, scores[:, at]) for at, c in enumerate(["cat", "dog"])
    ]
    assert found.charts[0].x_names == ("cat", "dog", "MAP")
    assert [row["average_precision"] for row in found.rows] == pytest.approx(
        [*expected, np.mean(expected)], abs=2e-3
    )
    with pytest.raises(ShiftlensError, match="no class 'fox'"):
        analyse("precision", [source, target], **changes, background="fox")


def test_the_command_writes_data_a_figure_and_json(files, tmp_path, capsys):
    data, figure = tmp_path / "data.csv", tmp_path / "figure.svg"
    words = ["analyse", "cross-dataset", *files, "--trials", "1", "--jobs", "1"]
    assert main([*words, "--out", str(data), "--figure", str(figure), "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["rows"]
    assert (len(rows), rows[0]["on north"]) == (6, None)
    assert data.read_text("utf-8").splitlines()[1].startswith(f"nc,north,{rows[0]['on_itself']},,")
    assert "<svg" in figure.read_text("utf-8")
    assert main(words) == 0
    assert "improvement" in capsys.readouterr().out


def test_the_convergence_curve_is_the_solvers_own_history(domains):
    found = analyse("convergence", domains[:2], "rdalr.dictionary=all", source_per_class=0)[1]
    ours, printed = found.charts[0].series
    history = RDALR(1.0).fit(domains[0].X, domains[1].X).history_
    assert ours.y.tolist() == pytest.approx([step.objective for step in history])
    assert len(printed.y) > len(ours.y) and found.charts[1].series[1].y[-1] < 1e-4

import csv
import json
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import rankdata, sem, ttest_rel, wilcoxon

from shiftlens.solvers import Domain
from shiftlens.solvers._benchmark import (
    PROTOCOLS,
    TABLE_ROWS,
    Execution,
    Finished,
    Study,
    TableStyle,
    Tally,
    export,
    latex,
    paired_tests,
    tallied,
)
from shiftlens.solvers._benchmark.trial import Score
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._core import silent

FIGURES = {"nc": [0.50, 0.60, 0.70], "gfk": [0.54, 0.55, 0.56], "pca": [0.53, 0.53, 0.53]}


def made_up(domains, leave_out=0, **changes):
    protocol = replace(PROTOCOLS["gfk-unsupervised"], methods=tuple(FIGURES), trials=3, **changes)
    study = Study(domains, protocol)
    tally = Tally(study, study.tasks())
    trials = study.trials(tally.tasks)[leave_out:]
    tally.add(Finished(t, Score(FIGURES[t.contender.name][t.number - 1], 0.25)) for t in trials)
    return tally


def read_csv(path):
    with Path(path).open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def test_cells_and_the_best_group(domains):
    table = made_up(domains[:2]).table()
    cell = table.cells[0][1]
    assert (cell.mean, cell.error, cell.deviation) == pytest.approx((0.6, sem(FIGURES["nc"]), 0.1))
    assert (cell.text("error"), cell.text("deviation")) == ("60.0 ± 5.8", "60.0 ± 10.0")
    assert table.best == {(row, column) for row in (0, 1) for column in range(3)}
    assert made_up(domains[:2], metric="class-mean").table().cells[0][1].mean == 0.25


def test_the_mean_takes_only_trials_that_every_task_has(domains):
    table = made_up(domains[:2], leave_out=1).table()
    assert [(cell.count, cell.mean) for cell in table.cells[0]] == [(2, pytest.approx(0.65))] * 2 + [(3, 0.6)]
    assert "2 of 3 trials" in export.markdown(table)


def drawn(domains, trials=6):
    """Three methods on six tasks, and their scores by method, task and trial."""
    study = Study(domains, replace(PROTOCOLS["gfk-unsupervised"], methods=tuple(FIGURES), trials=trials))
    tally = Tally(study, study.tasks())
    values = np.random.default_rng(1).normal([[[0.5]], [[0.56]], [[0.51]]], 0.03, (3, 6, trials))
    for t in study.trials(tally.tasks):
        value = values[list(FIGURES).index(t.contender.name), tally.tasks.index(t.task), t.number - 1]
        tally.add([Finished(t, Score(float(value), 0.25))])
    return tally, values


def test_ranks_and_paired_tests_are_those_of_scipy(domains):
    tally, values = drawn(domains)
    assert tally.table().ranks == pytest.approx(rankdata(-values.mean(2), axis=0).mean(1))
    tests = paired_tests(tally)
    assert [test.method for test in tests[:2]] == ["gfk", "gfk"]
    pairs = [[values[list(FIGURES).index(name)] for name in (test.method, test.against)] for test in tests]
    assert [test.difference for test in tests] == pytest.approx([(a - b).mean() for a, b in pairs])
    assert [test.wins for test in tests] == [np.sum(a.mean(1) > b.mean(1)) for a, b in pairs]
    for found, plain in (
        ([test.p_tasks for test in tests], [wilcoxon(a.mean(1), b.mean(1)).pvalue for a, b in pairs]),
        ([test.p_trials for test in tests], [ttest_rel(a.mean(0), b.mean(0)).pvalue for a, b in pairs]),
    ):
        assert sorted(found) == pytest.approx(np.maximum.accumulate(np.sort(plain) * [3, 2, 1]).clip(0, 1))


def test_too_few_tasks_or_trials_give_no_p(domains):
    assert {test.p_trials for test in paired_tests(drawn(domains, trials=1)[0])} == {None}
    assert {test.p_tasks for test in paired_tests(made_up(domains[:2]))} == {None}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize(("options", "widths"), [("", ["page"]), ("twocolumn", ["column", "both"])])
def test_latex_compiles_within_its_width(domains, tmp_path, options, widths):
    tally = drawn([replace(domains[0], name="[n]_%#&"), *domains[1:]])[0]
    styles = [
        TableStyle(rows, width, caption="50% {", label=rows + width)
        for width in widths
        for rows in TABLE_ROWS
    ]
    tables = "".join(latex(tally, style) for style in styles)
    preamble = rf"\documentclass[{options}]{{article}}\usepackage{{booktabs,graphicx}}"
    (tmp_path / "t.tex").write_text(rf"{preamble}\begin{{document}}x {tables}\end{{document}}")
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "t.tex"], cwd=tmp_path, capture_output=True, check=True
    )
    assert b"Overfull" not in done.stdout


def test_latex_keeps_every_figure_in_either_orientation(domains):
    tally = drawn(domains)[0]
    wanted = sorted(f"{100 * cell.mean:.1f}" for row in tally.table().cells for cell in row)
    for rows, first in (("methods", "Naive combination &"), ("tasks", "Mean &")):
        text = latex(tally, TableStyle(rows, "column"))
        assert sorted(re.findall(r"\d\d\.\d", text)) == wanted
        assert f"\\midrule\n{first}" in text and r"\label{tab:gfk-unsupervised}" in text


def test_a_published_figure_of_other_splits_is_marked_everywhere():
    sizes = {"webcam": 795, "amazon": 2817, "dslr": 498}
    office = [Domain(name, np.ones((n, 800), np.uint8), np.arange(n) % 31) for name, n in sizes.items()]
    study = Study(office, replace(PROTOCOLS["rdalr-single"], tasks="paper", methods=("nc",)))
    tally = Tally(study, study.tasks())
    assert [row["paper_compares"] for row in export.summary_rows(tally)] == [False, False, True]
    text = export.markdown(tally.table())
    assert "| (31.9†) | (22.1†) | (32.2†) | (41.3) |" in text and "† does not compare" in text
    assert latex(tally, TableStyle()).count(r"\dagger") == 4
    assert not re.search("41.3|dagger|paper", latex(tally, TableStyle(paper=False)))


def test_the_references_are_of_the_methods_used(files, tmp_path):
    flags = ["--method", "meda", "--method", "gfk", "--method", "nc", "--tasks", "last", "--jobs", "1"]
    assert main(["bench", "--protocol", "full", *flags, "--references", str(tmp_path / "r.bib"), *files]) == 0
    text = (tmp_path / "r.bib").read_text("utf-8")
    assert re.findall(r"@\w+\{(\w+),", text) == ["gong2012geodesic", "wang2018visual"]
    assert "% No reference: Naive combination" in text


def test_names_stay_text_in_every_export(domains, tmp_path):
    tally = made_up(
        [replace(domains[0], name="=a|b_c"), replace(domains[1], name="50%\n&\\<x>")], tasks="last"
    )
    for suffix in ("csv", "md", "tex"):
        export.write_score_table(tmp_path / f"table.{suffix}", tally)
    assert read_csv(tmp_path / "table.csv")[0]["source"] == "'=a|b_c"
    markdown, tex = ((tmp_path / name).read_text(encoding="utf-8") for name in ("table.md", "table.tex"))
    assert "| Method | =a\\|b\\_c → 50% \\&\\\\\\<x\\> |" in markdown
    assert "| Naive combination | **60.0 ± 5.8** |" in markdown
    assert (
        r"=a\textbar{}b\_c $\rightarrow$ 50\%" in tex
        and r"\&\textbackslash{}\textless{}x\textgreater{}" in tex
    )
    assert r"\textbf{60.0}\,{\scriptsize $\pm$5.8}" in tex
    assert tex.isascii()


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_every_protocol_writes_a_row_a_trial(protocol, files, tmp_path, capsys):
    quick = ["--trials", "1", "--folds", "2", "--jobs", "1", "--tasks", "last"]
    quick += ["--target-per-class", "5/10"] * (protocol == "rdalr-web")
    chosen = files if protocol == "rdalr-multi" else files[:2]
    assert (
        main(["bench", "--protocol", protocol, *quick, "--out", str(tmp_path / "r.csv"), *chosen, "--json"])
        == 0
    )
    rows, report = read_csv(tmp_path / "r.csv"), json.loads(capsys.readouterr().out)
    assert list(rows[0])[:5] == ["method", "source", "target", "trial", "accuracy"]
    assert tuple(dict.fromkeys(row["method"] for row in rows)) == PROTOCOLS[protocol].methods
    score = "rmse" if "rmse" in rows[0] else "accuracy"
    assert [float(row[score]) for row in rows] == [row[score] for row in report["summary"]]
    assert all(0.3 < float(row[score]) <= 1 if score == "accuracy" else float(row[score]) > 0 for row in rows)
    if protocol.startswith("rdalr"):
        assert rows[-1]["accuracy"] == rows[-1]["class_mean_accuracy"]
        assert {"alpha", "C"} <= set(report["rows"][-1]["chosen"])


def test_the_command_reports_a_failing_method_and_still_writes_the_rest(files, tmp_path, capsys):
    methods = ["--method", "target-only", "--method", "gfk", "--set", "gfk.n_components=2", "--jobs", "1"]
    assert main(["bench", "--protocol", "full", *methods, "--out", str(tmp_path / "r.csv"), *files]) == 1
    rows, printed = read_csv(tmp_path / "r.csv"), capsys.readouterr()
    assert [bool(row["accuracy"]) for row in rows] == [False] * 6 + [True] * 6
    assert json.loads(rows[-1]["chosen"]) == {"n_components": 2}
    assert "Target only failed in 2 trials" in printed.err
    assert "failed" in printed.out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--out", "{0}"], "is an input of this run"),
        (["--out", "{0}/no/rows.csv"], "Cannot write"),
        (["--table", "table.xls"], ".csv, .md or .tex"),
        (["--set", "alpha=0.5"], "METHOD.NAME=VALUE"),
        (["--C", "big"], "--C must be numbers"),
        (["--jobs", "0"], "--jobs must be"),
    ],
)
def test_bad_flags_are_refused_before_any_trial(flags, cause, files, capsys, private_folders):
    assert main(["bench", "--protocol", "full", *files, *(flag.format(files[0]) for flag in flags)]) == 1
    assert cause in capsys.readouterr().err
    assert not list(private_folders.rglob("*.json"))


@pytest.mark.parametrize(
    ("name", "methods", "trials"),
    [
        ("gfk-unsupervised", ("source-only", "sgf", "gfk", "gfk-pls"), 20),
        ("gfk-semi-supervised", ("nc", "sgf", "gfk", "gfk-pls", "gfk-pls-pls"), 20),
        ("gfk-semi-supervised", ("metric",), 1),
    ],
)
def test_each_row_of_the_gfk_papers_tables_is_reached(surf, name, methods, trials):
    study = Study(
        list(surf.values()), replace(PROTOCOLS[name], tasks="paper", methods=methods, trials=trials)
    )
    table = tallied(study, study.tasks(), Execution(jobs=0), silent).table()
    assert len(table.column_names) == 1 + 8
    assert np.min([cells[0].mean - cells[0].paper for cells in table.cells]) > -0.015


def test_rdalr_beats_naive_combination_under_an_svm(surf):
    protocol = replace(
        PROTOCOLS["rdalr-single"], tasks="paper", methods=("nc", "rdalr:alpha=4"), trials=1, C=(8.0,)
    )
    study = Study(list(surf.values()), protocol)
    naive, rdalr = tallied(study, study.tasks(), Execution(jobs=0), silent).table().cells
    assert rdalr[0].mean > naive[0].mean + 0.02

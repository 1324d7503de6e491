import subprocess
import sys
import threading
import time
from collections import deque
from dataclasses import replace

import numpy as np
import psutil
import pytest
from sklearn.neighbors import KNeighborsClassifier

from shiftlens.solvers import ShiftlensError
from shiftlens.solvers._benchmark import PROTOCOLS, Execution, Study, run_trials, runner
from shiftlens.solvers._benchmark.tuning import deal_folds
from shiftlens.solvers._core import Cancelled, silent
from shiftlens.solvers._methods import Problem

SMALL = replace(
    PROTOCOLS["gfk-semi-supervised"], methods=("nc", "gfk-pls", "rdalr"), trials=2, preprocess="none"
)
HERE = Execution(jobs=0)


def bench(domains, execution=HERE, progress=silent, base=SMALL, **changes):
    study = Study(domains, replace(base, **changes))
    return run_trials(study, study.trials(study.tasks()), execution, progress)


def figures(finished):
    return [(ended.score.overall, ended.score.chosen, ended.score.error) for ended in finished]


def reused(finished):
    return sum(ended.reused for ended in finished)


def workers(parent=None):
    children = psutil.Process(parent).children()
    return [child for child in children if any("popen_loky" in word for word in child.cmdline())]


def stop_after(count):
    def progress(update):
        if update.done >= count:
            raise Cancelled

    return progress


def test_a_trial_scores_as_scikit_learn_does_on_its_split(domains):
    ended = bench(domains[:2])[0]
    (source,), labelled = ended.trial.split.source_train, ended.trial.split.target_train
    north, south, tested = *domains[:2], np.setdiff1d(np.arange(90), labelled)
    X, y = np.vstack([north.X[source], south.X[labelled]]), np.r_[north.y[source], south.y[labelled]]
    assert ended.score.overall == KNeighborsClassifier(1).fit(X, y).score(south.X[tested], south.y[tested])


def test_finished_trials_survive_a_stop_and_a_damaged_record_is_run_again(domains, private_folders):
    with pytest.raises(Cancelled):
        bench(domains[:2], progress=stop_after(5))
    next((private_folders / "cache" / "trials").iterdir()).write_text('{"overall": 0.')
    resumed = bench(domains[:2])
    fresh = bench(domains[:2], replace(HERE, fresh=True))
    assert (reused(resumed), reused(fresh), reused(bench(domains[:2], trials=3))) == (4, 0, 12)
    assert figures(resumed) == figures(fresh)


def test_no_result_of_other_data_or_settings_is_reused(domains):
    north, south = domains[:2]
    base = replace(SMALL, methods=("gfk",), tasks="last", trials=1)
    bench([north, south], base=base)
    assert reused(bench([replace(north, name="renamed", X=north.X.copy()), south], base=base)) == 1
    nudged, relabelled = south.X.copy(), south.y.copy()
    nudged[-1, -1] += 1e-9
    relabelled[-1] = 0
    for other in (replace(south, X=nudged), replace(south, y=relabelled)):
        assert reused(bench([north, other], base=base)) == 0
    for changes in (
        {"seed": 1},
        {"preprocess": "zscore"},
        {"pca": 5},
        {"classifier": "logistic"},
        {"classifier": "logistic", "C": (1.0, 2.0)},
        {"classifier": "logistic", "C": (1.0, 2.0), "folds": 3},
        {"parameters": {"gfk": {"n_components": (2,)}}},
        {"parameters": {"gfk": {"n_components": (2, 3)}}},
    ):
        assert reused(bench([north, south], base=base, **changes)) == 0, changes


def test_a_cache_that_cannot_be_written_does_not_end_the_run(domains, private_folders):
    (private_folders / "cache").write_text("a file in the folder's place")
    study = Study(domains[:2], SMALL)
    assert all(ended.score.overall for ended in run_trials(study, study.trials(study.tasks()), HERE, silent))
    assert "could not be kept" in study.notes[0]


def test_a_failing_cell_neither_ends_the_run_nor_is_kept(domains):
    bench(domains[:2], methods=("gfk:n_components=50", "nc"))
    finished = bench(domains[:2], methods=("gfk:n_components=50", "nc"))
    assert all("above the rank" in ended.score.error and not ended.reused for ended in finished[::2])
    assert all(ended.score.overall and ended.reused for ended in finished[1::2])


def test_cross_validation_rejects_a_bad_first_value_without_seeing_test_labels(domains):
    tuned = {"methods": ("pca:n_components=1/4",), "classifier": "rbf-svm", "C": (1e-4, 1.0), "tasks": "last"}
    study = Study(domains[:2], replace(SMALL, **tuned, target_per_class=(10,)))
    trials = study.trials(study.tasks())[:1]
    wrong = (domains[1].y + 1) % 3
    wrong[trials[0].split.target_train] = domains[1].y[trials[0].split.target_train]
    misled = Study([domains[0], replace(domains[1], y=wrong)], study.protocol)
    honest, other = (run_trials(each, trials, HERE, silent)[0].score for each in (study, misled))
    assert honest.chosen == other.chosen
    assert honest.chosen["n_components"] == 4
    assert other.overall < 0.2 < 0.8 < honest.overall


def test_a_shortcut_serves_the_search_and_not_the_final_fit(domains):
    hurried = {"methods": ("rdalr:alpha=1/2",), "shortcuts": {"rdalr": {"max_iter": 1}}, "tasks": "last"}
    stages = []
    study = Study(domains[:2], replace(SMALL, **hurried))
    score = runner.TrialRunner(study.domains).score(study.trials(study.tasks())[0], stages.append)
    totals = [update.total for update in stages if update.stage == "Iterating" and update.detail]
    assert (totals[:10], set(totals[10:]), score.warning) == ([1] * 10, {200}, "")


def test_folds_share_out_the_labelled_target_rows_or_else_the_sources(domains):
    north, south = domains[:2]
    few = np.where(np.arange(90) < 9, south.y, np.nan)
    folds = deal_folds(Problem.of([north], replace(south, y=few)), 5)
    assert np.sum(folds, 0).tolist() == [0] * 90 + [1] * 9 + [0] * 81
    assert all(np.bincount(south.y[fold[90:]]).max() == 1 for fold in folds)
    assert (
        np.sum(deal_folds(Problem.of([north], replace(south, y=None)), 5), 0).tolist() == [1] * 90 + [0] * 90
    )


def test_processes_give_the_same_numbers_even_when_one_dies(domains):
    killed, threads = [], threading.active_count()

    def kill_one(update):
        if update.done == 3 and not killed:
            killed.extend(workers())
            assert {worker.environ()["OPENBLAS_NUM_THREADS"] for worker in killed} == {"1"}
            killed[0].kill()

    expected = figures(bench(domains[:2], trials=4))
    assert figures(bench(domains[:2], Execution(jobs=2, fresh=True), kill_one, trials=4)) == expected
    assert (len(killed), workers(), threading.active_count()) == (2, [], threads)


def test_trials_left_after_the_head_start_move_to_processes(domains, monkeypatch):
    moved = []
    monkeypatch.setattr(runner, "_in_processes", lambda *given: moved.append(len(given[1])) or ())
    monkeypatch.setattr(runner, "_HEAD_START_SECONDS", 1e6)
    study = Study(domains[:2], SMALL)
    trials = study.trials(study.tasks())
    assert len(list(runner._scores(study.domains, deque(trials), Execution(), lambda: None))) == 12
    monkeypatch.setattr(runner, "_HEAD_START_SECONDS", -1)
    assert not list(runner._scores(study.domains, deque(trials), Execution(), lambda: None))
    assert moved == [0, 12]


def test_only_the_trial_that_kills_its_process_fails(monkeypatch):
    from concurrent.futures import BrokenExecutor, Future
    from contextlib import contextmanager

    @contextmanager
    def fragile_pool(_, size):
        broken = []

        def submit(trial):
            broken.extend([trial] * (trial == "fatal"))
            future = Future()
            future.set_exception(BrokenExecutor()) if broken else future.set_result(runner.Score(1.0))
            return future

        yield runner.Pool(submit, size)

    monkeypatch.setattr(runner, "process_pool", fragile_pool)
    scores = list(runner._in_processes([], deque(["a", "fatal", "b", "c", "d", "e"]), 2, lambda: None))
    assert sorted(trial for trial, _ in scores) == ["a", "b", "c", "d", "e", "fatal"]
    assert [trial for trial, score in scores if "died" in score.error] == ["fatal"]


def test_a_killed_command_leaves_no_worker_and_its_finished_trials_are_reused(files, private_folders, capsys):
    from shiftlens.solvers._cli.main import main

    words = ["bench", "--protocol", "gfk-unsupervised", "--method", "nc", *files[:2], "--tasks", "last"]
    code = "import sys; from shiftlens.solvers._cli.main import main; main(sys.argv[1:])"
    command = subprocess.Popen(
        [sys.executable, "-c", code, *words, "--trials", "3000", "--jobs", "2"], stderr=subprocess.DEVNULL
    )
    try:
        while len(list(private_folders.glob("cache/trials/[!.]*"))) < 20:
            assert command.poll() is None
            time.sleep(0.05)
        orphans = workers(command.pid)
        mapped = [part.path for part in orphans[0].memory_maps()] if psutil.LINUX else []
    finally:
        command.kill()
        command.wait()
    psutil.wait_procs(orphans, timeout=10)
    assert orphans
    assert all(not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE for worker in orphans)
    assert not any("PyQt6" in path for path in mapped)
    assert main([*words, "--trials", "3", "--jobs", "1"]) == 0
    assert "of them from an earlier run" in capsys.readouterr().out


def test_a_dask_cluster_gives_the_same_numbers(domains):
    distributed = pytest.importorskip("distributed")
    expected = figures(bench(domains))
    options = {
        "n_workers": 1,
        "threads_per_worker": 2,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**options) as cluster:
        execution = Execution(scheduler=cluster.scheduler_address, fresh=True)
        assert figures(bench(domains, execution)) == expected
        assert cluster.scheduler.n_tasks >= len(expected)
        with pytest.raises(Cancelled):
            bench(domains, execution, stop_after(2))


def test_a_malformed_scheduler_address_is_named(domains):
    pytest.importorskip("distributed")
    with pytest.raises(ShiftlensError, match="Dask scheduler at nonsense://"):
        bench(domains, Execution(scheduler="nonsense://"))


def test_a_scheduler_without_dask_says_what_to_install(domains, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ShiftlensError, match=r"-m pip install .dask\[distributed\]"):
        bench(domains, Execution(scheduler="unused"))

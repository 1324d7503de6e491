"""Keeping an iteration, scoring each one, and pausing between the updates."""

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

from shiftlens.solvers import (
    RDALR,
    Affine,
    Fit,
    Iteration,
    Method,
    ShiftlensError,
    load_example,
    run_experiment,
)
from shiftlens.solvers._core import Cancelled, silent
from shiftlens.solvers._pipeline import Experiment, Settings, run, trace_of
from shiftlens.solvers._project import ViewSettings
from shiftlens.solvers._views import (
    Frame,
    Pacer,
    Timeline,
    coupling_page,
    curve_work,
    moment_at,
    scene_at,
    scored_pages,
    stage_chart,
    watch,
    with_turn,
)


class Slide(Method):
    """Move the sources a quarter of the way to the target's mean in each step."""

    def __init__(self, tells=True):
        self.tells = tells

    def adapt(self, problem, progress):
        rows = [S.copy() for S in problem.sources]
        for number in range(1, 7):
            for S in rows:
                S += (problem.target.mean(0) - S.mean(0)) / 4
            progress(Iteration(number, 1 / number, sources=rows if self.tells else None))
        return Fit.shared(problem, Affine(), adapted_sources=rows)


def toy(method="rdalr", **settings):
    source, _, target = load_example("rdalr-toy", rows=120)
    return Experiment((source,), target, Settings(method, preprocess="none", **settings))


def watched(experiment):
    scene = watch(experiment, previews=True, pacer=Pacer())
    for work in curve_work(scene):
        work(silent)
    return scene


@pytest.mark.parametrize("method", ["rdalr", "ndar", "jda", "meda", Slide()])
def test_a_kept_iteration_scores_what_the_curve_said_and_warns(method):
    source, target = load_example("subspace-shift", rows=80)
    experiment = Experiment((source,), target, Settings(method))
    trace = trace_of(experiment)
    assert list(trace.scores) == [step.number for step in trace.history]
    assert trace.scores[len(trace.history)] == run(experiment).predictions.scores.accuracy
    kept = run_experiment(source, target, method, stop_after=1)
    assert kept.accuracy == trace.scores[1]
    assert "flatters" in " ".join(kept.notes)


def test_the_curve_is_that_of_a_classifier_trained_on_each_iterations_rows():
    experiment, expected = toy(parameters={"weights": "equal"}), []
    (source,), target = experiment.sources, experiment.target

    def score(update):
        if isinstance(update.detail, Iteration):
            model = KNeighborsClassifier(1).fit(update.detail.sources()[0], source.y)
            expected.append(model.score(target.X, target.y))

    RDALR().fit(source, target, score)
    assert list(trace_of(experiment).scores.values()) == pytest.approx(expected)
    assert max(expected) - min(expected) > 0.4


def test_an_iteration_without_rows_cannot_be_kept():
    assert not trace_of(toy(Slide(tells=False))).scores
    with pytest.raises(ShiftlensError, match="cannot be kept"):
        run(toy(Slide(tells=False), stop_after=2))


def test_the_command_and_the_library_write_one_trace_and_a_kept_iteration_replays(cli, files, tmp_path):
    pair = ("run", "--source", files[0], "--target", files[1], "--method", "rdalr")
    whole = cli(*pair, "--trace", tmp_path / "t.csv")
    trace = pd.read_csv(tmp_path / "t.csv")
    assert trace["iteration"].tolist() == list(range(1, len(trace) + 1))
    assert trace["accuracy"].iloc[-1] == pytest.approx(whole["accuracy"])
    assert trace["residual"].iloc[-1] < 1e-4 < trace["residual"].iloc[-2]
    own = run_experiment(*load_example("subspace-shift", rows=60), "rdalr").trace()
    pd.testing.assert_frame_equal(own, trace, check_dtype=False, rtol=1e-4)
    kept = cli(*pair, "--stop-after", 2, "--save", tmp_path / "p.shiftlens")
    assert kept["accuracy"] == pytest.approx(trace["accuracy"][1])
    assert cli("replay", tmp_path / "p.shiftlens")["accuracy"] == kept["accuracy"] != whole["accuracy"]


def test_each_update_changes_its_own_variable_and_stepping_changes_no_result():
    pacer, seen = Pacer(), []

    def step_on(update):
        if isinstance(update.detail, Frame):
            coupling = update.detail.snapshot.diagnostics()[-1]
            seen.append((update.detail.key, coupling.terms(0, np.arange(120))))
        elif update.detail is pacer:
            pacer.go_on(by_update=True)

    pacer.go_on(by_update=True)
    scene = watch(toy(), "pca", step_on, previews=True, pacer=pacer)
    changed = {
        key[1]: [not np.allclose(old, new) for old, new in zip(seen[at][1], terms, strict=True)]
        for at, (key, terms) in enumerate(seen[1:])
        if key[0] == 20
    }
    assert changed == {  # of W S, T Z and E
        "F": [False, False, False],
        "W": [True, False, False],
        "Z": [False, True, False],
        "E": [False, False, True],
        "": [False, False, False],
    }
    turned, rebuilt, left = seen[-1][1]
    np.testing.assert_allclose(turned, rebuilt + left, atol=1e-3)
    np.testing.assert_array_equal(scene.result.adapted.sources[0], run(toy()).adapted.sources[0])


def test_a_paused_solver_can_be_cancelled():
    pacer, rests = Pacer(), []

    def cancel(update):
        rests.extend([update.done] if update.stage == "Paused" else [])
        if len(rests) == 3:
            raise Cancelled

    pacer.go_on(into=4)
    with pytest.raises(Cancelled):
        watch(toy(Slide()), "pca", cancel, pacer=pacer)
    assert rests == [4, 4, 4]


def test_a_moment_is_the_result_of_stopping_there():
    scene, kept = watched(toy()), watch(toy(stop_after=12))
    then = scene_at(scene, moment := moment_at(scene, 12))
    np.testing.assert_array_equal(then.result.predictions.values, kept.result.predictions.values)
    np.testing.assert_array_equal(then.samples.outlier_score, kept.samples.outlier_score)
    Z = coupling_page(then.coupling, then.samples).charts[0].values
    np.testing.assert_array_equal(Z, kept.pages[-1].charts[0].values)
    assert not np.allclose(Z, scene.pages[-1].charts[0].values)
    shown, last = (
        stage_chart(s, "after", ViewSettings(), moment=m) for s, m in ((then, moment), (scene, None))
    )
    assert shown.shapes[0].lines[0].tolist() != last.shapes[0].lines[0].tolist()


def test_the_timeline_keeps_to_its_budget_and_always_has_the_newest():
    frames = watched(toy()).frames
    timeline = Timeline(snapshot_budget=5 * frames[0].snapshot.nbytes + 100)
    for frame in frames:
        timeline.add(frame)
        assert timeline.frames[-1].snapshot is frame.snapshot
        assert sum(each.snapshot is not None for each in timeline.frames) <= 5
    assert len(timeline.frames) == len(timeline.history) == len(frames) > 20


def test_the_drawn_angle_is_the_toys():
    source, target = load_example("turned-clouds", shift=35)
    scene = watch(Experiment((source,), target, Settings("rdalr", preprocess="none")))
    label = with_turn(stage_chart(scene, "after", ViewSettings()), scene).marks[-1].text
    assert float(label.removeprefix("W has turned ").removesuffix("°")) == pytest.approx(35, abs=4)


def test_accuracy_along_the_flow_starts_at_the_sources_pca_and_ends_at_the_targets():
    source, target = load_example("subspace-shift", rows=100)
    settings = Settings("gfk", {"n_components": 4}, preprocess="none")
    scene = watched(Experiment((source,), target, settings))
    along, whole = scored_pages(scene)[0].charts[-1].series
    for own, found in ((source, along.y[0]), (target, along.y[-1])):
        basis = np.linalg.svd(own.X - own.X.mean(0))[2][:4].T
        model = KNeighborsClassifier(1).fit(source.X @ basis, source.y)
        assert found == pytest.approx(100 * model.score(target.X @ basis, target.y))
    assert whole.y[0] == pytest.approx(100 * scene.result.predictions.scores.accuracy)


def test_a_moment_of_a_regression_is_drawn_against_the_truth():
    source, target = load_example("two-instruments")
    experiment = Experiment((source,), target, Settings("rdalr", task="regression"))
    scene = watched(experiment).viewed("predicted")
    kept = run(experiment.with_settings(stop_after=2)).predictions.values
    np.testing.assert_allclose(
        moment_at(scene, 2).plot.points[-len(kept) :], np.column_stack([target.y, kept])
    )


def test_a_run_that_never_reaches_the_kept_iteration_says_so():
    assert "has no iteration 3" in " ".join(run(toy("gfk", stop_after=3)).notes)

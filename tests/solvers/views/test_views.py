"""A view must show what happened, and nothing that did not."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from shiftlens.gui._plots.gestures import inside_polygon
from shiftlens.solvers._core import Domain, silent, take_rows
from shiftlens.solvers._examples import load_example
from shiftlens.solvers._measures import shift_plane
from shiftlens.solvers._measures.class_map import nearest_votes
from shiftlens.solvers._pipeline import Experiment, Settings, run
from shiftlens.solvers._project import ViewSettings
from shiftlens.solvers._reading import load_domains
from shiftlens.solvers._review import verdict
from shiftlens.solvers._views import (
    Viewpoint,
    inspect_row,
    moment_at,
    replay_length,
    short_names,
    stage_chart,
    watch,
)


def readable(points, labels, scoring="accuracy"):
    """How well a 10-NN on the two coordinates tells the labels."""
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return cross_val_score(KNeighborsClassifier(10), points, labels, cv=folds, scoring=scoring).mean()


def gain(scene):
    target = scene.samples.in_target
    before, after = (
        readable(scene.view.plots[side].points[target], scene.samples.truth[target])
        for side in ("before", "after")
    )
    return after - before


def apart(first, second, standardise=True):
    points = shift_plane([first.astype(float), second.astype(float)], silent, standardise=standardise).points
    return readable(points, np.arange(len(points)) >= len(first), "roc_auc")


def turned(classes, rows, width=20):
    """The target is the source's classes, pushed along a few directions."""
    rng = np.random.default_rng(0)
    centres, y = 1.5 * rng.standard_normal((classes, width)), np.arange(rows) % classes
    nuisance = 6 * rng.standard_normal((rows, 3)) @ np.linalg.qr(rng.standard_normal((width, 3)))[0].T
    return Domain("s", centres[y] + 0.5 * rng.standard_normal((rows, width)), y), Domain(
        "t", centres[y] + nuisance, y
    )


@pytest.mark.parametrize("method", ["rdalr", "gfk"])
def test_the_class_map_shows_the_gain_on_caltech_to_amazon(surf, method):
    scene = watch(Experiment((surf["C"],), surf["A"], Settings(method)), "auto")
    assert scene.view.kind == "class-map"
    real = scene.result.predictions.scores.accuracy - scene.result.baseline.scores.accuracy
    assert gain(scene) > max(0.03, real / 2)


@pytest.mark.parametrize(("classes", "rows"), [(2, 200), (3, 150), (100, 1500)])
def test_the_class_map_puts_a_row_at_its_class_for_any_number_of_classes(classes, rows):
    source, _ = turned(classes, rows)
    scene = watch(
        Experiment((source,), replace(source, name="t", X=source.X + 0.1), Settings("gfk")), "class-map"
    )
    layout, points = scene.backdrop.class_map(), scene.view.plots["before"].points[rows:]
    nearest = np.linalg.norm(
        (points[:, None] - layout.places)[..., : 1 if classes == 2 else 2], axis=2
    ).argmin(1)
    assert np.mean(nearest == source.y) > 0.98
    assert len(np.unique(points.round(4), axis=0)) > 0.95 * rows
    assert [mark.text for mark in scene.view.plots["before"].marks] == list(map(str, range(classes)))


def test_votes_match_plain_loops():
    rng = np.random.default_rng(0)
    rows, voters, columns = rng.normal(50, 1, (7, 5)), rng.normal(50, 1, (40, 5)), np.arange(40) % 4
    votes = nearest_votes(rows, voters, columns, silent)
    for row, leading, shares, distance in zip(rows, votes.columns, votes.shares, votes.distance, strict=True):
        squares, tally = ((voters - row) ** 2).sum(1), np.zeros(4)
        near = np.argsort(squares)[:10]
        for voter in near:
            tally[columns[voter]] += 1.25 - (squares[voter] - squares[near[0]]) / np.ptp(squares[near])
        np.testing.assert_allclose(shares, (tally**3 / np.sum(tally**3))[leading], atol=1e-4)
        assert distance == pytest.approx(np.sqrt(squares.min()), rel=1e-4)


@pytest.mark.parametrize("kind", ["class-map", "shift"])
def test_target_labels_move_no_point(kind):
    source, target = turned(4, 80)
    first, second = (
        watch(Experiment((source,), replace(target, y=y), Settings("gfk")), kind) for y in (target.y, None)
    )
    for stage, plot in first.view.plots.items():
        np.testing.assert_array_equal(plot.points, second.view.plots[stage].points)


@pytest.mark.parametrize("method", ["rdalr", "gfk"])
def test_the_class_map_replays_though_another_view_was_watched(method):
    source, target = turned(4, 120)
    scene = watch(Experiment((source,), target, Settings(method)), "pca").viewed("class-map")
    first, middle, last = (moment_at(scene, step).plot.points for step in (0, 2, replay_length(scene) - 1))
    assert not np.allclose(first, middle) and not np.allclose(middle, last, atol=0.01)
    if method == "rdalr":
        np.testing.assert_array_equal(first, scene.view.plots["before"].points)
        assert np.median(np.abs(last - scene.view.plots["after"].points)[120:]) < 0.01


def test_a_method_that_moves_no_row_is_drawn_by_its_classifier():
    source, target = turned(4, 120)
    scene = watch(
        Experiment((source,), target, Settings("target-only", classifier="logistic", target_per_class=20)),
        "class-map",
    )
    places, points = scene.backdrop.class_map().places, scene.view.plots["after"].points[120:]
    assert (
        np.mean(np.linalg.norm(points[:, None] - places, axis=2).argmin(1) == scene.result.predictions.values)
        > 0.9
    )
    assert not np.allclose(points, scene.view.plots["before"].points[120:])


def test_the_shift_view_shows_real_shifts_and_invents_none(surf, data):
    red, white = (load_domains(path)[0].X for path in sorted((data / "wine-quality").glob("*.csv")))
    assert apart(red, white) >= 0.95
    assert apart(surf["A"].X, surf["W"].X) >= 0.8
    for X in (surf["A"].X, surf["W"].X, red):
        assert apart(*np.array_split(np.random.default_rng(0).permutation(X), 2)) < 0.62


def test_equal_means_are_no_shift_and_a_change_of_spread_is_one():
    first, second = np.random.default_rng(0).standard_normal((2, 300, 200))
    assert apart(first - first.mean(0), second - second.mean(0), standardise=False) < 0.6
    assert apart(first, 1.3 * second) > 0.95


def test_the_3d_view_draws_each_domain_in_its_own_plane():
    source, target = load_example("tilted-planes", noise=0)
    scene = watch(Experiment((source,), target, Settings("gfk", {"n_components": 2}, "none")), "auto")
    plot = scene.view.space.seen(Viewpoint(0, 0), 0.5)  # along the line that the planes share
    slopes = [np.degrees(np.arctan(np.polyfit(*shape.lines[0].T, 1)[0])) for shape in plot.shapes[:3]]
    np.testing.assert_allclose(slopes, [35, -35, 0], atol=1e-6)
    assert np.degrees(np.arctan(np.polyfit(*plot.points[:200].T, 1)[0])) == pytest.approx(35)


def test_trails_join_before_and_after_and_a_contour_holds_its_share():
    source, target = load_example("turned-clouds")
    scene = watch(Experiment((source,), target, Settings("rdalr", preprocess="none")))
    (shape,) = stage_chart(
        scene, "after", ViewSettings(colouring="domain", regions=False, trails=True)
    ).shapes
    np.testing.assert_allclose(
        np.array(shape.lines), np.stack([source.X, scene.result.adapted.sources[0]], 1)
    )
    wide, tight = stage_chart(
        scene, "before", ViewSettings(colouring="domain", regions=False, contours=True)
    ).shapes[:2]
    held = [
        np.any([inside_polygon(source.X, ring) for ring in shape.lines], 0).mean() for shape in (wide, tight)
    ]
    assert held == pytest.approx([0.9, 0.5], abs=0.05)


def test_a_row_is_opened_with_its_neighbours_and_what_rebuilds_it():
    source, target = load_example("subspace-shift", rows=60)
    source.X[7, 41] += 30
    scene = watch(Experiment((source,), target, Settings("rdalr", {"weights": "equal"}, preprocess="none")))
    for relatives, rows in zip(
        inspect_row(scene, 65).relatives, (source.X, scene.result.adapted.sources[0]), strict=True
    ):
        assert list(relatives.indices) == np.argsort(np.linalg.norm(rows - target.X[5], axis=1))[:3].tolist()
        assert relatives.outcome == source.y[relatives.indices[0]]
    assert inspect_row(scene, 7).errors[0][0] == "column 42"
    weights = np.linalg.lstsq(target.X.T, scene.result.adapted.sources[0][2])[0]
    assert inspect_row(scene, 2).relatives[2].indices[0] == 60 + weights.argmax()


def test_a_loss_is_called_one_and_rare_classes_get_their_baselines():
    source, _, target = load_example("failures")
    rare = take_rows(target, np.flatnonzero((target.y == "A") | (np.arange(300) < 60)))
    said = verdict(
        run(Experiment((source,), rare, Settings("rdalr", preprocess="none", parameters={"alpha": 1e-3})))
    )
    assert 'Always answering "A" gives 83.3%' in said.sentences[-1]
    _, target = load_example("turned-clouds")
    lost = verdict(run(Experiment((target,), target, Settings("rdalr", parameters={"alpha": 1e-4}))))
    assert (lost.tone, lost.change[0], lost.sentences[0]) == ("loss", "−", "RDALR made it worse.")


def test_names_lose_only_what_they_share():
    names = [f"hospital_north_ward_{number:02}_scan.csv" for number in (1, 2, 11)]
    assert short_names(names) == ["…ward_01…", "…ward_02…", "…ward_11…"]
    assert short_names(["site 1", "site 2", ""]) == ["site 1", "site 2", ""]
    assert len(set(short_names([f"averyveryverylongnamewithnobreaks{n}" for n in range(30)]))) == 30


def test_the_command_writes_each_view_an_animation_and_figures_at_size(files, cli, tmp_path):
    pair = ("run", "--source", files[0], "--target", files[1], "--method", "gfk")
    cli(
        *pair,
        "--projection",
        "shift",
        "--out",
        tmp_path / "p.csv",
        "--figure",
        tmp_path / "s.png",
        "--figure-size",
        "slide",
    )
    table = pd.read_csv(tmp_path / "p.csv")
    assert np.isfinite(table[["loaded_x", "loaded_y", "before_x", "after_y"]]).all(axis=None)
    assert Image.open(tmp_path / "s.png").size == (1919, 1080)
    cli(
        *pair[:-1],
        "rdalr",
        "--set",
        "max_iter=3",
        "--projection",
        "class-map",
        "--trails",
        "--animation",
        tmp_path / "a.gif",
    )
    assert Image.open(tmp_path / "a.gif").n_frames == 4
    assert "These do: class-map" in cli(
        *pair[:-1], "nc", "--projection", "space", "--out", tmp_path / "p.csv", fails=True
    )
    assert "nothing to animate" in cli(*pair[:-1], "nc", "--animation", tmp_path / "a.gif", fails=True)


@pytest.mark.parametrize("voters", [7, 1003])
def test_the_voters_are_the_nearest_rows(voters):
    rng = np.random.default_rng(0)
    rows, others = rng.standard_normal((50, 4)), rng.standard_normal((voters, 4))
    votes = nearest_votes(rows, others, np.arange(voters), silent)  # each voter is a class of its own
    plain = np.linalg.norm(rows[:, None] - others, axis=2).argsort(1)[:, :10]
    np.testing.assert_array_equal(votes.columns, plain)


def test_the_class_map_of_a_long_target_is_a_sample_and_says_so():
    source, target = turned(3, 21_000, 4)
    scene = watch(Experiment((take_rows(source, np.arange(90)),), target, Settings("shares")), "class-map")
    for plot in scene.view.plots.values():
        assert (plot.shown.sum(), plot.description) == (20_000, "20,000 of 21,000 rows")

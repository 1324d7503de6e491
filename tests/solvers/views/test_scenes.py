from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from shiftlens.solvers import ShiftlensError, load_example
from shiftlens.solvers._core import Cancelled
from shiftlens.solvers._examples import ExampleInput, examples
from shiftlens.solvers._pipeline import Experiment, Settings
from shiftlens.solvers._project import Document
from shiftlens.solvers._views import Frame, Timeline, confusion, watch


def example_scene(name, projection="pca", settings=None, **values):
    origin = ExampleInput.of(name, **values)
    domains = origin.make()
    document = Document.of_example(origin, domains).with_settings(**(settings or {}))
    return watch(document.experiment({origin: domains}), projection)


@pytest.mark.parametrize(
    "name", [name for name, own in examples().items() if own.generator not in ("studio", "seasons")]
)
def test_each_example_shows_what_its_text_promises(name):
    result = (scene := example_scene(name)).result
    if name == "failures":
        assert result.predictions.scores.accuracy < 0.1
    elif name == "class-planes":
        Z = np.abs(scene.pages[-1].charts[0].values)
        assert Z[np.kron(np.eye(3, dtype=bool), np.ones((40, 40), bool))].sum() > 0.8 * Z.sum()
        assert result.fitted.history[-1].rank == 6
    elif not result.task.has_classes:
        assert result.predictions.scores.rmse < 0.3 * result.baseline.scores.rmse
    else:
        assert result.predictions.scores.accuracy > result.baseline.scores.accuracy + 0.05
    assert not result.warnings


def test_examples_check_their_knobs_and_follow_their_seed():
    first, again, other = (load_example("rdalr-toy", seed=seed)[0].X for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    with pytest.raises(ShiftlensError, match="noise must be from"):
        load_example("rdalr-toy", noise=-1)


def test_two_features_are_shown_as_they_are():
    scene = example_scene("turned-clouds")
    np.testing.assert_array_equal(
        scene.view.plots["before"].points, np.concatenate([d.X for d in load_example("turned-clouds")])
    )


@pytest.mark.parametrize("method", ["rdalr", "gfk", "pca"])
def test_regions_hold_the_prediction_at_each_target_point(method):
    scene = example_scene("turned-clouds", settings={"method": method, "classifier": "logistic"})
    for side, regions in scene.view.regions.items():
        left, right, bottom, top = regions.extent
        x, y = scene.view.plots[side].points[scene.samples.in_target].T
        rows, columns = (
            len(regions.codes) * share
            for share in ((y - bottom) / (top - bottom), (x - left) / (right - left))
        )
        under = regions.codes[rows.astype(int), columns.astype(int)]
        assert np.mean(under == scene.samples.predicted[side][scene.samples.in_target]) > 0.93
    assert len(scene.view.regions) == 2


def test_regions_match_classifying_every_pixel():
    scene = example_scene("rdalr-toy")
    regions, view = scene.view.regions["before"], scene.view.plots["before"]
    left, right, bottom, top = regions.extent
    middles = (np.arange(len(regions.codes)) + 0.5) / len(regions.codes)
    pixels = np.array(
        [(left + x * (right - left), bottom + y * (top - bottom)) for y in middles for x in middles]
    )
    plain = scene.result.baseline.model.predict((pixels + view.origin) @ view.axes.T)
    assert np.mean(plain == regions.codes.ravel()) > 0.995


def test_iterations_move_in_one_frame_and_end_at_the_result():
    scene = example_scene("subspace-shift")
    assert scene.view.plots["after"].axes is scene.view.plots["before"].axes
    assert len(scene.frames) == len(scene.result.fitted.history)
    np.testing.assert_allclose(scene.at(scene.frames[-1]).points, scene.view.plots["after"].points, atol=1e-4)
    assert not np.allclose(scene.at(scene.frames[0]).points, scene.view.plots["after"].points, atol=0.1)


def test_the_timeline_stays_in_its_budget_and_keeps_both_ends():
    first = example_scene("turned-clouds").frames[0]
    timeline = Timeline(budget=10 * first.source_points.nbytes)
    for number in range(1, 200):
        timeline.add(Frame(replace(first.iteration, number=number), first.source_points))
        kept = [frame.iteration.number for frame in timeline.frames]
        assert (kept[0], kept[-1]) == (1, number)
        assert min(number, 5) <= len(kept) <= 10


def test_the_flow_runs_from_the_sources_line_to_the_targets():
    scene = example_scene("turned-clouds", settings={"method": "gfk"})
    for t, domain in zip((0, 1), load_example("turned-clouds"), strict=True):
        direction = np.linalg.svd(domain.X - domain.X.mean(0))[2][:1]
        np.testing.assert_allclose(
            scene.view.along_flow(t).points,
            scene.view.plots["before"].points @ direction.T @ direction,
            atol=1e-9,
        )


def test_the_class_plane_separates_better_than_pca_and_ignores_target_labels():
    source, target = load_example("digits")[:2]

    def points(kind, labels):
        return (
            watch(Experiment((source,), replace(target, y=labels), Settings("source-only")), kind)
            .view.plots["before"]
            .points
        )

    def within_share(plane):
        rows = plane[: len(source.y)]
        return np.mean([rows[source.y == digit].var(0).sum() for digit in range(10)]) / rows.var(0).sum()

    assert within_share(points("classes", target.y)) < 0.7 * within_share(points("pca", target.y))
    np.testing.assert_array_equal(points("classes", target.y), points("classes", None))


def test_tsne_keeps_classes_together_and_can_be_cancelled():
    scene = example_scene("subspace-shift", rows=60, outliers=0)
    points = scene.viewed("tsne").view.plots["before"].points
    nearest = np.argsort(np.linalg.norm(points[:, None] - points, axis=2))[:, 1]
    assert np.mean(scene.samples.truth[nearest] == scene.samples.truth) > 0.8

    def cancel(update):
        if update.stage == "t-SNE":
            raise Cancelled

    with pytest.raises(Cancelled):
        scene.viewed("tsne", cancel)


def test_z_rebuilds_the_sources_and_the_confusion_matrix_counts_rows():
    scene = example_scene("subspace-shift", rows=80)
    result, samples = scene.result, scene.samples
    Z = next(page for page in scene.pages if page.name == "Rebuilt from (Z)").charts[0].values
    order = np.argsort(result.prepared.truth[0], kind="stable")
    np.testing.assert_allclose(Z @ result.adapted.target[order], result.adapted.sources[0][order], atol=0.01)
    expected = confusion_matrix(result.prepared.truth[-1], result.predictions.values)
    np.testing.assert_array_equal(confusion(samples, "after").chart.values, expected)

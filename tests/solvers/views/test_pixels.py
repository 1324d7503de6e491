import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from shiftlens.solvers import Domain, ShiftlensError, load_domains, load_example
from shiftlens.solvers._core import PixelGrid, pixel_grid
from shiftlens.solvers._pipeline import Experiment, Settings
from shiftlens.solvers._views import find_changes, inspect_row, watch

RNG = np.random.default_rng(0)


def pictures(*shape):
    return gaussian_filter(RNG.normal(size=(60, *shape)), (0, 1.5, 1.5, 2)[: len(shape) + 1])


@pytest.mark.parametrize(
    ("X", "grid"),
    [
        (pictures(12, 12), PixelGrid(12, 12)),
        (pictures(24, 16), PixelGrid(24, 16)),
        (pictures(16, 16, 3), PixelGrid(16, 16, 3)),
        (pictures(16, 16, 3).transpose(0, 3, 1, 2), PixelGrid(16, 16, 3, by_planes=True)),
        (RNG.poisson(2, (60, 400)), None),
        (RNG.normal(size=(60, 256)).cumsum(1), None),
        (RNG.normal(size=(60, 256)) + RNG.normal(0, 3, (60, 1)), None),
    ],
)
def test_pictures_are_told_from_counts_spectra_and_a_common_factor(X, grid):
    assert pixel_grid(Domain("a", X.reshape(60, -1))) == grid


def test_a_stated_shape_is_believed_checked_and_reported(cli, tmp_path):
    np.save(noise := tmp_path / "noise.npy", RNG.normal(size=(60, 24)))
    np.save(smooth := tmp_path / "smooth.npy", pictures(10, 10).reshape(60, -1))

    def shape(*words):
        return cli("inspect", *words, "--orientation", "rows")["files"][0]["domains"][0]["image_shape"]

    assert [shape(noise), shape(noise, "--image-shape", "4x6")] == [None, [4, 6]]
    assert [shape(smooth), shape(smooth, "--image-shape", "none")] == [[10, 10], None]
    with pytest.raises(ShiftlensError, match="5 x 5 has 25 values"):
        load_domains(noise, image_shape=(5, 5))
    with pytest.raises(ShiftlensError, match="such as 28x28"):
        load_domains(noise, image_shape="large")


def test_a_row_shows_as_loaded_as_adapted_and_with_its_planted_error():
    clean = pictures(10, 10)[:3].reshape(3, -1)
    source, target = (RNG.random((40, 3)) @ clean for _ in range(2))
    source[0, 23] += 30 * source.std()
    labels = np.arange(40) % 2
    experiment = Experiment(
        (Domain("a", source, labels),), Domain("b", target), Settings("rdalr", preprocess="none")
    )
    shown = dict(inspect_row(watch(experiment), 0).pictures)
    assert list(shown) == ["As loaded", "As adapted", "Left over (E)"]
    assert shown["As loaded"][2, 3, 0] == 255
    assert shown["Left over (E)"].astype(int).sum(-1).argmin() == 23  # the strongest colour is the darkest


def test_the_map_of_pixels_shows_where_they_changed():
    source = pictures(10, 12)
    target = source + np.pad([[5.0]], ((2, 7), (9, 2)))
    changes = find_changes(
        Experiment((Domain("a", source.reshape(60, -1)),), Domain("b", target.reshape(60, -1)))
    )
    pages = {page.name: page.charts for page in changes.pages}
    assert "Curves" not in pages
    np.testing.assert_allclose(pages["Pixels"][2].values, (target - source)[0], atol=1e-5)
    assert [set(changes.samples.in_target[rows]) for rows in changes.typical()] == [{False}, {True}]


def test_a_spectrum_is_a_curve_over_its_wavelengths():
    source, target = load_example("two-instruments", rows=20)
    facts = inspect_row(watch(Experiment((source,), target, Settings("nc", task="regression"))), 23)
    assert (facts.pictures, facts.curve.series[0].x[0]) == ((), 1100)
    np.testing.assert_array_equal(facts.curve.series[0].y, target.X[3])


@pytest.mark.parametrize(
    ("names", "order"),
    [
        (["batch10", "batch2", "batch1"], ["batch1", "batch2", "batch10"]),
        (["Jan 2021", "Dec 2020", "March 2021"], ["Dec 2020", "Jan 2021", "March 2021"]),
        (["amazon", "dslr", "webcam"], None),
        (["site 1", "site 2", "site 3"], None),
    ],
)
def test_only_domains_with_an_order_are_joined_as_drift(names, order):
    domains = [Domain(name, RNG.normal(size=(30, 2))) for name in names]
    pages = {
        page.name: page.charts[0]
        for page in find_changes(Experiment((domains[0],), domains[1]), domains).pages
    }
    if order:
        assert list(pages["Drift"].x_names) == order
    else:
        assert "Drift" not in pages
        assert {series.style for series in pages["Each domain"].series} == {"bars"}


def test_a_blank_margin_is_not_called_a_stuck_column():
    source, target = np.abs(pictures(12, 12)), np.abs(pictures(12, 12))
    target[:, :2] = 0
    changes = find_changes(
        Experiment((Domain("a", source.reshape(60, -1)),), Domain("b", target.reshape(60, -1)))
    )
    assert changes.features[0].gap == 1
    assert "stuck" not in changes.sentence()

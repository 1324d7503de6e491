import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers._core import Domain
from shiftlens.solvers._pipeline import Experiment
from shiftlens.solvers._project import ViewSettings
from shiftlens.solvers._reading import load_domains
from shiftlens.solvers._views import describe_shift, find_changes


def charts(changes):
    return {page.name: page.charts[0] for page in changes.pages}


def test_features_are_ranked_with_their_distributions_and_gaps_are_counted(write):
    rng = np.random.default_rng(0)
    paths = []
    for name, offset, north, blank in (("lab", 0, 90, 0), ("field", 1.5, 10, 25)):
        table = pd.DataFrame(
            {
                "same": rng.normal(size=100),
                "moved": rng.normal(offset, size=100),
                "label": np.arange(100) % 4 == 0,
            }
        )
        table["region"] = rng.permutation(np.where(np.arange(100) < north, "north", "south"))
        table.loc[: blank - 1, "same"] = np.nan
        paths.append(write(table.to_csv(index=False), f"{name}.csv"))
    source, target = (load_domains(path, missing="impute")[0] for path in paths)
    changes = find_changes(Experiment((source,), target))
    assert [feature.name for feature in changes.features] == ["region", "moved", "same (missing)", "same"]
    region, moved, *_ = changes.distributions
    assert [dict(zip(region.x_names, series.y, strict=True))["north"] for series in region.series] == [90, 10]
    assert [np.average(series.x, weights=series.y) for series in moved.series] == pytest.approx(
        [0, 1.5], abs=0.3
    )
    assert [series.y.tolist() for series in charts(changes)["Gaps"].series] == [[0], [25]]
    assert charts(changes)["Class shares"].series[0].y.tolist() == [75, 25]
    coloured = changes.scatter(ViewSettings(colouring="feature", feature="region"))
    assert (coloured.colour_names, np.sum(coloured.colours == 0)) == (("region: north", "region: south"), 100)


def test_ordered_features_are_drawn_as_curves_and_others_are_not():
    noise = np.random.default_rng(0).standard_normal((2, 50, 60))
    walks = noise.cumsum(2)
    curves = charts(find_changes(Experiment((Domain("a", walks[0]),), Domain("b", walks[1] + 3))))["Curves"]
    np.testing.assert_allclose(curves.series[1].y, walks[1].mean(0) + 3)
    alike = noise + 3 * noise[:, :, :1]  # every column is like every other
    for X in (noise, alike):
        assert "Curves" not in charts(find_changes(Experiment((Domain("a", X[0]),), Domain("b", X[1]))))


def test_drift_grows_with_the_distance_from_the_source():
    rng = np.random.default_rng(0)
    months = [Domain(f"month {month}", rng.normal(0.4 * month, size=(150, 3))) for month in range(5)]
    drift = charts(find_changes(Experiment((months[0],), months[2]), months))["Drift"]
    assert drift.x_names == tuple(month.name for month in months)
    assert all(series.y[0] == 0 and (np.diff(series.y) > 0).all() for series in drift.series)


def test_the_command_and_the_library_agree(files, cli, tmp_path):
    printed = cli("changes", "--source", files[0], "--target", files[1], "--figure", tmp_path / "changes.svg")
    described = describe_shift(*(load_domains(path)[0] for path in files))
    assert (printed["size"], printed["auc"], printed["features"]) == (
        "large",
        described.auc,
        list(described.features),
    )
    assert described.features[0]["name"] in (tmp_path / "changes.svg").read_text("utf-8")

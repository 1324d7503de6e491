import numpy as np
import pytest

from shiftlens.solvers._core import packed, unpacked
from shiftlens.solvers._measures import ColumnSummary, column_change


def drawn(mean, spread, seed=1):
    return np.random.default_rng(seed).normal(mean, spread, 600).round(1)


@pytest.mark.parametrize(
    ("name", "usual", "values", "kind", "words"),
    [
        ("pressure", (1015, 7), drawn(1011, 4) / 10, "unit", "is a tenth of its usual value"),
        ("pressure", (1015, 7), (drawn(1013, 6) / 33.8639).round(2), "unit", "like inHg for hPa"),
        ("MaxTemp", (22, 5), (drawn(24, 5) * 1.8 + 32).round(), "unit", "°F in place of °C"),
        ("level", (50, 4), drawn(70, 4), "offset", "about 20 above"),
        ("level", (50, 4), drawn(54, 4), "level", "higher than usual"),
        ("level", (50, 4), drawn(50, 12), "spread", "varies more"),
        ("level", (50, 4), np.full(600, 51.5), "stuck", "is stuck at 51.5"),
        ("level", (50, 4), np.full(600, np.nan), "empty", "is empty"),
        ("level", (50, 4), np.where(np.arange(600) % 2, np.nan, drawn(50, 4)), "gaps", "missing in 50%"),
        ("humidity", (25, 8), drawn(77, 14), "level", "higher than usual"),
    ],
)
def test_a_change_is_named_and_can_be_undone(name, usual, values, kind, words):
    change = column_change(ColumnSummary.of(name, drawn(*usual, seed=0)), values)
    assert change.kind == kind and words in str(change) and 0 < change.size <= 1
    if kind in ("unit", "offset"):
        assert np.mean(values * change.factor + change.offset) == pytest.approx(usual[0], abs=usual[1])


def test_another_sample_is_no_change_and_a_wet_season_is_no_unit():
    assert column_change(ColumnSummary.of("x", drawn(5, 2, 0)), drawn(5, 2)) is None
    dry, wet = (np.random.default_rng(0).exponential(mean, 600).round(1) for mean in (2, 20))
    assert column_change(ColumnSummary.of("rain", dry), wet).kind == "level"
    assert column_change(ColumnSummary.of("rain", dry), dry * 10).kind == "unit"


def test_categories():
    usual = ColumnSummary.of("wind", np.array(["N", "S", "E", "W"] * 50, object))
    assert column_change(usual, np.array(["N", "S", "E", "W"] * 20, object)) is None
    change = column_change(usual, np.array(["north", "S", "E", "W"] * 90, object))
    assert str(change) == "wind has a new value, north, in 25% of rows" and change.size == 0.25


def test_a_summary_is_stored_and_holds_no_rows_value():
    values, arrays = np.random.default_rng(0).normal(size=60), {}
    summary = unpacked(packed(ColumnSummary.of("x", values), arrays, "usual"), arrays)
    assert len(summary.quantiles) == 12 and not np.isin(summary.quantiles, values).any()
    assert ColumnSummary.of("who", np.array(["Ann"] + ["staff"] * 9, object)).categories == ("staff",)

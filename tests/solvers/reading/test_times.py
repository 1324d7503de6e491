import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers import ShiftlensError, load_domains
from shiftlens.solvers._core import Fixable, take_rows
from shiftlens.solvers._reading import read_times

DAYS = pd.date_range("2031-01-05 06:10", periods=30, freq="3D")


@pytest.fixture
def table(X, y, tmp_path):
    def read(columns, **options):
        frame = pd.DataFrame({"width": X[:, 0], **columns, "depth": X[:, 1], "label": y})
        frame.to_csv(tmp_path / "rows.csv", index=False)
        (domain,) = load_domains(tmp_path / "rows.csv", **options)
        return domain

    return read


def assert_times(domain, expected):
    assert domain.feature_names == ("width", "depth")
    assert not domain.provenance.categorical and domain.row_names is None
    np.testing.assert_array_equal(read_times(domain).values, expected.to_numpy("datetime64[ms]"))


@pytest.mark.parametrize(
    "style",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%Y", "%d%b%Y", "%B %d, %Y"),
        *("%Y%m%d", "%Y年%m月%d日", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p"),
        *("%a, %d %b %Y %H:%M:%S GMT", "%a %b %d %H:%M:%S %Y", "%Y%m%d%H%M%S", "%Y%m%dT%H%M%S"),
    ],
)
def test_a_date_in_any_usual_spelling_is_the_time_and_no_feature(table, style):
    written = [day.strftime(style) for day in DAYS]
    assert_times(table({"measured": written}), DAYS if "%M" in style else DAYS.normalize())


def test_times_in_numbers_and_in_several_columns(table):
    seconds = (DAYS - pd.Timestamp(0)).total_seconds().astype("int64")
    assert_times(table({"timestamp": seconds}), DAYS)
    assert_times(table({"logged": np.roll(seconds, 9) * 1000}), DAYS[np.roll(np.arange(30), 9)])
    months = ["Januar", "Februar", "März", "April"]
    assert_times(
        table({"am": [f"{day.day}. {months[day.month - 1]} 2031" for day in DAYS]}), DAYS.normalize()
    )
    assert_times(table({"date": (DAYS - pd.Timestamp("1899-12-30")).days}), DAYS.normalize())
    assert_times(table({"Date": DAYS.date, "Time": DAYS.time}), DAYS)
    parts = {"year": DAYS.year, "month": DAYS.month, "day": DAYS.day, "hour": DAYS.hour}
    assert_times(table(parts), DAYS.floor("h"))
    months = DAYS.to_period("M")
    assert_times(table({"Year": DAYS.year, "Month": DAYS.month_name()}), months.to_timestamp())
    for periods in (months, DAYS.to_period("Q")):
        assert_times(table({"period": periods}), periods.to_timestamp())


def test_quantities_that_are_named_like_times_stay_features(table):
    rng = np.random.default_rng(0)
    columns = {
        "year": rng.integers(1990, 2020, 30),
        "hour": rng.integers(0, 24, 30),
        "time": rng.integers(0, 300, 30),
        "lead_time": np.arange(30) * 3,
        "revenue": rng.integers(10**9, 2 * 10**9, 30),
    }
    domain = table(columns)
    assert table({"version": ["1.2.10", "1.3.11"] * 15}).provenance.times is None
    assert set(columns) < set(domain.feature_names) and read_times(domain) is None


def test_a_marked_batch_number_is_a_count_that_follows_its_rows(table):
    moments = read_times(take_rows(table({"batch": np.arange(30) // 10}, time="batch"), np.array([25, 3])))
    assert not moments.is_calendar and moments.values.tolist() == [2, 0]


def test_days_and_months_that_could_be_either_are_asked_about_only_when_it_matters(table):
    dates = {"date": [f"0{row % 9 + 1}/02/2031" for row in range(30)]}
    with pytest.raises(Fixable, match=r"01/02/2031 could have the day or the month first.*day_first=True"):
        read_times(table(dates))
    assert read_times(table(dates, day_first=True)).values[0] == np.datetime64("2031-02-01")
    assert read_times(table(dates, day_first=False)).values[0] == np.datetime64("2031-01-02")


def test_unreadable_times_are_named(table):
    moments = read_times(table({"date": ["soon", "2031-02-30", "", *map(str, DAYS.date[3:])]}))
    assert moments.known.tolist() == [False] * 3 + [True] * 27
    assert "'soon' in row 1, '2031-02-30' in row 2" in moments.notes[0] and "1 row: 3" in moments.notes[1]
    with pytest.raises(ShiftlensError, match="No time can be read in shift"):
        read_times(table({"shift": ["early", "late"] * 15}, time="shift"))


def test_a_label_file_may_list_its_labels_by_their_time(table, tmp_path):
    (tmp_path / "answers.csv").write_text(f"date,label\n{DAYS.date[2]},oak\n{DAYS.date[0]},elm\n")
    domain = table({"date": DAYS.date}, label_file="answers.csv")
    assert domain.y[:3].tolist() == ["elm", None, "oak"] and domain.row_names is None

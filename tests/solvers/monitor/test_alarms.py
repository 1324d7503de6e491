from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers import Domain, ShiftlensError, load_domains, monitor, take_periods


def watched(table, **options):
    return monitor(table.drop(columns="label", errors="ignore"), label=False, **options)


def alarms(result):
    return {period["name"]: period["alarms"] for period in result.periods if period["alarms"]}


@pytest.mark.parametrize("until", ["2021-04-01", "2022-01-01", "2023-01-01"])
def test_seasons_raise_no_alarm_once_the_reference_has_a_year(station, until):
    result = watched(station, reference_until=until)
    assert [period["reference"] for period in result.periods] == [
        own["name"] < until[:7] for own in result.periods
    ]
    if until > "2022":
        assert alarms(result) == {} and result.sentence.startswith("No column left")
    else:
        assert {name for own in alarms(result).values() for name in own} <= {"heat", "dust"}
        assert not alarms(result) or "a season may count" in " ".join(result.notes)


@pytest.mark.parametrize(
    ("column", "spoil", "words"),
    [
        ("dust", lambda cells: cells / 10, "is a tenth of its usual value for the season"),
        ("heat", lambda cells: cells + 6, "is higher than usual for the season"),
        ("level", lambda cells: cells + 40, "is about 40 above its usual value"),
        ("level", lambda cells: cells * 0 + 101, "is stuck at 101"),
        ("level", lambda cells: 100 + 3 * (cells - 100), "varies more than usual"),
        ("heat", lambda cells: cells * np.nan, "is empty"),
        ("dust", lambda cells: cells.where(cells.index % 3 > 0), "is missing in 33% of rows"),
        ("wind", lambda cells: cells.replace("west", "W"), "has a new value, W"),
    ],
)
def test_a_fault_is_named_from_its_first_month_to_its_last(station, column, spoil, words):
    during = station["date"] >= "2023-07-01"
    station.loc[during, column] = spoil(station.loc[during, column])
    result = watched(station.sample(frac=1, random_state=0), reference_until="2023-01-01")
    assert alarms(result) == {f"2023-{month:02}": [column] for month in range(7, 13)}
    assert result.sentence.startswith(f"{column} changed in July 2023. Since then it {words}")


def test_a_fault_that_ended_is_told_in_the_past(station):
    station.loc[station["date"].between("2023-03-01", "2023-04-30 23:00"), "level"] *= 100
    result = watched(station)
    assert "Until April 2023 it was 100 times its usual value" in result.sentence
    assert result.latest_alarms == []


@pytest.mark.parametrize("reference", [1, 3, 12])
def test_noise_is_quiet_and_a_small_shift_is_found_after_any_reference(reference):
    X = np.random.default_rng(reference).normal(size=(400 * (reference + 24), 30))
    X[-400:, 7] += 0.7
    result = monitor(Domain("noise", X), every=400, reference_until=400 * reference + 1)
    assert sum(period["reference"] for period in result.periods) == reference
    assert len(alarms(result)) <= 2 and result.latest_alarms == ["column 8"]


def test_a_periods_alarms_do_not_depend_on_what_comes_later(station):
    station.loc[station["date"] >= "2023-05-01", "heat"] += 4
    whole, part = (watched(own, reference_until="2023-01-01") for own in (station, station[:-184]))
    assert alarms(part) and part.periods == whole.periods[:33]


@pytest.mark.parametrize(
    "spell",
    [
        lambda dates: {"date": dates.dt.strftime("%d.%m.%Y %H:%M")},
        lambda dates: {"timestamp": (dates - pd.Timestamp(0)).dt.total_seconds()},
        lambda dates: {"year": dates.dt.year, "month": dates.dt.month, "day": dates.dt.day},
    ],
)
def test_any_spelling_of_the_time_gives_the_same_periods(station, spell):
    spelled = station.drop(columns="date").assign(**spell(station["date"]))
    expected = station.groupby(station["date"].dt.strftime("%Y-%m")).size()
    assert {own["name"]: own["rows"] for own in watched(spelled).periods} == expected.to_dict()


@pytest.mark.parametrize(
    ("every", "first", "count"),
    [("week", "2020-W53", 157), ("quarter", "2021-Q1", 12), ("year", "2021", 3), (500, "rows 1-500", 5)],
)
def test_cuts(station, every, first, count):
    periods = watched(station, every=every).periods
    assert (periods[0]["name"], len(periods)) == (first, count)
    assert sum(period["rows"] for period in periods) == len(station)


def test_empty_and_short_periods_and_unreadable_times(station):
    table = station[~station["date"].between("2023-02-01", "2023-03-30 23:00")].astype({"date": str})
    table.loc[[5, 6], "date"] = ["soon", "1900-01-01"]
    result = watched(table)
    assert [period["rows"] for period in result.periods[24:28]] == [62, 0, 2, 60] and not alarms(result)
    assert "'soon' in row 6" in " ".join(result.notes) and "1900-01-01 in row 7" in " ".join(result.notes)


def test_a_batch_number_is_found_and_cannot_be_cut_by_month(station):
    table = station.drop(columns=["date", "heat", "dust"]).assign(batch=station.index // 365 + 1)
    assert [period["name"] for period in watched(table).periods] == list("123456")
    with pytest.raises(ShiftlensError, match="no date"):
        watched(table, every="month")


def test_questions_and_refusals(station):
    firsts = station.assign(date=station["date"].dt.strftime("%m/01/%Y"))
    with pytest.raises(ShiftlensError, match="day_first"):
        watched(firsts)
    assert len(watched(firsts, day_first=False).periods) == 36
    for options, words in (
        ({"reference_until": "2030-01-01"}, "no later month"),
        ({"reference_until": "2020-01-01"}, "no whole month"),
        ({"reference_until": "spring"}, "must be a date"),
        ({"every": 1}, "the limit is 2,000"),
        ({"every": "fortnight"}, "every must be"),
    ):
        with pytest.raises(ShiftlensError, match=words):
            watched(station, **options)


def test_text_is_one_signal():
    rng, dates = np.random.default_rng(0), pd.date_range("2023-01-01", "2023-12-31", freq="D")
    usual = ["the", "parcel", "came", "late", "box", "was", "fine", "and", "quick", "thanks", "good", "price"]
    angry = [*usual, "refund", "broken", "never", "again", "scam"]
    texts = [" ".join(rng.choice(angry if date.month > 10 else usual, 12)) for date in dates]
    result = watched(pd.DataFrame({"date": dates, "review": texts}), text="review", encoder="tfidf")
    assert alarms(result) == {"2023-11": ["text"], "2023-12": ["text"]}
    assert result.sentence.startswith("The text changed in November 2023")


def test_periods_are_taken_as_domains(station):
    (table,) = load_domains(station)
    spring = take_periods(replace(table), "2022-03", "2022-05", every="month", without="2022-04")
    months = station["date"].dt.strftime("%Y-%m")
    assert spring.X[:, 0].tolist() == station["level"][months.isin(["2022-03", "2022-05"])].tolist()


def test_a_sensor_that_often_rests_for_a_day_is_not_stuck():
    rng, dates = np.random.default_rng(0), pd.date_range("2023-01-01", periods=24 * 120, freq="h")
    table = pd.DataFrame(rng.normal(50, 10, (len(dates), 2)).round(1), columns=["rests", "sticks"])
    table.loc[dates.day_of_year % 15 == 0, "rests"] = 50
    table.loc[dates >= "2023-04-29", "sticks"] = 50
    result = watched(table.assign(date=dates), every="day", reference_until="2023-03-15")
    assert alarms(result) == {"2023-04-29": ["sticks"], "2023-04-30": ["sticks"]}


def test_a_constant_that_begins_to_vary_on_both_sides_is_named(station):
    station["flow"] = np.where(station["date"] >= "2023-11-01", station["level"] - 100, 0)
    assert alarms(watched(station)) == {"2023-11": ["flow"], "2023-12": ["flow"]}


def test_batches_may_have_a_word_before_their_number(station):
    table = station[["level"]].assign(lot=[f"lot {row // 200 + 1}" for row in station.index])
    assert [period["name"] for period in watched(table, time="lot").periods] == list(map(str, range(1, 12)))


def test_labels_in_another_unit_are_named_though_the_last_have_not_come(station):
    station["label"] = station["level"] * np.where(station["date"] >= "2023-09-01", 10, 1)
    station.loc[station["date"] >= "2023-12-01", "label"] = np.nan
    result = monitor(station, label="label", model="ridge")
    assert alarms(result) == {name: ["label"] for name in ("2023-09", "2023-10", "2023-11")}
    assert result.sentence.startswith("label changed in September 2023. Since then it is 10 times")


def test_a_class_mix_is_judged_only_once_its_labels_are_in(station):
    station.loc[station["date"].between("2023-06-01", "2023-06-30 23:00"), "label"] = "high"
    station.loc[(station["date"] >= "2023-12-01") & (station["label"] == "low"), "label"] = None
    assert alarms(monitor(station, label="label", model="logistic")) == {"2023-06": ["label"]}

import json

import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers import ShiftlensError, load_domains, monitor
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._core import silent
from shiftlens.solvers._export import FittedModel
from shiftlens.solvers._monitor import MonitorSettings, watch_columns, with_costs

QUICK = {"model": "logistic", "reference_until": "2023-01-01", "label": "label"}


def flipped(labels):
    return labels.map({"high": "low", "low": "high"})


@pytest.mark.parametrize("delay", [0, 2])
def test_no_policy_sees_a_label_of_its_own_period_or_later(station, delay):
    station.loc[station["date"] >= "2023-04-01", "level"] += 30

    def predictions(table):
        settings = MonitorSettings(reference_until="2023-01-01", model="logistic", label_delay=delay)
        found = with_costs(watch_columns(load_domains(table)[0], settings, "auto", silent), silent)
        return {key: own.predictions for key, own in found.backtest.policies.items()}

    before, june = predictions(station), 29
    after = predictions(station.assign(label=station["label"].where(station["date"] < "2023-06", flipped)))
    assert len(before) == 6
    for key in before:
        same = [np.array_equal(before[key][at].raw, after[key][at].raw) for at in range(24, 36)]
        unmoved = june + delay + 1 - 24 if key in ("recent", "all") else 12
        assert same == [True] * unmoved + [False] * (12 - unmoved), key


@pytest.mark.parametrize("advice", ["keep", "recent", "adapt"])
def test_the_advice_is_the_simplest_that_is_not_beaten_and_its_model_is_saved(station, advice, tmp_path):
    later = station["date"] >= "2023-03-01"
    if advice == "recent":
        station.loc[later, "label"] = flipped(station["label"])
    if advice == "adapt":
        station.loc[station["date"] >= "2023-09-01", "level"] /= 10
    result = monitor(station, **QUICK)
    assert result.advice == advice
    assert advice != "recent" or "but the model got worse" in result.sentence
    result.save_model(tmp_path / "model.npz")
    december = station[station["date"] >= "2023-12-01"]
    predicted = FittedModel.load(tmp_path / "model.npz").predict(load_domains(december)[0], silent)
    accuracy = np.mean(predicted == december["label"])
    assert accuracy > 0.8
    assert advice == "recent" or accuracy == pytest.approx(result.periods[-1]["backtest"][advice])


def test_your_own_model_is_scored_as_it_is(station, tmp_path):
    station["prediction"] = np.where(station["level"] > 100, "high", "low")
    result = monitor(station.iloc[::2], every="quarter", label="label")
    right = (station["prediction"] == station["label"]).iloc[::2]
    expected = right.groupby(station["date"].dt.to_period("Q")).mean()
    assert result.to_frame()["accuracy"].tolist() == pytest.approx(expected.tolist())
    with pytest.raises(ShiftlensError, match="keep your own"):
        result.save_model(tmp_path / "model.npz")


def test_numbers_are_scored_by_their_error(station):
    station["label"] = 2 * station["level"] + np.random.default_rng(1).normal(0, 3, len(station))
    station.loc[station["date"] >= "2023-11-01", "label"] = np.nan
    result = monitor(station, **QUICK | {"model": "ridge"})
    assert result.backtest["keep"] == pytest.approx(3, rel=0.1) and result.advice == "keep"
    assert result.periods[-1]["rmse"] is None and result.estimate["checked_periods"] == 10


@pytest.mark.parametrize("is_foreseeable", [True, False])
def test_an_estimate_is_shown_only_if_it_beat_the_last_known_score(is_foreseeable):
    rng, batch = np.random.default_rng(0), np.repeat(np.arange(16), 400)
    x = rng.normal(size=len(batch)) * np.where(batch % 2, 0.3, 3)  # every other batch is hard
    labels = (x + rng.normal(size=len(x)) > 0) ^ ((batch >= 4) & (not is_foreseeable))
    table = pd.DataFrame({"batch": batch, "x": x, "label": np.where(labels, "yes", "no")})
    result = monitor(
        table.assign(label=table["label"].where(batch < 15)), reference_until=4, model="logistic"
    )
    assert result.estimate["shown"] == is_foreseeable and result.periods[-1]["accuracy"] is None
    if is_foreseeable:
        assert result.periods[-1]["estimate"] == pytest.approx(np.mean((labels == (x > 0))[-400:]), abs=0.06)
    else:
        assert result.periods[-1]["estimate"] is None and "withheld" in repr(result)


def test_the_command_checks_reports_and_keeps_a_project(station, tmp_path, capsys):
    station = station.rename(columns={"dust": "<b>dust"})
    station.loc[station["date"] >= "2023-12-01", "<b>dust"] = np.nan
    path, page, project = (tmp_path / name for name in ("air.csv", "page.html", "air.shiftlens"))
    station[:-62].to_csv(path, index=False)
    flags = [
        "--time",
        "date",
        "--every",
        "month",
        "--reference-until",
        "2023-07-01",
        "--classifier",
        "logistic",
    ]
    assert main(["monitor", str(path), *flags, "--check", "--json", "--save", str(project)]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["periods"][0].keys() >= {"name", "rows", "reference", "alarms", "accuracy"}
    assert printed["backtest"].keys() >= {"keep", "recent", "all", printed["advice"]}
    station.to_csv(path, index=False)
    assert main(["monitor", str(project), "--check", "--report", str(page)]) == 3
    assert "<b>dust changed in December 2023. Since then it is empty" in capsys.readouterr().out
    text = page.read_text(encoding="utf-8")
    assert "&lt;b&gt;dust changed" in text and "<b>dust" not in text and text.count("<img") == 2
    assert "January 2021 to June 2023" in text and "monitor air.csv " in text and str(tmp_path) not in text
    assert main(["monitor", str(path), "--model", str(path)]) == 1 and len(pd.read_csv(path)) == len(station)

import numpy as np
import pandas as pd
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest

from shiftlens.solvers._export import FittedModel, as_python


@pytest.fixture
def table(tmp_path):
    """A year with gaps, in which pressure is in another unit from October."""
    rng, dates = np.random.default_rng(0), pd.date_range("2023-01-01", "2023-12-31", freq="D")
    values = rng.normal(size=(len(dates), 2))
    frame = pd.DataFrame(
        {
            "date": dates,
            "pressure": (1000 + 8 * values[:, 0]).round(1) / np.where(dates.month > 9, 10, 1),
            "heat": np.where(dates.day == 9, np.nan, values[:, 1]),
            "label": np.where(values[:, 0] > 0, "dry", "wet"),
        }
    )
    frame.to_csv(path := tmp_path / "station.csv", index=False)
    return path


def test_from_a_drop_to_the_sentence_a_period_a_report_and_a_project(user, table, tmp_path):
    tab = user.launch(table, method="nc").bench.over_time
    assert tab.isVisible() and tab.headline.text() == "pressure changed in October 2023"
    assert "a tenth" in tab.sentence.text() and tab.advice.text().startswith("Adapt without labels")

    user.drag_plot(tab.alarms, (3.5, 1), (7.4, 1))
    user.settle()
    assert tab.found.reference == range(8) and tab.panel.last.currentText() == "2023-08"

    user.click(tab.player.play)
    user.qtbot.waitUntil(lambda: tab.player.plot.chart.title == "November 2023")
    user.answers += [tmp_path / "page.html", tmp_path / "model.npz"]
    user.click(tab.report)
    user.click(tab.save_model)
    user.qtbot.waitUntil((tmp_path / "model.npz").exists, timeout=60_000)
    assert "pressure changed in October 2023" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert FittedModel.load(tmp_path / "model.npz").feature_names[0] == "pressure"

    found = tab.found
    user.click_plot(tab.alarms, (9, 0))
    user.settle()
    result = user.runner.result
    assert user.bench.changes.isVisible() and tab.found is found
    assert [(own.name, len(own.X)) for own in result.experiment.domains] == [
        ("reference", 243),
        ("October 2023", 31),
    ]
    exec(as_python(user.session.document), names := {})
    assert names["result"].accuracy == result.predictions.scores.accuracy

    user.answers.append(project := tmp_path / "station.shiftlens")
    user.press("Ctrl+S")
    user.qtbot.waitUntil(project.exists)
    user.quit()
    tab = user.launch(project).bench.over_time
    assert user.runner.result.experiment.target.name == "October 2023"
    user.press("Ctrl+2")
    user.settle()
    assert tab.found.reference == range(8)

    tab.alarms.setFocus()
    assert tab.alarms.cell == (0, 9)
    for key in [Qt.Key.Key_Left] * 3 + [Qt.Key.Key_Return]:
        QTest.keyClick(tab.alarms, key)
    user.settle()
    assert [len(own.X) for own in user.runner.result.experiment.domains] == [243 - 31, 31]


def test_an_ambiguous_date_gets_a_question(user, table):
    frame = pd.read_csv(table, parse_dates=["date"])
    frame.assign(date=frame["date"].dt.strftime("%m/01/%Y")).drop(columns="label").to_csv(table, index=False)
    tab = user.launch(table).bench.over_time
    assert "day or the month first" in tab.hint.text()
    user.click(tab.answers[1])
    user.settle()
    assert tab.headline.text() == "pressure changed in October 2023" and not tab.save_model.isVisible()

import numpy as np
import pandas as pd
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest

from shiftlens.solvers import load_example


@pytest.fixture
def spectra(tmp_path):
    paths = [tmp_path / "lab.csv", tmp_path / "field.csv"]
    for path, domain in zip(paths, load_example("two-instruments", rows=40, standards=0), strict=True):
        table = pd.DataFrame(np.column_stack([domain.X, domain.y]), columns=[*domain.feature_names, "label"])
        table.to_csv(path, index=False)
    return paths


def as_numbers(user, spectra):
    user.launch(*spectra)
    assert user.scene is None
    user.click(user.bench.banner.messages["task"].buttons["Predict them as numbers"])
    return user.scene


def test_the_window_asks_and_then_shows_errors_in_every_view(user, spectra):
    scene = as_numbers(user, spectra)
    after, target = scene.result.predictions, scene.samples.in_target
    assert "task" not in user.bench.banner.messages
    assert user.adapt.headline.accuracy.text().endswith(f"→ {after.scores.rmse:.3g}")
    truth = pd.read_csv(spectra[1]).label
    np.testing.assert_allclose(user.after.chart.points[target], np.column_stack([truth, after.values]))
    np.testing.assert_allclose(user.after.chart.colours[target], after.values - truth)
    bar = user.adapt.view_bar
    for method in ("gfk", "rdalr"):
        user.choose(user.bench.sidebar.method.choice, method)
        for view in ("residuals", "shift", "pca"):
            user.settle()
            user.choose(bar.projection, view)
            assert user.scene.view.kind == view
            user.adapt.scrubber.go_to_iteration(1)
    offered = [bar.colouring.itemData(at) for at in range(bar.colouring.count())]
    assert {"value", "residual"} <= set(offered) and not {"class", "error"} & set(offered)
    assert user.bench.sidebar.method.choice.findData("self-training") < 0
    user.session.edit(user.session.document.with_settings(method="self-training"))
    assert user.scene is None and "cannot predict numbers" in user.banner()
    user.click(user.bench.banner.messages["run"].buttons["Let Recommend choose"])
    assert user.scene.result.predictions.scores == after.scores
    user.tab(user.bench.tabs, "Experiments")
    assert user.bench.experiments.benchmark.form.protocol().name == "regression"


def test_typed_values_give_intervals_and_an_audit_that_a_project_keeps(user, spectra, tmp_path):
    truth = pd.read_csv(spectra[1]).label
    pd.read_csv(spectra[1]).drop(columns="label").to_csv(spectra[1], index=False)
    as_numbers(user, spectra)
    tab = user.tab(user.bench.tabs, "Predict")
    user.settle()
    assert "not to be trusted" in tab.warnings.text() and "erases a true change" in tab.warnings.text()

    def label(queue, text):
        QTest.keyClicks(queue, text[0])
        QTest.keyClicks(queue.name, text[1:])
        QTest.keyClick(queue.name, Qt.Key.Key_Return)
        user.settle()

    user.click(tab.to_label)
    user.settle()
    label(tab.pages.labelling.queue, "1x")
    assert "must be a number" in user.banner() and not user.session.document.labels
    for link, queue, count in (
        (tab.to_label, tab.pages.labelling.queue, 9),
        (tab.to_check, tab.pages.auditing.queue, 4),
    ):
        user.click(link)
        user.settle()
        for _ in range(count):
            label(queue, str(truth[queue.row]))
    answer, figure = tab.result, tab.figure.text()
    assert (
        answer.prepared.known.sum() == 9
        and answer.predictions.intervals_trusted
        and "not to be trusted" not in tab.warnings.text()
    )
    assert tab.subject.text().startswith("RMSE") and "Its 95% interval" in tab.sentence.text()
    np.testing.assert_array_equal(user.scene.result.predictions.values, answer.predictions.values)

    user.answers.append(tmp_path / "corn.shiftlens")
    user.press("Ctrl+S")
    user.settle()
    user.quit()
    tab = user.tab(user.launch(tmp_path / "corn.shiftlens").bench.tabs, "Predict")
    assert tab.figure.text() == figure
    np.testing.assert_array_equal(tab.result.predictions.intervals, answer.predictions.intervals)
    user.choose(user.bench.sidebar.pipeline.fields["task"], "classification")
    user.settle()
    assert tab.result.task.has_classes

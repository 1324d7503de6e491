import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from matplotlib.path import Path as Polygon
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtGui import QColor, QTextDocumentFragment
from PyQt6.QtWidgets import QToolTip

from shiftlens.gui._exports import writer
from shiftlens.gui._plots.gestures import inside_polygon
from shiftlens.solvers._project import COLOURINGS
from shiftlens.solvers._views import category_colour


def lasso_right_part(user):
    """Draws a box well clear of any point, and returns the points inside."""
    x, y = user.before.chart.points.T
    order = np.sort(x)[20:-20]
    gap = np.diff(order).argmax()
    edge, right, low, high = order[gap : gap + 2].mean(), x.max() + 0.4, y.min() - 0.3, y.max() + 0.3
    user.press("L")
    user.drag_plot(user.before, (edge, low), (right, low), (right, high), (edge, high))
    return x > edge


@given(st.integers(0, 1000))
def test_the_lasso_agrees_with_matplotlib(seed):
    rng = np.random.default_rng(seed)
    points, corners = rng.random((300, 2)), rng.random((9, 2))
    np.testing.assert_array_equal(inside_polygon(points, corners), Polygon(corners).contains_points(points))


def test_hovering_tells_about_a_point_in_plain_text(user, files):
    samples = user.launch(*files, method="rdalr", view="pca").scene.samples
    points = user.before.chart.points
    loneliness = np.sort(np.linalg.norm(points[:, None] - points, axis=2))[:, 1]
    for first, domain, extra in ((0, "R&D lab", "outlier score: "), (80, "field", "prediction: ")):
        row = loneliness[first : first + 80].argmax()
        user.hover(user.before, points[first + row])
        text = QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()
        label = samples.label_text(samples.truth[first + row])
        assert f"{domain}, row {row + 1}\nname: <i>{domain[0]}{row}\nclass: {label}\n{extra}" in text


def test_a_lasso_is_shared_and_can_be_exported_and_excluded(user, files, tmp_path):
    user.launch(*files, method="rdalr", view="pca").tab(user.adapt.details, "Rows")
    table = user.adapt.details.samples
    inside = lasso_right_part(user)
    for view in (user.before, user.after):
        np.testing.assert_array_equal(view.chart.selected, inside)
    rows = [index.row() for index in table.selectionModel().selectedRows()]
    assert sorted(table.rows.order[rows]) == list(np.flatnonzero(inside))
    user.answers.append(tmp_path / "picked.csv")
    user.click(user.bench.inspector.actions_by_name["Export…"])
    writer().finish()
    assert list(pd.read_csv(tmp_path / "picked.csv")["row"]) == list(np.flatnonzero(inside) % 80 + 1)
    user.press("Del")
    assert list(user.scene.samples.row) == list(np.flatnonzero(~inside) % 80)
    assert user.adapt.selection.mask is None


def test_the_outlier_list_sorts_and_selects(user, files):
    scores = user.launch(*files, method="rdalr", view="pca").scene.samples.outlier_score[:80]
    user.tab(user.adapt.details, "Rows")
    user.click(user.adapt.details.by_outlier)
    table = user.adapt.details.outliers
    assert list(table.rows.order) == list(np.argsort(-scores))
    user.click(table.viewport(), table.visualRect(table.rows.index(0, 1)).center())
    assert list(np.flatnonzero(user.after.chart.selected)) == [scores.argmax()]
    user.click(user.bench.inspector.clear)
    header = table.horizontalHeader()
    user.click(header.viewport(), QPoint(header.sectionViewportPosition(6) + 20, 8))
    assert list(table.rows.order) == list(np.argsort(scores))


def test_a_confusion_cell_selects_its_points(user, files):
    samples = user.launch(*files, method="rdalr", view="pca").scene.samples
    matrix = user.tab(user.adapt.details, "Classes").views[1]
    errors = matrix.chart.values * (1 - np.eye(4))
    true, predicted = np.unravel_index(errors.argmax(), errors.shape)
    user.click_plot(matrix, (predicted, true))
    expected = (samples.truth == true) & (samples.predicted["after"] == predicted)
    assert expected.any()
    np.testing.assert_array_equal(user.before.chart.selected, expected)


def test_each_colouring_differs_and_the_legend_hides_a_group(user, files):
    samples, seen = user.launch(*files, method="rdalr", view="pca").scene.samples, set()
    user.session.set_view(feature="f3")
    for_classes = set(COLOURINGS) - {"value", "residual", "unusual"}  # the last is computed on request
    for colouring in for_classes:
        user.choose(user.adapt.view_bar.colouring, colouring)
        seen.add(user.after.chart.colours.tobytes())
    assert len(seen) == len(for_classes)
    user.choose(user.adapt.view_bar.colouring, "class")
    legend = user.adapt.plots.legend
    (item,) = legend.findItems("<b>x</b>", Qt.MatchFlag.MatchExactly)
    user.click(legend.viewport(), legend.visualItemRect(item).center())
    for view in (user.before, user.after):
        np.testing.assert_array_equal(
            view.chart.visible, samples.truth != samples.class_names.index("<b>x</b>")
        )


def test_projections_change_and_tsne_can_be_stopped(user, files):
    choice = user.launch(*files, method="rdalr", view="pca").adapt.view_bar.projection
    user.choose(choice, "classes")
    user.settle()
    assert "class directions" in user.before.title.text()
    user.choose(choice, "tsne")
    user.settle()
    assert "t-SNE" in user.after.title.text()
    user.choose(choice, "pca")
    user.choose(user.bench.sidebar.method.choice, "gfk")
    user.settle()
    user.choose(choice, "tsne")
    user.click(user.bench.sidebar.stop)
    assert user.scene is not None
    assert choice.currentData() == "pca"
    assert "PCA" in user.before.title.text()


@pytest.mark.parametrize("rows", [300, 3000])
def test_a_point_is_painted_where_it_lies_as_a_marker_or_as_pixels(user, rows):
    user.launch().type(user.bench.sidebar.example.fields["rows"].text, str(rows))
    user.settle()
    user.click(user.adapt.view_bar.regions)
    user.choose(user.adapt.view_bar.colouring, "domain")
    image = user.before.canvas.viewport().grab().toImage()
    for domain in range(3):
        centre = np.median(user.before.chart.points[domain * rows : (domain + 1) * rows : 2], 0)
        painted = image.pixelColor(user.pixel(user.before, centre))
        assert abs(painted.hue() - QColor(category_colour(domain)).hue()) < 8


def test_any_two_runs_can_be_compared_and_one_restored(user, files):
    user.launch(*files, method="rdalr", view="pca")
    for method in ("gfk", "pca"):
        user.choose(user.bench.sidebar.method.choice, method)
        user.settle()
    user.press("Ctrl+6")
    tab = user.bench.experiments.compare
    first, _, third = (tab.table.visualItemRect(tab.table.topLevelItem(row)).center() for row in range(3))
    user.click(tab.table.viewport(), first)
    user.click(tab.table.viewport(), third, Qt.KeyboardModifier.ControlModifier)
    user.settle()
    assert [scene.result.predictions.scores.accuracy for scene in tab.scenes] == [
        r.accuracy for r in user.session.history[::2]
    ]
    assert "method (RDALR | Pooled PCA)" in tab.summary.text()
    user.click(tab.table.viewport(), first)
    user.click(tab.restore)
    assert user.scene.result.experiment.settings.method == "rdalr"
    assert len(user.session.history) == 3

import numpy as np
import pytest

from shiftlens.solvers import Domain, ShiftlensError, load_domains
from shiftlens.solvers._pipeline import align


def named(name, columns, y=None):
    return Domain(name, [list(range(len(columns)))] * 2, y, feature_names=columns)


def test_matching_domains_are_not_copied():
    domains = [named("a", ["p", "q"], ["cat", "dog"]), named("b", ["P ", "Q"]), Domain("c", np.ones((2, 2)))]
    assert align(domains) == (domains, ["The columns of c have no names, so they are matched by position."])


def test_columns_are_matched_by_name():
    (first, second), notes = align([named("a", ["p", "q r", "s"]), named("b", ["Q_R", "t", "p"])])
    assert (first.X[0].tolist(), second.X[0].tolist()) == ([0, 1], [2, 0])
    assert [note[-2] for note in notes if note.startswith("Left out")] == ["s", "t"]


def test_without_a_shared_name_columns_go_by_position():
    _, notes = align([named("a", ["p", "q"]), named("b", ["r", "s"])])
    assert "by position" in notes[0]
    with pytest.raises(ShiftlensError, match="share no name"):
        align([named("a", ["p", "q"]), named("b", ["r"])])


def test_unnamed_domains_of_different_widths_are_refused():
    with pytest.raises(ShiftlensError, match=r"a has 3, b has 2.*label or id column"):
        align([Domain("a", np.ones((2, 3))), Domain("b", np.ones((2, 2)))])


def test_svmlight_files_that_use_different_indices_line_up(write):
    files = [write("1 0:7 1:1\n2 2:2\n", "a.svm"), write("1 1:1\n2 2:2 4:9\n", "b.svm")]
    (first, second), _ = align([load_domains(path)[0] for path in files])
    assert first.X.toarray().tolist() == [[7, 1, 0, 0, 0], [0, 0, 2, 0, 0]]
    assert second.X.toarray().tolist() == [[0, 1, 0, 0, 0], [0, 0, 2, 0, 9]]


def test_classes_take_the_first_domain_s_spelling():
    (_, second), notes = align([named("a", ["p"], ["Cat", "dog"]), named("b", ["p"], ["cat ", None])])
    assert second.y.tolist() == ["Cat", None]
    assert "'cat ' is 'Cat'" in notes[0]

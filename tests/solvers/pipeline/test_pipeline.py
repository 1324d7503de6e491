from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from shiftlens.solvers import Domain, ShiftlensError, load_example, run_experiment
from shiftlens.solvers._core import Fixable
from shiftlens.solvers._models import CLASSIFIERS, Classifier
from shiftlens.solvers._pipeline import fit_scaling, memory
from shiftlens.solvers._pipeline.recipe_choice import choose_recipe

pytestmark = pytest.mark.filterwarnings("ignore::shiftlens.solvers.ShiftlensWarning")
METHODS = ("gfk", "gfk-pls", "rdalr")


def pair(rows=40, width=8):
    rng, y = np.random.default_rng(0), np.arange(rows) % 2
    return [Domain(name, rng.random((rows, width)) * 10 + 40 * y[:, None] + 20, y) for name in ("s", "t")]


def both(change):
    return [replace(domain, X=change(domain.X.copy())) for domain in pair()]


def assigned(X, where, value):
    X[where] = value
    return X


AWKWARD = {
    "equal domains": [pair()[0]] * 2,
    "fewer rows than features": pair(6, 50),
    "a zero row": both(lambda X: assigned(X, 0, 0)),
    "a constant column": both(lambda X: assigned(X, np.s_[:, 2], 0.1)),
    "uint8": both(lambda X: (3 * X).astype(np.uint8)),
    "float32": both(lambda X: X.astype(np.float32)),
    "sparse": both(sparse.csr_matrix),
    "one feature": pair(40, 1),
    "two rows": pair(2),
    "labels -1 and +1": [replace(domain, y=2 * domain.y - 1) for domain in pair()],
    "text labels": [replace(domain, y=np.array(["cat", "dog"])[domain.y]) for domain in pair()],
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gives_a_right_result(case, method):
    source, target = AWKWARD[case]
    result = run_experiment([source], target, method)
    for rows in (*result.adapted_sources, result.adapted_target):
        assert rows.dtype == float
        assert np.isfinite(rows).all()
    assert result.accuracy == np.mean(result.predictions == target.y) >= 0.95


@pytest.mark.parametrize(
    ("domains", "method", "parameters", "cause"),
    [
        (pair(5, 20), "gfk", {"n_components": 6}, "d = 6 is above the rank of s"),
        (pair(), "gfk", {"n_components": 9}, "above the rank"),
        (pair(), "gfk", {"n_components": 2.5}, "whole number"),
        (pair(), "gfk", {"d": 2}, "no parameter 'd'"),
        (pair(), "rdalr", {"alpha": -1}, "alpha must be"),
        (pair(), "magic", {}, "no method 'magic'"),
        (pair(), "gfk-pls-pls", {}, "labelled target rows"),
        (pair(1), "gfk", {}, "rows are all the same"),
        ([replace(d, y=0 * d.y) for d in pair()], "gfk-pls", {}, "two classes"),
        ([pair()[0], pair(40, 9)[1]], "rdalr", {}, "s has 8, t has 9"),
        (both(lambda X: assigned(X, (3, 4), np.nan)), "gfk", {}, "row 4, column 5"),
        (both(lambda X: 0 * X), "rdalr", {}, "Every row of the target is zero"),
    ],
)
def test_impossible_requests_name_their_cause(domains, method, parameters, cause):
    with pytest.raises(ShiftlensError, match=cause):
        run_experiment(domains[:1], domains[1], method, parameters)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_one_class_is_predicted_everywhere(classifier):
    source, target = pair()
    assert run_experiment(replace(source, y=0 * source.y), target, classifier=classifier).accuracy == 0.5


@pytest.mark.parametrize("method", METHODS)
def test_target_labels_change_the_score_and_nothing_else(method):
    source, target = load_example("subspace-shift", rows=80)
    true, wrong, none = (
        run_experiment(source, replace(target, y=y), method, source_per_class=10)
        for y in (target.y, np.roll(target.y, 1), None)
    )
    np.testing.assert_array_equal(true.predictions, wrong.predictions)
    np.testing.assert_array_equal(true.predictions, none.predictions)
    assert true.accuracy > wrong.accuracy
    assert none.accuracy is none.baseline_accuracy is None


def test_sampling_and_excluding_rows():
    source, target = pair()
    result = run_experiment(source, target, source_per_class=3, excluded=[[0, 1], [5]], seed=1)
    assert sorted(source.y[result.rows[0]]) == [0, 0, 0, 1, 1, 1]
    assert min(result.rows[0]) > 1
    assert set(range(40)) - set(result.rows[1]) == {5}
    assert len(run_experiment(source, target, "gfk", source_per_class=3).rows[0]) == 40  # PCA sees all
    assert run_experiment(source, target, max_rows=10, pca=3).adapted_target.shape == (10, 3)


def test_training_rows_of_the_target_are_not_scored():
    source, target = pair()
    noise = replace(target, y=np.random.default_rng(0).permutation(target.y))
    assert run_experiment(source, noise, "target-only", target_per_class=19).accuracy in (0, 0.5, 1)
    assert run_experiment(source, noise, "target-only", target_per_class="all").accuracy is None


def test_a_class_missing_on_one_side_is_noted():
    source, target = pair()
    notes = run_experiment(source, replace(target, y=np.where(target.y, "1.0", "bird"))).notes
    assert any("no source has: bird" in note for note in notes)
    assert any(note.endswith("labels of t: 0.") for note in notes)


def test_a_run_that_would_not_fit_offers_ways_that_do(monkeypatch):
    source, target = pair(600, 600)
    monkeypatch.setattr(memory.psutil, "virtual_memory", lambda: SimpleNamespace(available=4e7))
    with pytest.raises(Fixable, match="max_rows=") as refusal:
        run_experiment(source, target, "rdalr")
    assert [way.option for way in refusal.value.remedies] == ["max_rows", "pca"]
    for way in refusal.value.remedies:
        assert run_experiment(source, target, "rdalr", **{way.option: way.value}).accuracy == 1


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("kind", "reference"),
    [
        ("1nn", KNeighborsClassifier(1)),
        ("logistic", LogisticRegression(C=2, max_iter=2000)),
        ("linear-svm", OneVsRestClassifier(SVC(C=2, kernel="linear"))),
        ("rbf-svm", OneVsRestClassifier(SVC(C=2, gamma=1 / 30))),
    ],
)
@pytest.mark.parametrize("rows", [100, 300])
def test_classifiers_agree_with_scikit_learn(kind, reference, classes, rows):
    rng, codes = np.random.default_rng(0), 3 * (np.arange(rows + 500) % classes)
    X = rng.standard_normal((len(codes), 30)) + 0.5 * rng.standard_normal((12, 30))[codes]
    X = (X - X[:rows].mean(0)) / X[:rows].std(0)
    ours = Classifier(kind, 2).train(X[:rows], codes[:rows]).predict(X[rows:])
    assert np.mean(ours == reference.fit(X[:rows], codes[:rows]).predict(X[rows:])) >= 0.97


def test_preprocessing_matches_its_formulas_and_is_chosen_from_the_data():
    counts = np.random.default_rng(0).poisson(1, (50, 30)).astype(float)
    counts[3], counts[:, 4] = 0, 0
    shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
    expected = (shares - shares.mean(0)) / np.maximum(shares.std(0), 1e-300)
    np.testing.assert_allclose(fit_scaling(counts, "histogram")(counts), expected, atol=1e-12)
    lengths = np.linalg.norm(fit_scaling(counts, "unit")(counts), axis=1)
    np.testing.assert_allclose(lengths, np.arange(50) != 3)
    chosen = [choose_recipe([Domain("d", X)]) for X in (counts, expected, counts[:, :2])]
    assert chosen == ["histogram", "zscore", "centre"]

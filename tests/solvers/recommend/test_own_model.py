"""The user's own model is the baseline, and Recommend builds on it."""

import pickle

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from shiftlens.solvers import Domain, recommend, run_experiment
from shiftlens.solvers._core import Classes, Provenance
from shiftlens.solvers._tasks import TASK_KINDS, own_predictions

CHANCE = np.array([0.9, 0.2, 0.6])
WORDS = np.array(["yes", "no", "yes"], object)


def read(outputs, labels=("no", "yes"), task="classification"):
    domain = Domain("t", np.zeros((3, 1)), provenance=Provenance(outputs=outputs))
    return own_predictions(TASK_KINDS[task], Classes.of([np.array(labels)]), domain)


@pytest.mark.parametrize(
    "outputs",
    [
        {"score": CHANCE},
        {"P(Yes)": CHANCE},
        {"proba_no": 1 - CHANCE},
        {"probability_no": 100 - 100 * CHANCE, "probability_yes": 100 * CHANCE},
        {"p0": 1 - CHANCE, "p1": CHANCE},
        {"prediction": WORDS, "predicted_probability": CHANCE},
        {"prediction": WORDS, "predicted_probability": 1 - CHANCE},
        {"prediction": WORDS, "confidence": np.maximum(CHANCE, 1 - CHANCE)},
        {"y_pred": np.array([1.0, 0, 1]), "y_score": CHANCE},
    ],
)
def test_outputs_mean_the_same_however_they_are_laid_out(outputs):
    found = read(outputs)
    assert found.labels.tolist() == WORDS.tolist() and found.probable
    np.testing.assert_allclose(found.probabilities[:, 1], CHANCE)


def test_a_models_own_decision_stands_and_outputs_of_other_classes_are_not_taken():
    assert read({"prediction": np.array(["yes"] * 3, object), "p_yes": CHANCE}).labels.tolist() == ["yes"] * 3
    assert not read({"prediction": WORDS}).probable
    assert read({"prediction": WORDS}, labels=("cat", "dog")) is None
    assert read({"y_low": CHANCE - 1, "y_pred": CHANCE}, task="regression").values.tolist() == CHANCE.tolist()


def features(table):
    return table.drop(columns="label")


def score(model, table):
    return model.score(features(table), table.label)


@pytest.fixture(scope="module")
def home(town):
    table = town(0)
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    columns = make_column_transformer((OneHotEncoder(), ["wind"]), remainder=numbers)
    return table, make_pipeline(columns, LogisticRegression()).fit(features(table), table.label)


def test_a_fitted_model_is_the_baseline_at_home_and_away_and_is_improved_on(town, home):
    (source, model), away = home, town(1, damp=45)
    before = pickle.dumps(model)
    result = run_experiment(source, away, model=model)
    assert result.home_accuracy == pytest.approx(score(model, source))
    assert result.baseline_accuracy == pytest.approx(score(model, away))
    assert result.accuracy > result.baseline_accuracy + 0.05
    assert pickle.dumps(model) == before


def test_columns_of_its_outputs_give_what_the_model_gives(town, home, cli, tmp_path):
    (source, model), away = home, town(1, damp=25)
    for name, table in (("home", source), ("away", away)):
        chance = model.predict_proba(features(table))[:, 1]
        table.assign(risk=chance).to_csv(tmp_path / f"{name}.csv", index=False)
    files = "--source", tmp_path / "home.csv", "--target", tmp_path / "away.csv"
    found = cli("run", *files, "--model-output", "risk", "--missing", "impute")
    assert found["baseline_accuracy"] == pytest.approx(score(model, away))
    assert found["home_accuracy"] == pytest.approx(score(model, source))


@pytest.mark.parametrize("frozen", [False, True])
def test_a_fitted_classifier_gets_its_own_score_and_no_other(town, frozen):
    source, away = (town(seed, damp=15 * seed)[["humidity", "pressure", "label"]] for seed in (0, 1))
    model = LogisticRegression(max_iter=500).fit(features(source), source.label)
    given = pytest.importorskip("sklearn.frozen").FrozenEstimator(model) if frozen else model
    result = run_experiment(source, away, "z-score", classifier=given)
    assert result.baseline_accuracy == pytest.approx(score(model, away))
    assert result.accuracy > 0.75
    assert any("fitted already" in note for note in result.notes)


def test_a_column_in_another_unit_is_put_back_and_the_model_stays_in_service(town, home):
    (source, model), away = home, town(1)
    result = run_experiment(source, away.assign(pressure=away.pressure / 10), "corrected", model=model)
    assert result.baseline_accuracy < 0.4
    assert list(result.predictions) == list(model.predict(features(away)))
    assert any("pressure × 10" in note for note in result.notes)


def test_a_model_of_numbers_is_corrected_by_a_few_labels():
    rng = np.random.default_rng(0)
    X, T = rng.normal(size=(2, 100, 3))
    model, truth = LinearRegression().fit(X, X.sum(1)), T.sum(1) + 4
    result = run_experiment(
        Domain("s", X, X.sum(1)),
        Domain("t", T, truth),
        "corrected",
        labels=dict(enumerate(truth[:5])),
        task="regression",
        model=model,
    )
    assert result.baseline_errors.rmse == pytest.approx(4)
    assert result.errors.rmse < 0.01


def test_a_mistyped_label_is_named_and_not_learned_from():
    rng = np.random.default_rng(0)
    X, T = rng.normal(size=(2, 100, 3))
    source, target = Domain("s", X, 9 + X.sum(1)), Domain("t", T, 9 + T.sum(1))
    labels = dict(enumerate(target.y[:8])) | {3: 87.37}
    result = run_experiment(source, target, labels=labels, task="regression")
    assert result.errors.rmse < 0.3
    assert any("87.37 of row 4" in note for note in result.notes)


def test_a_result_survives_pickling(town, home):
    result = recommend(home[0], features(town(1)), model=home[1])
    assert list(pickle.loads(pickle.dumps(result)).predictions) == list(result.predictions)

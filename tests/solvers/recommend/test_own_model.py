"""The user's own model is the baseline, and Recommend builds on it."""

import numpy as np
import pytest

from shiftlens.solvers import Domain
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

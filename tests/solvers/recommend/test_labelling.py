from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom
from sklearn.metrics import roc_auc_score

from shiftlens.solvers import Domain, ShiftlensError, recommend
from shiftlens.solvers._core import silent
from shiftlens.solvers._pipeline import Experiment, Leaderboard, Settings, run
from shiftlens.solvers._project import as_kept, from_kept
from shiftlens.solvers._review import audit, audit_order, cautions, estimated_shares, to_label, unusual
from shiftlens.solvers._tasks import Audit


def again(result, labels=None, **parameters):
    experiment = replace(result.given.with_settings(parameters=parameters), labels=labels or {})
    return run(experiment, trained=result.trained, leaderboard=result.leaderboard)


def rare(name, seed):
    rng = np.random.default_rng(seed)
    y = rng.random(500) < 0.2
    return Domain(name, rng.standard_normal((500, 3)) + y[:, None] * [1, 0.5, 0], np.where(y, "rain", "sun"))


@pytest.fixture(scope="module")
def weather():
    experiment = Experiment((rare("here", 0),), rare("there", 1))
    return experiment, run(experiment)


def test_a_missed_rare_class_is_named_and_a_goal_catches_it(weather):
    experiment, result = weather
    first, shares = result.predictions, estimated_shares(result)
    assert any("rows of rain are missed" in text for text in cautions(result, silent))
    assert shares.low[0] < np.mean(experiment.target.y == "rain") < shares.high[0]
    balanced = again(result, aim="balanced").predictions
    assert balanced.scores.balanced_accuracy > first.scores.balanced_accuracy + 0.03
    eager = again(result, threshold=0.3).predictions
    np.testing.assert_allclose(eager.probabilities, first.probabilities, atol=1e-9)
    np.testing.assert_array_equal(eager.labels == "rain", first.probabilities[:, 0] > 0.3)


@pytest.mark.parametrize("rows", [10, 20, 50, 200])
def test_the_interval_covers_any_accuracy_at_its_stated_rate(rows):
    ends = np.array([Audit.of(np.arange(rows) < hits, 10**6).estimate[1:] for hits in range(rows + 1)]) / 100
    for accuracy in np.linspace(0.005, 0.995, 100):
        covers = (ends[:, 0] <= accuracy) & (accuracy <= ends[:, 1])
        assert binom.pmf(np.arange(rows + 1), rows, accuracy) @ covers >= 0.95
    assert np.ptp(ends, axis=1).max() < 2.1 / np.sqrt(rows)


def test_rows_that_were_trained_on_never_count(weather):
    experiment, result = weather
    truth, order = experiment.target.y, audit_order(result).tolist()
    taught = again(result, {row: truth[row] for row in order[:5]})
    assert audit_order(taught).tolist() == order[5:]
    found = audit(taught, {row: truth[row].upper() for row in order[:25]})
    assert (found.rows, found.ignored, found.fair) == (20, 5, True)
    assert found.accuracy == np.mean((taught.predictions.labels == truth)[order[5:25]])
    assert found.before_labelling.accuracy == np.mean((result.predictions.labels == truth)[order[5:25]])
    assert not audit(taught, {order[30]: "rain"}).fair
    whole = audit(result, dict(enumerate(truth)))
    assert whole.low == whole.high == result.predictions.scores.accuracy
    with pytest.raises(ShiftlensError, match="rows 0 to 499"):
        audit(result, {500: "rain"})


def test_an_audit_names_the_classes_that_it_does_not_know(weather):
    found = recommend(weather[0].sources, weather[0].target.X)
    first, second = found.rows_to_audit[:2]
    with pytest.raises(ShiftlensError, match="labels are 'no', 'yes', but the classes are 'rain', 'sun'"):
        found.audit({first: "yes", second: "no"})
    assert "no class 'snow'" in str(found.audit({first: "rain", second: "snow"}))


def test_a_class_of_the_target_alone_stands_out_is_asked_about_and_is_learned(counts):
    source, target = counts("a", 1, (0, 40, 40, 40)), counts("b", 2, (25, 40, 40, 40))
    result, new = run(Experiment((source,), target)), target.y == "ant"
    assert roc_auc_score(new, unusual(result)[-1]) > 0.8
    asked = to_label(result)
    assert new[asked].any()
    labels = {row: target.y[row] for row in asked.tolist()}
    taught = again(result, labels)
    assert min(taught.predictions.scores.recalls.values()) >= 0.5
    assert not set(to_label(taught)) & set(asked)
    reopened = run(taught.given, leaderboard=from_kept(as_kept(result.leaderboard), Leaderboard))
    np.testing.assert_allclose(
        reopened.predictions.probabilities, taught.predictions.probabilities, atol=1e-9
    )
    afresh = run(replace(taught.given, settings=Settings.from_json(taught.leaderboard.recommended.settings)))
    np.testing.assert_array_equal(afresh.predictions.labels, taught.predictions.labels)


def test_equal_rows_keep_their_own_labels_and_vote_on_an_unlabelled_twin():
    source = Domain("a", [[0], [1], [0], [1]], ["no", "yes", "no", "yes"])
    found = recommend(source, Domain("b", [[0], [0], [0], [0], [1]], ["no", "yes", "yes", None, None]))
    assert found.predictions[:4].tolist() == ["no", "yes", "yes", "yes"]
    assert found.confidences[:4] == pytest.approx([1, 1, 1, 2 / 3])

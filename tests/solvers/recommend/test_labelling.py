from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from shiftlens.solvers import Domain, ShiftlensError, recommend
from shiftlens.solvers._pipeline.running import run
from shiftlens.solvers._pipeline.settings import Experiment, Settings
from shiftlens.solvers._project.kept_results import as_kept, from_kept
from shiftlens.solvers._recommend.answer import Answer
from shiftlens.solvers._recommend.auditing import audit, audit_order
from shiftlens.solvers._recommend.revising import Goal, revise
from shiftlens.solvers._recommend.searching import search
from shiftlens.solvers._recommend.text import warnings_of


def rare(name, seed):
    rng = np.random.default_rng(seed)
    y = rng.random(500) < 0.2
    return Domain(name, rng.standard_normal((500, 3)) + y[:, None] * [1, 0.5, 0], np.where(y, "rain", "sun"))


@pytest.fixture(scope="module")
def weather():
    experiment = Experiment((rare("here", 0),), rare("there", 1))
    return experiment, search(experiment)


def test_a_missed_rare_class_is_named_and_a_goal_catches_it(weather):
    experiment, answer = weather
    assert any("rows of rain are missed" in text for text in warnings_of(answer))
    assert answer.shares.low[0] < np.mean(experiment.target.y == "rain") < answer.shares.high[0]
    balanced = revise(answer, experiment, Goal("balanced"))
    assert (
        balanced.accuracy(balanced.shown, balanced=True) > answer.accuracy(answer.shown, balanced=True) + 0.03
    )
    eager = revise(answer, experiment, Goal(threshold=0.3))
    np.testing.assert_allclose(eager.probabilities, answer.probabilities, atol=1e-9)
    np.testing.assert_array_equal(eager.predictions == "rain", answer.probabilities[:, 0] > 0.3)


def test_the_interval_covers_at_its_stated_rate(weather):
    experiment, answer = weather
    truth, covered = experiment.target.y, []
    for seed in range(600):
        drawn = replace(answer, seed=seed)
        found = audit(drawn, {row: truth[row] for row in audit_order(drawn)[:50].tolist()})
        assert found.fair and found.high - found.low < 0.27
        covered.append(
            [
                own.low <= real <= own.high
                for own, real in (
                    (found, answer.accuracy(answer.shown)),
                    (found.baseline, answer.baseline_accuracy()),
                )
            ]
        )
    assert (np.mean(covered, 0) > 0.935).all() and (np.mean(covered, 0) < 0.99).all()


def test_rows_that_were_trained_on_never_count(weather):
    experiment, answer = weather
    truth, order = experiment.target.y, audit_order(answer).tolist()
    taught = revise(answer, replace(experiment, labels={row: truth[row] for row in order[:5]}), Goal())
    assert audit_order(taught).tolist() == order[5:]
    found = audit(taught, {row: truth[row].upper() for row in order[:25]})
    assert (found.rows, found.ignored, found.fair) == (20, 5, True)
    assert found.accuracy == np.mean((taught.predictions == truth)[order[5:25]])
    assert not audit(taught, {order[30]: "rain"}).fair
    whole = audit(answer, dict(enumerate(truth)))
    assert whole.low == whole.high == answer.accuracy(answer.shown)
    with pytest.raises(ShiftlensError, match="rows 0 to 499"):
        audit(answer, {500: "rain"})


def test_a_class_of_the_target_alone_stands_out_is_asked_about_and_is_learned(counts):
    source, target = counts("a", 1, (0, 40, 40, 40)), counts("b", 2, (25, 40, 40, 40))
    experiment, new = Experiment((source,), target), target.y == "ant"
    answer = search(experiment)
    assert roc_auc_score(new, answer.unusual[-1].scores) > 0.8
    asked = answer.to_label
    assert new[asked].any()
    labelled = replace(experiment, labels={row: target.y[row] for row in asked.tolist()})
    taught = revise(from_kept(as_kept(replace(answer, results={})), Answer), labelled, Goal())
    assert min(taught.recalls(taught.shown).values()) > 0.5
    assert not set(taught.to_label) & set(asked)
    np.testing.assert_allclose(
        revise(answer, labelled, Goal()).probabilities, taught.probabilities, atol=1e-9
    )
    afresh = run(replace(labelled, settings=Settings.from_json(taught.shown.settings)))
    np.testing.assert_array_equal(afresh.after.predicted, taught.codes)


def test_equal_rows_keep_their_own_labels_and_vote_on_an_unlabelled_twin():
    source = Domain("a", [[0], [1], [0], [1]], ["no", "yes", "no", "yes"])
    found = recommend(source, Domain("b", [[0], [0], [0], [0], [1]], ["no", "yes", "yes", None, None]))
    assert found.predictions[:4].tolist() == ["no", "yes", "yes", "yes"]
    assert found.confidences[:4] == pytest.approx([1, 1, 1, 2 / 3])

from dataclasses import replace

import numpy as np
import pytest

from shiftlens.solvers import Domain, ShiftlensError
from shiftlens.solvers._benchmark import ANALYSES, Execution, Study, noisy_source
from shiftlens.solvers._benchmark.pollution import Pollution
from shiftlens.solvers._core import silent
from shiftlens.solvers._methods import OutlierScores


def planted(name, seed, classes=10):
    """Each class has a direction of its own, so the target cannot rebuild a row of another class."""
    y = np.arange(20 * classes) % classes
    return Domain(
        name, 8 * np.eye(classes, 12)[y] + np.random.default_rng(seed).normal(0, 0.3, (len(y), 12)), y
    )


def study_of(*domains, **changes):
    protocol = replace(
        ANALYSES["noisy-source"].protocol, trials=1, preprocess="none", classifier="1nn", **changes
    )
    return Study(domains, protocol)


def test_the_source_is_polluted_as_stated():
    source, target = planted("web", 0), planted("home", 1)
    study = study_of(source, target)
    trial = noisy_source._polluted(study, [source.y, target.y], study.trials(study.tasks())[0], 30)
    (polluted,), tested = trial.pollution.applied([source], target)
    task = np.unique(tested.y)
    is_stranger = ~np.isin(polluted.X.argmax(1), task)
    assert (len(task), len(polluted.y), is_stranger.mean()) == (6, 120, 0.3)
    assert np.array_equal(np.unique(polluted.y), task)
    assert np.array_equal(polluted.X.argmax(1) != polluted.y, is_stranger)
    assert np.bincount(tested.y[trial.split.target_train])[task].tolist() == [3] * 6


def test_planted_strangers_are_found():
    study = study_of(planted("web", 0), planted("home", 1), methods=("nc", "rdalr"), parameters={})
    found = ANALYSES["noisy-source"].compute(study, Execution(jobs=0), silent)
    rows = {(row["method"], row["polluted"]): row for row in found.rows}
    assert not found.problems
    assert (rows["nc", 0]["accuracy"], rows["nc", 0.2]["found"]) == (1, None)
    assert rows["rdalr", 0.1]["found"] > 0.9


def test_scores_that_all_tie_find_what_chance_finds():
    pollution = Pollution([np.array([8, 9, 2, 3, 4, 5, 6, 7])], [np.arange(8)], np.arange(3))
    assert pollution.found_by(OutlierScores([np.zeros(8)], [1.0])) == {
        "found": 0.25,
        "flagged": 0,
        "clean_flagged": 0,
    }
    scores = OutlierScores([np.array([5.0, 0, 4, 0, 0, 0, 0, 0])], [1.0])
    assert pollution.found_by(scores) == {"found": 0.5, "flagged": 0.5, "clean_flagged": 1 / 6}


def test_two_classes_are_too_few():
    with pytest.raises(ShiftlensError, match="must share three classes"):
        ANALYSES["noisy-source"].compute(
            study_of(planted("a", 0, 2), planted("b", 1, 2)), Execution(0), silent
        )

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

from shiftlens.solvers import Domain, ShiftlensError
from shiftlens.solvers._benchmark import ANALYSES, PROTOCOLS, Execution, Study, tallied
from shiftlens.solvers._core import silent

Y = np.arange(120) % 6
SOURCE, TARGET = (
    Domain(name, 3 * np.eye(6, 8)[Y] + np.random.default_rng(seed).standard_normal((120, 8)), Y)
    for seed, name in enumerate(("source", "target"))
)


def finished(name, **changes):
    plain = {"methods": ("nc",), "tasks": "last", "trials": 3, "source_per_class": 0, "preprocess": "none"}
    study = Study([SOURCE, TARGET], replace(PROTOCOLS[name], **plain | changes))
    return tallied(study, study.tasks(), Execution(jobs=0), silent).finished


def test_a_partial_target_keeps_its_share_of_the_classes_and_the_source_all():
    right, drawn = Y[cdist(TARGET.X, SOURCE.X).argmin(1)] == Y, set()
    for ended in finished("partial"):
        from_source, from_target = ended.trial.left_out.rows
        kept = np.setdiff1d(np.arange(120), list(from_target))
        assert not from_source and len(kept) == 60 and len(set(Y[kept])) == 3
        assert ended.score.overall == pytest.approx(right[kept].mean())
        drawn.add(from_target)
    assert len(drawn) > 1
    assert not any(ended.reused for ended in finished("partial", shared_classes=0.7))


def test_an_open_set_is_scored_by_its_definitions():
    for ended in finished("open-set", shared_classes=2 / 3):
        known = np.setdiff1d(Y, Y[list(ended.trial.left_out.rows[0])])
        squares = np.column_stack(
            [cdist(TARGET.X, SOURCE.X[code == Y], "sqeuclidean").min(1) for code in known]
        )
        right, margins = known[squares.argmin(1)] == Y, np.diff(np.sort(squares)[:, :2])[:, 0]
        is_new, called = ~np.isin(Y, known), margins.argsort().argsort() < 40
        kept, found = (right & ~called)[~is_new].mean(), called[is_new].mean()
        assert len(known) == 4
        assert ended.score.open_set == pytest.approx(
            {
                "h-score": 2 / (1 / kept + 1 / found),
                "known": right[~is_new].mean(),
                "auroc": roc_auc_score(is_new, -margins),
            }
        )


def test_no_row_of_a_new_class_is_labelled_for_training():
    for ended in finished("open-set", target_per_class=(2,)):
        labelled = ended.trial.split.target_train
        assert len(labelled) == 6 and not ended.trial.left_out.new_rows & set(labelled)


@pytest.mark.parametrize(
    ("protocol", "classes", "cause"),
    [
        (PROTOCOLS["partial"], 2, "must share three classes"),
        (replace(PROTOCOLS["partial"], shared_classes=1.0), 6, "between 0 and 1"),
        (replace(PROTOCOLS["regression"], classes="open"), 6, "no classes"),
        (replace(ANALYSES["noisy-source"].protocol, classes="partial"), 6, "takes all classes"),
    ],
)
def test_what_cannot_leave_classes_out_says_why(protocol, classes, cause):
    with pytest.raises(ShiftlensError, match=cause):
        study = Study([replace(domain, y=Y % classes) for domain in (SOURCE, TARGET)], protocol)
        study.trials(study.tasks())

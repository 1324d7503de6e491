from dataclasses import replace

import numpy as np
import pytest
import scipy.io

from shiftlens.solvers import Domain, ShiftlensError
from shiftlens.solvers._benchmark import ANALYSES, PROTOCOLS, Study

SEMI = replace(PROTOCOLS["gfk-semi-supervised"], trials=2)


def planned(domains, base=SEMI, **changes):
    study = Study(domains, replace(base, **changes))
    return study, study.trials(study.tasks())


def rows(trial):
    return trial.split.source_train[0].tolist(), trial.split.target_train.tolist()


@pytest.mark.parametrize("protocol", [*PROTOCOLS.values(), *(a.protocol for a in ANALYSES.values())])
def test_every_preset_is_valid_and_survives_being_written_as_text(protocol):
    protocol.check()
    assert replace(protocol, parameters={}).with_parameters(protocol.assignments()) == protocol


def test_splits_are_shared_by_methods_and_differ_by_trial_and_seed(domains):
    trials = [t for t in planned(domains)[1] if (t.task.sources, t.task.target) == ((0,), 1)]
    first, second = ([t for t in trials if t.number == number] for number in (1, 2))
    assert len(first) == len(SEMI.methods)
    assert all(rows(trial) == rows(first[0]) for trial in first)
    assert rows(second[0]) != rows(first[0]) != rows(planned(domains, seed=1)[1][0])
    assert np.bincount(domains[0].y[rows(first[0])[0]]).tolist() == [20] * 3
    assert np.bincount(domains[1].y[rows(first[0])[1]]).tolist() == [3] * 3
    assert rows(planned([domains[1], domains[0]])[1][-1]) == rows(second[0])


def test_the_source_rows_follow_the_protocol(domains):
    webcam = replace(domains[0], name="Webcam_fc7")
    assert len(rows(planned([webcam, domains[1]])[1][0])[0]) == 24
    assert len(rows(planned(domains, PROTOCOLS["full"])[1][0])[0]) == 90


def test_the_tasks_of_each_kind(domains):
    def titles(**changes):
        study = planned(domains, **changes)[0]
        return [study.title(task) for task in study.tasks()], study.notes

    assert len(titles()[0]) == 6
    assert titles(tasks="rest")[0] == ["south + east → north", "north + east → south", "north + south → east"]
    assert titles(tasks="last", target_per_class=(5, 29, 30)) == (
        ["north + south → east (5)", "north + south → east (29)"],
        ["east is too small to be a target with 30 or more labelled rows a class."],
    )


def test_unlabelled_domains_are_left_out_and_namesakes_told_apart(domains):
    study = planned([domains[0], replace(domains[1], name="north"), replace(domains[2], y=None)])[0]
    assert (study.names, study.notes) == (["north #1", "north #2"], ["Left out for having no labels: east."])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"trials": 0}, "trials must be"),
        ({"methods": ()}, "needs a method"),
        ({"methods": ("gkf",)}, "no method 'gkf'"),
        ({"methods": ("gfk:d=3",)}, "no parameter 'd'"),
        ({"methods": ("gfk:n_components",)}, "NAME=VALUE"),
        ({"source_per_class": "some"}, "source_per_class must be"),
        ({"target_per_class": (40,)}, "Too few rows are left"),
        ({"tasks": "rest"}, "three domains"),
        ({"tasks": "paper"}, "named amazon"),
        ({"split_files": "no such folder"}, "not a folder"),
    ],
)
def test_a_bad_protocol_names_its_fault(domains, changes, cause):
    with pytest.raises(ShiftlensError, match=cause):
        planned(domains[:2], **changes)


def write_splits(folder, source_rows):
    def cells(numbers):
        boxed = np.empty(2, object)
        boxed[:] = [np.array(numbers), np.array(numbers)]
        return boxed

    train = {"source": cells(source_rows), "target": cells(range(1, 10))}
    scipy.io.savemat(folder / "Same_north-south_2.mat", {"train": train, "test": {"target": cells([11, 12])}})
    return {"split_files": str(folder), "tasks": "last"}


def test_split_files_count_from_one_and_give_no_labels_to_an_unsupervised_protocol(domains, tmp_path):
    changes = write_splits(tmp_path, [90, 1, 2])
    trial = planned(domains[:2], **changes)[1][0]
    assert (*rows(trial), trial.split.target_test.tolist()) == ([0, 1, 89], list(range(9)), [10, 11])
    trial = planned(domains[:2], **changes, target_per_class=(0,))[1][0]
    assert (*rows(trial), trial.split.target_test) == ([0, 1, 89], [], None)


def test_split_files_that_do_not_fit_are_refused(domains, tmp_path):
    def refused(cause, pair=domains[:2], **changes):
        with pytest.raises(ShiftlensError, match=cause):
            planned(pair, **changes)

    changes = write_splits(tmp_path, [1, 2])
    refused("holds 2 trials", **changes, trials=3)
    refused("label 3 target rows a class", **changes, target_per_class=(5,))
    refused("south-north in its name", domains[1::-1], **changes)
    refused("count from 1 to 90", **write_splits(tmp_path, [0, 1]))
    (tmp_path / "Same_north-south_2.mat").write_text("not MATLAB")
    refused("not a MATLAB file", **changes)


def test_the_published_splits_are_balanced(surf, data):
    study, trials = planned(list(surf.values()), split_files=str(data / "office-caltech-splits"), trials=20)
    for trial in trials[:: len(SEMI.methods)]:
        source = study.domains[trial.task.sources[0]]
        assert set(np.bincount(source.y[rows(trial)[0]].astype(int))[1:]) == {
            20 if source is surf["A"] else 8
        }


def test_the_papers_values_stand_only_beside_the_papers_data_and_setting(surf):
    def value(source, target, **changes):
        study, trials = planned([source, target], methods=("gfk",), **changes)
        return study.paper_value(trials[0].contender, trials[0].task)

    renamed = Domain("mine", surf["D"].X[::-1], surf["D"].y[::-1])
    assert value(surf["D"], surf["W"]) == value(renamed, surf["W"]) == pytest.approx(0.787)
    assert value(surf["W"], surf["D"]) is None
    assert value(replace(surf["D"], X=np.sqrt(surf["D"].X)), surf["W"]) is None
    assert value(surf["D"], surf["W"], classifier="rbf-svm") is None
    assert value(surf["D"], surf["W"], target_per_class=(5,)) is None


def test_office_31_gets_the_rdalr_papers_columns():
    sizes = {"webcam": 795, "amazon": 2817, "dslr": 498}
    office = [Domain(name, np.ones((n, 800), np.uint8), np.arange(n) % 31) for name, n in sizes.items()]
    for name, expected in (("rdalr-single", [32.89, 36.85, 50.71]), ("rdalr-multi", [36.85, 31.17, 20.89])):
        study, trials = planned(office, PROTOCOLS[name], tasks="paper", methods=("rdalr",), trials=1)
        assert [100 * study.paper_value(t.contender, t.task) for t in trials] == pytest.approx(expected)
    assert study.title(trials[0].task) == "A + D → W"

"""Automatic preprocessing must not be what ruins a result."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from shiftlens.solvers import run_experiment
from shiftlens.solvers._examples import load_example
from shiftlens.solvers._models import CLASSIFIERS
from shiftlens.solvers._pipeline.safety import safe_recipe
from shiftlens.solvers._reading import load_domains


def test_a_target_of_one_species_is_scaled_by_the_source(data):
    islands = {
        d.name.split("_")[-1]: d
        for d in load_domains(
            data / "real-shift" / "penguins-island.csv", domain_column="domain", missing="drop"
        )
    }
    result = run_experiment(islands["Biscoe"], islands["Torgersen"], "nc")
    assert result.accuracy == 1
    assert "only some of the classes" in " ".join(result.notes)


def test_a_narrow_target_is_scaled_by_the_source_and_a_moved_one_by_itself(table):
    source = table("source", 0)
    assert run_experiment(source, table("narrow", 1, sizes=(60, 0, 0)), "nc").accuracy > 0.85
    assert run_experiment(source, table("moved", 1, offset=5.0), "nc").accuracy > 0.85


def test_the_papers_pairs_keep_their_preprocessing(surf):
    assert {safe_recipe("histogram", pair)[0] for pair in itertools.permutations(surf.values(), 2)} == {
        "histogram"
    }


def test_a_one_row_target_is_predicted_and_a_method_warns_of_it(cases, cli, table):
    folder = cases / "one-row-target"
    (source,), (target,) = (load_domains(folder / name) for name in ("source.csv", "target.csv"))
    assert run_experiment(source, target, "nc").predictions.tolist() == [0]
    five = table("five", 1, sizes=(5, 0, 0))
    assert not any(
        "too few for this method" in note for note in run_experiment(table("s", 0), five, "nc").notes
    )
    result = run_experiment(table("s", 0), five, "rdalr")
    assert result.baseline_accuracy >= 0.8
    assert "five has 5 rows, too few for this method" in result.notes[0]


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("method", ["nc", "rdalr"])
def test_with_few_features_origin_and_units_change_nothing(method, classifier):
    def predictions(gain, offset):
        domains = [
            replace(d, X=d.X * gain + offset) for d in load_example("turned-clouds", rows=60, shift=55)
        ]
        return run_experiment(*domains, method, classifier=classifier)

    plain = predictions(1, 0)
    assert plain.accuracy > (0.9 if method == "rdalr" else 0.6)
    for gain, offset in ((1, 1000), (1e-6, 0), ([1e4, 1e-3], [5, -7])):
        np.testing.assert_array_equal(predictions(gain, offset).predictions, plain.predictions)


def test_a_toy_stays_as_it_is():
    source, target = load_example("turned-clouds")
    np.testing.assert_array_equal(run_experiment(source, target, "rdalr").adapted_target, target.X)


def test_the_papers_toy_is_solved_far_from_the_origin_too():
    *sources, target = (replace(domain, X=domain.X + 1000) for domain in load_example("rdalr-toy"))
    assert run_experiment(sources, target, "rdalr").accuracy > 0.95

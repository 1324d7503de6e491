"""The figures of docs/methods.md, on the Office-Caltech10 SURF features."""

import numpy as np
import pytest

from shiftlens.solvers import run_experiment
from shiftlens.solvers._core import silent
from shiftlens.solvers._numerics import reusing
from shiftlens.solvers._pipeline import rank_domains

PAIRS = ("CA", "CD", "AC", "AW", "WC", "WA", "DA", "DW")


def mean_accuracies(surf, method, trials):
    with reusing():
        results = [
            run_experiment(surf[s], surf[t], method, source_per_class=20 if s in "AC" else 8, seed=seed)
            for s, t in PAIRS
            for seed in range(trials)
        ]
    return 100 * np.mean([(result.rescaled_accuracy, result.accuracy) for result in results], 0)


@pytest.mark.parametrize(("method", "least"), [("gfk", 37.0), ("gfk-pls", 40.2)])
def test_gfk_with_automatic_d(surf, method, least):
    """The benchmark's tests hold the paper's tables over all twenty trials."""
    assert mean_accuracies(surf, method, 3)[1] >= least


def test_rdalr_lifts_nearest_neighbour(surf):
    before, after = mean_accuracies(surf, "rdalr", 2)
    assert after - before >= 9


def test_rod_agrees_with_table_4(surf):
    matrix, recipe = rank_domains([surf[initial] for initial in "CADW"], "auto", 20, silent)
    assert recipe == "histogram"
    assert ["CADW"[rivals[0]] for rivals in matrix.rivals] == list("ACWD")
    ratios = matrix.values[np.triu_indices(4, 1)] / [0.003, 0.21, 0.09, 0.26, 0.05, 0.03]
    assert (np.abs(np.log(ratios)) < np.log(3)).all()
    assert [len(rivals) > 1 for rivals in matrix.rivals] == [False, False, False, True]

import numpy as np
import pytest

from shiftlens.solvers._benchmark.svm_path import SvmPath
from shiftlens.solvers._models import Classifier
from shiftlens.solvers._numerics import reusing


@pytest.mark.parametrize("width", [2, 60])
@pytest.mark.parametrize("weighted", [False, True])
def test_one_solve_gives_libsvms_scores_for_every_c(width, weighted):
    rng, y, prices = np.random.default_rng(0), np.arange(120) % 4, (8.0, 0.5, 0.03125)
    X, unseen = (2 * np.eye(4, width)[y] + rng.standard_normal((120, width)) for _ in range(2))
    weights = rng.uniform(0.2, 2, 120) if weighted else None
    with reusing():
        for rows in (X, X[::-1]):
            for C in prices:
                ours = SvmPath("rbf-svm", C, prices=prices).train(rows, y, weights=weights).scores(unseen)
                theirs = Classifier("rbf-svm", C).train(rows, y, weights=weights).scores(unseen)
                np.testing.assert_allclose(ours, theirs, atol=0.02 * min(C, 1) + 0.002)

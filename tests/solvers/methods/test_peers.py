"""TCA, JDA, MEDA and Sinkhorn against their papers' formulas, written out in full."""

from dataclasses import replace

import numpy as np
import ot
import pytest
from scipy import linalg
from scipy.spatial.distance import cdist

from shiftlens.solvers import Domain, ShiftlensError
from shiftlens.solvers._benchmark import PROTOCOLS, Execution, Study, tallied
from shiftlens.solvers._core import silent
from shiftlens.solvers._methods import method_entry
from shiftlens.solvers._models import neighbour_graph
from shiftlens.solvers._pipeline import Experiment, Settings, run

Y = np.arange(30) % 3
SIDE = np.repeat([1.0, -1.0], 30)


def pair(width=6):
    rng = np.random.default_rng(0)
    return [2 * np.eye(3, width)[Y] + rng.standard_normal((30, width)) + shift for shift in (0, 0.7)]


def result(method, S, T, **parameters):
    settings = Settings(method, parameters, preprocess="none")
    return run(Experiment((Domain("S", S, Y),), Domain("T", T), settings))


def mmd(guesses=None, balance=0.5):
    M = (1 - balance) * np.outer(SIDE, SIDE) / 30**2
    for code in () if guesses is None else np.unique(guesses):
        e = np.concatenate([(code == Y) / np.sum(code == Y), (guesses == code) / -np.sum(guesses == code)])
        M = M + balance * np.outer(e, e)
    return M / np.linalg.norm(M)


def embedded(X, M, count):
    X = X - X.mean(0)
    unit = X / np.sqrt(X.var(0).sum())
    return X @ linalg.eigh(unit.T @ unit, unit.T @ M @ unit + np.eye(X.shape[1]))[1][:, -count:]


def nearest(Z):
    return Y[cdist(Z[30:], Z[:30]).argmin(1)]


@pytest.mark.parametrize("rounds", [0, 1, 3])
def test_tca_and_jda_solve_the_generalised_eigenproblem(rounds):
    S, T = pair()
    Z = embedded(np.vstack([S, T]), mmd(), 3)
    for _ in range(rounds):
        Z = embedded(np.vstack([S, T]), mmd(nearest(Z)), 3)
    found = result(
        *(("jda", S, T) if rounds else ("tca", S, T)),
        n_components=3,
        **({"rounds": rounds} if rounds else {}),
    )
    ours = np.vstack([found.adapted.sources[0], found.adapted.target])
    np.testing.assert_allclose(ours @ ours.T, Z @ Z.T, atol=1e-8)


def test_meda_gives_the_papers_closed_form():
    found = result("meda", *pair(), rounds=1)
    Z = np.vstack([found.adapted.sources[0], found.adapted.target])
    K = np.exp(-cdist(Z, Z, "sqeuclidean") / Z.var(0).sum())
    L, E = np.eye(60) - neighbour_graph(K, 10).toarray(), np.diag(SIDE > 0)
    balance = found.fitted.history[0].statistics["class balance (μ)"]
    labels = np.vstack([np.eye(3)[Y], np.zeros((30, 3))])
    duals = np.linalg.solve((E + 10 * mmd(nearest(Z), balance) + L) @ K + 0.1 * np.eye(60), labels)
    assert 0.5 < balance < 1
    np.testing.assert_allclose(found.predictions.model.scores(Z), K @ duals, atol=1e-4)


def test_sinkhorn_moves_rows_as_the_plain_plan_does():
    S, T = pair()
    blur = 0.5 * (2 * (S - S.mean(0)) @ (T - T.mean(0)).T).std()
    costs = cdist(S, T, "sqeuclidean")
    plan, found = ot.sinkhorn([], [], costs, blur), result("sinkhorn", S, T)
    np.testing.assert_allclose(found.adapted.sources[0], 30 * plan @ T, atol=0.02)
    last = found.fitted.history[-1]
    assert last.objective == pytest.approx(np.sum(plan * costs), rel=0.01)


@pytest.mark.parametrize("method", ["tca", "jda", "meda", "sinkhorn"])
@pytest.mark.parametrize("width", [1, 6, 50])
def test_the_features_unit_changes_no_prediction(method, width):
    S, T = pair(width)
    np.testing.assert_array_equal(
        result(method, S, T).predictions.values, result(method, 1e4 * S, 1e4 * T).predictions.values
    )


@pytest.mark.parametrize("method", ["jda", "meda", "sinkhorn"])
def test_too_many_rows_are_refused_with_a_remedy(method):
    X = np.zeros((30_000, 2))
    with pytest.raises(ShiftlensError, match="There are 60,000") as refusal:
        method_entry(method).build().fit([Domain("S", X, np.arange(30_000) % 2)], X)
    assert refusal.value.remedies[0].option == "max_rows"


def test_each_beats_no_adaptation_on_surf(surf):
    protocol = replace(PROTOCOLS["full"], methods=("nc", "tca", "jda", "sinkhorn", "meda"))
    study = Study([surf["D"], surf["W"]], protocol)
    plain, *peers = (
        cells[0].mean for cells in tallied(study, study.tasks(), Execution(jobs=0), silent).table().cells
    )
    assert min(peers) > plain + 0.15

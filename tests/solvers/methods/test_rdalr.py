import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import linalg
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from shiftlens.solvers import RDALR, Domain, ShiftlensWarning, load_example, run_experiment
from shiftlens.solvers._core import silent
from shiftlens.solvers._examples.toys import PLANTED, turn
from shiftlens.solvers._methods.rdalr.turning import Turning
from shiftlens.solvers._numerics import reusing
from shiftlens.solvers._pipeline import Experiment, Settings, preview, run


def shrunk(X, threshold):
    left, values, right = np.linalg.svd(X, full_matrices=False)
    return left * np.maximum(values - threshold, 0) @ right


def dense_rdalr(sources, target, alphas, beta, iterations):
    """The solver in all D dimensions, with samples as columns and nothing saved."""
    scale = np.sqrt(np.mean(np.sum(target**2, 1)))
    S, T = [X.T / scale for X in sources], target.T / scale
    ridge = np.linalg.inv(np.eye(T.shape[1]) + T.T @ T)
    Z = [ridge @ T.T @ X for X in S]
    E = [X - T @ z for X, z in zip(S, Z, strict=True)]
    Y, V, U = ([0 * X for X in like] for like in (Z, S, S))
    WS, J, mu = list(S), list(S), [30 / np.linalg.norm(X, 2) ** 2 for X in S]
    nu = 30 / np.linalg.norm(np.hstack(S), 2) ** 2 if len(S) > 1 else 0
    for _ in range(iterations):
        for i, X in enumerate(S):
            F = shrunk(Z[i] + Y[i] / mu[i], 1 / mu[i])
            WS[i] = linalg.polar((mu[i] * (T @ Z[i] + E[i]) - V[i] + nu * J[i] - U[i]) @ X.T)[0] @ X
            Z[i] = ridge @ (T.T @ (WS[i] - E[i] + V[i] / mu[i]) + F - Y[i] / mu[i])
            E[i] = WS[i] - T @ Z[i] + V[i] / mu[i]
            E[i] *= np.maximum(1 - alphas[i] / mu[i] / np.linalg.norm(E[i], axis=0), 0)
            Y[i] += mu[i] * (Z[i] - F)
            V[i] += mu[i] * (WS[i] - T @ Z[i] - E[i])
            mu[i] *= 1.2
        if nu:
            joined = shrunk(np.hstack(WS) + np.hstack(U) / nu, beta / nu)
            J = np.split(joined, np.cumsum([X.shape[1] for X in S])[:-1], 1)
            U = [u + nu * (ws - j) for u, ws, j in zip(U, WS, J, strict=True)]
            nu *= 1.2
    return [scale * (ws - e).T for ws, e in zip(WS, E, strict=True)]


def shifted(rows, width, seed=0):
    rng = np.random.default_rng(seed)
    axes = rng.standard_normal((6, width))
    tilted = [axes + 0.5 * rng.standard_normal(axes.shape) for _ in rows]
    return [
        rng.standard_normal((n, 6)) @ A + rng.standard_normal((n, width))
        for n, A in zip(rows, tilted, strict=True)
    ]


@pytest.mark.parametrize(
    ("rows", "width", "tolerance"),
    [
        ((40, 30), 12, 1e-7),
        ((15, 10), 60, 1e-7),
        ((20, 14, 25), 70, 1e-7),
        ((400, 350), 160, 0.01),  # single precision, with both warm starts
        ((150, 120, 130), 300, 0.01),
    ],
)
def test_reduced_coordinates_match_a_dense_solver(rows, width, tolerance):
    *sources, target = shifted(rows, width)
    model = RDALR()
    adapted, adapted_target = model.fit_transform(sources, target)
    expected = dense_rdalr(sources, target, model.alpha_, model.beta_, model.n_iter_)
    assert model.stop_reason_ == "converged"
    np.testing.assert_array_equal(adapted_target, target)
    for ours, plain in zip(adapted, expected, strict=True):
        assert np.linalg.norm(ours - plain) < tolerance * np.linalg.norm(plain)


def test_automatic_alpha_and_its_collapse_value():
    S, T = shifted((60, 50), 25)
    scale = np.sqrt(np.mean(np.sum(T**2, 1)))
    values = np.linalg.svdvals(T / scale @ (S / np.linalg.norm(S, axis=1, keepdims=True)).T)
    assert RDALR().fit(S, T).alpha_ == pytest.approx([1 / max(values[14], values[0] / 10)])
    assert RDALR(4, alpha_unit="collapse").fit(S, T).alpha_ == pytest.approx([4 / values[0]])
    with pytest.warns(ShiftlensWarning, match="collapsed"):
        assert RDALR(0.5, alpha_unit="collapse", mu=1).fit(S, T).norm_retained_[0] < 0.05


@pytest.mark.parametrize(
    ("centres", "spread"),
    [
        ([[2, 0], [-2, 0]], [0.5, 0.5]),
        ([[2, 1], [3, -1]], [0.5, 0.4]),
        ([[3, 0], [5, 0]], [0.4, 0.4]),
        ([[0, 0.8], [0, -0.8]], [2.5, 0.3]),
        ([[4, 1], [4, -1]], [1, 0.35]),
        ([[3, 1.5], [3, -1.5]], [0.5, 0.5]),
        ([[2, 1], [2, -1]], [0.3, 0.3]),
    ],
)
@pytest.mark.parametrize("degrees", [(60, -60), (35, -60), (60, 20)])
def test_two_turned_sources_at_once(centres, spread, degrees):
    rng, y = np.random.default_rng(0), np.arange(300) % 2
    *sources, T = (
        turn(np.array(centres)[y] + rng.standard_normal((300, 2)) * spread, d) for d in (*degrees, 0)
    )
    adapted, _ = RDALR().fit_transform(sources, T)
    assert KNeighborsClassifier(1).fit(np.concatenate(adapted), np.tile(y, 2)).score(T, y) >= 0.9


@pytest.mark.parametrize("seed", range(3))
def test_planted_outliers_score_highest(seed):
    source, target = load_example("subspace-shift", seed=seed)
    model, planted = RDALR().fit([source], target), np.array(source.row_names) == PLANTED
    assert roc_auc_score(planted, model.outlier_scores_[0]) >= 0.99
    assert np.mean((model.outlier_scores_[0] > model.outlier_thresholds_[0]) == planted) > 0.95


def test_the_default_beta_lowers_the_joined_nuclear_norm():
    *sources, target = shifted((80, 80, 80), 60)

    def joined_norm(**parameters):
        model = RDALR(**parameters).fit(sources, target)
        return np.linalg.norm(np.concatenate([model.transform(S, i) for i, S in enumerate(sources)]), "nuc")

    assert joined_norm() < 0.999 * joined_norm(beta=0)


@given(st.integers(0, 100), st.sampled_from([1e-6, 1, 1e6]))
def test_w_is_orthogonal_e_is_the_score_and_units_do_not_matter(seed, unit):
    S, T = shifted((12, 9), 30, seed)
    model = RDALR()
    (adapted,), _ = model.fit_transform(unit * S, unit * T)
    W = model.transform(np.eye(30), domain=0)
    np.testing.assert_allclose(W @ W.T, np.eye(30), atol=1e-9)
    np.testing.assert_allclose(
        np.linalg.norm(S @ W - adapted / unit, axis=1), model.outlier_scores_[0] / unit, atol=1e-8
    )
    np.testing.assert_allclose(adapted / unit, RDALR().fit_transform(S, T)[0][0], atol=1e-7)


def test_each_iteration_is_reported_and_a_capped_run_says_so():
    *sources, target = shifted((30, 30, 30), 10)
    seen = []
    with pytest.warns(ShiftlensWarning, match="stopped after 4 iterations"):
        model = RDALR(max_iter=4).fit(sources, target, lambda update: seen.append(update.detail))
    assert model.stop_reason_ == "max_iter"
    assert list(filter(None, seen)) == model.history_
    assert [step.mu / model.history_[0].mu for step in model.history_] == pytest.approx(1.2 ** np.arange(4))
    last = model.history_[-1]
    assert len(last.terms) == len(last.residuals) == 3
    assert last.objective == pytest.approx(sum(last.terms.values()))


def test_a_cancelled_fit_leaves_no_model_behind():
    S, T = shifted((30, 30), 10)
    model = RDALR().fit(S, T)

    def cancel(update):
        if update.done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        model.fit(S, T, cancel)
    with pytest.raises(NotFittedError):
        model.transform(T)


@pytest.mark.filterwarnings("ignore::shiftlens.solvers.ShiftlensWarning")
def test_the_papers_start_converges_but_loses_the_classes(surf):
    default, printed = (
        run_experiment(surf["W"], surf["D"], "rdalr", parameters, source_per_class=8)
        for parameters in ({}, {"start": "paper", "w_step": "paper", "alpha": 1.0})
    )
    assert not any("stopped after" in note for note in printed.notes)
    assert printed.accuracy < printed.baseline_accuracy < default.accuracy


def test_w_coasts_through_most_iterations_and_stays_orthogonal(monkeypatch, surf):
    steps, toward = [], Turning.toward
    monkeypatch.setattr(Turning, "toward", lambda *given, **named: steps.append(toward(*given, **named)))
    S, T = (StandardScaler().fit_transform(surf[name].X) for name in "CA")
    model = RDALR(output="plain").fit(S, T)
    W = model.transform(np.eye(800), domain=0)
    assert 0 < len(steps) < model.n_iter_ / 2
    np.testing.assert_allclose(W @ W.T, np.eye(800), atol=1e-3)


def test_w_coasts_with_more_features_than_rows(monkeypatch):
    steps, toward = [], Turning.toward
    monkeypatch.setattr(Turning, "toward", lambda *given, **named: steps.append(toward(*given, **named)))
    rng = np.random.default_rng(0)
    axes = rng.standard_normal((40, 1000))
    strengths = np.arange(2, 42)[:, None] ** -0.7
    S, T = (
        rng.standard_normal((rows, 40)) @ ((axes + 0.7 * rng.standard_normal(axes.shape)) * strengths)
        + rng.standard_normal((rows, 1000))
        for rows in (512, 256)
    )
    iterations = RDALR().fit(S, T).n_iter_
    assert len(steps) < 0.7 * iterations


@pytest.mark.parametrize("factor", [0.5, 0.94, 1.06, 1.3])
def test_a_preview_is_nearer_to_the_new_result_than_the_old_result_is(surf, factor):
    old = run(Experiment((surf["W"],), surf["A"], Settings("rdalr")), previews=True)
    settings = Settings("rdalr", parameters={"alpha": factor * old.fit.chosen["alpha"]})
    new = run(Experiment((surf["W"],), surf["A"], settings))
    rough = preview(old, settings, silent)
    gaps = [np.linalg.norm(each.adapted.sources[0] - new.adapted.sources[0]) for each in (rough, old)]
    assert gaps[0] < 0.5 * gaps[1]
    assert rough.predictions.scores.accuracy == pytest.approx(new.predictions.scores.accuracy, abs=0.015)


def test_only_a_nearby_alpha_is_previewed_and_only_on_request(surf):
    experiment = Experiment((surf["D"],), surf["W"], Settings("rdalr"))
    old = run(experiment, previews=True)
    alpha = old.fit.chosen["alpha"]
    same = preview(old, Settings("rdalr", parameters={"alpha": alpha}), silent).adapted.sources[0]
    assert np.linalg.norm(same - old.adapted.sources[0]) < 0.01 * np.linalg.norm(same)
    for parameters in ({"alpha": 3 * alpha}, {"alpha": alpha, "rho": 1.3}):
        assert preview(old, Settings("rdalr", parameters=parameters), silent) is None
    assert preview(run(experiment), Settings("rdalr", parameters={"alpha": alpha}), silent) is None


@pytest.mark.parametrize("source", [0, 1])
def test_w_does_not_swing_past_the_toys_target(source):
    *sources, target = load_example("rdalr-toy")
    accuracies = []

    def score(update):
        if update.detail:
            fitted = KNeighborsClassifier(1).fit(update.detail.sources()[0], sources[source].y)
            accuracies.append(fitted.score(target.X, target.y))

    RDALR().fit([sources[source]], target.X, score)
    assert min(accuracies[4:]) > 0.85 and accuracies[-1] > 0.97


def polluted(share):
    """Three classes in a subspace. The first rows are of none of them, and bear their labels."""
    rng, y = np.random.default_rng(0), np.arange(150) % 3
    S, T = (3 * np.eye(3, 40)[y] + 0.25 * rng.standard_normal((150, 40)) for _ in range(2))
    wrong = np.arange(150) < share * 150
    S[wrong] = 0.35 * np.roll(S, 1, axis=0)[wrong] + 0.45 * rng.standard_normal((wrong.sum(), 40))
    return Domain("source", S, y), Domain("target", T, y), wrong


@pytest.mark.parametrize("share", [0.1, 0.4, 0.6])
def test_the_threshold_does_not_rise_with_the_share_of_outliers(share):
    source, target, wrong = polluted(share)
    model = RDALR(2, alpha_unit="collapse").fit([source], target.X)
    flagged = model.outlier_scores_[0] > model.outlier_thresholds_[0]
    assert flagged[wrong].mean() > 0.75 and flagged[~wrong].mean() < 0.1


def test_polluted_rows_lose_their_weight_and_no_class_does():
    source, target, wrong = polluted(0.4)
    source.y[:5] = 3  # a class of bad rows alone
    parameters = {"alpha": 2.0, "alpha_unit": "collapse", "output": "rescaled"}
    weighted, equal = (
        run(Experiment((source,), target, Settings("rdalr", parameters | more, preprocess="none")))
        for more in ({}, {"weights": "equal"})
    )
    (weights,) = weighted.fit.source_weights
    assert weights[5:60].max() < 0.01 and np.median(weights[~wrong]) > 0.3 and weights[:5].max() == 1
    assert equal.fit.source_weights is None
    settings = Settings("rdalr", parameters, preprocess="none", target_per_class=1)
    together = run(Experiment((source,), target, settings)).fitted.weights()
    assert together[-3:].tolist() == [together.max()] * 3
    assert weighted.predictions.scores.accuracy > equal.predictions.scores.accuracy + 0.05


def test_no_row_loses_weight_where_a_long_error_says_nothing_of_its_label():
    source, target, _ = polluted(0.4)
    mixed_up = Domain("source", source.X, np.random.default_rng(0).permutation(source.y))
    settings = Settings("rdalr", {"alpha": 2.0, "alpha_unit": "collapse"}, preprocess="none")
    kept, mixed = (run(Experiment((own,), target, settings)).fit for own in (source, mixed_up))
    assert kept.source_weights is not None and mixed.source_weights is None


def test_a_shared_reduction_changes_no_result():
    S, T = shifted((30, 20), 70)
    y = np.arange(30) % 3

    def adapted(known, target=T):
        partly = Domain("T", target, [code if at in known else None for at, code in enumerate(y[:20])])
        return RDALR(start="class-means").fit_transform([Domain("S", S, y)], partly)[0][0]

    cases = [(range(3), T), (range(3, 9), T), (range(3), T[::-1])]
    with reusing():
        shared = [adapted(*case) for case in cases]
    for case, rows in zip(cases, shared, strict=True):
        np.testing.assert_array_equal(rows, adapted(*case))

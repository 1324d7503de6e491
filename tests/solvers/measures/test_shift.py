import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from shiftlens.solvers._measures import measure_shift, median_kernel, most_shifted
from shiftlens.solvers._measures.shift import mmd_test
from shiftlens.solvers._numerics import auc


def normal(seed, rows=200, width=4):
    return np.random.default_rng(seed).standard_normal((rows, width))


@pytest.mark.parametrize(("gap", "size"), [(0, "none"), (0.6, "small"), (1.3, "moderate"), (4, "large")])
def test_the_auc_is_near_the_best_possible_for_two_gaussians(gap, size):
    shift = measure_shift(normal(0, 500), normal(1, 500) + np.array([gap, 0, 0, 0]))
    assert shift.auc == pytest.approx(stats.norm.cdf(gap / np.sqrt(2)), abs=0.05)
    assert shift.size == size


def test_a_change_of_spread_alone_is_a_shift():
    assert measure_shift(normal(0), 2 * normal(1)).size == "moderate"
    assert measure_shift(normal(0, 150, 200), 1.15 * normal(1, 150, 200)).auc > 0.8


def test_equal_or_constant_domains_have_no_shift():
    for X in (normal(0), np.full((30, 3), 0.1)):
        assert measure_shift(X, X).size == "none"
    assert measure_shift(normal(0), normal(1, 4)) is None


def test_the_order_of_rows_does_not_matter():
    source, target = normal(0, 700), normal(1, 700) + 0.2
    assert measure_shift(source, target) == measure_shift(source[::-1], target[::-1])


def test_the_mmd_and_its_p_value_match_plain_loops():
    kernel, in_target = median_kernel(normal(0, 12) + 0.5 * (np.arange(12) >= 5)[:, None]), np.arange(12) >= 5

    def mmd(a, b):
        within = [np.mean([kernel[i, j] for i in side for j in side if i != j]) for side in (a, b)]
        return sum(within) - 2 * np.mean([kernel[i, j] for i in a for j in b])

    exact = stats.permutation_test((np.arange(5), np.arange(5, 12)), mmd, alternative="greater")
    value, p_value = mmd_test(kernel, in_target)
    assert value == pytest.approx(exact.statistic)
    assert p_value == pytest.approx(exact.pvalue, abs=0.04)


def test_the_auc_counts_ties_by_half():
    scores, positive = normal(0).round(1)[:, 0], normal(1)[:, 0] > 0
    assert auc(scores, positive) == pytest.approx(roc_auc_score(positive, scores))


def test_features_are_ranked_by_the_kolmogorov_smirnov_statistic():
    source, target = normal(0).round(1), (normal(1, 150) * [1, 3, 1, 1] + [0, 0, 0, 2]).round(1)
    found = most_shifted(source, target, list("abcd"))
    assert [feature.name for feature in found[:2]] == ["d", "b"]
    for feature in found:
        column = "abcd".index(feature.name)
        assert feature.gap == pytest.approx(stats.ks_2samp(source[:, column], target[:, column]).statistic)

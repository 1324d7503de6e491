"""The few facts about a pair of domains from which the weights follow. None needs a target label."""

from dataclasses import dataclass, replace

import numpy as np

from ..._core import Progress, Update, one_hot
from ..._measures import MOST_ROWS, median_kernel
from ..._models import Classifier, rbf_gamma, rbf_kernel
from ..._numerics import RidgeSystem, shortest_mix, spread_rows
from ..problem import Problem

WIDE = 200
"""From this many numeric features on, data counts as many features of one kind."""
SKEW_PROBE = "in_place"
"""The member whose predictions tell the skew. It is not recentred, which would hide that."""
_ROWS_A_CLASS = 3
_SAMPLE, _LARGEST_SAMPLE = 700, 3000
"""It grows with the classes, as a row can be held out only beside others of its class."""
_RIDGE = 0.1
_MMD_NOISE = 0.005


@dataclass(frozen=True)
class Situation:
    wide: bool
    """Many features of one kind, where rows close together tend to share a class. Otherwise it is a table."""
    few_rows: bool
    """Too few different target rows to tell its mean, its clusters or its class shares."""
    separation: float
    """How much of the source labels' variance other source rows explain, from 0 to 1."""
    imbalance: float
    """Of the sources' classes: 0 for equal shares, 1 for a single class."""
    distance: float
    """The squared MMD from the target to the nearest mix of the source's classes."""
    explained: float
    """The part of the squared MMD between the domains that such a mix does away with."""
    tree_edge: float
    """On tables: how much lower the trees' Brier score is than logistic regression's, on held-out rows."""
    skew: float = 0.0
    """On wide data: how far from the sources' class shares the SKEW_PROBE stays, though pulled to them."""

    def with_skew(self, source_codes: np.ndarray, predicted: np.ndarray) -> "Situation":
        classes = np.unique(source_codes)
        return replace(
            self, skew=_moved(*(one_hot(codes, classes).mean(0) for codes in (source_codes, predicted)))
        )


def assess(problem: Problem, progress: Progress) -> Situation:
    wide = problem.target.shape[1] >= WIDE if problem._wide is None else problem._wide
    rows, codes = problem.labelled_sources()
    classes, sizes = np.unique(codes, return_counts=True)
    kept = spread_rows(rows, min(max(_SAMPLE, _ROWS_A_CLASS * len(classes)), _LARGEST_SAMPLE), codes)
    source, codes = rows[kept].astype(float), codes[kept]
    target = problem.target[spread_rows(problem.target, max(_SAMPLE, 4 * _ROWS_A_CLASS * len(classes)))]
    few_rows = len({row.tobytes() for row in target}) < max(20, _ROWS_A_CLASS * len(classes))
    target = target[spread_rows(target, _SAMPLE)].astype(float)
    separation = _separation(source, one_hot(codes, classes), progress)
    briers = {} if wide else _briers(source, codes, problem.seed, progress)
    distance, whole = unexplained_shift(source, codes, target)
    return Situation(
        wide,
        few_rows,
        separation,
        _moved(sizes / sizes.sum(), np.full(len(classes), 1 / len(classes))),
        distance,
        max(0.0, 1 - (distance + _MMD_NOISE) / (whole + _MMD_NOISE)),
        briers.get("logistic", 0.0) - briers.get("extra-trees", 0.0),
    )


def _moved(shares: np.ndarray, others: np.ndarray) -> float:
    """The share of rows that would change class, as a part of the way from equal shares to one class."""
    return min(1.0, float(np.abs(shares - others).sum() / 2 / (1 - 1 / len(shares))))


def _separation(source: np.ndarray, labels: np.ndarray, progress: Progress) -> float:
    """By kernel ridge regression, whose leave-one-out scores follow from one inverse."""
    gamma, shares = rbf_gamma(source) / 2, labels.mean(0)
    distances = -np.log(rbf_kernel(source, source, gamma).clip(1e-300))
    kernel = np.exp(-distances / (float(np.median(distances)) or 1.0))
    errors = RidgeSystem(kernel, _RIDGE, lambda: progress(Update("Assessing"))).left_out_errors(
        labels - shares
    )
    return max(0.0, 1 - float(np.sum(errors**2) / np.sum((labels - shares) ** 2)))


def _briers(source: np.ndarray, codes: np.ndarray, seed: int, progress: Progress) -> dict[str, float]:
    """Each plain classifier's Brier score on every third row of each class. ``codes`` are sorted."""
    held = (np.arange(len(codes)) - np.searchsorted(codes, codes)) % 3 == 2
    briers = {}
    for kind in ("logistic", "extra-trees") if held.any() else ():
        model = Classifier(kind, seed=seed).train(source[~held], codes[~held], progress)
        probabilities = model.probabilities(model.scores(source[held]))
        briers[kind] = float(np.sum((probabilities - one_hot(codes[held], model.classes)) ** 2) / held.sum())
    return briers


def unexplained_shift(source: np.ndarray, codes: np.ndarray, target: np.ndarray) -> tuple[float, float]:
    """The squared MMD from the target to the nearest mix of the source's classes, and to the source.

    A change of class shares alone leaves the first near zero.
    """
    kept = spread_rows(source, MOST_ROWS, codes)
    members, target = one_hot(codes[kept], np.unique(codes)), target[spread_rows(target, MOST_ROWS)]
    class_less_target = np.vstack(
        [members / members.sum(0), np.full((len(target), members.shape[1]), -1 / len(target))]
    )
    kernel = median_kernel(np.vstack([source[kept], target]))
    values, vectors = np.linalg.eigh(class_less_target.T @ kernel @ class_less_target)
    arms = (vectors * np.sqrt(np.maximum(values, 0))).T
    return float(np.sum((arms @ shortest_mix(arms)) ** 2)), float(np.sum((arms @ members.mean(0)) ** 2))

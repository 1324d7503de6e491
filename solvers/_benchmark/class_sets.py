"""Partial and open-set trials: leaving classes out of one side, and scoring a target that has new ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import UNLABELLED, Classes, Domain, ShiftlensError, listed
from .._numerics import auc
from .protocols import Protocol


@dataclass(frozen=True)
class LeftOut:
    rows: tuple[frozenset[int], ...]
    """Of each source and then the target."""
    new_rows: frozenset[int] = frozenset()
    """The target's rows of classes that the sources lack."""
    new_share: float = 0.0
    """The share of the target's classes that are new."""


def drawn_classes(domains: Sequence[Domain], protocol: Protocol, number: int) -> LeftOut:
    """``domains`` ends with the target. The draw depends only on the seed, the trial and the classes."""
    classes = Classes.of([domain.y for domain in domains])
    *sources, target = (classes.encode(domain.y, domain.X.shape[0]) for domain in domains)
    shared = np.setdiff1d(np.intersect1d(np.concatenate(sources), target), UNLABELLED)
    if len(shared) < 3:
        raise ShiftlensError(
            f"{listed([domain.name for domain in domains])} must share three classes: two to keep, and one "
            "to leave out."
        )
    count = min(max(2, round(protocol.shared_classes * len(shared))), len(shared) - 1)
    kept = np.random.default_rng([protocol.seed, number, 3]).permutation(shared)[:count]

    def others(codes: np.ndarray) -> frozenset[int]:
        return frozenset(np.flatnonzero(~np.isin(codes, kept)).tolist())

    if protocol.classes == "partial":
        return LeftOut((*[frozenset[int]()] * len(sources), others(target)))
    new_share = 1 - count / len(np.setdiff1d(target, UNLABELLED))
    return LeftOut((*map(others, sources), frozenset()), others(target), new_share)


def open_set_scores(
    truth: np.ndarray, classes: np.ndarray, scores: np.ndarray, new_share: float
) -> dict[str, float]:
    """By the keys of OPEN_METRICS. ``scores`` has a column for each of the known ``classes``.

    No method has a class for "new". So the rows of least margin between their two best scores are called
    new, in the share that the protocol states; no label chooses that threshold.
    """
    is_new, right = ~np.isin(truth, classes), classes[scores.argmax(1)] == truth
    if is_new.all() or not is_new.any():
        raise ShiftlensError("The split leaves no row of a known class to test, or none of a new one.")
    margins = np.ptp(np.sort(scores, axis=1)[:, -2:], axis=1)
    called_new = margins <= np.quantile(margins, new_share)

    def class_mean(hits: np.ndarray) -> float:
        return float(np.mean([hits[truth == code].mean() for code in np.unique(truth[~is_new])]))

    kept, found = class_mean(right & ~called_new), float(called_new[is_new].mean())
    return {
        "h-score": 2 * kept * found / (kept + found or 1),
        "known": class_mean(right),
        "auroc": auc(-margins, is_new),
    }

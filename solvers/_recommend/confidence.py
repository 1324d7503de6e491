"""How sure the answer is of each row, and which rows are most worth labelling."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from .._measures import median_kernel
from .choice import Candidate
from .validation import plain_sharpness

_TO_LABEL = 20
_POOL = 500


def _probabilities(candidate: Candidate, classes: np.ndarray) -> np.ndarray:
    guess = candidate.guess
    sharpness = candidate.evidence.sharpness or plain_sharpness(guess.scores)
    spread = np.zeros((len(guess.scores), len(classes)))
    spread[:, np.searchsorted(classes, guess.classes)] = softmax(sharpness * guess.scores, axis=1)
    return spread


def consensus(ranked: Sequence[Candidate], classes: np.ndarray) -> np.ndarray:
    """Class probabilities: half the first candidate's, half the mean of the others'.

    Each is calibrated on the source, where there is no shift. Their disagreement is what shows the shift.
    """
    first, others = _probabilities(ranked[0], classes), ranked[1:]
    if not others:
        return first
    return (first + sum(_probabilities(candidate, classes) for candidate in others) / len(others)) / 2


def worth_labelling(probabilities: np.ndarray, confidence: np.ndarray, unknown: np.ndarray) -> np.ndarray:
    """Doubtful rows, each standing for many that are in doubt in the same way (greedy facility location)."""
    pool = np.flatnonzero(unknown)
    pool = pool[np.argsort(confidence[pool].round(9), kind="stable")][
        : min(_POOL, max(_TO_LABEL, len(pool) // 3))
    ]
    if not len(pool):
        return pool
    likeness = median_kernel(probabilities[pool]) * (1 - confidence[pool])
    covered, chosen = np.zeros(len(pool)), []
    for _ in range(min(_TO_LABEL, len(pool))):
        gains = np.maximum(likeness - covered, 0).sum(1).round(9)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        covered = np.maximum(covered, likeness[chosen[-1]])
    return pool[chosen]

"""Evidence on a candidate that needs no test label. All candidates are tried on the same rows."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from .._core import UNLABELLED, Progress, ShiftlensError, one_hot
from .._methods import Problem
from .._numerics import shuffled_rows
from .._pipeline import Settings
from .attempt import Guess, Rows, attempt

_HELD_OUT = 1000
_SAMPLE = 500
"""Rows a side in the runs that go there and back, and in those of cross-validation."""
_FOLDS = 3


@dataclass(frozen=True, eq=False)
class Evidence:
    """For each check, which of its rows came out right. None where it could not be made."""

    held_out: np.ndarray | None = None
    """Source rows, labelled from the other source rows: does the classifier suit the problem at all?"""
    circular: np.ndarray | None = None
    """The same rows, labelled from the target's predicted labels (Zhong et al. 2010)."""
    known: np.ndarray | None = None
    """The target's known labels, by cross-validation."""
    sharpness: float | None = None
    """What turns the scores into the logits that fit the held-out rows best."""


def share_right(marks: np.ndarray | None) -> float | None:
    return None if marks is None else float(marks.mean())


def _dealt(X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The labelled rows in random order, and how many of its class come before each."""
    order = shuffled_rows(X)
    order = order[codes[order] != UNLABELLED]
    turn = np.empty(len(order), int)
    for code in np.unique(codes[order]):
        members = codes[order] == code
        turn[members] = np.arange(members.sum())
    return order, turn


def _unlabelled(X: np.ndarray) -> Rows:
    return X, np.full(len(X), UNLABELLED)


class Checks:
    """The splits of one problem. Several sources count as one."""

    def __init__(self, problem: Problem) -> None:
        X, codes = problem.labelled_sources()
        order, turn = _dealt(X, codes)
        held = np.flatnonzero(turn % 3 == 2)[:_HELD_OUT]  # so that every class keeps rows to learn from
        rest, rest_turn = np.delete(order, held), np.delete(turn, held)
        sample = rest[(np.arange(len(rest)) < _SAMPLE) | (rest_turn == 0)]
        self._held, self._rest, self._sample = (
            (X[rows], codes[rows]) for rows in (order[held], rest, sample)
        )

        self._returned_to = self._held[0][:_SAMPLE]

        known, _ = _dealt(problem.target, problem.target_codes)
        known = known[:_HELD_OUT]
        known = known[np.argsort(problem.target_codes[known], kind="stable")]
        others = shuffled_rows(problem.target)
        others = others[problem.target_codes[others] == UNLABELLED][:_SAMPLE]
        rows = np.concatenate([known, others])
        self._target, self._known = (problem.target[rows], problem.target_codes[rows]), len(known)

    def evidence(self, settings: Settings, progress: Progress) -> Evidence:
        held_out = sharpness = circular = None
        if len(self._held[0]) and not settings.build_method().needs_target_labels():
            try:
                guess, _ = attempt(settings, [self._rest], _unlabelled(self._held[0]), progress)
                held_out, sharpness = guess.predicted == self._held[1], best_sharpness(guess, self._held[1])
                circular = self._there_and_back(settings, progress)
            except ShiftlensError:  # a part of a small domain can be too small for a subspace
                pass
        return Evidence(held_out, circular, self.known_labels(settings, progress), sharpness)

    def known_labels(self, settings: Settings, progress: Progress) -> np.ndarray | None:
        try:
            return self._cross_validated(settings, progress) if self._known >= 2 else None
        except ShiftlensError:
            return None

    def _there_and_back(self, settings: Settings, progress: Progress) -> np.ndarray:
        """The returning run is scored on source rows that the outward run never saw."""
        there, _ = attempt(settings, [self._sample], self._target, progress)
        guessed = self._target[0], there.predicted
        back, _ = attempt(settings, [guessed], _unlabelled(self._returned_to), progress)
        return back.predicted == self._held[1][:_SAMPLE]

    def _cross_validated(self, settings: Settings, progress: Progress) -> np.ndarray:
        X, codes = self._target
        right = np.zeros(self._known, bool)
        for fold in range(min(_FOLDS, self._known)):
            hidden, visible = np.arange(fold, self._known, _FOLDS), codes.copy()
            visible[hidden] = UNLABELLED
            guess, _ = attempt(settings, [self._sample], (X, visible), progress)
            right[hidden] = guess.predicted[hidden] == codes[hidden]
        return right


def plain_sharpness(scores: np.ndarray) -> float:
    """One over the usual spread of a row's scores."""
    return 1 / (float(scores.std(1).mean()) or 1.0)


def best_sharpness(guess: Guess, truth: np.ndarray) -> float:
    """Temperature scaling (Guo et al. 2017), on labels softened so that a perfect fit stays finite."""
    doubt = 1 / (len(truth) + 2)
    wanted = (1 - doubt) * one_hot(truth, guess.classes) + doubt / len(guess.classes)
    unit = plain_sharpness(guess.scores)

    def loss(power: float) -> float:
        return -float(np.sum(wanted * log_softmax(guess.scores * unit * np.exp(power), axis=1)))

    return unit * float(np.exp(minimize_scalar(loss, bounds=(-4, 4), method="bounded").x))  # pyright: ignore

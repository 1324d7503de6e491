"""Fit the coefficients of solvers/_methods/recommend/weights.py to the benchmark's tasks, and print them."""

import argparse
import os
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from shiftlens.solvers._methods.recommend.weights import (
    TABLE_RULE,
    WIDE_RULE,
    Rule,
    answers,
    shares_of_vote,
    signals,
)

from .recommend_runs import Run, runs

_SECTION_WEIGHTS = {
    "Real shifts": 3,
    "SURF": 1.2,
    "More real shifts": 1,
    "Real shifts, skewed": 1,
    "R's tables": 2,
    "Other features": 3,
    "Encoded": 0.6,
}
_ROWS, _RIVAL_CLASSES = 400, 3
_SOFTNESS = 0.04
"""The lead in probability at which a row counts as three quarters right."""
_LOSS_PENALTY = 4
"""A point below logistic regression costs this much more than a point above it gains."""
_SHRINKAGE = 3e-5


class Fitter:
    """Maximises a smoothed accuracy over the tasks of one kind of data. Every fit starts from zero."""

    def __init__(self, every: Sequence[Run], *, wide: bool) -> None:
        self.runs = [run for run in every if run.situation.wide == wide and not run.situation.few_rows]
        self._wide, self._shape = wide, WIDE_RULE if wide else TABLE_RULE
        tasks = Counter((run.section, run.data_set) for run in every)
        sets = Counter(section for section, _ in tasks)
        self._weights = np.array(
            [_SECTION_WEIGHTS[r.section] / sets[r.section] / tasks[r.section, r.data_set] for r in self.runs]
        )
        own = [signals(run.situation) for run in self.runs]
        self._signals = {name: np.array([each[name] for each in own]) for name in own[0]}
        self._members = list(shares_of_vote(wide, answers(self._shape, own[0])))
        leads, self._floors = zip(*map(self._leads, self.runs), strict=True)
        self._sizes, self._all_leads = np.array([len(each) for each in leads]), np.concatenate(leads)

    def _leads(self, run: Run) -> tuple[np.ndarray, float]:
        """Rows x rival classes x members: the true class's lead. And the accuracy not to fall below."""
        kept = np.random.default_rng(0).permutation(len(run.truth))[:_ROWS]
        odds = np.stack([run.members[name][kept] for name in self._members], -1).astype(np.float32)
        truth, rows = run.truth[kept], np.arange(len(kept))
        strongest = odds.max(-1)
        strongest[rows, truth.clip(0)] = -1
        rivals = np.argsort(-strongest, 1)[:, np.minimum(np.arange(_RIVAL_CLASSES), odds.shape[1] - 2)]
        leads = odds[rows, truth.clip(0)][:, None] - odds[rows[:, None], rivals]
        leads[truth < 0] = -1
        return leads, float(np.mean(run.rivals["Logistic"][kept] == truth)) - 0.01

    def _rule(self, values: np.ndarray) -> Rule:
        remaining = iter(values.tolist())
        return {question: {name: next(remaining) for name in own} for question, own in self._shape.items()}

    def _votes(self, values: np.ndarray) -> np.ndarray:
        shares = shares_of_vote(self._wide, answers(self._rule(values), self._signals))
        return np.column_stack([shares[name] for name in self._members])

    def fit(self, without: str = "") -> Rule:
        weights = self._weights * [run.data_set != without for run in self.runs]
        weights, starts = weights / weights.sum(), np.cumsum(self._sizes) - self._sizes

        def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
            votes = self._votes(values)
            leads = np.einsum("nrm,nm->nr", self._all_leads, votes.astype(np.float32).repeat(self._sizes, 0))
            closest = np.arange(len(leads)), leads.argmin(1)
            right = expit(leads[closest] / _SOFTNESS)
            accuracy = np.add.reduceat(right, starts) / self._sizes
            short = np.maximum(self._floors - accuracy, 0)
            slopes = np.add.reduceat(self._all_leads[closest] * (right * (1 - right))[:, None], starts)
            slopes = (
                slopes * (-weights * (1 + _LOSS_PENALTY * (short > 0)) / self._sizes / _SOFTNESS)[:, None]
            )
            gradient = [
                np.sum((self._votes(values + step) - votes) * slopes) / 1e-5
                for step in 1e-5 * np.eye(len(values))
            ]
            total = weights @ (_LOSS_PENALTY * short - accuracy) + _SHRINKAGE * values @ values
            return 100 * total, 100 * (gradient + 2 * _SHRINKAGE * values)

        start = np.zeros(sum(map(len, self._shape.values())))
        return self._rule(
            minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 50}).x.round(1)
        )


def left_out_predictions(every: Sequence[Run]) -> dict[Run, np.ndarray]:
    """Each task's, by a rule fitted without any task of its data set."""
    predicted = {}
    for wide in (False, True):
        fitter, own = Fitter(every, wide=wide), [run for run in every if run.situation.wide == wide]
        rules = {name: fitter.fit(name) for name in {run.data_set for run in own}}
        predicted |= {run: run.probabilities(rules[run.data_set]).argmax(1) for run in own}
    return predicted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keep", type=Path, help="a folder for each task's predictions, to resume from")
    warnings.simplefilter("ignore")
    every = list(runs(Path(os.environ["SHIFTLENS_DATA"]), parser.parse_args().keep, with_skada=False))
    print("TABLE_RULE: Rule =", Fitter(every, wide=False).fit())
    print("WIDE_RULE: Rule =", Fitter(every, wide=True).fit())


if __name__ == "__main__":
    main()

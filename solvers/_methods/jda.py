"""Joint distribution adaptation (Long, Wang, Ding, Sun and Yu, ICCV 2013)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from .._core import UNLABELLED, Progress, ShiftlensError, Update, counted
from .._models import Classifier
from .iterations import Iteration
from .parameters import Number
from .problem import Problem
from .record import Fit
from .size_limit import check_rows
from .tca import TCA, PooledSpace, mean_contrasts

_MOST_ROWS = 50_000
ROUNDS = Number(
    "rounds",
    "Rounds",
    "Each guesses the target's labels again. It stops once they stay.",
    1,
    30,
    least=1,
    integer=True,
)


@dataclass(frozen=True)
class Relabelling(Iteration):
    """A round that guesses the target's labels."""

    _words: ClassVar[Mapping[str, str]] = {"changed": "guessed labels that changed (%)"}
    _captions: ClassVar[Mapping[str, str]] = {
        "objective": "The cost after each round. It need not fall, as the guessed labels change.",
        "changed": "The labels have settled once this is near zero.",
        "class balance (μ)": "How much the classes' gaps count, against the gap between the domains.",
    }


class JDA(TCA):
    """Match the domains' means and those of each class, guessing the target's labels round by round."""

    fails_when = "It fails when the first guesses are mostly wrong, and then confirms its errors."
    parameters = (*TCA.parameters, ROUNDS)

    def __init__(self, n_components: int = 30, ridge: float = 1.0, rounds: int = 10) -> None:
        super().__init__(n_components, ridge)
        self.rounds = rounds

    def needs_classes(self) -> str:
        return "it matches class means"

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        check_rows("JDA", problem, _MOST_ROWS)
        known, space = known_codes("JDA", problem), PooledSpace(problem, self.n_components, progress)
        codes, number = known, 0
        components = space.components(
            mean_contrasts(space.from_target, np.full(len(known), UNLABELLED)), self.ridge
        )
        rows = space.rows @ components.astype(space.rows.dtype)
        for number in range(1, self.rounds + 1):
            last, codes = codes, nearest_codes(rows, known, space.from_target, progress)
            contrasts = mean_contrasts(space.from_target, codes)
            components = space.components(contrasts, self.ridge)
            rows = space.rows @ components.astype(space.rows.dtype)
            gaps = np.sum((contrasts.T @ rows) ** 2, axis=1) / (rows.var(0).sum() or 1.0)
            changed = 100 * float(np.mean((codes != last)[space.from_target]))
            terms = {
                "gap between the domains": float(gaps[0]),
                "gaps between the classes": float(gaps[1:].sum()),
            }
            fit = partial(Fit.shared, problem, space.mapping(components))
            step = Relabelling(
                number, float(gaps.sum()), terms=terms, statistics={"changed": changed}, fit=fit
            )
            progress(Update("Iterating", number, self.rounds, step))
            if not changed:
                break
        summary = f"d = {components.shape[1]}, {counted(number, 'round')}"
        return Fit.shared(problem, space.mapping(components), summary=summary)


def known_codes(title: str, problem: Problem) -> np.ndarray:
    """Of all rows, the sources' first."""
    if all((codes == UNLABELLED).all() for codes in problem.source_codes):
        raise ShiftlensError(f"{title} guesses the target's labels from the sources', and they have none.")
    return np.concatenate([*problem.source_codes, problem.target_codes])


def nearest_codes(
    rows: np.ndarray, known: np.ndarray, from_target: np.ndarray, progress: Progress
) -> np.ndarray:
    """``known``, with 1-NN's guess for each target row that has no label."""
    labelled, codes = known != UNLABELLED, known.copy()
    guessed = from_target & ~labelled
    model = Classifier("1nn").train(rows[labelled], known[labelled])
    codes[guessed] = model.predict(rows[guessed], lambda _: progress(Update("Iterating")))
    return codes

"""Direct and piecewise direct standardisation (Wang, Veltkamp and Kowalski, 1991).

Both regress the *difference* between the paired rows, with a ridge. So what the pairs say nothing about is
left as it is, where the usual pseudo-inverse would set it to zero.
"""

from abc import abstractmethod
from typing import ClassVar, Literal

import numpy as np

from .._core import Progress, ShiftlensError, Update, counted, listed
from .._numerics import Affine
from .base import Method
from .pairs import Pairs
from .parameters import AUTO, Number, Parameter
from .problem import Problem
from .record import Fit

_FEWEST_PAIRS = 2
_ALIKE = 0.3
_STANDARDS = Number(
    "standards",
    "Paired samples used",
    "The most spread out of the samples that both sides have, by id. Automatic: all of them.",
    2,
    50,
    least=_FEWEST_PAIRS,
    integer=True,
    auto=True,
)
_RIDGE = Number(
    "ridge",
    "Caution (ridge)",
    "Higher stays closer to a plain offset. In units of the paired rows' variance.",
    1e-6,
    10,
    log=True,
)


def _only_count(pairs: Pairs) -> bool:
    """Whoever names the samples and asks for this method is believed."""
    return pairs.are_numbers and pairs.are_by_chance()


class Standardisation(Method):
    parameters: ClassVar[tuple[Parameter, ...]] = (_STANDARDS, _RIDGE)
    _estimates_target, _uses_unsampled_rows = False, True

    def __init__(self, standards: int | Literal["auto"] = "auto", ridge: float = 1e-3) -> None:
        self.standards, self.ridge = standards, ridge

    @abstractmethod
    def _change(self, rows: np.ndarray, gaps: np.ndarray, progress: Progress) -> np.ndarray:
        """The matrix that best turns the centred ``rows`` into their ``gaps``."""

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        """The reference is the source that shares most samples with the target."""
        ids = problem.source_ids or [None] * len(problem.sources)
        sources = list(zip(problem.sources, ids, strict=True))
        found = [Pairs.of(problem.target, problem.target_ids, *source) for source in sources]
        best = int(np.argmax([0.5 if _only_count(pairs) else len(pairs) for pairs in found]))
        if _only_count(found[best]):
            raise ShiftlensError(
                f"The ids of {problem.target_name} and {problem.source_names[best]} only count their rows: "
                "nothing shows that those with the same id are the same samples. If they are, put a letter "
                "before each id. This method needs samples that were measured on both sides."
            )
        if len(found[best]) < _FEWEST_PAIRS:
            raise ShiftlensError(
                f"This method needs at least {_FEWEST_PAIRS} samples that were measured on both sides and "
                f"have the same id, and {problem.target_name} shares {len(found[best])} with "
                f"{listed(problem.source_names)}. Ids come from an id column, or a Domain's row_names."
            )
        maps, notes, reference = [], [], problem.source_names[best]
        for at, (source, name) in enumerate(zip(sources, problem.source_names, strict=True)):
            pairs = None if at == best else Pairs.of(*source, *sources[best])
            is_paired = pairs is not None and len(pairs) >= _FEWEST_PAIRS and not _only_count(pairs)
            maps.append(self._map(pairs, progress) if pairs and is_paired else Affine())
            if pairs is not None and not is_paired:
                notes.append(f"{name} shares too few samples with {reference}, and is left as it is.")
        used = len(found[best]) if self.standards == AUTO else min(int(self.standards), len(found[best]))
        if 2 * used > len(problem.target):
            notes.append(
                f"{used:,} of the target's {len(problem.target):,} rows were used to fit the transfer, which "
                "flatters any score. Use fewer paired samples to see how it does on the others."
            )
        unlike = (
            "Rows with the same id are hardly more alike than any others. Do the ids name the same samples?"
        )
        is_unlike = len(found[best]) >= 10 and found[best].likeness() < _ALIKE
        return Fit(
            maps,
            self._map(found[best], progress),
            notes=notes,
            warnings=[unlike] if is_unlike or found[best].are_by_chance() else [],
            summary=f"{counted(used, 'sample')} paired with {reference}",
            chosen={"standards": used},
        )

    def _map(self, pairs: Pairs, progress: Progress) -> Affine:
        pairs = pairs if self.standards == AUTO else pairs.most_spread(int(self.standards))
        own, theirs = pairs.rows.mean(0), pairs.reference.mean(0)
        rows = pairs.rows - own
        matrix = np.eye(len(own)) + self._change(rows, pairs.reference - theirs - rows, progress)
        return Affine(matrix, theirs - own @ matrix)

    def _solve(self, rows: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        left, values, right = np.linalg.svd(rows, full_matrices=False)
        penalty = self.ridge * np.sum(values**2) / len(rows) or 1.0
        return right.T * (values / (values**2 + penalty)) @ (left.T @ gaps)

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return 8 * width * (3 * width + 2 * (source_rows + target_rows))


class DirectStandardisation(Standardisation):
    """Learn, from samples measured on both sides, to turn a target row into what the source would read."""

    fails_when = "It needs the same ids on both sides, and mends only what those samples span."

    def _change(self, rows: np.ndarray, gaps: np.ndarray, progress: Progress) -> np.ndarray:
        return self._solve(rows, gaps)


class PiecewiseStandardisation(Standardisation):
    """Learn, from samples measured on both sides, each source feature from the target's nearby ones."""

    fails_when = "It needs the same ids on both sides, and features in order, as in a spectrum."
    parameters = (
        _STANDARDS,
        Number("reach", "Window", "How many features on each side are used.", 0, 30, least=0, integer=True),
        _RIDGE,
    )

    def __init__(self, standards: int | Literal["auto"] = "auto", reach: int = 5, ridge: float = 0.1) -> None:
        super().__init__(standards, ridge)
        self.reach = reach

    def _change(self, rows: np.ndarray, gaps: np.ndarray, progress: Progress) -> np.ndarray:
        width = rows.shape[1]
        change = np.zeros((width, width))
        for column in range(width):
            progress(Update("Standardising", column, width))
            window = slice(max(0, column - self.reach), column + self.reach + 1)
            change[window, column] = self._solve(rows[:, window], gaps[:, column])
        return change

"""Information-theoretic metric learning (Davis, Kulis, Jain, Sra and Dhillon, ICML 2007)."""

import numpy as np

from .._core import Curves, Progress, Series, ShiftlensError
from .._numerics import Affine, Constraints, learn_metric, row_span, squared_distances
from .base import Method
from .diagnostics import Page
from .parameters import Number
from .problem import Problem
from .record import Fit


class ITML(Method):
    """Learn a distance under which labelled rows of a class are near and the others far, in any domain.

    Adapted rows are ``X A^(1/2)``. Outside the span of the labelled rows A is the identity.
    """

    fails_when = "With no target labels it learns only what suits the sources."
    _estimates_target = False
    parameters = (
        Number(
            "gamma",
            "Cost of a missed pair (γ)",
            "The price of a pair that misses its bound. Lower stays nearer to the Euclidean distance.",
            1e-3,
            100,
            log=True,
        ),
        Number(
            "percentile",
            "Percentile",
            "A class's pairs should be as near as this percentile of all distances, and other pairs as far "
            "as the same percentile from the top.",
            0,
            50,
            least=0,
            advanced=True,
        ),
        Number(
            "max_rows",
            "Most rows",
            "Pairs are made of this many labelled rows at most, drawn at random.",
            50,
            2000,
            least=4,
            integer=True,
            advanced=True,
        ),
        Number(
            "max_iter", "Iterations", "Stop here at the latest.", 1, 500, least=1, integer=True, advanced=True
        ),
    )

    def __init__(
        self, gamma: float = 1.0, percentile: float = 5.0, max_rows: int = 500, max_iter: int = 300
    ) -> None:
        self.gamma = gamma
        self.percentile = percentile
        self.max_rows = max_rows
        self.max_iter = max_iter

    def needs_classes(self) -> str:
        return "it learns from pairs of rows of the same class or of different ones"

    def _pairs(self, source_rows: int, target_rows: int) -> tuple[np.ndarray, np.ndarray]:
        """The constrained pairs, as indices into the labelled source rows followed by the target's."""
        first, second = np.triu_indices(source_rows + target_rows, 1)
        return first, second

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        if self.percentile > 50:
            raise ShiftlensError(f"percentile must be at most 50, not {self.percentile!r}.")
        rows, codes, from_sources = self._labelled_sample(problem)
        rows = rows - rows.mean(0)
        basis = row_span(rows)[0]
        inside = rows @ basis
        constraints = self._constraints(inside, codes, *self._pairs(from_sources, len(rows) - from_sources))
        learned = learn_metric(inside, constraints, float(self.gamma), int(self.max_iter), progress)
        root = basis @ (learned.factor - np.eye(basis.shape[1])) @ basis.T
        root[np.diag_indices_from(root)] += 1
        labelled = len(problem.labelled_rows()[1])
        notes, warnings = [], []
        if len(rows) < labelled:
            notes.append(f"The metric is learned on {len(rows):,} of {labelled:,} labelled rows.")
        if not learned.converged:
            warnings.append(f"The metric was still changing after {self.max_iter} iterations.")
        return Fit.shared(
            problem,
            Affine(root),
            notes=notes,
            warnings=warnings,
            summary=f"{len(constraints.bounds):,} pairs, {len(learned.objectives) - 1} iterations",
            diagnostics=lambda _: [_metric_page(np.array(learned.objectives), learned.factor)],
        )

    def _labelled_sample(self, problem: Problem) -> tuple[np.ndarray, np.ndarray, int]:
        """Rows, their classes, and how many of them, the first, are the sources'."""
        rows, codes = problem.labelled_rows()
        if len(np.unique(codes)) < 2:
            raise ShiftlensError("Learning a metric needs labelled rows of at least two classes.")
        from_sources = len(problem.labelled_sources()[1])
        chosen = np.arange(len(codes))
        if len(chosen) > self.max_rows:
            rng = np.random.default_rng(0)
            # Target labels are scarce, so they get up to half of the places.
            target = rng.permutation(chosen[from_sources:])
            target = target[: max(self.max_rows // 2, self.max_rows - from_sources)]
            sources = rng.permutation(from_sources)[: self.max_rows - len(target)]
            chosen, from_sources = np.concatenate([sources, target]), len(sources)
        return rows[chosen].astype(float), codes[chosen], from_sources

    def _constraints(
        self, X: np.ndarray, codes: np.ndarray, first: np.ndarray, second: np.ndarray
    ) -> Constraints:
        distances = squared_distances(X, first, second)
        apart = distances > 1e-12 * distances.max(initial=0)  # no metric can part two equal rows
        if not apart.any():
            raise ShiftlensError("Learning a metric needs a pair of labelled rows that differ.")
        first, second = first[apart], second[apart]
        near, far = np.percentile(distances[apart], [self.percentile, 100 - self.percentile])
        similar = codes[first] == codes[second]
        return Constraints(first, second, similar, np.where(similar, near, far))

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return 8 * (2 * width**2 + 40 * self.max_rows**2 + (source_rows + target_rows) * width)


def _metric_page(objectives: np.ndarray, factor: np.ndarray) -> Page:
    stretches = np.linalg.eigh(factor)[0][::-1]
    curve = Series("objective", np.arange(len(objectives)), objectives)
    spectrum = Series("stretch", np.arange(1, len(stretches) + 1), stretches, "line+points")
    falling = "The cost of missed pairs and of leaving the plain distance. It should level off."
    stretching = "Directions above 1 count for more in the new distance, and those below 1 for less."
    return Page(
        "Metric",
        (
            Curves("Objective", "iteration", "value", (curve,), caption=falling),
            Curves(
                "Stretch of each direction",
                "direction",
                "factor",
                (spectrum,),
                log_y=True,
                caption=stretching,
            ),
        ),
    )

"""What the methods that work on d-dimensional subspaces share."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal

import numpy as np

from .._core import Guide, Progress, ShiftlensError, one_hot
from .._measures import LARGEST_AUTOMATIC, THRESHOLD, automatic_dimension, disagreement, sdm_chart
from .._numerics import pls_basis
from .base import Method, Problem
from .diagnostics import Diagnostic, Page
from .parameters import AUTO, Number, Parameter

DIMENSION = Number(
    "n_components",
    "d",
    "The dimension of the subspaces. Automatic: the first d at which the domains' subspaces disagree (SDM).",
    1,
    LARGEST_AUTOMATIC,
    least=1,
    integer=True,
    auto=True,
)


class SubspaceMethod(Method):
    _parameters: ClassVar[tuple[Parameter, ...]] = (DIMENSION,)
    _uses_unsampled_rows = True

    def __init__(self, n_components: int | Literal["auto"] = "auto") -> None:
        self.n_components = n_components

    def _choose_dimension(self, problem: Problem, progress: Progress) -> int:
        """Set ``n_components_`` and return it."""
        if len(problem.sources) > 1:
            self._notes.append(f"The {len(problem.sources)} sources are pooled into one subspace.")
        if self.n_components != AUTO:
            self.n_components_ = int(self.n_components)
            return self.n_components_
        found = automatic_dimension(problem.sources, problem.target, progress)
        if not found.reached:
            self._notes.append(f"The SDM never reaches {THRESHOLD}, so d is the largest allowed, {found.d}.")
        self.n_components_ = found.d
        return found.d

    def _supervised_basis(self, rows: np.ndarray, codes: np.ndarray, name: str) -> np.ndarray:
        """A PLS basis of ``n_components_`` directions. An automatic d is lowered to as many as there are."""
        classes = np.unique(codes)
        if len(classes) < 2:
            raise ShiftlensError(f"PLS needs labelled rows of two classes, and {name} has {len(classes)}.")
        basis = pls_basis(rows, one_hot(codes, classes), self.n_components_)
        found = basis.shape[1]
        if found < self.n_components_ and (self.n_components != AUTO or not found):
            raise ShiftlensError(
                f"d = {self.n_components_} is above the rank of PLS on {name}, whose {len(rows)} labelled "
                f"rows give {found} directions. Choose a smaller d."
            )
        self.n_components_ = found
        return basis

    def _explain(self, problem: Problem, progress: Progress) -> Iterable[Diagnostic]:
        largest = max(LARGEST_AUTOMATIC, self.n_components_)
        curve = disagreement(problem.sources, problem.target, largest, progress)
        name = "d*" if self.n_components == AUTO else "d"
        marker = Guide(f"{name} = {self.n_components_}", self.n_components_)
        yield Page("SDM", (sdm_chart(curve, marker, DIMENSION.name),))

    def _summary(self) -> str:
        return f"d = {self.n_components_}"

    def _chosen(self) -> dict[str, Any]:
        return {DIMENSION.name: self.n_components_}

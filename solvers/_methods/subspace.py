"""What the methods that work on d-dimensional subspaces share."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar, Literal

import numpy as np

from .._core import Guide, Progress, ShiftlensError
from .._measures import LARGEST_AUTOMATIC, THRESHOLD, automatic_dimension, disagreement, sdm_chart
from .._numerics import pls_basis
from .base import Method
from .diagnostics import Diagnostic, Page
from .parameters import AUTO, Number, Parameter
from .problem import Problem, responses
from .record import Fit

DIMENSION = Number(
    "n_components",
    "Directions kept (d)",
    "The dimension of the subspaces. Automatic: the first d at which the domains' subspaces disagree (SDM).",
    1,
    LARGEST_AUTOMATIC,
    least=1,
    integer=True,
    auto=True,
)


class SubspaceMethod(Method):
    fails_when = "It fails when what tells the classes apart lies outside the main directions."
    parameters: ClassVar[tuple[Parameter, ...]] = (DIMENSION,)
    _uses_unsampled_rows = True

    def __init__(self, n_components: int | Literal["auto"] = "auto") -> None:
        self.n_components = n_components

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        notes = []
        if len(problem.sources) > 1:
            notes.append(f"The {len(problem.sources)} sources are pooled into one subspace.")
        if self.n_components == AUTO:
            found = automatic_dimension(problem.sources, problem.target, progress)
            self.n_components_ = found.d
            if not found.reached:
                notes.append(
                    f"The subspaces' disagreement (SDM) never reaches {THRESHOLD}, "
                    f"so d is the largest allowed, {found.d}."
                )
        else:
            self.n_components_ = int(self.n_components)
        fit = self._adapt_subspaces(problem, self.n_components_, progress)
        d, own = self.n_components_, fit.diagnostics
        assert not callable(own)

        def diagnostics(progress: Progress) -> Iterable[Diagnostic]:
            curve = disagreement(problem.sources, problem.target, max(LARGEST_AUTOMATIC, d), progress)
            marker = Guide(f"{'automatic' if self.n_components == AUTO else 'chosen'} d = {d}", d)
            if len(curve) <= 2:
                return own
            return [*own, Page("Dimension (SDM)", (sdm_chart(curve, marker, DIMENSION.name),))]

        return replace(
            fit,
            notes=(*notes, *fit.notes),
            summary=", ".join(filter(None, (f"d = {d}", fit.summary))),
            chosen={DIMENSION.name: d, **fit.chosen},
            diagnostics=diagnostics,
        )

    @abstractmethod
    def _adapt_subspaces(self, problem: Problem, d: int, progress: Progress) -> Fit:
        """It may lower ``n_components_``, which is ``d``."""

    def _supervised_basis(self, rows: np.ndarray, labels: np.ndarray, name: str) -> np.ndarray:
        """A PLS basis of ``n_components_`` directions. An automatic d is lowered to as many as there are."""
        if (count := len(np.unique(labels))) < 2:
            what = "values" if labels.dtype.kind == "f" else "classes"
            raise ShiftlensError(f"PLS needs labelled rows of two {what}, and {name} has {count}.")
        basis = pls_basis(rows, responses(labels), self.n_components_)
        found = basis.shape[1]
        if found < self.n_components_ and (self.n_components != AUTO or not found):
            raise ShiftlensError(
                f"d = {self.n_components_} is above the rank of PLS on {name}, whose {len(rows)} labelled "
                f"rows give {found} directions. Choose a smaller d."
            )
        self.n_components_ = found
        return basis

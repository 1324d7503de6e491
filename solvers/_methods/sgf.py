"""Sampling the geodesic flow (Gopalan, Li and Chellappa, ICCV 2011): "SGF", and the RDALR paper's "UDA"."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np

from .._core import Progress, ShiftlensError, Update, one_hot
from .._measures import subspace
from .._numerics import Affine, Geodesic, pls_basis, principal
from .base import Adaptation, Problem
from .diagnostics import Diagnostic
from .parameters import AUTO, Choice, Number
from .subspace import DIMENSION, SubspaceMethod


class SGF(SubspaceMethod):
    """Project rows on a few subspaces between the source's and the target's, then reduce the joined result.

    The steps are numbered as in section 3.2 of Gong et al. 2012. The fifth is the classifier.
    """

    _parameters = (
        DIMENSION,
        Number(
            "n_subspaces",
            "Subspaces",
            "How many are sampled along the flow, the source's and the target's included.",
            2,
            30,
            least=2,
            integer=True,
        ),
        Number(
            "n_reduced",
            "Reduced to",
            "The features kept of the joined projections, which span at most 2d. Automatic: d.",
            1,
            100,
            least=1,
            integer=True,
            auto=True,
        ),
        Choice(
            "reduction",
            "Reduction",
            "PLS keeps the directions that separate the labelled rows' classes, PCA those that vary most.",
            ("pls", "pca"),
            advanced=True,
        ),
    )

    def __init__(
        self,
        n_components: int | Literal["auto"] = "auto",
        n_subspaces: int = 10,
        n_reduced: int | Literal["auto"] = "auto",
        reduction: Literal["pls", "pca"] = "pls",
    ) -> None:
        super().__init__(n_components)
        self.n_subspaces = n_subspaces
        self.n_reduced = n_reduced
        self.reduction = reduction

    def _fit(self, problem: Problem, progress: Progress) -> Adaptation:
        d = self._choose_dimension(problem, progress)
        source = subspace(problem.sources, d, " + ".join(problem.source_names), progress)
        target = subspace([problem.target], d, problem.target_name, progress)
        self._flow = Geodesic.between(source, target)  # i
        sampled = [self._flow.at(t) for t in np.linspace(0, 1, self.n_subspaces)]  # ii
        joined = Affine(stacked := np.hstack(sampled))  # iii
        progress(Update("Reducing the joined projections"))
        kept = self._reduce(
            problem, joined, d if self.n_reduced == AUTO else int(self.n_reduced), progress
        )  # iv
        self.n_reduced_ = kept.shape[1]
        # The mean over subspaces, not their sum, so that the features' scale does not follow their number.
        return Adaptation.shared(problem, Affine(stacked @ kept / np.sqrt(self.n_subspaces)))

    def _reduce(self, problem: Problem, joined: Affine, count: int, progress: Progress) -> np.ndarray:
        rows, codes = problem.labelled_rows()
        classes = np.unique(codes)
        if self.reduction == "pls" and len(classes) > 1:
            kept = pls_basis(joined(rows), one_hot(codes, classes), count)
        else:
            if self.reduction == "pls":
                self._notes.append("PLS needs labelled rows of two classes, so PCA reduces the projections.")
            kept = principal([joined(X) for X in (*problem.sources, problem.target)], count, progress).basis
        if not kept.shape[1]:
            raise ShiftlensError("The classes have the same mean in every subspace. Reduce by PCA instead.")
        if kept.shape[1] < count and self.n_reduced != AUTO:
            self._notes.append(f"The joined projections give {kept.shape[1]} directions, not {count}.")
        return kept

    def _explain(self, problem: Problem, progress: Progress) -> Iterable[Diagnostic]:
        yield from super()._explain(problem, progress)
        yield self._flow

    def _summary(self) -> str:
        return f"d = {self.n_components_}, {self.n_subspaces} subspaces reduced to {self.n_reduced_} features"

    def _chosen(self) -> dict[str, Any]:
        return {**super()._chosen(), "n_reduced": self.n_reduced_}

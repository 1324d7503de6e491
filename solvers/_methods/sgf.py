"""Sampling the geodesic flow (Gopalan, Li and Chellappa, ICCV 2011): "SGF", and the RDALR paper's "UDA"."""

from typing import Literal

import numpy as np

from .._core import Progress, ShiftlensError, Update
from .._measures import subspace
from .._numerics import Affine, Geodesic, pls_basis, principal
from .parameters import AUTO, Choice, Number
from .problem import Problem, responses
from .record import Fit
from .subspace import DIMENSION, SubspaceMethod


class SGF(SubspaceMethod):
    """Project rows on a few subspaces between the source's and the target's, then reduce the joined result.

    The steps are numbered as in section 3.2 of Gong et al. 2012. The fifth is the classifier.
    """

    parameters = (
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

    def _adapt_subspaces(self, problem: Problem, d: int, progress: Progress) -> Fit:
        source = subspace(problem.sources, d, " + ".join(problem.source_names), progress)
        target = subspace([problem.target], d, problem.target_name, progress)
        flow = Geodesic.between(source, target)  # i
        sampled = [flow.at(t) for t in np.linspace(0, 1, self.n_subspaces)]  # ii
        joined = Affine(stacked := np.hstack(sampled))  # iii
        progress(Update("Reducing the joined projections"))
        count = d if self.n_reduced == AUTO else int(self.n_reduced)
        kept, notes = self._reduce(problem, joined, count, progress)  # iv
        self.n_reduced_ = kept.shape[1]
        # The mean over subspaces, not their sum, so that the features' scale does not follow their number.
        return Fit.shared(
            problem,
            Affine(stacked @ kept / np.sqrt(self.n_subspaces)),
            notes=notes,
            summary=f"{self.n_subspaces} subspaces reduced to {self.n_reduced_} features",
            chosen={"n_reduced": self.n_reduced_},
            diagnostics=(flow,),
        )

    def _reduce(
        self, problem: Problem, joined: Affine, count: int, progress: Progress
    ) -> tuple[np.ndarray, list[str]]:
        (rows, labels), notes = problem.labelled_rows(), []
        if self.reduction == "pls" and len(np.unique(labels)) > 1:
            kept = pls_basis(joined(rows), responses(labels), count)
        else:
            if self.reduction == "pls":
                notes.append("PLS needs labelled rows of two classes, so PCA reduces the projections.")
            kept = principal([joined(X) for X in (*problem.sources, problem.target)], count, progress).basis
        if not kept.shape[1]:
            raise ShiftlensError("The classes have the same mean in every subspace. Reduce by PCA instead.")
        if kept.shape[1] < count and self.n_reduced != AUTO:
            notes.append(f"The joined projections give {kept.shape[1]} directions, not {count}.")
        return kept, notes

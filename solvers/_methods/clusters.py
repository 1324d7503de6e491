"""Refining any classifier's predictions by the target's own clusters."""

from typing import Literal

import numpy as np

from .._core import UNLABELLED, Progress, Update
from .._models import (
    Clusters,
    ClusterView,
    Corrected,
    Learner,
    Model,
    Neighbourhood,
    has_clusters,
    probabilities_over,
    self_train,
)
from .._numerics import Affine, reused_by_content, spread_rows
from .base import Method
from .baselines import NaiveCombination
from .member_cache import shared_fit
from .normalising import RankNormalising
from .parameters import Choice, Number
from .problem import Problem
from .record import Fit, Fitted

_MOST_ROWS = 2000


class ClusterRefinement(Method):
    """Predict the target, then relabel each row from the rows around it, for several rounds."""

    fails_when = "It fails when the classes overlap or their shares differ, and then confirms its errors."
    parameters = (
        Choice(
            "start",
            "First predict from",
            "Ranks within each domain remove more of the shift, but assume class shares like the sources'.",
            ("values", "ranks"),
        ),
        Number(
            "balance",
            "Balance",
            "How hard the target's class shares are pulled to the sources': 0 not at all, 1 or more exactly.",
            0,
            1,
            least=0,
        ),
    )

    def __init__(self, start: Literal["values", "ranks"] = "values", balance: float = 0.8) -> None:
        self.start = start
        self.balance = balance

    def needs_classes(self) -> str:
        return "it takes each cluster for a class"

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        return Fit.shared(problem, Affine(), _trainer=self._train)

    def _train(self, fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
        problem, first = fitted.adapted, NaiveCombination() if self.start == "values" else RankNormalising()
        base = shared_fit(first, classifier, problem, progress)[1]
        codes = np.concatenate([*problem.source_codes, problem.target_codes])
        classes, sizes = np.unique(codes[codes != UNLABELLED], return_counts=True)
        kept = spread_rows(problem.target, _MOST_ROWS)
        if not has_clusters(len(kept), len(classes)):
            return base
        neighbourhood = Neighbourhood.of(problem.target, progress)
        places, known = neighbourhood(problem.target[kept]), problem.target_codes[kept]
        clusters = reused_by_content(
            "clusters", [places], lambda: Clusters(places, lambda: progress(Update("Comparing rows")))
        )
        start, shares = probabilities_over(classes, base, problem.target[kept], progress), sizes / sizes.sum()
        known = np.where(known == UNLABELLED, UNLABELLED, np.searchsorted(classes, known))
        views = {ClusterView(clusters, start - shares): 1.0}
        history = self_train(views, shares, known, min(self.balance, 1), 12, progress, np.log(shares))
        return Corrected(classes, base, neighbourhood, places, clusters.duals(np.exp(history[-1]) - start))

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        return 16 * (source_rows + target_rows) * width + 32 * min(target_rows, _MOST_ROWS) ** 2

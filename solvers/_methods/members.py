"""What the average is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .._core import Progress
from .._models import Classifier, Mapped
from .base import Method
from .baselines import NaiveCombination
from .clusters import ClusterRefinement
from .member_cache import shared_fit
from .normalising import RankNormalising, ZScoring
from .problem import Problem
from .record import RowMap
from .self_training import SelfTraining


@dataclass(frozen=True, eq=False)
class Member:
    title: str
    method: str
    """The id under which ``kind`` is registered."""
    kind: type[Method]
    classifier: str = "logistic"
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def fit(self, problem: Problem, progress: Progress) -> tuple[Sequence[RowMap], Mapped]:
        """Its maps of the sources, and its model of the target."""
        classifier = Classifier(self.classifier, seed=problem.seed)
        return shared_fit(self.kind(**self.parameters), classifier, problem, progress)


MEMBERS = {
    "logistic": Member("Logistic regression", "nc", NaiveCombination),
    "trees": Member("Trees", "nc", NaiveCombination, "extra-trees"),
    "z_scored": Member("Z-scoring each domain", "z-score", ZScoring),
    "ranked": Member("Trees on each domain's ranks", "ranks", RankNormalising, "extra-trees"),
    "clusters": Member("Trees, refined by clusters", "clusters", ClusterRefinement, "extra-trees"),
    "ranked_clusters": Member(
        "Trees on ranks, refined by clusters",
        "clusters",
        ClusterRefinement,
        "extra-trees",
        {"start": "ranks"},
    ),
    "spreading": Member(
        "Label spreading",
        "self-training",
        SelfTraining,
        parameters={"centre": "sources", "balance": 0.0, "rounds": 0},
    ),
    "in_place": Member(
        "Self-training, not recentred", "self-training", SelfTraining, parameters={"centre": "sources"}
    ),
    "self_training": Member("Self-training", "self-training", SelfTraining, parameters={"centre": "matched"}),
}
"""By the names of the average's parameters."""

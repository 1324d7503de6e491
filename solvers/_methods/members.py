"""What the average is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .._core import Progress
from .._models import Classifier, Mapped, Model
from .base import Method
from .baselines import NaiveCombination
from .clusters import ClusterRefinement
from .member_cache import shared_model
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

    def model(
        self, problem: Problem, seed: int, progress: Progress, known: tuple[RowMap, Model] | None = None
    ) -> Mapped:
        method, classifier = self.kind(**self.parameters), Classifier(self.classifier, seed=seed)
        return shared_model(method, classifier, problem, progress, known)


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

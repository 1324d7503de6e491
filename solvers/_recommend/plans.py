"""The candidates: which preprocessing, method and classifier are tried, and what each assumes."""

from dataclasses import dataclass, replace
from typing import Any

from .._pipeline import RECIPES, Settings

_ALIGNED_DIMENSION = 64


@dataclass(frozen=True, eq=False)
class Plan:
    key: str
    title: str
    settings: Settings
    recentres: bool = False
    """It moves the target's mean onto the sources'."""
    balances: bool = False
    """It pulls the predicted class shares toward the sources'."""
    undoes_itself: bool = False
    """Its map from target to source is the inverse of the one from source to target."""
    sources: tuple[int, ...] | None = None
    """Indices of the sources that it learns from; None takes them all."""

    @property
    def assumes_equal_shares(self) -> bool:
        return self.recentres or self.balances

    def recipe(self) -> str:
        """The preprocessing and the classifier, in words."""
        return f"{RECIPES[self.settings.preprocess].title}; {self.settings.classifier_title}"


def shared_recipe(amounts: bool) -> str:
    return "root" if amounts else "standard"


def plans(base: Settings, amounts: bool, room: int, has_target_labels: bool) -> list[Plan]:
    """In the order of running: first what is safe, so that an early stop leaves a fair answer.

    ``room`` is the largest subspace that the domains leave room for.
    """

    def using(method: str, preprocess: str, classifier: str = "logistic", **parameters: Any) -> Settings:
        return replace(
            base, method=method, parameters=parameters, preprocess=preprocess, classifier=classifier
        )

    shared, separate = shared_recipe(amounts), "histogram" if amounts else "zscore"
    unmoved: dict[str, Any] = {"method": "self-training", "preprocess": shared, "centre": "sources"}
    d = max(1, min(_ALIGNED_DIMENSION, room))
    listed = [
        Plan("unadapted", "No adaptation", using("nc", "standard")),
        Plan("spreading", "Label spreading", using(**unmoved, balance=0.0, rounds=0)),
        Plan("in-place", "Self-training, not recentred", using(**unmoved), balances=True),
        Plan(
            "self-training",
            "Self-training",
            using("self-training", "root" if amounts else "zscore"),
            recentres=True,
            balances=True,
        ),
        Plan("z-score", "Z-scoring each domain", using("nc", "zscore"), recentres=True),
        Plan("gfk", "GFK", using("gfk", separate, "1nn"), recentres=True),
        Plan("sa", "Subspace alignment", using("sa", separate, n_components=d), recentres=True),
        Plan("coral", "CORAL", using("coral", separate), recentres=True, undoes_itself=True),
    ]
    if has_target_labels:
        listed.append(Plan("target-only", "Target labels only", using("target-only", "zscore")))
    return listed

"""A recommendation beside its members and other methods, as plain values that a project can keep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._core import storable
from .._methods import MEMBERS, Decision
from .._tasks import Predictions


@storable("candidate")
@dataclass(frozen=True, eq=False)
class Candidate:
    title: str
    settings: Mapping[str, Any]
    """As JSON. They repeat it, on the sources that were used."""
    recipe: str
    """The preprocessing and the model, in words."""
    predicted: Any
    """As the user's own labels."""
    weight: float | None = None
    """Its share of the recommendation when it was compared; None if it is only there to compare."""
    objection: str = ""
    held_out: float | None = None
    """The accuracy, or the RMSE, on held-out source rows."""
    circular: float | None = None
    member: str = ""

    def predictions(self, like: Predictions) -> Predictions:
        """To be scored as ``like`` is, which is of the same rows."""
        labels = (
            self.predicted if isinstance(self.predicted, np.ndarray) else np.array(self.predicted, object)
        )
        return replace(like, values=like.task.encoded(labels, like.classes)[0], title=self.title, given=None)


@storable("leaderboard")
@dataclass(frozen=True, eq=False)
class Leaderboard:
    settings: Mapping[str, Any]
    """Those that asked for it, as JSON."""
    decision: Decision
    used: Sequence[int]
    """Which of the sources it learned from."""
    rows: np.ndarray
    """The target's that were in play."""
    recommended: Candidate
    others: Sequence[Candidate] = ()
    """They run only when someone looks. None of them has seen a target label."""
    notes: Sequence[str] = ()
    compared: bool = False
    """Whether all the others have run."""

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        return (self.recommended, *self.others)

    @property
    def weights(self) -> dict[str, float]:
        """By member, with "own" for the user's model. They follow the class mix, and so are not the
        decision's.
        """
        parameters, weights = self.recommended.settings["parameters"], dict(self.decision.weights)
        own = parameters.get("own", 0.0)
        if self.decision.method == "average":
            weights = {
                name: parameters.get(name, 0.0) for name in MEMBERS if name in weights or parameters.get(name)
            }
            own = own / (1 + own)
        return {
            **{name: weight * (1 - own) for name, weight in weights.items()},
            **({"own": own} if own else {}),
        }

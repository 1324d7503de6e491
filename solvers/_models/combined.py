"""Models that are made of other models. Their scores are probabilities, unless a class says otherwise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .._core import Progress, check_sizes, silent, storable
from .models import Model, rbf_kernel
from .neighbourhood import Neighbourhood

_VERDICT_SHARPNESS = 3.0


def normalised(odds: np.ndarray) -> np.ndarray:
    odds = np.maximum(odds, 1e-12)
    return odds / odds.sum(1, keepdims=True)


def probabilities_over(
    classes: np.ndarray, model: Model, X: np.ndarray, progress: Progress = silent
) -> np.ndarray:
    """A column for each of ``classes``, which include the model's own."""
    spread = np.zeros((len(X), len(classes)))
    spread[:, np.searchsorted(classes, model.classes)] = model.probabilities(model.scores(X, progress))
    return spread


@dataclass(frozen=True, eq=False)
class Probable(Model):
    """Its scores are probabilities."""

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return scores

    def _values_per_row(self) -> int:
        return max(len(self.classes), 1 << 14)  # short blocks, as its parts report no progress


@storable("mapped")
@dataclass(frozen=True, eq=False)
class Mapped(Probable):
    """``model`` after a map of the rows. ``classes`` stand for the model's own, one for one."""

    mapping: Callable[[np.ndarray], np.ndarray]
    model: Model

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        return self.model.probabilities(self.model.scores(self.mapping(X)))


@storable("mixture")
@dataclass(frozen=True, eq=False)
class Mixture(Probable):
    members: Sequence[Model]
    weights: np.ndarray

    def __post_init__(self) -> None:
        check_sizes((len(self.members), len(self.weights)))

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        total = np.zeros((len(X), len(self.classes)))
        for member, weight in zip(self.members, self.weights, strict=True):
            total += weight * probabilities_over(self.classes, member, X)
        return normalised(total)


def likeness(
    places: np.ndarray, others: np.ndarray, verdicts: tuple[np.ndarray, np.ndarray] | None = None
) -> np.ndarray:
    """A kernel. With the two sides' probabilities as ``verdicts``, half of it is how well those agree."""
    kernel = rbf_kernel(places, others, 1.0)
    if verdicts is None:
        return kernel
    overlap = np.sqrt(verdicts[0]) @ np.sqrt(verdicts[1]).T
    return (kernel + np.exp(_VERDICT_SHARPNESS * (overlap - 1))) / 2


@storable("corrected")
@dataclass(frozen=True, eq=False)
class Corrected(Probable):
    """``base``, plus a kernel regression of what it got wrong on the rows at ``places``."""

    base: Model
    neighbourhood: Neighbourhood
    places: np.ndarray
    duals: np.ndarray
    verdicts: np.ndarray | None = None
    """The base's probabilities for those rows, if a correction also reaches rows that it judges alike."""

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        first = probabilities_over(self.classes, self.base, X)
        verdicts = None if self.verdicts is None else (first, self.verdicts)
        return normalised(first + likeness(self.neighbourhood(X), self.places, verdicts) @ self.duals)


@storable("remembering")
@dataclass(frozen=True, eq=False)
class Remembering(Probable):
    """``base``, except that each of ``rows`` gets its row of ``given`` as its probabilities."""

    base: Model
    rows: np.ndarray
    given: np.ndarray

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        from scipy.spatial import KDTree  # slow to import

        scores = probabilities_over(self.classes, self.base, X)
        rounding = 100 * float(np.finfo(X.dtype).eps) * float(np.abs(self.rows).max()) or 1e-300
        gaps, nearest = KDTree(self.rows).query(X, p=np.inf, distance_upper_bound=rounding)
        same = np.isfinite(gaps)
        scores[same] = self.given[np.asarray(nearest)[same]]
        return scores


@storable("tilted")
@dataclass(frozen=True, eq=False)
class Tilted(Probable):
    """``base`` with each class's odds multiplied by its factor."""

    base: Model
    factors: np.ndarray
    only_decides: bool = False
    """The factors move the line between the classes, and the probabilities stay the base's."""

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return normalised(scores / self.factors) if self.only_decides else scores

    def _block_scores(self, X: np.ndarray) -> np.ndarray:
        return normalised(probabilities_over(self.classes, self.base, X) * self.factors)

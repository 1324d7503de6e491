"""Running the pipeline on raw rows and the labels that training may use."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._core import Domain, Progress, labels_from_codes
from .._methods import Problem
from .._pipeline import Experiment, Settings, run

Rows = tuple[np.ndarray, np.ndarray]
"""Features and their class codes."""


@dataclass(frozen=True, eq=False)
class Guess:
    """What one run made of its target. ``classes`` holds the code of each column of the scores."""

    classes: np.ndarray
    scores: np.ndarray

    @property
    def predicted(self) -> np.ndarray:
        return self.classes[self.scores.argmax(1)]


def attempt(
    settings: Settings, sources: Sequence[Rows], target: Rows, progress: Progress
) -> tuple[Guess, Problem]:
    """Run the one pipeline on rows that are already chosen, and return its guess and the adapted rows."""
    *domains, last = (
        Domain(name, X, labels_from_codes(codes))
        for name, (X, codes) in zip(
            ["the source"] * len(sources) + ["the target"], [*sources, target], strict=True
        )
    )
    chosen = replace(settings, target_per_class="all", max_rows=0)
    result = run(Experiment(tuple(domains), last, chosen), progress, baseline=False)
    assert result.after is not None
    codes = result.prepared.classes.values.astype(int)
    return Guess(codes[result.after.model.classes], result.after.scores), result.adapted


def stacked(parts: Sequence[np.ndarray]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)

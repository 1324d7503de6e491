"""The library's way in."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import Progress, as_domain, as_sources, silent
from .._pipeline import Experiment, Settings
from .searching import search
from .text import report_text


@dataclass(frozen=True, eq=False, repr=False)
class Recommendation:
    """``print`` it to read what was chosen, why, and how large the shift is."""

    predictions: np.ndarray
    """A label for each target row, spelled as in the sources. A known label is returned as it is."""
    confidences: np.ndarray
    """From 0 to 1, for each row. They order the rows well, but run high under a large shift."""
    rows_to_label: np.ndarray
    """Indices of the target rows whose labels would help most, the most useful first."""
    candidates: tuple[dict[str, Any], ...]
    """The chosen one first, each with its ``title``, ``settings``, ``sources`` and evidence."""
    report: str

    def __str__(self) -> str:
        return self.report

    def __repr__(self) -> str:
        return f"Recommendation({self.candidates[0]['title']!r}, {len(self.predictions)} predictions)"


def recommend(sources: Any, target: Any, progress: Progress | None = None) -> Recommendation:
    """Label ``target`` from one or several labelled source Domains, given raw features.

    Any labels on ``target`` count as known: they are trained on, and help to choose by cross-validation.
    ``progress`` is called with each step's Update, and cancels by raising.
    """
    experiment = Experiment(
        tuple(as_sources(sources)), as_domain(target, "target"), Settings(target_per_class="all")
    )
    answer = search(experiment, progress or silent)
    facts = [answer.candidate_facts(candidate) for candidate in answer.ranked]
    candidates = tuple({key: value for key, value in each.items() if key != "accuracy"} for each in facts)
    return Recommendation(
        answer.predictions, answer.confidence, answer.to_label, candidates, report_text(answer)
    )

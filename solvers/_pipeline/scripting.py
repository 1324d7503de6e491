"""The window's whole pipeline as one public function."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from .._core import Progress, ShiftlensError, as_domain, as_sources, silent
from .running import run
from .settings import Experiment, Settings


@dataclass(frozen=True, eq=False)
class ExperimentResult:
    accuracy: float | None
    """A fraction; None when the target has no labels to score."""
    baseline_accuracy: float | None
    """The same with no adaptation."""
    predictions: np.ndarray | None
    """In the sources' own label values; None when they have none."""
    adapted_sources: list[np.ndarray]
    adapted_target: np.ndarray
    rows: list[np.ndarray]
    """For each source and then the target: which of its rows were used, as indices from 0."""
    notes: tuple[str, ...]


def run_experiment(
    sources: Any,
    target: Any,
    method: str = "rdalr",
    parameters: Mapping[str, Any] | None = None,
    *,
    preprocess: str = "auto",
    classifier: str = "1nn",
    C: float = 1.0,
    source_per_class: int = 0,
    target_per_class: int | Literal["all"] = 0,
    max_rows: int = 0,
    pca: int = 0,
    seed: int = 0,
    excluded: Sequence[Iterable[int]] = (),
    progress: Progress | None = None,
) -> ExperimentResult:
    """Preprocess raw domains, adapt, classify and score, as ``shiftlens-cli run`` does with the same flags.

    ``excluded`` lists rows to leave out, for each source and then the target.
    """
    settings = Settings(
        method,
        dict(parameters or {}),
        preprocess=preprocess,
        classifier=classifier,
        C=C,
        source_per_class=source_per_class,
        target_per_class=target_per_class,
        max_rows=max_rows,
        pca=pca,
        seed=seed,
    )
    given = tuple(as_sources(sources))
    if len(excluded) not in (0, len(given) + 1):
        raise ShiftlensError("excluded needs a list of rows for each source and one for the target.")
    left_out = tuple(frozenset(rows) for rows in excluded)
    result = run(
        Experiment(given, as_domain(target, "target"), settings, excluded=left_out), progress or silent
    )
    before, after = result.before, result.after
    return ExperimentResult(
        after and after.accuracy,
        before and before.accuracy,
        after and result.prepared.classes.values[after.predicted],
        [rows.copy() for rows in result.adapted.sources],
        result.adapted.target.copy(),
        list(result.prepared.rows),
        (*result.warnings, *result.notes),
    )

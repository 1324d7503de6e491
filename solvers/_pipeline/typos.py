"""Target labels that are most likely mistyped numbers."""

from dataclasses import replace

import numpy as np

from .._core import UNLABELLED, Progress, number_text, row_numbers
from .._models import Regressor, predicted_values
from .._numerics import trained_once
from .preparation import Prepared

_MOST_LABELS = 400
"""Among more, one cannot do much harm, and the extremes are real."""
_RANGES, _SPREADS, _DEVIATIONS = 2, 5, 8


def without_typos(prepared: Prepared, progress: Progress) -> tuple[Prepared, list[str]]:
    """Such a label is not trained on, and a warning names it. If many are so far off, the label has moved."""
    problem, rows = prepared.problem, np.flatnonzero(prepared.known)
    sources, labels = problem.labelled_sources()
    if (
        problem.target_values is None
        or not 0 < len(rows) <= _MOST_LABELS
        or len(labels) < 3
        or not np.ptp(labels)
    ):
        return prepared, []
    values = problem.target_values[rows]
    is_odd = np.maximum(labels.min() - values, values - labels.max()) > _RANGES * np.ptp(labels)
    if len(rows) >= 3:
        model = trained_once("typos", [sources, labels], lambda: Regressor().train(sources, labels, progress))
        residuals = values - predicted_values(model, problem.target[rows])
        far = [np.abs(own - np.median(own)) for own in (residuals, values)]
        usual = [
            max(_DEVIATIONS * np.median(own), least * labels.std())
            for own, least in zip(far, (_SPREADS, 1), strict=True)
        ]
        is_odd = (is_odd | (far[0] > usual[0])) & (far[1] > usual[1])
    if not 0 < is_odd.sum() <= max(1, len(rows) // 4):
        return prepared, []
    codes, kept, odd = problem.target_codes.copy(), problem.target_values.copy(), rows[is_odd]
    codes[odd], kept[odd] = UNLABELLED, np.nan
    target, known = prepared.experiment.target, f"{number_text(labels.min())} to {number_text(labels.max())}"
    said = [
        f"The label {number_text(value, 6)} of row {number} of {target.name} looks mistyped, and is "
        "not used. "
        f"The sources' labels run from {known}."
        for value, number in zip(values[is_odd], row_numbers(target)[prepared.rows[-1][odd]], strict=True)
    ]
    return replace(prepared, problem=replace(problem, target_codes=codes, target_values=kept)), said

"""Clearing rows of what an iterative solver's tolerance left in them."""

import numpy as np

from .spread import spread_rows

_SAMPLE = 1000
_RESIDUE = 0.1
"""A direction is empty where the rows spread less than this share of what the others do."""


def without_residue(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """``rows`` with nothing left in the directions that they all but lack, and that ``others`` fill.

    A linear model would give such a direction a huge weight, and meet real values there in ``others``.
    """
    sample, theirs = (X[spread_rows(X, _SAMPLE)].astype(float) for X in (rows, others))
    centre = sample.mean(0)
    _, sizes, directions = np.linalg.svd(sample - centre, full_matrices=False)
    kept = sizes / np.sqrt(len(sample)) >= _RESIDUE * np.sqrt(
        np.mean(((theirs - centre) @ directions.T) ** 2, 0)
    )
    if kept.all():
        return rows
    return centre + (rows - centre) @ directions[kept].T @ directions[kept]

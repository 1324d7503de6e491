"""The plane in which source and target differ most.

Every row is placed by a fit on other rows. A fit on the row itself would part any two halves of one domain.
"""

from collections.abc import Sequence

import numpy as np

from .._core import Progress, row_blocks
from .._numerics import principal, spread_rows
from .projection import Projection
from .shift import FEWEST_ROWS, DomainClassifier

_MOST_ROWS = 3000
"""From which the main directions are found."""


def shift_plane(parts: Sequence[np.ndarray], progress: Progress, *, standardise: bool) -> Projection:
    """``parts`` ends with the target. Raw features are to be standardised, which is done on all together."""
    *sources, target = parts
    source = sources[0] if len(sources) == 1 else np.concatenate(sources)
    classifier = DomainClassifier(source, target, progress, raw=standardise, sizes=[len(X) for X in sources])
    sample = [classifier.scaled(X[spread_rows(X, _MOST_ROWS // 2)]) for X in (source, target)]
    basis = principal(sample, 3, progress).basis
    main = np.concatenate(
        [classifier.scaled(X[rows]) @ basis for X in parts for rows in row_blocks(*X.shape)]
    )
    main = np.pad(main - main.mean(0), ((0, 0), (0, 3 - main.shape[1])))
    shift = classifier.shift() if min(len(source), len(target)) >= FEWEST_ROWS else None
    # Equal means make held-out scores point the wrong way, which would look like a shift too.
    if shift is None or shift.size == "none":
        return _plane(main[:, 0], main[:, 1], "not apart", "main direction (PC 1)", "PC 2")
    x = classifier.scores()
    x -= x.mean()
    rest = main - np.outer(x, x @ main / (x @ x or 1.0))
    y = rest @ np.linalg.eigh(rest.T @ rest)[1][:, -1]
    y *= np.sign(y @ main[:, 0]) or 1
    return _plane(x, y, f"AUC {shift.auc:.2f}", "source ←  → target", "main other direction")


def _plane(x: np.ndarray, y: np.ndarray, description: str, x_label: str, y_label: str) -> Projection:
    """Far tails are drawn closer, so that a few rows cannot squeeze the rest."""
    points = np.column_stack([x, y]).astype(float)
    low, middle, high = np.percentile(points, [5, 50, 95], axis=0)
    points = 2 * np.arcsinh((points - middle) / np.where(high > low, (high - low) / 1.6, 1))
    caption = (
        "Less overlap means a larger shift; an AUC of 0.5 is none. "
        "A method can part them by spread, and still help."
    )
    return Projection(points, description, x_label, y_label, caption=caption, isotropic=False)

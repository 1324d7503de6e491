"""Which preprocessing suits the data."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from .._core import Domain
from .._methods import WIDE
from .wide_sparse import stays_sparse


def choose_recipe(domains: Sequence[Domain]) -> str:
    """By the kind of data: centring for a few features, histogram for counts, and otherwise z-score."""
    if domains[0].X.shape[1] <= 3:
        return "none" if all(domain.provenance.drawn is domain.X for domain in domains) else "centre"
    if (encoding := domains[0].provenance.encoding) is not None and encoding.weights is not None:
        return "none"  # a z-score would undo the weights of tf-idf
    return "histogram" if all(looks_like_counts(domain) for domain in domains) else "zscore"


def looks_like_counts(domain: Domain) -> bool:
    """Many columns of whole numbers, none negative and a good share of them zero."""
    sample = domain.X[:: max(1, domain.X.shape[0] // 200)]
    sample = (sample.toarray() if sparse.issparse(sample) else sample).astype(float)
    whole = sample.min() >= 0 and np.array_equal(sample, np.round(sample))
    return bool(
        sample.shape[1] >= 20 and not domain.provenance.indicators and whole and np.mean(sample == 0) >= 0.1
    )


def looks_like_amounts(domain: Domain) -> bool:
    """Many columns of one kind of amount, as in histograms, pixels and activations.

    None is negative, many values are zero, and no column holds a large part of the typical row.
    """
    X = domain.X
    rows, width = X.shape
    if width < 20 or domain.provenance.indicators or X.min() < 0:
        return False
    filled = X.count_nonzero() if sparse.issparse(X) else np.count_nonzero(X)
    totals = np.asarray(X.sum(0, dtype=np.float64))
    return bool(filled <= 0.95 * rows * width and totals.max() < 0.2 * totals.sum())


def shared_recipe(sources: Sequence[Domain], domains: Sequence[Domain]) -> str:
    """The preprocessing that suits them and hides no shift."""
    if stays_sparse(domains):
        return "unit"
    amounts = all(map(looks_like_amounts, sources)) and all(domain.X.min() >= 0 for domain in domains)
    return "root" if amounts else "standard"


def recommended_recipe(domains: Sequence[Domain]) -> tuple[str, bool]:
    """For Recommend, whose members each scale in their own way; and whether the data is wide."""
    recipe = shared_recipe(domains[:-1], domains)
    wide = recipe == "root" or domains[0].X.shape[1] - len(domains[0].provenance.indicators) >= WIDE
    if wide and recipe == "standard":
        recipe = "cosine" if source_recipe(domains[:-1]) == "cosine" else "together"
    return recipe, wide


def source_recipe(sources: Sequence[Domain]) -> str:
    """What someone who had the sources alone would do.

    Columns of one kind keep one scale: a z-score would blow up a pixel that is dark in every source row.
    """
    if choose_recipe(sources) == "none":
        return "none"
    return (
        "cosine" if all(looks_like_amounts(each) or _has_background(each) for each in sources) else "standard"
    )


def _has_background(domain: Domain) -> bool:
    """As pixels from -1 to 1 have: in most of many columns, the lowest value is one and the same."""
    X = domain.X
    if sparse.issparse(X) or X.shape[1] < 20 or domain.provenance.indicators:
        return False
    return bool(X.min() < 0 and np.mean(X.min(0) == X.min()) > 0.9)

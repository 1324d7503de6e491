"""The few largest eigenpairs of a large Gram matrix.

SciPy's ARPACK does the same job, but calls a second copy of BLAS, whose waiting threads slow NumPy's down.
"""

from collections.abc import Callable

import numpy as np

Eigenpairs = tuple[np.ndarray, np.ndarray]

_BAND = 2
"""Starting vectors. A single one would miss the paired eigenvalues of symmetric data."""
_TOLERANCE = 1e-9


def leading_eigenpairs(gram: np.ndarray, count: int, pause: Callable[[], object]) -> Eigenpairs:
    """Falling eigenvalues, and their vectors as columns. ``pause`` is called between the steps."""
    worthwhile = len(gram) > 200 and 0 < count <= len(gram) // 14
    values, vectors = (worthwhile and _band_lanczos(gram, count, pause)) or np.linalg.eigh(gram)
    return values[::-1][:count], vectors[:, ::-1][:, :count]


def _band_lanczos(gram: np.ndarray, count: int, pause: Callable[[], object]) -> Eigenpairs | None:
    """Rising eigenpairs, or None where the rank runs out or a full decomposition would be as quick."""
    most = min(len(gram) // 2, 200 + 12 * count)
    basis, small = np.empty((most + _BAND, len(gram))), np.zeros((most + _BAND, most))
    basis[:_BAND] = np.linalg.qr(np.random.default_rng(0).standard_normal((len(gram), _BAND)))[0].T
    next_check, negligible = 6 * count, 1e-12 * np.trace(gram)
    for newest in range(most):
        if newest % 8 == 0:
            pause()
        size, following = newest + 1, newest + _BAND
        near, known = slice(max(0, newest - _BAND), following), basis[:following]
        vector = gram @ basis[newest]
        small[near, newest] = basis[near] @ vector
        vector -= small[near, newest] @ basis[near]
        vector -= known @ vector @ known  # what rounding has let back in
        small[following, newest] = length = np.sqrt(vector @ vector)
        if not negligible < length < np.inf:
            return None
        basis[following] = vector / length
        if size >= next_check or size == most:
            values, mixes = np.linalg.eigh(small[:size, :size])
            values, mixes = values[-count:], mixes[:, -count:]
            residuals = np.linalg.norm(small[size : size + _BAND, :size] @ mixes, axis=0)
            if np.all(residuals <= _TOLERANCE * values):
                return values, basis[:size].T @ mixes
            next_check = size + max(8, size // 6)
    return None

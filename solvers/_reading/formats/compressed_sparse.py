"""Sparse matrices stored as separate arrays, as SciPy, AnnData and MATLAB 7.3 store them."""

from collections.abc import Sequence
from typing import Any

from scipy import sparse

from ..limits import check_sparse
from ..table import Variables


def sparse_from_parts(what: str, layout: str, shape: Sequence[int], parts: Variables) -> Any:
    """The matrix, whose arrays are taken out of ``parts``. ``layout`` is "csr", "csc" or "coo"."""
    shape = tuple(int(size) for size in shape)
    check_sparse(what, shape)
    if layout == "coo":
        return sparse.coo_array((parts.pop("data"), (parts.pop("row"), parts.pop("col"))), shape).tocsr()
    build = {"csr": sparse.csr_array, "csc": sparse.csc_array}[layout]
    matrix = build((parts.pop("data"), parts.pop("indices"), parts.pop("indptr")), shape)
    matrix.check_format(full_check=True)  # an index out of range would crash the process later
    return matrix

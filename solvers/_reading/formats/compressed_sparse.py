"""Sparse matrices stored as separate arrays, as SciPy, AnnData and MATLAB 7.3 store them."""

from collections.abc import Sequence
from typing import Any

from scipy import sparse

from ..limits import check_sparse
from ..table import Variables


def sparse_from_parts(what: str, layout: str, shape: Sequence[int], parts: Variables) -> Any:
    """The matrix, whose arrays are taken out of ``parts``. ``layout`` is one of SciPy's, such as "csr"."""
    shape = tuple(int(size) for size in shape)
    check_sparse(what, shape)
    data = parts.pop("data")
    if layout == "coo":
        places = tuple(parts.pop("coords")) if "coords" in parts else (parts.pop("row"), parts.pop("col"))
        return sparse.coo_array((data, places), shape).reshape((shape[0], -1)).tocsr()
    if layout == "dia":
        return sparse.dia_array((data, parts.pop("offsets")), shape).tocsr()
    build = {"csr": sparse.csr_array, "csc": sparse.csc_array, "bsr": sparse.bsr_array}[layout]
    matrix = build((data, parts.pop("indices"), parts.pop("indptr")), shape)
    matrix.check_format(full_check=True)  # an index out of range would crash the process later
    return matrix.tocsr() if layout == "bsr" else matrix

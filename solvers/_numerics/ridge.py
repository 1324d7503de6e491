"""Solving with a kernel matrix and a ridge."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

_BLOCK = 192


class RidgeSystem:
    """``kernel`` with ``ridge`` added to its diagonal, as a Cholesky factor L in the kernel's precision.

    By blocks: matrix products do the work, which release the GIL, and ``pause`` can cancel between them.
    """

    def __init__(
        self, kernel: np.ndarray, ridge: float | np.ndarray, pause: Callable[[], object] = lambda: None
    ) -> None:
        self._pause = pause
        self._blocks = [slice(at, min(at + _BLOCK, len(kernel))) for at in range(0, len(kernel), _BLOCK)]
        self._factor = L = kernel.copy()
        """Below the diagonal L's blocks, and on it their inverses."""
        L[np.diag_indices_from(L)] += ridge
        for block in self._blocks:
            pause()
            column = L[block.start :, block] - L[block.start :, : block.start] @ L[block, : block.start].T
            size = column.shape[1]
            L[block, block] = np.linalg.inv(np.linalg.cholesky(column[:size]))
            L[block.stop :, block] = column[size:] @ L[block, block].T

    def whitened(self, values: np.ndarray, first: int = 0) -> np.ndarray:
        """``inv(L) @ values``. Rows before ``first``, where a block begins, are zero and are left out."""
        L = self._factor
        solved = np.empty(values.shape, L.dtype)
        for block in self._blocks[first // _BLOCK :]:
            self._pause()
            own = slice(block.start - first, block.stop - first)
            rest = values[own].astype(L.dtype) - L[block, first : block.start] @ solved[: own.start]
            solved[own] = L[block, block] @ rest
        return solved

    def solve(self, values: np.ndarray) -> np.ndarray:
        L, solved = self._factor, self.whitened(values)
        for block in reversed(self._blocks):
            solved[block] = L[block, block].T @ (
                solved[block] - L[block.stop :, block].T @ solved[block.stop :]
            )
        return solved

    @cached_property
    def inverse_diagonal(self) -> np.ndarray:
        size, parts = len(self._factor), []
        for block in self._blocks:
            unit = np.eye(size - block.start, block.stop - block.start, dtype=self._factor.dtype)
            columns = self.whitened(unit, block.start)
            parts.append(np.einsum("ij,ij->j", columns, columns))
        return np.concatenate(parts)

    def left_out_errors(self, values: np.ndarray) -> np.ndarray:
        """What a kernel ridge regression of ``values`` gets wrong on each row, when fitted without it."""
        return self.solve(values) / self.inverse_diagonal[:, None]

    def inverse(self) -> np.ndarray:
        half = self.whitened(np.eye(len(self._factor)))
        return half.T @ half

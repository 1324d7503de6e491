"""What RDALR's variables mean for the problem, at the end or at any step on the way."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial

import numpy as np

from ..._core import UNLABELLED
from ..._numerics import Affine, row_norms
from ..diagnostics import Coupling, Diagnostic, OutlierScores
from ..iterations import Snapshot
from ..problem import Problem
from ..record import Fit
from .aids import finished_rows
from .alm_state import Variables
from .outliers import outlier_threshold, row_weights
from .reduction import Reduction


class Readout:
    """Of one solve. Its methods take the variables of each source."""

    def __init__(
        self,
        problem: Problem,
        reduction: Reduction,
        *,
        output: str,
        weighted: bool,
        labelled_only: bool,
        has_outliers: bool,
        chosen: Mapping[str, float],
    ) -> None:
        self._chosen = chosen
        self._problem, self._reduction, self._output = problem, reduction, output
        self._weighted, self._labelled_only, self._has_outliers = weighted, labelled_only, has_outliers

    def rows(self, turned: np.ndarray, kept: np.ndarray) -> np.ndarray:
        """A source's adapted rows, from its W S and W S - E."""
        return self._restored(finished_rows(turned, kept, self._output))

    def fit(self, sources: Sequence[Variables]) -> Fit:
        """All that training needs. It has no maps for unseen source rows."""
        rows = self._finished(sources)
        return self._fit(rows, self._weights(sources, rows))

    def outliers(self, sources: Sequence[Variables]) -> OutlierScores:
        scale = self._reduction.scale
        scores = [scale * own.e_norms.astype(float) for own in sources]
        return OutlierScores(scores, [outlier_threshold(own, scale) for own in scores])

    def diagnostics(self, sources: Sequence[Variables]) -> list[Diagnostic]:
        Z, values = [own.Z for own in sources], [own.z_values for own in sources]
        coupling = Coupling(Z, self._target_basis, values, partial(self._terms, sources))
        return [self.outliers(sources), coupling] if self._has_outliers else [coupling]

    def snapshot(self, sources: Sequence[Variables], whole: bool) -> Snapshot:
        """Unless ``whole`` it serves for scoring alone, in a third of the memory."""
        if not whole:
            rows = self._finished(sources)
            weights = self._weights(sources, rows)
            return Snapshot(partial(self._fit, rows, weights), sum(X.nbytes for X in rows))
        sources = [own.copy() for own in sources]
        size = sum(own.nbytes for own in sources)
        _ = self._target_basis  # made on the solver's thread, as the window's asks for the diagnostics
        return Snapshot(partial(self.fit, sources), size, partial(self.diagnostics, sources), self._chosen)

    def _finished(self, sources: Sequence[Variables]) -> list[np.ndarray]:
        return [finished_rows(own.WS, own.WS - own.E, self._output) for own in sources]

    def _restored(self, rows: np.ndarray) -> np.ndarray:
        return self._reduction.restore(rows).astype(self._problem.target.dtype, copy=False)

    def _fit(self, finished: Sequence[np.ndarray], weights: Sequence[np.ndarray] | None) -> Fit:
        return Fit.shared(
            self._problem,
            Affine(),
            adapted_sources=list(map(self._restored, finished)),
            source_weights=weights,
            chosen=self._chosen,
            _target_weight=1.0,
        )

    def _weights(
        self, sources: Sequence[Variables], adapted: Sequence[np.ndarray]
    ) -> list[np.ndarray] | None:
        if not self._weighted:
            return None
        parts = zip(sources, adapted, self._problem.source_codes, strict=True)
        weights = [row_weights(own.e_norms, row_norms(own.WS), rows, codes) for own, rows, codes in parts]
        return weights if min(own.min() for own in weights) < 1 else None

    @cached_property
    def _target_basis(self) -> np.ndarray:
        """The target's left singular vectors, in which Z is held."""
        problem, reduction, sigma = self._problem, self._reduction, self._reduction.target_values
        whitening = reduction.basis[:, : len(sigma)] / (reduction.scale * sigma)
        basis = problem.target @ whitening.astype(problem.target.dtype)
        if self._labelled_only:
            basis[problem.target_codes == UNLABELLED] = 0
        return basis

    def _terms(
        self, sources: Sequence[Variables], source: int, rows: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        own, sigma, restore = sources[source], self._reduction.target_values, self._reduction.restore
        rebuilt = np.zeros_like(own.WS[rows])
        rebuilt[:, : len(sigma)] = own.Z[rows] * sigma
        return restore(own.WS[rows]), restore(rebuilt), restore(own.E[rows])

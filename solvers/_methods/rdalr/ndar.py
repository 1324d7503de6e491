"""Noisy domain adaptive reconstruction: the RDALR paper's comparison without the error term."""

from dataclasses import replace

import numpy as np

from ..diagnostics import OutlierScores
from . import alm
from .method import RDALR
from .parameters import ALPHA, PARAMETERS
from .reduction import ReducedSource, Reduction

_ALPHA = replace(
    ALPHA,
    label="Cost of a misfit (α)",
    help="The price of the squared misfit. Too low collapses; too high adapts nothing.",
)


class NDAR(RDALR):
    """Turn each source until the target's rows rebuild it with low rank, setting no row aside as an outlier.

    ``W S = T Z`` has no solution once S outranks T, since W keeps rank. So the misfit is charged
    ``alpha/2 |W S - T Z|_F^2``, which favours no row over another, and the adapted rows are ``T Z``.
    """

    title = "NDAR"
    parameters = tuple(_ALPHA if parameter is ALPHA else parameter for parameter in PARAMETERS)

    def _options(self, reduction: Reduction) -> alm.Options:
        return replace(super()._options(reduction), squared_misfit=True)

    def _affinity_rows(self, source: ReducedSource, rank: int) -> np.ndarray:
        """The gradient of a squared misfit is the misfit itself, so the rows keep their lengths."""
        return source.scores @ source.axes[:rank].T

    def _outliers(self) -> list[OutlierScores]:
        return []

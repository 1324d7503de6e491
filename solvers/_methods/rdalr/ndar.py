"""Noisy domain adaptive reconstruction: the RDALR paper's comparison without the error term."""

from dataclasses import replace
from typing import Literal

import numpy as np

from .method import RDALR
from .parameters import ALPHA, PARAMETERS, WEIGHTS
from .reduction import ReducedSource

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
    _squared_misfit = True
    parameters = tuple(_ALPHA if each is ALPHA else each for each in PARAMETERS if each is not WEIGHTS)

    def __init__(
        self,
        alpha: float | Literal["auto"] = "auto",
        beta: float | Literal["auto"] = "auto",
        *,
        alpha_unit: Literal["absolute", "collapse"] = "absolute",
        dictionary: Literal["all", "labelled"] = "all",
        start: Literal["identity", "class-means", "paper"] = "identity",
        output: Literal["plain", "rescaled", "blended"] = "plain",
        w_step: Literal["procrustes", "paper"] = "procrustes",
        mu: float | Literal["auto"] = "auto",
        rho: float = 1.2,
        tol: float = 1e-4,
        max_iter: int = 200,
    ) -> None:
        super().__init__(
            alpha,
            beta,
            alpha_unit=alpha_unit,
            dictionary=dictionary,
            start=start,
            output=output,
            weights="equal",
            w_step=w_step,
            mu=mu,
            rho=rho,
            tol=tol,
            max_iter=max_iter,
        )

    def _affinity_rows(self, source: ReducedSource, rank: int) -> np.ndarray:
        """The gradient of a squared misfit is the misfit itself, so the rows keep their lengths."""
        return source.scores @ source.axes[:rank].T

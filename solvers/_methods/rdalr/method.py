"""Robust domain adaptation with low-rank reconstruction (Jhuo, Liu, Lee and Chang, CVPR 2012)."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar, Literal

import numpy as np

from ..._core import Progress, Update
from ..._numerics import leading_eigenpairs, row_norms
from ..base import Method
from ..diagnostics import Workings
from ..parameters import AUTO
from ..problem import Problem
from ..record import Fit
from . import alm
from .aids import SourceMap, class_mean_turn
from .alm_state import PAPER_MU
from .parameters import PARAMETERS
from .polar import FEW_FEATURES
from .reduction import ReducedSource, Reduction, reduce_to_span
from .rotation import ReducedRotation, Rotation
from .solution import Readout
from .trail import NEARBY, REPLAYED, Trail
from .workings import workings

AS_PRINTED = {"start": "paper", "w_step": "paper"}
"""The parameters that give the paper's Algorithm 1."""
PRINTED_START = (
    "Algorithm 1 as printed starts from Z = E = 0 with μ = 1e-7, so W is thrown about before anything "
    "is rebuilt, and freezes where it happens to be; Shiftlens starts from the source as it lies. "
    '"Converged" only means that WS = TZ + E holds, which it can at any angle.'
)
_COLLAPSED_SHARE = 0.1
_MOST_TRAIL_BYTES = 1 << 29
_MU, _FEW_FEATURES_MU = 30.0, 16.0
"""In a plane, W can stop short of the target at 30."""


class RDALR(Method):
    """Turn each source until the target's rows rebuild it with low rank, and set aside what does not fit.

    Adapted source rows are ``W S - E``, and target rows stay as they are. No labels are needed. Unseen
    source rows have no E, so ``transform`` gives them ``W x``.

    Parameters
    ----------
    alpha : float or "auto"
        The price of setting part of a row aside as error.
    beta : float or "auto"
        The pull of several sources toward one low-rank subspace.
    alpha_unit : "absolute" or "collapse"
        Whether alpha is a multiple of the value below which the solution collapses.
    dictionary : "all" or "labelled"
        The target rows that rebuild the sources.
    start : "identity", "class-means" or "paper"
        Where W starts.
    output : "plain", "rescaled" or "blended"
        To train beside labelled target rows, use ``start="class-means"`` and ``output="blended"``.
    weights : "error" or "equal"
        Whether a row of which E takes unusually much counts for less in training.
    w_step : "procrustes" or "paper"
    mu, rho : float
        The first penalty, which may be "auto", and its growth in each iteration.
    tol : float
        Stop once every residual is below this,
    max_iter : int
        or after this many iterations.

    Attributes
    ----------
    outlier_scores_ : list of arrays
        For each source, the length of each row's E.
    outlier_thresholds_, alpha_, norm_retained_ : lists of float
        One entry a source.
    beta_ : float
    n_iter_ : int
    stop_reason_ : "converged" or "max_iter"
    history_ : list of Iteration
        Each also has ``mu``, ``rank`` and ``outlier_share``.

    Examples
    --------
    >>> *sources, target = load_example("rdalr-toy")
    >>> print(RDALR().fit(sources, target).stop_reason_)
    converged
    """

    title = "RDALR"
    fails_when = "It fails on turns past 90°, on a small target, and when the class shares differ."
    parameters = PARAMETERS
    _squared_misfit: ClassVar[bool] = False

    def __init__(
        self,
        alpha: float | Literal["auto"] = "auto",
        beta: float | Literal["auto"] = "auto",
        *,
        alpha_unit: Literal["absolute", "collapse"] = "absolute",
        dictionary: Literal["all", "labelled"] = "all",
        start: Literal["identity", "class-means", "paper"] = "identity",
        output: Literal["plain", "rescaled", "blended"] = "plain",
        weights: Literal["error", "equal"] = "error",
        w_step: Literal["procrustes", "paper"] = "procrustes",
        mu: float | Literal["auto"] = "auto",
        rho: float = 1.2,
        tol: float = 1e-4,
        max_iter: int = 200,
    ) -> None:
        self.alpha = alpha
        self.beta = beta
        self.alpha_unit = alpha_unit
        self.dictionary = dictionary
        self.start = start
        self.output = output
        self.weights = weights
        self.w_step = w_step
        self.mu = mu
        self.rho = rho
        self.tol = tol
        self.max_iter = max_iter

    def needs_classes(self) -> str:
        return "its start is set to match class means" if self.start == "class-means" else ""

    def needs_target_labels(self) -> bool:
        return self.dictionary == "labelled" or self.start == "class-means"

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        target = problem.labelled_target()[0] if self.dictionary == "labelled" else problem.target
        values = sum(S.size for S in problem.sources)
        dtype = np.float32 if self.tol >= 1e-5 and values > 50_000 else np.float64
        starts = self._starts(problem)
        reduction = reduce_to_span(problem.sources, target, dtype, progress).turned(starts)
        progress(Update("Choosing alpha"))
        options = self._options(reduction)
        progress(Update("Starting the solver"))
        trails = self._trails(reduction, options)
        readout = Readout(
            problem,
            reduction,
            output=self.output,
            weighted=self.weights == "error",
            labelled_only=self.dictionary == "labelled",
            has_outliers=not self._squared_misfit,
            chosen=self._chosen(reduction, options),
        )
        states, self.history_, self.stop_reason_ = alm.solve(
            reduction, options, progress, readout.snapshot, trails, stepwise=self._watched
        )
        self.n_iter_, solved = len(self.history_), [state.variables() for state in states]
        outliers = readout.outliers(solved)
        self.outlier_scores_, self.outlier_thresholds_ = list(outliers.scores), list(outliers.thresholds)
        kept = [state.WS - state.E for state in states]
        self.norm_retained_ = [
            float(np.linalg.norm(rows) / np.linalg.norm(state.WS))
            for rows, state in zip(kept, states, strict=True)
        ]
        turns = [ReducedRotation(reduction.basis, state.W.rotation()) for state in states]
        length = None if self.output == "plain" else reduction.scale
        maps = [SourceMap(start, turn, length) for start, turn in zip(starts, turns, strict=True)]
        for trail, rows in zip(trails, kept, strict=False):
            trail.finish(rows)
        converged = self.stop_reason_ is alm.StopReason.CONVERGED
        return replace(
            readout.fit(solved),
            source_maps=maps,
            notes=list(self._notes(problem, starts)),
            warnings=list(self._trouble(problem)),
            summary=f"{'converged in' if converged else 'not converged after'} {self.n_iter_} iterations",
            diagnostics=lambda _: readout.diagnostics(solved),
            _preview=partial(self._preview, readout, trails) if trails else None,
        )

    def _chosen(self, reduction: Reduction, options: alm.Options) -> dict[str, float]:
        unit = self._collapse_alphas[0] if self.alpha_unit == "collapse" else 1.0
        printed_mu = PAPER_MU * min(float(source.singular_values[0]) ** 2 for source in reduction.sources)
        mu = printed_mu if options.paper_start else options.mu
        return {"alpha": self.alpha_[0] / unit, "beta": self.beta_, "mu": mu}

    def _workings(self, sources: int) -> Workings:
        return workings(
            several=sources > 1, squared_misfit=self._squared_misfit, least_squares_w=self.w_step == "paper"
        )

    def _notes(self, problem: Problem, starts: list[Rotation | None]) -> Iterator[str]:
        if self.start == "paper":
            yield PRINTED_START
        for name, start in zip(problem.source_names, starts, strict=True):
            if start is None and self.start == "class-means":
                yield f"{name} shares no class mean with the target, so W starts at the identity."

    def _trails(self, reduction: Reduction, options: alm.Options) -> list[Trail]:
        """None where a replay would be as slow as a solve, or take too much memory."""
        scores = [source.scores for source in reduction.sources]
        size = (REPLAYED + 2) * sum(map(len, scores)) * reduction.basis.shape[1] * scores[0].itemsize
        if not self._watched or options.exact(scores[0].dtype) or size > _MOST_TRAIL_BYTES:
            return []
        pairs = zip(reduction.sources, options.alphas, strict=True)
        return [Trail(source, reduction.target_values, alpha, options) for source, alpha in pairs]

    def _preview(
        self, readout: Readout, trails: list[Trail], other: Method, progress: Progress
    ) -> list[np.ndarray] | None:
        if not isinstance(other, RDALR) or other.get_params() | {"alpha": self.alpha} != self.get_params():
            return None
        alphas = other._alphas(self._spectra)
        if not all(NEARBY[0] <= new / old <= NEARBY[1] for new, old in zip(alphas, self.alpha_, strict=True)):
            return None
        return [
            readout.rows(*trail.replay(alpha, lambda: progress(Update("Previewing"))))
            for trail, alpha in zip(trails, alphas, strict=True)
        ]

    def _starts(self, problem: Problem) -> list[Rotation | None]:
        """The turn that each source gets before the solver, which always starts from the identity."""
        if self.start != "class-means":
            return [None] * len(problem.sources)
        return [
            class_mean_turn(S, codes, *problem.labelled_target())
            for S, codes in zip(problem.sources, problem.source_codes, strict=True)
        ]

    def _affinity_rows(self, source: ReducedSource, rank: int) -> np.ndarray:
        """The misfit term's gradient where all of S is misfit, within the target's span: S's unit rows."""
        norms = row_norms(source.scores)
        rows = source.scores @ source.axes[:rank].T
        rows *= np.divide(1, norms, out=np.zeros_like(norms), where=norms > 1e-6 * norms.max())[:, None]
        return rows

    def _alphas(self, spectra: list[np.ndarray]) -> list[float]:
        if self.alpha == AUTO:
            return [1 / float(max(spectrum[14], spectrum[0] / 10)) for spectrum in spectra]
        relative = self.alpha_unit == "collapse"
        return [float(self.alpha) / (float(spectrum[0]) if relative else 1) for spectrum in spectra]

    def _options(self, reduction: Reduction) -> alm.Options:
        sigma = reduction.target_values
        self._spectra = [
            _affinity_spectrum(self._affinity_rows(S, len(sigma)), sigma) for S in reduction.sources
        ]
        self._collapse_alphas = [1 / float(spectrum[0]) for spectrum in self._spectra]
        self.alpha_ = self._alphas(self._spectra)
        self.beta_ = 1 / float(reduction.target_values[0]) if self.beta == AUTO else float(self.beta)
        usual = _FEW_FEATURES_MU if len(reduction.basis) <= FEW_FEATURES else _MU
        return alm.Options(
            self.alpha_,
            self.beta_,
            usual if self.mu == AUTO else float(self.mu),
            float(self.rho),
            float(self.tol),
            int(self.max_iter),
            paper_start=self.start == "paper",
            least_squares_w=self.w_step == "paper",
            squared_misfit=self._squared_misfit,
        )

    def _trouble(self, problem: Problem) -> Iterator[str]:
        if self.stop_reason_ is alm.StopReason.MAX_ITER:
            worst = max(self.history_[-1].residuals.values())
            yield f"The solver stopped after {self.n_iter_} iterations with a residual of {worst:.1e}."
        for name, alpha, collapse, retained in zip(
            problem.source_names, self.alpha_, self._collapse_alphas, self.norm_retained_, strict=True
        ):
            if alpha <= collapse or retained < _COLLAPSED_SHARE:
                yield (
                    f"The solution has collapsed: {name} keeps {retained:.0%} of its norm. Raise alpha, "
                    f"now {alpha:.3g}, well above its collapse value of {collapse:.3g}."
                )

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        span = min(width, source_rows + target_rows)
        return 4 * 16 * source_rows * span + 8 * (6 * span**2 + 3 * width * span + source_rows * width)


def _affinity_spectrum(rows: np.ndarray, target_values: np.ndarray) -> np.ndarray:
    """At least 15 singular values of ``T' S^``, with S^ given as ``rows``, which are overwritten.

    For alpha up to one over the first, ``Z = 0, E = WS`` is optimal at ``W = I``.
    """
    rows *= target_values
    tall = rows if rows.shape[0] > rows.shape[1] else rows.T
    # Only values within a tenth of the first are used, so the rows' own precision is enough.
    squares = leading_eigenpairs((tall.T @ tall).astype(float), 15, lambda: None)[0]
    # A source at right angles to the whole target has no affinity at all.
    return np.sqrt(np.maximum(np.pad(squares, (0, 15)), 1e-12))

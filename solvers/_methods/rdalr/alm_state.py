"""RDALR's variables and their updates, in reduced coordinates with samples as rows.

F stands in for Z under its nuclear norm, and J for the joined W_i S_i. Multipliers are held divided by
their penalty, so V here is the paper's V / mu.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..._core import row_blocks
from ..._numerics import gram, leading_eigenpairs, row_norms
from .polar import FEW_FEATURES
from .reduction import ReducedSource
from .rotation import Rotation
from .shrinkage import SingularValueShrinker, shrink_rows
from .turning import Turning

PAPER_MU = 1e-7
_LARGEST_MU = 1e10
_HELD = 0.5
"""How far a source's rows may move, as a part of their length, before the beta term is shrunk again."""
_CACHED_VALUES = 1 << 15  # a block's dozen temporaries then stay in the processor's cache


@dataclass(frozen=True)
class Options:
    alphas: Sequence[float]
    """One for each source."""
    beta: float
    mu: float
    """The first penalty, times the source's largest squared singular value."""
    rho: float = 1.2
    tol: float = 1e-4
    max_iter: int = 200
    paper_start: bool = False
    least_squares_w: bool = False
    squared_misfit: bool = False
    """Charge ``alpha/2 |E|_F^2`` in place of ``alpha |E|_2,1``."""

    def exact(self, dtype: np.dtype) -> bool:
        """Single precision means that the tolerance is loose, so there a step may follow on from the last."""
        return dtype == np.float64 or self.paper_start or self.least_squares_w


def _zeros(rows: int, width: int, dtype: np.dtype) -> np.ndarray:
    return np.zeros((rows, width), dtype, "F" if width <= 8 else "C")  # NumPy is slow along a short axis


def _largest(X: np.ndarray) -> float:
    """X is overwritten."""
    return float(np.abs(X, out=X).max())


@dataclass(frozen=True, eq=False)
class Variables:
    """What there is to see of one source."""

    WS: np.ndarray
    Z: np.ndarray
    E: np.ndarray
    e_norms: np.ndarray
    z_values: np.ndarray

    def copy(self) -> "Variables":
        """Into one block. NumPy asks for huge pages from 4 MB, which fill three times as fast."""
        block, size = np.concatenate((self.WS, self.E, self.Z), None), self.WS.size
        WS, E = block[: 2 * size].reshape(2, *self.WS.shape)
        Z = block[2 * size :].reshape(self.Z.shape)
        return Variables(WS, Z, E, self.e_norms.copy(), self.z_values.copy())

    @property
    def nbytes(self) -> int:
        return sum(X.nbytes for X in vars(self).values())


class SourceState:
    """One source's variables."""

    def __init__(self, source: ReducedSource, sigma: np.ndarray, alpha: float, options: Options) -> None:
        self._alpha, self._options = alpha, options
        rows, width, dtype = len(source.scores), len(source.axes), source.scores.dtype
        self._sigma, self._damping = sigma.astype(dtype), (1 / (1 + sigma**2)).astype(dtype)
        exact = options.exact(dtype)
        self.shrink = SingularValueShrinker(exact=exact)
        self._blocks = list(row_blocks(rows, width, _CACHED_VALUES))
        self.WS, self.E, self._V = (_zeros(rows, width, dtype) for _ in range(3))
        self.Z, self._F, self._Y, self._z_plus_y = (_zeros(rows, len(sigma), dtype) for _ in range(4))
        self.W = Turning(source, source.axes, self.WS, exact=exact)
        self.mu, self._growth = PAPER_MU, 1.0
        if not options.paper_start:
            self.mu = options.mu / float(source.singular_values[0]) ** 2
            np.multiply(self.WS[:, : len(sigma)], self._sigma * self._damping, out=self.Z)
            self._z_plus_y[:], self.E[:] = self.Z, self.WS
            self.E[:, : len(sigma)] -= self.Z * self._sigma
        self.z_values, self.e_norms = np.zeros(0), np.zeros(rows, dtype)
        self.fit_residual = self.split_residual = np.inf

    def variables(self) -> Variables:
        """Its own arrays, which the next update overwrites."""
        e_norms = self.e_norms if np.isfinite(self.fit_residual) else row_norms(self.E)
        return Variables(self.WS, self.Z, self.E, e_norms, self.z_values)

    def with_next_z(self) -> Variables:
        """As they are between the updates of Z and of E, which ``update_rest`` makes in one pass."""
        Z = np.empty_like(self.Z)
        self._solve_z(self.WS + self._V, self.E, self._F, self._Y, out=Z)
        return replace(self.variables(), Z=Z)

    def update_f(self) -> None:
        self.z_values = self.shrink(self._z_plus_y, 1 / self.mu, out=self._F)

    def update_w(self, joint: "JointState | None") -> None:
        """Turn the source toward ``TZ + E - V``, and toward its part of ``J - U``."""
        if self.W.coast(1 / self._growth):
            return
        goal = self.E - self._V
        goal[:, : len(self._sigma)] += self.Z * self._sigma
        if joint is not None:
            goal += (joint.nu / self.mu) * joint.pull(self)
        before = self.W.axes
        self.W.toward(goal, least_squares=self._options.least_squares_w)
        if len(before) <= FEW_FEATURES and not self._options.paper_start:
            self._carry_multipliers(Rotation(before, self.W.axes)(np.eye(len(before))))

    def _carry_multipliers(self, turn: np.ndarray) -> None:
        """They sum past misfits. Left behind, they would push W on like momentum, past the target."""
        rank = len(self._sigma)
        self._V[:] = self._V @ turn
        self._Y[:] = self._Y @ (
            turn[:rank, :rank] * self._sigma / self._sigma[:, None]
        )  # Y is T'V at a solution

    def update_rest(self, rho: float) -> None:
        """Z, E, the multipliers and mu. Each row's update is its own, so they go a block at a time."""
        self._growth = min(rho, _LARGEST_MU / self.mu)
        residuals = [self._update_block(rows, 1 / self._growth) for rows in self._blocks]
        self.fit_residual, self.split_residual = map(max, zip(*residuals, strict=True))
        self.mu *= self._growth

    def _solve_z(self, aim: np.ndarray, E: np.ndarray, F: np.ndarray, Y: np.ndarray, out: np.ndarray) -> None:
        """``aim`` is W S + V. In the target's singular basis, I + T'T is diagonal."""
        span = np.s_[:, : len(self._sigma)]
        np.subtract(aim[span], E[span], out=out)
        out *= self._sigma
        out += F
        out -= Y
        out *= self._damping

    def _update_block(self, rows: slice, decay: float) -> tuple[float, float]:
        span = np.s_[:, : len(self._sigma)]
        WS, E, V, Z, F, Y = (X[rows] for X in (self.WS, self.E, self._V, self.Z, self._F, self._Y))
        misfit = WS + V
        self._solve_z(misfit, E, F, Y, out=Z)
        z_plus_y = self._z_plus_y[rows]
        misfit[span] -= np.multiply(Z, self._sigma, out=z_plus_y)
        if self._options.squared_misfit:
            np.multiply(misfit, self.mu / (self.mu + self._alpha), out=E)
            self.e_norms[rows] = row_norms(E)
        else:
            self.e_norms[rows] = shrink_rows(misfit, self._alpha / self.mu, out=E)
        misfit -= E
        fit_residual = _largest(np.subtract(misfit, V, out=V))
        np.multiply(misfit, decay, out=V)
        Y += np.subtract(Z, F, out=z_plus_y)
        split_residual = _largest(z_plus_y)
        Y *= decay
        np.add(Z, Y, out=z_plus_y)
        return fit_residual, split_residual

    def misfit_cost(self) -> float:
        norms = self.e_norms.astype(float, copy=False)
        return self._alpha * float(norms @ norms / 2 if self._options.squared_misfit else norms.sum())


class JointState:
    """The beta term. Shrinking each source alone would make it a constant, as W keeps singular values.

    Nearly all of the joined rows' singular values stay above the threshold, so a shrinkage takes a full
    decomposition. What it takes off, the term's gradient, barely changes once W has made its large turn.
    Unless ``exact``, that gradient is then held, which leaves J equal to the joined rows.
    """

    def __init__(self, states: Sequence[SourceState], options: Options) -> None:
        self._states, self._beta = states, options.beta
        ends = np.cumsum([0, *(len(state.WS) for state in states)]).tolist()
        self._parts = list(map(slice, ends, ends[1:]))
        first = states[0].WS
        self._joined, self._J, self._U = (_zeros(ends[-1], first.shape[1], first.dtype) for _ in range(3))
        self._exact = options.exact(first.dtype) or first.shape[1] <= FEW_FEATURES
        self._shrink = SingularValueShrinker(exact=True)
        self._shrunk_at: list[float] | None = None
        """How far each source had travelled at the last shrinkage."""
        self.nu, self.cost, self.residual = PAPER_MU, 0.0, np.inf
        if not options.paper_start:
            J = self._join(self._J)
            largest = leading_eigenpairs(gram(J if len(J) > J.shape[1] else J.T), 1, lambda: None)[0][0]
            self.nu = options.mu / float(largest)

    def pull(self, state: SourceState) -> np.ndarray:
        rows = self._parts[self._states.index(state)]
        return self._J[rows] - self._U[rows]

    def update(self, rho: float) -> None:
        growth = min(rho, _LARGEST_MU / self.nu)
        if self._holds():
            self._join(self._J)
            self.cost, self.residual = self.nu * float(np.vdot(self._U, self._J)), 0.0
        else:
            joined = self._join(self._joined)
            values = self._shrink(joined + self._U, self._beta / self.nu, out=self._J)
            joined -= self._J
            self._U += joined
            self.cost, self.residual = self._beta * float(values.sum()), _largest(joined)
            self._shrunk_at = [state.W.travelled for state in self._states]
        self._U /= growth
        self.nu *= growth

    def _holds(self) -> bool:
        if self._exact or self._shrunk_at is None:
            return False
        pairs = zip(self._states, self._shrunk_at, strict=True)
        return all(state.W.travelled - then < _HELD for state, then in pairs)

    def _join(self, out: np.ndarray) -> np.ndarray:
        return np.concatenate([state.WS for state in self._states], out=out)

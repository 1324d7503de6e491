"""What a solve leaves behind, so that its result at a nearby alpha can be previewed.

The result depends on the solver's path, so going on from the last solution would lead elsewhere. Instead the
first iterations are done again, with W put where it was. Its moves, and all that followed those iterations,
grow in proportion to alpha.
"""

from collections.abc import Callable

import numpy as np

from .alm_state import Options, SourceState
from .reduction import ReducedSource

REPLAYED = 12
NEARBY = (1 / 3, 1.5)
"""The factors on alpha for which a preview is nearer to the new result than the old result is."""


class Trail:
    """Of one source."""

    def __init__(self, source: ReducedSource, sigma: np.ndarray, alpha: float, options: Options) -> None:
        self._source, self._sigma, self._options, self.alpha = source, sigma, options, alpha
        self._steps: list[tuple[np.ndarray, np.ndarray | None]] = []
        self._reached = self._rest = np.zeros(0)

    def record(self, state: SourceState) -> None:
        if len(self._steps) < REPLAYED:
            self._steps.append((state.WS.copy(), state.shrink.guess))
            self._reached = state.WS - state.E

    def finish(self, kept: np.ndarray) -> None:
        self._rest, self._reached = kept - self._reached, np.zeros(0)

    def replay(self, alpha: float, pause: Callable[[], object]) -> tuple[np.ndarray, np.ndarray]:
        """Nearly the ``W S`` and ``W S - E`` of a solve with ``alpha``."""
        state = SourceState(self._source, self._sigma, alpha, self._options)
        factor = alpha / self.alpha
        unmoved = (1 - factor) * self._steps[0][0]
        for rows, guess in self._steps:
            pause()
            state.shrink.follow(guess)
            state.update_f()
            np.multiply(rows, factor, out=state.WS)
            state.WS += unmoved
            state.update_rest(self._options.rho)
        return state.WS, state.WS - state.E + factor * self._rest

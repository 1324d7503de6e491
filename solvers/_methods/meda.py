"""Manifold embedded distribution alignment (Wang, Feng, Chen, Yu, Huang and Yu, ACM Multimedia 2018).

On GFK's features it minimises, over kernel machines f,
    |f - Y|^2 on the labelled rows + eta |f|^2 + lambda f'Mf + rho f'Lf,
where M measures the gaps between means and L is the Laplacian of the graph of neighbours.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from .._core import UNLABELLED, Progress, Update, counted, one_hot
from .._models import AngularKernel, Kernel, neighbour_graph, rbf_gamma, rbf_kernel, unit_rows
from .._numerics import Affine, Geodesic, RidgeSystem, principal, spread_rows
from .base import Method
from .jda import ROUNDS, Relabelling, known_codes, nearest_codes
from .parameters import Number
from .problem import Problem
from .record import Fit
from .size_limit import check_rows
from .tca import mean_contrasts

_MOST_ROWS = 12_000
_NEIGHBOURS = 10
_NARROW = 20
"""With fewer features a row's length says too much to be thrown away."""
_CENTRES_A_FEATURE = 25
"""The kernel is smooth, so f needs far fewer centres than there are rows."""


class MEDA(Method):
    """On GFK's features, learn a classifier that matches the domains' classes and follows their neighbours.

    It brings its own classifier, a kernel machine, and ignores the one that is chosen.
    """

    fails_when = (
        "It fails when the class shares differ, and confirms its errors when most first guesses are wrong."
    )
    _own_classifier = "MEDA's kernel machine"
    parameters = (
        Number(
            "n_components",
            "Directions kept (d)",
            "The dimension of GFK's subspaces, at most.",
            1,
            100,
            least=1,
            integer=True,
        ),
        Number(
            "matching",
            "Matching (λ)",
            "The price of a gap between the domains' means.",
            0.1,
            1000,
            least=0,
            log=True,
        ),
        Number(
            "smoothing",
            "Smoothing (ρ)",
            "The price of labelling neighbours differently.",
            0.01,
            100,
            least=0,
            log=True,
        ),
        Number("ridge", "Caution (η)", "The price of a rough classifier.", 1e-3, 10, log=True, advanced=True),
        ROUNDS,
    )

    def __init__(
        self,
        n_components: int = 20,
        matching: float = 10.0,
        smoothing: float = 1.0,
        ridge: float = 0.1,
        rounds: int = 10,
    ) -> None:
        self.n_components = n_components
        self.matching = matching
        self.smoothing = smoothing
        self.ridge = ridge
        self.rounds = rounds

    def needs_classes(self) -> str:
        return "it matches class means"

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        check_rows("MEDA", problem, _MOST_ROWS)
        known, flow = known_codes("MEDA", problem), self._flow(problem, progress)
        rows = np.concatenate([flow(X) for X in (*problem.sources, problem.target)], dtype=float)
        from_target = np.arange(len(rows)) >= len(rows) - len(problem.target)
        first = nearest_codes(rows, known, from_target, progress)
        if rows.shape[1] >= _NARROW:
            kind, rows, gamma = AngularKernel, unit_rows(rows), 0.5
        else:
            kind, gamma = Kernel, rbf_gamma(rows)
        centres = rows[spread_rows(rows, _CENTRES_A_FEATURE * min(rows.shape[1], 100))]
        progress(Update("Comparing rows"))
        # Nystrom's features: their inner products are the kernel, so f is linear in them.
        root = np.linalg.inv(
            np.linalg.cholesky(rbf_kernel(centres, centres, gamma) + 1e-8 * np.eye(len(centres)))
        ).T
        features = rbf_kernel(rows, centres, gamma) @ root
        classes = np.unique(known[known != UNLABELLED])

        def fit(weights: np.ndarray) -> Fit:
            model = kind(classes, centres, root @ weights, np.zeros(len(classes)), gamma)
            return Fit.shared(problem, flow, _trainer=lambda *_: model)

        weights, rounds = self._rounds(
            rows, features, gamma, classes, known, first, from_target, fit, progress
        )
        return replace(fit(weights), summary=f"{counted(rounds, 'round')} with its own kernel classifier")

    def _flow(self, problem: Problem, progress: Progress) -> Affine:
        most = min(self.n_components, problem.target.shape[1] // 2)
        if not most:
            return Affine()
        source, target = (
            principal(parts, most, progress).basis for parts in (problem.sources, [problem.target])
        )
        d = min(source.shape[1], target.shape[1])
        return Affine(Geodesic.between(source[:, :d], target[:, :d]).kernel_factor()) if d else Affine()

    def _rounds(
        self,
        rows: np.ndarray,
        features: np.ndarray,
        gamma: float,
        classes: np.ndarray,
        known: np.ndarray,
        codes: np.ndarray,
        from_target: np.ndarray,
        fit: Callable[[np.ndarray], Fit],
        progress: Progress,
    ) -> tuple[np.ndarray, int]:
        """The features' weights. Only M changes between rounds, and it has low rank (Woodbury's identity)."""
        labelled, single = known != UNLABELLED, rows.astype(np.float32)
        graph = neighbour_graph(rbf_kernel(single, single, gamma), _NEIGHBOURS)
        charged = labelled[:, None] * features + self.smoothing * (features - graph @ features)
        system = RidgeSystem(features.T @ charged, self.ridge, lambda: progress(Update("Comparing rows")))
        labels = one_hot(known, classes)
        weights = unmatched = system.solve(features.T @ labels)
        number = 0
        for number in range(1, self.rounds + 1):
            balance = _class_balance(rows, codes, from_target)
            contrasts = mean_contrasts(from_target, codes)
            contrasts *= np.sqrt([1 - balance, *[balance] * (contrasts.shape[1] - 1)])
            gaps = (
                features.T
                @ contrasts
                * np.sqrt(self.matching / (np.linalg.norm(contrasts.T @ contrasts) or 1))
            )
            solved = system.solve(gaps)
            weights = unmatched - solved @ np.linalg.solve(
                np.eye(gaps.shape[1]) + gaps.T @ solved, gaps.T @ unmatched
            )
            scores = features @ weights
            last, codes = codes, np.where(from_target & ~labelled, classes[scores.argmax(1)], known)
            terms = {
                "misfit of the labels": float(np.sum((scores - labels)[labelled] ** 2)),
                "gaps between means": float(np.sum((gaps.T @ weights) ** 2)),
                "neighbours that differ": self.smoothing * float(np.vdot(scores, scores - graph @ scores)),
                "roughness": self.ridge * float(np.sum(weights**2)),
            }
            changed = 100 * float(np.mean((codes != last)[from_target]))
            statistics = {"changed": changed, "class balance (μ)": balance}
            step = Relabelling(
                number, sum(terms.values()), terms=terms, statistics=statistics, fit=partial(fit, weights)
            )
            progress(Update("Iterating", number, self.rounds, step))
            if not changed:
                break
        return weights, number

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        rows = min(source_rows + target_rows, _MOST_ROWS)
        return super()._memory(source_rows, target_rows, width) + 24 * rows**2


def _class_balance(rows: np.ndarray, codes: np.ndarray, from_target: np.ndarray) -> float:
    """The paper's mu: the classes' A-distances, as a part of those and the domains' together."""
    shared = np.setdiff1d(np.intersect1d(codes[from_target], codes[~from_target]), UNLABELLED)
    within = sum(_a_distance(rows[codes == code], from_target[codes == code]) for code in shared)
    total = within + _a_distance(rows, from_target)
    return within / total if total else 0.5


def _a_distance(rows: np.ndarray, from_target: np.ndarray) -> float:
    """``2 (1 - 2 error)`` of a linear discriminant between the two sides, each counting equally."""
    source, target = rows[~from_target].mean(0), rows[from_target].mean(0)
    centred = rows - (source + target) / 2
    scatter = centred.T @ centred
    scatter[np.diag_indices_from(scatter)] += 0.1 * scatter.diagonal().mean() or 1.0
    guessed = centred @ np.linalg.solve(scatter, target - source) > 0
    return max(0.0, 2 * float(guessed[from_target].mean() - guessed[~from_target].mean()))

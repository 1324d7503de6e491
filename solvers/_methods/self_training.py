"""Self-training on the features of the geodesic flow kernel."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from .._core import UNLABELLED, Curves, Progress, Series, Update, one_hot
from .._models import (
    AngularKernel,
    Kernel,
    KernelView,
    Learner,
    Model,
    in_working_precision,
    rbf_gamma,
    rbf_kernel,
    self_train,
    unit_rows,
)
from .._numerics import Damping, Geodesic, RidgeSystem, principal, spread_rows
from .base import Method
from .diagnostics import Diagnostic, Page
from .parameters import Choice, Number
from .problem import Problem
from .record import Fit, Fitted

_MOST_ROWS = 3000
"""Of the labelled rows, and of the target's: the work grows with the cube of this."""
_ANCHORS = 300
"""Labelled rows in the final classifier, which serve where no target row is near."""
_NARROW = 20
"""With fewer features a row's length says too much to be thrown away."""


def _matching_gains(problem: Problem) -> np.ndarray:
    """A tenth of the mean variance is added to each side, so that a rare word is not blown up."""
    source = np.average([X.var(0) for X in problem.sources], 0, [len(X) for X in problem.sources])
    floor = 0.1 * float(source.mean()) or 1.0
    return np.sqrt((source + floor) / (problem.target.var(0) + floor))


class SelfTraining(Method):
    """Label the target on GFK's features, then refine each row's label from the other rows' labels.

    It brings its own classifier, kernel ridge regression, and ignores the one that is chosen.
    """

    fails_when = "It fails when a class is rare or the class shares differ, and then confirms its errors."
    _own_classifier = "Kernel ridge"
    parameters = (
        Number(
            "n_components",
            "Directions kept (d)",
            "The dimension of GFK's subspaces, at most.",
            2,
            128,
            least=1,
            integer=True,
        ),
        Choice(
            "centre",
            "Centre the target on",
            "Its own mean removes more of the shift, but assumes class shares like the sources'. "
            "Matched also gives its columns the sources' spread.",
            ("own", "sources", "matched"),
        ),
        Number(
            "balance",
            "Balance",
            "How hard the target's class shares are pulled to the sources': 0 not at all, 1 or more exactly.",
            0,
            1,
            least=0,
        ),
        Number("rounds", "Rounds", "With 0, labels only spread to neighbours.", 0, 50, least=0, integer=True),
    )

    def __init__(
        self,
        n_components: int = 48,
        centre: Literal["own", "sources", "matched"] = "own",
        balance: float = 0.6,
        rounds: int = 12,
    ) -> None:
        self.n_components = n_components
        self.centre = centre
        self.balance = balance
        self.rounds = rounds

    def needs_classes(self) -> str:
        return "it trains on the classes that it is surest of"

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        gains = _matching_gains(problem) if self.centre == "matched" else None
        if gains is not None:
            problem = replace(problem, target=problem.target * gains.astype(problem.target.dtype))
        dampings, flow = self._geometry(problem, progress)
        self._history: list[np.ndarray] = []
        if any((codes != UNLABELLED).any() for codes in problem.source_codes):
            self._label_target(problem, dampings, flow, progress)
        columns = np.eye(problem.target.shape[1]) if flow is None else flow
        *source_maps, target_map = (damping.then(columns) for damping in dampings)
        if gains is not None and target_map.matrix is not None:
            target_map = replace(target_map, matrix=gains[:, None] * target_map.matrix)
        notes = []
        if max(len(problem.labelled_rows()[1]), len(problem.target)) > _MOST_ROWS:
            notes.append(f"Self-training learns from {_MOST_ROWS:,} rows a side, and labels them all.")
        if self.rounds and len(self._history) == 1:
            notes.append("The target has too few rows to a class for them to learn from each other.")
        return Fit(
            source_maps,
            target_map,
            notes=notes,
            summary=f"{max(len(self._history) - 1, 0)} rounds with its own kernel classifier",
            diagnostics=list(self._rounds()),
            _trainer=self._train,
        )

    def _geometry(self, problem: Problem, progress: Progress) -> tuple[list[Damping], np.ndarray | None]:
        """Each domain's damping, and GFK's factor L. That is None where it would reduce nothing."""
        source, target = (
            principal(parts, self.n_components, progress) for parts in (problem.sources, [problem.target])
        )
        dampings = [Damping.of(source)] * (len(problem.sources) + 1)
        if self.centre != "sources":
            dampings = [replace(dampings[0], mean=X.mean(0, dtype=np.float64)) for X in problem.sources]
            dampings.append(Damping.of(target))
        d = min(source.basis.shape[1], target.basis.shape[1])
        if not d or problem.target.shape[1] <= 2 * self.n_components:
            return dampings, None
        return dampings, Geodesic.between(source.basis[:, :d], target.basis[:, :d]).kernel_factor()

    def _label_target(
        self, problem: Problem, dampings: Sequence[Damping], flow: np.ndarray | None, progress: Progress
    ) -> None:
        *sources, target = (
            damping(X) for damping, X in zip(dampings, [*problem.sources, problem.target], strict=True)
        )
        rows, codes = replace(problem, sources=sources, target=target).labelled_rows()
        self._classes, sizes = np.unique(codes, return_counts=True)
        self._angular = target.shape[1] >= _NARROW
        shares = sizes / sizes.sum()
        kept, self._fitted_rows = spread_rows(rows, _MOST_ROWS, codes), spread_rows(target, _MOST_ROWS)
        rows, target = rows[kept].astype(float), target[self._fitted_rows].astype(float)
        labels = one_hot(codes[kept], self._classes) - shares

        def view(rows: np.ndarray, target: np.ndarray) -> KernelView:
            rows, target, gamma = self._for_kernel(rows, target)
            return KernelView(rows, labels, target, gamma, lambda: progress(Update("Comparing rows")))

        def percent_right(view: KernelView) -> float:
            predicted = (view.left_out_scores() + shares).argmax(1)
            return 100 * float(np.mean(self._classes[predicted] == codes[kept]))

        views = {(whole := view(rows, target)): 1.0}
        if flow is not None:
            # What tells classes apart can lie outside the leading directions, as it does in text. So GFK's
            # weight halves for each point of accuracy that it loses on the labelled rows.
            reduced = view(rows @ flow, target @ flow)
            views[reduced] = 3 / 2 ** max(0, percent_right(whole) - percent_right(reduced))
        known = problem.target_codes[self._fitted_rows]
        known = np.where(known == UNLABELLED, UNLABELLED, np.searchsorted(self._classes, known))
        self._history = self_train(views, shares, known, min(self.balance, 1), self.rounds, progress)

    def _for_kernel(self, rows: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        if self._angular:
            return unit_rows(rows), unit_rows(target), 1.0
        return rows, target, rbf_gamma(rows)

    def _train(self, fitted: Fitted, classifier: Learner, progress: Progress) -> Model:
        """A kernel machine that repeats the scores of self-training, and extends them to unseen rows."""
        adapted = fitted.adapted
        rows, codes = adapted.labelled_rows()
        kept = spread_rows(rows, _ANCHORS, codes)
        anchors, target, gamma = self._for_kernel(
            rows[kept].astype(float), adapted.target[self._fitted_rows].astype(float)
        )
        scores = self._history[-1] - self._history[-1].mean(1, keepdims=True)
        labels = one_hot(codes[kept], self._classes) - 1 / len(self._classes)
        wanted = np.vstack([scores, labels * np.ptp(scores, axis=1).mean()])
        ridge = np.repeat([0.01, 1.0], [len(target), len(anchors)])
        rows = in_working_precision(np.vstack([target, anchors]))
        system = RidgeSystem(
            rbf_kernel(rows, rows, gamma), ridge, lambda: progress(Update("Training the classifier"))
        )
        bias = scores.mean(0)
        kind = AngularKernel if self._angular else Kernel
        return kind(self._classes, rows, system.solve(wanted - bias), bias, gamma)

    def _rounds(self) -> Iterable[Diagnostic]:
        if len(self._history) < 2:
            return
        pairs = itertools.pairwise(scores.argmax(1) for scores in self._history)
        changed = np.array([100 * np.mean(old != new) for old, new in pairs])
        line = Series("changed", np.arange(1, len(changed) + 1), changed, "line+points")
        yield Page(
            "Rounds",
            (
                Curves(
                    "Labels that changed",
                    "round",
                    "% of target rows",
                    (line,),
                    caption="The labels have settled once this is near zero.",
                ),
            ),
        )

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        side = min(max(source_rows, target_rows), _MOST_ROWS)
        copies = 16 * (source_rows + target_rows) * width
        return super()._memory(source_rows, target_rows, width) + copies + 64 * side**2

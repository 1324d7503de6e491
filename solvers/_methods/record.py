"""What a fit returns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import numpy as np

from .._core import UNLABELLED, Curves, Progress, ShiftlensError
from .._models import Learner, Model
from .._numerics import Affine, without_residue
from .decision import Decision
from .diagnostics import Diagnostic, Page
from .iterations import Iteration, Snapshot, convergence_pages
from .problem import Problem

RowMap = Callable[[np.ndarray], np.ndarray]
Trainer = Callable[["Fitted", Learner, Progress], Model]


@dataclass(frozen=True, eq=False)
class Fit:
    """All that a method found.

    Parameters
    ----------
    source_maps : list of callables
        For each source, the map from its rows, seen or unseen, to adapted rows.
    target_map : callable
        The same for the target. A run can be saved as a model if this is an `Affine`.
    adapted_sources : list of arrays, optional
        The adapted training rows, where they are not just the maps' images.
    source_weights : list of arrays, optional
        For each source, how much each row counts in training. A labelled target row counts as the mean one.
    notes, warnings : list of str
        Sentences for the user. A warning says that the result should not be trusted as it stands.
    summary : str
        How the fit went, in a few words.
    chosen : dict
        What the parameters left on "auto" came to, by name.
    diagnostics : list of Curves or OutlierScores
        Views of the fit. A function that takes ``progress`` and yields them is called only if someone looks.

    Examples
    --------
    >>> Fit([Affine()], Affine(), source_weights=[np.array([0.5, 1.5])], summary="reweighted").summary
    'reweighted'
    """

    source_maps: Sequence[RowMap]
    target_map: RowMap
    _: KW_ONLY
    adapted_sources: Sequence[np.ndarray] | None = None
    source_weights: Sequence[np.ndarray] | None = None
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    summary: str = ""
    chosen: Mapping[str, Any] = field(default_factory=dict)
    diagnostics: Sequence[Diagnostic] | Callable[[Progress], Iterable[Diagnostic]] = ()
    _target_weight: float | None = None
    """What a labelled target row counts beside ``source_weights``, if not their mean."""
    _trainer: Trainer | None = None
    """For a built-in method that trains otherwise than the chosen classifier on all labelled rows."""
    _preview: Callable[[Any, Progress], Sequence[np.ndarray] | None] | None = None
    """Nearly the adapted sources that the same method would give with other parameters, if it can tell."""
    _decision: Decision | None = None
    """What Recommend arrived at."""
    _carried_out: Mapping[str, Any] = field(default_factory=dict)
    """The parameters with which it ran the decision's method."""
    _reads_outputs: bool = False
    """Whether its model takes the outputs of the user's own after the features."""
    _takes_shares: bool = False
    """Whether its model has the told class mix in it already."""
    _is_kept: bool = False
    """It ended at an iteration that the user named."""

    @classmethod
    def shared(cls, problem: Problem, mapping: RowMap, **more: Any) -> "Fit":
        """One map for every domain."""
        return cls([mapping] * len(problem.sources), mapping, **more)


@dataclass(frozen=True, eq=False)
class Fitted:
    """A Fit put to work: the adapted rows, the classifier of them, and all there is to see."""

    fit: Fit
    adapted: Problem
    history: Sequence[Iteration]

    @classmethod
    def of(cls, fit: Fit, problem: Problem, history: Sequence[Iteration]) -> "Fitted":
        """A plug-in's mistakes are named here, and not by whatever would trip over them later."""
        if len(fit.source_maps) != len(problem.sources):
            raise ShiftlensError(
                f"The method gave {len(fit.source_maps)} maps for {len(problem.sources)} sources."
            )
        sources = fit.adapted_sources
        if sources is None:
            sources = [mapping(X) for mapping, X in zip(fit.source_maps, problem.sources, strict=True)]
        parts = [np.asarray(X) for X in (*sources, fit.target_map(problem.target))]
        wanted = [(len(X), parts[-1].shape[-1]) for X in (*problem.sources, problem.target)]
        if (found := [X.shape for X in parts]) != wanted:
            raise ShiftlensError(f"The method's adapted rows have the shapes {found}, and not {wanted}.")
        parts = [X if X.dtype.kind == "f" else X.astype(float) for X in parts]
        if not all(np.isfinite(X.sum(dtype=np.float64)) for X in parts):
            raise ShiftlensError("The method's adapted rows are not all finite numbers.")
        fitted = cls(fit, replace(problem, sources=parts[:-1], target=parts[-1]), history)
        fitted.weights()
        return fitted

    def preview(self, method: Any, progress: Progress) -> "Fitted | None":
        """Roughly what ``method`` would make of the same problem, in a part of the time."""
        sources = self.fit._preview and self.fit._preview(method, progress)
        return None if sources is None else replace(self, adapted=replace(self.adapted, sources=sources))

    def weights(self) -> np.ndarray | None:
        """For each labelled row, the sources' and then the target's."""
        given, problem = self.fit.source_weights, self.adapted
        if given is None:
            return None
        if [np.shape(own) for own in given] != [(len(X),) for X in problem.sources]:
            raise ShiftlensError("The method must give a weight for each row of each source.")
        own = np.concatenate(given, dtype=float)[np.concatenate(problem.source_codes) != UNLABELLED]
        if len(own) and not (np.isfinite(own).all() and own.min() >= 0 and own.max() > 0):
            raise ShiftlensError("The method's weights must be finite, none negative and not all zero.")
        known = np.count_nonzero(problem.target_codes != UNLABELLED)
        return np.concatenate(
            [own / (self.fit._target_weight or own.mean()) if len(own) else own, np.ones(known)]
        )

    def train(self, classifier: Learner, progress: Progress) -> Model:
        """The classifier of adapted target rows."""
        if self.fit._trainer is not None:
            return self.fit._trainer(self, classifier, progress)
        rows, labels = self.adapted.labelled_rows()
        if self.history and self.adapted.target_values is not None:  # a regressor would fit the tolerance
            rows = without_residue(rows, self.adapted.target)
        return classifier.train(rows, labels, progress, self.weights())

    def model_inputs(self) -> np.ndarray:
        return self.adapted._with_outputs() if self.fit._reads_outputs else self.adapted.target

    def diagnostics(self, progress: Progress) -> list[Diagnostic]:
        own = self.fit.diagnostics
        found = [*convergence_pages(self.history), *(own(progress) if callable(own) else own)]
        return [Page(each.title, (each,)) if isinstance(each, Curves) else each for each in found]


def snapshot_of(step: Iteration, problem: Problem, *, whole: bool = False) -> Snapshot | None:
    """It must be taken while the step is being reported. None if the method tells nothing of its rows."""
    if step._snapshot is not None:
        return step._snapshot(whole)
    if step.fit is not None:
        fit = step.fit()
        return Snapshot(lambda: fit, sum(X.nbytes for X in fit.adapted_sources or ()))
    if (given := sources_of(step, problem)) is None:
        return None
    sources = [X.copy() for X in given]  # the method may go on to write into its own
    moved = Fit.shared(problem, Affine(), adapted_sources=sources)
    return Snapshot(lambda: moved, sum(X.nbytes for X in sources))


def sources_of(step: Iteration, problem: Problem) -> list[np.ndarray] | None:
    if step.sources is None:
        return None
    sources = [np.asarray(X) for X in (step.sources() if callable(step.sources) else step.sources)]
    if [X.shape for X in sources] != [X.shape for X in problem.sources]:
        raise ShiftlensError("An Iteration's sources must have the shapes of the problem's.")
    return sources

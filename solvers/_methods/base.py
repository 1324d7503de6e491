"""What every method shares: checking its input, fitting, and mapping rows."""

import numbers
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from .._core import (
    UNLABELLED,
    Domain,
    Enough,
    Fixable,
    Progress,
    Remedy,
    ShiftlensError,
    ShiftlensWarning,
    Update,
    as_domain,
    as_sources,
    floats,
    in_order_of,
    silent,
)
from .._models import Learner
from .._numerics import reusing
from .diagnostics import Workings
from .estimator import Estimator
from .iterations import Iteration
from .parameters import Parameter
from .problem import Problem
from .record import Fit, Fitted, RowMap, snapshot_of

Reporter = Callable[[Update | Iteration], object]


class Method(Estimator, ABC):
    """The base of every adaptation method. A subclass writes `adapt`, and gets the rest.

    As in scikit-learn, ``__init__`` only stores its arguments, and each has a default. The first line of a
    subclass's docstring tells users what it does.

    Attributes
    ----------
    title : str
        Its name in the window. The class's name serves without one.
    fails_when : str
        A sentence on when not to use it.
    parameters : tuple of Number or Choice
        The arguments of ``__init__`` that forms and flags offer.
    notes_ : list of str
        After a fit: what it has to say.
    n_features_in_ : int

    Examples
    --------
    >>> class Recentre(Method):
    ...     "Move each source's mean onto the target's."
    ...
    ...     def adapt(self, problem, progress):
    ...         gaps = [problem.target.mean(0) - rows.mean(0) for rows in problem.sources]
    ...         return Fit([Affine(offset=gap) for gap in gaps], Affine())
    >>> Recentre().fit_transform([np.zeros((1, 2))], np.ones((1, 2)))[0]
    [array([[1., 1.]])]
    """

    title: ClassVar[str] = ""
    fails_when: ClassVar[str] = ""
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    _own_classifier: ClassVar[str] = ""
    """The name of a classifier that it trains in place of the chosen one."""
    _estimates_target: ClassVar[bool] = True
    """Whether it learns the shape of the target from its rows, and so needs a good many."""
    _uses_unsampled_rows: ClassVar[bool] = False
    """When a source is sampled: whether the other rows are still passed, without their labels."""
    _chooses: ClassVar[bool] = False
    """Whether it also wants the sources, the preprocessing and the baseline's model chosen for it."""
    _feature_names: Sequence[str] | None = None
    _watched = False
    """Whether its fit is to report from within its iterations, and keep what previews need."""

    @abstractmethod
    def adapt(self, problem: Problem, progress: Reporter) -> Fit:
        """Do the method's work. Call ``progress`` with an `Iteration` after each step, if it has steps."""

    def needs_target_labels(self) -> bool:
        return False

    def needs_classes(self) -> str:
        """Why it cannot serve regression, as a clause such as "it matches class means"; or "" if it can."""
        return ""

    def needs_numbers(self) -> str:
        """The same for classification."""
        return ""

    def fit(self, sources: Any, target: Any, progress: Progress | None = None) -> Self:
        """Fit on one or several sources and a target, each a Domain or a matrix with samples as rows.

        ``progress`` is called with each step's update, and cancels the fit by raising.
        """
        self._fit_record(self._problem(sources, target), progress or silent)
        return self

    def fit_transform(
        self, sources: Any, target: Any, progress: Progress | None = None
    ) -> tuple[list[np.ndarray], np.ndarray]:
        """Fit, and return the adapted rows: one array for each source, and the target's."""
        problem = self._problem(sources, target)
        adapted = fit_method(self, problem, progress or silent).adapted
        pairs = zip([*adapted.sources, adapted.target], [*problem.sources, problem.target], strict=True)
        *adapted_sources, adapted_target = (new.copy() if new is old else new for new, old in pairs)
        return adapted_sources, adapted_target

    def transform(self, X: Any, domain: int | str | Domain = "target") -> np.ndarray:
        """Adapt unseen rows of ``domain``: "target", "source" (the only one), a source index or a name."""
        self._check_fitted("_maps")
        given = in_order_of(self._feature_names, as_domain(X, "X"))
        if given.X.shape[1] != self.n_features_in_:
            raise ShiftlensError(f"The fit had {self.n_features_in_} features, and X has {given.X.shape[1]}.")
        rows = floats(given)
        mapped = self._map_of(domain.name if isinstance(domain, Domain) else domain)(rows)
        return mapped.copy() if mapped is rows else mapped

    def _problem(self, sources: Any, target: Any) -> Problem:
        given = [*as_sources(sources), as_domain(target, "target")]
        self._feature_names = given[0].feature_names
        *sources, target = (in_order_of(self._feature_names, domain) for domain in given)
        return Problem.of(sources, target)

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        """Roughly the bytes that a fit needs beyond its input."""
        return 8 * (6 * min(width, source_rows + target_rows) ** 2 + 400 * (source_rows + target_rows))

    def _stand_in(self, classifier: Learner) -> Learner:
        """What it trains when ``classifier`` is chosen."""
        return classifier

    def _workings(self, sources: int) -> Workings | None:
        """Its formulas, for that many sources."""
        return None

    def _fit_record(
        self, problem: Problem, progress: Progress, stop_after: int = 0
    ) -> tuple[Fit, list[Iteration]]:
        for parameter in self.parameters:
            parameter.check(getattr(self, parameter.name))
        if self.needs_target_labels() and (problem.target_codes == UNLABELLED).all():
            raise Fixable(
                f"This method trains on some labelled target rows, and has none of {problem.target_name}.",
                Remedy("Use 3 target labels a class", "target_per_class", 3)
                if problem.target_values is None
                else Remedy("Use 10 target labels", "target_per_class", 10),
            )
        vars(self).pop("_maps", None)  # a fit that is cancelled must not leave the last one half standing
        history: list[Iteration] = []

        stopped: list[Iteration] = []

        def report(step: Update | Iteration) -> None:
            update = step if isinstance(step, Update) else Update("Iterating", step.number, 0, step)
            done = update.detail
            if not isinstance(done, Iteration) or done._update:
                progress(update)
                return
            history.append(done._bare())
            progress(update)
            if 0 < stop_after <= done.number:
                stopped.append(done)
                raise Enough

        progress(Update("Fitting"))
        with reusing():
            try:
                fit = self.adapt(problem, report)
            except Enough:
                if not stopped:
                    raise
                fit = _as_it_stands(stopped[-1], problem)
        if not isinstance(fit, Fit):
            raise ShiftlensError(f"{type(self).__name__}.adapt must return a Fit, not {type(fit).__name__}.")
        if stopped:
            fit = replace(fit, summary=f"kept at iteration {stopped[-1].number}", _is_kept=True)
        self._maps = [*fit.source_maps, fit.target_map]
        self._names = (*problem.source_names, problem.target_name)
        self.n_features_in_, self.notes_ = problem.target.shape[1], list(fit.notes)
        for text in fit.warnings:
            warnings.warn(text, ShiftlensWarning, stacklevel=3)
        return fit, history

    def _map_of(self, domain: int | str) -> RowMap:
        maps = self._maps
        if domain == "target":
            return maps[-1]
        if domain == "source" and all(mapping is maps[0] for mapping in maps[:-1]):
            return maps[0]
        if isinstance(domain, numbers.Integral) and 0 <= int(domain) < len(maps) - 1:
            return maps[int(domain)]
        if self._names.count(str(domain)) == 1:
            return maps[self._names.index(str(domain))]
        raise ShiftlensError(
            f'domain must be "target", a source\'s index from 0 to {len(maps) - 2}, or one of the names '
            f"{', '.join(self._names)}; not {domain!r}."
        )


def _as_it_stands(step: Iteration, problem: Problem) -> Fit:
    if (snapshot := snapshot_of(step, problem)) is None:
        raise Fixable(
            "An iteration of this method cannot be kept, as it reports neither its sources nor its fit.",
            Remedy("Run it to the end", "stop_after", 0),
        )
    return snapshot.fit()


def fit_method(
    method: Method, problem: Problem, progress: Progress, *, watched: bool = False, stop_after: int = 0
) -> Fitted:
    method._watched = watched
    fit, history = method._fit_record(problem, progress, stop_after)
    return Fitted.of(fit, problem, history)


@dataclass(frozen=True)
class Needs:
    """What the pipeline must know of a method before it runs."""

    own_classifier: str
    uses_unsampled_rows: bool
    estimates_target: bool
    chooses: bool
    memory: Callable[[int, int, int], int]
    """Bytes, from the sources' rows, the target's rows and the width."""
    stand_in: Callable[[Learner], Learner]
    workings: Callable[[int], Workings | None]

    @classmethod
    def of(cls, method: Method) -> "Needs":
        return cls(
            method._own_classifier,
            method._uses_unsampled_rows,
            method._estimates_target,
            method._chooses,
            method._memory,
            method._stand_in,
            method._workings,
        )

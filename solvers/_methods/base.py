"""What every method shares: checking its input, fitting, and mapping rows."""

import numbers
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .._classifiers import Classifier, Model
from .._core import (
    UNLABELLED,
    Classes,
    Domain,
    Progress,
    ShiftlensError,
    ShiftlensWarning,
    Update,
    as_domain,
    as_sources,
    check_widths,
    floats,
    silent,
)
from .._numerics import Affine, reusing
from .diagnostics import Diagnostic
from .parameters import Parameter


class NeedsTargetLabels(ShiftlensError):
    pass


@dataclass(frozen=True, eq=False)
class Problem:
    """All that a fit may see: dense rows, which it must not write to, and class codes (or UNLABELLED)."""

    sources: Sequence[np.ndarray]
    source_codes: Sequence[np.ndarray]
    target: np.ndarray
    target_codes: np.ndarray
    source_names: Sequence[str]
    target_name: str

    @classmethod
    def of(cls, sources: Sequence[Domain], target: Domain) -> "Problem":
        domains = [*sources, target]
        check_widths(domains)
        classes = Classes.of(domain.y for domain in domains)
        rows = [floats(domain) for domain in domains]
        codes = [classes.encode(domain.y, domain.X.shape[0]) for domain in domains]
        return cls(rows[:-1], codes[:-1], rows[-1], codes[-1], [s.name for s in sources], target.name)

    def labelled_sources(self) -> tuple[np.ndarray, np.ndarray]:
        return _labelled(self.sources, self.source_codes)

    def labelled_target(self) -> tuple[np.ndarray, np.ndarray]:
        return _labelled([self.target], [self.target_codes])

    def labelled_rows(self) -> tuple[np.ndarray, np.ndarray]:
        """The sources' and the target's together."""
        return _labelled([*self.sources, self.target], [*self.source_codes, self.target_codes])


def _labelled(parts: Sequence[np.ndarray], codes: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    masks = [part_codes != UNLABELLED for part_codes in codes]
    kept = [X if mask.all() else X[mask] for X, mask in zip(parts, masks, strict=True) if mask.any()]
    rows = kept[0] if len(kept) == 1 else np.concatenate(kept or [parts[0][:0]])
    return rows, np.concatenate(codes)[np.concatenate(masks)]


@dataclass(frozen=True, eq=False)
class Adaptation:
    """The outcome of a fit: a map of unseen rows for each source and for the target."""

    source_maps: Sequence[Callable[[np.ndarray], np.ndarray]]
    target_map: Affine
    fitted_sources: Sequence[np.ndarray] | None = None
    """The adapted training rows, where they are not just the maps' images."""

    @classmethod
    def shared(cls, problem: Problem, mapping: Affine) -> "Adaptation":
        return cls([mapping] * len(problem.sources), mapping)


class Method(BaseEstimator, ABC):
    """A subclass declares ``_parameters`` and writes ``_fit``. Its docstring's first line is its tooltip."""

    _parameters: ClassVar[tuple[Parameter, ...]] = ()
    _own_classifier: ClassVar[str] = ""
    """The name of a classifier that it trains in place of the chosen one."""
    _uses_unsampled_rows: ClassVar[bool] = False
    """When a source is sampled: whether the other rows are still passed, without their labels."""

    def fit(self, sources: Any, target: Any, progress: Progress | None = None) -> Self:
        """Fit on one or several sources and a target, each a Domain or a matrix with samples as rows.

        ``progress`` is called with each step's Update, and cancels the fit by raising.
        """
        self._fit_problem(self._problem(sources, target), progress or silent)
        return self

    def fit_transform(
        self, sources: Any, target: Any, progress: Progress | None = None
    ) -> tuple[list[np.ndarray], np.ndarray]:
        """Fit, and return the adapted rows: one array for each source, and the target's."""
        problem = self._problem(sources, target)
        adapted = self._adapt(problem, progress or silent)
        pairs = zip([*adapted.sources, adapted.target], [*problem.sources, problem.target], strict=True)
        *adapted_sources, adapted_target = (new.copy() if new is old else new for new, old in pairs)
        return adapted_sources, adapted_target

    def transform(self, X: Any, domain: int | str | Domain = "target") -> np.ndarray:
        """Adapt unseen rows of ``domain``: "target", "source" (the only one), a source index or a name."""
        check_is_fitted(self, "_maps")
        given = as_domain(X, "X")
        if given.X.shape[1] != self.n_features_in_:
            raise ShiftlensError(f"The fit had {self.n_features_in_} features, and X has {given.X.shape[1]}.")
        rows = floats(given)
        mapped = self._map_of(domain.name if isinstance(domain, Domain) else domain)(rows)
        return mapped.copy() if mapped is rows else mapped

    @abstractmethod
    def _fit(self, problem: Problem, progress: Progress) -> Adaptation: ...

    def _needs_target_labels(self) -> bool:
        return False

    def _train(self, adapted: Problem, classifier: Classifier, progress: Progress) -> Model:
        """The classifier of adapted target rows."""
        return classifier.train(*adapted.labelled_rows(), progress)

    def _explain(self, problem: Problem, progress: Progress) -> Iterable[Diagnostic]:
        """Views of the fit on ``problem``. They are asked for only when someone will look."""
        return ()

    def _summary(self) -> str:
        """How the fit went, in a few words."""
        return ""

    def _chosen(self) -> dict[str, Any]:
        """What the parameters left on "auto" came to, by name."""
        return {}

    def _memory(self, source_rows: int, target_rows: int, width: int) -> int:
        """Roughly the bytes that a fit needs beyond its input."""
        return 8 * (6 * min(width, source_rows + target_rows) ** 2 + 400 * (source_rows + target_rows))

    def _warn(self, text: str) -> None:
        self._warnings.append(text)
        warnings.warn(text, ShiftlensWarning, stacklevel=2)

    def _check_parameters(self) -> None:
        for parameter in self._parameters:
            parameter.check(getattr(self, parameter.name))

    def _problem(self, sources: Any, target: Any) -> Problem:
        return Problem.of(as_sources(sources), as_domain(target, "target"))

    def _fit_problem(self, problem: Problem, progress: Progress) -> Adaptation:
        self._check_parameters()
        if self._needs_target_labels() and (problem.target_codes == UNLABELLED).all():
            raise NeedsTargetLabels(
                f"This method trains on some labelled target rows, and has none of {problem.target_name}. "
                "Allow it a few labels a class (--target-per-class), or choose another method."
            )
        vars(self).pop("_maps", None)  # a fit that is cancelled must not leave the last one half standing
        self._notes: list[str] = []
        self._warnings: list[str] = []
        progress(Update("Fitting"))
        with reusing():
            adaptation = self._fit(problem, progress)
        self._maps = replace(adaptation, fitted_sources=None)
        self._names = (*problem.source_names, problem.target_name)
        self.n_features_in_ = problem.target.shape[1]
        return adaptation

    def _adapt(self, problem: Problem, progress: Progress) -> Problem:
        """Fit, and return the problem with its rows adapted."""
        adaptation = self._fit_problem(problem, progress)
        sources = adaptation.fitted_sources or [
            mapping(X) for mapping, X in zip(adaptation.source_maps, problem.sources, strict=True)
        ]
        return replace(problem, sources=sources, target=adaptation.target_map(problem.target))

    def _map_of(self, domain: int | str) -> Callable[[np.ndarray], np.ndarray]:
        maps = [*self._maps.source_maps, self._maps.target_map]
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

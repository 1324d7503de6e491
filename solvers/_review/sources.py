"""Which sources to learn from: the advice, with ROD and the domain classifier beside it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import Domain, Progress, ShiftlensError, Update, quietly
from .._measures import Shift, measure_shift
from .._methods import Problem
from .._pipeline import Result, SourceAdvice, advise_sources, aligned_domains, as_loaded, rank_domains
from .finding import Finding


@dataclass(frozen=True, eq=False)
class SourceReport:
    names: Sequence[str]
    shifts: Sequence[Shift | None]
    rods: Sequence[float | None]
    """None where a domain is too small or too narrow for a subspace."""
    distances: Sequence[float]
    suggested: int
    pooling: str

    @classmethod
    def of(cls, advice: SourceAdvice, problem: Problem, progress: Progress) -> "SourceReport":
        """``problem`` holds the raw rows of every source."""
        count = len(problem.sources)
        shifts = tuple(
            measure_shift(X, problem.target, quietly(progress, Update("Comparing sources", done, count)))
            for done, X in enumerate(problem.sources)
        )
        names = (*problem.source_names, problem.target_name)
        domains = [Domain(name, X) for name, X in zip(names, [*problem.sources, problem.target], strict=True)]
        try:
            rods = rank_domains(domains, "auto", "auto", progress)[0].values[-1, :-1].tolist()
        except ShiftlensError:
            rods = [None] * count
        return cls(
            names[:-1], shifts, rods, advice.distances[:-1].tolist(), advice.suggested, advice.in_words()
        )

    def verdict(self) -> str:
        found = f"By its nearest rows the closest source is {self.names[self.suggested]}"
        if None in self.rods:
            return f"{found}."
        by_rod = int(np.argmin(np.array(self.rods)))
        return (
            f"{found}, and ROD agrees."
            if by_rod == self.suggested
            else f"{found}; by ROD, {self.names[by_rod]}."
        )


@Finding
def source_report(result: Result, progress: Progress) -> SourceReport | None:
    """None with one source."""
    given = result.given
    if len(given.sources) == 1:
        return None
    loaded = as_loaded(given, progress)
    advice = advise_sources(
        aligned_domains(given, progress)[0], [len(given.sources)], progress, given.settings.task
    )
    return SourceReport.of(advice[0], loaded.problem, progress)

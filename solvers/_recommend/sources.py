"""Which sources to learn from: ROD beside the domain classifier, and whether to pool."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import UNLABELLED, Domain, Progress, ShiftlensError, Update, listed, quietly
from .._measures import RodMatrix, Shift, measure_shift
from .._methods import Problem
from .._pipeline import rank_domains

_FARTHER = 2.0
_ROWS_A_CLASS = 10


@dataclass(frozen=True, eq=False)
class SourceReport:
    names: tuple[str, ...]
    shifts: tuple[Shift | None, ...]
    rod: RodMatrix | None
    """With the target last. None where a domain is too small or too narrow for a subspace."""
    used: tuple[int, ...]

    def rod_of(self, source: int) -> float | None:
        return None if self.rod is None else float(self.rod.values[-1, source])

    def closest_by_rod(self) -> tuple[int, ...]:
        """The closest source, then any that is too close to call."""
        return () if self.rod is None else self.rod.rivals[-1]

    def closest_by_auc(self) -> tuple[int, ...]:
        measured = {index: shift for index, shift in enumerate(self.shifts) if shift is not None}
        order = sorted(measured, key=lambda index: (round(measured[index].auc, 3), measured[index].mmd))
        return tuple(index for index in order if _tied(measured[index], measured[order[0]]))

    def verdict(self) -> str:
        by_rod, by_auc = self.closest_by_rod(), self.closest_by_auc()
        sentences = [
            f"By {measure} the closest source is {self.names[found[0]]}"
            + (f", too close to call against {self._listed(found[1:])}." if found[1:] else ".")
            for measure, found in (("ROD", by_rod), ("the domain classifier", by_auc))
            if found
        ]
        if by_rod and by_auc:
            agree, overlap = by_rod[0] == by_auc[0], set(by_rod) & set(by_auc)
            relation = "agree" if agree else "differ only within a near tie" if overlap else "disagree"
            sentences.append(f"The two {relation}.")
        return " ".join(sentences) or "The domains are too small to rank the sources."

    def pooling(self) -> str:
        left_out = [index for index in range(len(self.names)) if index not in self.used]
        if not left_out:
            return "Pooling all sources should be best: none is both much closer and large enough alone."
        return (
            f"Pooling all sources should be worse than using {self._listed(self.used)}. "
            f"Unlabelled, or over twice as far as the closest by MMD²: {self._listed(left_out)}."
        )

    def _listed(self, indices: Sequence[int]) -> str:
        return listed(self.names[index] for index in indices)


def _tied(shift: Shift, best: Shift) -> bool:
    return shift.auc - best.auc <= max(0.005, 2 * float(np.hypot(shift.auc_error, best.auc_error)))


def compare_sources(problem: Problem, progress: Progress) -> SourceReport:
    count = len(problem.sources)
    shifts = tuple(
        measure_shift(X, problem.target, quietly(progress, Update("Comparing sources", done, count)))
        for done, X in enumerate(problem.sources)
    )
    names = (*problem.source_names, problem.target_name)
    domains = [Domain(name, X) for name, X in zip(names, [*problem.sources, problem.target], strict=True)]
    try:
        rod, _ = rank_domains(domains, "auto", "auto", progress)
    except ShiftlensError:
        rod = None
    return SourceReport(names[:-1], shifts, rod, worth_pooling(shifts, problem.source_codes))


def worth_pooling(shifts: Sequence[Shift | None], codes: Sequence[np.ndarray]) -> tuple[int, ...]:
    """The labelled sources, less those much farther than the closest, so long as every class keeps rows."""
    labels = {index: own[own != UNLABELLED] for index, own in enumerate(codes) if (own != UNLABELLED).any()}
    measured = {index: shift for index in labels if (shift := shifts[index]) is not None}
    kept = [index for index in labels if index not in measured]
    everything = np.bincount(np.concatenate(list(labels.values())))
    order = sorted(measured, key=lambda index: measured[index].mmd)
    for index in order:
        shift, closest = measured[index], measured[order[0]]
        farther = shift.size != "none" and shift.mmd > _FARTHER * closest.mmd and shift.auc >= closest.auc
        have = sum(np.bincount(labels[source], minlength=len(everything)) for source in kept)
        enough = np.all(have >= np.minimum(everything, 3)) and np.sum(have) >= _ROWS_A_CLASS * np.sum(
            everything > 0
        )
        if index == order[0] or not (farther and enough):
            kept.append(index)
    return tuple(sorted(kept))

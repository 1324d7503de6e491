"""What a fit may see."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import UNLABELLED, Classes, Domain, check_widths, floats


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows that a method adapts. They are dense and preprocessed, and it must not write to them.

    Attributes
    ----------
    sources : list of arrays of (rows, features)
    source_codes : list of arrays of (rows,)
        Each row's class as a number from 0, or -1 where it has no label that training may use.
    target : array of (rows, features)
    target_codes : array of (rows,)
        Test labels are never among them.
    source_names : list of str
    target_name : str

    Examples
    --------
    >>> def mean_gaps(problem: Problem):
    ...     return [problem.target.mean(0) - rows.mean(0) for rows in problem.sources]
    """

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

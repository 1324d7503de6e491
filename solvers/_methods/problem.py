"""What a fit may see."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from .._core import UNLABELLED, Classes, Domain, check_widths, floats, one_hot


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
    source_values, target_values : arrays like the codes, or None
        In regression, the labels that training may use, with NaN elsewhere. Their rows have the code 0.
    source_ids, target_ids : lists of str like the codes, or None
        The rows' names, for a domain that has them.
    seed : int
        The run's, for whatever the method draws at random.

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
    _: KW_ONLY
    source_values: Sequence[np.ndarray] | None = None
    target_values: np.ndarray | None = None
    source_ids: Sequence[Sequence[str] | None] = ()
    target_ids: Sequence[str] | None = None
    seed: int = 0
    _wide: bool | None = None
    """Whether the data had many features of one kind, before any PCA."""
    _shares: np.ndarray | None = None
    """The target's class mix as the user tells it, by class code, with NaN where they do not."""
    _outputs: np.ndarray | None = None
    """The user's own model on the target: a probability for each class of the sources, or a number."""

    @classmethod
    def of(cls, sources: Sequence[Domain], target: Domain) -> "Problem":
        domains = [*sources, target]
        check_widths(domains)
        classes = Classes.of(domain.y for domain in domains)
        rows = [floats(domain) for domain in domains]
        codes = [classes.encode(domain.y, domain.X.shape[0]) for domain in domains]
        return cls(
            rows[:-1],
            codes[:-1],
            rows[-1],
            codes[-1],
            [s.name for s in sources],
            target.name,
            source_ids=[s.row_names for s in sources],
            target_ids=target.row_names,
        )

    def _with_outputs(self) -> np.ndarray:
        """The target as a model that builds on the user's own reads it."""
        return self.target if self._outputs is None else np.hstack([self.target, self._outputs])

    def labelled_sources(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows with their codes, or in regression with their values."""
        return self._labelled(slice(-1))

    def labelled_target(self) -> tuple[np.ndarray, np.ndarray]:
        return self._labelled(slice(-1, None))

    def labelled_rows(self) -> tuple[np.ndarray, np.ndarray]:
        """The sources' and the target's together."""
        return self._labelled(slice(None))

    def _labelled(self, domains: slice) -> tuple[np.ndarray, np.ndarray]:
        parts, labels = (
            [*self.sources, self.target][domains],
            [*self.source_codes, self.target_codes][domains],
        )
        masks = [codes != UNLABELLED for codes in labels]
        if self.source_values is not None and self.target_values is not None:
            labels = [*self.source_values, self.target_values][domains]
        kept = [X if mask.all() else X[mask] for X, mask in zip(parts, masks, strict=True) if mask.any()]
        rows = kept[0] if len(kept) == 1 else np.concatenate(kept or [parts[0][:0]])
        return rows, np.concatenate(labels)[np.concatenate(masks)]


def responses(labels: np.ndarray) -> np.ndarray:
    """What PLS explains: a column for each class, or the one column of numbers."""
    return labels[:, None] if labels.dtype.kind == "f" else one_hot(labels, np.unique(labels))

"""A source as the web would give it: some rows show none of the task's classes, under wrong labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._core import Domain, take_rows
from .._methods import OutlierScores


@dataclass(frozen=True, eq=False)
class Pollution:
    """The rows of one trial, as indices into the whole domains. Lists hold an entry for each source."""

    shown: Sequence[np.ndarray]
    """The rows whose features make up the source,"""
    labelled_as: Sequence[np.ndarray]
    """and those whose labels they bear. Where the two differ, a row is polluted."""
    target: np.ndarray

    def applied(self, sources: Sequence[Domain], target: Domain) -> tuple[tuple[Domain, ...], Domain]:
        drawn = zip(sources, self.shown, self.labelled_as, strict=True)
        polluted = (replace(take_rows(source, rows), y=source.y[labels]) for source, rows, labels in drawn)
        return tuple(polluted), take_rows(target, self.target)

    @property
    def is_polluted(self) -> np.ndarray:
        return np.concatenate(self.shown) != np.concatenate(self.labelled_as)

    def found_by(self, outliers: OutlierScores) -> dict[str, float]:
        """Shares of the polluted rows: among as many of the highest scores, and over the threshold."""
        polluted, scores = self.is_polluted, np.concatenate(outliers.scores)
        flagged = np.concatenate([s > t for s, t in zip(outliers.scores, outliers.thresholds, strict=True)])
        shares = {"clean_flagged": float(flagged[~polluted].mean())}
        if count := int(polluted.sum()):
            cut = np.sort(scores)[-count]
            # Rows that tie at the cut, as when E is 0 throughout, are found as often as chance has it.
            above, tied = scores > cut, scores == cut
            found = polluted[above].sum() + (count - above.sum()) * polluted[tied].mean()
            shares |= {"found": float(found / count), "flagged": float(flagged[polluted].mean())}
        return shares

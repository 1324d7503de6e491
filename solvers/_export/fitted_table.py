"""What a model remembers of the tables that it was fitted on, to treat a new file as they were treated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from .._core import Domain, Header, Indicator, Sureness, storable

_MOST_ROWS_FOR_MEDIANS = 2000


@storable("table")
@dataclass(frozen=True, eq=False)
class FittedTable:
    indicators: Sequence[Indicator] = ()
    missing: str = "error"
    """The reading option with which its gaps were dropped or filled."""
    medians: np.ndarray | None = None
    """Of the target, for filling gaps: a new file may be too short to have any of its own."""
    label: str = ""
    label_number: int = 0
    label_place: int = 0
    others: Sequence[str] = ()
    """Columns that it had no use for, and which are therefore no labels."""
    missing_marks: Sequence[str] = ()

    @classmethod
    def of(cls, aligned: Sequence[Domain]) -> "FittedTable":
        """``aligned`` ends with the target."""
        headers = [domain.provenance.header for domain in aligned if domain.provenance.header]
        labelled = next((header for header in headers if header.label), Header())
        missing = next((header.missing for header in headers[::-1] if header.missing != "error"), "error")
        marks = tuple(dict.fromkeys(mark for header in headers for mark in header.missing_marks))
        target = aligned[-1]
        place = (labelled.label, labelled.label_number, labelled.label_place)
        return cls(target.provenance.indicators, missing, _medians(target), *place, labelled.others, marks)

    def described(self, stand_in: Domain) -> Domain:
        """``stand_in`` with the label column and the categories. Its rows hold each class and category."""
        rows = stand_in.X.shape[0]
        values: dict[str, list[Any]] = {}
        for indicator in self.indicators:
            values.setdefault(indicator.column, []).append(indicator.value)
        return replace(
            stand_in,
            provenance=replace(
                stand_in.provenance,
                categorical={
                    name: np.resize(np.array(cells, object), rows) for name, cells in values.items()
                },
                indicators=tuple(self.indicators),
                label_cells=stand_in.y,
                header=Header(
                    self.label,
                    self.label_number,
                    self.label_place,
                    Sureness.CHOSEN,
                    tuple(self.others),
                    missing_marks=tuple(self.missing_marks),
                ),
            ),
        )

    def filled(self, domain: Domain) -> Domain:
        """``domain``, once it has the model's columns, with the model's medians in its gaps."""
        if domain.provenance.gaps is None or self.medians is None or sparse.issparse(domain.X):
            return domain
        X = domain.X.copy()
        rows, columns = domain.provenance.gaps.nonzero()
        X[rows, columns] = self.medians[columns]
        return replace(domain, X=X)


def _medians(target: Domain) -> np.ndarray | None:
    if sparse.issparse(target.X):
        return None
    medians = np.median(target.X[:: target.X.shape[0] // _MOST_ROWS_FOR_MEDIANS + 1].astype(float), axis=0)
    if (
        target.provenance.gaps is not None
    ):  # exactly what reading put there, so that the same rows are predicted alike
        rows, columns = target.provenance.gaps.nonzero()
        medians[columns] = target.X[rows, columns]
    return np.nan_to_num(medians)

"""What a model remembers of the tables that it was fitted on, to treat a new file as they were treated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from .._core import Domain, Header, Indicator, Sureness, folded, recorded_column, storable, take_rows
from .._measures import FEWEST_ROWS, column_name
from .._pipeline import without_indicators

_MOST_ROWS_FOR_MEDIANS = 2000
_MOST_SUMMARISED_ROWS, _MOST_SUMMARISED_COLUMNS = 20_000, 500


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
        # The medians of a few rows would give them away.
        is_tiny = target.X.shape[0] < FEWEST_ROWS and target.provenance.gaps is None
        medians = _medians(aligned[0] if is_tiny else target)
        place = (labelled.label, labelled.label_number, labelled.label_place)
        return cls(target.provenance.indicators, missing, medians, *place, labelled.others, marks)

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


def recorded_columns(aligned: Domain, rows: np.ndarray) -> dict[str, np.ndarray]:
    """Some rows' features with their gaps, and their categories. None where single columns say little."""
    width = aligned.X.shape[1] - len(aligned.provenance.indicators)
    if aligned.provenance.encoding is not None or width > _MOST_SUMMARISED_COLUMNS:
        return {}
    sample = take_rows(aligned, rows[:: len(rows) // _MOST_SUMMARISED_ROWS + 1])
    numbers = {column_name(aligned.feature_names, at): recorded_column(sample, at) for at in range(width)}
    return {**numbers, **sample.provenance.categorical}


def with_empty_columns(domain: Domain, stand_in: Domain) -> Domain:
    """With the model's columns that reading set aside for being empty, as gaps."""
    known, width = domain.provenance, stand_in.X.shape[1] - len(stand_in.provenance.indicators)
    empty = set(map(folded, known.header.empty)) if known.header else set()
    empty -= set(map(folded, [*(domain.feature_names or ()), *known.categorical]))
    numbers = [name for name in (stand_in.feature_names or ())[:width] if folded(name) in empty]
    texts = {
        name: np.full(domain.X.shape[0], None)
        for name in stand_in.provenance.categorical
        if folded(name) in empty
    }
    if not (numbers or texts) or domain.feature_names is None or sparse.issparse(domain.X):
        return domain
    domain = without_indicators(domain)
    known, blank = domain.provenance, np.ones((domain.X.shape[0], len(numbers)), bool)
    gaps = known.gaps
    if numbers:
        gaps = sparse.csr_array(domain.X.shape, dtype=bool) if gaps is None else gaps
        gaps = sparse.hstack([gaps, sparse.csr_array(blank)], "csr")
    return replace(
        domain,
        X=np.hstack([domain.X, np.zeros(blank.shape)]),
        feature_names=(*(domain.feature_names or ()), *numbers),
        provenance=replace(known, gaps=gaps, categorical={**known.categorical, **texts}),
    )

"""Text columns as features: a column of 0 and 1 for each category, the same in every domain."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from .._core import (
    MOST_CATEGORIES,
    Domain,
    Indicator,
    ShiftlensError,
    folded,
    indicator_values,
    indicators_for,
    listed,
    respell,
    spellings,
    take_columns,
)


def without_indicators(domain: Domain) -> Domain:
    if not domain.provenance.indicators:
        return domain
    numeric = np.arange(domain.X.shape[1] - len(domain.provenance.indicators))
    return take_columns(replace(domain, provenance=replace(domain.provenance, indicators=())), numeric)


def with_indicators(domains: Sequence[Domain], fitted: Sequence[Indicator], notes: list[str]) -> list[Domain]:
    """``fitted`` are those of a model, which is then the first domain; otherwise all domains decide them."""
    columns = _shared_columns(domains, notes)
    if fitted:
        indicators = tuple(indicator for indicator in fitted if indicator.column in columns)
        _note_unseen(domains, columns, indicators, notes)
    else:
        indicators = _fit(columns, notes)
    if not indicators and not domains[0].X.shape[1]:
        raise ShiftlensError(f"{listed(domain.name for domain in domains)} have no feature in common.")
    if not indicators:
        return list(domains)
    return [
        _extended(domain, {name: cells[index] for name, cells in columns.items()}, indicators)
        for index, domain in enumerate(domains)
    ]


def _shared_columns(domains: Sequence[Domain], notes: list[str]) -> dict[str, list[np.ndarray]]:
    """By the first domain's name for it, each column's cells in each domain, in one spelling."""
    own = [
        {folded(name): cells for name, cells in domain.provenance.categorical.items()} for domain in domains
    ]
    shared = set(own[0]).intersection(*own[1:])
    for domain in domains:
        if extra := [name for name in domain.provenance.categorical if folded(name) not in shared]:
            notes.append(
                f"Text columns left out of {domain.name}, as not every domain has them: {listed(extra)}."
            )
    columns = {}
    for name in domains[0].provenance.categorical:
        if folded(name) in shared:
            cells = [by_name[folded(name)] for by_name in own]
            columns[name] = list(map(respell, cells, spellings(cells)))
    return columns


def _fit(columns: dict[str, list[np.ndarray]], notes: list[str]) -> tuple[Indicator, ...]:
    indicators = []
    for name, cells in columns.items():
        counts = [Counter(part.tolist()) for part in cells]
        total = sum(counts, Counter())
        if all(len(count) == 1 for count in counts):
            if len(total) > 1:
                notes.append(
                    f"{name} is constant within each domain, so it only names them, and is left out."
                )
            continue
        own = indicators_for(name, total)
        if len(own) == MOST_CATEGORIES < len(total):
            notes.append(f"Of the {len(total):,} categories of {name}, the commonest {len(own)} are used.")
        indicators += own
    return tuple(indicators)


def _note_unseen(
    domains: Sequence[Domain],
    columns: dict[str, list[np.ndarray]],
    known: Sequence[Indicator],
    notes: list[str],
) -> None:
    for name, (_, *others) in columns.items():
        seen = {None, *(indicator.value for indicator in known if indicator.column == name)}
        if unseen := sorted({value for cells in others for value in cells.tolist()} - seen):
            notes.append(
                f"Categories of {name} that are new to {domains[0].name} count as blank: {listed(unseen)}."
            )


def _extended(domain: Domain, columns: dict[str, np.ndarray], indicators: tuple[Indicator, ...]) -> Domain:
    X, names, gaps = domain.X, domain.feature_names, domain.provenance.gaps
    marks = indicator_values(columns, indicators).astype(X.dtype)
    return replace(
        domain,
        X=sparse.hstack([X, sparse.csr_array(marks)], "csr") if sparse.issparse(X) else np.hstack([X, marks]),
        feature_names=None if names is None else (*names, *map(str, indicators)),
        provenance=replace(
            domain.provenance,
            gaps=None
            if gaps is None
            else sparse.hstack([gaps, sparse.csr_array(marks.shape, dtype=bool)], "csr"),
            categorical=columns,
            indicators=indicators,
        ),
    )

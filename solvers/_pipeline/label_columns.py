"""Giving domains that were read apart the same label column."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from .._core import (
    Correction,
    Domain,
    Header,
    Sureness,
    corrections,
    folded,
    label_place,
    recorded_column,
    take_columns,
)
from .categories import without_indicators


def with_same_label_column(domains: Sequence[Domain], notes: list[str], task: str = "auto") -> list[Domain]:
    agreed = list(domains)
    for index, correction in corrections(domains, task).items():
        domain = domains[index]
        if sparse.issparse(domain.X):
            continue
        mistaken = domain.provenance.header.label if domain.provenance.header else ""
        domain = _with_label_given_back(domain) if mistaken else domain
        taken = _with_label_taken(domain, correction) if correction.has_labels else None
        if taken and correction.lacking:
            header = replace(
                domain.provenance.header or Header(), label=correction.lacking, sureness=Sureness.CHOSEN
            )
            taken = replace(taken, provenance=replace(taken.provenance, header=header, label_cells=taken.y))
        agreed[index] = taken or domain
        if taken or mistaken:
            notes.append(replace(correction, has_labels=taken is not None).note(domain.name, mistaken))
    return agreed


def _with_label_given_back(domain: Domain) -> Domain:
    header, cells, y = domain.provenance.header or Header(), domain.provenance.label_cells, domain.y
    # Labels that a caller has put in place of the column's own are the caller's.
    is_as_read = cells is not None and y is not None and bool(np.all((y == cells) | (cells != cells)))
    bare = replace(
        domain,
        y=None if is_as_read else y,
        provenance=replace(domain.provenance, header=replace(header, label=""), label_cells=None),
    )
    if cells is None:
        return bare
    if cells.dtype == object:
        return replace(
            bare,
            provenance=replace(
                bare.provenance, categorical={**domain.provenance.categorical, header.label: cells}
            ),
        )
    place, blank = header.label_place, np.isnan(cells)
    values = np.where(blank, 0 if blank.all() else np.nanmedian(cells), cells)
    names = domain.feature_names
    gaps = (
        np.zeros(domain.X.shape, bool) if domain.provenance.gaps is None else domain.provenance.gaps.toarray()
    )
    gaps = np.insert(gaps, place, blank, axis=1)
    return replace(
        bare,
        X=np.insert(domain.X.astype(np.result_type(domain.X, np.float32), copy=False), place, values, axis=1),
        feature_names=None if names is None else (*names[:place], header.label, *names[place:]),
        provenance=replace(bare.provenance, gaps=sparse.csr_array(gaps) if gaps.any() else None),
    )


def _with_label_taken(domain: Domain, correction: Correction) -> Domain | None:
    """None if reading left that column out."""
    for name, cells in domain.provenance.categorical.items():
        if folded(name) == folded(correction.header.label):
            rest = {other: column for other, column in domain.provenance.categorical.items() if other != name}
            return replace(domain, y=cells, provenance=replace(domain.provenance, categorical=rest))
    if correction.lacking:
        place = list(map(folded, domain.feature_names or ())).index(folded(correction.lacking))
    else:
        place = label_place(domain, correction.model)
    return None if place is None or domain.X.shape[1] == 1 else _with_feature_as_label(domain, place)


def with_named_quantity(domains: Sequence[Domain]) -> tuple[Sequence[Domain], list[str]]:
    """For regression, where no domain has labels: a "y" or "target" of fractions is no class, so it was read
    as a feature. So was a column of numbers that only the target lacks."""
    names = [
        [] if domain.feature_names is None else list(map(folded, domain.feature_names)) for domain in domains
    ]
    found = [name for name in ("target", "y") if name in names[0] and not (name == "y" and "x" in names[0])]
    if (
        not found
        or len(names[0]) == 1
        or any(d.y is not None or sparse.issparse(d.X) or d.provenance.encoding for d in domains)
    ):
        notes: list[str] = []
        if not any(own.lacking for own in corrections(domains, "regression").values()):
            return domains, notes
        return with_same_label_column(list(map(without_indicators, domains)), notes, "regression"), notes
    taken = [
        _with_feature_as_label(domain, own.index(found[0])) if found[0] in own else domain
        for domain, own in zip(domains, names, strict=True)
    ]
    return taken, [f"The column {found[0]} is taken as the number to predict."]


def _with_feature_as_label(domain: Domain, place: int) -> Domain:
    y = recorded_column(domain, place)  # a label is never imputed
    y = y.astype(int) if np.all(y == np.rint(y)) else y
    return replace(take_columns(domain, np.delete(np.arange(domain.X.shape[1]), place)), y=y)

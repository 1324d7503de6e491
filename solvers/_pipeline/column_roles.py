"""Giving a column the same role in domains that were read apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from .._core import Domain, Header, folded, listed, recorded_column, take_columns


def with_same_roles(domains: Sequence[Domain], notes: list[str]) -> list[Domain]:
    """Codes that happen to be all digits in one file are categories, and a model's outputs are so in all."""
    categories = {folded(name) for domain in domains for name in domain.provenance.categorical}
    outputs = {folded(name) for domain in domains for name in domain.provenance.outputs}
    if not categories and not outputs:
        return list(domains)
    return [_with_roles(domain, categories, outputs, notes) for domain in domains]


def _with_roles(domain: Domain, categories: set[str], outputs: set[str], notes: list[str]) -> Domain:
    known = domain.provenance
    if known.header is None or known.encoding or sparse.issparse(domain.X):
        return domain
    places = {name: at for at, name in enumerate(domain.feature_names or ())}
    numbers = {
        name: recorded_column(domain, at)
        for name, at in places.items()
        if folded(name) in categories | outputs
    }
    given = {
        name: cells for name, cells in (numbers | dict(known.categorical)).items() if folded(name) in outputs
    }
    coded = {
        name: np.array([None if np.isnan(code) else f"{code:.0f}" for code in cells.tolist()], object)
        for name, cells in numbers.items()
        if name not in given and not np.any(cells % 1 > 0)
    }
    categorical = {name: cells for name, cells in known.categorical.items() if name not in given} | coded
    kept = [
        at for at, name in enumerate(domain.feature_names or ()) if name not in given and name not in coded
    ]
    if not (given or coded) or not (kept or categorical):
        return domain
    if coded:
        notes.append(f"Taken as categories in {domain.name}, as in the other domains: {listed(coded)}.")
    header: Header = replace(known.header, others=(*known.header.others, *given))
    known = replace(known, categorical=categorical, outputs={**known.outputs, **given}, header=header)
    return take_columns(replace(domain, provenance=known), np.array(kept, int))

"""Giving several domains the same columns and categories, and the same spelling of each class."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np
from scipy import sparse

from .._core import (
    Domain,
    Indicator,
    Progress,
    ShiftlensError,
    check_widths,
    folded,
    is_read_as_before,
    listed,
    respell,
    silent,
    spellings,
    suspected_marks,
    take_columns,
)
from .._encoders import in_one_space
from .categories import with_indicators, without_indicators
from .column_roles import with_same_roles
from .label_columns import with_same_label_column
from .spectra import on_one_axis


def align(
    domains: Sequence[Domain], progress: Progress = silent, *, fitted: Sequence[Indicator] = ()
) -> tuple[list[Domain], list[str]]:
    """The domains with matching columns, and notes on what changed. An unchanged domain is not copied.

    ``fitted`` are the categories of a model, for which the first domain then stands in.
    """
    notes: list[str] = []
    aligned = with_same_label_column(in_one_space(list(map(without_indicators, domains)), progress), notes)
    is_as_before = is_read_as_before(aligned)
    aligned = aligned if is_as_before else with_same_roles(aligned, notes)
    named = [index for index, domain in enumerate(aligned) if domain.feature_names is not None]
    if len({tuple(_names(aligned[index])) for index in named}) > 1:
        group = [aligned[index] for index in named]
        if all(map(_is_indexed, group)):
            matched = _pad(group, notes)
        else:
            matched = _match(group if is_as_before else on_one_axis(group, notes), notes)
        for index, domain in zip(named, matched, strict=True):
            aligned[index] = domain
    if 0 < len(named) < len(aligned):
        nameless = listed(domain.name for domain in aligned if domain.feature_names is None)
        notes.append(f"The columns of {nameless} have no names, so they are matched by position.")
    widths = {domain.X.shape[1] for domain in aligned}
    try:
        check_widths(aligned)
    except ShiftlensError as error:
        if max(widths) - min(widths) > 1:
            raise
        raise ShiftlensError(f"{error} Check whether a label or id column was read as a feature.") from None
    aligned = _respelled(with_indicators(aligned, fitted, notes), notes)
    for mark in suspected_marks(aligned):
        if mark.domain is not aligned[0]:
            notes.append(f"{mark.sentence} If so, read it with the option unlabelled set to {mark.text}.")
    return aligned, notes


def _names(domain: Domain) -> Sequence[str]:
    return () if domain.feature_names is None else domain.feature_names


def _is_indexed(domain: Domain) -> bool:
    """Whether columns are a run of indices into a sparse vocabulary, where a column left out is all zero."""
    names = _names(domain)
    last = {"0": len(names) - 1, "1": len(names)}.get(names[0] if len(names) else "")
    return last is not None and sparse.issparse(domain.X) and names[-1] == str(last)


def _pad(domains: list[Domain], notes: list[str]) -> list[Domain]:
    first = min(int(_names(domain)[0]) for domain in domains)
    last = max(int(_names(domain)[-1]) for domain in domains)
    names = tuple(map(str, range(first, last + 1)))
    padded = []
    for domain in domains:
        X = domain.X
        if X.shape[1] != len(names):
            notes.append(f"{domain.name} never uses {len(names) - X.shape[1]:,} of the features; they are 0.")
            shift = int(_names(domain)[0]) - first
            wide = sparse.csr_array((X.data, X.indices + shift, X.indptr), shape=(X.shape[0], len(names)))
            domain = replace(domain, X=wide, feature_names=names)
        padded.append(domain)
    return padded


def _keys(domains: list[Domain]) -> list[list[tuple[str, int]]]:
    """Each column's name, and how many before it share that name."""
    # Where one file has both "a" and "A", case means something.
    exact = any(len(set(map(folded, _names(d)))) < len(set(_names(d))) for d in domains)
    keys = []
    for domain in domains:
        seen = defaultdict(count)
        names = [name if exact else folded(name) for name in _names(domain)]
        keys.append([(name, next(seen[name])) for name in names])
    return keys


def _match(domains: list[Domain], notes: list[str]) -> list[Domain]:
    keys = _keys(domains)
    everywhere = set(keys[0]).intersection(*keys[1:])
    if not everywhere:
        if len(set(map(len, keys))) > 1:
            has = "; ".join(f"{domain.name} has {listed(_names(domain), 3)}" for domain in domains)
            raise ShiftlensError(f"The domains differ in their number of features and share no name: {has}.")
        notes.append("The domains share no column name, so their columns are matched by position.")
        return domains
    shared = [key for key in keys[0] if key in everywhere]
    matched = []
    for domain, own in zip(domains, keys, strict=True):
        if own != shared:
            position = {key: index for index, key in enumerate(own)}
            columns = np.array([position[key] for key in shared])
            names = _names(domain)
            extra = [name for name, key in zip(names, own, strict=True) if key not in everywhere]
            if extra:
                notes += _left_out(domain, extra, domains)
            if (np.diff(columns) < 0).any():
                notes.append(f"The columns of {domain.name} were put in the order of {domains[0].name}.")
            domain = take_columns(domain, columns)
        matched.append(domain)
    return matched


def _left_out(domain: Domain, columns: list[str], domains: list[Domain]) -> list[str]:
    headers = [own.provenance.header for own in domains if own.provenance.header]
    aside = {folded(name) for header in headers for name in header.others}
    why = {False: "as not every domain has them", True: "as they are no features in another domain"}
    return [
        f"Left out of {domain.name}, {reason}: {listed(names)}."
        for is_aside, reason in why.items()
        if (names := [name for name in columns if (folded(name) in aside) == is_aside])
    ]


def _respelled(domains: list[Domain], notes: list[str]) -> list[Domain]:
    changes = spellings(
        [np.empty(0) if domain.y is None else domain.y for domain in domains],
        [domain.provenance.header.spelled if domain.provenance.header else {} for domain in domains],
    )
    if pairs := dict.fromkeys(f"{a!r} is {b!r}" for own in changes for a, b in own.items()):
        notes.append(f"Classes matched across domains: {listed(pairs)}.")
    return [
        replace(domain, y=respell(domain.y, own)) if own else domain
        for domain, own in zip(domains, changes, strict=True)
    ]

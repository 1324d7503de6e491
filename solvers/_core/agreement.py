"""Which column is the label, in tables that are used together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .domain import Domain
from .header import Header, Sureness
from .names import folded


@dataclass(frozen=True, eq=False)
class Correction:
    """A domain is to have the label column of ``model``, or none."""

    model: Domain
    has_labels: bool

    @property
    def header(self) -> Header:
        return self.model.provenance.header or Header()

    def note(self, name: str, mistaken: str) -> str:
        was = f"{mistaken} is not the label of {self.model.name}, so it is not that of {name} either"
        if not self.has_labels:
            return f"{was}, which is read as unlabelled."
        now = f"The labels of {name} are in {self.header.label}, as those of {self.model.name} are."
        return f"{was}. {now}" if mistaken else now


def corrections(domains: Sequence[Domain]) -> dict[int, Correction]:
    """By index, for each domain that takes another column for its labels than the rest would have it."""
    found = {}
    for index, domain in enumerate(domains):
        header = domain.provenance.header
        if (
            header is None
            or header.sureness == Sureness.CHOSEN
            or (domain.y is not None and not header.label)
        ):
            continue
        for place, other in enumerate(domains):
            if place == index or place in found:
                continue
            is_overruled = _is_overruled(domain, other, is_later=place < index)
            if _has_label_of(domain, other) and (is_overruled or not header.label):
                found[index] = Correction(other, True)
            elif is_overruled and (other.y is not None or not _may_follow(other, domain)):
                found[index] = Correction(other, False)
            if index in found:
                break
    return found


def _may_follow(domain: Domain, model: Domain) -> bool:
    header = domain.provenance.header
    return header is not None and header.sureness != Sureness.CHOSEN and _has_label_of(domain, model)


def _width(domain: Domain) -> int:
    return domain.X.shape[1] - len(domain.provenance.indicators)


def _are_named(*domains: Domain) -> bool:
    return all(domain.feature_names is not None for domain in domains)


def other_columns(domain: Domain) -> set[str]:
    """The folded names of all its columns but the label."""
    others = domain.provenance.header.others if domain.provenance.header else ()
    features = () if domain.feature_names is None or domain.provenance.encoding else domain.feature_names
    return set(map(folded, (*features, *domain.provenance.categorical, *others)))


def _is_overruled(domain: Domain, other: Domain, *, is_later: bool) -> bool:
    """Whether ``other`` has the label column of ``domain`` as something else, and is the better witness."""
    own, theirs = domain.provenance.header or Header(), other.provenance.header or Header()
    if not own.label or folded(own.label) == folded(theirs.label):
        return False
    is_shared = folded(own.label) in other_columns(other)
    if not is_shared and not _are_named(domain, other) and not domain.provenance.encoding:
        is_number = (
            domain.provenance.label_cells is not None and domain.provenance.label_cells.dtype != object
        )
        extra = _width(other) - _width(domain)
        is_shared = is_number and (extra == 1 or (extra == 0 and _has_label_of(domain, other)))
    if not is_shared:
        return False
    if _has_label_of(domain, other):  # each has the other's labels among its columns
        return theirs.sureness > own.sureness or (is_later and theirs.sureness == own.sureness)
    return is_later or (own.sureness == Sureness.GUESSED and other.y is not None)


def label_place(domain: Domain, model: Domain) -> int | None:
    """Where among the features of ``domain`` the label column of ``model`` stands."""
    theirs, own = model.provenance.header or Header(), domain.provenance.header or Header()
    if domain.provenance.encoding or model.provenance.encoding:  # such features are no columns of a file
        return None
    if _are_named(domain, model):
        names = list(map(folded, domain.feature_names or ()))
        return names.index(folded(theirs.label)) if folded(theirs.label) in names else None
    has_own = (
        bool(own.label)
        and domain.provenance.label_cells is not None
        and domain.provenance.label_cells.dtype != object
    )
    if _width(domain) + has_own != _width(model) + 1 or (has_own and own.label_place == theirs.label_place):
        return None
    return theirs.label_place - (has_own and own.label_place < theirs.label_place)


def _has_label_of(domain: Domain, model: Domain) -> bool:
    """Whether the column that gives ``model`` its labels is one of the other columns of ``domain``."""
    theirs, labels = model.provenance.header or Header(), model.provenance.label_cells
    if not theirs.label or labels is None:
        return False
    place = label_place(domain, model)
    if place is None:
        return folded(theirs.label) in other_columns(domain)
    if theirs.sureness > Sureness.GUESSED and _are_named(domain, model):
        return True
    values = domain.X[:, [place]]
    values = values.toarray() if sparse.issparse(values) else values
    return labels.dtype != object and np.isin(values, labels).mean() >= 0.5

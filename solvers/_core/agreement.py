"""Which column is the label, in tables that are used together."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from scipy import sparse

from .domain import Domain
from .header import Header, Sureness
from .names import folded, words

_TRAINING, _TESTING = {"train", "training", "source", "src"}, {"test", "testing", "target", "tgt"}


@dataclass(frozen=True, eq=False)
class Correction:
    """A domain is to have the label column of ``model``, or none."""

    model: Domain
    has_labels: bool
    lacking: str = ""
    """The one column that a test file lacks, if that shows the label. ``model`` is then the other file."""

    @property
    def header(self) -> Header:
        return Header(self.lacking) if self.lacking else self.model.provenance.header or Header()

    def note(self, name: str, mistaken: str) -> str:
        if self.lacking:
            return (
                lack_note(name, self.lacking, self.model.name)
                if self.has_labels
                else (f"{name} lacks {self.lacking}, the label of {self.model.name}, so it has no labels.")
            )
        was = f"{mistaken} is not the label of {self.model.name}, so it is not that of {name} either"
        if not self.has_labels:
            return f"{was}, which is read as unlabelled."
        now = f"The labels of {name} are in {self.header.label}, as those of {self.model.name} are."
        return f"{was}. {now}" if mistaken else now


def lack_note(name: str, column: str, other: str) -> str:
    return f"The labels of {name} are taken from {column}, the one column that {other} lacks."


def are_train_and_test(one: str, other: str) -> bool:
    """By their names alone."""
    first, second = set(words(one)), set(words(other))
    return bool((first & _TRAINING or second & _TESTING) and not (first & _TESTING or second & _TRAINING))


def is_read_as_before(domains: Sequence[Domain]) -> bool:
    return any(domain.provenance.header and domain.provenance.header.rules == 2 for domain in domains)


def _by_lack(domains: Sequence[Domain], task: str) -> dict[int, Correction]:
    """Where no name says which column is the label, it is the one column that the target lacks."""
    for (first, source), (second, target) in permutations(enumerate(domains), 2):
        is_so_named = are_train_and_test(source.name, target.name)
        is_in_order = first == 0 and second == len(domains) - 1
        if (is_in_order or is_so_named) and (column := _lacked(source, target, task, is_so_named)):
            found = {}
            for index, domain in enumerate(domains):
                header = domain.provenance.header
                if (
                    header is None
                    or header.sureness == Sureness.CHOSEN
                    or folded(header.label) == folded(column)
                ):
                    continue
                if folded(column) in map(folded, _used_columns(domain)):
                    found[index] = Correction(target, True, column)
                elif header.label and folded(header.label) in map(folded, _used_columns(source)):
                    found[index] = Correction(source, False, column)
            return found
    return {}


def _used_columns(domain: Domain) -> list[str]:
    header = domain.provenance.header or Header()
    features = (domain.feature_names or ())[: _width(domain)]
    return [*features, *domain.provenance.categorical, *([header.label] if header.label else [])]


def _lacked(source: Domain, target: Domain, task: str, is_so_named: bool) -> str:
    own, theirs = source.provenance.header, target.provenance.header
    if own is None or theirs is None or not _are_named(source, target) or sparse.issparse(source.X):
        return ""
    is_open = own.sureness == Sureness.GUESSED or (
        own.sureness == Sureness.NAMED and is_so_named and folded(own.label) in ("class", "category")
    )
    if not is_open or source.provenance.encoding or (source.y is not None and not own.label):
        return ""
    if target.y is not None and (theirs.sureness > own.sureness or not theirs.label):
        return ""
    has = (other_columns(target) | {folded(theirs.label)}) - set(map(folded, theirs.empty))
    columns = _used_columns(source)
    lacked = [name for name in columns if folded(name) not in has]
    if len(lacked) != 1 or lacked[0] == own.label or len(columns) < 2:
        return ""
    (column,) = lacked
    if column in source.provenance.categorical:
        return "" if task == "regression" else column
    place = columns.index(column)
    values = source.X[:, place]
    is_coded = bool(np.all(values == np.rint(values))) and len(np.unique(values)) <= min(50, len(values) / 2)
    if is_coded or task == "regression":
        return column
    # A measurement from the middle of a table is as likely a feature that the target never had.
    is_last = place == _width(source) - 1 and (not own.label or own.label_place <= place)
    return column if task == "auto" and (is_so_named or is_last or (place == 0 and not own.label)) else ""


def corrections(domains: Sequence[Domain], task: str = "auto") -> dict[int, Correction]:
    """By index, for each domain that takes another column for its labels than the rest would have it."""
    if not is_read_as_before(domains) and (found := _by_lack(domains, task)):
        return found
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

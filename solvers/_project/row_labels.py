"""The labels that the user typed, and finding their rows again."""

import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from .._core import UNFOUND, Domain, RowIndex, RowKey, find_rows, row_keys


@dataclass(frozen=True)
class RowLabel:
    domain: str
    label: str | int | float
    number: int
    """The row as users count it, in the data of this ``version``."""
    version: str
    id: str = ""
    """The row's name, if each row of the domain has its own."""
    digest: int = 0
    """What format 2 has in place of a fingerprint."""
    checks: bool = False
    """It was labelled to check the accuracy, and is never trained on."""
    name: str = ""
    """The row's name, where other rows have it too."""
    fingerprint: str = ""

    @property
    def key(self) -> RowKey:
        return RowKey(self.number, self.id or self.name, bool(self.id), self.fingerprint or str(self.digest))

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "RowLabel":
        entry = cls(**stored)
        kinds = (entry.domain, str), (entry.label, str | int | float), (entry.number, int)
        kinds += (entry.id, str), (entry.name, str), (entry.fingerprint, str)
        if not all(isinstance(value, kind) for value, kind in kinds):
            raise ValueError("a typed label is not what it should be")
        return entry


def _digest(domain: Domain, row: int) -> int:
    """Of a row's values, as format 2 took it."""
    values = domain.X[[row]]
    values = np.array(values.toarray() if sparse.issparse(values) else values, float)
    if domain.provenance.gaps is not None:  # what fills a gap depends on the other rows
        values[domain.provenance.gaps[[row]].toarray()] = 0
    texts = repr([column[row] for column in domain.provenance.categorical.values()])
    return zlib.crc32(values.tobytes() + texts.encode())


def rows_of_labels(entries: Sequence[RowLabel], domain: Domain, version: str) -> list[int | None]:
    """Each entry's index in ``domain``; None where no row can be told to be the one that was labelled."""
    groups = defaultdict(list)
    for at, entry in enumerate(entries):
        groups[entry.version, bool(entry.fingerprint)].append(at)
    found = np.full(len(entries), UNFOUND)
    for (own_version, has_fingerprints), places in groups.items():
        index = RowIndex.of(domain)
        if not has_fingerprints:
            index = replace(index, fingerprints=lambda rows: [str(_digest(domain, row)) for row in rows])
        keys = [entries[at].key for at in places]
        found[places] = found_again(keys, index, is_same_file=own_version == version)
    return [None if row == UNFOUND else row for row in found.tolist()]


def found_again(keys: Sequence[RowKey], index: RowIndex, *, is_same_file: bool) -> np.ndarray:
    """In the same file, other reading options may have changed a row's values, but not its place."""
    found = find_rows(keys, index)
    if not is_same_file:
        return found
    by_number = {number: row for row, number in enumerate(index.numbers)}
    places = np.array([by_number.get(key.number, UNFOUND) for key in keys], int)
    return places if ((found == UNFOUND) | (found == places)).all() else found


def labels_for_rows(
    labels: Mapping[int, Any], domain: Domain, name: str, version: str, *, checks: bool
) -> list[RowLabel]:
    return [
        RowLabel(
            name,
            _plain(label),
            key.number,
            version,
            id=key.name if key.is_id else "",
            checks=checks,
            name="" if key.is_id else key.name,
            fingerprint=key.fingerprint,
        )
        for key, label in zip(row_keys(domain, labels), labels.values(), strict=True)
    ]


def _plain(label: Any) -> str | int | float:
    label = label.item() if isinstance(label, np.generic) else label
    return label if isinstance(label, str | int | float) else str(label)

"""The labels that the user typed, and finding their rows again."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from .._core import Domain, row_ids, row_numbers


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
    """Of its values, to find it by in another version that has no ids."""
    checks: bool = False
    """It was labelled to check the accuracy, and is never trained on."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "RowLabel":
        entry = cls(**stored)
        kinds = (entry.domain, str), (entry.label, str | int | float), (entry.number, int), (entry.id, str)
        if not all(isinstance(value, kind) for value, kind in kinds):
            raise ValueError("a typed label is not what it should be")
        return entry


def _digest(domain: Domain, row: int) -> int:
    values = domain.X[[row]]
    values = np.array(values.toarray() if sparse.issparse(values) else values, float)
    if domain.provenance.gaps is not None:  # what fills a gap depends on the other rows
        values[domain.provenance.gaps[[row]].toarray()] = 0
    texts = repr([column[row] for column in domain.provenance.categorical.values()])
    return zlib.crc32(values.tobytes() + texts.encode())


def rows_of_labels(entries: Sequence[RowLabel], domain: Domain, version: str) -> list[int | None]:
    """Each entry's index in ``domain``; None where no row can be told to be the one that was labelled."""
    if not entries:
        return []
    by_id = {name: row for row, name in enumerate(row_ids(domain))}
    by_number = {number: row for row, number in enumerate(row_numbers(domain).tolist())}
    by_digest: dict[int, list[int]] = {}

    def find(entry: RowLabel) -> int | None:
        if entry.id and by_id:
            return by_id.get(entry.id)
        row = by_number.get(entry.number)
        if entry.version == version or (row is not None and _digest(domain, row) == entry.digest):
            return row
        for other in () if by_digest else range(domain.X.shape[0]):
            by_digest.setdefault(_digest(domain, other), []).append(other)
        same = by_digest.get(entry.digest, [])
        return same[0] if len(same) == 1 else None

    return list(map(find, entries))


def labels_for_rows(
    labels: Mapping[int, Any], domain: Domain, name: str, version: str, *, checks: bool
) -> list[RowLabel]:
    ids, numbers = row_ids(domain), row_numbers(domain)
    return [
        RowLabel(
            name,
            _plain(label),
            int(numbers[row]),
            version,
            ids[row] if ids else "",
            _digest(domain, row),
            checks,
        )
        for row, label in labels.items()
    ]


def _plain(label: Any) -> str | int | float:
    label = label.item() if isinstance(label, np.generic) else label
    return label if isinstance(label, str | int | float) else str(label)

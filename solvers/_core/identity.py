"""What a row is known by: its id where each row has its own, and otherwise its place with its values.

Labels, exclusions, files of labels and exports all find their rows again with ``find_rows``.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from .blocks import row_blocks
from .domain import Domain, row_ids, row_numbers
from .names import folded

UNFOUND = -1
FINGERPRINT = "fingerprint"
"""The column that holds it in a file of labels."""


class RowKey(NamedTuple):
    number: int
    """Its place as users count it; 0 if that is not known."""
    name: str = ""
    is_id: bool = False
    """Whether no other row had that name."""
    fingerprint: str = ""
    """Of its values."""


@dataclass(frozen=True, eq=False)
class RowIndex:
    """The rows among which others are looked for."""

    numbers: Sequence[int]
    names: Sequence[str] | None
    fingerprints: Callable[[np.ndarray], Sequence[str]]
    """Of some row indices."""
    are_whole: bool = True
    """Whether they cover every value, so that rows with the same one can stand for each other."""

    @classmethod
    def of(cls, domain: Domain) -> "RowIndex":
        names = None if domain.row_names is None else list(map(str, domain.row_names))
        return cls(row_numbers(domain).tolist(), names, lambda rows: fingerprints(domain, rows))


def row_keys(domain: Domain, rows: Iterable[int]) -> list[RowKey]:
    places, numbers = np.fromiter(rows, int), row_numbers(domain)
    names, is_id = domain.row_names, bool(row_ids(domain))
    return [
        RowKey(int(numbers[row]), "" if names is None else str(names[row]), is_id, own)
        for row, own in zip(places.tolist(), fingerprints(domain, places), strict=True)
    ]


def find_rows(keys: Sequence[RowKey], index: RowIndex) -> np.ndarray:
    """The index of each key's row, or UNFOUND where no row can be told to be that one."""
    by_number = {number: row for row, number in enumerate(index.numbers)}
    places = np.array([by_number.get(key.number, UNFOUND) for key in keys], int)
    names = index.names or [""] * len(index.numbers)
    is_in_place = [
        row != UNFOUND
        and key.fingerprint == own
        and (key.name == names[row] or not key.name or index.names is None)
        for key, row, own in zip(keys, places.tolist(), index.fingerprints(places.clip(0)), strict=True)
    ]
    if all(is_in_place):
        return places

    by_name, by_values = defaultdict(list), defaultdict(list)
    prints = index.fingerprints(np.arange(len(names)))
    for row, (name, own) in enumerate(zip(names, prints, strict=True)):
        by_name[name].append(row)
        by_values[own].append(row)

    def has_left_its_id(key: RowKey) -> bool:
        there = by_values.get(key.fingerprint, ()) if key.is_id else ()
        return len(there) == 1 and names[there[0]] != key.name

    # A counter that was made again after sorting names places, and not rows.
    trusts_names = index.names is not None and not (counts_rows(names) and any(map(has_left_its_id, keys)))
    found = np.full(len(keys), UNFOUND)
    waiting: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at, key in enumerate(keys):
        name = key.name if trusts_names else ""
        if key.is_id and name and len(by_name.get(name, ())) == 1:
            found[at] = by_name[name][0]
        else:
            waiting[name, key.fingerprint].append(at)

    candidates, has_moved = {}, False
    for (name, own), claims in waiting.items():
        rows = min(by_name.get(name, []), by_values.get(own, []), key=len) if name else by_values.get(own, [])
        candidates[name, own] = [row for row in rows if prints[row] == own and name in ("", names[row])]
        has_moved |= bool(candidates[name, own]) and not all(is_in_place[at] for at in claims)
    for group, claims in waiting.items():
        rows = candidates[group]
        if index.are_whole or not has_moved:
            staying = [at for at in claims if is_in_place[at]]
            found[staying] = places[staying]
        if index.are_whole or (len(rows) == 1 and len({keys[at].number for at in claims}) == 1):
            taken = set(found[claims].tolist())
            free = iter([row for row in rows if row not in taken])
            given: dict[RowKey, int] = {}  # a row that is asked for twice is still one row
            for at in sorted((at for at in claims if found[at] == UNFOUND), key=keys.__getitem__):
                if keys[at] not in given:
                    given[keys[at]] = next(free, UNFOUND)
                found[at] = given[keys[at]]
    return found


def counts_rows(names: Sequence[str]) -> bool:
    """Whether they are whole numbers that go up by one."""
    return all(map(str.isdecimal, names)) and all(int(b) == int(a) + 1 for a, b in pairwise(names))


_whole: WeakKeyDictionary[Domain, np.ndarray] = WeakKeyDictionary()
_salts: WeakKeyDictionary[Domain, np.ndarray] = WeakKeyDictionary()


def fingerprints(domain: Domain, rows: np.ndarray) -> list[str]:
    """Of the features, categories, times and media. Gaps count as gaps, whatever filled them."""
    if domain not in _whole and 2 * len(rows) > domain.X.shape[0]:
        _whole[domain] = _hashes(domain, np.arange(domain.X.shape[0]))
    return _texts(_whole[domain][rows] if domain in _whole else _hashes(domain, rows))


def fingerprints_of(columns: Iterable[tuple[str, np.ndarray]], count: int) -> list[str]:
    """Of some named columns of numbers, or of text with None."""
    return _texts(_of_columns(columns, count))


def _texts(hashes: np.ndarray) -> list[str]:
    """The letter keeps a spreadsheet from taking one for a number."""
    return [f"r{own:016x}" for own in hashes.tolist()]


def _hashes(domain: Domain, rows: np.ndarray) -> np.ndarray:
    known = domain.provenance
    columns = [(name, own[rows]) for name, own in known.categorical.items()]
    if known.times is not None:
        columns += known.times[rows].columns.items()
    if known.encoding is not None and known.media is not None:  # its vectors depend on the machine
        columns.append(("", np.array([known.media.text(row) for row in rows.tolist()], object)))
        return _of_columns(columns, len(rows))
    hashes, width = _of_columns(columns, len(rows)), domain.X.shape[1] - len(known.indicators)
    if domain not in _salts:
        names = range(width) if domain.feature_names is None else domain.feature_names[:width]
        _salts[domain] = _of_texts(folded(str(name)) for name in names)
    salts = _salts[domain]
    if sparse.issparse(domain.X):
        cells: Any = domain.X[rows][:, :width].tocoo()
        np.add.at(hashes, cells.row, _salted(_bits(cells.data), salts[cells.col]))
        return hashes
    for block in row_blocks(len(rows), max(width, 1)):
        values = domain.X[rows[block], :width]
        if known.gaps is not None:
            values = np.where(known.gaps[rows[block]].toarray()[:, :width], np.nan, values)
        hashes[block] += _salted(_bits(values), salts).sum(1, dtype=np.uint64)
    return hashes


def _of_columns(columns: Iterable[tuple[str, np.ndarray]], count: int) -> np.ndarray:
    """A sum, so that the order of the columns does not count."""
    hashes = np.zeros(count, np.uint64)
    for name, cells in columns:
        hashes += _salted(cell_hashes(cells), _of_texts([folded(name)]))
    return hashes


def cell_hashes(cells: np.ndarray) -> np.ndarray:
    if cells.dtype.kind in "biuf":
        return _bits(cells)
    distinct = list(set(cells.tolist()))
    known = dict(zip(distinct, _of_texts(str(cell or "").strip() for cell in distinct).tolist(), strict=True))
    return np.array([known[cell] for cell in cells.tolist()], np.uint64)


def _of_texts(texts: Iterable[str]) -> np.ndarray:
    digests = (hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")


def _bits(values: np.ndarray) -> np.ndarray:
    """To 24 binary digits, as saving a table again may change the last decimals. Whole numbers keep all."""
    values = values.astype(float)
    fractions, exponents = np.frexp(values)
    rounded = np.ldexp(fractions.astype(np.float32).astype(float), exponents)
    values = np.where(np.abs(values) < 2**24, rounded, values.round()) + 0.0
    return np.where(np.isfinite(values), values, np.inf).view(np.uint64)


def _salted(bits: np.ndarray, salts: np.ndarray) -> np.ndarray:
    """SplitMix64's finaliser. Zero stays zero, so sparse and dense rows agree."""
    mixed = bits ^ salts
    mixed = (mixed ^ (mixed >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> 27)) * np.uint64(0x94D049BB133111EB)
    return (mixed ^ (mixed >> 31)) * (bits != 0)

"""Telling classes from measurements by their values, where no name says which is which."""

import re
from collections.abc import Iterable

import numpy as np

from ..table import Table

_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b.*|\d\d?:\d\d.*")
_LONGEST_CATEGORY = 60
_TOO_FEW_TO_RECUR = 20
_MOST_PEERS = 100
_MOST_PEER_ROWS = 5000


def is_whole(numbers: np.ndarray) -> bool:
    return numbers.dtype.kind != "f" or bool(np.all((numbers == np.rint(numbers)) | np.isnan(numbers)))


def _known(numbers: np.ndarray) -> np.ndarray:
    return numbers[np.isfinite(numbers)].astype(float)


def repeats(distinct: int, count: int) -> bool:
    return distinct * 2 <= count or (distinct < count <= 12)


def group_alike(one: Iterable[str], other: Iterable[str]) -> bool:
    """Whether two sets of labels group the rows alike, as a class's number and its name do."""
    pairs = set(zip(one, other, strict=True))
    return len(pairs) == len({first for first, _ in pairs}) == len({second for _, second in pairs})


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def is_class_text(cells: np.ndarray) -> bool:
    """Whether these are a few words used over and over."""
    sample = list(filter(None, cells[:: len(cells) // 100_000 + 1].tolist()))
    return bool(sample) and repeats(len(set(sample)), len(sample)) and not is_date(sample[0])


def is_category_text(cells: np.ndarray) -> bool:
    """Whether these are short values that recur, or are too few to show it: not ids, dates or prose."""
    sample = list(filter(None, cells[:: len(cells) // 100_000 + 1].tolist()))
    distinct = set(sample)
    if not sample or is_date(sample[0]) or sum(map(len, distinct)) > _LONGEST_CATEGORY * len(distinct):
        return False
    return len(sample) <= _TOO_FEW_TO_RECUR or len(distinct) <= 0.8 * len(sample)


def is_class_codes(numbers: np.ndarray) -> bool:
    """Whether these are a few whole numbers used over and over, or many that count from 0 or 1."""
    if not is_whole(numbers[:100]) or not is_whole(numbers):
        return False
    known = _known(numbers)
    codes = np.unique(known)
    if len(codes) < 2 or not repeats(len(codes), len(known)):
        return False
    span = codes[-1] - codes[0] + 1
    return bool(len(codes) * 2 >= span and (len(codes) <= 20 or codes[0] <= 1)) or (
        len(codes) <= 10 and codes[0] >= -1 and codes[-1] <= 100 and len(known) >= 5 * len(codes)
    )


def is_grouped(numbers: np.ndarray) -> bool:
    """Whether the rows come class by class."""
    known = _known(numbers)
    counts = np.unique(known, return_counts=True)[1]
    by_chance = len(known) * (1 - np.sum((counts / len(known)) ** 2)) if len(known) else 0
    changes = np.count_nonzero(np.diff(known))
    return bool(0 < changes <= by_chance / 4 and changes < 4 * len(counts))


def _unevenness(numbers: np.ndarray) -> float:
    """0 when every value is as common as any other, and near 1 when one value is nearly all there is."""
    counts = np.unique(_known(numbers), return_counts=True)[1]
    shares = counts / counts.sum()
    return float(1 + np.sum(shares * np.log(shares)) / np.log(len(shares))) if len(shares) > 1 else 1.0


def is_even(numbers: np.ndarray) -> bool:
    """Classes tend to be about equally common, where counts and sensor levels have a peak."""
    return _unevenness(numbers) <= 0.1


def peers_of(table: Table, columns: list[int]) -> list[np.ndarray]:
    """A sample of ``columns``, without those that are constant."""
    rows = slice(None, None, len(table) // _MOST_PEER_ROWS + 1)
    sample = (_known(table.numbers[rows, at]) for at in columns[:: len(columns) // _MOST_PEERS + 1])
    return [peer for peer in sample if len(peer) and peer.min() < peer.max()]


def stands_out(numbers: np.ndarray, peers: list[np.ndarray]) -> bool:
    """Whether class codes differ in kind from ``peers``, even though those are whole numbers too."""
    if not peers:
        return False
    known = _known(numbers)
    classes = len(np.unique(known))
    distinct = np.array([len(np.unique(peer)) for peer in peers])
    if is_grouped(known) and np.mean([is_grouped(peer) for peer in peers]) < 0.2:
        return True
    if len(known) < 5 * classes:
        return False
    similar = (distinct * 1.5 > classes) & (distinct < classes * 1.5)
    evenest = min((_unevenness(peer) for close, peer in zip(similar, peers, strict=True) if close), default=1)
    is_far_evener = evenest > 3 * _unevenness(known) and (len(peers) >= 10 or evenest > 0.1)
    is_alone_even = is_even(known) and known.min() <= 1 and (is_far_evener or evenest > 0.15)
    has_far_fewer_values = classes * 2 < distinct.min()
    alone_lacks_zero = (
        known.min() != 0 and 0 not in known and all(np.mean(peer == 0) > 0.05 for peer in peers)
    )
    return bool(is_alone_even or has_far_fewer_values or alone_lacks_zero)

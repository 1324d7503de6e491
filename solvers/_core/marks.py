"""Labels and numbers that probably stand for none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .domain import Domain
from .labels import plain_key
from .names import counted, folded, listed

_MARKS = {
    "-1",
    "-100",
    "-999",
    "-9999",
    "-",
    "unlabelled",
    "unlabeled",
    "unknown",
    "unassigned",
    "none",
    "tbd",
}
_NINES = (99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 99_999, 999_999, 9_999_999)
_SENTINELS = np.array(
    [*_NINES, *(-nines for nines in _NINES), -200, -888, -998, -32_768, 32_767, 65_535], np.float32
)
_MOST_VALUES_LOOKED_AT = 1 << 21


@dataclass(frozen=True, eq=False)
class Mark:
    domain: Domain
    text: str
    rows: int

    @property
    def sentence(self) -> str:
        return (
            f"The label {self.text} is in {counted(self.rows, 'row')} of {self.domain.name} and in no other "
            "domain, so it probably means unlabelled."
        )


def suspected_marks(domains: Sequence[Domain]) -> list[Mark]:
    """The usual marks for "no label", where just one of several labelled domains has them."""
    labelled = [domain for domain in domains if domain.y is not None]
    found = [
        {
            key: value
            for value in set(domain.y.tolist())
            if value is not None and (key := _key(value)) in _MARKS
        }
        for domain in labelled
    ]
    return [
        Mark(domain, str(plain_key(value)), int((domain.y == value).sum()))
        for domain, own in zip(labelled, found, strict=True)
        for key, value in sorted(own.items())
        if len(labelled) > 1 and sum(key in other for other in found) == 1
    ]


def _key(value: object) -> str:
    return folded(str(plain_key(value)))


@dataclass(frozen=True, eq=False)
class Sentinel:
    """A number such as -999, in columns whose other values lie far from it."""

    domain: Domain
    text: str
    columns: tuple[str, ...]

    @property
    def sentence(self) -> str:
        return (
            f"In {self.domain.name}, {self.text} lies far from the other values of {listed(self.columns)}, "
            "so it probably marks a missing value."
        )


def suspected_sentinels(domain: Domain) -> list[Sentinel]:
    if sparse.issparse(domain.X) or domain.provenance.encoding:
        return []
    X = domain.X[:: domain.X.size // _MOST_VALUES_LOOKED_AT + 1]
    found: dict[float, list[str]] = {}
    for ends in (X.min(axis=0), X.max(axis=0)):
        for at in np.flatnonzero(np.isin(ends.astype(np.float32), _SENTINELS)).tolist():
            if _stands_apart(X[:, at].astype(float), mark := float(ends[at])):
                name = f"column {at + 1}" if domain.feature_names is None else domain.feature_names[at]
                found.setdefault(mark, []).append(name)
    return [Sentinel(domain, f"{mark:.7g}", tuple(names)) for mark, names in found.items()]


def _stands_apart(values: np.ndarray, mark: float) -> bool:
    rest = values[values != mark]
    if len(np.unique(rest)) < 3:
        return False
    distance = np.abs(rest - mark).min()
    is_of_other_sign = mark < 0 <= rest.min() and len(rest) < len(values) - 1
    return bool(is_of_other_sign or distance > (1 if abs(mark) > 900 else 3) * np.ptp(rest))

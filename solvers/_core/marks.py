"""Labels that probably stand for none."""

from collections.abc import Sequence
from dataclasses import dataclass

from .domain import Domain
from .labels import plain_key
from .names import counted, folded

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

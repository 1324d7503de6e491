"""Some periods of a table, standing as a domain of their own."""

from dataclasses import asdict, dataclass
from weakref import WeakKeyDictionary

from .._core import Domain

_MOST_REMEMBERED = 4


@dataclass(frozen=True)
class Excerpt:
    """The arguments of ``take_periods``. Project files store these names."""

    first: str
    last: str | None = None
    every: str | int = "auto"
    row_order: bool = False
    without: str | None = None

    def of(self, table: Domain) -> Domain:
        """It stays the same object while it is in use."""
        from .._monitor import take_periods  # pandas is slow to import

        taken = _taken.setdefault(table, {})
        taken[self] = taken.pop(self, None) or take_periods(table, **asdict(self))
        for old in list(taken)[:-_MOST_REMEMBERED]:
            del taken[old]
        return taken[self]


_taken: WeakKeyDictionary[Domain, dict[Excerpt, Domain]] = WeakKeyDictionary()

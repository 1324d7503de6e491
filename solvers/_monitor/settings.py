"""What the user can say about watching one table over time."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from .._core import ShiftlensError

UNITS = ("day", "week", "month", "quarter", "year")
EACH_VALUE = "value"
OWN_MODEL = "own"


@dataclass(frozen=True)
class MonitorSettings:
    """These names are stored in project files."""

    every: str | int = "auto"
    """One of UNITS, EACH_VALUE of a count such as a batch number, or a number of rows."""
    row_order: bool = False
    """The order of the rows is the time, whatever the table has."""
    reference_from: str = ""
    reference_until: str = ""
    """A time or a period's name. The reference stops short of it."""
    model: str = "auto"
    """OWN_MODEL, or the id of one to train. "auto" is the user's own if the table has its outputs."""
    label_delay: int = 0
    """The periods that pass between a period's end and its labels."""

    def __post_init__(self) -> None:
        every = self.every
        if every not in ("auto", EACH_VALUE, *UNITS) and not (type(every) is int and every > 0):
            raise ShiftlensError(
                f"every must be {', '.join(UNITS)}, {EACH_VALUE} or a number of rows, not {every!r}."
            )
        if type(self.label_delay) is not int or self.label_delay < 0:
            raise ShiftlensError(f"label_delay must be a number of periods, not {self.label_delay!r}.")
        if not all(isinstance(text, str) for text in (self.reference_from, self.reference_until, self.model)):
            raise ShiftlensError("The ends of the reference and the model must be text.")

    def as_json(self) -> dict[str, Any]:
        """Those that were set."""
        return {name: value for name, value in asdict(self).items() if value != getattr(type(self), name)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "MonitorSettings":
        if unknown := set(stored) - {field.name for field in fields(cls)}:
            raise ShiftlensError(f"There is no setting {sorted(unknown)[0]!r} for Over time.")
        return cls(**stored)

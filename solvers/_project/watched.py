"""What a project keeps of Over time. The alarms and the backtest follow from it again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from .._core import Domain, ShiftlensError
from .._monitor import MonitorSettings
from .document import Document, Input, Role, Slot
from .excerpts import Excerpt

if TYPE_CHECKING:
    from .._monitor import Monitoring

_KEY = "over-time"


@dataclass(frozen=True)
class Watched:
    settings: MonitorSettings = field(default_factory=MonitorSettings)
    table: str = ""
    """The name of the domain that the settings are for; empty for the first that has a time."""

    @classmethod
    def of(cls, kept: Mapping[str, Any]) -> "Watched":
        stored = kept.get(_KEY) or {"settings": {}, "table": ""}
        try:
            return cls(MonitorSettings.from_json(stored["settings"]), str(stored["table"]))
        except (TypeError, LookupError) as error:
            raise ShiftlensError("The project's settings for Over time are damaged.") from error

    def kept_in(self, kept: Mapping[str, Any]) -> dict[str, Any]:
        return {**kept, _KEY: {"settings": self.settings.as_json(), "table": self.table}}

    def slot(self, document: Document, data: Mapping[Input, Sequence[Domain]]) -> Slot | None:
        def rank(slot: Slot) -> tuple[bool, bool]:
            return slot.name == self.table, data[slot.origin][slot.part].provenance.times is not None

        return max((slot for slot in document.slots if slot.excerpt is None), key=rank, default=None)


def with_period(document: Document, table: Slot, found: "Monitoring", period: int) -> Document:
    """With that period as the target, and the rest of the reference as the only source."""
    calendar, reference = found.calendar, found.reference
    own = calendar.periods[period]
    target = Excerpt(own.name, None, calendar.every, found.settings.row_order)
    if not len(own.rows):
        raise ShiftlensError(f"{table.title} has no rows in {own.title}.")
    if not len(calendar.rows_of(at for at in reference if at != period)):
        raise ShiftlensError(f"The reference is {own.title} alone, so there is nothing to compare it with.")
    first, last = (calendar.periods[at].name for at in (reference[0], reference[-1]))
    usual = replace(target, first=first, last=last, without=own.name if period in reference else None)
    whole = Slot(table.origin, table.part, table.name, Role.UNUSED)
    slots = (
        *(replace(slot, role=Role.UNUSED) for slot in document.slots if slot.excerpt is None),
        replace(whole, role=Role.SOURCE, alias="reference", excerpt=usual),
        replace(whole, role=Role.TARGET, alias=own.title, excerpt=target),
    )
    count = len(slots)
    opened = replace(document, slots=slots)
    if found.task.key != document.settings.task_kind.key:
        opened = opened.with_settings(task=found.task.key)
    return opened.with_roles([count - 2], count - 1)

"""The last recommendation of a project, and which documents it speaks of."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from .._core import NotStorable, ShiftlensError
from .._pipeline import Leaderboard, Settings
from .document import Document, Role
from .kept_results import as_kept, from_kept

_FOLLOWED = ("aim", "threshold")
"""Parameters that a recommendation follows without a new search, as it does the target's labels."""


@dataclass(frozen=True, eq=False)
class Recommendation:
    sources: tuple[str, ...]
    target: str
    """The stamps of the domains that were asked about."""
    leaderboard: Leaderboard

    @classmethod
    def of(cls, document: Document, leaderboard: Leaderboard) -> "Recommendation":
        *sources, target = map(document.stamp, document.used_slots)
        return cls(tuple(sources), target, leaderboard)

    def is_about(self, document: Document) -> bool:
        """Whether it has the domains that were asked about, or those that were used."""
        if not document.in_use() or document.settings.task_kind is not self._settings().task_kind:
            return False
        *sources, target = map(document.stamp, document.used_slots)
        used = {self.sources[at] for at in self.leaderboard.used}
        return target == self.target and set(sources) in (set(self.sources), used)

    def answering(self, document: Document) -> Leaderboard | None:
        """The leaderboard, if running ``document`` is to give this very recommendation."""
        stamps = tuple(map(document.stamp, document.used_slots))
        is_same = stamps == (*self.sources, self.target) and _essence(document.settings) == _essence(
            self._settings()
        )
        return self.leaderboard if is_same else None

    def showing(self, candidate: int, document: Document) -> Document:
        """``document`` as the run of that candidate. The first is the recommendation itself."""
        board, settings = self.leaderboard, self._settings()
        wanted = self.sources
        if candidate:
            wanted, settings = (
                [self.sources[at] for at in board.used],
                Settings.from_json(board.candidates[candidate].settings),
            )
        sources = [
            at
            for at, slot in enumerate(document.slots)
            if slot.role is not Role.TARGET and document.stamp(slot) in wanted
        ]
        return replace(document.with_roles(sources, document.in_use()[-1]), settings=settings)

    def shown_in(self, document: Document) -> int | None:
        """The candidate that ``document`` is the run of."""
        places = range(len(self.leaderboard.candidates)) if self.is_about(document) else ()
        return next((at for at in places if self.showing(at, document) == document), None)

    def as_json(self) -> dict[str, Any] | None:
        try:
            return {"sources": self.sources, "target": self.target, "leaderboard": as_kept(self.leaderboard)}
        except NotStorable:  # labels of a type that no file holds
            return None

    @classmethod
    def from_json(cls, stored: Mapping[str, Any] | None) -> "Recommendation | None":
        """A damaged one is let go, as the project's own data gives it again."""
        if not stored:
            return None
        try:
            return cls(
                tuple(stored["sources"]), stored["target"], from_kept(stored["leaderboard"], Leaderboard)
            )
        except (ShiftlensError, LookupError, TypeError):
            return None

    def _settings(self) -> Settings:
        return Settings.from_json(self.leaderboard.settings)


def _essence(settings: Settings) -> Settings:
    parameters = {name: value for name, value in settings.parameters.items() if name not in _FOLLOWED}
    return replace(
        settings, parameters=parameters, target_per_class=0, shares=None, task=settings.task_kind.key
    )

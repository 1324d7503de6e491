"""What the project keeps of the Benchmark tab: its form and its last result."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ....solvers._benchmark import Findings, KeptResult, Protocol, Tally
from ....solvers._core import Domain, NotStorable
from ....solvers._project import as_kept, from_kept
from ..._session import Session

_FORM, _RESULT = "benchmark-form", "benchmark-result"


class BenchmarkMemory:
    def __init__(self, session: Session) -> None:
        self._session = session

    def keep_form(self, protocol: Protocol, left_out: Sequence[str]) -> None:
        self._session.keep(_FORM, {"protocol": as_kept(protocol), "left_out": list(left_out)})

    def keep_result(
        self,
        protocol: Protocol,
        stamps: Sequence[str],
        result: Tally | Findings,
        tests: Sequence[Sequence[str]],
    ) -> None:
        with suppress(NotStorable):  # a plug-in may report values that no file holds
            self._session.keep(
                _RESULT, {"result": as_kept(KeptResult.of(protocol, result, tests)), "domains": list(stamps)}
            )

    def form(self) -> tuple[Protocol, Sequence[str]] | None:
        """The protocol, and the names of the domains that were not ticked."""
        kept = self._session.kept.get(_FORM)
        return (from_kept(kept["protocol"], Protocol), kept["left_out"]) if kept else None

    def result(self) -> tuple[KeptResult, Sequence[str]] | None:
        """With the stamps of its domains."""
        kept = self._session.kept.get(_RESULT)
        return (from_kept(kept["result"], KeptResult), kept["domains"]) if kept else None

    def stamps(self) -> dict[Domain, str]:
        """A benchmark takes all rows, so exclusions do not count."""
        document = self._session.document
        return {
            domain: document.stamp(replace(slot, excluded=frozenset()))
            for slot in document.slots
            if (domain := self._session.domain(slot)) is not None
        }

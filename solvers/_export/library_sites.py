"""The results of several targets, as the library's users hold them."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._core import ShiftlensError
from .._pipeline import Result
from .._review import Checks, scoreboard, sites_line
from .corrected import write_corrected
from .frame import as_frame, table_of, target_part, write_added, write_parts
from .library_result import ExperimentResult, unread
from .model import FittedModel

if TYPE_CHECKING:
    import pandas as pd

Audits = Mapping[str, Mapping[int, Any]]


class Sites(Mapping[str, ExperimentResult]):
    """Each target's result by its name. An ``audit`` holds, by name, labels as for one target's."""

    def __init__(self, results: Sequence[Result]) -> None:
        self._results = results
        self._by_name = {
            own.experiment.target.name: ExperimentResult(own, is_recommendation=True) for own in results
        }

    def __getitem__(self, name: str) -> ExperimentResult:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def scoreboard(self, audit: Audits | None = None) -> "pd.DataFrame":
        import pandas as pd  # slow to import

        table = scoreboard(self._results, self._checks(audit))
        return pd.DataFrame(list(table.rows), columns=list(table.header))

    def to_frame(self) -> "pd.DataFrame":
        return as_frame(table_of([target_part(own) for own in self._results]))

    def save_predictions(self, path: str | PathLike[str]) -> None:
        write_parts([target_part(own) for own in self._results], unread(self._results, path))

    def save_table(self, path: str | PathLike[str]) -> list[str]:
        return write_added([target_part(own) for own in self._results], unread(self._results, path))

    def save_corrected(self, path: str | PathLike[str]) -> list[str]:
        return write_corrected(self._results, unread(self._results, path))

    def save_model(self, path: str | PathLike[str]) -> int:
        """One file, which ``shiftlens-cli apply`` applies by site. Returns how many rows it holds."""
        model = FittedModel.of_sites(self._results)
        model.save(unread(self._results, path))
        return model.rows_held()

    def save_report(self, path: str | PathLike[str], audit: Audits | None = None) -> None:
        from .report import write_report  # matplotlib is slow to import

        write_report(self._results, self._checks(audit), next(iter(self.values()))._call(), Path(path))

    def _checks(self, audit: Audits | None) -> Checks:
        if unknown := [name for name in audit or () if name not in self._by_name]:
            raise ShiftlensError(f"There is no target {unknown[0]!r}. There are: {', '.join(self)}.")
        return [(audit or {}).get(name, {}) for name in self]

    def __repr__(self) -> str:
        return f"{sites_line(self._results, self._checks(None))}\n{self.scoreboard().to_string(index=False)}"

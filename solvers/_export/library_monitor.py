"""Watching one table over time, as a public function."""

import datetime
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from .._core import Domain, Progress, ShiftlensError, listed, refuse_overwriting, silent
from .._monitor import Monitoring, MonitorSettings, read_for_monitoring, tell, watch_columns, with_costs
from .._project import FileInput
from .._reading import Column, ReadOptions, anchored, read, read_frame
from .over_time import advised_model, monitoring_facts, write_monitoring_report

if TYPE_CHECKING:
    import pandas as pd


class MonitorResult:
    """What `monitor` found. Its attributes are the keys of ``shiftlens-cli monitor --json``."""

    def __init__(self, found: Monitoring, file: FileInput | None, inputs: Sequence[Path]) -> None:
        self._found, self._file, self._inputs = found, file, inputs

    @cached_property
    def _facts(self) -> dict[str, Any]:
        return monitoring_facts(self._found)

    @property
    def sentence(self) -> str:
        """The column, the onset and the kind of the main change."""
        return self._facts["sentence"]

    @property
    def periods(self) -> list[dict[str, Any]]:
        """Each has ``name``, ``rows``, ``reference``, ``alarms``, ``accuracy`` or ``rmse``, and more."""
        return self._facts["periods"]

    @property
    def changes(self) -> list[dict[str, Any]]:
        """Each run of alarms, the main one first: ``column``, ``onset``, ``last``, ``kind`` and ``words``."""
        return self._facts["changes"]

    @property
    def latest_alarms(self) -> list[str]:
        return self._facts["latest_alarms"]

    @property
    def backtest(self) -> dict[str, float] | None:
        """By policy, the accuracy as a fraction, or the RMSE. None without labels after the reference."""
        return self._facts.get("backtest")

    @property
    def advice(self) -> str | None:
        return self._facts.get("advice")

    @property
    def estimate(self) -> dict[str, Any] | None:
        """The record of the estimates, if labels are awaited."""
        return self._facts.get("estimate")

    @property
    def notes(self) -> list[str]:
        return self._facts["notes"]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each period, with a column for each policy."""
        import pandas as pd

        return pd.json_normalize(self.periods, sep="_")

    def save_model(self, path: str | os.PathLike[str], policy: str | None = None) -> None:
        """That of the advised policy, or of another, for ``shiftlens-cli apply``."""
        refuse_overwriting(self._inputs, [Path(path)])
        advised_model(self._found, policy).save(Path(path))

    def save_report(self, path: str | os.PathLike[str]) -> None:
        refuse_overwriting(self._inputs, [Path(path)])
        write_monitoring_report(self._found, self._file, Path(path))

    def __repr__(self) -> str:
        return "\n".join(tell(self._found).lines)


def monitor(
    table: "str | os.PathLike[str] | pd.DataFrame | Domain",
    *,
    time: Column | Sequence[Column] = (),
    every: str | int = "auto",
    reference_until: str | float | datetime.date | None = None,
    reference_from: str | float | datetime.date | None = None,
    row_order: bool = False,
    label: Column | Literal[False] | None = None,
    model: str = "auto",
    label_delay: int = 0,
    task: Literal["auto", "classification", "regression"] = "auto",
    progress: Progress | None = None,
    **reading: Any,
) -> MonitorResult:
    """Find when one table changed, what that cost a model, and what would have helped.

    Parameters
    ----------
    table : path-like, pandas.DataFrame or Domain
    time : column or list of columns
        A date, its parts, epoch seconds or a batch number. It is found by rule unless named.
    every : str or int
        "day", "week", "month", "quarter", "year", "value" for each batch number, or a number of rows.
    reference_until, reference_from : date, number or a period's name, optional
        The reference is the periods that lie wholly before ``reference_until``. By default it is the first
        year or two, or else the first third.
    row_order : bool
        Take the order of the rows for the time, as is done where there is none.
    label : column or False, optional
    model : str
        "own" for the outputs in the table, which "auto" prefers; or the id of a model to train on the
        reference, "extra-trees" by default.
    label_delay : int
        The periods that pass before a period's labels come. Retraining waits for them.
    task : "auto", "classification" or "regression"
    progress : callable, optional
        Gets each step's update, and cancels by raising.
    **reading
        Any other option of `load_domains`. Gaps are kept and watched, unless ``missing="drop"``.

    Returns
    -------
    result
        With ``sentence``, ``periods``, ``changes``, ``latest_alarms``, ``backtest``, ``advice``, ``estimate``
        and ``notes``, and the methods ``to_frame``, ``save_model`` and ``save_report``.

    Examples
    --------
    >>> (table,) = load_example("seasons", rows=2)
    >>> monitor(table, every="month", reference_until="2024-01-01", model="logistic").latest_alarms
    ['CO']
    """
    progress = progress or silent
    first, until = ("" if end is None else str(end) for end in (reference_from, reference_until))
    settings = MonitorSettings(every, row_order, first, until, model, label_delay)
    options = ReadOptions.from_json({**reading, "time": time, "label": label})
    path = Path(table) if isinstance(table, str | os.PathLike) else None
    if isinstance(table, Domain):
        if given := options.as_json():
            raise ShiftlensError(f"A Domain has been read already, so give {listed(given)} to load_domains.")
        domains, notes, inputs = [table], [], []
    else:
        reader: Any = read_frame if path is None else read
        source = table if path is None else path
        options, found = read_for_monitoring(
            partial(reader, source, progress=progress), anchored(options), row_order=row_order
        )
        domains, notes, inputs = found.domains, found.all_notes, [path, *found.paths()] if path else []
    if len(domains) > 1:
        names = listed(domain.name for domain in domains)
        raise ShiftlensError(f"That holds several domains: {names}. Give one of those from load_domains.")
    result = with_costs(watch_columns(domains[0], settings, task, progress), progress)
    file = path and FileInput(path, options, "")
    return MonitorResult(replace(result, notes=(*notes, *result.notes)), file, inputs)

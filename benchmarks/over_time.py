"""Alarms beside NannyML's univariate drift: planted faults, quiet months, speed and memory.

Run: python -m benchmarks.over_time [--peer PYTHON] [faults] [quiet] [speed] [--table FILE.csv UNTIL]...

PYTHON is an interpreter that has nannyml, statsmodels and pandas 2. It needs an environment of its own.
A table of yours needs a column `date`, and nine months after the reference, which ends before UNTIL.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from operator import add
from pathlib import Path

import numpy as np
import pandas as pd

from shiftlens.solvers import Domain, load_domains, monitor

Spoil = Callable[[pd.Series], pd.Series]


def _stuck(cells: pd.Series) -> pd.Series:
    return cells * 0 + cells.dropna().iloc[0]


FAULTS: dict[str, tuple[str, Spoil]] = {
    "CO in mg": ("CO", lambda cells: cells / 1000),
    "CO a tenth": ("CO", lambda cells: cells / 10),
    "SO2 tenfold": ("SO2", lambda cells: cells * 10),
    "TEMP in °F": ("TEMP", lambda cells: (cells * 1.8 + 32).round(1)),
    "PRES in kPa": ("PRES", lambda cells: (cells / 10).round(1)),
    "WSPM in km/h": ("WSPM", lambda cells: (cells * 3.6).round(1)),
    "TEMP + 8": ("TEMP", lambda cells: cells + 8),
    "PRES + 10": ("PRES", lambda cells: cells + 10),
    "DEWP + 10": ("DEWP", lambda cells: cells + 10),
    "NO2 + 40": ("NO2", lambda cells: cells + 40),
    "O3 stuck": ("O3", _stuck),
    "TEMP stuck": ("TEMP", _stuck),
}
SLIGHT_FAULTS: dict[str, tuple[str, Spoil]] = {
    "NO2 in ppb": ("NO2", lambda cells: (cells / 1.88).round()),
    "O3 in ppb": ("O3", lambda cells: (cells / 1.96).round()),
    "PM10 doubled": ("PM10", lambda cells: cells * 2),
    "TEMP + 4": ("TEMP", lambda cells: cells + 4),
    "O3 + 40": ("O3", lambda cells: cells + 40),
    "WSPM + 1": ("WSPM", lambda cells: cells + 1),
}
"""These stay well within the column's usual range."""
_ONSETS, _LASTING, _UNTIL = ("2016-03", "2016-06", "2016-09"), 6, "2016-03-01"


@dataclass(frozen=True)
class Case:
    table: pd.DataFrame | Domain
    until: str


Answer = tuple[dict[str, list[str]], float]
"""The alarms of each month after the reference, and the seconds of CPU."""


def ours(cases: Sequence[Case]) -> Iterator[Answer]:
    for case in cases:
        started = time.process_time()
        reading = {} if isinstance(case.table, Domain) else {"time": "date", "label": False}
        result = monitor(case.table, every="month", reference_until=case.until, **reading)
        alarms = {own["name"]: own["alarms"] for own in result.periods if not own["reference"]}
        yield alarms, time.process_time() - started


def peer(python: str, cases: Sequence[Case]) -> list[Answer]:
    with tempfile.TemporaryDirectory() as folder:
        jobs = [(str(Path(folder, f"{at}.parquet")), case.until) for at, case in enumerate(cases)]
        for (path, _), case in zip(jobs, cases, strict=True):
            case.table.to_parquet(path)
        script = Path(__file__).with_name("over_time_peer.py")
        printed = subprocess.check_output([python, "-I", script], input=json.dumps(jobs), text=True)
    return [tuple(json.loads(line)) for line in printed.splitlines()]


def _rivals(python: str | None, cases: Sequence[Case]) -> dict[str, list[Answer]]:
    return {"Shiftlens": list(ours(cases)), **({"NannyML": peer(python, cases)} if python else {})}


def _air() -> pd.DataFrame:
    if not (folder := os.environ.get("SHIFTLENS_DATA")):
        sys.exit("SHIFTLENS_DATA does not name the folder of public data.")
    table, parts = pd.read_csv(Path(folder, "over-time", "air-tiantan.csv")), ["year", "month", "day", "hour"]
    return table.assign(date=pd.to_datetime(table[parts])).drop(columns=[*parts, "No", "station"])


def _noise(rows: int, months: int, seed: int = 0) -> pd.DataFrame:
    table = pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, 30))).add_prefix("x")
    end = pd.Timestamp("2020-01-01") + pd.DateOffset(months=months)
    return table.assign(date=pd.date_range("2020-01-01", end, periods=rows + 1)[:-1].floor("s"))


def _planted(
    title: str,
    python: str | None,
    sound: Case,
    planted: Mapping[str, tuple[str, Spoil]],
    onsets: Sequence[str],
) -> Iterator[str]:
    table, cases, truth = sound.table, [], []
    month = table["date"].dt.strftime("%Y-%m")
    for name, (column, spoil) in planted.items():
        for onset in onsets:
            months = list(pd.period_range(onset, periods=_LASTING, freq="M").astype(str))
            cells, during = table[column].astype(float), month.isin(months)
            cases.append(
                Case(table.assign(**{column: cells.mask(during, spoil(cells[during]))}), sound.until)
            )
            truth.append((name, column, months))
    for rival, answers in _rivals(python, cases).items():
        pairs = list(zip(truth, (alarms for alarms, _ in answers), strict=True))
        named = np.array([[column in alarms[own] for own in months] for (_, column, months), alarms in pairs])
        missed = dict.fromkeys(name for (name, *_), own in zip(truth, named, strict=True) if not own[0])
        yield (
            f"{title}, {rival}: {named[:, 0].sum()} of {len(named)} in their first month, {named.sum()} of "
            f"{named.size} faulty months. Late or missed: {', '.join(missed) or 'none'}"
        )


def _unplanted(title: str, python: str | None, cases: Sequence[Case]) -> Iterator[str]:
    for rival, answers in _rivals(python, cases).items():
        raised = [bool(found) for alarms, _ in answers for found in alarms.values()]
        yield f"Quiet, {title}, {rival}: an alarm in {sum(raised)} of {len(raised)} months"


def faults(python: str | None) -> Iterator[str]:
    for title, planted in (("Faults", FAULTS), ("Slight faults", SLIGHT_FAULTS)):
        yield from _planted(title, python, Case(_air(), _UNTIL), planted, _ONSETS)


def other_table(python: str | None, path: Path, until: str) -> Iterator[str]:
    """A unit, an offset of one deviation and a stuck sensor, in the first three columns that vary freely."""
    table, planted = pd.read_csv(path, parse_dates=["date"]), {}
    numbers = table.select_dtypes("number")
    for column in [name for name in numbers if numbers[name].value_counts(normalize=True).max() < 0.2][:3]:
        planted |= {
            f"{column} a tenth": (column, lambda cells: cells / 10),
            f"{column} higher": (column, partial(add, table[column].std())),
            f"{column} stuck": (column, _stuck),
        }
    yield from _planted(path.stem, python, Case(table, until), planted, [str(pd.Period(until, "M") + 3)])
    yield from _unplanted(path.stem, python, [Case(table, until)])


def quiet(python: str | None) -> Iterator[str]:
    air, groups = _air(), {}
    for months in (36, 24, 12, 6):
        until = pd.Timestamp("2013-03-01") + pd.DateOffset(months=months)
        groups[f"air-tiantan, {months} months of reference"] = [Case(air, f"{until:%Y-%m-%d}")]
    for months, until in ((24, "2022-01-01"), (3, "2020-04-01")):
        tables = [_noise(500 * (months + 12), months + 12, seed) for seed in range(5)]
        groups[f"30 columns of noise, {months} months of reference"] = [Case(own, until) for own in tables]
    for title, cases in groups.items():
        yield from _unplanted(title, python, cases)


def speed(python: str | None) -> Iterator[str]:
    small, large = (Case(_noise(rows, 36), "2021-01-01") for rows in (100_000, 1_000_000))
    tenth, whole = (min(seconds for _, seconds in ours([case] * 3)) for case in (small, large))
    yield f"1,000,000 x 30 from a DataFrame: {whole:.2f} s, {whole / tenth:.1f} times a tenth of the rows"
    (table,) = load_domains(large.table, label=False)
    alone = min(seconds for _, seconds in ours([Case(table, large.until)] * 3))
    yield f"From a table that has been read: {alone:.2f} s"
    del table
    tracemalloc.start()
    list(ours([large]))
    peak, size = tracemalloc.get_traced_memory()[1], large.table.memory_usage().sum()
    tracemalloc.stop()
    yield f"Memory at the peak, the table included: {(peak + size) / size:.2f} times the table's"
    if python:
        seconds = min(seconds for _, seconds in peer(python, [large] * 3))
        yield f"NannyML: {seconds:.1f} s, {seconds / whole:.1f} and {seconds / alone:.1f} times those"


def main() -> None:
    parts = {part.__name__: part for part in (faults, quiet, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--peer", metavar="PYTHON")
    parser.add_argument("--table", nargs=2, action="append", default=[], metavar=("FILE.csv", "UNTIL"))
    arguments = parser.parse_args()
    runs = [parts[name](arguments.peer) for name in arguments.parts or (() if arguments.table else parts)]
    runs += [other_table(arguments.peer, Path(path), until) for path, until in arguments.table]
    for line in chain.from_iterable(runs):
        print(line, flush=True)


if __name__ == "__main__":
    main()

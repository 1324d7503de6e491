"""Print the tables of docs/recommend.md, and write a row for each task. SHIFTLENS_DATA names the data."""

import argparse
import os
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from .recommend_rule import left_out_predictions
from .recommend_runs import Run, runs

_SKADA = ("skada SA", "skada CORAL", "skada OT")
_COLUMNS = ("Logistic", "Forest", *_SKADA, "Recommend", "Left out", "Hindsight", "Told the mix")
_BALANCED = ("Logistic", "Forest", "Recommend")
_ONE_ROW = ("R's tables", "Real shifts, skewed", "More real shifts")
"""Sections whose sets get no rows of their own."""


def task_table(every: Sequence[Run]) -> pd.DataFrame:
    left_out, rows = left_out_predictions(every), []
    for run in every:
        probabilities = run.probabilities()
        best = max(run.candidates, key=lambda title: run.accuracy(run.candidates[title]))
        ours = {
            "Recommend": probabilities.argmax(1),
            "Left out": left_out[run],
            "Hindsight": run.candidates[best],
            "Told the mix": run.told().argmax(1),
        }
        predicted = run.rivals | ours
        row = {"Section": run.section, "Set": run.group, "Task": run.name}
        row |= {name: run.accuracy(predicted[name]) for name in _COLUMNS}
        row |= {f"{name}, balanced": run.accuracy(predicted[name], balanced=True) for name in _COLUMNS}
        rows.append(row | {"Best candidate": best, "Confidence": 100 * probabilities.max(1).mean()})
    return pd.DataFrame(rows)


def print_markdown(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(
            "| " + " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row) + " |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keep", type=Path, help="a folder for each task's predictions, to resume from")
    keep = parser.parse_args().keep
    warnings.simplefilter("ignore")
    tasks = task_table(list(runs(Path(os.environ["SHIFTLENS_DATA"]), keep, with_skada=True)))
    tasks.to_csv(keep / "tasks.csv", index=False, float_format="%.1f")
    columns, rows = [*_COLUMNS, *(f"{name}, balanced" for name in _BALANCED)], []
    for section, own in tasks.groupby("Section", sort=False):
        sets = own.groupby("Set", sort=False)[columns].mean()
        rows.append([f"**{section}** ({len(own)})", *sets.mean()])
        rows += [
            [name, *means] for name, means in sets.iterrows() if len(sets) > 1 and section not in _ONE_ROW
        ]
    print_markdown(["Tasks", *columns], rows)
    losses = tasks[tasks.Recommend < tasks.Logistic - 2]
    shown = ["Logistic", "Forest", "Recommend"]
    print_markdown(
        ["Loss", *shown], [[f"{row.Set}: {row.Task}", *row[shown]] for _, row in losses.iterrows()]
    )
    for column in ("Left out", "Told the mix"):
        print(f"{column}, {np.sum(tasks[column] < tasks.Logistic - 2)} of {len(tasks)} lose over 2.")
    print(f"Mean confidence misses by {(tasks.Confidence - tasks.Recommend).abs().mean():.1f} points.")
    print(f"Every task is in {keep / 'tasks.csv'}.")


if __name__ == "__main__":
    main()

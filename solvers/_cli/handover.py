"""The files that run, replay and recommend write alike."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

from .._core import Progress, check_report_name, check_table_name
from .._export import (
    FittedModel,
    check_own_table_name,
    target_part,
    write_added,
    write_corrected,
    write_unusual,
)
from .._pipeline import Result
from .._review import Checks
from .guard import Writes
from .notes import reading_notes
from .repeating import repeating_command

Output = tuple[Path | None, str, Callable[[Path], object]]
"""Where, what, and how to write it. That may return a list of notes."""


def add_handover_arguments(add: Callable[..., object]) -> None:
    add(
        "--table",
        action=Writes,
        metavar="FILE",
        help="your own table with the predictions added: .csv, .xlsx, .parquet or .h5ad",
    )
    add("--corrected", action=Writes, metavar="FILE", help="your own table with its features corrected")
    add(
        "--unusual", action=Writes, metavar="FILE", help="how unlike the other side each row of both sides is"
    )
    add("--model", action=Writes, metavar="FILE.npz", help="the fitted model, for the apply command")
    add("--report", action=Writes, metavar="FILE.html", help="one page for someone without Shiftlens")


def check_names(arguments: argparse.Namespace, *tables: Path | None) -> None:
    for path in filter(None, (arguments.out, arguments.unusual, *tables)):
        check_table_name(path)
    check_own_table_name(arguments.table)
    check_own_table_name(arguments.corrected)
    check_report_name(arguments.report)


def handover(
    results: Sequence[Result],
    checks: Checks,
    arguments: argparse.Namespace,
    progress: Progress,
) -> list[Output]:
    """Of one target or several."""

    def report(path: Path) -> None:
        from .._export import write_report  # matplotlib is slow to import

        noted = [result.noting(reading_notes(arguments)) for result in results]
        write_report(
            noted, checks, repeating_command(arguments, results[0].experiment.target), path, progress
        )

    return [
        (
            arguments.table,
            "your table with the predictions",
            lambda path: write_added([target_part(own, progress) for own in results], path),
        ),
        (
            arguments.corrected,
            "the corrected features",
            lambda path: write_corrected(results, path, progress),
        ),
        (arguments.unusual, "how unusual each row is", lambda path: write_unusual(results, path, progress)),
        (arguments.model, "the model", lambda path: FittedModel.of_sites(results).save(path)),
        (arguments.report, "the report", report),
    ]


def write_all(outputs: Sequence[Output]) -> list[str]:
    """A line for each file that was written."""
    written = []
    for path, what, write in outputs:
        if path:
            notes = write(path)
            written.append(f"Wrote {what} to {path}")
            written += [f"  {note}" for note in notes] if isinstance(notes, list) else []
    return written

"""shiftlens-cli sweep."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from .._core import Progress, ShiftlensError, check_figure_name, check_table_name, write_table
from .._examples import ExampleInput, examples
from .._project import FLATTERS, Document, Resolved, Sweep, grid_of, method_to_sweep, sweep_document
from .guard import Writes
from .handover import write_all
from .run import add_experiment_arguments, chosen_files, chosen_settings
from .terminal import Report, cell_text, table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--vary",
        metavar="NAME=V/V...",
        action="append",
        required=True,
        help="a number of the method, of the example or of the run, and its values; twice for a heatmap. "
        "A NAME alone is tried across its usual range",
    )
    add("--example", choices=examples(), metavar="NAME", help="a built-in example, in place of files")
    add_experiment_arguments(parser, needs_files=False)
    add("--out", action=Writes, metavar="FILE", help="a row a run: .csv, .npz or .mat")
    add("--figure", action=Writes, metavar="FILE", help="the curves or heatmaps: .pdf, .svg or .png")


def _chosen_example(arguments: argparse.Namespace) -> Resolved:
    """Its own method, preprocessing and task hold, unless flags name others."""
    origin = ExampleInput.of(arguments.example)
    domains = origin.make()
    document = Document.of_example(origin, domains)
    own = document.settings
    if not arguments.plugin:
        arguments.method = arguments.method or own.method
    settings = chosen_settings(arguments)
    left = {name: getattr(own, name) for name in ("preprocess", "task") if getattr(settings, name) == "auto"}
    if settings.method == own.method:
        left["parameters"] = {**own.parameters, **settings.parameters}
    return Resolved(replace(document, settings=replace(settings, **left)), {origin: domains}, ())


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    files = [arguments.source, arguments.target]
    if any(files) if arguments.example else not all(files):
        raise ShiftlensError("A sweep takes either --source and --target, or --example.")
    vary = {name.strip(): values for name, _, values in (each.partition("=") for each in arguments.vary)}
    if len(vary) < len(arguments.vary):
        raise ShiftlensError("--vary names the same parameter twice. Give its values as NAME=1/2/3.")
    check_figure_name(arguments.figure)
    if arguments.out:
        check_table_name(arguments.out)
    if not (arguments.method or arguments.plugin or arguments.example):
        arguments.method = method_to_sweep(vary)
    resolved = _chosen_example(arguments) if arguments.example else chosen_files(arguments, progress)
    document = resolved.document
    grid = grid_of(vary, document.settings, document.example)
    return _report(sweep_document(document, resolved.data, grid, progress), document, arguments)


def _report(sweep: Sweep, document: Document, arguments: argparse.Namespace) -> Report:
    rows, names = sweep.rows(), [axis.name for axis in sweep.grid.axes]
    columns = {name: np.array([row[name] for row in rows], object) for name in rows[0]}

    def figure(path: Path) -> None:
        from .._views import save_figure  # matplotlib is slow to import

        charts = sweep.charts()
        save_figure([charts[at : at + 2] for at in range(0, len(charts), 2)], path)

    written = write_all(
        [
            (arguments.out, "the runs", lambda path: write_table(columns, path)),
            (arguments.figure, "the figure", figure),
        ]
    )
    shown = [name for name in columns if name != "error" and any(row[name] is not None for row in rows)]
    text = table([shown, *([cell_text(row[name]) for name in shown] for row in rows)])
    notes = [FLATTERS] if any(np.isfinite(each.score) for each in sweep.runs) else []
    runs = [
        {"value": row[names[0]] if len(names) == 1 else [row[name] for name in names], **row} for row in rows
    ]
    problems = [
        f"{', '.join(f'{name}={value}' for name, value in each.point.items())} failed. {each.error}"
        for each in sweep.runs
        if each.error
    ]
    if not sweep.is_complete:
        problems.append("stopped; these are the runs so far.")
    data = {"vary": names, "settings": document.settings.as_json(), "runs": runs, "notes": notes}
    return Report(
        "\n".join([document.settings.method_title, text, *(f"Note: {note}" for note in notes), *written]),
        data,
        problems,
    )

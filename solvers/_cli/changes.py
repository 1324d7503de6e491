"""shiftlens-cli changes."""

import argparse
from dataclasses import asdict

from .._core import Progress, check_figure_name
from .._pipeline import Experiment, Settings
from .._views import ShiftDescription, change_in_words, effect_text, find_changes
from .guard import Writes
from .reading import add_reader_arguments, load_files, only_domain
from .task import add_task_argument
from .terminal import Once, Report, table

_LISTED = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--source", metavar="FILE", nargs="+", action="extend", required=True, help="repeatable")
    add("--target", metavar="FILE", action=Once, required=True, help="no labels are needed on either side")
    add(
        "--figure",
        action=Writes,
        metavar="FILE",
        help="the shift and the most changed features: .pdf, .svg or .png",
    )
    add(
        "--rank",
        choices=("size", "effect"),
        default="size",
        help="list by size, or by effect on the predictions",
    )
    add_task_argument(parser)
    add_reader_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    check_figure_name(arguments.figure)
    *sources, target = load_files(
        [*arguments.source, arguments.target], arguments, progress, needs_labels=False
    )
    experiment = Experiment(
        tuple(domain for loaded in sources for domain in loaded.domains),
        only_domain(target),
        Settings(task=arguments.task),
    )
    changes = find_changes(experiment, experiment.domains, progress)
    changes = changes.by_effect() if arguments.rank == "effect" else changes
    if arguments.figure:
        from .._views import save_figure  # matplotlib is slow to import

        rows, title = changes.figure()
        save_figure(rows, arguments.figure, title)
    rows = [
        (feature.name, f"{feature.gap:.2f}", effect_text(feature), change_in_words(feature))
        for feature in changes.features[:_LISTED]
    ]
    effect = "Effect on predictions" if any(row[2] for row in rows) else ""
    ranking = ["", table([("Feature", "Change (0 to 1)", effect, ""), *rows])] if rows else []
    text = "\n".join([changes.sentence(), *ranking, *(f"Note: {note}" for note in changes.notes)])
    return Report(text, asdict(ShiftDescription.of(changes)))

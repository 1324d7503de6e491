"""shiftlens-cli replay."""

import argparse
from pathlib import Path

from .._core import Progress, ShiftlensError
from .._project import MissingFile, load_project, relinked, resolve
from .outputs import add_output_arguments, chosen_view, report, run_and_write
from .plugins import add_plugin_argument, load_plugins
from .terminal import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="P.shiftlens")
    parser.add_argument(
        "--relink",
        type=Path,
        metavar="FILE",
        action="append",
        default=[],
        help="where the next missing data file is now; others are looked for beside it",
    )
    add_plugin_argument(parser)
    parser.add_argument(
        "--without-plugin",
        action="store_true",
        help="if its method is a plug-in that is not loaded, adapt nothing",
    )
    add_output_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    load_plugins(arguments)
    project, notes = load_project(arguments.project), []
    if missing := project.missing_plugin():
        if not arguments.without_plugin:
            raise ShiftlensError(f"{missing} Load it with --plugin FILE.py, or go on with --without-plugin.")
        project, notes = project.without_plugin(), [f"{missing} Nothing is adapted."]
    document, places = project.document, list(arguments.relink)
    while True:
        try:
            resolved = resolve(document, {}, progress)
            break
        except MissingFile as absent:
            if not places:
                raise ShiftlensError(f"{absent} Say where it is now with --relink FILE.") from absent
            document = relinked(document, absent.origin.path, places.pop(0))
    result, written = run_and_write(
        resolved, project, chosen_view(project.view, arguments), arguments, progress
    )
    return report(
        result, written, resolved.document.checks(resolved.data), resolved.notes, [*notes, *resolved.changes]
    )

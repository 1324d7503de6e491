"""shiftlens-cli replay."""

import argparse
from pathlib import Path

from .._core import Progress, ShiftlensError
from .._project import MissingFile, load_project, relinked, resolve
from .outputs import add_output_arguments, report, run_and_write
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
    add_output_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    project = load_project(arguments.project)
    document, places = project.document, list(arguments.relink)
    while True:
        try:
            resolved = resolve(document, {}, progress)
            break
        except MissingFile as missing:
            if not places:
                raise ShiftlensError(f"{missing} Say where it is now with --relink FILE.") from missing
            document = relinked(document, missing.origin.path, places.pop(0))
    return report(run_and_write(resolved, project.view, arguments, progress), warnings=resolved.changes)

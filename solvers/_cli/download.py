"""shiftlens-cli download: fetch the Office-Caltech10 SURF features."""

import argparse

from .._core import Progress
from .._examples import CREDIT, fetch_office_caltech
from .terminal import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"The four files are kept in your cache, and their paths are printed. {CREDIT}"


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    paths = fetch_office_caltech(progress)
    return Report("\n".join([*map(str, paths), "", CREDIT]), {"files": paths, "credit": CREDIT})

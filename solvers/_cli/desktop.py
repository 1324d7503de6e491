"""shiftlens-cli desktop: add Shiftlens to the desktop's menu, or take it away."""

import argparse

from .._core import Progress
from .._desktop import add_to_desktop, is_on_desktop, remove_from_desktop
from .terminal import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take the entry and the file type away again")


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    change = remove_from_desktop() if arguments.remove else add_to_desktop()
    lines = [change.summary, *(f"  {path}" for path in change.files)]
    return Report("\n".join(lines), {"added": is_on_desktop(), "files": change.files})

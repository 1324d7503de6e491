"""The shiftlens-cli entry point."""

import argparse
import errno
import json
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module, metadata

from .._core import Fixable, ShiftlensError, ShiftlensWarning, describe
from .guard import guard
from .notes import reading_notes, with_notes
from .terminal import as_flag, prepare_streams, progress_bars

# Each command is a module here with add_arguments(parser) and execute(arguments, progress) -> Report.
_COMMANDS = {
    "inspect": "show how feature files are read",
    "download": "fetch the Office-Caltech10 SURF features",
    "changes": "say how large the shift is, and which features changed",
    "monitor": "find when one table changed, what it cost, and what would have helped",
    "run": "adapt sources to a target and predict its labels",
    "compare": "run several methods on the same data, the best first",
    "sweep": "run at each value of one parameter or two, and compare",
    "replay": "run a saved project again",
    "apply": "predict a new file with a saved model",
    "rank": "rank the sources of each domain by ROD",
    "recommend": "predict an unlabelled target, choosing the method without its labels",
    "bench": "compare methods under a protocol",
    "analyse": "compute the data behind one of the papers' figures",
    "cache": "show the caches' sizes, or clear them",
    "desktop": "add Shiftlens to the desktop's menu, and have projects open in it",
}


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="shiftlens-cli", description="Domain adaptation without a window.")
    parser.add_argument("--version", action="version", version=metadata.version("shiftlens"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        # No abbreviations: a flag added later must not break a script that shortened another.
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == chosen:  # importing only this command keeps start-up short
            module = import_module(f".{name}", __package__)
            module.add_arguments(command)
            command.add_argument("--json", action="store_true", help="print the result as JSON")
            command.set_defaults(execute=module.execute)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    words = list(sys.argv[1:] if argv is None else argv)
    arguments = _parser(words[0] if words else "").parse_args(words)
    arguments.words = words
    try:
        with progress_bars() as progress, warnings.catch_warnings():
            warnings.simplefilter("ignore", ShiftlensWarning)  # reports carry these as notes
            guard(arguments)
            report = with_notes(arguments.execute(arguments, progress), arguments)
    except (ShiftlensError, OSError, MemoryError) as error:
        text = error.worded(as_flag) if isinstance(error, Fixable) else describe(error)
        for note in reading_notes(arguments):  # how a file was read is often why it is of no use
            print(f"Note: {note}", file=sys.stderr)
        print(f"shiftlens-cli: {text}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("shiftlens-cli: stopped.", file=sys.stderr)
        return 130
    try:
        print(
            json.dumps(report.as_json(), indent=2, allow_nan=False) if arguments.json else report.text,
            flush=True,
        )
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows' word for a closed pipe
            raise
        # The reader has seen enough, as head does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would complain at its exit
    for problem in report.problems:
        print(f"shiftlens-cli: {problem}", file=sys.stderr)
    return 1 if report.problems else report.status

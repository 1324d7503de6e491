"""The shiftlens entry point."""

import argparse
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from ..solvers._core import describe
from ._display import display_problem

if TYPE_CHECKING:  # Qt is imported only once the display has been checked
    from ._application import Application


def prepare_application() -> "Application":
    from ._application import Application
    from ._preferences import preferences
    from ._theme import apply_theme, system_theme

    app = Application()
    apply_theme(preferences().value("theme", system_theme()))
    # Drawing gives up the interpreter at each call into Qt, and waits this long to get it back.
    sys.setswitchinterval(0.0005)
    return app


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="shiftlens", description="Domain adaptation that you can watch.")
    parser.add_argument(
        "paths", metavar="FILE", type=Path, nargs="*", help="data files or folders, or one project"
    )
    parser.add_argument(
        "--plugin",
        metavar="FILE.py",
        type=Path,
        action="append",
        default=[],
        help="run this file, and offer its methods",
    )
    arguments = parser.parse_args(argv)
    if problem := display_problem():
        print(f"shiftlens: {problem}", file=sys.stderr)
        return 1

    from PyQt6.QtCore import QTimer

    from ._window import MainWindow
    from ._worker import join_all

    app = prepare_application()
    window = MainWindow(arguments.paths, arguments.plugin)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """PyQt aborts the process on an exception in a slot, unless there is a hook."""
        traceback.print_exception(kind, error, trace)
        window.complain(describe(error))

    sys.excepthook = report
    app.file_wanted.connect(lambda path: window.open_paths([path]))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it; unsaved work is offered at the next start
    window.show()
    QTimer.singleShot(0, window.fill)
    status = app.exec()
    join_all()
    return status

"""What commands print: reports, tables and progress bars."""

import argparse
import codecs
import io
import math
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from tqdm import tqdm

from .._core import Hurry, Progress, Remedy, Update, shell_command

_IN_ASCII = {
    "→": "->",
    "←": "<-",
    "−": "-",
    "–": "-",
    "×": "x",
    "±": "+/-",
    "…": "...",
    "≥": ">=",
    "≤": "<=",
    "α": "alpha",
    "β": "beta",
    "λ": "lambda",
    "μ": "mu",
    "ρ": "rho",
}


@dataclass(frozen=True)
class Report:
    """A command's result, for people and for --json. Any problem makes the exit status 1."""

    text: str
    data: Any
    problems: Sequence[str] = ()
    wants_notes: bool = True
    """False where the command itself says how each file was read."""
    is_aligned: bool = True
    """False where its own notes do not say how the domains were matched with each other."""
    status: int = 0
    """The exit status where there is no problem."""

    def as_json(self) -> Any:
        return _plain(self.data)


def prepare_streams() -> None:
    """A file or a pipe gets UTF-8, where Windows would use a code page that has no arrow and few names."""
    codecs.register_error("shiftlens", _in_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_settled = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=stream.encoding if is_settled else "utf-8", errors="shiftlens")


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    sign = error.object[error.start]
    return _IN_ASCII.get(sign) or sign.encode("ascii", "backslashreplace").decode(), error.start + 1


def as_flag(remedy: Remedy) -> str:
    flag = f"--{remedy.option.replace('_', '-')}"
    return flag if remedy.value is True else shell_command([flag, str(remedy.value)])


class Once(argparse.Action):
    """For a flag that looks repeatable, where argparse would keep the last value without a word."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        if getattr(namespace, self.dest) is not None:
            parser.error(f"{option_string} can be given only once")
        setattr(namespace, self.dest, values)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if value is None or isinstance(value, int | float | str) else str(value)


def cell_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if math.isfinite(value) else "-"
    return "-" if value is None else str(value)


def table(rows: Sequence[Sequence[object]]) -> str:
    """Rows of equal length as aligned columns."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in cells
    )


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar on standard error, when that is a terminal."""
    with tqdm(disable=None, leave=False, unit="") as bar, _first_interrupt_hurries() as hurry:
        stage = ""

        def show(update: Update) -> None:
            nonlocal stage
            hurry.see(update)
            if bar.disable:
                return
            if update.stage != stage:
                stage = update.stage
                bar.total = update.total or None
                bar.set_description_str(stage, refresh=False)
                bar.reset()
            bar.update(update.done - bar.n)

        yield show


@contextmanager
def _first_interrupt_hurries() -> Iterator[Hurry]:
    """Ctrl+C keeps the best answer so far, where there is one. A second stops at once."""
    hurry = Hurry()
    if threading.current_thread() is not threading.main_thread():  # no other may handle signals
        yield hurry
        return
    earlier = signal.signal(signal.SIGINT, lambda *given: hurry.ask() or signal.default_int_handler(*given))
    try:
        yield hurry
    finally:
        signal.signal(signal.SIGINT, earlier)

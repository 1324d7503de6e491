"""Commands for the user to copy, written for this system's shell: cmd.exe on Windows, and sh elsewhere."""

import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

_BARE_IN_CMD = re.compile(r"[\w+=:./\\-]+")
_OUTSIDE_QUOTES = {"%": "%", "\n": "^\n\n"}


def shell_command(words: Iterable[str]) -> str:
    return " ".join(map(_cmd_word if sys.platform == "win32" else shlex.quote, words))


def shell_comment(text: str) -> str:
    return f"rem {text}" if sys.platform == "win32" else f"# {text}"


def _cmd_word(word: str) -> str:
    """cmd.exe ends a line and expands %NAME% even between quotes. No variable is called "NAME" with them."""
    if _BARE_IN_CMD.fullmatch(word):
        return word
    pieces = re.split(r"([%\n])" if word.count("%") > 1 else r"(\n)", word)
    return "".join(_OUTSIDE_QUOTES[piece] if at % 2 else _quoted(piece) for at, piece in enumerate(pieces))


def _quoted(text: str) -> str:
    """The C runtime halves backslashes before a quote. It reads "" as one, and cmd.exe stays in quotes."""
    inside = re.sub(r'(\\+)(?="|\Z)', r"\1\1", text).replace('"', '""')
    return f'"{inside}"'


def install_command(package: str) -> str:
    """For the Python that is running. Windows runs the window in pythonw.exe, which would print nothing."""
    python = Path(sys.executable)
    console = python.with_name(python.name.replace("pythonw.exe", "python.exe"))
    return shell_command([str(console), "-m", "pip", "install", package])

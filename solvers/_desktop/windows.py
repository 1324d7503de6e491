"""A shortcut in the Start menu, and a file type in the user's part of the registry."""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import list2cmdline

from .._core import user_folder
from .launcher import PROJECT_KIND, delete, start_words, write_icon
from .windows_shortcut import write_shortcut

assert sys.platform == "win32"
import winreg  # noqa: E402

PLACE = "the Start menu"
_CLASSES = r"Software\Classes"
_SUFFIX, _KIND = ".shiftlens", "Shiftlens.Project"
_ASSOCIATIONS_CHANGED = 0x08000000


def entry() -> Path:
    return Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Shiftlens.lnk")


def _icon() -> Path:
    return user_folder("state").absolute() / "shiftlens.ico"


def _keys() -> dict[str, str]:
    """Each with its default value, and after the key that holds it."""
    return {
        _KIND: PROJECT_KIND,
        rf"{_KIND}\DefaultIcon": str(_icon()),
        rf"{_KIND}\shell": "open",
        rf"{_KIND}\shell\open": "",
        rf"{_KIND}\shell\open\command": f'{list2cmdline(start_words())} "%1"',
        _SUFFIX: _KIND,
    }


def add() -> list[Path]:
    write_icon(_icon())
    entry().parent.mkdir(parents=True, exist_ok=True)
    write_shortcut(entry(), start_words(), _icon())
    for key, value in _keys().items():
        winreg.SetValue(winreg.HKEY_CURRENT_USER, rf"{_CLASSES}\{key}", winreg.REG_SZ, value)
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, rf"{_CLASSES}\{_KIND}\shell\open") as verb:
        winreg.SetValueEx(verb, "FriendlyAppName", 0, winreg.REG_SZ, "Shiftlens")  # and not "Python"
    _announce()
    return [entry(), _icon()]


def remove() -> list[Path]:
    for key in reversed(_keys()):
        with suppress(FileNotFoundError, PermissionError):  # gone, or another program has added to it
            if key != _SUFFIX or winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"{_CLASSES}\{key}") == _KIND:
                winreg.DeleteKey(winreg.HKEY_CURRENT_USER, rf"{_CLASSES}\{key}")
    _announce()
    return delete([entry(), _icon()])


def _announce() -> None:
    ctypes.windll.shell32.SHChangeNotify(_ASSOCIATIONS_CHANGED, 0, None, None)

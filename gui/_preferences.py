"""What the window remembers between starts."""

from pathlib import Path

from PyQt6.QtCore import QByteArray, QSettings

from ..solvers._core import user_folder

_MOST_RECENT = 10


def preferences() -> QSettings:
    return QSettings(str(user_folder("state") / "window.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    stored = preferences().value("recent")
    return [
        Path(text) for text in (stored if isinstance(stored, list) else [stored]) if isinstance(text, str)
    ]


def stored_bytes(name: str) -> QByteArray:
    """A saved layout. One that is damaged counts as none."""
    stored = preferences().value(name)
    return stored if isinstance(stored, QByteArray) else QByteArray()


def remember_file(path: Path) -> None:
    paths = list(dict.fromkeys([path.absolute(), *recent_files()]))[:_MOST_RECENT]
    preferences().setValue("recent", [str(path) for path in paths])

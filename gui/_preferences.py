"""What the window remembers between starts."""

from pathlib import Path

from PyQt6.QtCore import QSettings

from ..solvers._core import user_folder

_MOST_RECENT = 10


def preferences() -> QSettings:
    return QSettings(str(user_folder("state") / "window.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    return [Path(text) for text in preferences().value("recent", [], list)]


def remember_file(path: Path) -> None:
    paths = list(dict.fromkeys([path.absolute(), *recent_files()]))[:_MOST_RECENT]
    preferences().setValue("recent", [str(path) for path in paths])

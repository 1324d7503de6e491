"""What the window remembers between starts."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PyQt6.QtCore import QByteArray, QSettings

from ..solvers._core import user_folder

_MOST_RECENT = 10
_saver = ThreadPoolExecutor(max_workers=1)


def _settings(folder: Path) -> QSettings:
    return QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat)


def _recent(settings: QSettings) -> list[Path]:
    stored = settings.value("recent")
    return [
        Path(text) for text in (stored if isinstance(stored, list) else [stored]) if isinstance(text, str)
    ]


def preferences() -> QSettings:
    """They are opened behind any write that is still on its way."""
    _saver.submit(lambda: None).result()
    return _settings(user_folder("state"))


def recent_files() -> list[Path]:
    return _recent(preferences())


def stored_bytes(name: str) -> QByteArray:
    """A saved layout. One that is damaged counts as none."""
    stored = preferences().value(name)
    return stored if isinstance(stored, QByteArray) else QByteArray()


def remember_file(path: Path) -> None:
    """QSettings waits for the disk to confirm a write, which the window must not."""

    def write(newest: Path, folder: Path) -> None:
        settings = _settings(folder)
        paths = list(dict.fromkeys([newest, *_recent(settings)]))[:_MOST_RECENT]
        settings.setValue("recent", [str(each) for each in paths])
        settings.sync()

    _saver.submit(write, path.absolute(), user_folder("state"))

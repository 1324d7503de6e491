"""Where Shiftlens keeps its own files, and how it writes any file."""

import hashlib
import os
import shutil
import sys
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import Literal

import platformdirs

from .errors import ShiftlensError

CACHE_LIMITS = {"encoded.sqlite": 2_000_000_000, "unpacked": 5_000_000_000, "trials": 200_000_000}
"""In bytes, for all that grows in the cache folder."""


def user_folder(kind: Literal["cache", "state"]) -> Path:
    """The user's folder for downloads and finished trials, or for the layout and recovery files."""
    home = os.environ.get("SHIFTLENS_HOME")
    usual = platformdirs.user_cache_path if kind == "cache" else platformdirs.user_state_path
    folder = Path(home, kind) if home else usual("shiftlens")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def folder_bytes(path: Path) -> int:
    """Of a file, or of all the files under a folder."""
    return sum((file_stamp(own) or (0, 0))[1] for own in (path, *path.rglob("*")) if own.is_file())


def trim_cache(name: str) -> None:
    """Bring a folder of the cache under its limit. The oldest entries go first, and the newest never."""
    folder = user_folder("cache") / name
    entries = sorted(folder.glob("*"), key=lambda entry: file_stamp(entry) or (0, 0), reverse=True)
    for entry, total in list(zip(entries, accumulate(map(folder_bytes, entries)), strict=True))[1:]:
        if total > CACHE_LIMITS[name]:
            shutil.rmtree(entry, ignore_errors=True)
            with suppress(OSError):
                entry.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path with the same suffix. It takes ``path``'s place only once it is written in full."""
    final = path.resolve()
    scratch = final.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        if final.exists():  # what was private must not be readable meanwhile
            scratch.touch(0o600)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if final.exists():
            shutil.copymode(final, scratch)
        _put_in_place(scratch, final, path)
    except OSError as error:
        raise ShiftlensError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if scratch.exists():
            with suppress(OSError):  # Windows deletes no file that is read-only
                scratch.chmod(0o600)
            scratch.unlink()


def _put_in_place(scratch: Path, final: Path, named: Path) -> None:
    """Windows replaces no file that is open. A virus scanner lets go in a moment, and Excel does not."""
    for pause in (0.05, 0.15, 0.3, None):
        try:
            scratch.replace(final)
            return
        except PermissionError as error:
            if pause is None:
                raise _held(named) from error
            time.sleep(pause)


def _held(path: Path) -> ShiftlensError:
    if path.exists() and not os.access(path, os.W_OK):
        return ShiftlensError(f"Cannot write {path}: it is read-only. Choose another name.")
    return ShiftlensError(
        f"Cannot write {path}: another program, such as Excel, seems to have it open. "
        "Close it there and try again, or choose another name."
    )


def refuse_overwriting(inputs: Iterable[Path], outputs: Iterable[Path | None]) -> None:
    """No output may be another output, an input, or a file in an input folder, under any name or link."""
    wanted: dict[object, Path] = {}
    for path in filter(None, outputs):
        if path.is_dir():
            raise ShiftlensError(f"Cannot write {path}: it is a folder.")
        if not os.access(path.resolve().parent, os.W_OK):
            raise ShiftlensError(
                f"Cannot write {path}: its folder does not exist, or you may not write to it."
            )
        if sys.platform == "win32" and path.is_file():  # so that it is said before the work, and not after
            try:
                path.open("rb+").close()
            except PermissionError as error:
                raise _held(path) from error
        if (identity := _identity(path)) in wanted:
            raise ShiftlensError(f"{path} is named for two outputs. Give each a file of its own.")
        wanted[identity] = path
    if not any(path.exists() for path in wanted.values()):
        return
    for given in (path.expanduser() for path in inputs):
        for read in (given, *(given.rglob("*") if given.is_dir() else ())):
            if clash := wanted.get(_identity(read)):
                raise ShiftlensError(f"{clash} is an input of this run. Write to another file.")


def _identity(path: Path) -> object:
    with suppress(OSError):
        status = path.stat()
        if status.st_ino:  # some of Windows' network and cloud drives give every file the number 0
            return status.st_dev, status.st_ino
    name = str(path.resolve())
    return name.lower() if sys.platform in ("win32", "darwin") else name


def file_stamp(path: Path) -> tuple[int, int] | None:
    """It changes when the file does. None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def check_figure_name(path: Path | None) -> None:
    if path is not None and path.suffix.lower() not in (".pdf", ".svg", ".png"):
        raise ShiftlensError(f"A figure's name must end in .pdf, .svg or .png, and {path.name} does not.")


def check_report_name(path: Path | None) -> None:
    if path is not None and path.suffix.lower() not in (".html", ".htm"):
        raise ShiftlensError(f"A report's name must end in .html, and {path.name} does not.")


def check_animation_name(path: Path | None) -> None:
    if path is not None and path.suffix.lower() != ".gif":
        raise ShiftlensError(f"An animation's name must end in .gif, and {path.name} does not.")


def spreadsheet_text(text: str) -> str:
    """``text`` for a CSV cell, with an apostrophe in front where a spreadsheet would run it as a formula."""
    if not text.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r")):
        return text
    try:
        float(text)
    except ValueError:
        return f"'{text}"
    return text


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

"""What every system's entry is made of."""

import shutil
import subprocess
import sys
from collections.abc import Iterable
from importlib import resources
from pathlib import Path

from .._core import replacing

APP_ID = "shiftlens"
SUMMARY = "See, measure and correct the shift between domains"
PROJECT_KIND = "Shiftlens project"
MIME_TYPE = "application/x-shiftlens"


def start_words() -> list[str]:
    """A desktop may start it in a project's folder, and -P keeps Python from importing what lies there."""
    python = Path(sys.executable)
    if sys.platform == "win32":
        python = python.with_name("pythonw.exe")  # which opens no console
    return [str(python), "-P", "-m", "shiftlens.gui"]


def write(path: Path, content: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_text(content, "utf-8", "surrogateescape", "\n")


def write_icon(path: Path) -> None:
    """In the format of its suffix. An .ico or .icns holds every size."""
    from PIL import Image

    path.parent.mkdir(parents=True, exist_ok=True)
    picture = resources.files("shiftlens.assets") / "icon.png"
    with picture.open("rb") as stream, Image.open(stream) as image, replacing(path) as scratch:
        image.save(scratch)


def delete(paths: Iterable[Path]) -> list[Path]:
    """Returns those that were there."""
    found = [path for path in paths if path.exists()]
    for path in found:
        path.unlink()
    return found


def announce(program: str, *arguments: str | Path) -> None:
    """Have the desktop look again. One that lacks the program does not keep the index that it writes."""
    if shutil.which(program):
        subprocess.run([program, *arguments], capture_output=True, check=False)

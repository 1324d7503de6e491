"""Shiftlens among the user's applications, as the one that opens projects. It needs no administrator."""

import sys
from dataclasses import dataclass
from pathlib import Path

if sys.platform == "win32":
    from . import windows as system
elif sys.platform == "darwin":
    from . import macos as system
else:
    from . import linux as system


@dataclass(frozen=True)
class DesktopChange:
    summary: str
    files: list[Path]
    """Those that were written, or deleted."""


def is_on_desktop() -> bool:
    return system.entry().exists()


def add_to_desktop() -> DesktopChange:
    """The entry starts the Python that is running, and takes the place of one that starts another."""
    files = system.add()
    return DesktopChange(f"Shiftlens is now in {system.PLACE}, and .shiftlens files open in it.", files)


def remove_from_desktop() -> DesktopChange:
    if files := system.remove():
        return DesktopChange(f"Shiftlens is no longer in {system.PLACE}. It is still installed.", files)
    return DesktopChange(f"Shiftlens was not in {system.PLACE}.", [])

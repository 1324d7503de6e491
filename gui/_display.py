"""Why no window can open, if none can. Qt would abort, and blame the wrong library."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path

_COMMAND_LINE = (
    "Without a window, use the command line: shiftlens-cli --help (in a checkout: python run.py cli --help)."
)


def display_problem() -> str | None:
    if not sys.platform.startswith("linux"):
        return None
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    display, wayland = os.environ.get("DISPLAY"), os.environ.get("WAYLAND_DISPLAY")
    on_x11 = platform == "xcb" or (not platform and not wayland)
    if on_x11 and not display:
        return f"There is no display to open a window on (DISPLAY is not set).\n{_COMMAND_LINE}"
    package = find_spec("PyQt6")
    qt = Path(package.origin).parent / "Qt6" if package and package.origin else Path()
    library = qt / ("plugins/platforms/libqxcb.so" if on_x11 else "lib/libQt6Gui.so.6")
    try:
        if library.exists():
            ctypes.CDLL(str(library))
    except OSError as error:
        return (
            f"Qt needs a system library that is missing: {error}.\n"
            f"On Debian and Ubuntu, python run.py installs Qt's libraries.\n{_COMMAND_LINE}"
        )
    if on_x11 and not _answers():
        return f"The display {display} does not answer.\n{_COMMAND_LINE}"
    return None


def _answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    # Left open: an X server with no other client resets when its last one leaves, and would turn Qt away.
    return not xcb.xcb_connection_has_error(connection)

"""A .lnk file, written by the shell's own COM object."""

import ctypes
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from subprocess import list2cmdline

from .launcher import APP_ID, SUMMARY

assert sys.platform == "win32"

_SHELL_LINK = "00021401-0000-0000-c000-000000000046"
_APP_ID_PROPERTY = uuid.UUID("9f4c2855-9f79-4b39-a8d0-e1d42de1d5f3").bytes_le + (5).to_bytes(4, "little")
_INTERFACES = {
    "IShellLinkW": "000214f9-0000-0000-c000-000000000046",
    "IPropertyStore": "886d8eeb-8cf2-4446-8d02-cdba1dbdcf99",
    "IPersistFile": "0000010b-0000-0000-c000-000000000046",
}
_SLOTS = {  # each method's place in its interface's table
    "QueryInterface": 0,
    "Release": 2,
    "SetDescription": 7,
    "SetWorkingDirectory": 9,
    "SetArguments": 11,
    "SetIconLocation": 17,
    "SetPath": 20,
    "SetValue": 6,
    "Commit": 7,
    "Save": 6,
}
_IN_PROCESS, _VT_LPWSTR = 1, 31


class _TextVariant(ctypes.Structure):
    _fields_ = (
        ("kind", ctypes.c_ushort),
        ("reserved", ctypes.c_ushort * 3),
        ("text", ctypes.c_wchar_p),
        ("rest", ctypes.c_void_p),
    )


def write_shortcut(path: Path, words: Sequence[str], icon: Path) -> None:
    with _shell_link() as link:
        _call(link, "SetPath", words[0])
        _call(link, "SetArguments", list2cmdline(words[1:]))
        _call(link, "SetWorkingDirectory", str(Path.home()))
        _call(link, "SetDescription", SUMMARY)
        _call(link, "SetIconLocation", str(icon), 0)
        with _interface(link, "IPropertyStore") as store:  # so that the taskbar knows the window for its own
            _call(store, "SetValue", _APP_ID_PROPERTY, ctypes.byref(_TextVariant(_VT_LPWSTR, text=APP_ID)))
            _call(store, "Commit")
        with _interface(link, "IPersistFile") as file:
            _call(file, "Save", str(path), 1)


@contextmanager
def _shell_link() -> Iterator[ctypes.c_void_p]:
    is_started = ctypes.windll.ole32.CoInitialize(None) >= 0  # if not, this thread has COM in another mode
    link = ctypes.c_void_p()
    try:
        ctypes.oledll.ole32.CoCreateInstance(
            _guid(_SHELL_LINK), None, _IN_PROCESS, _guid(_INTERFACES["IShellLinkW"]), ctypes.byref(link)
        )
        yield link
    finally:
        if link:
            _call(link, "Release")
        if is_started:
            ctypes.windll.ole32.CoUninitialize()


@contextmanager
def _interface(owner: ctypes.c_void_p, name: str) -> Iterator[ctypes.c_void_p]:
    interface = ctypes.c_void_p()
    _call(owner, "QueryInterface", _guid(_INTERFACES[name]), ctypes.byref(interface))
    try:
        yield interface
    finally:
        _call(interface, "Release")


def _guid(text: str) -> bytes:
    return uuid.UUID(text).bytes_le


def _call(interface: ctypes.c_void_p, method: str, *arguments: object) -> None:
    """A failure raises OSError."""
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    kinds = [{str: ctypes.c_wchar_p, int: ctypes.c_int}.get(type(own), ctypes.c_void_p) for own in arguments]
    ctypes.WINFUNCTYPE(ctypes.HRESULT, ctypes.c_void_p, *kinds)(table[_SLOTS[method]])(interface, *arguments)

"""Shiftlens in the desktop's menu. Each system's entry is written to private folders."""

import json
import os
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PyQt6.QtGui import QImage, QPainter
from PyQt6.QtSvg import QSvgRenderer

from shiftlens.solvers import ShiftlensError
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._desktop import macos

ASSETS = Path(__file__).parents[1] / "assets"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture
def desktop(capsys):
    def call(*flags):
        assert main(["desktop", *flags, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return call


@pytest.fixture
def started(tmp_path, monkeypatch, qtbot):
    """Puts a Python that only notes its arguments in an awkward folder. Gives those of its next start."""
    python, noted = tmp_path / 'my "own" $env\'s \\ é' / "python", tmp_path / "noted"
    python.parent.mkdir()
    python.write_text(f"#!/bin/sh\nprintf '%s\\n' \"$@\" > '{noted}.part' && mv '{noted}.part' '{noted}'\n")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))

    def arguments():
        qtbot.waitUntil(noted.exists)
        return noted.read_text().splitlines()

    return arguments


@on_linux
def test_a_linux_desktop_opens_a_project_in_it(desktop, private_desktop, started, tmp_path):
    if not all(map(shutil.which, ("gio", "update-mime-database", "update-desktop-database"))):
        pytest.skip("needs GLib's and freedesktop.org's tools")
    (project := tmp_path / "my study.shiftlens").write_text("{}")
    added = desktop()
    assert added["added"] and desktop() == added
    entry, icon, _ = added["files"]
    assert subprocess.check_output(["desktop-file-validate", entry]) == b""
    assert Image.open(icon).size == (512, 512)
    subprocess.run(
        ["gio", "open", project], check=True, env=os.environ | {"DBUS_SESSION_BUS_ADDRESS": "none:"}
    )
    assert started() == ["-P", "-m", "shiftlens.gui", str(project)]
    desktop("--remove")
    assert not [
        path for path in private_desktop.rglob("*.*") if path.is_file() and b"shiftlens" in path.read_bytes()
    ]


def test_removing_takes_away_what_was_added(desktop, private_desktop):
    files = desktop()["files"]
    assert files and all(Path(file).exists() for file in files)
    assert desktop("--remove") == {"added": False, "files": files}
    assert not any(Path(file).exists() for file in files)
    assert desktop("--remove") == {"added": False, "files": []}


@pytest.mark.skipif(sys.platform == "win32", reason="the bundle starts a shell script")
def test_the_macos_bundle_starts_this_python_and_claims_projects(private_desktop, started):
    (bundle,) = macos.add()
    description = plistlib.loads((bundle / "Contents/Info.plist").read_bytes())
    (kind,), (declared,) = description["CFBundleDocumentTypes"], description["UTExportedTypeDeclarations"]
    assert kind["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]
    assert declared["UTTypeTagSpecification"]["public.filename-extension"] == ["shiftlens"]
    assert Image.open(bundle / "Contents/Resources" / description["CFBundleIconFile"]).format == "ICNS"
    subprocess.run([bundle / "Contents/MacOS" / description["CFBundleExecutable"], "a b"], check=True)
    assert started() == ["-P", "-m", "shiftlens.gui", "a b"]
    assert macos.remove() == [bundle] and not bundle.exists()


def test_another_bundle_of_that_name_is_left_alone(private_desktop):
    macos.entry().mkdir(parents=True)
    with pytest.raises(ShiftlensError, match="another program's"):
        macos.add()
    assert macos.remove() == [] and macos.entry().exists()


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
def test_windows_gets_a_shortcut_and_a_file_type(desktop, private_desktop):
    import winreg

    from shiftlens.solvers._desktop import windows

    def value(key):
        return winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"{windows._CLASSES}\{key}")

    shortcut, icon = desktop()["files"]
    kind = value(".shiftlens")
    assert (
        value(rf"{kind}\shell\open\command").replace('"', "").endswith("pythonw.exe -P -m shiftlens.gui %1")
    )
    assert value(rf"{kind}\DefaultIcon") == icon and (16, 16) in Image.open(icon).info["sizes"]
    assert "-P -m shiftlens.gui".encode("utf-16le") in Path(shortcut).read_bytes()
    desktop("--remove")
    for key in (".shiftlens", kind):
        with pytest.raises(FileNotFoundError):
            value(key)


def test_the_two_icons_are_one_picture(qapp):
    drawn = QImage(512, 512, QImage.Format.Format_RGBA8888)
    drawn.fill(0)
    with QPainter(drawn) as painter:
        QSvgRenderer(str(ASSETS / "icon.svg")).render(painter)
    pixels = np.frombuffer(drawn.bits().asstring(drawn.sizeInBytes()), np.uint8).reshape(512, 512, 4)
    assert np.abs(pixels - np.array(Image.open(ASSETS / "icon.png"), float)).mean() < 1


# PyQt cannot make the event, so it is sent through the call that Qt's own Cocoa plug-in makes.
FINDER = """
import ctypes, os, sys
from PyQt6 import sip
from PyQt6.QtCore import QTimer, QUrl
from shiftlens.gui import _app, _window

def fill(window):
    send = ctypes.PyDLL("libQt6Gui.so.6")._ZN22QWindowSystemInterface19handleFileOpenEventERK4QUrl
    for name in (sys.argv[0], "a b.shiftlens"):
        url = QUrl.fromLocalFile(os.path.abspath(name))
        send(ctypes.c_void_p(sip.unwrapinstance(url)))
    QTimer.singleShot(50, window.close)

_window.MainWindow.fill = fill
_window.MainWindow.open_paths = lambda _, paths: print(*paths)
sys.exit(_app.main([]))
"""


@on_linux
def test_a_file_from_the_finder_opens_and_the_scripts_own_name_does_not(tmp_path):
    (tmp_path / "start.py").write_text(FINDER)
    printed = subprocess.check_output([sys.executable, "start.py"], cwd=tmp_path, text=True, timeout=60)
    assert printed.splitlines() == [str(tmp_path / "a b.shiftlens")]

"""Set Shiftlens up in .venv, then start it.

python run.py [FILE...]        open the app
python run.py cli ...          the command line
python run.py test [...]       the tests, with any pytest arguments
python run.py lint             ruff, pyright and import-linter
python run.py benchmarks [...] speed and memory, beside their baselines
python run.py pictures         draw the pictures in docs/ again
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")

# What Qt loads, and the Debian or Ubuntu package that holds it.
QT_LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libX11.so.6": "libx11-6",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_packages(with_qt: bool) -> list[str]:
    if not sys.platform.startswith("linux"):
        return []
    packages = [] if PYTHON.exists() or find_spec("ensurepip") else [f"python3.{sys.version_info[1]}-venv"]
    if with_qt:
        packages += [package for library, package in QT_LIBRARIES.items() if not loads(library)]
        packages += [] if any(Path("/usr/share/fonts").rglob("*.[ot]tf")) else ["fonts-dejavu-core"]
    return packages


def install_system_packages(packages: list[str]) -> None:
    if not shutil.which("apt-get"):
        say(f"Install these (named as on Debian) if Qt fails to start: {' '.join(packages)}")
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    update, install = [*sudo, "apt-get", "update"], [*sudo, "apt-get", "install", "-y", *packages]
    command = f"{shlex.join(update)} && {shlex.join(install)}"
    say(f"Shiftlens needs some system packages:\n  {command}")
    if sudo and not (
        sys.stdin.isatty() and shutil.which("sudo") and input("Run that now? [y/N] ").lower() == "y"
    ):
        sys.exit("Run that command, then start this script again.")
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    subprocess.run(update, stdout=sys.stderr, check=False)  # one broken repository need not stop the install
    subprocess.run(install, stdout=sys.stderr, env=quiet, check=True)


def install_project(group: str | None) -> None:
    """Install again only when pyproject.toml has changed, or the checkout has moved."""
    import tomllib

    description = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    state = hashlib.sha256(f"{ROOT}\n{description}".encode()).hexdigest()
    stamp = ENVIRONMENT / f"installed-{group or 'app'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == state:
        return
    say("Setting up .venv. The first time takes a minute or two.")
    if not any(PROGRAMS.glob("pip*")) or not PYTHON.exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", ENVIRONMENT], check=True)
    extras = tomllib.loads(description)["dependency-groups"][group] if group else []
    install = [
        PYTHON,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "--prefer-binary",
        "-e",
        f"{ROOT}[sift]",
        *extras,
    ]
    subprocess.run(install, stdout=sys.stderr, check=True)
    for done in (stamp, ENVIRONMENT / "installed-app"):
        done.write_text(state)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Shiftlens needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    task, rest = arguments[0] if arguments else "", arguments[1:]
    if task in ("-h", "--help"):
        print(__doc__)
        return 0
    tasks = {
        "cli": [[PROGRAMS / "shiftlens-cli", *rest]],
        "test": [
            [
                PYTHON,
                "-m",
                "pytest",
                "--numprocesses",
                "auto",
                "--maxprocesses",
                "4",
                "--dist",
                "worksteal",
                *rest,
            ]
        ],
        "lint": [
            [PROGRAMS / "ruff", "check"],
            [PROGRAMS / "ruff", "format", "--check"],
            [PROGRAMS / "basedpyright", "--pythonpath", PYTHON],
            [PROGRAMS / "lint-imports"],
        ],
        "benchmarks": [[PYTHON, "-m", "benchmarks", *rest]],
        "pictures": [[PYTHON, "-m", "docs.make_pictures"]],
    }
    try:
        if packages := missing_packages(with_qt=task not in ("cli", "lint")):
            install_system_packages(packages)
        install_project({"test": "test", "benchmarks": "test", "lint": "lint"}.get(task))
    except subprocess.CalledProcessError as error:
        sys.exit(f"Setting up failed at: {shlex.join(map(str, error.cmd))}")
    folder = ROOT if task in tasks and task != "cli" else None
    commands = tasks.get(task, [[PROGRAMS / "shiftlens", *arguments]])
    statuses = [subprocess.run(command, cwd=folder, check=False).returncode for command in commands]
    return next(filter(None, statuses), 0)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)

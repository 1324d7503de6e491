"""What is installed."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("assets", "gui", "solvers")


def test_a_wheel_holds_every_file_and_runs_outside_the_checkout(tmp_path):
    copy = tmp_path / "source"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, copy / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    expected = {f"shiftlens/{path.relative_to(copy).as_posix()}" for path in copy.glob("*/**/*.*")}
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", copy], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(copy.glob("dist/*.whl"))) as wheel:
        assert expected - set(wheel.namelist()) == set()
        wheel.extractall(tmp_path / "site")
    script = "import shiftlens.solvers as s; print(s.__file__, len(s.load_example('rdalr-toy')))"
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    assert printed.startswith(str(tmp_path / "site"))
    assert printed.split()[-1] == "3"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("display", "said"), [({}, "no display"), ({"DISPLAY": "nonsense"}, "does not answer")]
)
def test_with_no_display_the_app_points_to_the_command_line(display, said):
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    ended = subprocess.run(
        [Path(sys.executable).with_name("shiftlens")], env=bare | display, capture_output=True, text=True
    )
    assert ended.returncode == 1
    assert said in ended.stderr
    assert "shiftlens-cli" in ended.stderr

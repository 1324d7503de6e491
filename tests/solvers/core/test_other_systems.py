"""What Windows does differently, and the right behaviour there."""

import errno
import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from shiftlens.solvers import ShiftlensError, load_domains
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._core import install_command, refuse_overwriting, replacing, shell_command

WORDS = ["plain.csv", "my data.csv::site A", "R&D (2).csv", "a|b>c^d", "it's", "5%", "é 月", "", "a,b;c"]
WORDS += ['say "a&b"', "C:\\my data\\", "$HOME `x`", "%PATH%"]


def test_a_copied_command_gives_its_words_back_through_the_shell(typed):
    assert typed(shell_command(WORDS)) == WORDS


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("--label=data/a.csv::x", "--label=data/a.csv::x"),
        ("it's R&D.csv", '"it\'s R&D.csv"'),
        ('a\\"b\\', '"a\\\\""b\\\\"'),
        ("a%PATH%b", '"a"%"PATH"%"b"'),
    ],
)
def test_commands_are_quoted_for_cmd_on_windows(monkeypatch, word, written):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_command([word]) == written


def test_the_command_to_install_an_extra_uses_the_python_with_a_console(monkeypatch):
    monkeypatch.setattr(sys, "executable", "pythonw.exe")
    assert install_command("hdf5plugin") == "python.exe -m pip install hdf5plugin"


@pytest.mark.parametrize(("asked", "arrow"), [("", "→"), ("cp1252", "->")])
def test_piped_output_keeps_its_arrows(monkeypatch, tmp_path, files, asked, arrow):
    monkeypatch.setenv("PYTHONIOENCODING", asked)
    source = files[0].rename(tmp_path / "a→b.csv")
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    assert main(["inspect", str(source)]) == 0
    assert main(["inspect", str(source.with_name("c→d.csv"))]) == 1
    assert f"a{arrow}b" in sys.stdout.buffer.getvalue().decode(asked or "utf-8")
    assert f"c{arrow}d" in sys.stderr.buffer.getvalue().decode(asked or "utf-8")


@pytest.mark.parametrize("refusals", [1, 99])
def test_a_file_that_is_held_open_is_waited_for_and_then_named(monkeypatch, tmp_path, refusals):
    (path := tmp_path / "out.csv").write_text("old")
    left, replace = iter(range(refusals)), Path.replace

    def refuse(scratch, final):
        if next(left, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(scratch, final)

    def write():
        with replacing(path) as scratch:
            scratch.write_text("new")

    monkeypatch.setattr(Path, "replace", refuse)
    if refusals > 1:
        with pytest.raises(ShiftlensError, match=r"out\.csv: another program, such as Excel.*Close it"):
            write()
    else:
        write()
    assert [(own, own.read_text()) for own in tmp_path.iterdir()] == [
        (path, "old" if refusals > 1 else "new")
    ]


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks a file that is open")
def test_a_file_opened_as_excel_does_is_refused_before_the_work(tmp_path):
    import _winapi

    (path := tmp_path / "out.csv").write_text("old")
    share_reading = 1
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    handle = _winapi.CreateFile(str(path), access, share_reading, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        with pytest.raises(ShiftlensError, match="such as Excel"):
            refuse_overwriting([], [path])
        with pytest.raises(ShiftlensError, match="such as Excel"), replacing(path) as scratch:
            scratch.write_text("new")
    finally:
        _winapi.CloseHandle(handle)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_files_on_a_drive_that_numbers_none_are_told_apart_by_name(monkeypatch, files):
    stat = Path.stat
    monkeypatch.setattr(
        Path, "stat", lambda path, **how: os.stat_result([(own := stat(path, **how))[0], 0, *own[2:]])
    )
    refuse_overwriting(files[:1], files[1:])
    with pytest.raises(ShiftlensError, match="is an input"):
        refuse_overwriting(files, files[1:])


def test_a_worker_process_lives_without_a_console(tmp_path):
    """Windows runs the window in pythonw.exe, whose processes have no streams."""
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nif 'popen_loky' in ' '.join(sys.orig_argv): sys.stdout = sys.stderr = None"
    )
    script = (
        "from shiftlens.solvers._benchmark import spare_process\n"
        "with spare_process() as pool: print(pool.submit(abs, -7).result())"
    )
    folders = os.pathsep.join([str(tmp_path), *sys.path])
    ended = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | {"PYTHONPATH": folders},
        capture_output=True,
        text=True,
    )
    assert ended.stdout == "7\n", ended.stderr


def test_an_archive_opens_whose_names_windows_forbids(monkeypatch, tmp_path, files):
    with zipfile.ZipFile(path := tmp_path / "sites.zip", "w") as archive:
        for name in ("age<30.csv", "age>30.csv", "aux.csv"):
            archive.write(files[0], name)
    monkeypatch.setattr("shiftlens.solvers._reading.formats.archives.sys", SimpleNamespace(platform="win32"))
    assert {domain.name for domain in load_domains(path)} == {"age%3C30", "age%3E30", "%61ux"}

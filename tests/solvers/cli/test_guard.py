"""No command writes over what it reads, or over what it has just written."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pandas as pd
import pytest

from shiftlens.solvers._cli.guard import Writes
from shiftlens.solvers._cli.main import _COMMANDS, _parser


def commands(source, target):
    pair = ("--source", source, "--target", target)
    return {
        "run": ("run", *pair, "--method", "nc"),
        "recommend": ("recommend", *pair),
        "bench": ("bench", "--protocol", "full", "--jobs", 1, source, target),
        "analyse": ("analyse", "dimension", "--jobs", 1, source, target),
    }


@pytest.mark.parametrize("command", ["run", "recommend", "bench", "analyse"])
@pytest.mark.parametrize("victim", ["data", "labels", "symlink", "hardlink", "folder"])
def test_nothing_that_was_read_is_replaced(files, cli, tmp_path, symlink, command, victim):
    folder, labels = tmp_path / "site", files[0].with_name("labels.csv")
    folder.mkdir()
    shutil.copy(files[1], folder / "field.csv")
    table = pd.read_csv(files[0])
    table[["label"]].to_csv(labels, index=False)
    table.drop(columns="label").to_csv(files[0], index=False)
    if victim == "symlink":
        symlink(tmp_path / "symlink.csv", labels)
    (tmp_path / "hardlink.csv").hardlink_to(files[0])
    out = {"data": files[0], "labels": labels, "folder": folder / "field.csv"}.get(
        victim, tmp_path / f"{victim}.csv"
    )
    before = out.read_bytes()
    assert "is an input" in cli(
        *commands(files[0], folder)[command], "--label-file", labels, "--out", out, fails=True
    )
    assert out.read_bytes() == before


def test_outputs_are_kept_apart_from_each_other_and_from_projects_and_models(files, cli, tmp_path):
    run, project, model = commands(*files)["run"], tmp_path / "p.npz", tmp_path / "m.npz"
    assert "two outputs" in cli(
        *run, "--out", model, "--model", tmp_path / "study" / ".." / "m.npz", fails=True
    )
    cli(*run, "--save", project, "--model", model)
    assert "is an input" in cli("replay", project, "--model", project, fails=True)
    assert "is an input" in cli("replay", project, "--out", files[1], fails=True)
    assert "is an input" in cli("apply", model, files[1], "--out", model, fails=True)


@pytest.mark.parametrize("command", _COMMANDS)
def test_every_flag_that_names_a_path_is_known_as_an_input_or_an_output(command):
    (parsers,) = _parser(command)._subparsers._group_actions
    paths = [
        a
        for a in parsers.choices[command]._actions
        if a.type is Path and a.option_strings and not isinstance(a, Writes)
    ]
    assert {action.dest for action in paths} <= {"plugin", "relink", "labels", "audit"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_a_replaced_file_keeps_its_permissions(files, cli, tmp_path):
    out = tmp_path / "out.csv"
    out.touch()
    out.chmod(0o640)
    cli(*commands(*files)["run"], "--out", out)
    assert (out.stat().st_mode & 0o777, out.stat().st_size > 0) == (0o640, True)


def test_a_closed_pipe_ends_quietly(files):
    command = [Path(sysconfig.get_path("scripts"), "shiftlens-cli"), "inspect", files[0]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)

"""A project meets data that is no longer what it was."""

import hashlib
import json
from dataclasses import replace

import pandas as pd
import pytest

from shiftlens.solvers._core import sha256_of, silent
from shiftlens.solvers._project import Project, load_project, resolve, save_project


@pytest.fixture
def sites(files, tmp_path):
    lab, field = map(pd.read_csv, files)
    table = pd.concat(
        [lab.assign(domain="A"), field.assign(domain="B"), lab.assign(domain="C")], ignore_index=True
    )
    table.insert(0, "id", [f"r{row}" for row in range(180)])
    table.to_csv(tmp_path / "sites.csv", index=False)
    return tmp_path / "sites.csv"


def saved(cli, tmp_path, source, target):
    cli("run", "--source", source, "--target", target, "--method", "nc", "--save", tmp_path / "p.shiftlens")
    return tmp_path / "p.shiftlens"


def test_domains_are_found_by_name_and_none_takes_anothers_place(sites, cli, tmp_path):
    project, table = saved(cli, tmp_path, f"{sites}::A", f"{sites}::B"), pd.read_csv(sites)
    first = cli("replay", project)
    table.sort_values("domain", ascending=False, kind="stable").to_csv(sites, index=False)
    assert cli("replay", project)["accuracy"] == first["accuracy"] < 1
    table[table["domain"] != "A"].to_csv(sites, index=False)
    assert "no longer holds the domain" in cli("replay", project, fails=True)


def test_swapping_two_files_of_a_folder_is_noticed(files, cli, tmp_path):
    folder = files[0].parent
    project = saved(cli, tmp_path, f"{folder}::{files[0].stem}", f"{folder}::{files[1].stem}")
    assert cli("replay", project)["warnings"] == []
    first, second = (path.read_bytes() for path in files)
    files[0].write_bytes(second)
    files[1].write_bytes(first)
    assert "has changed" in cli("replay", project)["warnings"][0]


def test_a_folders_hash_of_version_1_is_no_change(files, cli, tmp_path):
    folder = files[0].parent
    project = saved(cli, tmp_path, f"{folder}::{files[0].stem}", f"{folder}::{files[1].stem}")
    stored = json.loads(project.read_text("utf-8")) | {"version": 1}
    for entry in stored["inputs"]:
        entry["sha256"] = hashlib.sha256("".join(sorted(map(sha256_of, files))).encode()).hexdigest()
    project.write_text(json.dumps(stored))
    assert resolve(load_project(project).document, {}, silent).changes == ()
    files[0].write_text(files[0].read_text("utf-8").replace("1", "2"))
    assert "has changed" in resolve(load_project(project).document, {}, silent).changes[0]


@pytest.mark.parametrize("ids", [True, False])
def test_exclusions_follow_their_rows_by_id_or_by_value(sites, cli, tmp_path, ids):
    table = pd.read_csv(sites).drop(columns=[] if ids else "id")
    table.to_csv(sites, index=False)
    first = resolve(load_project(saved(cli, tmp_path, f"{sites}::A", f"{sites}::B")).document, {}, silent)
    slot = first.document.slots[0].excluding([3, 4], first.document.experiment(first.data).sources[0])
    save_project(
        Project(replace(first.document, slots=(slot, first.document.slots[1]))), tmp_path / "p.shiftlens"
    )
    table.iloc[2:].to_csv(sites, index=False)
    again = resolve(load_project(tmp_path / "p.shiftlens").document, {}, silent)
    assert again.document.slots[0].excluded == {1, 2}
    table.iloc[4:].to_csv(sites, index=False)
    again = resolve(load_project(tmp_path / "p.shiftlens").document, {}, silent)
    assert again.document.slots[0].excluded == {0}
    assert any("1 excluded rows" in change for change in again.changes)

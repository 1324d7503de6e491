"""Several targets in one run."""

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from shiftlens.solvers import ShiftlensError, recommend


@pytest.fixture
def towns(town, tmp_path):
    tables = {
        name: town(seed, damp=20 * seed, rows=150) for seed, name in enumerate(["Home", "Bay", "<b>Cove"])
    }
    table = pd.concat([own.assign(domain=name) for name, own in tables.items()]).dropna()
    table.sample(frac=1, random_state=0).to_csv(tmp_path / "towns.csv", index=False)
    return tmp_path / "towns.csv"


def test_each_site_gets_what_it_gets_alone_in_one_table_and_one_model(towns, cli, tmp_path):
    table, model, report = (tmp_path / name for name in ("filled.csv", "model.npz", "report.html"))
    source = "--source", f"{towns}::Home"
    found = cli(
        "recommend", *source, "--target", towns, "--table", table, "--model", model, "--report", report
    )
    alone = {name: cli("recommend", *source, "--target", f"{towns}::{name}") for name in ("Bay", "<b>Cove")}
    assert {own["target"].removeprefix("towns_"): own["predictions"] for own in found["targets"]} == {
        name: own["predictions"] for name, own in alone.items()
    }
    filled = pd.read_csv(table)
    pd.testing.assert_frame_equal(filled.iloc[:, :6], pd.read_csv(towns))
    new = tmp_path / "new.csv"
    pd.read_csv(towns).query("domain != 'Home'").drop(columns="label").to_csv(new, index=False)
    cli("apply", model, new, "--table", tmp_path / "applied.csv")
    for written in (filled, pd.read_csv(tmp_path / "applied.csv")):
        for name, own in alone.items():
            assert list(written.prediction[written.domain == name]) == own["predictions"]
    assert "Home is none of them" in cli("apply", model, towns, fails=True)
    page = BeautifulSoup(report.read_text("utf-8"), "html.parser")
    assert found["verdict"] in page.get_text() and "<b>Cove" in found["verdict"]


def test_one_file_of_rows_to_check_audits_every_site(towns, cli, tmp_path):
    table, blind, rows = pd.read_csv(towns), tmp_path / "blind.csv", tmp_path / "rows.csv"
    table.assign(label=table.label.where(table.domain == "Home")).to_csv(blind, index=False)
    files = "--source", f"{blind}::Home", "--target", blind
    assert cli("recommend", *files, "--to-audit", rows, "--audit-rows", 40)["verdict"].startswith("Unchecked")
    assert "no label for a row of any target" in cli("recommend", *files, "--audit", rows, fails=True)
    asked = pd.read_csv(rows)
    asked["label"] = asked.drop(columns="label").merge(table, on=["humidity", "pressure"]).label
    asked.to_csv(rows, index=False)
    assert [own["audit"]["rows"] for own in cli("recommend", *files, "--audit", rows)["targets"]] == [40, 40]


def test_the_library_gives_a_result_by_name_and_a_scoreboard(town):
    source, targets = town(0), [town(1), town(2, damp=30)]
    sites = recommend(source, [own.drop(columns="label") for own in targets])
    assert list(sites) == ["town 1", "town 2"]
    assert list(sites["town 2"].predictions) == list(
        recommend(source, targets[1].drop(columns="label")).predictions
    )
    audit = {"town 1": {row: targets[0].label[row] for row in sites["town 1"].rows_to_audit[:150]}}
    board = sites.scoreboard(audit)
    assert list(board.Labelled) == ["150", "0"]
    assert board.Verdict[0].startswith("Use") and board.Verdict[1].startswith("Unchecked")
    assert len(sites.to_frame()) == 600
    with pytest.raises(ShiftlensError, match="no target 'town 3'"):
        sites.scoreboard({"town 3": {}})


def test_the_sites_of_one_data_frame_go_by_their_names_and_fill_one_table(town, tmp_path):
    targets = pd.concat([town(1).assign(domain="Bay"), town(2).assign(domain="Cove")], ignore_index=True)
    targets.attrs = {}
    sites = recommend(town(0), targets.drop(columns="label"))
    assert list(sites) == ["Bay", "Cove"]
    sites.save_table(tmp_path / "filled.csv")
    filled = pd.read_csv(tmp_path / "filled.csv")
    assert list(filled.prediction[filled.domain == "Cove"]) == list(sites["Cove"].predictions)

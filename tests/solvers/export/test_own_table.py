"""The user's table comes back as it was, with columns added."""

import errno
import os
import zipfile
from datetime import datetime

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from shiftlens.solvers import ShiftlensError, load_domains
from shiftlens.solvers._export import write_rows_to_label
from shiftlens.solvers._export.own_columns import Additions, write_own_table

CODES = {
    "phone": ["+442079460001", "+44 20 7946 0002"],
    "well": ["12E4", "13E5"],
    "version": ["1.10", "1.2"],
    "offset": ["-007", "-012"],
    "id": ["1234567890123456789", "1234567890123456781"],
}


def fill(domains, path):
    parts = [(own, np.arange(own.X.shape[0])) for own in domains]
    names = [np.array([f"{own.name} {row}" for row in rows]) for own, rows in parts]
    write_own_table(
        [Additions(*part, {"prediction": own}) for part, own in zip(parts, names, strict=True)], path
    )
    return path


def test_text_keeps_every_byte(write, tmp_path):
    text = (
        'A title\r\n\r\nid;size;note;domain\r\n007;1,50;"a;\nb";p\r\n008;NA;;q\r\n\r\n'
        '009;2,5;"x";p\r\n010;3,5;- é;q'
    )
    domains = load_domains(write(text), missing="drop", label=False)
    assert fill(domains[1:], tmp_path / "t.csv").read_bytes().decode() == (
        'A title\r\n\r\nid;size;note;domain;prediction\r\n007;1,50;"a;\nb";p;\r\n008;NA;;q;\r\n\r\n'
        '009;2,5;"x";p;\r\n010;3,5;- é;q;table_q 0'
    )


def test_a_formula_in_text_cannot_run(write, tmp_path):
    given = write('x,note\n1.5,"=HYPERLINK(""a"",1)"\n2.5,@SUM(1)\n3.5,@ann\n')
    written = pd.read_csv(fill(load_domains(given, label=False), tmp_path / "t.csv"))
    assert written.note.tolist() == ['\'=HYPERLINK("a",1)', "'@SUM(1)", "@ann"]


def test_text_without_a_header_gets_one(write, tmp_path):
    written = fill(load_domains(write("1.5 2\n2.5 3\n"), label=False), tmp_path / "t.csv")
    assert pd.read_csv(written).iloc[1].to_dict() == {"column 1": 2.5, "column 2": 3, "prediction": "table 1"}
    written = fill(load_domains(write("1.5,2\n2.5,3\n"), label=False), tmp_path / "t.csv")
    assert written.read_text("utf-8") == "column 1,column 2,prediction\n1.5,2,table 0\n2.5,3,table 1\n"


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet", "to-label"])
def test_codes_are_not_retyped(tmp_path, kind):
    frame = pd.DataFrame({name: cells * 15 for name, cells in CODES.items()})
    frame = frame.assign(x=np.random.default_rng(0).normal(size=30), count=np.arange(30) % 7)
    frame.to_csv(tmp_path / "given.csv", index=False)
    (domain,) = load_domains(tmp_path / "given.csv", label=False)
    if kind == "to-label":
        write_rows_to_label([(domain, range(30))], path := tmp_path / "ask.csv")
        written = pd.read_csv(path, dtype=str)
        shown = [name for name in frame if name in written]
        assert len(shown) >= 5 and written[shown].to_dict() == frame[shown].astype(str).to_dict()
        return
    path = fill([domain], tmp_path / f"t.{kind}")
    if kind == "xlsx":
        names, *rows = openpyxl.load_workbook(path).active.values
        written = pd.DataFrame(rows, columns=names)
    else:
        types = dict.fromkeys(CODES, str) | {"x": float}
        written = pd.read_parquet(path) if kind == "parquet" else pd.read_csv(path, converters=types)
    assert written[list(frame)].to_dict() == frame.to_dict()


@pytest.fixture
def book(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        bold, money = book.add_format({"bold": True}), book.add_format({"num_format": "0.00 €"})
        for name in ("north", "south"):
            sheet = book.add_worksheet(name)
            sheet.write("B1", "Readings")
            columns = [{"header": own, "header_format": bold} for own in ("id", "price", "twice", "when")]
            sheet.add_table("B3:E9", {"columns": columns})
            for row in range(3, 9):
                sheet.write_string(row, 1, f"12345678901234567{row:02}")
                sheet.write(row, 2, row + 0.5, money)
                sheet.write_formula(row, 3, f"=2*C{row + 1}", None, 2 * row + 1)
                sheet.write_datetime(row, 4, datetime(2031, 1, row), book.add_format({"num_format": "d mmm"}))
                sheet.write_blank(row, 5, None, money)
        notes, chart = book.add_worksheet("notes"), book.add_chart({"type": "line"})
        notes.write("A1", "Ask Ann.")
        chart.add_series({"values": "=north!$C$4:$C$9"})
        notes.insert_chart("C3", chart)
    return path


def test_a_workbook_keeps_its_formulas_formats_and_sheets(book, tmp_path):
    path = fill(load_domains(book, label=False), tmp_path / "t.xlsx")
    before, after = map(zipfile.ZipFile, (book, path))
    differing = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert all("/sheet" in name or "/table" in name for name in differing) and len(differing) == 4
    old, new = map(openpyxl.load_workbook, (book, path))
    for name in ("north", "south"):
        for cell in (cell for row in old[name]["A1:E9"] for cell in row):
            same = new[name][cell.coordinate]
            assert (same.value, same.number_format, same.font.b) == (
                cell.value,
                cell.number_format,
                cell.font.b,
            )
        assert [cell.value for cell in new[name]["F"][2:5]] == [
            "prediction",
            f"book_{name} 0",
            f"book_{name} 1",
        ]
        (table,) = new[name].tables.values()
        assert (table.ref, table.column_names[-1], new[name]["F3"].font.b) == ("B3:F9", "prediction", True)
    assert pd.read_excel(path, "south", header=2, engine="openpyxl").twice.tolist() == list(range(7, 19, 2))


def test_several_sheets_or_files_make_one_table(book, write, tmp_path):
    domains = [
        *load_domains(book, label=False),
        *load_domains(write("price,extra\n1.5,3\n2.5,9\n"), label=False),
    ]
    for table in (
        pd.read_csv(fill(domains, tmp_path / "t.csv")),
        pd.read_parquet(fill(domains, tmp_path / "t.parquet")),
        pd.read_excel(fill(domains, tmp_path / "t.xlsx"), engine="openpyxl"),
    ):
        assert table.domain.tolist() == ["book_north"] * 6 + ["book_south"] * 6 + ["table"] * 2
        assert table.price.tolist()[-3:] == [8.5, 1.5, 2.5] and table.extra.count() == 2
        assert table.prediction.tolist()[-3:] == ["book_south 5", "table 0", "table 1"]


@pytest.mark.parametrize(
    "index", [pd.Index(list("uvwxyz"), name="key"), pd.RangeIndex(10, 22, 2, name="key")]
)
def test_parquet_keeps_its_types_and_its_index(tmp_path, index):
    frame = pd.DataFrame(
        {
            "kind": pd.Categorical(list("ababab"), ["b", "a", "c"], ordered=True),
            "embedding": list(np.random.default_rng(0).normal(size=(6, 3)).astype(np.float32)),
            "when": pd.date_range("2031-01-01", periods=6, tz="Asia/Tokyo"),
            "post_id": np.arange(6) + 1234567890123456789,
        }
    ).set_axis(index)
    frame.to_parquet(tmp_path / "given.parquet")
    domains = load_domains(tmp_path / "given.parquet", label=False)
    written = pd.read_parquet(fill(domains, tmp_path / "t.parquet"))
    pd.testing.assert_frame_equal(written.drop(columns="prediction"), frame)
    for table in (
        pd.read_excel(fill(domains, tmp_path / "t.xlsx"), dtype=str, engine="openpyxl"),
        pd.read_csv(fill(domains, tmp_path / "t.csv"), dtype=str),
    ):
        first = table.iloc[0]
        assert (first.key, first.when, first.post_id) == (
            str(index[0]),
            "2031-01-01 00:00:00+09:00",
            "1234567890123456789",
        )


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the limit on a file's size is POSIX's")
@pytest.mark.parametrize("name", ["t.csv", "t.xlsx", "t.parquet", "t.h5ad"])
def test_a_disk_that_fills_is_named_and_costs_nothing(book, cases, write, name):
    import resource

    source = cases / "anndata/target.h5ad" if name == "t.h5ad" else book
    domains, path = load_domains(source, label=False), write("earlier", f"out/{name}")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(
        resource.RLIMIT_FSIZE, (source.stat().st_size + 100 if name == "t.h5ad" else 200, limits[1])
    )
    try:
        with pytest.raises(ShiftlensError, match=f"Cannot write .*{os.strerror(errno.EFBIG)}"):
            fill(domains, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [own.read_text("utf-8") for own in path.parent.iterdir()] == ["earlier"]


def test_anndata_gets_predictions_and_one_embedding(cases, cli, tmp_path):
    given, path = cases / "anndata/batches.h5ad", tmp_path / "out.h5ad"
    source, target = load_domains(given, domain_column="batch")[:2]
    pair = [
        "--source",
        f"{given}::{source.name}",
        "--target",
        f"{given}::{target.name}",
        "--domain-column",
        "batch",
    ]
    facts = cli("run", *pair, "--method", "coral", "--table", path)
    with h5py.File(path) as new:
        assert set(new["obs"].attrs["column-order"]) >= {"cell_type", "batch", "prediction", "confidence"}
        codes, names = new["obs/prediction/codes"][()], new["obs/prediction/categories"].asstr()[()]
        assert names[codes[target.provenance.file_rows]].tolist() == facts["predictions"]
        assert (codes[source.provenance.file_rows] == -1).all()
        points = new["obsm/X_shiftlens"][()]
    assert np.isfinite(points[np.r_[source.provenance.file_rows, target.provenance.file_rows]]).all()
    again = load_domains(path, domain_column="batch")[1]
    assert again.y.tolist() == target.y.tolist() and not abs(again.X - target.X).sum()

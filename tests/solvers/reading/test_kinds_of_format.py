"""A format is taken on evidence, and one that is not read is named with a way to convert it."""

import gzip
import io
import json
import sys
import zipfile

import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from safetensors.numpy import save_file

from shiftlens.solvers import ShiftlensError, load_domains
from shiftlens.solvers._core import silent
from shiftlens.solvers._reading import NeedsChoice, ReadOptions, read_beside, try_reading


@pytest.fixture
def frame(X, y):
    return pd.DataFrame({"width": X[:, 0], "depth": X[:, 1], "label": np.array(["elm", "oak", "yew"])[y]})


def assert_holds(domain, frame):
    np.testing.assert_array_equal(domain.X, frame[["width", "depth"]])
    assert domain.y.tolist() == frame.label.tolist()


def found(path):
    """Without encoding."""
    return try_reading(path, ReadOptions(), silent)[0].domains


@pytest.mark.parametrize("options", [{}, {"delimiter": ","}])
def test_a_time_in_the_last_column_is_no_svmlight(cases, options):
    (domain,) = load_domains(cases / "time-in-last-column" / "readings.csv", **options)
    assert domain.X.shape == (12, 3) and set(domain.y) == {"elm", "oak"}


def test_a_named_delimiter_wins_over_svmlight(tmp_path):
    (tmp_path / "a.txt").write_text("".join(f"1 2:{row}\n" for row in range(100, 130)))
    assert load_domains(tmp_path / "a.txt")[0].X.shape == (30, 2)
    assert load_domains(tmp_path / "a.txt", delimiter=":")[0].X[:, 0].tolist() == list(range(100, 130))


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("place", [0, 2, 3])
@pytest.mark.parametrize("cell", ["020 7946 {:04}", "room {} is warm today"])
def test_spaces_within_cells_separate_nothing(frame, tmp_path, separator, place, cell):
    written = frame.copy()
    written.insert(place, "remark", [cell.format(row) for row in range(30)])
    written.to_csv(tmp_path / "a.csv", sep=separator, index=False)
    assert_holds(*load_domains(tmp_path / "a.csv"), frame)


def test_a_folder_of_10x_counts(cases, reading):
    read = reading(cases / "matrix-market-folder")
    (domain,) = read.domains
    assert (domain.name, domain.X.shape, read.skipped) == ("counts", (6, 9), [])
    assert len(set(domain.row_names)) == 6 and len(set(domain.feature_names)) == 9
    lines = gzip.decompress((cases / "matrix-market-folder/counts/matrix.mtx.gz").read_bytes()).splitlines()
    gene, cell, count = map(int, lines[-1].split())
    assert domain.X[cell - 1, gene - 1] == count


def test_lists_of_images(cases):
    (spaced,) = found(cases / "image-list-with-spaces" / "list.txt")
    assert spaced.y[:4].tolist() == [0, 1, 0, 2] and len(set(spaced.provenance.media.items)) == 9
    (partly,) = found(cases / "image-list-partly-labelled" / "list.txt")
    assert np.isnan(partly.y).tolist() == [False] * 5 + [True] * 4


@pytest.mark.parametrize("case", ["one-hot-image-classes/export", "metadata-jsonl-ignored/pictures"])
def test_labels_beside_the_images_are_used(cases, case):
    domains = found(cases / case)
    assert [(domain.name, len(domain.provenance.media)) for domain in domains] == [("test", 9), ("train", 9)]
    assert [domain.y[:3].tolist() for domain in domains] == [["disc", "tile", "disc"]] * 2


def test_images_inside_parquet(cases, colour_model):
    (domain,) = load_domains(cases / "images-inside-parquet" / "pictures.parquet", encoder=colour_model)
    assert len(np.unique(domain.X, axis=0)) == 9 and set(domain.y) == {"disc", "tile", "egg"}
    assert not any("/" in name for name in domain.row_names)


def test_json_lines_of_prose(cases):
    (domain,) = found(cases / "json-lines" / "rows.jsonl")
    assert len(domain.provenance.media) == 24 and domain.y[:2].tolist() == ["oak", "elm"]


@pytest.mark.parametrize("orient", ["lines", "records", "columns", "index", "split", "table"])
def test_json_in_any_of_pandas_forms(frame, tmp_path, orient):
    frame.to_json(tmp_path / "a.json", orient=orient.replace("lines", "records"), lines=orient == "lines")
    assert_holds(*load_domains(tmp_path / "a.json"), frame)


def test_json_that_is_no_table_or_is_broken(tmp_path):
    for text, said in (
        ('{"size": 3, "mean": [1, 2]}', "holds no table"),
        ('{"a": 1}\n{"a": 2}\n{"a', "Line 3"),
    ):
        (tmp_path / "a.json").write_text(text)
        with pytest.raises(ShiftlensError, match=said):
            load_domains(tmp_path / "a.json")


@pytest.mark.parametrize("name", ["b.dta", "c.feather"])
def test_stata_and_feather(cases, name):
    (domain,) = load_domains(cases / "binary-format-not-named" / name)
    assert domain.X.shape == (12, 3) and set(domain.y) == {"elm", "oak"}


def test_safetensors(X, y, tmp_path):
    save_file({"embeddings": X.astype(np.float32), "labels": y}, tmp_path / "a.safetensors")
    (domain,) = load_domains(tmp_path / "a.safetensors")
    assert np.array_equal(domain.X, X.astype(np.float32)) and np.array_equal(domain.y, y)


def test_other_formats_are_named_with_a_way_to_convert_them(cases, tmp_path):
    (tmp_path / "a.rds").write_bytes(gzip.compress(b"X\n\0\0\0\3" + bytes(50)))
    (tmp_path / "a.sav").write_bytes(b"$FL2@(#) IBM SPSS" + bytes(50))
    for path, said in {
        cases / "binary-format-not-named" / "a.RData": "RData.*write.csv",
        tmp_path / "a.rds": "RDS.*readRDS",
        tmp_path / "a.sav": "SPSS.*CSV",
    }.items():
        with pytest.raises(ShiftlensError, match=said):
            load_domains(path)


def test_a_label_file_that_names_the_columns_turns_the_table_and_its_target(cases, reading):
    path = cases / "genes-in-rows" / "expression.txt"
    read = reading(path, label_file="annotation.txt")
    (source,) = read.domains
    assert source.X.shape == (8, 30) and source.y[:3].tolist() == ["oak", "elm", "oak"]
    assert not any("blank" in note for note in read.notes)
    (target,) = read_beside(path, ReadOptions(), silent, [source])[1].domains
    assert np.array_equal(target.X, source.X)


def test_an_assumed_encoding_is_asked_about_or_named(cases, frame, tmp_path, reading):
    path = cases / "legacy-encoding-unnoticed" / "texts.csv"
    with pytest.raises(NeedsChoice, match=r"cp1252.*option encoding to gb18030"):
        load_domains(path)
    assert load_domains(path, encoding="gb18030", encoder="tfidf")[0].provenance.media.items[0][:2] == "今天"
    frame.replace("elm", "érable").to_csv(tmp_path / "a.csv", index=False, encoding="cp1252")
    assert "read as cp1252" in reading(tmp_path / "a.csv").notes[0]


def test_labels_in_bytes_stay_apart(X, tmp_path):
    np.savez(tmp_path / "a.npz", X=X, y=np.array([b"caf\xe9", b"caf\xe8", "thé".encode()] * 10))
    assert load_domains(tmp_path / "a.npz")[0].y[:3].tolist() == ["café", "cafè", "thé"]


@pytest.mark.parametrize(("stored", "options"), [("utf-8", {}), ("gbk", {"encoding": "gbk"})])
def test_names_in_a_zip_that_does_not_state_their_encoding(frame, tmp_path, stored, options):
    name, packed = "北京".encode(stored), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("Q" * len(name) + ".csv", frame.to_csv(index=False))
    (tmp_path / "a.zip").write_bytes(packed.getvalue().replace(b"Q" * len(name), name))
    assert load_domains(tmp_path / "a.zip", **options)[0].name == "北京"


def test_parquet_with_records_lists_of_text_and_class_names(frame, y, tmp_path):
    classes = {"info": {"features": {"label": {"_type": "ClassLabel", "names": ["elm", "oak", "yew"]}}}}
    columns = {
        "size": pa.StructArray.from_arrays([frame.width, frame.depth], ["width", "depth"]),
        "tags": [["a", "b"], ["c"]] * 15,
    }
    table = pa.table(columns | {"label": y}).replace_schema_metadata({"huggingface": json.dumps(classes)})
    pq.write_table(table, tmp_path / "a.parquet")
    (domain,) = load_domains(tmp_path / "a.parquet")
    assert_holds(domain, frame)
    assert domain.feature_names == ("size.width", "size.depth")
    assert domain.provenance.categorical["tags"][:2].tolist() == ["a b", "c"]


def test_a_partitioned_folder_is_one_table(frame, tmp_path):
    frame.to_parquet(tmp_path / "trees", partition_cols=["label"], index=False)
    (tmp_path / "trees" / "_SUCCESS").touch()
    (domain,) = load_domains(tmp_path / "trees")
    assert domain.name == "trees"
    assert_holds(domain, frame.sort_values("label", kind="stable"))


def test_a_data_frame_in_obsm(cases, tmp_path):
    (tmp_path / "a.h5ad").write_bytes((cases / "anndata" / "source.h5ad").read_bytes())
    with h5py.File(tmp_path / "a.h5ad", "r+") as file:
        rows = len(file["obs"][file["obs"].attrs["_index"]])
        group = file.require_group("obsm").create_group("proteins")
        group.attrs.update({"encoding-type": "dataframe", "_index": "_index", "column-order": ["CD8", "CD4"]})
        group.update(
            {"_index": np.arange(rows).astype("S"), "CD4": np.ones(rows), "CD8": np.arange(rows) / 2}
        )
    (domain,) = load_domains(tmp_path / "a.h5ad", variable="proteins")
    assert domain.feature_names == ("CD8", "CD4") and domain.X[1].tolist() == [0.5, 1]


def test_hdf5_packed_with_zstd_is_not_called_damaged(X, tmp_path, monkeypatch):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        stored = file.create_dataset(
            "X", X.shape, float, chunks=X.shape, compression=32015, allow_unknown_filter=True
        )
        stored.id.write_direct_chunk((0, 0), pa.compress(X.tobytes(), "zstd", asbytes=True))
    monkeypatch.setitem(sys.modules, "hdf5plugin", None)
    with pytest.raises(ShiftlensError, match=r"packed with zstd.*pip install hdf5plugin"):
        load_domains(tmp_path / "a.h5")


def test_very_wide_text_is_read_without_a_cost_for_each_column(tmp_path, monkeypatch):
    X = np.random.default_rng(0).normal(size=(8, 6000)).round(2)
    pd.DataFrame(X).add_prefix("g").assign(label=list("ab") * 4).to_csv(tmp_path / "a.csv", index=False)
    monkeypatch.delattr("pyarrow.csv.read_csv")  # it takes 10 kB a column
    (domain,) = load_domains(tmp_path / "a.csv")
    assert np.array_equal(domain.X, X) and domain.y.tolist() == list("ab") * 4


@pytest.mark.parametrize(
    ("line", "said"), [(b"1," * 10**6, "500,000 columns"), (b"1" * 10**8, "20 MB")], ids=["wide", "long"]
)
def test_a_packed_line_past_a_limit_is_refused(tmp_path, line, said):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(line + b"\n", 1))
    with pytest.raises(ShiftlensError, match=said):
        load_domains(tmp_path / "a.csv.gz")


@pytest.mark.parametrize(
    ("top", "labelled", "bare"),
    [
        ("path label\n", "{path} {label}", "{path}"),
        ("# by hand\n", "{path}\t{label}", "{path}"),
        ("", "{path},{label}", "{path}"),
        ("", "{label} {path}", None),
    ],
)
def test_lists_of_images_as_people_write_them(tmp_path, paint, top, labelled, bare):
    paths = [paint(tmp_path / "shop floor" / f"shot {row}.png") for row in range(6)]
    labels = ["cat", "dog"] * 2 + ([None, None] if bare else ["cat", "dog"])
    lines = [
        (labelled if label else bare).format(path=path.relative_to(tmp_path), label=label)
        for path, label in zip(paths, labels, strict=True)
    ]
    (tmp_path / "list.txt").write_text(top + "\n".join(lines))
    (domain,) = found(tmp_path / "list.txt")
    assert domain.y.tolist() == labels and domain.provenance.media.items.tolist() == list(map(str, paths))

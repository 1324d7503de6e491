"""Small files of kinds that were once misread, each with its right reading."""

import shutil

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy import sparse

from shiftlens.solvers import ShiftlensError, load_domains, run_experiment


@pytest.mark.parametrize(
    ("file", "shape", "classes"),
    [
        ("wavelength-header/source.csv", (12, 6), 2),
        ("wavelength-header/no_labels.csv", (12, 6), 0),
        ("anndata/source.h5ad", (60, 5), 3),
        ("anndata/batches.h5ad", (12, 5), 2),
        ("tenx-h5-transposed/counts.h5", (12, 5), 0),
        ("parquet-index/patients.parquet", (60, 5), 3),
        ("unique-names-as-labels/source.csv", (12, 4), 2),
        ("vectors-in-cells/with_score.csv", (8, 5), 2),
        ("vectors-in-cells/lists.csv", (8, 4), 2),
        ("vectors-in-cells/tensor.parquet", (60, 5), 3),
        ("orange-three-row-header/spectra.csv", (8, 4), 2),
        ("matrix-named-like-labels/spectra.mat", (10, 30), 0),
        ("projector-commas/tensors.tsv", (60, 5), 3),
        ("record-arrays/table.npz", (60, 5), 3),
        ("record-arrays/pandas.h5", (60, 7), 3),
        ("sparse-blocks/bsr.npz", (60, 5), 0),
        ("workbook-stray-cell/samples.xlsx", (60, 5), 3),
    ],
)
def test_shape_and_classes(cases, file, shape, classes):
    (domain,) = load_domains(cases / file)
    assert (domain.X.shape, 0 if domain.y is None else len(set(domain.y))) == (shape, classes)


@pytest.mark.parametrize("pair", ["arff-attribute-names/{}.arff", "anndata/{}.h5ad"])
def test_columns_and_classes_are_matched_by_the_names_that_the_format_gives(cases, pair):
    sources, (target,) = (load_domains(cases / pair.format(side)) for side in ("source", "target"))
    assert run_experiment(sources, target, "source-only", preprocess="none").accuracy == 1


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ("wavelength-header/no_labels.csv", "runs like an axis"),
        ("workbook-stray-cell/samples.xlsx", "ALM1048576"),
        ("unique-names-as-labels/source.csv", "(classname) has a new value in every row"),
        ("prediction-column-as-label/reference.csv", "a model's outputs: y_pred_proba, y_pred"),
    ],
)
def test_what_was_set_aside_is_noted(cases, reading, file, said):
    assert said in " ".join(reading(cases / file).notes)


def test_names_come_from_where_the_format_keeps_them(cases):
    def first(file):
        (domain,) = load_domains(cases / file)
        return domain.row_names and domain.row_names[0], domain.feature_names[0]

    assert first("wavelength-header/source.csv") == (None, "900.5")
    assert first("tenx-h5-transposed/counts.h5") == ("cell0-1", "gene0")
    assert first("anndata/source.h5ad") == ("c0", "a")
    assert first("parquet-index/patients.parquet") == ("1221", "a")
    assert first("unique-names-as-labels/source.csv") == ("source.UnitA", "a")


@pytest.mark.parametrize("axis", [np.arange(900, 960, 2), np.linspace(4000, 400, 30).round(2)])
@pytest.mark.parametrize("scale", [1, 3000])
def test_spectra_read_alike_as_rows_and_as_columns(tmp_path, axis, scale):
    spectra = (np.random.default_rng(0).random((12, 30)) * scale).round(3)
    pd.DataFrame(spectra, columns=axis).to_csv(tmp_path / "rows.csv", index=False)
    turned = pd.DataFrame(spectra.T, index=pd.Index(axis, name="Wavelength (nm)")).add_prefix("s")
    turned.to_csv(tmp_path / "columns.csv")
    turned.to_csv(tmp_path / "bare.csv", header=False)
    for name, options in (("rows", {}), ("columns", {}), ("bare", {"orientation": "columns"})):
        (domain,) = load_domains(tmp_path / f"{name}.csv", **options)
        assert np.array_equal(domain.X, spectra)
        assert np.array_equal(np.array(domain.feature_names, float), axis)


def test_a_rising_spectrum_is_no_header(tmp_path):
    spectra = np.linspace(0.2, 0.9, 40) + np.random.default_rng(0).normal(0, 0.05, (15, 1))
    np.savetxt(tmp_path / "a.csv", spectra, delimiter=",")
    assert load_domains(tmp_path / "a.csv")[0].X.shape == (15, 40)


ARFF = """% a comment
@RELATION 'a study'
@attribute 'leaf width'\tREAL [0, 9]
@attribute seen date "yyyy-MM-dd"
@attribute soil{sand,'wet clay'}
@attribute b integer
@attribute kind {oak,elm}
@data
"""


@pytest.mark.parametrize(
    "rows",
    [
        "1.5,2020-01-01,sand,0,oak\n0,2020-01-02,'wet clay',3,elm\n% more\n2.5,2020-01-03,sand,4,?\n",
        "1.5\t2020-01-01\tsand\t0\toak\n0, 2020-01-02, wet clay, 3, elm,\n2.5,2020-01-03,sand,4,<null>\n",
        "{0 1.5, 1 2020-01-01}\n{1 2020-01-02, 2 'wet clay', 3 3, 4 elm}\n{0 2.5, 1 2020-01-03, 3 4, 4 ?}\n",
    ],
)
def test_arff_dense_and_sparse(write, rows):
    (domain,) = load_domains(write(ARFF + rows, "a.arff"))
    assert sparse.csr_array(domain.X).toarray().tolist() == [[1.5, 0], [0, 3], [2.5, 4]]
    assert (domain.feature_names, domain.y.tolist()) == (("leaf width", "b"), ["oak", "elm", None])
    assert domain.provenance.categorical["soil"].tolist() == ["sand", "wet clay", "sand"]


@pytest.mark.parametrize(
    "row", ["1,2", "x,2020-01-01,sand,0,oak", "1,2020-01-01,'sand,0,oak", "{7 1}", "{0 1"]
)
def test_a_faulty_row_of_arff_is_named(write, row):
    with pytest.raises(ShiftlensError, match=r"Row 2 of a\.arff"):
        load_domains(write(f"{ARFF}1,2020-01-01,sand,0,oak\n{row}\n", "a.arff"))


def test_arff_quotes_escapes_and_weights(write):
    labels = {r"'it\'s, {so}'": "it's, {so}", r'"a \"b\" \\"': 'a "b" \\', r"'caf\u00e9 5\%'": "café 5%"}
    rows = "".join(f"'{at}.5' , 2020-01-01,sand,{at}, {label}, {{2}}\n" for at, label in enumerate(labels))
    (domain,) = load_domains(write(ARFF + rows, "a.arff"))
    assert domain.y.tolist() == list(labels.values())
    assert domain.X[:, 0].tolist() == [0.5, 1.5, 2.5]


@pytest.mark.parametrize("file", ["batches", "older"])
def test_anndata_splits_by_a_column_of_obs(cases, file):
    domains = load_domains(cases / f"anndata/{file}.h5ad", label="cell_type", domain_column="batch")
    assert [(domain.name, domain.X.shape) for domain in domains] == [
        (f"{file}_run{n}", (6, 5)) for n in (1, 2)
    ]
    assert domains[1].y.tolist() == ["alpha", "beta"] * 3


def test_anndata_has_embeddings_and_unlabelled_cells(cases, tmp_path):
    path = shutil.copy(cases / "anndata/source.h5ad", tmp_path)
    with h5py.File(path, "r+") as file:
        file["obs/label/codes"][1] = -1
        file["obsm/X_pca"] = np.arange(120.0).reshape(60, 2)
    assert load_domains(path)[0].X.shape == (60, 5)
    (domain,) = load_domains(path, variable="X_pca")
    assert (domain.X[1].tolist(), domain.y[:3].tolist()) == ([2, 3], ["cat", None, "eel"])
    with pytest.raises(ShiftlensError, match=r"no column 'kind'.*label"):
        load_domains(path, label="kind")


def test_an_index_is_never_the_label(tmp_path, X, y):
    pd.DataFrame(X, index=pd.Index(y, name="target")).add_prefix("f").to_parquet(tmp_path / "a.parquet")
    (domain,) = load_domains(tmp_path / "a.parquet")
    assert (domain.X.shape, domain.y) == ((30, 5), None)


def test_long_ids_join_exactly(cases):
    assert load_domains(cases / "parquet-big-ids/posts.parquet")[0].y.tolist() == ["cat", "dog", "eel"] * 20


def test_a_models_outputs_are_neither_labels_nor_features(cases, reading):
    folder = cases / "prediction-column-as-label"
    reference, analysis = reading(folder / "reference.csv"), reading(folder / "analysis.csv")
    assert "clf_target" in reference.layouts[0].labels
    assert reference.domains[0].feature_names == analysis.domains[0].feature_names == ("a", "b", "c", "d")
    assert analysis.domains[0].y.tolist() == pd.read_csv(folder / "analysis_gt.csv").clf_target.tolist()


@pytest.mark.parametrize("written", [lambda row: row.tolist(), str, repr, list])
@pytest.mark.parametrize("separator", [",", "\t"])
def test_vectors_in_cells(tmp_path, y, written, separator):
    X = np.random.default_rng(0).normal(size=(30, 40)).round(4)
    frame = pd.DataFrame({"vector": [str(written(row)) for row in X], "kind": np.array(["a", "b", "c"])[y]})
    frame.to_csv(tmp_path / "a.csv", index=False, sep=separator)
    (domain,) = load_domains(tmp_path / "a.csv", label=2)
    assert np.allclose(domain.X, X)
    assert domain.y.tolist() == frame.kind.tolist()


def test_a_vector_that_was_cut_short_is_an_error(tmp_path):
    pd.DataFrame({"a": [0.5, 1], "v": [str(np.arange(2000.0))] * 2}).to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(ShiftlensError, match=r"row 1 of column 2 \(v\) was cut short"):
        load_domains(tmp_path / "a.csv")
    assert load_domains(tmp_path / "a.csv", drop="v")[0].X.shape == (2, 1)


def test_lists_of_a_fixed_size(tmp_path, X):
    pq.write_table(pa.table({"v": pa.FixedSizeListArray.from_arrays(X.ravel(), 5)}), tmp_path / "a.parquet")
    assert np.array_equal(load_domains(tmp_path / "a.parquet")[0].X, X)


@pytest.mark.parametrize(
    "header", ["k\ta\tb\tn\nd\tc\tcontinuous\tc\nclass\t\t\tmeta\n", "cD#k\tC#a\tb\tmC#n\n"]
)
def test_orange_says_which_column_is_which(write, header):
    (domain,) = load_domains(write(header + "7\t0.5\t1.5\t0.25\n9\t2.5\t3.5\t0.75\n", "a.tab"))
    assert (domain.feature_names, domain.y.tolist()) == (("a", "b"), [7, 9])


def test_a_metadata_file_gives_domains_and_names(cases):
    one, other = load_domains(
        cases / "batch-in-metadata-file/pcs.tsv", label_file="meta.tsv", domain_column="donor"
    )
    assert (one.name, one.X.shape, other.X.shape, other.row_names[0], one.y) == (
        "pcs_P",
        (6, 4),
        (6, 4),
        "c6",
        None,
    )


@pytest.mark.parametrize("labels", [['"', "a, b", '"Heroes" film'], ["a, b", "c, d", "e, f"]])
def test_the_projectors_metadata_has_no_quoting(write, tmp_path, X, labels):
    np.savetxt(tmp_path / "vectors.tsv", X, delimiter="\t")
    write("\n".join(labels * 10) + "\n", "metadata.tsv")
    assert load_domains(tmp_path / "vectors.tsv")[0].y.tolist() == labels * 10


def test_a_compound_dataset_is_a_table(tmp_path, X, y):
    records = np.rec.fromarrays([X[:, 0], X[:, 1], np.array([b"p", b"q", b"r"])[y]], names="a,b,label")
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["run/table"] = records
    (domain,) = load_domains(tmp_path / "a.h5")
    assert np.array_equal(domain.X, X[:, :2])
    assert domain.y.tolist() == ["pqr"[code] for code in y]


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "bsr", "dia"])
@pytest.mark.parametrize("kind", ["array", "matrix"])
def test_every_sparse_layout(tmp_path, X, layout, kind):
    sparse.save_npz(tmp_path / "a.npz", getattr(sparse, f"{layout}_{kind}")(X))
    assert np.array_equal(load_domains(tmp_path / "a.npz")[0].X.toarray(), X)


@pytest.mark.parametrize(("cell", "value"), [("XFD1048576", "x"), ("Z900", 7), ("H40", "check"), ("H5", 3)])
def test_a_stray_cell_changes_nothing(tmp_path, reading, X, y, cell, value):
    pd.DataFrame(X).add_prefix("f").assign(label=y).to_excel(tmp_path / "a.xlsx", index=False)
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    book.active[cell] = value
    book.save(tmp_path / "a.xlsx")
    found = reading(tmp_path / "a.xlsx")
    assert np.array_equal(found.domains[0].X, X)
    assert len(found.notes) == 1


def test_a_matlab_object_is_called_by_its_name(cases, reading):
    found = reading(cases / "matlab-categorical/samples.mat")
    assert found.domains[0].X.shape == (60, 5)
    assert found.notes[0].startswith("labels in samples.mat is not loaded")


@pytest.mark.parametrize(("prefix", "options"), [("label", {}), ("species", {"label": "species"})])
def test_one_hot_columns_are_the_label(tmp_path, X, y, prefix, options):
    names = np.array(["cat", "dog", "sea eel"])[y]
    frame = pd.DataFrame(X).add_prefix("f").join(pd.get_dummies(names, prefix=prefix))
    frame.to_csv(tmp_path / "a.csv", index=False)
    (domain,) = load_domains(tmp_path / "a.csv", **options)
    assert (domain.X.shape, domain.y.tolist()) == ((30, 5), names.tolist())


def test_labels_that_are_no_classes_are_named_as_such(tmp_path, reading, X):
    pd.DataFrame(X).add_prefix("f").assign(ref=np.arange(30) + 500).to_csv(tmp_path / "a.csv", index=False)
    assert "look like ids" in reading(tmp_path / "a.csv", label="ref").notes[0]
    assert "look like a continuous quantity" in reading(tmp_path / "a.csv", label="f0").notes[-1]


def test_a_hash_in_a_name_is_no_flag(write):
    assert load_domains(write("c#1,b\n0.5,1.5\n2.5,3.5\n"))[0].feature_names == ("c#1", "b")

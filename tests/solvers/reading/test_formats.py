import gzip
import io
import pickle
import struct
import zipfile

import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

from shiftlens.solvers import ShiftlensError, load_domains


def frame_of(X, y):
    return pd.DataFrame(X, columns=list("abcde")).assign(label=y)


def write_hdf5(path, X, y):
    with h5py.File(path, "w") as file:
        file["run/embeddings"], file["run/targets"] = X, y


def write_svmlight(path, X, y):
    rows = (" ".join(f"{at}:{value}" for at, value in enumerate(row, 1)) for row in X)
    path.write_text("# a remark\n" + "".join(f"{label} {row}\n" for label, row in zip(y, rows, strict=True)))


WRITERS = {
    "a.mat": lambda path, X, y: savemat(path, {"X": X, "y": y}, do_compression=True),
    "v4.mat": lambda path, X, y: savemat(path, {"X": X, "y": y.astype(float)}, format="4"),
    "a.npz": lambda path, X, y: np.savez_compressed(path, X, y),
    "a.npy": lambda path, X, y: np.save(path, np.c_[X, y]),
    "records.npy": lambda path, X, y: np.save(path, frame_of(X, y).to_records(index=False)),
    "a.h5": write_hdf5,
    "a.xlsx": lambda path, X, y: frame_of(X, y).to_excel(path, startrow=2, startcol=1),
    "a.parquet": lambda path, X, y: frame_of(X, y).set_axis(np.arange(30) ** 2).to_parquet(path),
    "vectors.parquet": lambda path, X, y: pd.DataFrame({"embedding": list(X), "label": y}).to_parquet(path),
    "a.svm": write_svmlight,
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_format_is_known_by_its_bytes(tmp_path, write, X, y, name, pack):
    WRITERS[name](tmp_path / name, X, y)
    (domain,) = load_domains(write(pack((tmp_path / name).read_bytes()), "other/renamed.dat"))
    assert np.array_equal(domain.X.toarray() if sparse.issparse(domain.X) else domain.X, X)
    assert (domain.name, domain.y.tolist()) == ("renamed", y.tolist())


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "a.svm"])
@pytest.mark.parametrize("share", [0, 0.2, 0.6])
def test_a_file_that_is_cut_off_gets_one_line(tmp_path, X, y, name, share):
    path = tmp_path / name
    WRITERS[name](path, X, y)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(ShiftlensError, match=f"^.*{name}.*(cut off|empty).*$"):
        load_domains(path)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (pickle.dumps([1.5]), "pickle"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "an image"),
        (b"<!DOCTYPE html><p>404</p>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\nsize 5\n", "Git LFS"),
        (bytes(range(256)) * 9, "no format"),
        (b"Some notes on the data.\nNothing more to say here, really.\nThe end\n", "no (table|features)"),
        (b"1\n2\n1\n2\n", "label file"),
        (b"1 1:0.5\n1 2:0.5\n2 3:oops\n", "Line 3"),
    ],
)
def test_a_file_of_another_kind_is_told_for_what_it_is(write, content, said):
    with pytest.raises(ShiftlensError, match=said):
        load_domains(write(content, "features.mat"))


def test_an_absent_file_is_named(tmp_path):
    with pytest.raises(ShiftlensError, match=r"absent\.csv: No such file"):
        load_domains(tmp_path / "absent.csv")


def test_pickled_arrays_are_never_loaded(tmp_path, X, reading):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    np.save(tmp_path / "a.npy", np.array([Trap()]))
    np.savez(tmp_path / "a.npz", X=X, extra=np.array([Trap()]))
    with pytest.raises(ShiftlensError, match="pickled"):
        load_domains(tmp_path / "a.npy")
    assert "pickled" in reading(tmp_path / "a.npz").notes[0]
    np.savez(tmp_path / "b.npz", X=X, y=np.array([Trap()] * 30))
    with pytest.raises(ShiftlensError, match=r"y in b\.npz is not loaded"):
        load_domains(tmp_path / "b.npz")
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("shape", [(10**6, 10**6), (50_000, 4_000)])
@pytest.mark.parametrize("kind", ["npy", "npz", "h5", "mat"])
def test_a_small_file_that_claims_a_huge_matrix_is_refused(tmp_path, kind, shape):
    path = tmp_path / f"claim.{kind}"
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": shape})
    if kind == "npy":
        path.write_bytes(header.getvalue())
    elif kind == "npz":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("X.npy", header.getvalue())
    elif kind == "h5":
        with h5py.File(path, "w") as file:
            file.create_dataset("X", shape, float, chunks=(100, 100))
    else:
        savemat(path, {"X": np.ones((7, 3))})
        path.write_bytes(path.read_bytes().replace(struct.pack("<2i", 7, 3), struct.pack("<2i", *shape)))
    with pytest.raises(ShiftlensError, match=f"declares {shape[0]:,} x {shape[1]:,}"):
        load_domains(path)


def test_a_huge_svmlight_index_is_refused(write):
    with pytest.raises(ShiftlensError, match=r"Line 2 .* too large"):
        load_domains(write("1 1:1\n2 2000000000:1\n"))


def test_svmlight_may_have_no_labels_or_empty_rows(write):
    (domain,) = load_domains(write("0:1 2:5\n1:2 2:3\n"))
    assert (domain.X.toarray().tolist(), domain.y) == ([[1, 0, 5], [0, 2, 3]], None)
    (domain,) = load_domains(write("+1 qid:1 2:5 # one\n-1\n+1 qid:2 1:4\n"))
    assert (domain.X.toarray().tolist(), domain.y.tolist()) == ([[0, 5], [0, 0], [4, 0]], [1, -1, 1])


def test_values_keep_their_type(tmp_path, X):
    np.save(tmp_path / "a.npy", X.astype(np.float32))
    frame_of(X.astype(np.float32), 1).to_parquet(tmp_path / "b.parquet")
    assert [load_domains(tmp_path / name)[0].X.dtype for name in ("a.npy", "b.parquet")] == [np.float32] * 2


def test_a_sparse_npz_finds_its_labels_beside_it(tmp_path, X, y):
    sparse.save_npz(tmp_path / "X_train.npz", sparse.csr_array(X))
    np.save(tmp_path / "y_train.npy", y)
    np.save(tmp_path / "y_test.npy", y + 5)
    (domain,) = load_domains(tmp_path / "X_train.npz")
    assert np.array_equal(domain.X.toarray(), X)
    assert domain.y.tolist() == y.tolist()


def test_a_single_sample_stays_a_row(tmp_path, X):
    np.savez(tmp_path / "a.npz", X=X[:1], y=[3])
    assert load_domains(tmp_path / "a.npz")[0].X.shape == (1, 5)


def test_images_are_flattened(tmp_path, y):
    np.savez(tmp_path / "a.npz", images=np.arange(480).reshape(30, 4, 4), labels=y)
    assert load_domains(tmp_path / "a.npz")[0].X[1].tolist() == list(range(16, 32))


def test_each_sheet_is_a_domain(tmp_path, X, y, reading):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Two sites", "in spring"]}).to_excel(book, sheet_name="Notes", index=False)
        frame_of(X, y).rename(columns={"label": "grade"}).to_excel(book, sheet_name="lab", index=False)
        frame_of(X, y).drop(columns="label").to_excel(book, sheet_name="field", index=False)
    found = reading(path, label="grade")
    assert [(domain.name, domain.y is None) for domain in found.domains] == [
        ("book_lab", False),
        ("book_field", True),
    ]
    assert "Notes" in found.notes[0]
    assert [domain.name for domain in load_domains(path, sheet="Field")] == ["book"]


def test_a_sheet_of_labels_joins_its_features(tmp_path, X, y):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame(X).add_prefix("f").to_excel(book, sheet_name="features", index=False)
        pd.DataFrame({"label": y}).to_excel(book, sheet_name="labels", index=False)
    (domain,) = load_domains(tmp_path / "book.xlsx")
    assert domain.y.tolist() == y.tolist()

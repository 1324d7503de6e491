import h5py
import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from shiftlens.solvers import ShiftlensError, load_domains
from shiftlens.solvers._reading import NeedsChoice


def cell(*items):
    boxed = np.empty(len(items), object)
    for at, item in enumerate(items):
        boxed[at] = item
    return boxed


def write_v73(group, name, value):
    """As MATLAB writes it: transposed, with cells as references and text as UTF-16 codes."""
    if isinstance(value, dict):
        struct = group.create_group(name)
        for key, item in value.items():
            write_v73(struct, key, item)
        return struct
    if sparse.issparse(value):
        stored, value = group.create_group(name), sparse.csc_array(value)
        stored.update(data=value.data, ir=value.indices.astype("u8"), jc=value.indptr.astype("u8"))
        stored.attrs["MATLAB_sparse"] = value.shape[0]
        return stored
    if isinstance(value, str):
        kind, value = "char", np.array([[ord(letter) for letter in value]], "u2")
    elif np.asarray(value).dtype == object:
        references = group.file.require_group("#refs#")
        items = [write_v73(references, f"{id(value)}-{at}", item).ref for at, item in enumerate(value)]
        kind, value = "cell", np.array([items], h5py.ref_dtype)
    else:
        kind, value = "double", np.atleast_2d(value)
    stored = group.create_dataset(name, data=value.T)
    stored.attrs["MATLAB_class"] = np.bytes_(kind)
    return stored


@pytest.fixture(params=["5", "7.3"])
def mat(request, tmp_path):
    def save(**variables):
        path = tmp_path / "set.mat"
        if request.param == "5":
            savemat(path, variables)
        else:
            with h5py.File(path, "w", userblock_size=512) as file:
                for name, value in variables.items():
                    write_v73(file, name, value)
            with path.open("r+b") as file:
                file.write(b"MATLAB 7.3 MAT-file")
        return path

    return save


def dense(domain):
    return domain.X.toarray() if sparse.issparse(domain.X) else domain.X


@pytest.mark.parametrize(
    "keys", [("fea", "gnd"), ("X", "Y"), ("data", "label"), ("A", "b"), ("resnet50_features", "labels")]
)
@pytest.mark.parametrize("store", [np.asarray, np.transpose, lambda X: sparse.csc_array(X.T)])
def test_features_and_labels_are_found_under_any_keys(mat, X, y, keys, store):
    (domain,) = load_domains(mat(**{keys[0]: store(X), keys[1]: y, "order": np.arange(30)[::-1], "k": 3}))
    assert np.array_equal(dense(domain), X)
    assert (domain.name, domain.y.tolist()) == ("set", y.tolist())


@pytest.mark.parametrize(
    ("keys", "names"),
    [
        ("Xs Ys Xt Yt", ["set_s", "set_t"]),
        ("X_src Y_src X_tar Y_tar", ["set_src", "set_tar"]),
        ("source_data source_label target_data target_label", ["set_source", "set_target"]),
        ("traindata trainlabels testdata testlabels", ["set_train", "set_test"]),
        ("XA YA XB YB", ["set_a", "set_b"]),
        ("fea1 gnd1 fea2 gnd2", ["set_1", "set_2"]),
        ("source source_labels target target_labels", ["set_source", "set_target"]),
    ],
)
def test_domains_of_equal_size_are_paired_with_their_labels_by_name(mat, X, y, keys, names):
    path = mat(**dict(zip(keys.split(), [X.T, y, X.T + 1, y + 10], strict=True)))
    domains = {domain.name: domain for domain in load_domains(path)}
    assert sorted(domains) == sorted(names)
    assert np.array_equal(domains[names[1]].X, X + 1)
    assert [domains[name].y.min() for name in names] == [0, 10]


@pytest.mark.parametrize("rows", [30, 12, 5])
def test_an_unlabelled_target_is_turned_like_its_source(mat, X, y, rows):
    source, target = load_domains(mat(Xs=X.T, Ys=y, Xt=X[:rows].T))
    assert np.array_equal(target.X, X[:rows])
    assert (source.y.tolist(), target.y) == (y.tolist(), None)


def test_structs_hold_domains(mat, X, y):
    path = mat(source={"X": X, "y": y}, target={"X": X[:12], "y": y[:12]})
    assert [(domain.name, len(domain.y)) for domain in load_domains(path)] == [
        ("set_source", 30),
        ("set_target", 12),
    ]


def test_cells_hold_domains(mat, X, y):
    path = mat(X=cell(X, X[:12]), Y=cell(y, y[:12]), names=cell("lab", "field"))
    assert [(domain.name, len(domain.y)) for domain in load_domains(path)] == [
        ("set_lab", 30),
        ("set_field", 12),
    ]


@pytest.mark.parametrize("labelled", [True, False])
def test_cells_hold_a_vector_an_image_by_class(mat, X, labelled):
    labels = {"labels": cell(np.full(15, 1), np.full(15, 2))} if labelled else {}
    (domain,) = load_domains(mat(features=cell(cell(*X[:15]), cell(*X[15:])), **labels))
    assert np.array_equal(domain.X, X)
    assert domain.y.tolist() == [1] * 15 + [2] * 15


@pytest.mark.parametrize("cut", [[0, 10, 30], [1, 11, 31], [10, 20], [7] * 10 + [9] * 20])
def test_one_matrix_is_cut_into_domains(mat, X, y, cut):
    lab, field = load_domains(mat(D=X, y=y, domains=np.array(cut), domain_names=cell("lab", "field")))
    assert (lab.name, field.name, field.y.tolist()) == ("set_lab", "set_field", y[10:].tolist())


def test_names_of_rows_features_and_classes_are_kept(mat, X, y):
    files = cell(*(f"{row}.jpg" for row in range(30)))
    (domain,) = load_domains(
        mat(X=X, y=y + 1, files=files, feature_names=cell(*"abcde"), classes=cell("oak", "elm", "ash"))
    )
    assert (domain.row_names[2], domain.feature_names, domain.class_names[1]) == (
        "2.jpg",
        tuple("abcde"),
        "oak",
    )


def test_labels_may_be_words_or_one_hot(mat, X, y):
    assert load_domains(mat(X=X, y=cell(*["oak", "elm"] * 15)))[0].y[:2].tolist() == ["oak", "elm"]
    assert load_domains(mat(X=X, Y=np.eye(3)[y]))[0].y.tolist() == y.tolist()


@pytest.mark.parametrize("store", [np.asarray, np.transpose])
def test_labels_may_be_inside_the_matrix(mat, X, y, store):
    (domain,) = load_domains(mat(data=store(np.c_[X, y])))
    assert np.array_equal(domain.X, X)
    assert domain.y.tolist() == y.tolist()


def test_what_is_ambiguous_is_asked_and_the_answer_is_used(mat, X, y):
    square = np.tile(X, 6)
    for variables, option, answer, expected in [
        ({"surf": X, "decaf": X[:, :3], "labels": y}, "variable", "decaf", X[:, :3]),
        ({"X": square, "y": y}, "orientation", "columns", square.T),
        ({"X": X, "pose": y, "person": np.arange(30) % 2}, "label", "pose", X),
    ]:
        path = mat(**variables)
        with pytest.raises(NeedsChoice) as raised:
            load_domains(path)
        assert (raised.value.option, answer in raised.value.answers.values()) == (option, True)
        (domain,) = load_domains(path, **{option: answer})
        assert np.array_equal(domain.X, expected)
        assert domain.y.tolist() == y.tolist()


def test_labels_of_another_length_are_refused(mat, X, y):
    path = mat(X=X, y=y[:29])
    with pytest.raises(ShiftlensError, match="y has 29 labels, but X has 30 or 5 samples"):
        load_domains(path)
    assert load_domains(path, label=False)[0].y is None


@pytest.mark.parametrize("store", [np.asarray, sparse.csc_array])
def test_a_gap_in_a_matrix_is_located_and_filled(mat, X, y, store):
    X[3, 1] = np.inf
    path = mat(X=store(X), y=y)
    with pytest.raises(NeedsChoice, match="infinite value in row 4, column 2"):
        load_domains(path)
    assert dense(load_domains(path, missing="impute")[0])[3, 1] == np.median(np.delete(X[:, 1], 3))
    assert len(load_domains(path, missing="drop")[0].y) == 29
    assert load_domains(path, drop=2)[0].X.shape == (30, 4)


def test_a_struct_array_has_a_sample_in_each_element(tmp_path, X, y):
    records = np.array(list(zip(X, y, strict=True)), [("feature", object), ("label", object)])
    savemat(tmp_path / "set.mat", {"images": records})
    (domain,) = load_domains(tmp_path / "set.mat")
    assert np.array_equal(domain.X, X)
    assert domain.y.tolist() == y.tolist()

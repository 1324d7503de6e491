import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers import ShiftlensError, load_domains
from shiftlens.solvers._reading import NeedsChoice


@pytest.fixture
def frame(X):
    return pd.DataFrame(X, columns=["mass", "speed", "heat", "depth", "tilt"])


@pytest.fixture
def save(tmp_path):
    def save(frame, name="table.csv", index=False, **options):
        frame.to_csv(tmp_path / name, index=index, **options)
        return tmp_path / name

    return save


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("place", [0, 5])
@pytest.mark.parametrize("words", [True, False])
def test_labels_are_found_first_or_last(frame, save, X, y, header, place, words):
    labels = np.array(["oak", "elm", "ash"])[y] if words else y
    frame.insert(place, "kind", labels)
    (domain,) = load_domains(save(frame, header=header))
    assert np.array_equal(domain.X, X)
    assert domain.y.tolist() == labels.tolist()


@pytest.mark.parametrize("name", ["label", "CLASS", "Target", "y", "class_id", "ground truth"])
def test_a_named_label_column_may_stand_anywhere(frame, save, y, name):
    frame.insert(2, name, y)
    assert load_domains(save(frame))[0].y.tolist() == y.tolist()


def test_a_time_of_day_is_neither_a_feature_nor_svmlight(frame, save, X):
    frame.insert(0, "when", [f"2020-01-01 10:{minute:02}" for minute in range(30)])
    assert np.array_equal(load_domains(save(frame))[0].X, X)


def test_among_many_fractions_classes_need_hardly_repeat(save, X):
    labels = np.arange(30) % 25 * 7
    assert (
        load_domains(save(pd.DataFrame(np.c_[np.tile(X, 8), labels]), header=False))[0].y.tolist()
        == labels.tolist()
    )


def test_the_order_of_named_columns_does_not_change_the_labels(frame, save, y):
    frame = frame.assign(count=np.arange(30) ** 2, grade=y + 3)
    for ordered in (frame, frame.iloc[:, ::-1], frame.assign(smoker=[0, 1] * 15).iloc[:, [7, *range(7)]]):
        assert load_domains(save(ordered))[0].y.tolist() == (y + 3).tolist()


def test_a_y_beside_an_x_is_a_coordinate(save, X):
    (domain,) = load_domains(save(pd.DataFrame(X[:, :2], columns=["x", "y"])))
    assert (domain.X.shape, domain.y) == ((30, 2), None)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("rate", [0.2, 1, 6])
def test_among_counts_labels_are_found_and_never_made_up(save, seed, rate):
    random = np.random.default_rng(seed)
    counts = pd.DataFrame(random.poisson(rate, (120, 60)))
    assert load_domains(save(counts, header=False))[0].y is None
    labels = random.permutation(np.arange(120) % 10)
    assert load_domains(save(counts.assign(last=labels), header=False))[0].y.tolist() == labels.tolist()


def test_the_header_that_pandas_gives_unnamed_columns_is_no_sample(save, X, y):
    for index in (True, False):
        (domain,) = load_domains(save(pd.DataFrame(np.c_[X, y]), index=index))
        assert np.array_equal(domain.X, X)
        assert domain.y.tolist() == y.tolist()


@pytest.mark.parametrize(
    ("name", "ids"),
    [("ID", np.arange(30)[::-1] * 7), ("file", [f"{row}.jpg" for row in range(30)]), ("n", range(1, 31))],
)
def test_an_id_is_a_row_name_and_no_feature(frame, save, X, name, ids):
    frame.insert(0, name, ids)
    (domain,) = load_domains(save(frame))
    assert np.array_equal(domain.X, X)
    assert domain.row_names == [str(value) for value in ids]


def test_columns_can_be_dropped_and_kept(frame, save):
    path = save(frame.assign(id=range(30)))
    (domain,) = load_domains(path, drop=["Speed", 1, "4"], keep="last", label=False)
    assert domain.feature_names == ("heat", "tilt", "id")
    with pytest.raises(ShiftlensError, match=r"no column 'colour'.*mass, speed"):
        load_domains(path, drop="colour")


def test_partly_blank_labels_mark_unlabelled_rows(frame, save, y):
    (domain,) = load_domains(save(frame.assign(label=np.where(np.arange(30) < 6, y, np.nan))))
    assert domain.y[:6].tolist() == y[:6].tolist()
    assert np.isnan(domain.y[6:]).all()
    (domain,) = load_domains(save(frame.assign(label=np.nan)))
    assert (domain.X.shape, domain.y) == ((30, 5), None)


def test_a_second_column_of_the_same_classes_names_them(frame, save, y):
    (domain,) = load_domains(save(frame.assign(label=y, label_name=np.array(["oak", "elm", "ash"])[y])))
    assert (domain.X.shape[1], domain.class_names) == (5, {0: "oak", 1: "elm", 2: "ash"})


def test_stray_spellings_of_a_class_are_merged(frame, save, reading):
    found = reading(save(frame.assign(label=["Cat", "DOG "] + ["cat", "dog"] * 14)))
    assert set(found.domains[0].y) == {"cat", "dog"}
    assert "'Cat' is 'cat'" in found.notes[0]
    assert len(set(load_domains(save(frame.assign(label=["a", "A"] * 15)))[0].y)) == 2


def test_two_likely_label_columns_are_asked_about(frame, save, y):
    frame.insert(0, "colour", ["red", "white"] * 15)
    path = save(frame.assign(grade=y))
    with pytest.raises(NeedsChoice) as raised:
        load_domains(path)
    assert list(raised.value.answers.values()) == ["colour", "grade", False]
    red, white = load_domains(path, domain_column="colour")
    assert (red.name, white.name, white.y.tolist()) == ("table_red", "table_white", y[1::2].tolist())


def test_a_domain_column_splits_the_file(frame, save, X, y):
    lab, field = load_domains(save(frame.assign(label=y, Domain=["lab"] * 10 + ["field"] * 20)))
    assert (lab.name, field.name) == ("table_lab", "table_field")
    assert np.array_equal(field.X, X[10:])


def test_a_table_may_have_its_samples_as_columns(frame, save, X, y):
    path = save(frame.assign(label=y).set_axis([f"s{row}" for row in range(30)]).T, index=True)
    (domain,) = load_domains(path, orientation="columns")
    assert np.array_equal(domain.X, X)
    assert (domain.y.tolist(), domain.row_names[1], domain.feature_names[0]) == (y.tolist(), "s1", "mass")


@pytest.mark.parametrize(
    ("metadata", "first_row"),
    [
        ("back pack\nclass 2\n" * 15, None),
        ("word\tkind\n" + "".join(f"w{n}\t{('back pack', 'b')[n % 2]}\n" for n in range(30)), "w0"),
    ],
    ids=["one column", "two columns"],
)
def test_projector_vectors_find_their_metadata(frame, save, write, reading, metadata, first_row):
    files = [save(frame, "vectors.tsv", sep="\t", header=False), write(metadata, "metadata.tsv")]
    found = reading(files[0])
    (domain,) = found.domains
    assert (domain.y[2], (domain.row_names or [None])[0], found.files) == ("back pack", first_row, files)


def test_a_label_file_is_joined_by_id(frame, save, y):
    ids = [f"s{row}" for row in range(30)]
    save(pd.DataFrame({"id": ids, "label": y})[:1:-1], "answers.csv")
    (domain,) = load_domains(save(frame.assign(id=ids)), label_file="answers.csv")
    assert np.isnan(domain.y[:2]).all()
    assert domain.y[2:].tolist() == y[2:].tolist()


def test_blank_lines_of_a_label_file_are_unlabelled_rows(frame, save, write):
    write("cat\n\ndog\n" * 10, "answers.txt")
    assert load_domains(save(frame), label_file="answers.txt")[0].y[:3].tolist() == ["cat", None, "dog"]


def test_a_label_file_of_another_length_is_refused(frame, save, write):
    write("1\n2\n" * 10, "answers.txt")
    with pytest.raises(ShiftlensError, match="20 rows, but there are 30 samples"):
        load_domains(save(frame), label_file="answers.txt")

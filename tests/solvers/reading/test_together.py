"""Files that are used together: one label column, one spelling of a class, and labels joined by id."""

import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers import Domain, load_domains, run_experiment
from shiftlens.solvers._core import Classes, ShiftlensError, ShiftlensWarning, silent
from shiftlens.solvers._pipeline import align
from shiftlens.solvers._reading import ReadOptions, labels_from_file, read_beside


@pytest.fixture
def frame(X):
    return pd.DataFrame(X).add_prefix("f")


@pytest.fixture
def save(tmp_path):
    def save(frame, name="a.csv", **options):
        frame.to_csv(tmp_path / name, index=False, **options)
        return tmp_path / name

    return save


@pytest.mark.parametrize("today", [["Yes", "No"], [1, 0]])
@pytest.mark.parametrize("label", ["y", "tomorrow"])
def test_a_feature_of_the_source_is_never_the_targets_label(tmp_path, frame, save, y, today, label):
    frame["today"] = today * 15
    (source,) = load_domains(save(frame.assign(**{label: y}), "source.csv"))
    (target,) = load_domains(save(frame, "target.csv"))
    assert target.y is not None
    assert run_experiment([source], target, "source-only").accuracy is None
    for pair in (align([source, target])[0], align([target, source])[0][::-1], load_domains(tmp_path)):
        assert pair[1].y is None
        assert np.array_equal(pair[0].y, y)
        assert np.array_equal(pair[0].X, pair[1].X)
    options, found = read_beside(tmp_path / "target.csv", ReadOptions(), silent, [source])
    assert options.label is False
    assert "today is not the label of source" in found.notes[0]


@pytest.mark.parametrize("order", [("north", "south"), ("south", "north")])
def test_a_label_column_missed_in_one_file_is_taken_from_the_other(cases, order):
    folder = cases / "label-missed-in-one-site"
    apart = [load_domains(folder / f"{name}.data", missing="impute")[0] for name in order]
    for domain in (*align(apart)[0], *load_domains(folder, missing="impute")):
        assert domain.X.shape[1] == 10
        assert domain.y.tolist() == pd.read_csv(folder / f"{domain.name}.data", header=None)[10].tolist()


def test_the_target_follows_a_label_column_chosen_for_the_source(frame, save, y):
    frame.insert(2, "grade", y)
    path = save(frame.assign(passed=["yes", "no"] * 15))
    (source, target), _ = align([*load_domains(path, label="grade"), *load_domains(path)])
    assert np.array_equal(target.y, y)
    assert np.array_equal(target.X, source.X)


@pytest.mark.parametrize("spelled", [("1.1", "1.10", "1.2"), ("01", "1", "2")])
def test_numbers_spelled_differently_in_one_file_stay_apart(frame, save, y, spelled):
    written = np.array(spelled)[y]
    path = save(frame.assign(label=written))
    (source,) = load_domains(path)
    assert source.y.tolist() == written.tolist()
    assert len(Classes.of([source.y])) == 3
    for value in spelled:
        (target,) = load_domains(save(frame.assign(label=written)[written == value], "target.csv"))
        classes = Classes.of([source.y])
        codes = classes.encode(align([source, target])[0][1].y, 10)
        assert set(classes.values[codes]) == {value}
    domains = load_domains(save(frame.assign(release=written)), domain_column="release")
    assert {domain.name for domain in domains} == {f"a_{value}" for value in spelled}


def test_a_number_is_one_class_across_files_and_with_a_trailing_zero(frame, save):
    (source,) = load_domains(save(frame.assign(label=["1", "1.0", "02"] * 10)))
    assert source.y.tolist() == [1, 1, 2] * 10
    target = align([source, Domain("t", source.X[:2], ["01", "2"])])[0][1]
    assert Classes.of([source.y]).encode(target.y, 2).tolist() == [0, 1]


@pytest.mark.parametrize("hidden", [["Ab", "AB", "ab"], ["AB"] * 3, ["CAT", "CAT", "cat"]])
def test_how_the_target_spells_its_labels_changes_no_source(X, frame, save, hidden):
    sources = [Domain("one", X[:2], ["Ab", "Cat"]), Domain("two", X[:2], ["ab", "cat"])]
    aligned, _ = align([*sources, Domain("target", X[:3], hidden)])
    assert [domain.y.tolist() for domain in aligned[:2]] == [["Ab", "Cat"]] * 2
    table = frame.assign(label=hidden * 9 + ["Ab", "Cat", "Cat"], domain=["t"] * 27 + ["s"] * 3)
    assert load_domains(save(table))[1].y.tolist() == ["Ab", "Cat", "Cat"]


@pytest.mark.parametrize(
    ("typo", "said"), [("s7x", "1 id that no sample has: s7x"), ("s8", "two labels to id s8")]
)
def test_a_mistyped_id_costs_only_its_own_row(frame, save, reading, typo, said):
    ids, labels = [f"s{row}" for row in range(30)], ["a", "b", "c"] * 10
    given = pd.DataFrame({"id": [typo if name == "s7" else name for name in ids], "label": labels})
    save(given.sample(frac=1, random_state=0), "given.csv")
    found = reading(save(frame.assign(id=ids)), label_file="given.csv")
    assert found.domains[0].y.tolist() == [
        None if ids[at] in ("s7", typo) else labels[at] for at in range(30)
    ]
    assert said in found.notes[0]
    assert "nothing for id s7" in found.notes[1]


def test_ids_that_match_nothing_are_not_passed_over_in_silence(frame, save, reading, y):
    save(pd.DataFrame({"id": [f"t{row}" for row in range(30)], "label": y}), "given.csv")
    found = reading(save(frame.assign(id=[f"s{row}" for row in range(30)])), label_file="given.csv")
    assert np.array_equal(found.domains[0].y, y)
    assert "taken in order" in found.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "id,label\n103,b\n101,a\n",
        "row,label\n4,b\n2,a\n3,\n",
        "row,answer\n4,b\n2,a\n",
        "domain,row,prediction,label\na,4,x,b\na,2,x,a\nother,5,x,c\n",
    ],
)
def test_a_partial_label_file_joins_by_id_or_by_row(frame, save, write, text):
    path = save(frame.assign(id=np.arange(100, 130)))
    labels, notes = labels_from_file(write(text, "given.csv"), load_domains(path)[0])
    assert (labels.tolist(), notes) == ([None, "a", None, "b", *[None] * 26], [])


def test_a_mark_for_no_label(cases):
    (target,) = load_domains(cases / "minus-one-unlabelled/target.csv", unlabelled=-1)
    assert np.array_equal(target.y, [0, 1] * 3 + [np.nan] * 24, equal_nan=True)


def test_the_library_warns_of_a_feature_file_that_a_folder_lost(tmp_path, frame, save, write):
    save(frame)
    save(frame.mask(np.eye(30, 5, -29, dtype=bool)), "holed.csv")
    write("Some words\nabout the data, and more.\n", "README.txt")
    with pytest.warns(ShiftlensWarning, match="holed.csv has a missing value") as caught:
        assert len(load_domains(tmp_path)) == 1
    assert len(caught) == 1


def test_the_source_settles_which_text_column_is_no_label(tmp_path, frame, save, y):
    frame.insert(1, "soil", ["clay", "sand"] * 15)
    frame.insert(2, "wind", ["N", "S", "E"] * 10)
    sources = load_domains(save(frame.assign(label=y), "source.csv"))
    with pytest.raises(ShiftlensError, match="could be"):
        load_domains(save(frame, "new.csv"))
    beside = read_beside(tmp_path / "new.csv", ReadOptions(), silent, sources)[1].domains[0]
    for target in (beside, load_domains(tmp_path)[0]):
        assert (target.name, target.y, list(target.provenance.categorical)) == ("new", None, ["soil", "wind"])

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from shiftlens.solvers import ShiftlensError, load_domains, run_experiment
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._core import row_numbers, silent
from shiftlens.solvers._reading import ReadOptions, is_awaiting, read, try_reading

SENTENCES = [
    '"Good is what I would call it, on the whole',
    "It was bad, and the label came off",
    "# 1 among the good things of this year",
    'A bad screen of 5" and no label',
    "Good food, good staff; a good crème brûlée\x85 truly",
    "All in all it is bad, bad, bad",
    "They make good things here",
    "What a bad way to end",
]
MOODS = ["good", "bad"] * 4


def found(path, **options):
    """What is to be encoded, without encoding it."""
    reading, _ = try_reading(path, ReadOptions(**options), silent)
    if isinstance(reading, Exception):
        raise reading
    return reading


def texts_and_labels(path, **options):
    (domain,) = found(path, **options).domains
    assert is_awaiting(domain)
    return domain.provenance.media.items.tolist(), None if domain.y is None else domain.y.tolist()


@pytest.mark.parametrize("labels", [MOODS, [1, 0] * 4])
@pytest.mark.parametrize(
    ("header", "line"), [("", "{0}\t{1}\n"), ("", "{1}\t{0}\r\n"), ("text\tmood\n", "{0}\t{1}\n")]
)
def test_lines_with_a_tab_and_a_label(tmp_path, labels, header, line):
    text = header + "".join(map(line.format, SENTENCES, labels))
    (tmp_path / "a.txt").write_bytes(text.encode())
    assert texts_and_labels(tmp_path / "a.txt") == (SENTENCES, labels)


def test_lines_without_labels_or_with_stray_tabs(tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(SENTENCES), "utf-8")
    assert texts_and_labels(tmp_path / "a.txt") == (SENTENCES, None)
    lines = [f"{text}\t{mood}" for text, mood in zip(SENTENCES, MOODS, strict=True)]
    lines[1], lines[2] = lines[1].replace(" ", "\t", 1), SENTENCES[2]
    (tmp_path / "a.txt").write_text("\n".join(lines), "utf-8")
    assert texts_and_labels(tmp_path / "a.txt") == (SENTENCES, ["good", "bad", None, *MOODS[3:]])


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx", "a.parquet"])
@pytest.mark.parametrize(
    "others", [{"mood": MOODS}, {"stars": [5, 1] * 4}, {"post_id": range(8), "label": MOODS}, {}]
)
def test_a_table_whose_data_is_prose(tmp_path, name, others):
    sentences = [text.replace("\x85", "").replace("; ", ";\n") for text in SENTENCES]
    table, path = pd.DataFrame({"review": sentences, **others}), tmp_path / name
    if name.endswith("sv"):
        table.to_csv(path, sep="," if name == "a.csv" else "\t", index=False)
    else:
        (table.to_excel if name == "a.xlsx" else table.to_parquet)(path, index=False)
    assert texts_and_labels(path) == (sentences, list(others.values())[-1] if others else None)


@pytest.fixture
def posts(tmp_path):
    table = pd.DataFrame({"likes": np.arange(8) * 1.5, "body": SENTENCES, "length": np.arange(8) ** 2 / 3})
    table.assign(label=MOODS).to_csv(tmp_path / "posts.csv", index=False)
    table[::-1].to_csv(tmp_path / "new.csv", index=False)
    return tmp_path / "posts.csv"


def test_beside_numbers_prose_is_only_shown_until_it_is_asked_for(posts):
    reading = found(posts)
    (domain,) = reading.domains
    assert (domain.feature_names, domain.provenance.media.text(1)) == (("likes", "length"), SENTENCES[1])
    assert any("text='body'" in note for note in reading.notes)
    assert (
        texts_and_labels(posts, text="body") == texts_and_labels(posts, encoder="tfidf") == (SENTENCES, MOODS)
    )
    with pytest.raises(ShiftlensError, match="no column 'bdy'"):
        load_domains(posts, text="bdy")


def test_a_word_of_the_vocabulary_is_never_taken_for_the_label_column(posts):
    source, target = (load_domains(path, encoder="tfidf")[0] for path in (posts, posts.with_name("new.csv")))
    result = run_experiment([source], target, "source-only")
    assert "label" in source.feature_names
    assert (result.accuracy, list(result.predictions)) == (None, MOODS[::-1])


def test_apply_reads_new_text_as_the_model_was_trained(posts, tmp_path, capsys):
    model, new = str(tmp_path / "model.npz"), tmp_path / "later.csv"
    run = [
        "run",
        "--source",
        str(posts),
        "--target",
        str(posts.with_name("new.csv")),
        "--method",
        "source-only",
    ]
    assert main([*run, "--text", "body", "--encoder", "tfidf", "--model", model]) == 0
    pd.read_csv(posts)[["likes", "body"]][3:5].to_csv(new, index=False)
    capsys.readouterr()
    assert main(["apply", model, str(new), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["domains"][0]["predictions"] == MOODS[3:5]


def test_rows_without_text_are_named_and_the_others_keep_their_numbers(tmp_path):
    pd.DataFrame({"label": MOODS, "text": [SENTENCES[0], "", *SENTENCES[2:]]}).to_csv(
        tmp_path / "a.csv", index=False
    )
    reading = found(tmp_path / "a.csv")
    assert row_numbers(reading.domains[0]).tolist() == [1, 3, 4, 5, 6, 7, 8]
    assert "Dropped 1 row of a with no text: 2." in reading.notes


def listing(photos):
    paths = sorted(photos.glob("*/*/*.png"))
    names = [path.relative_to(photos).as_posix() for path in paths]
    return paths, pd.DataFrame({"file": names, "colour": [p.parent.name for p in paths]})


@pytest.mark.parametrize("way", ["relative", "absolute", "backslashes", "folder", "zip"])
def test_a_table_of_image_paths(photos, tmp_path, colour_model, way):
    paths, table = listing(photos)
    table["file"] = {"absolute": paths, "backslashes": table["file"].str.replace("/", "\\")}.get(
        way, table["file"]
    )
    table.assign(domain=[path.parts[-3] for path in paths]).to_csv(path := photos / "index.csv", index=False)
    opened = (
        photos
        if way == "folder"
        else shutil.make_archive(tmp_path / "all", "zip", photos)
        if way == "zip"
        else path
    )
    domains = load_domains(opened, encoder=colour_model)
    assert [domain.name for domain in domains] == ["index_field", "index_lab"]
    for domain, plain in zip(domains, load_domains(photos / "field", encoder=colour_model), strict=False):
        np.testing.assert_array_equal(domain.X, plain.X)
        assert domain.y.tolist() == plain.y.tolist()
        assert domain.provenance.media.thumbnail(0, 8) is not None


def test_missing_images_are_named(photos, tmp_path):
    _, table = listing(photos)
    table.to_csv(photos / "index.csv", index=False)
    (photos / "lab/red/0.png").unlink()
    reading = found(photos / "index.csv")
    assert reading.domains[0].X.shape[0] == 23
    assert "Not found, of the images that index.csv names: lab/red/0.png." in reading.notes
    (tmp_path / "far/away").mkdir(parents=True)
    moved = (photos / "index.csv").rename(tmp_path / "far/away/index.csv")
    with pytest.raises(ShiftlensError, match="Set the option pictures"):
        found(moved)
    assert found(moved, pictures=str(photos)).domains[0].X.shape[0] == 23


@pytest.mark.parametrize("way", ["column", "row names", "companion"])
def test_a_feature_file_is_given_its_pictures(photos, tmp_path, colour_model, way):
    paths, table = listing(photos)
    X, options = np.random.default_rng(0).normal(size=(24, 3)), {}
    if way == "column":
        table.assign(a=X[:, 0], b=X[:, 1], c=X[:, 2]).to_csv(path := tmp_path / "f.csv", index=False)
    elif way == "row names":
        np.savez(path := tmp_path / "f.npz", X=X, ids=[name.removesuffix(".png") for name in table["file"]])
        options = {"pictures": photos}
    else:
        savemat(path := tmp_path / "f.mat", {"fts": X})
        names = [
            "Set1_" + name.removesuffix(".png").replace("/", "_").replace("green", "gre_en")
            for name in table["file"]
        ]
        savemat(tmp_path / "f_imgs.mat", {"imgNames": np.array(names, object)})
    (domain,) = load_domains(path, **options)
    np.testing.assert_allclose(domain.X, X)
    assert domain.provenance.media.items.tolist() == list(map(str, paths))
    assert load_domains(path, encoder=colour_model, **options)[0].X.shape == (24, 12)
    assert load_domains(path, pictures=False)[0].provenance.media is None


def test_the_papers_features_find_their_images(data):
    reading = read(data / "office-caltech-surf", ReadOptions(), silent)
    assert not reading.skipped
    for domain in reading.domains:
        folders = [Path(path).parts[-3:-1] for path in domain.provenance.media.items]
        assert {own for own, _ in folders} == {domain.name.partition("_")[0].lower()}
        assert len({(name, label) for (_, name), label in zip(folders, domain.y, strict=True)}) == 10
        assert len(set(domain.provenance.media.items)) == len(domain.y)


def test_the_public_sentences(data):
    domains = found(data / "sentences").domains
    assert [np.bincount(domain.y).tolist() for domain in domains] == [[500, 500]] * 3
    assert not any("\t" in text for domain in domains for text in domain.provenance.media.items)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("columns", [["text"], ["text", "y"], ["mood", "text"], ["id", "text", "mood"]])
def test_real_sentences_saved_by_pandas(data, tmp_path, separator, columns):
    for file in sorted((data / "sentences").iterdir()):
        texts, labels = texts_and_labels(file)
        moods = [("bad", "good")[label] for label in labels]
        table = pd.DataFrame({"id": range(1000), "text": texts, "y": labels, "mood": moods})[columns]
        table.to_csv(tmp_path / "a.csv", sep=separator, index=False)
        expected = labels if "y" in columns else moods if "mood" in columns else None
        assert texts_and_labels(tmp_path / "a.csv") == (texts, expected)


def test_a_list_of_ids_and_labels_beside_a_flat_folder(tmp_path, paint, colour_model):
    colours = ["red", "blue", "green"] * 4
    for number, colour in enumerate(colours, 1):
        paint(tmp_path / f"train/{number}.png", colour)
    pd.DataFrame({"id": range(1, 13), "hue": colours}).to_csv(tmp_path / "answers.csv", index=False)
    (domain,) = load_domains(tmp_path, encoder=colour_model)
    assert domain.y.tolist() == colours
    assert [("red", "green", "blue")[at] for at in domain.X.reshape(-1, 3, 4).mean(2).argmax(1)] == colours


@pytest.mark.parametrize("top", ["", "Reviews of May,\n", "Exported by,Ana\nOn,Monday\n\n"])
def test_a_title_or_a_constant_column_changes_nothing(tmp_path, top):
    table = pd.DataFrame({"review": SENTENCES[3:], "mood": MOODS[3:], "state": "checked"})
    (tmp_path / "a.csv").write_text(top + pd.concat([table] * 2).to_csv(index=False), "utf-8")
    assert texts_and_labels(tmp_path / "a.csv")[1] == MOODS[3:] * 2


def test_two_columns_that_could_be_the_labels_bring_a_question(tmp_path):
    table = pd.DataFrame({"review": SENTENCES, "mood": MOODS, "shop": ["north"] * 4 + ["south"] * 4})
    table.to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(ShiftlensError, match=r"could be column 2 \(mood\) or column 3 \(shop\)"):
        found(tmp_path / "a.csv")
    assert texts_and_labels(tmp_path / "a.csv", label="mood")[1] == MOODS

import shutil

import pytest

from shiftlens.solvers import ShiftlensError, load_domains
from shiftlens.solvers._core import row_numbers, silent
from shiftlens.solvers._reading import ReadOptions, read

COLOURS = ["blue"] * 4 + ["green"] * 4 + ["red"] * 4


def found(path, encoder):
    return {
        d.name: d.X.shape[0] if d.y is None else d.y.tolist() for d in load_domains(path, encoder=encoder)
    }


def test_each_depth_of_folders(photos, colour_model):
    assert found(photos, colour_model) == {"field": COLOURS, "lab": COLOURS}
    assert found(photos / "lab", colour_model) == {"lab": COLOURS}
    assert found(photos / "lab/red", colour_model) == {"red": 4}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["lab/cat/1", "lab/dog/2", "field/3", "field/4"], {"field": 2, "lab": ["cat", "dog"]}),
        (["a/images/cat/1", "b/images/cat/2", "b/images/dog/3"], {"a": ["cat"], "b": ["cat", "dog"]}),
        (["train/1", "test/2"], {"test": 1, "train": 1}),
        (["cat/1", "unlabeled/2", "3"], {"top": [None, "cat", None]}),
        (["a/cat/1", "b/cat/2", "overview", "b/cat/._2", "__MACOSX/b/2"], {"a": ["cat"], "b": ["cat"]}),
    ],
)
def test_trees_as_people_keep_them(tmp_path, paint, colour_model, files, expected):
    for name in files:
        paint(tmp_path / "top" / f"{name}.JPG")
    (tmp_path / "top/README.txt").write_text("Taken in May.")
    assert found(tmp_path / "top", colour_model) == expected


def test_linked_folders_are_followed_but_not_in_circles(photos, tmp_path, colour_model, symlink):
    (tmp_path / "top").mkdir()
    symlink(tmp_path / "top/lab", photos / "lab")
    symlink(tmp_path / "top/again", tmp_path / "top")
    assert found(tmp_path / "top", colour_model) == {"lab": COLOURS}


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_reads_as_its_folder_and_its_pictures_stay_in_reach(photos, tmp_path, colour_model, kind):
    whole = shutil.make_archive(tmp_path / "all", kind, tmp_path, "photos")
    one = shutil.make_archive(tmp_path / "one", kind, photos, "lab")
    shutil.rmtree(photos)
    assert found(whole, colour_model) == {"field": COLOURS, "lab": COLOURS}
    assert found(one, colour_model) == {"one": COLOURS}
    assert (
        load_domains(whole, encoder=colour_model)[1].provenance.media.thumbnail(11, 8).mean((0, 1)).argmax()
        == 0
    )


def test_damaged_images_are_named_and_the_rest_go_on(photos, colour_model):
    cut = photos / "lab/blue/1.png"
    cut.write_bytes(cut.read_bytes()[:150])
    (photos / "lab/red/0.png").write_bytes(b"")
    reading = read(photos, ReadOptions(encoder=str(colour_model)), silent)
    assert [reason for _, reason in reading.skipped] == [
        "lab/blue/1.png is cut off or damaged.",
        "lab/red/0.png is not an image, or is damaged.",
    ]
    lab = reading.domains[1]
    assert row_numbers(lab).tolist() == [1, 3, 4, 5, 6, 7, 8, 10, 11, 12]
    assert [
        ("red", "green", "blue")[at] for at in lab.X.reshape(-1, 3, 4).mean(2).argmax(1)
    ] == lab.y.tolist()


def test_a_folder_without_one_sound_image_is_refused(tmp_path, colour_model):
    (tmp_path / "a.jpg").write_text("<html>")
    with pytest.raises(ShiftlensError, match=r"a\.jpg is not an image"):
        load_domains(tmp_path, encoder=colour_model)


def test_plots_beside_feature_files_are_not_the_data(tmp_path, paint):
    (tmp_path / "lab.csv").write_text("a,b\n" + "1.5,2.5\n" * 9)
    paint(tmp_path / "figures/lab.png")
    reading = read(tmp_path, ReadOptions(), silent)
    assert [domain.X.shape for domain in reading.domains] == [(9, 2)]
    assert "also holds 1 image" in reading.notes[-1]


def test_a_small_table_among_many_images_is_not_the_data(photos, colour_model):
    (photos / "counts.csv").write_text("a,b\n1.5,2.5\n3.5,4.5\n")
    assert list(found(photos, colour_model)) == ["field", "lab"]


def test_a_tree_of_documents(tmp_path):
    for site in ("blog", "news"):
        for topic, encoding in (("food", "cp1252"), ("sport", "utf-16")):
            (tmp_path / site / topic).mkdir(parents=True)
            for number in range(2):
                text = f"Café talk, on {topic}.\n\nIt has {number} more paragraphs."
                (tmp_path / site / topic / f"{number}.txt").write_text(text, encoding)
    (tmp_path / "news/food/2.txt").write_text("\n")
    reading = read(tmp_path, ReadOptions(encoder="tfidf"), silent)
    assert found(tmp_path, "tfidf") == {site: ["food", "food", "sport", "sport"] for site in ("blog", "news")}
    assert {text[:4] for domain in reading.domains for text in domain.provenance.media.items} == {"Café"}
    assert [reason for _, reason in reading.skipped] == ["news/food/2.txt is empty."]
    assert found(tmp_path / "blog", "tfidf") == {"blog": ["food", "food", "sport", "sport"]}


def test_other_files_do_not_stop_the_images_and_other_image_formats_are_named(photos, colour_model):
    (photos / "weather.csv").write_text("a,b,c\n1.5,,2\n3.5,4.5,1\n2.5,1.5,7\n")
    (photos / "lab/red/phone.HEIC").write_bytes(bytes(100))
    reading = read(photos, ReadOptions(encoder=str(colour_model)), silent)
    assert [domain.name for domain in reading.domains] == ["field", "lab"]
    assert [path.name for path, _ in reading.skipped] == ["phone.HEIC"]

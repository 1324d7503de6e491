import bz2
import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from hypothesis.extra.numpy import arrays

from shiftlens.solvers import ShiftlensError, load_domains
from shiftlens.solvers._reading import NeedsChoice, ReadOptions, read
from shiftlens.solvers._reading.formats import arrow, text

CLEAN = "width,height,label\n1.5,2000.25,café\n-2.5,12.5,dog\n0.25,3,café\n4,1200.5,dog\n"
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
BODY = "".join(ROWS)
VALUES = [[1.5, 2000.25], [-2.5, 12.5], [0.25, 3], [4, 1200.5]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")

SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "stray tabs": CLEAN.replace(",", "\t").replace("\t12.5", "\t\t12.5"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   ").replace("\n", " \n "),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "thousands points": GERMAN.replace("2000", "2.000"),
    "thousands commas": CLEAN.replace("2000.25", '"2,000.25"'),
    "minus sign": CLEAN.replace("-", "−"),
    "padded": CLEAN.replace(",", " , "),
    "quoted after a space": CLEAN.replace(",dog", ', "dog"'),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "blank rows": CLEAN.replace("dog\n", "dog\n\n,,\n  \n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "title": "Measurements, spring\n\n" + CLEAN,
    "details": "Rows,4\nAuthor,lab\n\n" + CLEAN,
    "comments": "# made by a script\n" + HEADER + ROWS[0] + "# checked\n" + "".join(ROWS[1:]),
    "separator line": "sep=;\n" + GERMAN,
    "units row": HEADER + "cm,cm,\n" + BODY,
    "group row": "Size,,\n" + CLEAN,
    "totals": CLEAN + "3.25,3216.25,Total\n",
    "header again": HEADER + "".join(ROWS[:2]) + HEADER + "".join(ROWS[2:]),
    "savetxt header": "# " + CLEAN.replace(",", " "),
    "pandas index": "," + HEADER + "".join(f"{at},{row}" for at, row in enumerate(ROWS)),
    "R row names": HEADER + "".join(f'"r{at}",{row}' for at, row in enumerate(ROWS)),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(write, form):
    (domain,) = load_domains(write(SAVED[form]))
    assert domain.X.tolist() == VALUES
    assert domain.y.tolist() == ["café", "dog", "café", "dog"]
    assert domain.feature_names == ("width", "height")


@pytest.mark.parametrize("word", ["猫", "кошка", "µm", "👩‍💻", "a\nb", 'a "b", c', "None"])
def test_labels_keep_their_text(tmp_path, X, word):
    labels = [word, "other"] * 15
    pd.DataFrame(X).add_prefix("f").assign(label=labels).to_csv(tmp_path / "a.csv", index=False)
    assert load_domains(tmp_path / "a.csv")[0].y.tolist() == labels


def test_another_code_page_is_read_with_the_option(write):
    path = write(CLEAN.replace("café", "кошка").encode("cp1251"))
    assert load_domains(path, encoding="cp1251")[0].y[0] == "кошка"


@given(
    values=arrays(float, (6, 3), elements=st.floats(-1e9, 1e9).filter(lambda value: value % 1)),
    style=st.sampled_from([(",", "."), (";", ","), ("\t", "."), (" ", ".")]),
    header=st.booleans(),
)
def test_numbers_come_back_exactly(tmp_path_factory, values, style, header):
    path = tmp_path_factory.mktemp("exact") / "a.txt"
    frame = pd.DataFrame(values).add_prefix("f")
    frame.to_csv(path, sep=style[0], decimal=style[1], header=header, index=False)
    assert np.array_equal(load_domains(path, decimal=style[1])[0].X, values)


def test_a_comma_that_could_be_either_is_asked_about(write):
    path = write("a\tb\n1,234\t5\n2,500\t7\n")
    with pytest.raises(NeedsChoice, match="decimals or thousands"):
        load_domains(path)
    assert load_domains(path, decimal=",")[0].X[0, 0] == 1.234
    assert load_domains(path, decimal=".")[0].X[0, 0] == 1234


def test_one_unit_throughout_a_column_is_taken_off(write):
    (domain,) = load_domains(write("a,b,c\n1.5 cm,10%,0.5\n2.5 cm,35%,1\n4 cm,70%,2\n"))
    assert domain.X.tolist() == [[1.5, 10, 0.5], [2.5, 35, 1], [4, 70, 2]]


def test_header_and_skipped_rows_can_be_set(write):
    path = write("9.5,9.5\n400,410\n0.5,0.25\n0.75,1.5\n")
    (domain,) = load_domains(path, skip_rows=1, header=True)
    assert (domain.feature_names, domain.X.tolist()) == (("400", "410"), [[0.5, 0.25], [0.75, 1.5]])
    assert load_domains(path)[0].X.shape == (4, 2)


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ("", "a missing value"),
        ("NaN", "a missing"),
        ("?", "a missing"),
        ("-inf", "an infinite"),
        ("ca. 3", "'ca. 3'"),
    ],
)
def test_a_gap_is_located_and_can_be_dropped_or_imputed(write, cell, said):
    path = write(CLEAN.replace("12.5", cell))
    with pytest.raises(NeedsChoice, match=rf"{said}.* in row 2 \(line 3\), column 2 \(height\)"):
        load_domains(path)
    dropped, imputed = (load_domains(path, missing=choice)[0] for choice in ("drop", "impute"))
    assert (dropped.X[:, 0].tolist(), dropped.y.tolist()) == ([1.5, 0.25, 4], ["café", "café", "dog"])
    assert imputed.X[1].tolist() == [-2.5, 1200.5]


@pytest.mark.parametrize("row", ["1.5\n", "1.5,2,dog,9\n", "1.5,2"])
def test_a_row_of_the_wrong_length_is_named(write, row):
    with pytest.raises(ShiftlensError, match="Line 6 "):
        load_domains(write(CLEAN + row))


@pytest.fixture(params=[1 << 20, 2000])
def long_lines(request, monkeypatch):
    """The lines of a file that goes well past the rows that are looked at first, in one block or many."""
    monkeypatch.setattr(text, "_BLOCK_CHARACTERS", request.param)
    monkeypatch.setattr(arrow, "_MOST_BATCH_BYTES", 700)
    return ["id,a,b,label\n", *(f"r{row},{row}.5,-{row}.25,{row % 3}\n" for row in range(1000))]


@pytest.mark.parametrize("extra", ["", "\n", ",,,\n", "End of the first batch\n"])
def test_late_untidiness_changes_nothing(write, long_lines, extra):
    long_lines.insert(800, extra)
    (domain,) = load_domains(write("".join(long_lines)))
    assert np.array_equal(domain.X[:, 0], np.arange(1000) + 0.5)
    assert np.array_equal(domain.y, np.arange(1000) % 3)
    assert domain.row_names[-1] == "r999"


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("r,oops,1,0\n", r"'oops'.* row 900 \(line 901\)"),
        ("r,1,,0\n", r"row 900 \(line 901\)"),
        ("r,1,0\n", "Line 901"),
    ],
)
def test_a_late_fault_is_located(write, long_lines, row, said):
    long_lines[900] = row
    with pytest.raises(ShiftlensError, match=said):
        load_domains(write("".join(long_lines)))


def test_blank_lines_at_the_end_are_no_rows(write, long_lines):
    (domain,) = load_domains(write("".join(long_lines) + "\n\n"))
    assert domain.y.tolist() == [row % 3 for row in range(1000)]


def test_late_labels_may_be_blank_or_words(write, long_lines):
    long_lines[900:902] = ["p,1,1,\n", "q,1,1,outlier\n"]
    assert load_domains(write("".join(long_lines)))[0].y[898:902].tolist() == ["1", None, "outlier", "1"]


def test_reading_reports_progress_and_can_be_cancelled(write):
    path = write(gzip.compress(b"0.5,0.25\n" * 200_000, 0))

    def stop_halfway(update):
        if update.done * 2 > update.total > 0:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        read(path, ReadOptions(), stop_halfway)

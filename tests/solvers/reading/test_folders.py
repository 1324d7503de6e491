import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat

from shiftlens.solvers import ShiftlensError, load_domains


def test_a_folder_loads_its_feature_files_and_lists_the_rest(tmp_path, write, reading, X, y):
    write("What these files are.\n", "README.txt")
    write(b"\0\1", ".DS_Store")
    for site in ("field", "lab"):
        (tmp_path / site).mkdir()
        np.save(tmp_path / site / "X.npy", X)
        np.save(tmp_path / site / "y.npy", y)
    found = reading(tmp_path)
    assert [(domain.name, len(domain.y)) for domain in found.domains] == [("field_X", 30), ("lab_X", 30)]
    assert [path.name for path, _ in found.skipped] == ["README.txt"]
    assert len(found.files) == 4


def test_a_folder_without_features_says_so(tmp_path, write):
    write("Nothing here.\n", "README.txt")
    with pytest.raises(ShiftlensError, match="no feature file among its 1 file"):
        load_domains(tmp_path)


@pytest.fixture
def tree(tmp_path):
    """Laid out as Office-31 is, with histograms from a second codebook beside the first."""
    for number, domain in enumerate(("amazon", "dslr")):
        for kind in ("bike", "mug"):
            folder = tmp_path / "office" / domain / "interest_points" / kind
            folder.mkdir(parents=True)
            for image in range(3):
                for book, bins in (("amazon", 8), ("dslr", 6)):
                    name = f"histogram_{image:04}.SURF_SURF.{book}_{bins}.SURF_SURF.mat"
                    savemat(folder / name, {"histogram": np.full(bins, 10.0 * number + image)})
    return tmp_path / "office"


@pytest.mark.parametrize("packing", [None, "gztar", "zip"])
def test_one_file_an_image_gives_a_domain_for_each_top_folder(tree, reading, packing):
    path = Path(shutil.make_archive(tree, packing, tree)) if packing else tree
    found = reading(path)
    amazon, dslr = found.domains
    assert (amazon.name, dslr.name, dslr.X.shape) == ("amazon", "dslr", (6, 8))
    assert dslr.X[:, 0].tolist() == [10, 11, 12] * 2
    assert (dslr.y.tolist(), dslr.row_names[0]) == (["bike"] * 3 + ["mug"] * 3, "bike/histogram_0000")
    assert "Skipped 12 files" in found.notes[0]
    assert len(found.files) == (1 if packing else 12)


def test_one_domain_and_the_other_codebook_can_be_chosen(tree):
    (domain,) = load_domains(tree / "dslr", variable="6")
    assert (domain.name, domain.X.shape) == ("dslr", (6, 6))

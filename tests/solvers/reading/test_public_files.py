import numpy as np
import pytest

from shiftlens.solvers import ShiftlensError, load_domains

# Samples, features and classes of each domain.
SHAPES = {
    "office-caltech-surf/*_L10.mat": [(1123, 800, 10), (958, 800, 10), (157, 800, 10), (295, 800, 10)],
    "office-caltech-googlenet/*": [(958, 1024, 10), (157, 1024, 10), (295, 1024, 10)],
    "office-caltech-decaf6/*": [(157, 4096, 10), (295, 4096, 10)],
    "office31-surf-partial/data_*": [(2813, 800, 31), (498, 600, 31)],
    "usps-mnist/*": [(1800, 256, 10), (2000, 256, 10)],
    "reuters/*": [(1237, 4771, 2), (1208, 4771, 2)],
    "amazon-reviews/*.mat": [(2000, 400, 2), (1999, 400, 2)],
    "amazon-reviews/*.svmlight": [(2000, 5000, 2)] * 2,
    "gas-drift/*": [(445, 129, 6), (161, 129, 5)],
    "wine-quality/*": [(1599, 11, 6), (4898, 11, 7)],
    "layouts/dslr_v73.mat": [(157, 800, 10)],
    "layouts/da_office_caltech.mat": [(958, 800, 10), (157, 800, 10), (295, 800, 10), (1123, 800, 10)],
    "layouts/*VGG-M*": [(157, 4096, 10)],
}


@pytest.mark.parametrize("pattern", SHAPES)
def test_public_files_load_with_no_options(data, pattern):
    domains = [domain for path in sorted(data.glob(pattern), key=str) for domain in load_domains(path)]
    assert [(*domain.X.shape, len(set(domain.y))) for domain in domains] == SHAPES[pattern]


@pytest.mark.parametrize(
    ("pattern", "said"),
    [
        ("*/*_imgs.mat", "imgNames .* names"),
        ("*-splits/*", "20 lists of indices"),
        ("*/categories.mat", "31 names"),
    ],
)
def test_the_other_files_are_told_for_what_they_hold(data, pattern, said):
    paths = list(data.glob(pattern))
    assert paths
    for path in paths:
        with pytest.raises(ShiftlensError, match=said):
            load_domains(path)


@pytest.mark.parametrize("place", ["first", "last", None])
def test_real_counts_in_a_bare_csv_keep_their_labels_or_lack_of_them(surf, tmp_path, place):
    for domain in (surf["D"], surf["W"]):
        order = np.random.default_rng(0).permutation(len(domain.y))
        X, y = domain.X[order], domain.y[order]
        np.savetxt(tmp_path / "a.csv", {"first": np.c_[y, X], "last": np.c_[X, y], None: X}[place], "%d", ",")
        (loaded,) = load_domains(tmp_path / "a.csv")
        assert np.array_equal(loaded.X, X)
        assert np.array_equal(loaded.y, y) if place else loaded.y is None

import pandas as pd
import pytest

from shiftlens.solvers import load_example


@pytest.fixture
def spectra(tmp_path):
    """The two instruments as a user's tables."""
    paths = [tmp_path / "lab.csv", tmp_path / "field.csv"]
    for path, domain in zip(paths, load_example("two-instruments", rows=60), strict=True):
        table = pd.DataFrame(domain.X, columns=domain.feature_names)
        table.assign(id=domain.row_names, label=domain.y).to_csv(path, index=False, float_format="%.6f")
    return paths

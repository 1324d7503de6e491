import numpy as np
import pytest

from shiftlens.solvers._data.loading import read
from shiftlens.solvers._data.options import ReadOptions
from shiftlens.solvers._progress import silent


@pytest.fixture
def X():
    return np.random.default_rng(0).normal(size=(30, 5)).round(4)


@pytest.fixture
def y():
    return np.random.default_rng(1).permutation(np.arange(30) % 3)


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def reading():
    return lambda path, **options: read(path, ReadOptions(**options), silent)

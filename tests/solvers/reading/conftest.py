import numpy as np
import pytest

from shiftlens.solvers._core import silent
from shiftlens.solvers._reading import ReadOptions, read


@pytest.fixture
def X():
    return np.random.default_rng(0).normal(size=(30, 5)).round(4)


@pytest.fixture
def y():
    return np.random.default_rng(1).permutation(np.arange(30) % 3)


@pytest.fixture
def reading():
    return lambda path, **options: read(path, ReadOptions(**options), silent)

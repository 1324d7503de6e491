import numpy as np
import pytest

from shiftlens.solvers import Domain

NAMES = np.array(["ant", "bee", "cat", "dog"])


@pytest.fixture(scope="session")
def counts():
    """Makes word counts of four classes. ``style`` adds the same few words to the rows of every class."""
    topics = np.random.default_rng(0).gamma(2, size=(4, 40))

    def make(name, seed, sizes=(30, 30, 30, 30), style=0.0):
        rng = np.random.default_rng(seed)
        y = rng.permutation(np.repeat(np.arange(4), sizes))
        rates = topics[y] + style * np.random.default_rng(99).gamma(0.3, 10, 40)
        return Domain(name, rng.poisson(0.3 * rates), NAMES[y])

    return make


@pytest.fixture(scope="session")
def table():
    """Makes three classes in six columns of very different units."""

    def make(name, seed, sizes=(40, 40, 40), offset=0.0):
        y = np.repeat([-1, 0, 1], sizes)
        X = 3 * np.eye(3, 6)[y] + np.random.default_rng(seed).standard_normal((len(y), 6)) + offset
        return Domain(name, X * 10.0 ** np.arange(-2, 4), y)

    return make

import json

import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers import load_example
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._core import Domain


@pytest.fixture
def files(tmp_path):
    """A source and a target as CSV, whose names a spreadsheet, Qt or matplotlib would like to interpret."""
    folder = tmp_path / "study" / "data"
    folder.mkdir(parents=True)
    paths = [folder / "=1+1.csv", folder / "a$_$b.csv"]
    labels = {"A": "=1+1", "B": "<b>x</b>", "C": "a$_$b", "D": "_d"}
    for path, domain in zip(paths, load_example("subspace-shift", rows=60), strict=True):
        table = pd.DataFrame(domain.X, columns=[f"@f{index}" for index in range(60)])
        table.assign(label=[labels[value] for value in domain.y]).to_csv(path, index=False)
    return paths


@pytest.fixture
def cli(capsys):
    """Runs a command. Gives its JSON, or its error message where it must fail."""

    def call(*words, fails=False):
        status = main([*map(str, words), "--json"])
        printed = capsys.readouterr()
        assert status == int(fails), printed.err
        return printed.err if fails else json.loads(printed.out)

    return call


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


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write

import json

import pandas as pd
import pytest

from shiftlens.solvers import load_example
from shiftlens.solvers._cli.main import main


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

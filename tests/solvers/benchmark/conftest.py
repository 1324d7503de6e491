import numpy as np
import pytest

from shiftlens.solvers import Domain


@pytest.fixture
def domains():
    """Three small domains of three classes. The third lies far from the other two."""
    made = []
    for seed, name in enumerate(("north", "south", "east")):
        rng = np.random.default_rng(seed)
        y = np.arange(90) % 3
        X = 2.5 * np.eye(3, 10)[y] + rng.standard_normal((90, 10))
        if name == "east":
            X += 2 * np.outer(rng.standard_normal(90), np.ones(10))
        made.append(Domain(name, X, y))
    return made


@pytest.fixture
def files(domains, tmp_path):
    for domain in domains:
        np.savez(tmp_path / f"{domain.name}.npz", X=domain.X, y=domain.y)
    return [str(tmp_path / f"{domain.name}.npz") for domain in domains]

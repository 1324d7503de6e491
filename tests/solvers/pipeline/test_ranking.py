import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers import Domain, rank_of_domain
from shiftlens.solvers._core import silent
from shiftlens.solvers._pipeline import rank_domains


def test_a_shared_recipe_is_fitted_as_a_run_fits_it():
    rng = np.random.default_rng(0)
    source, target = rng.standard_normal((2, 300, 6)) @ rng.standard_normal((6, 6))
    target = target * [1, 4, 1, 0.2, 1, 3]
    matrix, _ = rank_domains([Domain("a", source), Domain("b", target)], "standard", 2, silent)
    by_source = ((X - source.mean(0)) / source.std(0) for X in (source, target))
    assert matrix.values[1, 0] == pytest.approx(rank_of_domain(*by_source, 2))


def test_rank_suggests_the_nearest_labelled_source_and_pools_those_that_share_the_target(
    table, cli, tmp_path
):
    paths = []
    for seed, (name, offset) in enumerate(
        {"far": 6, "left": -0.6, "right": 0.3, "blind": 0, "target": 0}.items()
    ):
        domain = table(name, seed, offset=offset)
        frame = pd.DataFrame(domain.X).add_prefix("x")
        paths.append(tmp_path / f"{name}.csv")
        (frame if name == "blind" else frame.assign(label=domain.y)).to_csv(paths[-1], index=False)
    advice = cli("rank", *paths)["targets"][-1]
    assert (advice["suggested_source"], advice["pool"]) == ("right", ["left", "right"])
    assert advice["advice"].startswith("Pooling left, right")

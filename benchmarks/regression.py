"""The figures of docs/regression.md: python -m benchmarks.regression DATA [PART...]."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from shiftlens.solvers import Domain, run_experiment
from shiftlens.solvers._pipeline import Experiment, Result, Settings, run
from shiftlens.solvers._review import to_label

from .regression_tasks import DEVELOPMENT, UNSEEN, Pair, corn, r_sets, real_sets

_LABELS, _DRAWS = 10, 10
_COLUMNS = ("ridge", "trees", "recommend", "10 random", "10 suggested", "cover, none", "cover, 10")


def _error(predicted: np.ndarray, truth: np.ndarray) -> float:
    return float(np.sqrt(np.mean((predicted - truth) ** 2)) / truth.std())


def _figures(source: Domain, target: Domain) -> list[float]:
    """With labels, the error on the other rows as a share of that on the same rows without."""
    plain: list[Any] = [
        make_pipeline(StandardScaler(), RidgeCV(np.logspace(-5, 3, 9))),  # pyright: ignore[reportArgumentType]
        ExtraTreesRegressor(100, random_state=0),
    ]
    truth = target.y.astype(float)
    errors = [_error(each.fit(source.X.astype(float), source.y).predict(target.X), truth) for each in plain]
    experiment = Experiment((source,), replace(target, y=None), Settings(task="regression"))
    blind = run(experiment)

    def cover(result: Result) -> float:
        predictions = result.pair()[1]
        return float(
            np.mean(np.abs(predictions.values - truth)[~result.prepared.known] <= predictions.half_width)
        )

    def taught(rows: np.ndarray) -> tuple[float, float]:
        result = run(
            replace(experiment, labels={int(row): truth[row] for row in rows}), trained=blind.trained
        )
        rest = ~result.prepared.known
        after, before = (_error(each.pair()[1].values[rest], truth[rest]) for each in (result, blind))
        return after / before, cover(result)

    draws = [taught(np.random.default_rng(seed).permutation(len(truth))[:_LABELS]) for seed in range(_DRAWS)]
    ratio, covered = np.mean(draws, 0)
    return [
        *errors,
        _error(blind.pair()[1].values, truth),
        ratio,
        taught(to_label(blind)[:_LABELS])[0],
        cover(blind),
        covered,
    ]


def _recommending(sets: Iterable[tuple[str, list[Pair]]]) -> None:
    print(f"{'':28}", *(f"{name:>12}" for name in (*_COLUMNS, "of the better")))
    rows = []
    for name, pairs in sets:
        means = np.mean([_figures(*pair) for pair in pairs], 0)
        rows.append([*means, means[2] / means[:2].min()])
        print(f"{name:28}", *(f"{value:12.2f}" for value in rows[-1]), flush=True)
    print(f"{'mean':28}", *(f"{value:12.2f}" for value in np.mean(rows, 0)))


def _methods(folder: Path) -> None:
    """RMSE on the corn, with ten paired samples or ten target labels where a method uses them."""
    print(f"{'':12}", *(f"{name:>12}" for name in ("ridge", "pls", "extra-trees")))
    for method in ("nc", "recentre", "slope-bias", "ds", "pds", "coral", "gfk", "rdalr"):
        pairs, labels = corn(folder, _LABELS * (method in ("ds", "pds"))), _LABELS * (method == "slope-bias")
        errors: Any = [
            [run_experiment([s], t, method, regressor=kind, target_per_class=labels).errors for s, t in pairs]
            for kind in ("ridge", "pls", "extra-trees")
        ]
        print(
            f"{method:12}", *(f"{np.mean([each.rmse for each in own]):12.3f}" for own in errors), flush=True
        )


if __name__ == "__main__":
    data = Path(sys.argv[1])
    parts = {
        "real": lambda: _recommending(real_sets(data)),
        "methods": lambda: _methods(data),
        "development": lambda: _recommending(r_sets(DEVELOPMENT)),
        "unseen": lambda: _recommending(r_sets(UNSEEN)),
    }
    for part in sys.argv[2:] or parts:
        parts[part]()

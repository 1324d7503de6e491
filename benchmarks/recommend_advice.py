"""Measure Recommend's advice: python -m benchmarks.recommend_advice [PART...]"""

import os
import sys
import time
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from shiftlens.solvers import Domain, ShiftlensError, load_domains, run_experiment
from shiftlens.solvers._core import silent
from shiftlens.solvers._pipeline import (
    Experiment,
    Settings,
    advise_sources,
    prepare,
    rank_domains,
    run,
    shared_recipe,
    unusual_rows,
)
from shiftlens.solvers._review import to_label

from .recommend_real_tasks import REAL_SETS, real_domains, real_tasks
from .recommend_tasks import Task, rows_of

_LABELLED_SETS = ("cwru-load", "defect-promise", "dsads-position", "dsads-subject", "weather-aus")
_WITH_RARE_CLASSES = ("defect-promise", "weather-aus")


def twenty_labels(data: Path) -> pd.DataFrame:
    """On the rows that got no label. A class is lost if its recall falls from over 50% to under 10%."""
    batches = (load_domains(data / f"gas-drift/{name}.dat")[0] for name in ("batch1", "batch4"))
    gas = Task("gas", "", *(Domain(batch.name, batch.X[:, 1:], batch.y) for batch in batches))
    rows = {}
    for task in (*real_tasks(data, _LABELLED_SETS, 0, 1), gas, *real_tasks(data, _WITH_RARE_CLASSES, 1, 6)):
        experiment = Experiment((task.source,), task.target)
        first = run(experiment)
        labels, started = {row: task.target.y[row] for row in to_label(first).tolist()}, time.process_time()
        taught = run(replace(experiment, labels=labels), trained=first.trained)
        seconds = time.process_time() - started
        before, after = (each.predictions.against(taught.prepared.test).scores for each in (first, taught))
        classes, sizes = np.unique(task.source.y, return_counts=True)
        rare = taught.prepared.classes.encode(classes, len(classes))[sizes < 0.6 * sizes.mean()]
        drops = [before.recalls[code] - after.recalls[code] for code in rare if code in before.recalls]
        rows[f"{task.group} {task.name}"] = {
            "before": 100 * before.accuracy,
            "after": 100 * after.accuracy,
            "before, balanced": 100 * before.balanced_accuracy,
            "after, balanced": 100 * after.balanced_accuracy,
            "classes lost": sum(
                before.recalls[code] > 0.5 and after.recalls[code] < 0.1 for code in before.recalls
            ),
            "a rare class's drop": 100 * np.mean(drops) if drops else np.nan,
            "CPU seconds": seconds,
        }
    return pd.DataFrame(rows).T


def own_model(data: Path) -> pd.DataFrame:
    """Accuracy of boosted trees of the source, and of Recommend when it is given them."""
    rows = {}
    for task in real_tasks(data, REAL_SETS, 0, 3):
        model = HistGradientBoostingClassifier(
            max_iter=30, max_features=0.2, learning_rate=0.2, random_state=0
        )
        found = run_experiment(task.source, task.target, model=model.fit(task.source.X, task.source.y))
        before, after = 100 * found.baseline_accuracy, 100 * found.accuracy
        rows[f"{task.group} {task.name}"] = {"own": before, "Recommend": after, "gain": after - before}
    return pd.DataFrame(rows).T


def source_choices(data: Path) -> pd.DataFrame:
    """Points lost to the best single source, with every domain as the target, by both plain models."""
    rows = []
    for name in REAL_SETS:
        domains = [
            rows_of(d, np.random.default_rng(0).permutation(len(d.y))[:700]) for d in real_domains(data, name)
        ]
        fitted = {}

        def accuracy(
            sources: tuple[int, ...], target: Domain, domains: list = domains, fitted: dict = fitted
        ) -> float:
            X, y = (np.concatenate([getattr(domains[at], part) for at in sources]) for part in "Xy")
            if len(set(y)) == 1:
                return 100 * float(np.mean(target.y == y[0]))
            if sources not in fitted:
                logistic = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
                fitted[sources] = [logistic.fit(X, y), RandomForestClassifier(100, random_state=0).fit(X, y)]
            return 100 * float(np.mean([model.score(target.X, target.y) for model in fitted[sources]]))

        try:
            rivals = rank_domains(domains, "auto", "auto", silent)[0].rivals
        except ShiftlensError:
            rivals = None
        for at, advice in enumerate(advise_sources(domains, range(len(domains)), silent)):
            alone = {other: accuracy((other,), domains[at]) for other in range(len(domains)) if other != at}
            picks = {
                "random": np.mean(list(alone.values())),
                "ROD": alone[rivals[at][0]] if rivals else np.nan,
                "suggested": alone[advice.suggested],
                "advised pool": accuracy(tuple(advice.pooled), domains[at]),
            }
            rows.append({"set": name, **{pick: max(alone.values()) - got for pick, got in picks.items()}})
    return pd.DataFrame(rows).groupby("set").mean()


def missing_classes(data: Path) -> pd.DataFrame:
    """Each class in turn is taken out of GoogLeNet Webcam, and its Amazon rows should stand out."""
    amazon, webcam = (
        load_domains(data / f"office-caltech-googlenet/{name}.mat")[0] for name in ("amazon", "webcam")
    )
    areas = {}
    for label in np.unique(amazon.y):
        rest = rows_of(webcam, np.flatnonzero(webcam.y != label))
        for side, (source, target) in enumerate(((amazon, rest), (rest, amazon))):
            settings = Settings("nc", preprocess=shared_recipe([source], [source, target]))
            problem = prepare(
                Experiment((source,), target, settings), settings.build_method(), silent
            ).problem
            found = roc_auc_score(amazon.y == label, unusual_rows(problem, silent)[side])
            areas.setdefault(label, {})[f"Amazon as the {('source', 'target')[side]}"] = found
    return pd.DataFrame(areas).T


def main() -> None:
    warnings.simplefilter("ignore")
    measures = {each.__name__: each for each in (twenty_labels, own_model, missing_classes, source_choices)}
    for measure in (measures[name] for name in sys.argv[1:] or measures):
        table = measure(Path(os.environ["SHIFTLENS_DATA"]))
        table.loc["mean"] = table.mean()
        print(f"\n{measure.__doc__}\n{table.round(2).to_string()}", flush=True)


if __name__ == "__main__":
    main()

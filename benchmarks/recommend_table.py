"""Print the tables of docs/recommend.md. SHIFTLENS_DATA names the folder of public feature files."""

import argparse
import json
import os
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import skada
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

from shiftlens.solvers._pipeline.alignment import align
from shiftlens.solvers._pipeline.settings import Experiment
from shiftlens.solvers._recommend.searching import search

from .recommend_tasks import Task, rows_of, tasks

ACCURACIES = ("Unadapted", "Z-scored", "skada SA", "skada CORAL", "skada OT", "Circular", "Recommend")
_WIDEST_FOR_SKADA = 1024


def ours(task: Task) -> dict[str, Any]:
    """The target's labels serve for scoring only."""
    target = rows_of(task.target, np.random.default_rng(0).permutation(len(task.target.y)))
    started = time.process_time()
    answer = search(Experiment((task.source,), target))
    right = answer.codes == answer.truth
    validated = [candidate for candidate in answer.ranked if candidate.evidence.circular is not None]
    return {
        "Recommend": right.mean(),
        "Circular": answer.accuracy(max(validated, key=lambda c: np.mean(c.evidence.circular))),
        "choice": answer.ranked[0].plan.title,
        "reason": answer.reason,
        "candidates": {candidate.plan.key: answer.accuracy(candidate) for candidate in answer.ranked},
        "confidence": answer.confidence.mean(),
        "confidence AUC": None if right.all() else roc_auc_score(right, answer.confidence),
        "wrong to label": 1 - right[answer.to_label].mean(),
        "cpu seconds": time.process_time() - started,
    }


def theirs(task: Task) -> dict[str, Any]:
    """Logistic regression throughout. skada gets each domain z-scored, which suits it best."""
    (source, target), _ = align([task.source, task.target])
    S, T = ((d.X.toarray() if sparse.issparse(d.X) else d.X).astype(float) for d in (source, target))
    values, y = np.unique(source.y, return_inverse=True)
    scaler, own = StandardScaler().fit(S), StandardScaler().fit_transform(T)
    S = scaler.transform(S)
    model = LogisticRegression(max_iter=1000).fit(S, y)
    predicted = {"Unadapted": model.predict(scaler.transform(T)), "Z-scored": model.predict(own)}
    X = np.vstack([S, own])
    if X.shape[1] > _WIDEST_FOR_SKADA:
        X = PCA(min(_WIDEST_FOR_SKADA, len(X)), svd_solver="randomized", random_state=0).fit_transform(X)
    domain = np.repeat([1, -1], [len(S), len(T)])
    d = min(64, X.shape[1] // 2, len(T) // 2)
    for name, adapter in (
        ("skada SA", skada.SubspaceAlignmentAdapter(n_components=d, random_state=0)),
        ("skada CORAL", skada.CORALAdapter()),
        ("skada OT", skada.OTMappingAdapter()),
    ):
        pipeline = skada.make_da_pipeline(adapter, LogisticRegression(max_iter=1000))
        pipeline.fit(X, np.append(y, np.full(len(T), -1)), sample_domain=domain)
        predicted[name] = pipeline.predict(X[domain < 0], sample_domain=domain[domain < 0])
    return {name: np.mean(values[codes] == target.y) for name, codes in predicted.items()}


def print_table(title: str, rows: dict[str, dict[str, Any]]) -> None:
    def line(name: str, results: list[dict[str, Any]], choice: str = "") -> str:
        means = {key: 100 * np.mean([result[key] for result in results]) for key in ACCURACIES}
        gain = means["Recommend"] - means["Unadapted"]
        return "| " + " | ".join([name, *(f"{v:.1f}" for v in means.values()), f"{gain:+.1f}", choice]) + " |"

    print(f"\n### {title}\n\n| Task | {' | '.join(ACCURACIES)} | Gain | Choice |")
    print(f"|---|{'--:|' * (len(ACCURACIES) + 1)}---|")
    for name, result in rows.items():
        print(line(name, [result], result["choice"]))
    print(line("**Mean**", list(rows.values())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--keep", type=Path, metavar="FILE.json", help="store results here, and resume from it"
    )
    keep = parser.parse_args().keep
    warnings.simplefilter("ignore")
    stored = json.loads(keep.read_text()) if keep and keep.exists() else {}
    tables: dict[str, dict[str, dict[str, Any]]] = {}
    for task in tasks(Path(os.environ["SHIFTLENS_DATA"])):
        name = f"{task.group}: {task.name}"
        result = stored.setdefault(name, {})
        for key, measure in (("Recommend", ours), ("Unadapted", theirs)):
            if key not in result:
                result.update(measure(task))
                if keep:
                    keep.write_text(json.dumps(stored, indent=1))
        others = "Held out" if task.held_out else "Other tasks used in development"
        tables.setdefault("Office-Caltech10 SURF" if task.group == "SURF" else others, {})[name] = result
    for title, rows in tables.items():
        print_table(title, rows)
    print()
    for title, rows in tables.items():
        for key in ("confidence", "confidence AUC", "wrong to label", "cpu seconds"):
            mean = np.mean([result[key] for result in rows.values() if result[key] is not None])
            print(f"{title}, mean {key}: {mean:.2f}")


if __name__ == "__main__":
    main()

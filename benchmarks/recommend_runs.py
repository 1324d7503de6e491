"""Running Recommend and its rivals on one task, and keeping what they predicted."""

import json
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from shiftlens.solvers._core import silent
from shiftlens.solvers._methods import MEMBERS
from shiftlens.solvers._methods.recommend.situation import SKEW_PROBE, Situation, assess
from shiftlens.solvers._methods.recommend.weights import Rule, hedged, weigh
from shiftlens.solvers._models import factors_for
from shiftlens.solvers._numerics import training
from shiftlens.solvers._pipeline import Experiment, align, run
from shiftlens.solvers._review import compared

from .recommend_real_tasks import sections
from .recommend_tasks import Task

_WIDEST_FOR_SKADA = 256


@dataclass(frozen=True, eq=False)
class Run:
    """Classes are numbered by their place among the source's. One that it lacks is negative."""

    section: str
    group: str
    name: str
    data_set: str
    truth: np.ndarray
    situation: Situation
    members: dict[str, np.ndarray]
    """Their probabilities, as the average takes them."""
    candidates: dict[str, np.ndarray]
    rivals: dict[str, np.ndarray]
    seconds: float

    def probabilities(self, rule: Rule | None = None) -> np.ndarray:
        weights = hedged(weigh(self.situation, rule), self.members)
        return np.average([self.members[name] for name in weights], 0, list(weights.values()))

    def told(self) -> np.ndarray:
        """Its probabilities once it is told the target's class shares, to the nearest 5%."""
        probabilities, known = self.probabilities(), self.truth[self.truth >= 0]
        shares = np.round(20 * np.bincount(known, minlength=probabilities.shape[1]) / len(self.truth))
        if not shares.any():
            return probabilities
        return probabilities * factors_for(probabilities, shares / shares.sum())

    def accuracy(self, predicted: np.ndarray, *, balanced: bool = False) -> float:
        right = predicted == self.truth
        parts = [right[self.truth == code] for code in np.unique(self.truth)] if balanced else [right]
        return 100 * float(np.mean([part.mean() for part in parts]))


def _ours(task: Task) -> dict[str, np.ndarray]:
    """The target's labels serve for scoring only."""
    started = time.process_time()
    result = run(Experiment((task.source,), task.target))
    seconds, problem, answer = time.process_time() - started, result.prepared.problem, result.pair()[1]
    places = -1 - np.arange(len(answer.classes))
    places[answer.columns] = range(len(answer.columns))
    kept = {
        f"candidate.{each.title}": places[each.predictions(answer).values] for each in compared(result).others
    }
    with training(result.trained):
        situation = assess(problem, silent)
        if situation.wide:
            probe = MEMBERS[SKEW_PROBE].fit(problem, silent)[1]
            situation = situation.with_skew(problem.labelled_sources()[1], probe.predict(problem.target))
        for name in weigh(situation):
            kept[f"member.{name}"] = MEMBERS[name].fit(problem, silent)[1].scores(problem.target)
    kept |= {
        "truth": places[result.prepared.truth[-1]],
        "situation": json.dumps(asdict(situation)),
        "seconds": seconds,
    }
    # So the tables may follow a refitted rule without running every member again.
    stored = _as_run("", task, kept, {}).probabilities()
    np.testing.assert_allclose(stored, answer.probabilities, atol=1e-4)
    return kept


def _arrays(task: Task) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    (source, target), _ = align([task.source, task.target])
    S, T = ((d.X.toarray() if sparse.issparse(d.X) else d.X).astype(float) for d in (source, target))
    return S, np.unique(source.y, return_inverse=True)[1], T


def _plain(task: Task) -> dict[str, np.ndarray]:
    S, y, T = _arrays(task)
    scaler = StandardScaler().fit(S)
    return {
        "Logistic": LogisticRegression(max_iter=1000)
        .fit(scaler.transform(S), y)
        .predict(scaler.transform(T)),
        "Forest": RandomForestClassifier(100, random_state=0).fit(S, y).predict(T),
    }


def _skada(task: Task) -> dict[str, np.ndarray]:
    """It gets each domain z-scored, which suits it best."""
    import skada

    S, y, T = _arrays(task)
    X = np.vstack([StandardScaler().fit_transform(side) for side in (S, T)])
    if X.shape[1] > _WIDEST_FOR_SKADA:
        X = PCA(min(_WIDEST_FOR_SKADA, len(X)), svd_solver="randomized", random_state=0).fit_transform(X)
    X = X[:, X.std(0) > 1e-6]  # skada's CORAL and transport give NaN for a direction with no spread
    domain, predicted = np.repeat([1, -1], [len(S), len(T)]), {}
    d = max(1, min(64, X.shape[1] // 2, len(S) // 2, len(T) // 2))
    for name, adapter, classifier in (
        ("skada SA", skada.SubspaceAlignmentAdapter(d, random_state=0), LogisticRegression(max_iter=1000)),
        ("skada CORAL", skada.CORALAdapter(), LogisticRegression(max_iter=1000)),
        ("skada OT", skada.LinearOTMappingAdapter(reg=0.01), RandomForestClassifier(100, random_state=0)),
    ):
        pipeline = skada.make_da_pipeline(adapter, classifier)
        pipeline.fit(X, np.append(y, np.full(len(T), -1)), sample_domain=domain)
        predicted[name] = pipeline.predict(X[domain < 0], sample_domain=domain[domain < 0])
    return predicted


def _as_run(section: str, task: Task, ours: dict, rivals: dict) -> Run:
    def under(prefix: str) -> dict[str, np.ndarray]:
        return {key.removeprefix(prefix): value for key, value in ours.items() if key.startswith(prefix)}

    situation = Situation(**json.loads(str(ours["situation"])))
    named = section, task.group, task.name, task.data_set
    return Run(
        *named, ours["truth"], situation, under("member."), under("candidate."), rivals, ours["seconds"]
    )


def runs(data: Path, keep: Path, *, with_skada: bool) -> Iterator[Run]:
    """What is found in the folder ``keep`` is not computed again."""
    keep.mkdir(parents=True, exist_ok=True)

    def kept(section: str, task: Task, measure: Callable[[Task], dict]) -> dict:
        path = keep / (re.sub(r"\W+", "-", f"{section} {task.group} {task.name}{measure.__name__}") + ".npz")
        if not path.exists():
            np.savez_compressed(path, **measure(task))
        with np.load(path) as stored:
            return dict(stored)

    for section, tasks in sections(data).items():
        for task in tasks:
            rivals = kept(section, task, _plain) | (kept(section, task, _skada) if with_skada else {})
            yield _as_run(section, task, kept(section, task, _ours), rivals)

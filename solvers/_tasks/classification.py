"""Predicting classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._core import UNLABELLED, Classes, Domain, Fixable, Remedy, class_key, folded, listed
from .._models import Classifier
from .base import Labels, Suits, Task
from .class_scores import Audit, ClassScores
from .predictions import Predictions, Truth

_RARE = 0.5
"""A class is rare at this share of the largest class's rows."""
_CROWDED = 0.15


class Classification(Task):
    key, title, has_classes, model_option, learner = (
        "classification",
        "Classes",
        True,
        "classifier",
        Classifier,
    )
    score_name, score_axis, fifty_tell = "accuracy", "accuracy (%)", "the accuracy to within about 14 points"

    def labels(self, domains: Sequence[Domain]) -> Labels:
        classes = Classes.of([domain.y for domain in domains], [domain.class_names for domain in domains])
        return Labels(classes, [classes.encode(domain.y, domain.X.shape[0]) for domain in domains])

    def refusal(self, method: Suits, title: str) -> Fixable | None:
        if not (reason := method.needs_numbers()):
            return None
        return Fixable(
            f"{title} cannot predict classes: {reason}.",
            Remedy("Predict the labels as numbers", "task", "regression"),
        )

    def notes(self, labels: Labels, domains: Sequence[Domain]) -> list[str]:
        in_sources = set(np.unique(np.concatenate(labels.codes[:-1])).tolist()) - {UNLABELLED}
        in_target = set(np.unique(labels.codes[-1]).tolist()) - {UNLABELLED}
        if not in_sources or not in_target:
            return []
        return [
            f"{sentence}: {listed([labels.classes.names[code] for code in sorted(codes)], 8)}."
            for codes, sentence in (
                (in_target - in_sources, f"Classes of {domains[-1].name} that no source has"),
                (in_sources - in_target, f"Source classes missing from the labels of {domains[-1].name}"),
            )
            if codes
        ]

    def decide(self, columns: np.ndarray, raw: np.ndarray) -> np.ndarray:
        return columns[raw.argmax(1)]

    def spelled(self, values: np.ndarray, classes: Classes) -> np.ndarray:
        return classes.values[values]

    def typed(self, labels: np.ndarray, classes: Classes) -> np.ndarray:
        """Each label as the class that it names, in any case, or else as it is."""
        values, codes = classes.values.tolist(), classes.encode(labels, len(labels))
        by_name = {folded(name): value for name, value in zip(classes.names, values, strict=True)}
        found = [
            by_name.get(folded(str(label)), _new_class(label, classes))
            if code == UNLABELLED
            else values[code]
            for label, code in zip(labels.tolist(), codes.tolist(), strict=True)
        ]
        return np.array(found, object)

    def encoded(self, labels: np.ndarray, classes: Classes) -> tuple[np.ndarray, tuple[str, ...]]:
        codes = classes.encode(labels, len(labels))
        is_new = codes == UNLABELLED
        new = Classes.of([labels[is_new]])
        codes[is_new] = len(classes) + new.encode(labels[is_new], int(is_new.sum()))
        return codes, new.names

    def score(self, predictions: Predictions, truth: Truth) -> ClassScores:
        return ClassScores(predictions, truth)

    def audit(self, predictions: Predictions, truth: Truth) -> Audit:
        return Audit.of_predictions(predictions, truth)

    def losses(self, values: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return (values != labels).astype(float)

    def guess(self, labels: np.ndarray) -> np.ndarray:
        return np.full(len(labels), np.bincount(labels).argmax())

    def guess_in_words(self, predictions: Predictions) -> str:
        scores = _scores(predictions)
        return f'always answering "{scores.names[scores.sizes.argmax()]}" ({scores.majority_accuracy:.1%})'

    def change(self, before: ClassScores, after: ClassScores) -> str:
        points = round(float(after.figure[:-1]) - float(before.figure[:-1]), 1)
        return f"{points:+.1f} points".replace("-", "−") if points else "no change"

    def remarks(self, before: Predictions, after: Predictions) -> list[str]:
        old, new = _scores(before), _scores(after)
        present = np.flatnonzero(new.sizes)
        rarest = present[new.sizes[present].argmin()]
        if new.sizes[rarest] > _RARE * new.sizes.max():
            return _crowding(old)
        said = [f"Balanced accuracy {old.balanced_accuracy:.1%} → {new.balanced_accuracy:.1%}."]
        if len(present) == 2:
            said.append(
                f'Of {new.sizes[rarest]:,} rows of "{new.names[rarest]}", it catches {new.hits[rarest]:,}.'
            )
        return [
            *said,
            f'Always answering "{new.names[new.sizes.argmax()]}" gives {new.majority_accuracy:.1%}.',
        ]

    def movement(self, before: Predictions, after: Predictions) -> tuple[str, str]:
        return f"{np.mean(before.values != after.values):.0%} changed", "Predictions"

    def warnings(self, predictions: Predictions, source_labels: np.ndarray) -> list[str]:
        return []


def _scores(predictions: Predictions) -> ClassScores:
    assert isinstance(predictions.scores, ClassScores)
    return predictions.scores


def _new_class(label: Any, classes: Classes) -> Any:
    """Among classes that are numbers, a typed number is one too."""
    key = class_key(label)
    return key if classes.values.dtype.kind in "iuf" and isinstance(key, int | float) else label


def _crowding(before: ClassScores) -> list[str]:
    """A shift often shows as a few classes that draw far more than their share."""
    drawn, true = before.drawn / before.drawn.sum(), before.sizes / before.sizes.sum()
    greedy = np.argsort(true - drawn)[: 1 if len(true) < 5 else 2]
    if (drawn - true)[greedy].sum() < _CROWDED:
        return []
    names = " and ".join(f'"{before.names[code]}"' for code in greedy)
    return [
        f"Before, {names} drew {drawn[greedy].sum():.0%} of the rows, and should have "
        f"{true[greedy].sum():.0%}."
    ]

"""The user's own model, from its columns of predictions or probabilities."""

from collections.abc import Mapping

import numpy as np

from .._core import UNLABELLED, Classes, Domain, as_numbers, folded, is_labelled, words
from .base import Task
from .predictions import Predictions

OWN_TITLE = "your model"
_MOST_MISSING = 0.1
_SURE = 0.85
"""The probability that a bare prediction counts as."""
_NOT_THE_ANSWER = {"low", "lower", "high", "upper", "std", "confidence", "baseline"}


def own_predictions(task: Task, classes: Classes, domain: Domain) -> Predictions | None:
    """For all of its rows. None where it has no outputs, or none that speak of these ``classes``.

    A few rows without an output get the mean of the others.
    """
    outputs = {name: np.asarray(cells) for name, cells in domain.provenance.outputs.items()}
    if not outputs:
        return None
    return _of_classes(task, classes, outputs) if task.has_classes else _of_numbers(task, classes, outputs)


def _likeliest_first(outputs: Mapping[str, np.ndarray]) -> list[str]:
    return sorted(outputs, key=lambda name: not _NOT_THE_ANSWER.isdisjoint(words(name)))


def _filled(values: np.ndarray) -> np.ndarray | None:
    missing = np.asarray(~np.isfinite(values).all(1))
    if missing.mean() > _MOST_MISSING:
        return None
    return np.where(missing[:, None], values[~missing].mean(0), values)


def _of_numbers(task: Task, classes: Classes, outputs: Mapping[str, np.ndarray]) -> Predictions | None:
    for name in _likeliest_first(outputs):
        if (raw := _filled(as_numbers(outputs[name])[:, None])) is not None:
            return Predictions(task, classes, np.zeros(1, int), raw, raw[:, 0], OWN_TITLE)
    return None


def _of_classes(task: Task, classes: Classes, outputs: Mapping[str, np.ndarray]) -> Predictions | None:
    numbers = {name: as_numbers(cells) for name, cells in outputs.items()}
    chances = {
        name: own
        for name, own in numbers.items()
        if _are_chances(own) or _class_named(name, classes) is not None
    }
    named = (
        _codes(task, classes, outputs[name]) for name in _likeliest_first(outputs) if name not in chances
    )
    codes = next((own for own in named if own is not None), None)
    probabilities = _probabilities(chances, classes, codes)
    probable = probabilities is not None
    if probabilities is None and codes is not None:
        probabilities = _spread(codes, np.full(len(codes), _SURE), len(classes))
    if probabilities is None or (probabilities := _filled(probabilities)) is None:
        return None
    values = (
        probabilities.argmax(1)
        if codes is None
        else np.where(codes == UNLABELLED, probabilities.argmax(1), codes)
    )
    return Predictions(
        task, classes, np.arange(len(classes)), probabilities, values, OWN_TITLE, probable=probable
    )


def _are_chances(values: np.ndarray) -> bool:
    known = values[np.isfinite(values)]
    return bool(len(known) and known.min() >= 0 and known.max() <= 1 and (known % 1).any())


def _class_named(name: str, classes: Classes) -> int | None:
    """As in probability_cat or P(cat). Of two names that fit, the longer."""
    text = folded(name).rstrip(")]")
    spelled = [
        (folded(str(own)), code)
        for names in (classes.names, classes.values)
        for code, own in enumerate(names)
    ]
    fitting = [
        (len(own), code)
        for own, code in spelled
        if text == own or (text.endswith(own) and own and not text[-len(own) - 1].isalnum())
    ]
    return max(fitting)[1] if fitting else None


def _codes(task: Task, classes: Classes, cells: np.ndarray) -> np.ndarray | None:
    """Classes by name, or else by their place in sorted order, as a label encoder numbers them."""
    given, codes = is_labelled(cells), np.full(len(cells), UNLABELLED)
    named = task.encoded(task.typed(cells[given], classes), classes)[0]
    if np.sum(named < len(classes)) > len(named) / 2:
        codes[given] = np.where(named < len(classes), named, UNLABELLED)
    elif given.any() and np.isin(places := as_numbers(cells[given]), range(len(classes))).all():
        codes[given] = places
    return codes if np.mean(codes == UNLABELLED) <= _MOST_MISSING else None


def _probabilities(
    chances: Mapping[str, np.ndarray], classes: Classes, codes: np.ndarray | None
) -> np.ndarray | None:
    count = len(classes)
    by_class = {
        code: own for name, own in chances.items() if (code := _class_named(name, classes)) is not None
    }
    if (
        not by_class
        and len(chances) == count
        and np.allclose(np.nanmedian(sum(chances.values())), 1, atol=0.02)
    ):
        by_class = dict(enumerate(chances.values()))
    if not by_class and chances:
        only = chances[_likeliest_first(chances)[0]]
        if codes is not None and (
            count > 2 or np.nanmin(only) >= 0.5
        ):  # that of whichever class is predicted
            return _spread(codes, only, count)
        # Of two classes it is the later's, as in scikit-learn, unless the predictions say otherwise.
        is_first = codes is not None and np.nanmean((only - np.nanmean(only)) * (codes == 1)) < 0
        by_class = {0 if is_first else 1: only} if count == 2 else {}
    if not by_class:
        return None
    given = np.column_stack(list(by_class.values()))
    given = given / 100 if np.nanmax(given) > 1 else given
    found = np.repeat(
        (1 - given.sum(1, keepdims=True)).clip(0) / max(count - len(by_class), 1), count, axis=1
    )
    found[:, list(by_class)] = given
    return found / found.sum(1, keepdims=True).clip(1e-12)


def _spread(codes: np.ndarray, confidence: np.ndarray, count: int) -> np.ndarray:
    """The other classes share what is left."""
    chosen = codes[:, None] == np.arange(count)
    found = np.where(chosen, confidence[:, None], (1 - confidence[:, None]) / max(count - 1, 1))
    return np.where(chosen.any(1, keepdims=True), found, np.nan)

"""One spelling for a class that was typed in several ways."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .labels import class_key, is_labelled, plain_key
from .names import folded


def _family(value: Any) -> Any:
    """Equal for values that may be one class: "Cat" and "cat", "01" and 1."""
    key = plain_key(value)
    # A single letter's case is its meaning, as in a set of handwritten characters.
    return folded(key).rstrip(".") or key if isinstance(key, str) and len(key) > 1 else key


def spellings(
    label_sets: Sequence[np.ndarray], written: Sequence[Mapping[Any, str]] = ()
) -> list[dict[Any, Any]]:
    """For each label set, its stray spellings, with the usual one of the first set that has that class.

    A set changes nothing in those before it, so a target's labels cannot reach a source. Numbers and short
    codes that one set has in two spellings, such as 1.1 and 1.10 or the genotypes "Aa" and "AA", stay apart.
    ``written`` says, for each set, how its file spelled values that do not show it.
    """
    known: dict[Any, dict[Any, Any]] = defaultdict(dict)
    changes = []
    for index, labels in enumerate(label_sets):
        spelled = written[index] if written else {}
        distinct = np.fromiter(set(labels.tolist()), object)
        families = defaultdict(list)
        for value in sorted(distinct[is_labelled(distinct)], key=str):
            families[_family(value)].append(value)
        if any(len(values) > 1 for values in families.values()):
            counts = Counter(labels.tolist())
            for values in families.values():
                values.sort(key=lambda value: (-counts[value], len(str(value))))
        changes.append({})
        for family, values in families.items():
            keys = [class_key(spelled.get(value, value)) for value in values]
            is_exact = any(isinstance(value, str) and value in spelled for value in values)
            is_code = not isinstance(family, str) or len(family) <= 2
            are_apart = is_code and (is_exact or len(set(keys)) > 1 or len(known[family]) > 1)
            for value, key in zip(values, keys, strict=True):
                first = value if are_apart else next(iter(known[family].values()), value)
                usual = known[family].get(key, first)
                if are_apart or not known[family]:
                    known[family].setdefault(key, usual)
                if class_key(usual) != class_key(value) or (isinstance(family, str) and usual != value):
                    changes[-1][value] = usual
    return changes


def respell(labels: np.ndarray, changes: Mapping[Any, Any]) -> np.ndarray:
    """``labels`` with ``changes`` made; the same array if there are none."""
    if not changes:
        return labels
    return np.array([changes.get(value, value) for value in labels.tolist()], dtype=object)

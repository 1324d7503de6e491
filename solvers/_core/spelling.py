"""One spelling for a class that was typed in several ways."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from .names import folded


def _texts(labels: np.ndarray) -> set[str]:
    distinct = set(labels.tolist()) if labels.dtype.kind in "OU" else ()
    return {value for value in distinct if isinstance(value, str)}


def _key(text: str) -> str:
    # A single letter's case is its meaning, as in a set of handwritten characters.
    return text.strip() if len(text.strip()) == 1 else folded(text).rstrip(".") or text


def spellings(label_sets: Sequence[np.ndarray]) -> dict[str, str]:
    """Each stray spelling of a class, with the usual one in the first label set that has that class.

    Short codes that one set has in two spellings, such as the genotypes "Aa" and "AA", stay apart.
    """
    usual: dict[str, str] = {}
    variants: dict[str, str] = {}
    distinct = set()
    for labels in label_sets:
        groups = defaultdict(list)
        for text in sorted(_texts(labels)):
            groups[_key(text)].append(text)
            variants[text] = _key(text)
        for key, texts in groups.items():
            if len(texts) > 1:
                texts.sort(key=lambda text: (-np.count_nonzero(labels == text), len(text)))
            usual.setdefault(key, texts[0])
            if len(key) <= 2 and len(texts) > 1:
                distinct.add(key)
    return {text: usual[key] for text, key in variants.items() if key not in distinct and text != usual[key]}


def respell(labels: np.ndarray, changes: Mapping[str, str]) -> np.ndarray:
    """``labels`` with ``changes`` made; the same array if none applies."""
    if changes.keys().isdisjoint(_texts(labels)):
        return labels
    return np.array([changes.get(value, value) for value in labels.tolist()], dtype=object)

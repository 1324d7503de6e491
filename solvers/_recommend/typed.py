"""Labels as people type them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._core import UNLABELLED, Classes, Domain, ShiftlensError, as_numbers, class_key, folded


def as_known_labels(labels: np.ndarray, classes: Classes) -> np.ndarray:
    """Each label as the class that it names, in any case, or else as it is."""
    by_name = {
        folded(name): value for name, value in zip(classes.names, classes.values.tolist(), strict=True)
    }
    codes = classes.encode(labels, len(labels))
    found = [
        by_name.get(folded(str(label)), _new_class(label, classes))
        if code == UNLABELLED
        else classes.values.tolist()[code]
        for label, code in zip(labels.tolist(), codes, strict=True)
    ]
    return np.array(found, object)


def _new_class(label: Any, classes: Classes) -> Any:
    """Among classes that are numbers, a typed number is one too."""
    key = class_key(label)
    return key if classes.values.dtype.kind in "iuf" and isinstance(key, int | float) else label


def typed_numbers(labels: np.ndarray) -> np.ndarray:
    values = as_numbers(labels)
    for label in labels[~np.isfinite(values)][:1]:
        raise ShiftlensError(f"The label must be a number such as 8.25, and {str(label)!r} is not.")
    return values


def as_known(
    labels: Mapping[int, Any], domains: Sequence[Domain], *, numbers: bool = False
) -> dict[int, Any]:
    """By row, spelled as the ``domains`` spell their classes; or as ``numbers``."""
    if numbers:
        return dict(zip(labels, typed_numbers(np.array(list(labels.values()), object)).tolist(), strict=True))
    classes = Classes.of([domain.y for domain in domains], [domain.class_names for domain in domains])
    return dict(zip(labels, as_known_labels(np.array(list(labels.values()), object), classes), strict=True))

"""Columns that would give the answer away: a model's outputs, and labels spread over a column a class."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..._core import folded
from ..table import Table, as_whole
from ..vocabulary import column_label_rank, names_confidence, names_prediction

_MEMBER = re.compile(r"(.+?)(?:\s*[_=:.]+\s*|\s+)(.+)|([A-Za-z]+)(\d+)")


def model_outputs(table: Table, columns: Sequence[int]) -> list[int]:
    """Predictions, and beside them probabilities and the like, which alone could be features."""
    names = {at: table.names[at] for at in columns} if table.names else {}
    if not any(map(names_prediction, names.values())):
        return []
    return [at for at, name in names.items() if names_prediction(name) or names_confidence(name)]


@dataclass(frozen=True, eq=False)
class OneHot:
    prefix: str
    columns: list[int]
    labels: np.ndarray | None
    """None if some row has several."""


def one_hot_labels(table: Table, columns: Sequence[int], wanted: str | None = None) -> OneHot | None:
    """Columns of 0 and 1 such as label_cat and label_dog, whose prefix is ``wanted`` or says "label"."""
    groups: dict[str, dict[int, str]] = defaultdict(dict)
    for at in columns if table.names else ():
        name = table.name(at)
        if wanted is not None and folded(name).startswith(folded(wanted)):
            groups[wanted][at] = name[len(wanted) :].lstrip("_=:. ")
        elif wanted is None and (match := _MEMBER.fullmatch(name)):
            groups[match[1] or match[3]][at] = match[2] or match[4]
    for prefix, classes in groups.items():
        if len(classes) < 2 or (wanted is None and column_label_rank(prefix) not in (0, 1)):
            continue
        marks = table.numbers[:, list(classes)]
        if not np.all((marks == 0) | (marks == 1) | np.isnan(marks)) or any(
            table.words(at).any() for at in classes
        ):
            continue
        counts = (marks == 1).sum(axis=1)
        if counts.max() > 1:
            return OneHot(prefix, list(classes), None)
        names = list(classes.values())
        are_numbers = all(re.fullmatch(r"0|-?[1-9]\d*", name) for name in names)
        labels = np.array(names, float if are_numbers else object)[(marks == 1).argmax(axis=1)]
        labels[counts == 0] = None
        return OneHot(prefix, list(classes), as_whole(labels) if are_numbers else labels)
    return None

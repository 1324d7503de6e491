"""Columns that would give the answer away: a model's outputs, and labels spread over a column a class."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..._core import folded, words
from ..table import Table, as_whole
from ..vocabulary import column_label_rank, names_confidence, names_prediction

_ADDED = {"low", "high", "interval_trusted", "label_next", "trained_on", "unusual", "outlier_score"}
_MEMBER = re.compile(r"(.+?)(?:\s*[_=:.]+\s*|\s+)(.+)|([A-Za-z]+)(\d+)")


def model_outputs(table: Table, columns: Sequence[int]) -> list[int]:
    """Predictions, and beside them probabilities and the like, which alone could be features."""
    names = {at: table.names[at].replace("shiftlens_", "") for at in columns} if table.names else {}
    if not any(map(names_prediction, names.values())):
        return []
    return [at for at, name in names.items() if names_prediction(name) or names_confidence(name)]


def outputs_named_for(table: Table, label: int, columns: Sequence[int]) -> list[int]:
    """Such as predicted_price beside the label price."""
    wanted = set(words(table.name(label)))
    named = [at for at in columns if "pred" in table.name(at).lower()]
    parts = {at: words(table.name(at)) for at in named}
    return [
        at
        for at, own in parts.items()
        if wanted < set(own) and names_prediction(" ".join(word for word in own if word not in wanted))
    ]


def added_by_shiftlens(table: Table) -> list[int]:
    """What Shiftlens writes after its predictions, apart from their probabilities."""
    found, is_after = [], False
    for at, name in enumerate(table.names or ()):
        plain = name.replace("shiftlens_", "")
        if is_after and plain in _ADDED:
            found.append(at)
        elif not (is_after and names_confidence(plain)):
            is_after = plain in ("prediction", "baseline_prediction")
    return found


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


def one_hot_classes(table: Table, columns: list[int]) -> OneHot | None:
    """Columns of 0 and 1 that are named for their classes alone. A row with none or several has no label."""
    marks = table.numbers[:, columns]
    if table.names is None or len(columns) < 2 or not np.isin(marks, (0, 1)).all():
        return None
    is_single = marks.sum(axis=1) == 1
    if is_single.mean() < 0.5 or (marks.sum(axis=1) > 1).mean() > 0.1:
        return None
    names = [None if table.name(at).lower() == "unlabeled" else table.name(at) for at in columns]
    labels = np.array(names, object)[marks.argmax(axis=1)]
    labels[~is_single] = None
    return OneHot("", columns, labels)

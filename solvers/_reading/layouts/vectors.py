"""What the vectors beside a matrix say: labels, domains, and the names of rows, classes and features."""

import numpy as np

from ..._core import ShiftlensError, words
from ..options import NeedsChoice
from ..table import as_whole, cell_text
from ..vocabulary import label_rank, names_domain, names_index, names_rows, tag_key
from .label_shapes import group_alike, is_class_codes, is_class_text, is_whole
from .roles import MOST_DOMAINS

Vectors = dict[str, np.ndarray]

_NAMING = {"name", "names", "num", "count", "counts", "n"}
_OF_FEATURES = {"feature", "features", "vocab", "vocabulary", "columns", "words", "terms", "var", "items"}


def is_class_like(values: np.ndarray) -> bool:
    return is_class_text(values) if values.dtype == object else is_class_codes(values)


def own_labels(matrix: str, shape: tuple[int, ...], vectors: Vectors, owner: str) -> str | None:
    """The vector that is named as this matrix's labels, as Ys is for Xs."""
    named = [name for name in vectors if label_rank(name) is not None and tag_key(name) == tag_key(matrix)]
    fitting = [name for name in named if len(vectors[name]) in shape]
    for name in [] if fitting else named:
        if len(set(vectors[name].tolist())) < len(vectors[name]):  # not a mere list of the classes
            raise ShiftlensError(
                f"In {owner}, {name} has {len(vectors[name])} labels, "
                f"but {matrix} has {' or '.join(map(str, shape))} samples."
            )
    return min(fitting, key=lambda name: (not is_class_like(vectors[name]), label_rank(name)), default=None)


def likely_labels(shape: tuple[int, ...], vectors: Vectors, owner: str) -> str | None:
    """The vector that fits an axis and is named like labels or, failing that, looks like them."""
    fitting = [name for name, values in vectors.items() if len(values) in shape and not names_domain(name)]
    classes = [name for name in fitting if is_class_like(vectors[name])]
    ranks = {
        name: rank
        for name in fitting
        if (rank := label_rank(name)) is not None and (name in classes or _NAMING.isdisjoint(words(name)))
    }
    candidates = [name for name, rank in ranks.items() if rank == min(ranks.values())]
    candidates = candidates or [name for name in classes if not names_index(name) and not _names_split(name)]
    if len(candidates) > 1 and not all(
        _group_alike(vectors[candidates[0]], vectors[name]) for name in candidates
    ):
        answers = {name: name for name in candidates} | {"No labels": False}
        raise NeedsChoice(f"The labels of {owner} could be {' or '.join(candidates)}.", "label", answers)
    return candidates[0] if candidates else None


def _names_split(name: str) -> bool:
    return not {"split", "fold", "mask", "set", "is"}.isdisjoint(words(name))


def _group_alike(one: np.ndarray, other: np.ndarray) -> bool:
    return len(one) == len(other) and group_alike(*(map(cell_text, v.tolist()) for v in (one, other)))


def _lists_of_names(vectors: Vectors, count: int) -> list[str]:
    return [
        name
        for name, values in vectors.items()
        if values.dtype.kind in "OU" and len(values) == count and len(set(values.tolist()) - {None}) == count
    ]


def _is_of_features(name: str) -> bool:
    return not _OF_FEATURES.isdisjoint(words(name))


def row_names(matrix: str, rows: int, vectors: Vectors) -> list[str] | None:
    names = [name for name in _lists_of_names(vectors, rows) if not _is_of_features(name)]
    names += [
        name
        for name, values in vectors.items()
        if len(values) == rows and values.dtype != object and names_rows(name) and is_whole(values)
    ]
    best = min(names, key=lambda name: not tag_key(matrix) <= tag_key(name), default=None)
    return None if best is None else [cell_text(value) for value in vectors[best].tolist()]


def feature_names(shape: tuple[int, int], vectors: Vectors) -> list[str] | None:
    names = [name for name in _lists_of_names(vectors, shape[1]) if label_rank(name) is None]
    plain = [name for name in names if shape[0] != shape[1] and not names_domain(name)]
    names = [name for name in names if _is_of_features(name)] or plain
    return vectors[names[0]].tolist() if names else None


def class_names(labels: np.ndarray, vectors: Vectors) -> dict[int, str] | None:
    """From a list of names such as "classes", for labels that count from 0 or from 1."""
    if labels.dtype == object or not is_whole(labels) or np.isnan(labels).all():
        return None
    low, high = np.nanmin(labels), np.nanmax(labels)
    for name, values in vectors.items():
        if label_rank(name) is not None and name in _lists_of_names({name: values}, len(values)):
            starts = [start for start in (0, 1) if start <= low and high < start + len(values)]
            if len(starts) == 1:
                return dict(enumerate(values.tolist(), starts[0]))
    return None


def names_of_domains(count: int, vectors: Vectors) -> list[str] | None:
    names = [name for name in _lists_of_names(vectors, count) if label_rank(name) is None]
    names = [name for name in names if names_domain(name) or words(name)[-1:] in (["name"], ["names"])]
    names = [name for name in names if not _is_of_features(name)]
    return vectors[names[0]].tolist() if names else None


def domain_vector(rows: int, vectors: Vectors) -> str | None:
    for name, values in vectors.items():
        if (
            names_domain(name)
            and len(values) == rows
            and len(set(values.tolist())) <= min(MOST_DOMAINS, rows / 2)
        ):
            return name
    return None


def named_rows(values: np.ndarray, vectors: Vectors) -> np.ndarray:
    """Each row's domain by name, from its name or number."""
    if values.dtype == object:
        return values
    distinct, codes = np.unique(values, return_inverse=True)
    names = names_of_domains(len(distinct), vectors) or list(map(cell_text, as_whole(distinct).tolist()))
    return np.array(names, object)[codes]


def cut_by_offsets(rows: int, vectors: Vectors, labels: np.ndarray | None) -> tuple[str, np.ndarray] | None:
    """The vector that says where each domain starts or how long it is, and each row's domain number."""
    for name, values in vectors.items():
        if (
            values.dtype == object
            or not 2 <= len(values) <= min(MOST_DOMAINS, rows / 2)
            or not is_whole(values)
        ):
            continue
        for sizes in _possible_sizes(
            values.astype(np.int64), rows, is_named=names_domain(name) or "offsets" in words(name)
        ):
            if len(sizes) > 1 and sizes.min() > 0 and sizes.sum() == rows:
                numbers = np.repeat(np.arange(1, len(sizes) + 1), sizes)
                if labels is None or not _group_alike(numbers, labels):  # else it marks the classes
                    return name, numbers
    return None


def _possible_sizes(values: np.ndarray, rows: int, *, is_named: bool) -> list[np.ndarray]:
    bounds = [np.diff(values)] if values[0] in (0, 1) else []
    if not is_named:
        return bounds
    starts = [np.diff(values - values[0], append=rows)] if values[0] in (0, 1) and values[1] > 2 else []
    return [*bounds, values, np.diff(values, prepend=0), *starts]

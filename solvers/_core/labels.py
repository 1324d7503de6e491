"""Labels of any type, and the integer codes that stand for them inside the solvers."""

import math
import numbers
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from .errors import ShiftlensError
from .names import text_of

UNLABELLED = -1
"""The code, never the label, of a row without a class."""

_SPELLED = re.compile(r"[-+]?(0\d+|\d{16,}|\d+[.,]\d*[1-9]0+)")


def as_labels(values: Any, owner: str) -> np.ndarray:
    """A vector of labels, with the values as given."""
    labels = values.toarray() if sparse.issparse(values) else np.asarray(values)
    if labels.dtype.kind == "U" and not isinstance(values, np.ndarray):
        # NumPy would turn the NaN in ["cat", nan] into a class called "nan".
        boxed = np.asarray(values, dtype=object)
        labels = labels if all(isinstance(value, str) for value in boxed.flat) else boxed
    if labels.ndim > 1 and labels.size != max(labels.shape):
        raise ShiftlensError(f"The labels of {owner} must be one value a row, not the shape {labels.shape}.")
    return labels.reshape(-1)


def _is_missing(value: Any) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA has no truth value
        return True


def is_labelled(labels: np.ndarray) -> np.ndarray:
    if labels.dtype == object:
        values = labels.tolist()
        if not (missing := set(filter(_is_missing, set(values)))):
            return np.ones(len(values), bool)
        return ~np.fromiter(map(missing.__contains__, values), bool, len(values))
    return labels == labels


def is_spelled(text: str) -> bool:
    """Whether a number is written in a way that a float would lose: 007, 1.10, or with very many digits."""
    return bool(_SPELLED.fullmatch(text))


def class_key(value: Any) -> int | float | str:
    """What makes two labels the same class: 1, 1.0 and "1" agree, but "01" and "1.10" stay as written."""
    text = text_of(value) if isinstance(value, bytes) else value
    key = plain_key(value)
    return (
        text.strip()
        if isinstance(text, str) and is_spelled(text.strip()) and text.strip() != str(key)
        else key
    )


def plain_key(value: Any) -> int | float | str:
    """A label's number, however it is written. Otherwise its text, with one spelling of "é"."""
    if isinstance(value, numbers.Integral | np.bool_):
        return int(value)
    if isinstance(value, numbers.Real):
        number = float(str(value))  # by its digits, so that a float32 0.1 is the text "0.1"
        return int(number) if number.is_integer() else number
    text = text_of(value) if isinstance(value, bytes) else str(value)
    text = unicodedata.normalize("NFC", text).strip()
    if "_" in text:  # Python would read "1_1" as eleven
        return text
    try:
        number = int(text) if text.lstrip("+-").isdecimal() else float(text)
    except ValueError:
        return text
    return plain_key(number) if math.isfinite(number) else text


@dataclass(frozen=True, eq=False)
class Classes:
    """The classes of several domains, in sorted order. Code ``k`` stands for ``values[k]``."""

    values: np.ndarray
    names: tuple[str, ...]

    @classmethod
    def of(
        cls, label_sets: Iterable[np.ndarray | None], names: Iterable[Mapping[Any, str] | None] = ()
    ) -> "Classes":
        """Each class keeps the spelling of the first label set that has it."""
        spelling: dict[Any, Any] = {}
        for labels in label_sets:
            if labels is not None:
                for value in dict.fromkeys(labels[is_labelled(labels)].tolist()):
                    spelling.setdefault(class_key(value), value)
        keys = sorted(spelling, key=lambda key: (isinstance(plain_key(key), str), plain_key(key), str(key)))
        values = [spelling[key] for key in keys]
        shown = {class_key(value): name for mapping in names for value, name in (mapping or {}).items()}
        mixed = len({type(value) for value in values}) > 1
        return cls(
            np.array(values, dtype=object if mixed else None),
            tuple(str(shown.get(key, key)) for key in keys),
        )

    def __len__(self) -> int:
        return len(self.values)

    def encode(self, labels: np.ndarray | None, rows: int) -> np.ndarray:
        """The code of each of ``rows`` rows; UNLABELLED where it has no label, or one of no known class."""
        codes = np.full(rows, UNLABELLED)
        if labels is not None:
            by_key = {class_key(value): code for code, value in enumerate(self.values.tolist())}
            known = is_labelled(labels)
            values = labels[known].tolist()
            by_value = {value: by_key.get(class_key(value), UNLABELLED) for value in set(values)}
            codes[known] = [by_value[value] for value in values]
        return codes


def labels_from_codes(codes: np.ndarray) -> np.ndarray:
    """Codes as labels for a Domain, where only NaN means unlabelled."""
    return np.where(codes == UNLABELLED, np.nan, codes)


def one_hot(codes: np.ndarray, classes: Sequence[int] | np.ndarray) -> np.ndarray:
    return (codes[:, None] == np.asarray(classes)).astype(float)

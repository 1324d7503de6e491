"""Fitted maps and models as JSON and plain arrays, so that nothing is pickled."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np

from .errors import ShiftlensError

Kind = TypeVar("Kind", bound=type)

_KINDS: dict[str, type] = {}


class NotStorable(ShiftlensError):
    """Something is held as code, where a file can hold only numbers and text."""


def storable(name: str) -> Callable[[Kind], Kind]:
    """Lets a dataclass be saved under ``name``. Files store that and its fields' names, so they are fixed.

    A field holds an array, a number, text, another storable, or a sequence or text-keyed dict of those.
    A field that is added later needs a default. ``__post_init__`` may raise ValueError for damaged values.
    """

    def register(kind: Kind) -> Kind:
        _KINDS[name] = kind
        return kind

    return register


def packed(value: Any, arrays: dict[str, np.ndarray], path: str = "") -> Any:
    """``value`` for JSON. Its arrays are put in ``arrays``, each named by the ``path`` that leads to it."""

    def each(items: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
        return {key: packed(item, arrays, f"{path}.{key}".lstrip(".")) for key, item in items}

    if isinstance(value, np.ndarray) and value.dtype != object:
        arrays[path] = value
        return {"array": path}
    if value is None or isinstance(value, str | int | float | np.generic):
        return value.item() if isinstance(value, np.generic) else value
    if isinstance(value, list | tuple | np.ndarray):
        return list(each(enumerate(value)).values())
    if isinstance(value, Mapping):
        return {"entries": each(value.items())}
    for name, kind in _KINDS.items():
        if type(value) is kind:
            return {"kind": name, "fields": each((f.name, getattr(value, f.name)) for f in fields(value))}
    raise NotStorable(f"Its {path.partition('.')[0]} is program code, and a model holds only plain arrays.")


def unpacked(stored: Any, arrays: Mapping[str, np.ndarray], *, finite: bool = True) -> Any:
    """The inverse of ``packed``, with tuples for sequences. Only registered kinds are ever built."""
    if isinstance(stored, list):
        return tuple(unpacked(item, arrays, finite=finite) for item in stored)
    if not isinstance(stored, dict):
        return stored
    if "array" in stored:
        array = arrays[stored["array"]]
        if finite and array.dtype.kind == "f" and not np.isfinite(array).all():
            raise ValueError(f"{stored['array']} is not finite")
        return array if array.ndim else array.item()
    kind, entries = (
        (_KINDS[stored["kind"]], stored["fields"]) if "kind" in stored else (dict, stored["entries"])
    )
    return kind(**{key: unpacked(item, arrays, finite=finite) for key, item in entries.items()})


def check_sizes(*groups: Sequence[int]) -> None:
    """The sizes within each group must agree, or NumPy might broadcast a damaged array without a word."""
    if any(len(set(sizes)) > 1 for sizes in groups):
        raise ValueError("its arrays do not fit together")

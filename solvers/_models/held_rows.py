"""The rows of data that a model holds: neighbours, support vectors, and rows whose labels it remembers."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

from .combined import Corrected, Remembering
from .models import Kernel


def without_idle_rows(part: Any) -> Any:
    """A model that predicts alike, without the rows of weight 0."""
    if isinstance(part, Kernel) and 0 < (used := part.weights.any(1)).sum() < len(part.rows):
        return replace(part, rows=part.rows[used], weights=part.weights[used])
    if isinstance(part, Kernel) and not part.weights.any():
        return replace(part, rows=np.zeros_like(part.rows[:1]), weights=part.weights[:1])
    if isinstance(part, list | tuple):
        return [without_idle_rows(own) for own in part]
    inner = {name: without_idle_rows(own) for name, own in _parts(part).items() if any(_holders(own))}
    return replace(part, **inner) if inner else part


def rows_held(part: Any) -> list[int]:
    """How many rows each part of a model holds. The same row may be in several."""
    used = (own for own in _holders(part) if not isinstance(own, Kernel) or own.weights.any())
    return [len(own.places if isinstance(own, Corrected) else own.rows) for own in used]


def _parts(part: Any) -> dict[str, Any]:
    return {field.name: getattr(part, field.name) for field in fields(part)} if is_dataclass(part) else {}


def _holders(part: Any, *, is_remembered: bool = False) -> Iterator[Any]:
    parts = _parts(part)
    # A correction's places are the rows that are remembered around it.
    if isinstance(parts.get("rows"), np.ndarray) or (isinstance(part, Corrected) and not is_remembered):
        yield part
    for own in part if isinstance(part, list | tuple) else parts.values():
        yield from _holders(own, is_remembered=is_remembered or isinstance(part, Remembering))

"""What Recommend arrives at, as plain values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .._core import storable

SO_FAR = "It is the best of what had run when the search was stopped."


@storable("decision")
@dataclass(frozen=True, eq=False)
class Decision:
    """Its dicts go by member. It depends on no target label."""

    method: str
    """The id of the method that carries it out."""
    parameters: Mapping[str, Any]
    reason: str
    weights: Mapping[str, float] = field(default_factory=dict)
    """Of every member that suits this kind of data, those of weight 0 included."""
    objections: Mapping[str, str] = field(default_factory=dict)
    held_out: Mapping[str, float] = field(default_factory=dict)
    """The RMSE on held-out source rows."""
    half_width: float | None = None
    """Of a prediction interval that holds on the sources."""
    notes: Sequence[str] = ()
    complete: bool = True
    """False for the best so far of a search that was stopped."""

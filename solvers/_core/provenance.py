"""Where a domain's rows came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from .header import Header
from .indicators import Indicator
from .media import Encoding, Media

_BY_ROW = ("numbers", "file_rows", "gaps", "label_cells", "media", "times")
_BY_COLUMN_AND_ROW = ("categorical", "outputs")


@dataclass(frozen=True, eq=False)
class Times:
    """When each row was measured, as its table has it. ``read_times`` makes moments of it."""

    columns: Mapping[str, np.ndarray]
    """One column, a date and a time of day, or a year, a month and so on. Numbers, or text with None."""
    day_first: bool | None = None
    """What the user has said of dates such as 01/02/2031."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __getitem__(self, rows: np.ndarray) -> "Times":
        return replace(self, columns=_of_rows(self.columns, rows))


def _of_rows(columns: Mapping[str, np.ndarray], rows: np.ndarray) -> dict[str, np.ndarray]:
    return {name: cells[rows] for name, cells in columns.items()}


@dataclass(frozen=True, eq=False)
class Provenance:
    """What reading knew of a domain beyond its features and labels. A domain made in code has none of it."""

    numbers: np.ndarray | None = None
    """See ``row_numbers``."""
    file_rows: np.ndarray | None = None
    """Each row's index among the data rows of the table that it was read from."""
    gaps: Any = None
    """Sparse, rows x features: True in each cell that reading filled in."""
    categorical: Mapping[str, np.ndarray] = field(default_factory=dict)
    """Text by column; None is blank."""
    label_cells: np.ndarray | None = None
    """The label column as read, which may turn out to be a feature."""
    header: Header | None = None
    indicators: tuple[Indicator, ...] = ()
    """What the last features are, once aligning has encoded categories."""
    media: Media | None = None
    """Each row's picture or prose."""
    encoding: Encoding | None = None
    """How X was made from the media; None if X was read as numbers."""
    times: Times | None = None
    outputs: Mapping[str, np.ndarray] = field(default_factory=dict)
    """By column, the predictions and probabilities of the user's own model: numbers, or text with None."""
    dropped: Mapping[str, np.ndarray] = field(default_factory=dict)
    """By feature, the rows that were left out for their gaps. A part of a domain has none."""
    image_shape: tuple[int, int] | Literal[False] | None = None
    """The height and width of the picture that each row is, where that was stated; False if it is none."""
    drawn: Any = None
    """For a toy, X itself: it was drawn about an origin that is part of its story."""

    def of_rows(self, rows: np.ndarray) -> "Provenance":
        taken = {name: values[rows] for name in _BY_ROW if (values := getattr(self, name)) is not None}
        taken |= {name: _of_rows(getattr(self, name), rows) for name in _BY_COLUMN_AND_ROW}
        return replace(self, **taken, dropped={})

    def fitting(self, shape: tuple[int, int]) -> "Provenance":
        """Without what cannot be true of a matrix of ``shape``, as after a caller has replaced X."""
        rows, width = shape
        stale: dict[str, Any] = {
            name: None
            for name in _BY_ROW
            if (values := getattr(self, name)) is not None
            and (values.shape != shape if name == "gaps" else len(values) != rows)
        }
        if self.encoding is not None and self.encoding.width != width:
            stale["encoding"] = None
        for name in _BY_COLUMN_AND_ROW:
            if any(len(column) != rows for column in getattr(self, name).values()):
                stale[name] = {}
        return replace(self, **stale) if stale else self

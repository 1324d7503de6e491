"""The picture or the prose behind each row, and the record of how it became features."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Literal

import numpy as np

from .pictures import small_picture
from .storage import check_sizes, storable

MediaKind = Literal["image", "text"]


@dataclass(frozen=True, eq=False)
class Media:
    kind: MediaKind
    items: np.ndarray
    """For each row its prose, or the path of its picture; "" where a row has none."""

    @classmethod
    def of(cls, kind: MediaKind, items: Iterable[object]) -> "Media":
        return cls(kind, np.array([str(item) for item in items], object))

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, rows: np.ndarray) -> "Media":
        return replace(self, items=self.items[rows])

    def key(self, row: int) -> object:
        """Equal for rows that show the same."""
        return self.items[row]

    def text(self, row: int) -> str:
        """The row's prose, or the name of its picture's file."""
        return self.items[row] if self.kind == "text" else PurePath(self.items[row]).name

    def thumbnail(self, row: int, size: int) -> np.ndarray | None:
        """Read-only RGB bytes, height x width x 3, whose longer side is ``size``. Safe in any thread.

        None for prose, and for a picture that is absent or damaged.
        """
        return small_picture(self.items[row], size) if self.kind == "image" and self.items[row] else None


@storable("encoding")
@dataclass(frozen=True, eq=False)
class Encoding:
    """How a domain's features were made from its media. Models keep it, to treat new rows alike."""

    encoder: str
    """The value of the option ``encoder`` that gives this encoder again."""
    title: str
    fingerprint: str
    """Equal for two encoders that give the same vectors, wherever their files lie."""
    kind: MediaKind
    width: int
    column: str = ""
    """The column that held the prose or the paths."""
    words: np.ndarray | None = None
    """What an encoder fitted on the data counts: a vocabulary, or the centres of a codebook."""
    weights: np.ndarray | None = None
    """Of each word."""
    is_default: bool = False
    """Nobody chose the encoder, so it gives way to one that suits all the domains of a run."""

    def __post_init__(self) -> None:
        check_sizes([self.width, *(len(part) for part in (self.words, self.weights) if part is not None)])

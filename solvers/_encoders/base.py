"""What an encoder is. A new one is a subclass in a file of its own, and a line in ``registry``."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from .._core import Encoding, MediaKind, Progress

Describe = Callable[[str], np.ndarray]
"""From one row's prose, or the path of its picture, to an array. Several threads call it at once."""


@dataclass(frozen=True)
class Offer:
    """An encoder as a user who has to choose one sees it."""

    option: str
    title: str
    summary: str
    download_bytes: int


class Encoder(ABC):
    id: ClassVar[str]
    kind: ClassVar[MediaKind]
    title: str
    summary: ClassVar[str]
    needs_location: ClassVar[bool] = False
    recipe: int = 1
    """Raise this when a change to the code changes the descriptions. A saved model asks for its own."""

    def __init__(self, location: Path | None = None) -> None:
        """``location`` is the user's own copy of the model."""
        self.location = location

    def with_recipe(self, recipe: int) -> "Encoder":
        earlier = type(self)(self.location)
        earlier.recipe = recipe
        return earlier

    @classmethod
    def lies_at(cls, path: Path) -> bool:
        """Whether ``path`` is a model for this encoder."""
        return False

    @property
    def option(self) -> str:
        """The value of the option ``encoder`` that gives this encoder."""
        return self.id if self.location is None else str(self.location)

    def files_digest(self) -> str:
        """Of whatever files the descriptions depend on."""
        return ""

    @cached_property
    def fingerprint(self) -> str:
        """The key of the cache."""
        return f"{self.id}-{self.recipe}-{hashlib.sha256(self.files_digest().encode()).hexdigest()[:16]}"

    def download_bytes(self) -> int:
        """What ``start`` has yet to fetch."""
        return 0

    def offer(self) -> Offer:
        return Offer(self.option, self.title, self.summary, self.download_bytes())

    def notes(self) -> list[str]:
        """What was assumed."""
        return []

    @abstractmethod
    def start(self, progress: Progress) -> Describe:
        """Load the model. This is not called if the cache has every row."""


class CountingEncoder(Encoder):
    """Its features count words, visual or written, which are chosen from all domains of a run together."""

    @abstractmethod
    def fit(
        self, described: Sequence[np.ndarray], progress: Progress
    ) -> tuple[np.ndarray, np.ndarray | None]:
        """The words and their weights, from the description of every row."""

    @abstractmethod
    def count(self, described: Sequence[np.ndarray], encoding: Encoding, progress: Progress) -> Any:
        """A row of features for each description."""

    def feature_names(self, encoding: Encoding) -> Sequence[str] | None:
        return None

"""Features and labels on their way to becoming domains."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..._core import Media, Sureness, Times
from ..report import Layout
from ..role import Role
from ..table import Table


@dataclass(eq=False)
class Annotations:
    """What is known about each row, apart from its features."""

    labels: np.ndarray | None = None
    label_source: str = ""
    class_names: dict[Any, str] | None = None
    spelled: dict[Any, str] | None = None
    """See Header."""
    row_names: list[str] | None = None
    domains: np.ndarray | None = None
    """The name of each row's domain."""
    domain_source: str = ""


@dataclass(eq=False)
class Matrix:
    """A table, with whatever its file says about it elsewhere."""

    table: Table
    name: str = ""
    """What sets it apart from the other matrices of its file."""
    layout: Layout = field(default_factory=lambda: Layout(""))
    annotations: Annotations = field(default_factory=Annotations)
    is_pure: bool = False
    """Every column is known to be a feature."""


@dataclass(eq=False)
class Part:
    """The feature ``columns`` of a matrix, and the rest of it as annotations."""

    matrix: Matrix
    columns: list[int]
    annotations: Annotations
    roles: dict[int, Role]
    id_column: str = ""
    sureness: Sureness = Sureness.GUESSED
    notes: list[str] = field(default_factory=list)
    times: Times | None = None
    media: Media | None = None
    """With no ``columns``, the features are to be made from this."""
    media_column: str = ""

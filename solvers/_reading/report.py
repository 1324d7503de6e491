"""What reading a file gives: its domains, and an account of how they were found."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from .._core import Domain, listed
from .role import Role

_MOST_SKIPPED_NOTES = 6


@dataclass(frozen=True)
class Layout:
    """Where one domain's parts were found. Empty text means "none"."""

    format: str
    variable: str = ""
    """The variable or sheet that holds the features."""
    orientation: Literal["rows", "columns"] = "rows"
    labels: str = ""
    split: str = ""
    """What set this domain apart from the others in its file."""
    dropped: tuple[tuple[str, Role], ...] = ()
    """Each column that is no feature, and why."""
    categories: tuple[str, ...] = ()
    """The text columns that are kept beside the numbers."""


@dataclass
class Contents:
    """What the options can choose from. It fills as reading goes on, so a failed reading has some too."""

    is_text: bool = False
    first_lines: list[str] = field(default_factory=list)
    """The start of a text file as written."""
    sheets: list[str] = field(default_factory=list)
    matrices: list[str] = field(default_factory=list)
    vectors: list[str] = field(default_factory=list)
    described: list[str] = field(default_factory=list)
    """The columns of a label file."""
    columns: list[str] = field(default_factory=list)
    worded: list[int] = field(default_factory=list)
    """The positions of the ``columns`` that hold text."""
    first_rows: list[list[str]] = field(default_factory=list)
    """Cells under the leftmost and rightmost ``columns``, whose positions are in ``shown``."""
    shown: list[int] = field(default_factory=list)
    first_labels: list[str] = field(default_factory=list)
    """The labels of ``first_rows``, where they are in none of the columns."""
    classes: list[str] = field(default_factory=list)
    """The labels as they are written, if they are few."""
    roles: dict[int, Role] = field(default_factory=dict)
    """By position, for columns that are no features."""
    decided: dict[str, Any] = field(default_factory=dict)
    """By option, what the rules chose."""

    @property
    def filled_columns(self) -> list[str]:
        return [name for at, name in enumerate(self.columns) if self.roles.get(at) != Role.EMPTY]


@dataclass(frozen=True, eq=False)
class Reading:
    domains: list[Domain]
    layouts: list[Layout]
    """One for each domain."""
    notes: list[str]
    files: list[Path]
    """Every file whose bytes were used."""
    skipped: list[tuple[Path, str]]
    """The files of a folder that gave no domain, each with the reason."""
    contents: Contents
    failures: tuple[str, ...] = ()
    """The reasons of those skipped files that do hold features."""

    def paths(self) -> list[Path]:
        """All that no output may replace: the files that were read or looked at, and the rows' pictures."""
        media = (domain.provenance.media for domain in self.domains)
        pictures = {
            item for own in media if own is not None and own.kind == "image" for item in own.items if item
        }
        return [*self.files, *(path for path, _ in self.skipped), *map(Path, pictures)]

    @property
    def all_notes(self) -> list[str]:
        """The notes, and one for each file that was skipped, as far as a reader will follow."""
        skipped = [f"Skipped {path.name}: {reason}" for path, reason in self.skipped]
        if len(skipped) > _MOST_SKIPPED_NOTES:
            rest = [path.name for path, _ in self.skipped[_MOST_SKIPPED_NOTES:]]
            skipped[_MOST_SKIPPED_NOTES:] = [f"Also skipped: {listed(rest, 12)}."]
        return list(dict.fromkeys([*self.notes, *skipped]))

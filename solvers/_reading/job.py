"""The reading of one file: what was asked for, and what has come to light so far."""

from dataclasses import dataclass, field
from pathlib import Path

from .._core import Progress, ShiftlensError, Update
from .options import ReadOptions
from .report import Contents


class NoFeatures(ShiftlensError):
    """The file or sheet is sound, but holds something else. The message says what."""


class IsArchive(NoFeatures):
    """The file is to be unpacked and read as a folder."""


@dataclass
class Job:
    path: Path
    options: ReadOptions
    progress: Progress
    format: str = ""
    is_either_way_round: bool = False
    """Whether the format's users store samples as columns about as often as they do as rows."""
    is_quoted: bool = True
    """False for text in which a quotation mark is known to be a character like any other."""
    is_file: bool = True
    """False for a data frame or a partitioned table, whose ``path`` only names it."""
    title: str = ""
    """What its domain is called, where the file's own name says nothing."""
    contents: Contents = field(default_factory=Contents)
    notes: list[str] = field(default_factory=list)
    other_files: list[Path] = field(default_factory=list)
    interruption: Exception | None = None
    """What the progress callable raised to cancel."""
    _position: tuple[int, ...] = ()

    @property
    def name(self) -> str:
        return self.path.name

    def tick(self, *done_and_total: int) -> None:
        """Report, which is also when reading can be cancelled. With no figures, the last ones stand."""
        self._position = done_and_total or self._position
        try:
            self.progress(Update(f"Reading {self.name}", *self._position))
        except Exception as error:
            self.interruption = error
            raise

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

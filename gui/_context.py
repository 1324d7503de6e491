"""What the window tells its tabs."""

from dataclasses import dataclass

from ..solvers._core import Domain
from ..solvers._pipeline import Experiment, Settings


@dataclass(frozen=True, eq=False)
class Context:
    """A Domain stays the same object for as long as its data does not change."""

    domains: tuple[Domain, ...]
    """All that are loaded, whatever their role."""
    sources: tuple[Domain, ...]
    target: Domain | None
    settings: Settings
    experiment: Experiment | None
    """With the rows that the user excluded. None until there is a source and a target."""

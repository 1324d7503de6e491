"""How the user chose to look at a result."""

from collections.abc import Sequence
from dataclasses import dataclass

from .._methods import AUTO

PROJECTIONS = {
    "class-map": "Class map",
    "predicted": "Predicted against true",
    "residuals": "Residuals",
    "shift": "Shift",
    "space": "Subspaces and flow",
    "pca": "Main directions (PCA)",
    "classes": "Class directions",
    "tsne": "Neighbourhoods (t-SNE)",
}
COLOURINGS = {
    "domain": "Domain",
    "class": "True class",
    "value": "True value",
    "prediction": "Prediction",
    "error": "Right or wrong",
    "residual": "Residual",
    "outlier": "Outlier score",
    "unusual": "Unlike the other side",
    "feature": "Feature",
}


@dataclass(frozen=True)
class ViewSettings:
    """A projection or colouring that is "auto", or does not apply to a result, gives way to one that suits
    it."""

    projection: str = AUTO
    colouring: str = AUTO
    regions: bool = True
    rod_dimension: int | str = AUTO
    feature: str = ""
    """The column that the colouring "feature" shows."""
    trails: bool = False
    contours: bool = False
    speed: float = 1.0
    """Of the playback."""
    grid: bool = False
    """Whether several methods take the place of the After plot."""
    grid_methods: Sequence[str] = ()
    """Their ids. None stands for the usual ones."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "grid_methods", tuple(map(str, self.grid_methods)))  # a file holds a list

    def check(self) -> None:
        if self.projection not in (AUTO, *PROJECTIONS) or self.colouring not in (AUTO, *COLOURINGS):
            raise ValueError("its view is unknown")
        if self.rod_dimension != AUTO and type(self.rod_dimension) is not int:
            raise ValueError("its d for ROD is no whole number")
        if not (isinstance(self.feature, str) and 0.1 <= self.speed <= 10):
            raise ValueError("its view is unknown")

"""How the user chose to look at a result."""

from dataclasses import dataclass

COLOURINGS = {
    "domain": "Domain",
    "class": "Class",
    "prediction": "Prediction",
    "error": "Error",
    "outlier": "Outlier score",
}


@dataclass(frozen=True)
class ViewSettings:
    projection: str = "pca"
    colouring: str = "domain"
    regions: bool = True
    rod_dimension: int | str = "auto"

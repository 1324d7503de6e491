"""A fitted model as plain arrays, to classify more rows of the target later."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from .._classifiers import MODELS, Model
from .._core import (
    Classes,
    Domain,
    Progress,
    ShiftlensError,
    check_widths,
    floats,
    replacing,
    row_numbers,
    write_table,
)
from .._numerics import Affine
from .._pipeline import Result, Scaling, align

MODEL_KINDS = {".npz": "Shiftlens model"}
_FORMAT, _VERSION = "shiftlens-model", 1
_PARTS = ("scaling", "reduction", "adaptation", "classifier")


@dataclass(frozen=True, eq=False)
class FittedModel:
    """The target's preprocessing, PCA and map, then the classifier."""

    scaling: Scaling
    reduction: Affine
    adaptation: Affine
    classifier: Model
    labels: Sequence[Any]
    """By class code."""
    width: int
    feature_names: Sequence[str] | None

    @classmethod
    def of(cls, result: Result) -> "FittedModel":
        if result.after is None:
            raise ShiftlensError("There is no model to save, as the sources have no labels.")
        prepared, reduction = result.prepared, result.prepared.reduction.matrix
        return cls(
            prepared.target_scaling,
            prepared.reduction,
            result.method._maps.target_map,
            result.after.model,
            prepared.classes.values.tolist(),
            prepared.problem.target.shape[1] if reduction is None else len(reduction),
            prepared.feature_names,
        )

    def columns(self) -> Domain:
        """A stand-in for the data that the model was fitted on, to match a new file's columns against."""
        return Domain("the model", np.zeros((1, self.width)), feature_names=self.feature_names)

    def predict(self, domain: Domain, progress: Progress) -> np.ndarray:
        """The label of each row. Named columns may come in any order."""
        own = self.columns()
        (aligned, domain), _ = align([own, domain])
        if aligned.X.shape[1] < self.width:
            absent = [name for name in own.feature_names or () if name not in (aligned.feature_names or ())]
            raise ShiftlensError(
                f"{domain.name} lacks columns that the model needs: {', '.join(absent[:8])}."
            )
        check_widths([own, domain])
        rows = self.adaptation(self.reduction(self.scaling(floats(domain), progress)))
        return np.array(self.labels, object)[self.classifier.predict(rows, progress)]

    def save(self, path: Path) -> None:
        kind = next(name for name, model in MODELS.items() if type(self.classifier) is model)
        names = self.feature_names and list(self.feature_names)
        header = {"format": _FORMAT, "version": _VERSION, "classifier": kind, "labels": self.labels}
        arrays = {"header": json.dumps({**header, "width": self.width, "feature_names": names}, default=str)}
        for part in _PARTS:
            values = {
                field.name: getattr(getattr(self, part), field.name) for field in fields(getattr(self, part))
            }
            arrays |= {f"{part}.{name}": value for name, value in values.items() if value is not None}
        with replacing(path) as scratch, scratch.open("wb") as stream:
            np.savez(stream, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> "FittedModel":
        try:
            with path.open("rb") as stream, np.load(stream, allow_pickle=False) as stored:
                header = json.loads(stored["header"].item())
                if header["format"] != _FORMAT or header["version"] > _VERSION:
                    raise ShiftlensError(f"{path.name} is a model that needs a newer Shiftlens.")
                parts: dict[str, dict[str, Any]] = {part: {} for part in _PARTS}
                for key in set(stored.files) - {"header"}:
                    part, _, name = key.partition(".")
                    parts[part][name] = value if (value := stored[key]).ndim else value.item()
            return cls(
                Scaling(**parts["scaling"]),
                Affine(**parts["reduction"]),
                Affine(**parts["adaptation"]),
                MODELS[header["classifier"]](**parts["classifier"]),
                header["labels"],
                header["width"],
                header["feature_names"],
            )
        except ShiftlensError:
            raise
        except (ValueError, TypeError, LookupError, EOFError, zipfile.BadZipFile) as error:
            raise ShiftlensError(f"{path.name} is not a Shiftlens model, or is damaged.") from error


def accuracy_of(predictions: np.ndarray, domain: Domain) -> float | None:
    """Over the rows that have a label."""
    classes = Classes.of([predictions, domain.y])
    predicted, truth = (classes.encode(labels, len(predictions)) for labels in (predictions, domain.y))
    return float(np.mean((predicted == truth)[truth >= 0])) if (truth >= 0).any() else None


def export_predictions(domains: Sequence[Domain], predictions: Sequence[np.ndarray], path: Path) -> None:
    sizes = [len(labels) for labels in predictions]
    columns = {
        "domain": np.repeat([domain.name for domain in domains], sizes),
        "row": np.concatenate([row_numbers(domain) for domain in domains]),
    }
    if any(domain.row_names is not None for domain in domains):
        names = (domain.row_names or [""] * size for domain, size in zip(domains, sizes, strict=True))
        columns["name"] = np.concatenate([np.array(part, str) for part in names])
    write_table({**columns, "prediction": np.concatenate(predictions)}, path)

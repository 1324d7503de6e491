"""What the points' colours stand for."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from .._core import UNLABELLED
from .samples import NumberSamples, Samples, Side, column_values

_MOST_CATEGORIES = 24


@dataclass(frozen=True, eq=False)
class Colouring:
    values: np.ndarray
    """Indices into ``names`` (-1 for none), or floats within ``range``."""
    names: tuple[str, ...] = ()
    label: str = ""
    range: tuple[float, float] = (0.0, 1.0)
    signed: bool = False


def colours(samples: Samples, side: Side, colouring: str, feature: str = "") -> Colouring:
    predicted = samples.predicted[side]
    if isinstance(samples, NumberSamples) and colouring in ("value", "prediction", "residual"):
        return _by_numbers(samples, side, colouring)
    match colouring:
        case "class":
            return Colouring(samples.truth, samples.class_names)
        case "prediction":
            return Colouring(predicted, samples.class_names)
        case "error":
            scored = samples.tested & (predicted != UNLABELLED)
            return Colouring(np.where(scored, predicted != samples.truth, UNLABELLED), ("right", "wrong"))
        case "outlier":
            top = float(np.nanmax(samples.outlier_score, initial=0)) or 1.0
            return Colouring(samples.outlier_score, label="outlier score", range=(0.0, top))
        case "unusual" if samples.unusual is not None:
            return _by_values(samples.unusual, "unlike the other side (1 is usual)")
        case "feature" if (values := column_values(samples, feature)) is not None:
            return _by_values(values, feature)
    return Colouring(samples.domain)


def _by_numbers(samples: NumberSamples, side: Side, colouring: str) -> Colouring:
    """Before and after share a scale, and predictions have that of the true values."""
    if colouring == "residual":
        sizes = np.abs(np.concatenate([samples.residuals(each) for each in samples.predicted]))
        reach = float(np.percentile(sizes[samples.known(sizes)], 95)) if samples.known(sizes).any() else 0
        reach = reach or 1.0
        return Colouring(
            samples.residuals(side), label="predicted − true", range=(-reach, reach), signed=True
        )
    name, known = samples.class_names[0], samples.truth[samples.known(samples.truth)]
    scale = _by_values(known if len(known) else np.zeros(1), name)
    if colouring == "value":
        return replace(scale, values=samples.truth)
    return replace(scale, values=samples.predicted[side], label=f"predicted {name}")


def _by_values(values: np.ndarray, name: str) -> Colouring:
    if values.dtype != object:
        low, high = np.percentile(values, [1, 99]).tolist()
        low, high = (low, high) if high > low else (float(values.min()), float(values.max()))
        return Colouring(values, label=name, range=(low, high if high > low else low + 1))
    counts = Counter(value for value in values.tolist() if value is not None)
    common = sorted(text for text, _ in counts.most_common(_MOST_CATEGORIES))
    codes = {text: code for code, text in enumerate(common)}
    return Colouring(
        np.array([codes.get(value, -1) for value in values.tolist()]),
        tuple(f"{name}: {text}" for text in common),
    )

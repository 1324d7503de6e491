"""Every exported column. All files, the JSON and the window's table are made from this list."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from .._core import Domain, Progress, number_text, row_numbers, silent
from .._pipeline import Result
from .._review import Finding, to_label, unusual
from .._tasks import Predictions
from .._views import Scene

T = TypeVar("T")
PROBABILITY = "probability_"


@dataclass(frozen=True, eq=False)
class Part:
    """Some rows of one domain, and what is known of them."""

    domain: Domain
    rows: np.ndarray
    predictions: Predictions | None = None
    result: Result | None = None
    index: int = -1
    """Of the domain, among the result's."""
    scene: Scene | None = None
    progress: Progress | None = silent
    """None leaves out the columns that would first have to be worked out."""

    def found(self, finding: Finding[T]) -> T | None:
        if self.result is None or (self.progress is None and not finding.is_known(self.result)):
            return None
        return finding(self.result, self.progress or silent)


@dataclass(frozen=True)
class Column:
    name: str
    values: Callable[[Part], np.ndarray | Mapping[str, np.ndarray] | None]
    """None where it does not apply. A mapping is a family of columns, named by ``name`` and each key."""
    is_added: bool = False
    """Whether it is added to the user's own table."""
    title: str = ""
    """In the window's table, which shows only those that have one."""
    hint: str = ""
    text: Callable[[Any], str] = str


def _predicted(values: Callable[[Predictions], Any]) -> Callable[[Part], Any]:
    return lambda part: None if part.predictions is None else values(part.predictions)


def _label_text(label: Any) -> str:
    return number_text(label, 5) if isinstance(label, float) else str(label)


def _name(part: Part) -> np.ndarray | None:
    return None if part.domain.row_names is None else np.asarray(part.domain.row_names)[part.rows]


def _label(part: Part) -> np.ndarray | None:
    if part.domain.y is None:
        return None if part.scene is None else np.full(len(part.rows), None)
    return part.domain.y[part.rows]


def _file_row(part: Part) -> np.ndarray | None:
    places = part.domain.provenance.file_rows
    return None if places is None else places[part.rows] + 1


def _baseline(part: Part) -> np.ndarray | None:
    before = part.predictions and part.result and part.result.baseline
    return before.labels if before else None


def _confidence(predictions: Predictions) -> np.ndarray | None:
    return None if predictions.confidence is None else predictions.confidence.round(4)


def _end(at: int, predictions: Predictions) -> np.ndarray | None:
    return None if predictions.intervals is None else predictions.intervals[:, at]


def _trusted(predictions: Predictions) -> np.ndarray | None:
    return (
        None
        if predictions.half_width is None
        else np.full(len(predictions.values), int(predictions.intervals_trusted))
    )


def _residual(predictions: Predictions) -> np.ndarray | None:
    if predictions.task.has_classes:
        return None
    residuals = np.full(len(predictions.values), np.nan)
    if (truth := predictions.truth) is not None:
        residuals[truth.rows] = predictions.values[truth.rows] - truth.labels
    return residuals


def _probabilities(predictions: Predictions) -> dict[str, np.ndarray] | None:
    if predictions.probabilities is None:
        return None
    names = (predictions.classes.names[code] for code in predictions.columns)
    return dict(zip(names, predictions.probabilities.round(4).T, strict=True))


def _label_next(part: Part) -> np.ndarray | None:
    if part.predictions is None or (places := part.found(to_label)) is None:
        return None
    priority = np.full(len(part.rows), None)
    priority[places] = range(1, len(places) + 1)
    return priority


def _trained_on(part: Part) -> np.ndarray | None:
    if part.predictions is None or part.result is None or not part.result.prepared.known.any():
        return None
    return part.result.prepared.known.astype(int)


def _unusual(part: Part) -> np.ndarray | None:
    scores = part.found(unusual)
    return None if scores is None else scores[part.index].round(3)


def _outlier_score(part: Part) -> np.ndarray | None:
    return (
        None
        if part.scene is None
        else part.scene.samples.outlier_score[part.scene.samples.domain == part.index]
    )


def _coordinates(part: Part) -> dict[str, np.ndarray] | None:
    if part.scene is None:
        return None
    own = part.scene.samples.domain == part.index
    return {
        f"{stage}_{axis}": plot.points[own, at]
        for stage, plot in part.scene.view.plots.items()
        for at, axis in enumerate("xy")
    }


COLUMNS = (
    Column("domain", lambda part: np.full(len(part.rows), part.domain.name)),
    Column("row", lambda part: row_numbers(part.domain)[part.rows], title="Row"),
    Column("name", _name, title="Name"),
    Column("label", _label, title="Label", text=_label_text),
    Column("prediction", _predicted(lambda own: own.labels), True, "Prediction", text=_label_text),
    Column("baseline_prediction", _baseline, False, "Before", "The prediction before adapting", _label_text),
    Column("outlier_score", _outlier_score),
    Column("", _coordinates),
    Column(
        "confidence",
        _predicted(_confidence),
        True,
        "Confidence",
        "The probability of the prediction. It is no estimate of accuracy",
        "{:.0%}".format,
    ),
    Column(
        "low",
        _predicted(lambda own: _end(0, own)),
        True,
        "Low",
        "Of the 90% prediction interval",
        _label_text,
    ),
    Column("high", _predicted(lambda own: _end(1, own)), True, "High", "Of the same interval", _label_text),
    Column("interval_trusted", _predicted(_trusted), True),
    Column("residual", _predicted(_residual)),
    Column(
        "label_next", _label_next, True, "Label next", "The rows whose labels would help most", "#{}".format
    ),
    Column("trained_on", _trained_on, True),
    Column(
        "unusual",
        _unusual,
        True,
        "Unusual",
        "Its distance from the nearest source rows. 1 is usual for the target",
        "{:.2f}".format,
    ),
    Column("file_row", _file_row),
    Column(PROBABILITY, _predicted(_probabilities), True),
)

"""A run's rows as a table, in each domain's own order and with its own labels."""

from pathlib import Path

import numpy as np

from .._core import write_table
from .._views import NumberSamples, Scene


def export_rows(scene: Scene, path: Path, *, features: bool, selected: np.ndarray | None = None) -> None:
    """Predictions, outlier scores and 2-D coordinates, or else the adapted ``features``."""
    result, samples = scene.result, scene.samples
    assert result is not None
    prepared = result.prepared
    labels = [
        np.full(len(rows), None) if domain.y is None else domain.y[rows].astype(object)
        for domain, rows in zip(prepared.experiment.domains, prepared.rows, strict=True)
    ]
    columns = {"domain": np.array(samples.domain_names)[samples.domain], "row": samples.number}
    if any(domain.row_names is not None for domain in samples.domains):
        columns["name"] = np.array([samples.name(index) for index in range(len(samples))])
    columns["label"] = np.concatenate(labels)
    header: list[str] = []
    if features:
        columns["features"] = np.concatenate([*result.adapted.sources, result.adapted.target])
        header = [f"feature_{number + 1}" for number in range(columns["features"].shape[1])]
        if result.adapted.target is prepared.problem.target and prepared.reduction.matrix is None:
            header = list(prepared.feature_names or header)
    else:
        task, numbers = prepared.experiment.settings.task_kind, isinstance(samples, NumberSamples)
        for name, predicted in zip(
            ("prediction", "baseline_prediction"), reversed(samples.predicted.values()), strict=True
        ):
            known, columns[name] = (
                samples.known(predicted),
                np.full(len(samples), np.nan if numbers else None),
            )
            columns[name][known] = task.spelled(predicted[known], prepared.classes).astype(object)
        columns["outlier_score"] = samples.outlier_score
        for stage in sorted(scene.view.plots, key=lambda stage: stage == "loaded"):
            columns[f"{stage}_x"], columns[f"{stage}_y"] = scene.view.plots[stage].points.T
        columns["unusual"] = np.round(np.asarray(scene.with_unusual().samples.unusual), 3)
        if isinstance(samples, NumberSamples):
            columns["residual"] = samples.residuals("after")
        else:
            columns["confidence"] = np.full(len(samples), np.nan)
        if not numbers and (after := result.after) is not None:
            chances = np.take_along_axis(after.probabilities, after.scores.argmax(1)[:, None], 1)
            columns["confidence"][samples.in_target] = chances[:, 0].round(4)
    if selected is not None:
        columns = {name: column[selected] for name, column in columns.items()}
    write_table(columns, path, header)

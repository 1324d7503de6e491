"""A result as JSON. Each command prints these keys for the same things."""

from dataclasses import asdict, fields
from typing import Any

import numpy as np

from .._core import Progress, row_numbers
from .._measures import Shift
from .._pipeline import Result
from .._review import (
    Verdict,
    audit_order,
    candidate_facts,
    compared,
    estimated_shares,
    reason,
    shift_report,
    source_report,
    to_label,
)
from .._tasks import ClassScores, Errors, Predictions, gain_of
from .columns import Part
from .frame import table_of, target_part

_SCORES = ("accuracy", "balanced_accuracy", *(score.name for score in fields(Errors)))
_DETAILS = ("majority_accuracy", "recall", "precision", "confusion", "auc", "calibration_error")
_ROW_KEYS = {"row": "rows", "prediction": "predictions", "confidence": "confidences"}


def score_facts(predictions: Predictions | None, prefix: str = "") -> dict[str, float | None]:
    """Those of the other task are null, and all are where nothing is scored."""
    found = predictions.scores.facts() if predictions and predictions.scores else {}
    return {prefix + name: found.get(name) for name in _SCORES}


def prediction_facts(part: Part) -> dict[str, Any]:
    predictions, table = part.predictions, table_of([part], lambda column: column.name in _ROW_KEYS)
    scores = predictions and predictions.scores
    facts = score_facts(predictions) | dict.fromkeys(_DETAILS)
    if isinstance(scores, ClassScores):
        facts |= scores.details()
    facts |= {key: table.get(name) for name, key in _ROW_KEYS.items()}
    if predictions is not None and not predictions.task.has_classes:
        facts |= {"intervals": predictions.intervals, "intervals_trusted": predictions.intervals_trusted}
    return facts


def result_facts(result: Result, said: Verdict) -> dict[str, Any]:
    experiment, prepared, before, after = (
        result.experiment,
        result.prepared,
        result.baseline,
        result.predictions,
    )
    gain = gain_of(before, after) if before and after else None
    return {
        "method": experiment.settings.method,
        "sources": [source.name for source in experiment.sources],
        "target": experiment.target.name,
        "settings": experiment.settings.as_json(),
        "chosen": {
            "preprocess": prepared.recipe,
            **result.fit.chosen,
            **result.fit._carried_out,
        },
        "summary": result.fit.summary,
        "verdict": said.advice
        and {
            "kind": said.advice.kind,
            "rows_to_label": said.advice.rows_to_label,
            "sentence": str(said.advice),
        },
        **score_facts(before, "baseline_"),
        **score_facts(result.rescaled, "rescaled_"),
        **score_facts(result.at_home, "home_"),
        "baseline_model": before and before.title,
        "p_value": gain and gain.p_value,
        "scored_rows": len(prepared.test),
        "target_labels_used": prepared.known.sum(),
        **prediction_facts(Part(experiment.target, prepared.rows[-1], after)),
    }


def review_facts(result: Result, progress: Progress) -> dict[str, Any]:
    """What takes further work, and only ``recommend`` prints."""
    board, shift, predictions = compared(result, progress), shift_report(result, progress), result.pair()[1]
    assert board is not None
    numbers, shares = row_numbers(result.experiment.target), estimated_shares(result, progress)
    facts = {
        "method": board.recommended.settings["method"],
        "settings": board.recommended.settings,
        "reason": reason(result),
        "complete": board.compared,
        "shift": {
            "before": _shift_facts(shift.before),
            "after": _shift_facts(shift.after),
            "features": [asdict(feature) for feature in shift.features],
        },
        "source_ranking": _ranking_facts(result, progress),
        "candidates": [candidate_facts(board, candidate, result) for candidate in board.candidates],
        "rows_to_label": numbers[result.prepared.rows[-1][to_label(result, progress)]],
        "rows_to_audit": numbers[audit_order(result)],
        **table_of([target_part(result, progress)], lambda column: column.name == "unusual"),
    }
    if shares is None or predictions.probabilities is None:
        return facts
    classes = predictions.classes.values[predictions.columns]
    return facts | {
        "classes": classes,
        "probabilities": np.round(predictions.probabilities, 4),
        "shares": asdict(shares),
    }


def _shift_facts(shift: Shift | None) -> dict[str, Any] | None:
    return shift and {"size": shift.size, "auc": shift.auc, "mmd": shift.mmd, "p_value": shift.p_value}


def _ranking_facts(result: Result, progress: Progress) -> dict[str, Any] | None:
    if (report := source_report(result, progress)) is None:
        return None
    measures = zip(report.names, report.rods, report.distances, report.shifts, strict=True)
    return {
        "sources": [
            {"name": name, "rod": rod, "distance": distance, "shift": _shift_facts(shift)}
            for name, rod, distance, shift in measures
        ],
        "verdict": report.verdict(),
        "pooling": report.pooling,
        "suggested_source": report.names[report.suggested],
    }

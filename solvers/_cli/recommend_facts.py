"""What shiftlens-cli recommend prints with --json."""

from dataclasses import asdict
from typing import Any

import numpy as np

from .._measures import Shift
from .._recommend import Answer, Audit, NumberAnswer, NumberAudit, audit_order, warnings_of
from .task import error_facts


def _shift_facts(shift: Shift | None) -> dict[str, Any] | None:
    return shift and {"size": shift.size, "auc": shift.auc, "mmd": shift.mmd, "p_value": shift.p_value}


def answer_facts(answer: Answer, checks: Audit | NumberAudit | None) -> dict[str, Any]:
    candidates = [answer.candidate_facts(candidate) for candidate in answer.candidates]
    report, ranking = answer.source_report, None
    if report is not None:
        measures = [
            {
                "name": name,
                "rod": report.rods[index],
                "distance": report.distances[index],
                "shift": _shift_facts(report.shifts[index]),
            }
            for index, name in enumerate(report.names)
        ]
        ranking = {
            "sources": measures,
            "verdict": report.verdict(),
            "pooling": report.pooling,
            "suggested_source": report.names[report.suggested],
        }
    return {
        "method": candidates[0]["settings"]["method"],
        "settings": candidates[0]["settings"],
        "sources": candidates[0]["sources"],
        "target": answer.target_name,
        "reason": answer.reason,
        "complete": answer.complete,
        **(_number_facts(answer) if isinstance(answer, NumberAnswer) else _class_facts(answer, candidates)),
        "scored_rows": answer.scored.sum(),
        "target_labels_used": answer.known.sum(),
        "shift": {
            "before": _shift_facts(answer.before),
            "after": _shift_facts(answer.after),
            "features": [asdict(feature) for feature in answer.features],
        },
        "source_ranking": ranking,
        "candidates": candidates,
        "warnings": warnings_of(answer),
        "notes": answer.notes,
        "rows_to_label": answer.numbers[answer.to_label],
        "rows_to_audit": answer.numbers[np.searchsorted(answer.rows, audit_order(answer))],
        "audit": checks and asdict(checks),
        "rows": answer.numbers,
        "predictions": answer.predictions,
        "unusual": answer.unusual[-1].scores.round(3) if answer.unusual else None,
    }


def _class_facts(answer: Answer, candidates: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "accuracy": candidates[0]["accuracy"],
        "baseline_accuracy": answer.baseline_accuracy(),
        "balanced_accuracy": candidates[0]["balanced_accuracy"],
        "majority_accuracy": answer.majority_accuracy(),
        "recall": {answer.class_names[code]: value for code, value in answer.recalls(answer.shown).items()},
        "confidences": answer.confidence.round(4),
        "classes": answer.classes.values[answer.columns],
        "probabilities": answer.probabilities.round(4),
        "shares": answer.shares and asdict(answer.shares),
    }


def _number_facts(answer: NumberAnswer) -> dict[str, Any]:
    return {
        "accuracy": None,
        "baseline_accuracy": None,
        **error_facts(answer.baseline_errors(), answer.errors(answer.shown)),
        "intervals": answer.intervals,
        "intervals_trusted": answer.target_reach is not None,
    }

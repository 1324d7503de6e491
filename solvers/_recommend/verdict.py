"""How good an answer is, in a figure and a sentence. Only labels can say, so confidence never appears."""

from dataclasses import dataclass
from typing import Literal

from .._core import counted, error_change, number_text
from .answer import Answer
from .auditing import Audit
from .number_answer import NumberAnswer
from .number_audit import NumberAudit
from .text import label_use


@dataclass(frozen=True)
class AccuracyVerdict:
    figure: str
    sentence: str
    change: str = ""
    """Against no adaptation."""
    tone: Literal["gain", "loss", "even"] = "even"


def accuracy_verdict(answer: Answer, checks: Audit | NumberAudit) -> AccuracyVerdict:
    """By the target's own labels if they cover at least as many rows as the audit."""
    if isinstance(checks, NumberAudit):
        assert isinstance(answer, NumberAnswer)
        return _of_numbers(answer, checks)
    accuracy, baseline = answer.accuracy(answer.shown), answer.baseline_accuracy()
    if accuracy is not None and baseline is not None and answer.scored.sum() >= checks.rows:
        points = round(100 * (accuracy - baseline), 1)
        tone = "gain" if points >= 0.5 else "loss" if points <= -0.5 else "even"
        return AccuracyVerdict(f"{accuracy:.1%} right", label_use(answer), f"{points:+.1f} points", tone)
    if checks.accuracy is not None:
        return AccuracyVerdict(f"{checks.low:.0%} to {checks.high:.0%} right", str(checks))
    return AccuracyVerdict(f"{counted(len(answer.rows), 'row')} predicted", label_use(answer))


def _of_numbers(answer: NumberAnswer, checks: NumberAudit) -> AccuracyVerdict:
    errors, baseline = answer.errors(answer.shown), answer.baseline_errors()
    if errors is not None and baseline is not None and answer.scored.sum() >= checks.rows:
        return AccuracyVerdict(
            f"RMSE {errors.texts()['RMSE']}", label_use(answer), *error_change(baseline, errors)
        )
    if checks.low is not None and checks.high is not None:
        return AccuracyVerdict(
            f"RMSE {number_text(checks.low, 2)} to {number_text(checks.high, 2)}", str(checks)
        )
    return AccuracyVerdict(f"{counted(len(answer.rows), 'row')} predicted", label_use(answer))

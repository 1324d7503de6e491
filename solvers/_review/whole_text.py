"""A result from first to last, as plain text."""

from collections.abc import Mapping
from typing import Any

from .._core import Progress
from .._pipeline import Result
from .judgement import verdict
from .text import cautions, choice_line, goal_lines, label_use, reason, shift_lines, source_lines


def explanation(result: Result, checked: Mapping[int, Any], progress: Progress) -> str:
    """It opens with what to do."""
    said = verdict(result, checked)
    if result.predictions is None:
        return "\n".join([said.line, *(f"Note: {text}" for text in result.notes)])
    lines = [
        str(said.advice),
        " ".join([f"{said.line}.", *said.sentences]),
        choice_line(result),
        reason(result),
        *goal_lines(result),
        label_use(result),
        *shift_lines(result, progress),
        *source_lines(result, progress),
        *(f"Warning: {text}" for text in cautions(result, progress)),
        *(f"Note: {text}" for text in result.notes),
    ]
    return "\n".join(filter(None, lines))

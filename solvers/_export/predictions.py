"""An answer's predictions as columns of a table."""

from pathlib import Path

import numpy as np

from .._core import Domain, ShiftlensError, write_table
from .._reading import ReadOptions
from .._recommend import Answer, NumberAnswer
from .own_columns import Additions, write_own_table


def added_columns(answer: Answer) -> dict[str, np.ndarray]:
    """What Shiftlens has to say of each row. ``probabilities`` is a matrix, under ``probability_names``."""
    priority = np.full(len(answer.rows), None)
    priority[answer.to_label] = range(1, len(answer.to_label) + 1)
    columns = {"prediction": answer.predictions}
    if not isinstance(answer, NumberAnswer):
        columns["confidence"] = answer.confidence.round(4)
    elif (intervals := answer.intervals) is not None:
        columns["low"], columns["high"] = intervals.T
        columns["interval_trusted"] = np.full(len(intervals), int(answer.target_reach is not None))
    columns["label_next"] = priority
    if answer.known.any():
        columns["trained_on"] = answer.known.astype(int)
    if answer.unusual:
        columns["unusual"] = answer.unusual[-1].scores.round(3)
    return columns | ({"probabilities": answer.probabilities.round(4)} if len(answer.columns) else {})


def probability_names(answer: Answer) -> list[str]:
    return [f"probability_{answer.class_names[code]}" for code in answer.columns]


def export_answer(answer: Answer, target: Domain, path: Path) -> None:
    """A row for each target row, in its order: .csv, .npz or .mat."""
    columns = {"row": answer.numbers}
    if target.row_names is not None:
        columns["name"] = np.asarray(target.row_names)[answer.rows]
    if target.y is not None:
        columns["label"] = target.y[answer.rows]
    columns |= added_columns(answer)
    columns["domain"] = np.full(len(answer.rows), target.name)
    if target.provenance.file_rows is not None:
        columns["file_row"] = target.provenance.file_rows[answer.rows] + 1
    if path.suffix.lower() != ".csv" and len(answer.columns):
        columns["classes"] = answer.classes.values[answer.columns]
    write_table(columns, path, probability_names(answer))


def export_unusual(answer: Answer, path: Path) -> None:
    """Every row of the sources that were used, and of the target."""
    sizes = [len(own.rows) for own in answer.unusual]
    columns = {
        "domain": np.repeat([own.domain for own in answer.unusual], sizes),
        "row": np.concatenate([own.numbers for own in answer.unusual]),
        "unusual": np.concatenate([own.scores for own in answer.unusual]).round(3),
    }
    write_table(columns, path)


def export_own_table(answer: Answer, target: Domain, options: ReadOptions, path: Path) -> None:
    """The table that ``options`` made ``target`` of, with the predictions added."""
    columns = added_columns(answer)
    columns |= dict(zip(probability_names(answer), columns.pop("probabilities", np.empty(0)).T, strict=True))
    write_own_table([Additions(target, answer.rows, columns)], options, path)


def check_report_name(path: Path | None) -> None:
    if path is not None and path.suffix.lower() not in (".html", ".htm"):
        raise ShiftlensError(f"A report's name must end in .html, and {path.name} does not.")

"""A benchmark as rows of CSV, and as a table in Markdown or LaTeX."""

import csv
import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from .._core import Errors, ShiftlensError, replacing, spreadsheet_text
from .summary import ScoreTable, Tally

_BEST = "The best group of a column, within one standard error of the best, is bold."
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # after \\ these would be read as its options
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "→": r"$\rightarrow$",
    "±": r"$\pm$",
}


def trial_rows(tally: Tally) -> list[dict[str, Any]]:
    """A row for each trial, in the table's order. A failed one has no accuracy, and says why."""
    study = tally.study
    tasks = {task: at for at, task in enumerate(tally.tasks)}
    names = {contender.name: at for at, contender in enumerate(tally.contenders)}
    pairs = [(ended.trial, ended.score) for ended in tally.finished]
    pairs.sort(key=lambda pair: (names[pair[0].contender.name], tasks[pair[0].task], pair[0].number))
    return [
        {
            "method": trial.contender.name,
            "source": study.source_name(trial.task),
            "target": study.names[trial.task.target],
            "trial": trial.number,
            "accuracy": score.accuracy(study.protocol.metric),
            "target_per_class": trial.task.target_per_class,
            "overall_accuracy": score.overall,
            "class_mean_accuracy": score.class_mean,
            "chosen": score.chosen,
            "seconds": round(score.seconds, 4),
            "warning": score.warning,
            "error": score.error,
            **(
                {each.name: score.errors.get(each.name) for each in fields(Errors)}
                if study.protocol.predicts_numbers
                else {}
            ),
        }
        for trial, score in pairs
    ]


def summary_rows(tally: Tally) -> list[dict[str, Any]]:
    """A row for each method and task."""
    study, table = tally.study, tally.table()
    first = len(table.column_names) - len(tally.tasks)  # the means come before the tasks
    return [
        {
            "method": contender.name,
            "source": study.source_name(task),
            "target": study.names[task.target],
            "target_per_class": task.target_per_class,
            "trials": cell.count,
            study.protocol.metric if study.protocol.predicts_numbers else "accuracy": cell.mean,
            "standard_error": cell.error,
            "standard_deviation": cell.deviation,
            "best": (row, column) in table.best,
            "paper": cell.paper,
        }
        for row, contender in enumerate(tally.contenders)
        for column, (task, cell) in enumerate(zip(tally.tasks, table.cells[row][first:], strict=True), first)
    ]


def text_grid(table: ScoreTable, escape: Callable[[str], str], best: str) -> list[list[str]]:
    """The header and each row as texts. ``best`` is a format that marks a cell of the best group."""
    grid = [["Method", *map(escape, table.column_names)]]
    for row, (name, cells) in enumerate(zip(table.row_names, table.cells, strict=True)):
        grid.append([escape(name)])
        for column, cell in enumerate(cells):
            text = escape(cell.text(table.spread, table.percent))
            text = best.format(text) if (row, column) in table.best else text
            if 0 < cell.count < table.trials:
                text += f", {cell.count} of {table.trials} trials"
            grid[-1].append(text if cell.paper is None else f"{text} ({100 * cell.paper:.1f})".strip())
    return grid


def markdown(table: ScoreTable) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", " ".join(text.split()))

    header, *rows = text_grid(table, escape, "**{}**")
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---", *["---:"] * (len(header) - 1)], *rows)]
    return "\n".join([f"{escape(table.caption)} {_BEST}", "", *lines, ""])


def latex(table: ScoreTable) -> str:
    """It needs no package."""

    def escape(text: str) -> str:
        return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))

    header, *rows = (" & ".join(row) + r" \\" for row in text_grid(table, escape, r"\textbf{{{}}}"))
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{escape(table.caption)} {_BEST}}}",
        rf"\begin{{tabular}}{{l{'r' * len(table.column_names)}}}",
        *(r"\hline", header, r"\hline", *rows, r"\hline"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join([*lines, ""])


def write_rows(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    def stored(value: Any) -> Any:
        if isinstance(value, float) and not math.isfinite(value):
            return None
        value = json.dumps(value) if isinstance(value, dict) else value
        return spreadsheet_text(value) if isinstance(value, str) else value

    with replacing(path) as scratch, scratch.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream)
        writer.writerow(rows[0] if rows else ())
        writer.writerows(map(stored, row.values()) for row in rows)


def check_score_table_name(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".md", ".tex"):
        raise ShiftlensError(f"A table is written as .csv, .md or .tex, and {path.name} is none of them.")


def write_score_table(path: Path, tally: Tally) -> None:
    """In the format of the path's suffix."""
    check_score_table_name(path)
    if path.suffix.lower() == ".csv":
        write_rows(path, summary_rows(tally))
        return
    with replacing(path) as scratch:
        scratch.write_text(
            (markdown if path.suffix.lower() == ".md" else latex)(tally.table()), encoding="utf-8"
        )

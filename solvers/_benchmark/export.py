"""A benchmark as rows of CSV, and as a table in Markdown or LaTeX."""

import csv
import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from .._core import ShiftlensError, replacing, spreadsheet_text
from .._tasks import Errors
from .latex_table import TableStyle, latex
from .protocols import OPEN_METRICS
from .summary import BEST_IS_BOLD, ScoreTable, Tally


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
            **(
                {key: score.open_set.get(key) for key in OPEN_METRICS}
                if study.protocol.classes == "open"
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
            "paper_compares": None if cell.paper is None else cell.paper_compares,
            "mean_rank": table.ranks[row] if table.ranks else None,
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
            grid[-1].append(text if cell.paper is None else f"{text} ({cell.paper_text()})".strip())
    if table.ranks:
        for line, text in zip(grid, ["Mean rank", *table.rank_texts()], strict=True):
            line.append(text)
    return grid


def markdown(table: ScoreTable) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", " ".join(text.split()))

    header, *rows = text_grid(table, escape, "**{}**")
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---", *["---:"] * (len(header) - 1)], *rows)]
    return "\n".join([f"{escape(table.caption)} {BEST_IS_BOLD}", "", *lines, ""])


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


def write_score_table(path: Path, tally: Tally, style: TableStyle | None = None) -> None:
    """In the format of the path's suffix."""
    check_score_table_name(path)
    style, suffix = style or TableStyle(), path.suffix.lower()
    if suffix == ".csv":
        write_rows(path, summary_rows(tally))
    else:
        write_text(path, markdown(tally.table(paper=style.paper)) if suffix == ".md" else latex(tally, style))


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")

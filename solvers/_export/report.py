"""One self-contained page that someone without Shiftlens can follow."""

import base64
import tempfile
from collections.abc import Mapping, Sequence
from datetime import datetime
from importlib import metadata, resources
from pathlib import Path
from typing import Any

import jinja2

from .._core import Chart, Domain, Progress, check_report_name, listed, replacing, silent
from .._pipeline import Result
from .._project import ViewSettings
from .._review import (
    RANKING_CAVEAT,
    Checks,
    audit,
    audit_chart,
    candidate_table,
    cautions,
    choice_line,
    class_table,
    compared,
    confusion_table,
    estimated_shares,
    evidence,
    feature_table,
    goal_lines,
    label_use,
    ranking_line,
    reading_caveat,
    reason,
    scoreboard,
    sites_line,
    source_lines,
    source_table,
    unusual_table,
    verdict,
)
from .._views import find_changes, reliability_chart, save_figure, scene_of, stage_charts, value_charts
from .private_paths import without_folders

_UNUSUAL_ROWS = 5
_MOST_CLASSES, _MOST_CONFUSED = 40, 12


def write_report(
    results: Sequence[Result], checks: Checks, repeat: str, path: Path, progress: Progress = silent
) -> None:
    """Of one target or several. ``repeat`` is the command or script that repeats it."""
    check_report_name(path)
    is_alone = len(results) == 1
    write_page(
        "report.html",
        path,
        [domain for result in results for domain in result.given.domains],
        sites=[
            _about(result, checked, is_alone, progress)
            for result, checked in zip(results, checks, strict=True)
        ],
        opening=None if is_alone else sites_line(results, checks),
        scoreboard=scoreboard(results, checks),
        repeat=repeat,
    )


def write_page(template: str, path: Path, domains: Sequence[Domain], /, **values: Any) -> None:
    def source(name: str) -> str:
        return (resources.files("shiftlens.assets") / name).read_text("utf-8")

    pages = jinja2.Environment(
        loader=jinja2.FunctionLoader(source), autoescape=True, undefined=jinja2.StrictUndefined
    )
    made = f"Shiftlens {metadata.version('shiftlens')} on {datetime.now().astimezone():%Y-%m-%d}"
    text = pages.get_template(template).render(made=made, **values)
    with replacing(path) as scratch:
        scratch.write_text(without_folders(text, domains), encoding="utf-8")


def _about(result: Result, checked: Mapping[int, Any], is_alone: bool, progress: Progress) -> dict[str, Any]:
    predictions, truth, board = (
        result.pair()[1],
        evidence(result, checked),
        compared(result, progress) if is_alone else None,
    )
    changes, scene = find_changes(result.experiment, (), progress), scene_of(result, "auto", progress)
    if (shares := estimated_shares(result, progress)) is None:
        overview = value_charts(result)[::2]
    else:
        overview = [shares.chart()] if len(shares.names) <= _MOST_CLASSES else []
    return {
        "target": result.experiment.target.name,
        "rows": len(predictions.values),
        "sources": listed((source.name for source in result.experiment.sources), 20),
        "task": result.task,
        "verdict": verdict(result, checked),
        "choice": choice_line(result),
        "reasons": [reason(result), *goal_lines(result), *source_lines(result, progress), label_use(result)],
        "audit": audit(result, checked, progress),
        "audit_figure": figure_for_page([audit_chart(result, checked)]),
        "confusion": confusion_table(predictions, truth, _MOST_CONFUSED),
        "ranking": ranking_line(predictions, truth),
        "reliability_figure": figure_for_page([reliability_chart(predictions, truth)]),
        "warnings": cautions(result, progress),
        "faults": result.warnings,
        "shift": changes.sentence(),
        "shift_figure": figure_for_page([changes.scatter(ViewSettings()), *changes.distributions[:1]]),
        "feature_figure": figure_for_page(changes.distributions[1:3]),
        "features": feature_table(result, progress) if changes.features else None,
        "source_table": source_table(result, progress),
        "candidates": board and candidate_table(board, result),
        "ranking_caveat": RANKING_CAVEAT,
        "caveat": reading_caveat(predictions),
        "result_figure": figure_for_page(stage_charts(scene, ViewSettings(colouring="prediction"))),
        "classes": class_table(result, truth, progress),
        "shares_figure": figure_for_page(overview),
        "unusual": unusual_table(result, _UNUSUAL_ROWS, progress),
        "notes": result.notes,
    }


def figure_for_page(given: Sequence[Chart | None], *, is_wide: bool = False) -> dict[str, Any] | None:
    if not (charts := [chart for chart in given if chart is not None]):
        return None
    with tempfile.TemporaryDirectory() as folder:
        save_figure([charts], path := Path(folder, "figure.png"), is_wide=is_wide)
        data = base64.b64encode(path.read_bytes()).decode()
    return {
        "data": data,
        "alt": "; ".join(chart.title for chart in charts),
        "caption": " ".join(dict.fromkeys(chart.caption for chart in charts)),
        "half": len(charts) == 1 and not is_wide,
    }

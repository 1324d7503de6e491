"""One self-contained page that someone without Shiftlens can follow."""

import base64
import tempfile
from collections.abc import Mapping, Sequence
from datetime import datetime
from importlib import metadata, resources
from pathlib import Path
from typing import Any

import jinja2

from .._core import Chart, Progress, listed, replacing, silent
from .._project import ViewSettings
from .._recommend import (
    RANKING_CAVEAT,
    RECOMMENDED,
    Answer,
    NumberAnswer,
    accuracy_verdict,
    audit,
    audit_chart,
    candidate_table,
    choice_line,
    class_table,
    feature_table,
    goal_lines,
    label_use,
    reading_caveat,
    source_lines,
    source_table,
    unusual_table,
    warnings_of,
)
from .._views import answer_charts, find_changes, save_figure, scene_of, stage_charts
from .predictions import check_report_name

_UNUSUAL_ROWS = 5
_MOST_CLASSES = 40


def write_report(
    answer: Answer, checked: Mapping[int, Any], repeat: str, path: Path, progress: Progress = silent
) -> None:
    """``checked`` holds the audit's labels by row, and ``repeat`` the command or script that repeats it."""
    check_report_name(path)
    changes = find_changes(answer.result.experiment, (), progress)
    scene = scene_of(answer.result, "auto", progress)
    checks = audit(answer, checked)
    classes = class_table(answer)
    template = (resources.files("shiftlens.assets") / "report.html").read_text("utf-8")
    page = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(template)
    few = answer.shares is not None and len(answer.columns) <= _MOST_CLASSES
    text = page.render(
        answer=answer,
        sources=listed((answer.source_names[index] for index in answer.used), 20),
        verdict=accuracy_verdict(answer, checks),
        choice=choice_line(answer),
        reasons=[answer.reason, *goal_lines(answer), *source_lines(answer)],
        label_use=label_use(answer),
        audit=checks,
        audit_figure=_figure([audit_chart(answer, checked)]),
        warnings=warnings_of(answer),
        shift=changes.sentence(),
        shift_figure=_figure([changes.scatter(ViewSettings()), *changes.distributions[:1]]),
        feature_figure=_figure(changes.distributions[1:3]),
        features=feature_table(answer) if changes.features else None,
        source_table=source_table(answer),
        candidates=candidate_table(answer),
        ranking_caveat=RANKING_CAVEAT if answer.candidates[0].key == RECOMMENDED else "",
        numbers=isinstance(answer, NumberAnswer),
        caveat=reading_caveat(answer),
        result_figure=_figure(stage_charts(scene, ViewSettings(colouring="prediction"))),
        classes=classes,
        shares_figure=_figure(
            answer_charts(answer)[::2]
            if isinstance(answer, NumberAnswer)
            else [answer.shares.chart()]
            if answer.shares and few
            else []
        ),
        unusual=unusual_table(answer, _UNUSUAL_ROWS),
        repeat=repeat,
        made=f"Shiftlens {metadata.version('shiftlens')} on {datetime.now().astimezone():%Y-%m-%d}",
    )
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def _figure(given: Sequence[Chart | None]) -> dict[str, Any] | None:
    if not (charts := [chart for chart in given if chart is not None]):
        return None
    with tempfile.TemporaryDirectory() as folder:
        save_figure([charts], path := Path(folder, "figure.png"))
        data = base64.b64encode(path.read_bytes()).decode()
    return {
        "data": data,
        "alt": "; ".join(chart.title for chart in charts),
        "caption": " ".join(dict.fromkeys(chart.caption for chart in charts)),
        "half": len(charts) == 1,
    }

"""A table's history as JSON, tables of text, a page and a model."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .._core import ShiftlensError, check_report_name, listed, number_text, silent
from .._measures import UsualRows
from .._monitor import Monitoring, alarm_chart, episode_phrase, score_chart, score_text, some_of, tell
from .._numerics import Affine
from .._project import FileInput
from .._review import TextTable
from .command import as_flags, portable
from .fitted_table import FittedTable, recorded_columns
from .model import FittedModel
from .private_paths import DataFolder

_MOST_LISTED = 24


def period_facts(found: Monitoring) -> list[dict[str, Any]]:
    backtest, estimate, facts = found.backtest, found.estimate, []
    estimates = estimate and estimate.shown
    for at, period in enumerate(found.calendar.periods):
        scores = backtest and backtest.kept.scores([at])
        known = scores.facts() if scores else {}
        facts.append(
            {
                "name": period.name,
                "rows": len(period.rows),
                "reference": at in found.reference,
                "alarms": found.alarms.names(at),
                "accuracy": known.get("accuracy"),
                **({} if found.task.has_classes else {"rmse": known.get("rmse")}),
                "estimate": None if estimates is None else _finite(estimates[at]),
            }
        )
        if backtest and at in backtest.tested:
            facts[-1]["backtest"] = {key: float(own.by_period[at]) for key, own in backtest.policies.items()}
    return facts


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None


def monitoring_facts(found: Monitoring) -> dict[str, Any]:
    story, periods, backtest, estimate = tell(found), found.calendar.periods, found.backtest, found.estimate
    facts = {
        "time": found.calendar.time.name,
        "every": found.calendar.every,
        "sentence": story.sentence,
        "summary": story.lines,
        "periods": period_facts(found),
        "changes": [
            {
                "column": own.name,
                "onset": periods[own.periods[0]].name,
                "last": periods[own.periods[-1]].name,
                "goes_on": bool(own.goes_on),
                "kind": own.change and own.change.kind,
                "words": f"{own.name} {episode_phrase(found, own)}",
            }
            for own in found.episodes
        ],
        "latest_alarms": found.latest_alarms,
        "notes": list(found.notes),
    }
    if backtest and backtest.totals:
        facts |= {"score": found.task.score_name.lower(), "backtest": dict(backtest.totals)}
        facts["advice"] = backtest.advice or "keep"
    if estimate:
        facts["estimate"] = {
            "shown": estimate.is_shown,
            "checked_periods": estimate.checked,
            "error": estimate.error,
            "last_known_error": estimate.last_known_error,
        }
    return facts


def period_table(found: Monitoring) -> TextTable:
    task, backtest, rows = found.task, found.backtest, []
    estimates = found.estimate and found.estimate.shown
    for at, period in enumerate(found.calendar.periods):
        alarms = "(reference)" if at in found.reference else listed(found.alarms.names(at), 5)
        score = score_text(task, backtest.kept.by_period[at]) if backtest else ""
        if estimates is not None and np.isfinite(estimates[at]):
            score = f"about {score_text(task, estimates[at])}"
        rows.append((period.name, f"{len(period.rows):,}", *([score] if backtest else []), alarms))
    header = (
        found.calendar.noun.capitalize(),
        "Rows",
        *([_score_title(found)] if backtest else []),
        "Alarms",
    )
    return TextTable(header, tuple(rows), ("",) * len(header))


def _score_title(found: Monitoring) -> str:
    return found.task.score_name[0].upper() + found.task.score_name[1:]


def change_table(found: Monitoring) -> TextTable:
    periods = found.calendar.periods
    rows = tuple(
        (
            own.name,
            periods[own.periods[0]].name,
            "now" if own.goes_on else periods[own.periods[-1]].name,
            episode_phrase(found, own),
            number_text(found.alarms.excess[own.column, own.periods].max(), 2),
        )
        for own in found.episodes[:_MOST_LISTED]
    )
    hints = ("", "", "", "", "At its furthest, where 1 is the limit of the usual range")
    return TextTable(("Column", "From", "To", "Change", "Distance"), rows, hints)


def policy_table(found: Monitoring) -> TextTable:
    backtest = found.backtest
    rows = tuple(
        (backtest.title(key), score_text(found.task, score), "advised" if key == backtest.advice else "")
        for key, score in (backtest.totals.items() if backtest else ())
        if backtest
    )
    hints = ("", "Over all labelled rows after the reference", "")
    return TextTable(("Policy", _score_title(found), ""), rows, hints)


def advised_model(found: Monitoring, policy: str | None = None) -> FittedModel:
    """What a policy would use for the next period; the advised one unless it is named."""
    if (backtest := found.backtest) is None or not backtest.latest:
        raise ShiftlensError("There is no model to save, as the reference has no labels.")
    policy = policy or backtest.advice or "keep"
    if policy == "keep" and backtest.is_own:
        raise ShiftlensError("There is no model to save: the advice is to keep your own.")
    if policy not in backtest.latest:
        raise ShiftlensError(f"The policy must be one of {', '.join(backtest.latest)}, not {policy!r}.")
    history, predictor = backtest.history, backtest.latest[policy]
    table = history.training_table(predictor)
    # Later rows are held against those that the model was made for: an adapted one's are the latest.
    is_adapted = policy not in ("keep", "recent", "all")
    rows = found.calendar.periods[found.alarms.judged[-1]].rows if is_adapted else predictor.rows
    rows = some_of(rows)
    usual = UsualRows.of(history.scaled(rows, predictor), recorded_columns(history.table, rows), silent)
    labels = history.classes.values.tolist()
    return FittedModel(
        predictor.scaling,
        Affine(),
        predictor.adaptation,
        predictor.model,
        [label if isinstance(label, str | int | float) else str(label) for label in labels],
        table.X.shape[1],
        table.feature_names,
        table.provenance.encoding,
        replace(FittedTable.of([table]), medians=predictor.medians),
        task=found.task.key,
        class_names=history.classes.names,
        probable=history.learner.probable,
        usual=usual,
        fitted_rows=len(predictor.rows),
    )


def write_monitoring_report(found: Monitoring, file: FileInput | None, path: Path) -> None:
    """``file`` is where the table was read from, for the command that repeats it."""
    from .report import figure_for_page, write_page  # matplotlib is slow to import

    check_report_name(path)
    calendar, reference = found.calendar, found.reference
    write_page(
        "over_time.html",
        path,
        [found.alarms.domain],
        table_name=found.alarms.domain.name,
        story=tell(found),
        is_alarmed=bool(found.latest_alarms),
        noun=calendar.noun,
        whole=calendar.span_title(0, len(calendar.periods) - 1),
        reference=calendar.span_title(reference.start, reference.stop - 1),
        alarm_figure=figure_for_page([alarm_chart(found, _MOST_LISTED)], is_wide=True),
        changes=change_table(found),
        score_figure=figure_for_page([score_chart(found)], is_wide=True),
        policies=policy_table(found),
        periods=period_table(found),
        notes=found.notes,
        repeat=_repeat(found, file),
    )


def _repeat(found: Monitoring, file: FileInput | None) -> str:
    options = found.pinned_settings.as_json() | {"task": found.task.key}
    if file is None:
        return f"monitor(table, {', '.join(f'{name}={value!r}' for name, value in options.items())})"
    folder, domain = DataFolder.of([file.path]), found.alarms.domain
    is_part = domain.provenance.header is not None and domain.provenance.header.rows > domain.X.shape[0]
    name = folder.input(file.path) + (f"::{domain.name}" if is_part else "")
    options = {"classifier" if key == "model" else key: value for key, value in options.items()}
    return folder.command(["shiftlens-cli", "monitor", name, *as_flags(portable(file, folder) | options)])

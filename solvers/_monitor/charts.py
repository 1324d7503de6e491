"""The alarms, the scores and the moving cloud as charts."""

from dataclasses import dataclass

import numpy as np

from .._core import Curves, Heatmap, Scatter, Series, Shape, Span
from .._numerics import principal
from .alarms import Alarms
from .monitoring import Monitoring
from .signals import is_one_signal, recorded_rows, some_of
from .wording import score_text

_IN_TABLE_ORDER = 12
_MOST_TICKS = 9
_CLOUD_ROWS = 400
_IN_A_LEGEND = {
    "keep": "Keep",
    "recent": "Retrain on recent",
    "all": "Retrain on all",
    "adapt": "Adapt",
    "gradual": "Adapt gradually",
    "flow": "Gradual GFK",
}


def column_order(found: Monitoring) -> list[int]:
    """As in the table; or if there are many, those that stand out first."""
    excess = found.alarms.excess
    if len(excess) <= _IN_TABLE_ORDER:
        return list(range(len(excess)))
    by_excess = np.argsort(-np.nan_to_num(excess).max(1), kind="stable").tolist()
    return list(dict.fromkeys([*(episode.column for episode in found.episodes), *by_excess]))


def _ticks(found: Monitoring) -> tuple[str, ...]:
    names = [period.name.removeprefix("rows ") for period in found.calendar.periods]
    step = next((own for own in (1, 2, 3, 6, 12) if len(names) <= own * _MOST_TICKS), len(names) // 7)
    return tuple(name if at % step == 0 else "" for at, name in enumerate(names))


def _frame(found: Monitoring) -> tuple[str, Span]:
    calendar, reference = found.calendar, found.reference
    axis = "rows" if isinstance(calendar.every, int) else calendar.noun
    axis = calendar.time.name if axis == "period" else axis
    return axis, Span("reference", reference.start - 0.5, reference.stop - 0.5)


def alarm_chart(found: Monitoring, most: int | None = None) -> Heatmap:
    alarms, order, (axis, reference) = found.alarms, column_order(found)[:most], _frame(found)
    is_seasonal = alarms.is_seasonal.any() and alarms.seasons.knows_year
    against = "the same season of the reference" if is_seasonal else "the reference"
    caption = (
        f"Each {found.calendar.noun} against {against}. Stronger red is further out, and a dot is an alarm."
    )
    if len(order) < len(alarms.columns):
        caption += f" These are the {len(order)} of {len(alarms.columns)} columns that stand out most."
    return Heatmap(
        "Which columns left their usual range",
        axis,
        "",
        alarms.excess[order],
        "distance (1 is the limit)",
        row_names=tuple(alarms.columns[at] for at in order),
        column_names=_ticks(found),
        marked=tuple((row, period) for row, period in np.argwhere(alarms.raised[order]).tolist()),
        caption=caption,
        top=1.5,
        is_alarm=True,
        span=reference,
    )


def score_chart(found: Monitoring) -> Curves | None:
    """Of the ways without labels, only the best is drawn, and only if it beats keeping the model."""
    if (backtest := found.backtest) is None:
        return None
    task, totals, (axis, reference) = found.task, backtest.totals, _frame(found)
    places, unit = np.arange(len(found.calendar.periods)), 100 if task.has_classes else 1
    unlabelled = [key for key in totals if key not in ("recent", "all")]
    unlabelled.sort(key=totals.__getitem__, reverse=task.has_classes)
    shown = {"keep", "recent", "all", backtest.advice, *unlabelled[:1]}
    series = [
        Series(
            ": ".join(filter(None, [_IN_A_LEGEND[key], score_text(task, totals.get(key))])),
            places,
            unit * scored.by_period,
            "line+points",
            colour=colour,
        )
        for colour, (key, scored) in enumerate(backtest.policies.items())
        if key in shown and np.isfinite(scored.by_period).any()
    ]
    if found.estimate is not None and found.estimate.is_shown:
        series.append(
            Series("Estimate, without labels", places, unit * found.estimate.shown, "points", colour=7)
        )
    if not series:
        return None
    caption = f"After the reference, each line uses only labels from before that {found.calendar.noun}."
    if rest := [f"{_IN_A_LEGEND[key]} {score_text(task, totals[key])}" for key in totals if key not in shown]:
        caption += f" Not drawn: {', '.join(rest)}."
    return Curves(
        "What it cost, and what would have helped",
        axis,
        task.score_axis,
        tuple(series),
        x_names=_ticks(found),
        caption=caption,
        span=reference,
    )


@dataclass(frozen=True, eq=False)
class Cloud:
    """Some rows of each period, in the plane that shows best how they spread and how they moved."""

    found: Monitoring
    usual: np.ndarray
    periods: list[np.ndarray]
    axes: tuple[str, str]

    @classmethod
    def of(cls, found: Monitoring) -> "Cloud | None":
        """None with no two columns of numbers that vary."""
        alarms, calendar = found.alarms, found.calendar
        if alarms.domain.X.shape[1] < 2:
            return None
        most = int(np.clip(4_000_000 // alarms.domain.X.shape[1] // len(calendar.periods), 20, _CLOUD_ROWS))
        rows = [some_of(period.rows, most) for period in calendar.periods]
        rows.append(some_of(calendar.rows_of(found.reference), max(most, 100)))
        parts = np.split(_standardised(alarms, rows), np.cumsum(list(map(len, rows)))[:-1])
        centres = np.array([part.mean(0) for part in parts if len(part)])
        # The centres count as much as all rows do, or the plane would show the spread and miss the movement.
        weight = np.sqrt(len(parts[-1]) / len(centres) * 10)
        basis = principal([parts[-1], weight * centres], 2).basis
        if basis.shape[1] < 2:
            return None
        across = int(np.abs(basis[:, 0]).argmax())
        up = next(at for at in np.argsort(-np.abs(basis[:, 1])).tolist() if at != across)
        basis = basis * np.where(basis[[across, up], [0, 1]] < 0, -1, 1)
        *periods, usual = (part @ basis for part in parts)
        if is_one_signal(alarms.domain):
            return cls(found, usual, periods, ("main direction", "second direction"))
        return cls(
            found,
            usual,
            periods,
            (f"{alarms.columns[across]} and others", f"{alarms.columns[up]} and others"),
        )

    @property
    def extent(self) -> np.ndarray:
        """Two corners, within which nearly all points of every period lie."""
        ends = np.array(
            [np.quantile(own, [0.02, 0.98], axis=0) for own in (self.usual, *self.periods) if len(own)]
        )
        return np.array([ends[:, 0].min(0), ends[:, 1].max(0)])

    def chart(self, period: int) -> Scatter:
        own, title = self.periods[period], self.found.calendar.periods[period].title
        colours = np.repeat([-1, 1], [len(self.usual), len(own)])
        trail = np.array([part.mean(0) for part in self.periods[: period + 1] if len(part)][-12:])
        return Scatter(
            f"{title[0].upper()}{title[1:]}",
            *self.axes,
            np.vstack([self.usual, own]),
            (colours > 0).astype(int),
            ("reference", title),
            colours,
            ("", title),
            caption="Grey is the reference. The line follows the centre.",
            shapes=(Shape([trail], 0, width=2.5),) if len(trail) > 1 else (),
            opacity=0.55,
            isotropic=False,
        )


def _standardised(alarms: Alarms, rows: list[np.ndarray]) -> np.ndarray:
    """By the reference, which is the last of ``rows``. A gap is at the mean, and far values are drawn in."""
    X = recorded_rows(alarms.domain, np.concatenate(rows))
    usual = np.ma.masked_invalid(X[-len(rows[-1]) :])
    spread = usual.std(0).filled(0)
    if is_one_signal(alarms.domain):
        spread[:] = np.sqrt(np.mean(spread**2))
    return 2 * np.arcsinh(
        np.nan_to_num(X - usual.mean(0).filled(0)) / np.where(spread > 0, spread, np.inf) / 2
    )

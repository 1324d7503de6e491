"""The charts of what changed. The sources count as one, in the first one's colour."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from .._core import (
    UNLABELLED,
    Curves,
    Domain,
    Heatmap,
    PixelGrid,
    Progress,
    Series,
    ShiftlensError,
    Update,
    listed,
    quietly,
)
from .._measures import GAPS_SUFFIX, Recorded, sample_rows
from .._pipeline import Experiment, Settings, as_loaded, as_recorded
from .samples import NumberSamples, Samples

_BINS = 30
_DRIFT_ROWS = 400
_MOST_BARS = 16
_MOST_GAPS = 8
_FEWEST_ORDERED = 12
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"(?<![a-z])({'|'.join(_MONTHS)})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?(?![a-z])")
_PASSING = {
    "hour",
    "day",
    "week",
    "month",
    "quarter",
    "q",
    "year",
    "time",
    "t",
    "period",
    "step",
    "batch",
    "wave",
}


_Sides = list[tuple[str, int, np.ndarray]]
"""The name, the colour and the rows of each."""


def _sides(samples: Samples, in_target: np.ndarray | None = None) -> _Sides:
    *sources, target = samples.domain_names
    in_target = samples.in_target if in_target is None else in_target
    return [(listed(sources, 2), 0, ~in_target), (target, len(sources), in_target)]


def recorded_chart(name: str, recorded: Recorded, samples: Samples) -> Curves:
    """Of a feature's values without its gaps, or of its gaps."""
    sides = _sides(samples, recorded.in_target)
    if (
        name.endswith(GAPS_SUFFIX)
        and (blank := recorded.gaps.get(name.removesuffix(GAPS_SUFFIX))) is not None
    ):
        return _distribution(name, np.array(["recorded", "missing"], object)[blank.astype(int)], sides)
    values = recorded.values(name)
    return _distribution(name, values, sides, ~recorded.gaps[name] if name in recorded.gaps else None)


def _distribution(name: str, values: np.ndarray, sides: _Sides, among: np.ndarray | None = None) -> Curves:
    """Bars for categories and for a few distinct numbers, and otherwise outlines of histograms."""
    numeric = values.dtype != object
    if among is not None:
        values = values[among]
        sides = [(side, colour, rows[among]) for side, colour, rows in sides if rows[among].any()]
    caption = "Where the two do not overlap, the feature has changed."
    distinct = np.unique(values) if numeric else np.empty(0)
    if len(distinct) > _MOST_BARS:
        low, high = np.percentile(values, [0.5, 99.5])
        low, high = (low, high) if high > low else distinct[[0, -1]]
        step = max((high - low) / _BINS, np.diff(distinct).min())
        step = (
            np.ceil(step) if (distinct == distinct.round()).all() else step
        )  # or bins would hold unequal counts of values
        edges = low - step / 2 + step * np.arange(np.ceil((high - low) / step) + 2)
        series = []
        for side, colour, rows in sides:
            shares = np.repeat(100 * np.histogram(values[rows].clip(low, high), edges)[0] / rows.sum(), 2)
            series.append(
                Series(side, np.repeat(edges, 2)[1:-1], shares, colour=colour, band=(0 * shares, shares))
            )
        return Curves(name, name, "% of rows", tuple(series), caption=caption)
    shown = (
        distinct.tolist()
        if numeric
        else [value for value, _ in Counter(values.tolist()).most_common(_MOST_BARS)]
    )
    bars = tuple(
        Series(
            side,
            np.arange(len(shown)),
            np.array([100 * np.mean(values[rows] == v) for v in shown]),
            "bars",
            colour=colour,
        )
        for side, colour, rows in sides
    )
    names = tuple(f"{value:g}" if numeric else str(value or "(blank)") for value in shown)
    return Curves(
        name, name, "% of rows", bars, x_names=names, caption="Bars of unequal height are what changed."
    )


def ordered_places(rows: np.ndarray, names: Sequence[str] | None) -> tuple[str, np.ndarray] | None:
    """An axis's label and values for features with an order, as in a spectrum.

    Their names are numbers in order, or each is like its neighbour.
    """
    if rows.shape[1] < _FEWEST_ORDERED:
        return None
    if (x := _axis_values(names)) is not None:
        return "position", x
    z = rows - rows.mean(0)
    z /= np.where(z.std(0) > 0, z.std(0), 1)
    beside, apart = (np.median((z * np.roll(z, gap, 1)).mean(0)) for gap in (1, rows.shape[1] // 3))
    if beside < 0.4 or 1 - beside > 0.7 * (1 - apart):
        return None
    return "feature", np.arange(1, rows.shape[1] + 1)


def pixel_charts(
    source: np.ndarray, target: np.ndarray, grid: PixelGrid, samples: Samples
) -> tuple[Heatmap, ...]:
    """Each side's mean picture, and how the mean and the spread of each pixel have changed."""
    pictures = [grid.arranged(sample_rows(X)).mean(-1) for X in (source, target)]
    means, spreads = ([measure(own, axis=0) for own in pictures] for measure in (np.mean, np.std))
    chart = partial(Heatmap, x_label="", y_label="", is_picture=True)
    top = float(np.max(means)) if np.min(means) >= 0 and np.any(means) else None
    return (
        *(
            chart(f"Mean of {side}", values=mean, value_label="value", top=top)
            for (side, *_), mean in zip(_sides(samples), means, strict=True)
        ),
        *(
            chart(f"Change in the {name}", values=after - before, value_label="target − source", signed=True)
            for name, (before, after) in (("mean", means), ("spread", spreads))
        ),
    )


def curves_chart(
    source: np.ndarray, target: np.ndarray, names: Sequence[str] | None, samples: Samples
) -> Curves | None:
    parts = [sample_rows(X) for X in (source, target)]
    if (axis := ordered_places(parts[0], names)) is None:
        return None
    x_label, places = axis
    series = tuple(
        Series(
            side, places, X.mean(0), colour=colour, band=(np.percentile(X, 10, 0), np.percentile(X, 90, 0))
        )
        for (side, colour, _), X in zip(_sides(samples), parts, strict=True)
    )
    caption = "Each line is a domain's mean row, and its band holds eight rows in ten."
    return Curves(
        "The features in their order",
        x_label,
        "value",
        series,
        caption=caption,
    )


def _axis_values(names: Sequence[str] | None) -> np.ndarray | None:
    """Wavelengths and the like. Names that merely count the columns say nothing of an order."""
    try:
        x = np.array([float(name) for name in names or ()])
    except ValueError:
        return None
    steps = np.diff(x)
    return (
        x
        if len(x) and ((steps > 0).all() or (steps < 0).all()) and not (x[0] <= 1 and (steps == 1).all())
        else None
    )


def shares_chart(samples: Samples) -> Curves | None:
    series, count = [], len(samples.class_names)
    for side, colour, rows in _sides(samples):
        if len(codes := samples.truth[rows & (samples.truth != UNLABELLED)]):
            shares = 100 * np.bincount(codes, minlength=count) / len(codes)
            series.append(Series(side, np.arange(count), shares, "bars", colour=colour))
    caption = (
        "Most methods assume that these agree."
        if len(series) > 1
        else "Only one side has labels. Predict estimates the target's shares."
    )
    return (
        Curves(
            "Class shares",
            "class",
            "% of labelled rows",
            tuple(series),
            x_names=samples.class_names,
            caption=caption,
        )
        if series
        else None
    )


def labels_chart(samples: NumberSamples) -> Curves | None:
    known = samples.known(samples.truth)
    if not known.any():
        return None
    chart = _distribution(samples.class_names[0], samples.truth, _sides(samples), known)
    caption = (
        "Recentring assumes that these have the same mean."
        if len(chart.series) > 1
        else "Only one side has labels, so a true change in them cannot be seen."
    )
    return replace(chart, title="The labels", caption=caption)


def gaps_chart(recorded: Recorded, samples: Samples) -> Curves | None:
    """Cells that were blank in the file, whether reading filled them or dropped their rows."""
    sides = _sides(samples, recorded.in_target)
    shares = [{name: 100 * blank[rows].mean() for name, blank in recorded.gaps.items()} for *_, rows in sides]
    names = sorted(recorded.gaps, key=lambda name: -max(side[name] for side in shares))[:_MOST_GAPS]
    bars = tuple(
        Series(
            side,
            np.arange(len(names)),
            np.array([own.get(name, 0.0) for name in names]),
            "bars",
            colour=colour,
        )
        for (side, colour, _), own in zip(sides, shares, strict=True)
    )
    caption = "Blank cells of each column. A column that one side lacks is a shift of its own."
    return (
        Curves("Gaps", "column", "% of rows blank", bars, x_names=tuple(names), caption=caption)
        if names
        else None
    )


def in_time_order(domains: Sequence[Domain]) -> list[Domain] | None:
    """If their names are dates, or count something that passes. Numbered sites and people have no order."""
    names = [domain.name.lower() for domain in domains]
    numbered = [_MONTH.sub(lambda month: f" {_MONTHS.index(month[1]) + 1} ", name) for name in names]
    stems = {tuple(re.findall(r"[^\W\d_]+", name)) for name in numbered}
    # A year counts for most wherever it stands.
    times = [
        tuple(map(int, sorted(re.findall(r"\d+", name), key=lambda n: len(n) != 4))) for name in numbered
    ]
    if len(stems) > 1 or not all(times) or len(set(times)) < len(times):
        return None
    is_dated = numbered != names or all(1900 <= time[0] <= 2100 for time in times)
    if not is_dated and not _PASSING.intersection(*stems):
        return None
    return [domains[at] for at in sorted(range(len(times)), key=times.__getitem__)]


def drift_chart(source: Domain, series: Sequence[Domain], progress: Progress) -> Curves | None:
    """A domain that cannot be compared, for too few rows or other columns, is a break in the lines.

    Domains with no order get bars, as a line would show a trend that is not there.
    """
    if len(series) < 3:
        return None
    ordered = in_time_order(series)
    series = ordered or [domain for domain in series if domain is not source]
    figures = np.full((len(series), 2), np.nan)
    for at, domain in enumerate(series):
        step = quietly(progress, Update("Comparing each domain", at, len(series)))
        try:
            loaded = as_loaded(Experiment((source,), domain, Settings(max_rows=_DRIFT_ROWS)), step)
        except ShiftlensError:
            continue
        recorded = as_recorded(loaded)
        if domain is source:
            figures[at] = 0
        elif shift := recorded.shift(step):
            features = recorded.most_shifted(loaded.problem.target.shape[1] + len(recorded.gaps), step)
            figures[at] = 2 * shift.auc - 1, np.mean([feature.gap for feature in features] or 0)
    lines = tuple(
        Series(name, np.arange(len(series)), values, "line+points" if ordered else "bars", colour=colour)
        for name, values, colour in zip(("whole rows", "the average feature"), figures.T, (5, 2), strict=True)
    )
    caption = f"0 is no different from {source.name}, and 1 is no overlap with it."
    if ordered:
        caption += " A steady climb is drift."
    names = tuple(domain.name for domain in series)
    return Curves(
        f"Each domain against {source.name}",
        "domain, in order" if ordered else "domain",
        "change",
        lines,
        x_names=names,
        caption=caption,
    )

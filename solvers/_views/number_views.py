"""A regression's predictions against the truth, as plots of rows and as charts."""

from collections.abc import Mapping

import numpy as np

from .._core import Curves, Guide, Series, Shape
from .._measures import Projection
from .._methods import Page
from .._pipeline import Result
from .samples import NumberSamples, Side

_MOST_POINTS = 2000
_BINS = 24
_AGREEMENT = "Rows on the line are exact; a cloud beside it is a bias."
_RESIDUALS = "Predicted minus true. Good ones lie level around zero."


def against_truth(samples: NumberSamples, side: Side, *, residuals: bool) -> Projection:
    """Of the rows that are scored. The others have a place, but are not drawn."""
    name, shown = samples.class_names[0], samples.tested
    heights = {key: own - samples.truth if residuals else own for key, own in samples.predicted.items()}
    low, high = np.min(samples.truth[shown]), np.max(samples.truth[shown])
    line = np.array([[low, low], [high, high]]) * [1, not residuals]
    every = np.concatenate([line[:, 1], *(own[shown] for own in heights.values())])
    return Projection(
        np.nan_to_num(np.column_stack([samples.truth, heights[side]])),
        "" if (errors := samples.errors(side)) is None else f"RMSE {errors.texts()['RMSE']}",
        f"true {name}",
        "predicted − true" if residuals else f"predicted {name}",
        caption=_RESIDUALS if residuals else _AGREEMENT,
        shown=shown,
        shapes=(Shape([line], width=1.5),),
        isotropic=False,
        reach=np.array([[low, every.min()], [high, every.max()]]),
    )


def error_charts(name: str, truth: np.ndarray, predictions: Mapping[str, np.ndarray]) -> tuple[Curves, ...]:
    """Predicted against true, and the residuals, of the rows whose ``truth`` is not NaN."""
    rows = np.flatnonzero(~np.isnan(truth))
    if not len(rows):
        return ()
    ends = np.array([truth[rows].min(), truth[rows].max()])
    rows = rows[:: 1 + len(rows) // _MOST_POINTS]
    x, colours = truth[rows], (5, 0)[-len(predictions) :]

    def points(less: np.ndarray | int) -> tuple[Series, ...]:
        pairs = zip(predictions.items(), colours, strict=True)
        return tuple(
            Series(key, x, own[rows] - less, "points", colour=colour) for (key, own), colour in pairs
        )

    exact = Series("exact", ends, ends, colour=-1)
    return (
        Curves(
            "Predicted against true", f"true {name}", "predicted", (*points(0), exact), caption=_AGREEMENT
        ),
        Curves(
            "Residuals",
            f"true {name}",
            "residual",
            points(x),
            level=Guide("exact", 0),
            caption=_RESIDUALS,
        ),
    )


def values_chart(name: str, source_labels: np.ndarray, predictions: Mapping[str, np.ndarray]) -> Curves:
    """It needs no target label."""
    groups = {
        "the sources' labels": source_labels,
        **{f"predicted {key}": own for key, own in predictions.items()},
    }
    edges = np.histogram_bin_edges(np.concatenate(list(groups.values())), _BINS)
    series = []
    for (key, values), colour in zip(groups.items(), (-1, *(5, 0)[-len(predictions) :]), strict=True):
        shares = np.repeat(100 * np.histogram(values, edges)[0] / len(values), 2)
        series.append(
            Series(key, np.repeat(edges, 2)[1:-1], shares, colour=colour, band=(0 * shares, shares))
        )
    caption = (
        "Predictions away from the sources' labels are a true change or a bias. Only labels can tell which."
    )
    return Curves("Spread of the predictions", name, "% of rows", tuple(series), caption=caption)


def number_pages(result: Result) -> list[Page]:
    spread, *errors = value_charts(result)
    pages = [Page("Errors", tuple(errors)), Page("Predictions", (spread,))]
    return [page for page in pages if page.charts]


def value_charts(result: Result) -> list[Curves]:
    """The spread of the predictions, then the errors if any row is scored."""
    prepared, name = result.prepared, result.prepared.classes.names[0]
    predictions = {side: own.values for side, own in zip(("before", "after"), result.pair(), strict=True)}
    errors = error_charts(name, np.where(prepared.tested, prepared.target_labels, np.nan), predictions)
    return [values_chart(name, prepared.problem.labelled_sources()[1], predictions), *errors]

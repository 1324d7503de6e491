"""The confusion matrix and Z, as charts."""

from dataclasses import dataclass

import numpy as np

from .._core import UNLABELLED, Curves, Heatmap, Series
from .._methods import Coupling, Page
from .samples import NumberSamples, Samples, Side

COUPLING_PAGE = "Rebuilt from (Z)"
_LARGEST_SIDE = 400
_EQUATION_SHAPE, _STRAYS = (12, 48), 6


@dataclass(frozen=True, eq=False)
class Confusion:
    chart: Heatmap
    cells: np.ndarray
    """For each sample its cell's flat index, or -1."""

    def members(self, row: int, column: int) -> np.ndarray:
        return self.cells == row * len(self.chart.values) + column


def confusion(samples: Samples, side: Side) -> Confusion | None:
    """Both sides have the same classes and the same colour scale."""
    if isinstance(samples, NumberSamples):
        return None
    predicted = samples.predicted[side]
    scored = samples.tested & (predicted != UNLABELLED)
    codes = np.unique([labels[scored] for labels in (samples.truth, *samples.predicted.values())])
    if not 0 < len(codes) <= _LARGEST_SIDE:
        return None
    cells = np.searchsorted(codes, samples.truth) * len(codes) + np.searchsorted(codes, predicted)
    counts = np.bincount(cells[scored], minlength=len(codes) ** 2).reshape(len(codes), -1).astype(float)
    names = tuple(samples.class_names[code] for code in codes)
    chart = Heatmap(
        side.capitalize(),
        "predicted class",
        "true class",
        counts,
        "rows",
        row_names=names,
        column_names=names,
        caption="Rows on the diagonal are right. Click a cell to select its rows.",
        cell_format=".0f",
        top=float(counts.sum(1).max()),
    )
    return Confusion(chart, np.where(scored, cells, -1))


def coupling_page(coupling: Coupling, samples: Samples) -> Page:
    """Z ordered by class. It is formed only for the rows that are drawn."""
    source_rows, source_ticks = _by_class(samples, ~samples.in_target)
    target_rows, target_ticks = _by_class(samples, samples.in_target)
    thinned = len(source_rows) + len(target_rows) < len(samples)
    heatmap = Heatmap(
        "What rebuilds each source row (Z)",
        "target rows",
        "source rows",
        np.concatenate(coupling.sources)[source_rows] @ coupling.target[target_rows].T,
        "weight",
        row_names=source_ticks,
        column_names=target_ticks,
        caption="Red blocks on the diagonal mean that a row is rebuilt from rows with a like label."
        + (" A sample of rows is shown." if thinned else ""),
        signed=True,
    )
    series = tuple(
        Series(name, np.arange(1, len(values) + 1), values, "line+points")
        for name, values in zip(samples.domain_names, coupling.singular_values, strict=False)
    )
    caption = "Their number is Z's rank. A quick fall means that a few do all the rebuilding."
    spectrum = Curves("Strength of each pattern", "pattern", "singular value of Z", series, caption=caption)
    return Page(COUPLING_PAGE, (heatmap, spectrum) if coupling.target.shape[1] > 2 else (heatmap,))


def equation(coupling: Coupling, errors: np.ndarray) -> tuple[np.ndarray, str]:
    """W S, T Z and E as the paper lays them out, for a sample of rows and features; and a caption.

    The sample ends with the rows whose ``errors`` are longest. It is scaled to lie mostly between -1 and 1.
    """
    sizes = [len(Z) for Z in coupling.sources]
    chosen, starts = _evenly(sum(sizes), _EQUATION_SHAPE[1]), np.cumsum([0, *sizes])
    has_strays = len(chosen) < sum(sizes) and bool(np.isfinite(errors).all())
    if has_strays:
        chosen[-_STRAYS:] = np.argsort(errors, kind="stable")[-_STRAYS:]
    owners = np.searchsorted(starts, chosen, "right") - 1
    grouped = np.concatenate(
        [coupling.terms(at, chosen[owners == at] - starts[at]) for at in np.unique(owners).tolist()], axis=1
    )
    terms = grouped[:, np.argsort(np.argsort(owners, kind="stable"))].transpose(0, 2, 1)
    width = terms.shape[1]
    features = _evenly(width, _EQUATION_SHAPE[0])
    strays = f", the last {_STRAYS} with the longest E" if has_strays else ""
    across = f"Across: {len(chosen)} of {sum(sizes):,} source rows{strays}."
    down = (
        "Down: the features." if len(features) == width else f"Down: {len(features)} of {width:,} features."
    )
    terms = terms[:, features] / (float(np.percentile(np.abs(terms[0]), 98)) or 1.0)
    largest = float(np.abs(terms[2]).max())
    if not 0 < largest < 0.3:
        return terms, f"{across} {down}"
    terms[2] *= (gain := int(min(1 / largest, 10)))
    return terms, f"{across} {down} E is drawn {gain} times as strong."


def _evenly(count: int, most: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def _by_class(samples: Samples, among: np.ndarray) -> tuple[np.ndarray, tuple[str, ...]]:
    """Evenly thinned rows in class order, and each class's name at the middle of its run."""
    truth = samples.truth[among]
    rows = np.argsort(truth, kind="stable")
    rows = rows[_evenly(len(rows), _LARGEST_SIDE)]
    ticks = [""] * len(rows)
    if isinstance(samples, NumberSamples):
        for at in np.linspace(0, len(rows) - 1, 9).astype(int)[1::2]:
            ticks[at] = samples.label_text(truth[rows[at]])
        return rows, tuple(ticks)
    for code, start, size in zip(*np.unique(truth[rows], return_index=True, return_counts=True), strict=True):
        ticks[start + size // 2] = samples.label_text(code) or "unlabelled"
    return rows, tuple(ticks)

"""What changed between the sources and the target, in the data as it was loaded."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from .._core import Chart, Curves, Domain, Progress, Scatter, number_text, pixel_grid, silent
from .._measures import (
    FEWEST_ROWS,
    GAPS_SUFFIX,
    NOTABLE_EFFECT,
    FeatureShift,
    Projection,
    Shift,
    effect_in_words,
    shift_plane,
)
from .._methods import Page
from .._numerics import reusing
from .._pipeline import Experiment, as_loaded, as_recorded
from .._project import ViewSettings
from .change_charts import (
    curves_chart,
    drift_chart,
    gaps_chart,
    in_time_order,
    labels_chart,
    pixel_charts,
    recorded_chart,
    shares_chart,
)
from .change_ranking import with_effects
from .colouring import colours
from .overlays import with_contours
from .plots import scatter_of
from .samples import NumberSamples, Samples

MOST_FEATURES = 200
_MOST_TYPICAL = 60
_MANY_GAPS = 0.25
_MOST_FAULTS = 5


@dataclass(frozen=True, eq=False)
class Changes:
    samples: Samples
    shift: Shift | None
    """None with too few rows to measure it."""
    plot: Projection
    features: tuple[FeatureShift, ...]
    """The most changed first. An encoder's features, which mean nothing one by one, are left out."""
    distributions: tuple[Curves, ...]
    """One for each of ``features``."""
    pages: tuple[Page, ...]
    notes: tuple[str, ...]

    def headline(self) -> str:
        if self.shift is None:
            return "Too few rows"
        return "No shift found" if self.shift.size == "none" else f"A {self.shift.size} shift"

    def sentence(self) -> str:
        if self.shift is None:
            return f"Measuring the shift needs {FEWEST_ROWS} rows on each side."
        return " ".join([self.shift.in_words(), *self.findings()])

    def findings(self) -> list[str]:
        """The columns that look faulty or have many gaps, and the change that moves the predictions most."""
        faults = [own for own in self.by_effect().features if own.is_fault]
        said = [f"{own.name.removesuffix(GAPS_SUFFIX)} {own.words}." for own in faults[:_MOST_FAULTS]]
        blank = (own for own in self.features if own.name.endswith(GAPS_SUFFIX) and not own.is_fault)
        said += [
            f"{own.name.removesuffix(GAPS_SUFFIX)} is {own.change}." for own in blank if own.gap >= _MANY_GAPS
        ][:2]
        for own in self.by_effect().features[:1] if self.shift and self.shift.size != "none" else ():
            if own.effect is not None and own.effect >= NOTABLE_EFFECT:
                effect = effect_in_words(own.effect, has_classes=not isinstance(self.samples, NumberSamples))
                said.append(f"The change in {own.name.removesuffix(GAPS_SUFFIX)} matters most: it {effect}.")
        return said

    def by_effect(self) -> "Changes":
        """With the features that move the predictions most first."""
        order = sorted(range(len(self.features)), key=lambda at: -(self.features[at].effect or 0))
        features, distributions = (
            tuple(own[at] for at in order) for own in (self.features, self.distributions)
        )
        return replace(self, features=features, distributions=distributions)

    def scatter(self, settings: ViewSettings) -> Scatter:
        """By domain, unless a feature has been chosen."""
        colouring = colours(
            self.samples,
            "before",
            "feature" if settings.colouring == "feature" else "domain",
            settings.feature,
        )
        chart = scatter_of(self.samples, self.plot, "As loaded", colouring)
        return with_contours(chart) if settings.contours else chart

    def typical(self) -> tuple[np.ndarray, np.ndarray]:
        """The samples of the sources, and of the target, that are most plainly of their side; those first."""
        order = np.argsort(self.plot.points[:, 0], kind="stable")
        in_target = self.samples.in_target[order]
        return order[~in_target][:_MOST_TYPICAL], order[in_target][::-1][:_MOST_TYPICAL]

    def figure(self) -> tuple[list[list[Chart]], str]:
        charts: list[Chart] = [self.scatter(ViewSettings()), *self.distributions[:3]]
        charts += [chart for page in self.pages for chart in page.charts]
        return [charts[at : at + 2] for at in range(0, len(charts), 2)], self.sentence()


def find_changes(
    experiment: Experiment, series: Sequence[Domain] = (), progress: Progress = silent
) -> Changes:
    """``series`` is every domain in its order. With three or more, each is compared with the first source."""
    with reusing():
        prepared = as_loaded(experiment, progress)
        problem, samples, names = prepared.problem, Samples.of(prepared), prepared.feature_names
        recorded = as_recorded(prepared)
        shift, features = recorded.shift(progress), ()
        # The plot has the rows that are in play, which come first in each domain's part.
        parts = (
            np.split(np.concatenate(recorded.filled()), np.cumsum(recorded.sizes)) if recorded.gaps else []
        )
        in_play = [*problem.sources, problem.target]
        in_play = [part[: len(X)] for part, X in zip(parts, in_play, strict=False)] or in_play
        plot = shift_plane(in_play, progress, standardise=True)
        if prepared.encoding is None or prepared.encoding.words is not None:
            features = with_effects(
                recorded.most_shifted(MOST_FEATURES, progress), prepared, recorded, progress
            )
        if grid := pixel_grid(prepared.aligned[0], samples.domains):  # a blank margin is no stuck sensor
            features = tuple(replace(own, words="", is_fault=False) for own in features)
        distributions = tuple(recorded_chart(feature.name, recorded, samples) for feature in features)
        source, width = np.concatenate(in_play[:-1]), problem.target.shape[1] - len(recorded.indicators)
        sides = source[:, :width], in_play[-1][:, :width]
        pixels = [Page("Pixels", pixel_charts(*sides, grid, samples))] if grid else []
        charts = {
            "Curves": None if pixels else curves_chart(*sides, names and names[:width], samples),
            "Drift" if in_time_order(series) else "Each domain": drift_chart(
                experiment.sources[0], series, progress
            ),
            **(
                {"Labels": labels_chart(samples)}
                if isinstance(samples, NumberSamples)
                else {"Class shares": shares_chart(samples)}
            ),
            "Gaps": gaps_chart(recorded, samples),
        }
    pages = (*pixels, *(Page(name, (chart,)) for name, chart in charts.items() if chart is not None))
    return Changes(samples, shift, plot, features, distributions, pages, prepared.notes)


def change_in_words(feature: FeatureShift) -> str:
    return feature.words or feature.change or _means(feature.source_mean, feature.target_mean)


def _means(source: float, target: float) -> str:
    """Rounded alike, to three digits of their difference."""
    if 0 < (gap := abs(target - source)) < np.inf:
        places = 2 - int(np.floor(np.log10(gap)))
        source, target = round(source, places), round(target, places)
    return f"mean {number_text(source, 5)} → {number_text(target, 5)}"


def effect_text(feature: FeatureShift) -> str:
    return "" if feature.effect is None else f"{feature.effect:.0%}"


@dataclass(frozen=True, eq=False, repr=False)
class ShiftDescription:
    size: str | None
    auc: float | None
    p_value: float | None
    features: tuple[dict[str, Any], ...]
    summary: str
    notes: tuple[str, ...]

    @classmethod
    def of(cls, changes: Changes) -> "ShiftDescription":
        shift, features = changes.shift, tuple(map(asdict, changes.features))
        return cls(
            shift and shift.size,
            shift and shift.auc,
            shift and shift.p_value,
            features,
            changes.sentence(),
            changes.notes,
        )

    def __repr__(self) -> str:
        return self.summary


def describe_shift(sources: Any, target: Any, progress: Progress | None = None) -> ShiftDescription:
    """How much the target differs from the sources as they are, and in which features. No label is needed.

    Parameters
    ----------
    sources : Domain, DataFrame or matrix, or a list of them
    target : Domain, DataFrame or matrix
    progress : callable, optional
        Gets each step's update, and cancels by raising.

    Returns
    -------
    description
        With ``size`` ("none", "small", "moderate" or "large"), ``auc``, ``p_value``, a ``summary`` in words,
        ``notes``, and ``features``: up to 200 dicts, the most changed first. Each has its ``effect`` on the
        predictions, and ``words`` for a change such as another unit.

    Examples
    --------
    >>> describe_shift(*load_example("turned-clouds")).size
    'large'
    """
    from .._reading import frames_as_domains  # slow to import

    given = list(sources) if isinstance(sources, list | tuple) else [sources]
    *taught, target = (domain for own in frames_as_domains(given, [target], False) for domain in own)
    experiment = Experiment(tuple(taught), target)
    return ShiftDescription.of(find_changes(experiment, (), progress or silent))

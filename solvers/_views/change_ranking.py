"""Which changes matter: each one's effect on the predictions of trees that were trained on the sources."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._core import Progress, Update, recorded_column
from .._measures import (
    GAPS_SUFFIX,
    MOST_EFFECT_ROWS,
    ColumnSummary,
    Effects,
    FeatureShift,
    Recorded,
    column_change,
    column_name,
)
from .._models import Classifier, Regressor, predicted_values
from .._numerics import spread_rows
from .._pipeline import Prepared

_MOST_TRAINED, _WIDEST, _MOST_WEIGHED = 1000, 200, 30


def with_effects(
    features: Sequence[FeatureShift], loaded: Prepared, recorded: Recorded, progress: Progress
) -> tuple[FeatureShift, ...]:
    """The largest changes get their effects, if the sources have labels. Of very many, none tells alone."""
    problem, has_classes = loaded.problem, loaded.values is None
    is_labelled = any((codes >= 0).any() for codes in problem.source_codes)
    if not features or not is_labelled or problem.target.shape[1] > _WIDEST:
        return tuple(features)
    # A column that is empty in the target is no feature of the run. Here it is, at the sources' median.
    empty = (own.name.removesuffix(GAPS_SUFFIX) for own in features if own.is_fault)
    lost = {name: own for name in empty if not recorded.sides(name) and (own := _of_sources(name, loaded))}
    for parts in reversed(lost.values()):
        median = float(np.nanmedian(np.concatenate(parts)))
        columns = [*(np.nan_to_num(own, nan=median) for own in parts), np.full(len(problem.target), median)]
        *sources, target = map(np.column_stack, zip(columns, [*problem.sources, problem.target], strict=True))
        problem = replace(problem, sources=sources, target=target)
    rows, labels = problem.labelled_sources()
    if has_classes and 2 * len(np.unique(labels)) > len(labels):
        return tuple(features)
    kept = spread_rows(rows, _MOST_TRAINED, labels if has_classes else None)
    model = (Classifier if has_classes else Regressor)("extra-trees").train(
        rows[kept], labels[kept], progress
    )

    def predict(X: np.ndarray) -> np.ndarray:
        progress(Update("Weighing the changes"))
        return model.predict(X) if has_classes else predicted_values(model, X)

    X = problem.target[spread_rows(problem.target, MOST_EFFECT_ROWS)]
    effects = Effects(
        X, recorded.indicators, predict, predict(X), None if has_classes else float(labels.std())
    )
    names = [*lost, *(column_name(recorded.names, at) for at in range(X.shape[1] - len(lost)))]
    places = {name: at for at, name in enumerate(names)}

    def weighed(feature: FeatureShift) -> FeatureShift:
        name = feature.name.removesuffix(GAPS_SUFFIX) if feature.is_fault else feature.name
        if name in lost:
            return replace(
                feature, effect=effects.of(ColumnSummary.of(name, np.concatenate(lost[name])), places[name])
            )
        if (sides := recorded.sides(name)) is None:
            return feature
        return replace(
            feature, effect=effects.of(sides[0], places.get(name)) if column_change(*sides) else 0.0
        )

    return (*map(weighed, features[:_MOST_WEIGHED]), *features[_MOST_WEIGHED:])


def _of_sources(name: str, loaded: Prepared) -> list[np.ndarray]:
    """A column of each source's rows in play. None of them unless all have it."""
    sources = loaded.experiment.sources
    if not all(name in (own.feature_names or ()) for own in sources):
        return []
    return [
        recorded_column(own, list(own.feature_names or ()).index(name))[rows]
        for own, rows in zip(sources, loaded.rows, strict=False)
    ]

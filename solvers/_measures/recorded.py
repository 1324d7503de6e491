"""The domains as they were recorded. Filling gaps would invent a shift, and dropping their rows hide one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .._core import Domain, Indicator, Progress, folded, indicator_values
from .change_words import column_change
from .column_summary import ColumnSummary, filled_cells
from .feature_shift import GAPS_SUFFIX, FeatureShift, category_shift, gap_shift, most_shifted
from .shift import Shift, column_name, measure_shift

_SIGNIFICANT = 0.01
_MOST_TESTED = 200
_MOST_NAMED = 60


@dataclass(frozen=True, eq=False)
class Recorded:
    """The sources' rows and then the target's."""

    X: Sequence[np.ndarray]
    """Of the pooled sources and of the target, with NaN for a gap."""
    names: Sequence[str] | None
    indicators: Sequence[Indicator]
    categories: Mapping[str, np.ndarray]
    gaps: Mapping[str, np.ndarray]
    """For each column that has any, True in its blank rows."""
    sizes: Sequence[int]
    """Of the sources."""

    @classmethod
    def of(
        cls, domains: Sequence[Domain], rows: Sequence[np.ndarray], parts: Sequence[np.ndarray]
    ) -> "Recorded":
        """Aligned ``domains`` end with the target. ``parts`` are their ``rows``, dense and unscaled."""
        names, indicators = domains[-1].feature_names, domains[-1].provenance.indicators
        restored, cells = zip(*map(_restored, domains, rows, parts), strict=True)
        sizes = [len(X) for X in restored]
        X = [restored[0] if len(restored) == 2 else np.concatenate(restored[:-1]), restored[-1]]
        categories = {
            name: np.concatenate([own[name] for own in cells])
            for name in cells[0]
            if all(name in own for own in cells)
        }
        gaps = {
            column_name(names, at): np.isnan(np.concatenate([side[:, at] for side in X]))
            for at in np.flatnonzero(np.isnan(X[0].sum(0) + X[1].sum(0))).tolist()
        }
        gaps |= {name: blank for name, own in categories.items() if (blank := ~own.astype(bool)).any()}
        return cls(X, names, indicators, categories, gaps | _empty_columns(domains, sizes), sizes[:-1])

    @property
    def in_target(self) -> np.ndarray:
        return np.repeat([False, True], [len(side) for side in self.X])

    def values(self, name: str) -> np.ndarray:
        if name in self.categories:
            return self.categories[name]
        return np.concatenate([side[:, self._places[name]] for side in self.X]).astype(float)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {column_name(self.names, at): at for at in range(self.X[1].shape[1])}

    def changed_gaps(self) -> dict[str, FeatureShift]:
        """By column, where the share of gaps differs by more than chance."""
        from scipy.stats import fisher_exact  # slow to import

        in_target = self.in_target
        found = {
            name: gap_shift(name, blank[~in_target], blank[in_target]) for name, blank in self.gaps.items()
        }
        largest = sorted(found, key=lambda name: -found[name].gap)[:_MOST_TESTED]

        def p_value(blank: np.ndarray) -> float:
            return float(fisher_exact(np.bincount(2 * in_target + blank, minlength=4).reshape(2, 2))[1])  # pyright: ignore[reportArgumentType]

        return {name: found[name] for name in largest if p_value(self.gaps[name]) < _SIGNIFICANT}

    def filled(self) -> list[np.ndarray]:
        """Both sides with the same value in every gap of a column, which cannot tell them apart."""
        gappy = np.flatnonzero(np.isnan(self.X[0].sum(0) + self.X[1].sum(0)))
        if not len(gappy):
            return list(self.X)
        sides = [side.copy() for side in self.X]
        for at in gappy:
            values = np.concatenate([side[:, at] for side in sides])
            median = 0.0 if np.isnan(values).all() else np.nanmedian(values)
            for side in sides:
                side[np.isnan(side[:, at]), at] = median
        return sides

    def shift(self, progress: Progress) -> Shift | None:
        sides, in_target = self.filled(), self.in_target
        rng = np.random.default_rng(
            0
        )  # a column that is blank throughout one side must not pass for its name
        added = [self.gaps[name] + rng.normal(0, 1e-6, len(in_target)) for name in self.changed_gaps()]
        added += [own for name in self.categories if (own := self._sides_of_rare_categories(name)).any()]
        if added:
            columns = np.column_stack(added)
            sides = [np.hstack([sides[0], columns[~in_target]]), np.hstack([sides[1], columns[in_target]])]
        return measure_shift(sides[0], sides[1], progress, names=self.names, sizes=self.sizes)

    def _sides_of_rare_categories(self, name: str) -> np.ndarray:
        """For a category that has no indicator: how far its other rows lean to the target."""
        cells, lean = self.categories[name], self.in_target - self.in_target.mean()
        common = {None, *(one.value for one in self.indicators if one.column == name)}
        is_rare = np.array([cell not in common for cell in cells.tolist()])
        if len(common) == 1 or is_rare.mean() < 0.1:
            return np.zeros(len(cells))
        codes = np.unique(cells.astype(str), return_inverse=True)[1]
        others = np.bincount(codes)[codes] - 1
        return is_rare * (np.bincount(codes, lean)[codes] - lean) / np.maximum(others, 1)

    def most_shifted(self, count: int, progress: Progress) -> tuple[FeatureShift, ...]:
        """A text column counts as one feature, and the share of a column's gaps as one of its own."""
        width, in_target = self.X[1].shape[1] - len(self.indicators), self.in_target
        source, target = (side[:, :width] for side in self.X)
        found = (
            [*most_shifted(source, target, self.names, count, progress, sizes=self.sizes)] if width else []
        )
        for name in dict.fromkeys(one.column for one in self.indicators):
            sides = [
                own[own.astype(bool)]
                for own in (self.categories[name][~in_target], self.categories[name][in_target])
            ]
            if all(map(len, sides)):
                found.append(category_shift(name, *sides))
        found += self.changed_gaps().values()
        largest = sorted(found, key=lambda feature: -round(feature.gap, 9))[:count]
        return tuple(self._named(own) if at < _MOST_NAMED else own for at, own in enumerate(largest))

    def sides(self, name: str) -> tuple[ColumnSummary, np.ndarray] | None:
        """A column as it usually is, and in the target. None for one that is no feature."""
        if name not in self.categories and name not in self._places:
            return None
        values, in_target = self.values(name), self.in_target
        return ColumnSummary.of(name, values[~in_target]), values[in_target]

    def _named(self, feature: FeatureShift) -> FeatureShift:
        if feature.name.endswith(GAPS_SUFFIX) and feature.name not in self._places:
            is_empty = feature.target_mean == 1 > feature.source_mean
            return replace(feature, words="is empty", is_fault=True) if is_empty else feature
        sides = self.sides(feature.name)
        change = sides and column_change(replace(sides[0], gaps=0.0), filled_cells(sides[1]))
        if change is None or change.kind not in ("stuck", "unit", "offset", "spread"):
            return feature
        return replace(feature, words=change.phrase, is_fault=change.is_fault)


def _restored(domain: Domain, rows: np.ndarray, X: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """With its gaps open again, and as large a share of its dropped rows as ``rows`` are of the others."""
    known = domain.provenance
    cells = {name: own[rows] for name, own in known.categorical.items()}
    if known.gaps is not None and known.gaps.shape[1] == X.shape[1]:
        X = np.where(known.gaps[rows].toarray(), np.nan, X)
    if not known.dropped:
        return X, cells
    dropped = {folded(name): own for name, own in known.dropped.items()}
    count = len(next(iter(dropped.values())))
    taken = np.random.default_rng(0).permutation(count)[: round(count * len(rows) / domain.X.shape[0])]
    numeric = [
        folded(column_name(domain.feature_names, at)) for at in range(X.shape[1] - len(known.indicators))
    ]
    if not dropped.keys() >= {*numeric, *map(folded, cells)}:  # its columns were resampled since
        return X, cells
    lost = {name: _spelled_as(own, dropped[folded(name)][taken]) for name, own in cells.items()}
    columns = [dropped[name][taken].astype(float) for name in numeric]
    added = np.column_stack(
        [*columns, *([indicator_values(lost, known.indicators)] if known.indicators else [])]
    )
    added[np.isinf(added)] = np.nan
    return np.vstack([X, added]), {name: np.concatenate([own, lost[name]]) for name, own in cells.items()}


def _spelled_as(model: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Aligning gave each category one spelling, but not in the rows that were dropped before it."""
    usual = {folded(cell): cell for cell in set(model.tolist()) if cell}
    texts = [cell if cell is None or isinstance(cell, str) else f"{cell:.0f}" for cell in cells.tolist()]
    return np.array([text and usual.get(folded(text), text) for text in texts], object)


def _empty_columns(domains: Sequence[Domain], sizes: Sequence[int]) -> dict[str, np.ndarray]:
    """Those that are no features for being blank throughout a domain, though another has them filled."""
    headers = [domain.provenance.header for domain in domains]
    empty = [set(map(folded, header.empty)) if header else set() for header in headers]
    filled = {folded(name): name for header in headers if header for name in header.features}
    return (
        {
            name: np.repeat([key in own for own in empty], sizes)
            for key, name in filled.items()
            if any(key in own for own in empty)
        }
        if any(empty)
        else {}
    )

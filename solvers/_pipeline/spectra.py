"""Columns that are named by their place on an axis, such as wavelengths, matched by that value."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from .._core import Domain, ShiftlensError, listed

_POSITION = re.compile(
    r"(?i)(?:x|wl?|nm|band|abs)?[_ ]?(\d+(?:[.,]\d+)?(?:e[-+]\d+)?)[_ ]?(?:nm|[µu]m|cm-1|hz|ev)?"
)
_FEWEST = 8
_SAME = 1e-3
"""Of a step: positions that differ by less were only rounded differently."""


def on_one_axis(domains: Sequence[Domain], notes: list[str]) -> list[Domain]:
    """Each spectrum under the first one's names, resampled where its grid is another. All have names."""
    axes = [_axis(domain) for domain in domains]
    if not all(axes):
        return list(domains)
    names, grid = domains[0].feature_names or (), np.array(list(axes[0].values()))
    step = float(np.median(np.abs(np.diff(grid))))
    spans = [(min(axis.values()), max(axis.values())) for axis in axes]
    low, high = max(low for low, _ in spans), min(high for _, high in spans)
    shared = {at: x for at, x in axes[0].items() if low - step / 2 <= x <= high + step / 2}
    if len(shared) < 2:
        ranges = (f"{one.name} from {a:g} to {b:g}" for one, (a, b) in zip(domains, spans, strict=True))
        raise ShiftlensError(f"The spectra do not overlap: {listed(ranges)}. Give them the same unit.")
    wanted, titles = np.array(list(shared.values())), [names[at] for at in shared]
    return [
        domains[0],
        *(
            _on_grid(own, axis, wanted, titles, domains[0].name, notes)
            for own, axis in zip(domains[1:], axes[1:], strict=True)
        ),
    ]


def _axis(domain: Domain) -> dict[int, float]:
    """By column. Empty unless many names run one way in even steps, and do more than count the columns."""
    matches = enumerate(map(_POSITION.fullmatch, domain.feature_names or ()))
    axis = {at: float(match[1].replace(",", ".")) for at, match in matches if match}
    if len(axis) < _FEWEST or domain.provenance.encoding:
        return {}
    x = np.array(list(axis.values()))
    steps = np.diff(x) * np.sign(x[-1] - x[0])
    is_even = steps.min() > 0 and np.mean(np.abs(np.diff(steps)) <= 0.5 * steps[1:]) >= 0.8
    is_count = x.min() <= 2 and np.median(steps) == 1 and not np.any(x % 1)
    return axis if is_even and not is_count else {}


def _on_grid(
    domain: Domain,
    axis: dict[int, float],
    wanted: np.ndarray,
    titles: list[str],
    model: str,
    notes: list[str],
) -> Domain:
    columns = np.array(sorted(axis, key=axis.__getitem__))
    x, names = np.array([axis[at] for at in columns]), list(domain.feature_names or ())
    place = np.interp(wanted, x, np.arange(len(x)))
    nearest = np.rint(place).astype(int)
    is_same = np.abs(x[nearest] - wanted) <= _SAME * np.median(np.diff(x))
    if is_same.all() or sparse.issparse(domain.X):
        for at, title in zip(columns[nearest[is_same]], np.array(titles)[is_same].tolist(), strict=True):
            names[at] = title
        return (
            domain
            if names == list(domain.feature_names or ())
            else replace(domain, feature_names=tuple(names))
        )
    notes.append(f"The spectra of {domain.name} are on another grid, and were resampled to that of {model}.")
    left, right, share = columns[np.floor(place).astype(int)], columns[np.ceil(place).astype(int)], place % 1
    rest = np.array([at for at in range(len(names)) if at not in axis], int)
    X, gaps = domain.X, domain.provenance.gaps
    if gaps is not None:
        gaps = sparse.hstack([gaps[:, left] + gaps[:, right], gaps[:, rest]], "csr")
    return replace(
        domain,
        X=np.hstack([X[:, left] * (1 - share) + X[:, right] * share, X[:, rest]]),
        feature_names=(*titles, *(names[at] for at in rest)),
        provenance=replace(domain.provenance, gaps=gaps),
    )

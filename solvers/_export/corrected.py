"""The target's features as the method corrected them: in the user's own units, or as one shared embedding."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .._core import Domain, Progress, ShiftlensError, floats, folded, listed, silent, take_rows
from .._numerics import Affine, principal
from .._pipeline import RECIPES, ROW_STEPS, Result
from .._review import moved_rows
from .own_columns import Additions, write_own_table

_DIGITS = 7
_EXACT = 1e-4
"""Of a column's spread: what single precision leaves."""
_DIRECTIONS = 50


def corrected_features(result: Result, progress: Progress = silent) -> tuple[Additions, str]:
    """And a sentence that says what they are.

    Each corrected row is what the largest source would have recorded to be adapted to the same place.
    """
    prepared, moved, target = result.prepared, moved_rows(result, progress), result.experiment.target
    at, rows = int(np.argmax([len(X) for X in moved[:-1]])), prepared.rows[-1]
    aligned, restored, source, own = prepared.aligned[-1], None, np.empty(0), np.empty(0)
    if prepared.encoding is None and not prepared.is_sparse:
        source, own = (floats(take_rows(prepared.aligned[side], prepared.rows[side])) for side in (at, -1))
        pair = _turned_back(result, at, moved[-1]) or (moved[at], moved[-1])
        restored = _in_units(source, own, *pair, RECIPES[prepared.recipe].rows)
    places = _given_columns(target, aligned)
    if restored is None or places is None:
        columns = {f"adapted_{at + 1}": _rounded(own) for at, own in enumerate(moved[-1].T)}
        said = "the method's features have no units of yours, so they are added as adapted_1 and so on."
        return Additions(target, rows, columns), f"{target.name}: {said}"

    features, changed, gaps = {}, [], aligned.provenance.gaps
    for column, place in enumerate(places):
        old, new = own[:, column], restored[:, column]
        is_flag = len(np.union1d(source[:, column], old)) <= 2
        if is_flag or np.abs(new - old).max() <= _EXACT * max(source[:, column].std(), old.std()):
            new = old
        else:
            new = _rounded(new)
            changed.append(place)
        features[place] = (
            new if gaps is None else np.where(gaps[rows][:, [column]].toarray()[:, 0], np.nan, new)
        )
    if not changed:
        return Additions(
            target, rows, {}, features, frozenset(changed)
        ), f"{target.name}: the method left every feature as it was."
    names = [
        f"column {at + 1}" if target.feature_names is None else target.feature_names[at] for at in changed
    ]
    said = f"{target.name} has the units of {prepared.aligned[at].name} in {listed(names, 8)}."
    return Additions(target, rows, {}, features, frozenset(changed)), said


def write_corrected(results: Sequence[Result], path: Path, progress: Progress = silent) -> list[str]:
    """The targets' own tables with their features corrected. Returns notes for the user."""
    if path.suffix.lower() == ".h5ad":
        nothing = [Additions(own.experiment.target, own.prepared.rows[-1], {}) for own in results]
        notes = write_own_table(nothing, path, lambda: shared_embedding(results, progress))
        return ["X is as it was, and the corrected rows are X_shiftlens in obsm.", *notes]
    parts, said = zip(*(corrected_features(result, progress) for result in results), strict=True)
    return [*said, *write_own_table(parts, path)]


def _turned_back(result: Result, at: int, moved_target: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """A source as it was prepared, and the target beside it, if the method only turned or stretched it."""
    way = result.fit.source_maps[at]
    if not isinstance(way, Affine) or way.matrix is None or way.matrix.shape[0] != way.matrix.shape[1]:
        return None
    inverse, _, rank, _ = np.linalg.lstsq(way.matrix.astype(float), np.eye(len(way.matrix)), rcond=1e-5)
    if rank < len(inverse):
        return None
    return result.prepared.problem.sources[at], (
        moved_target - (0 if way.offset is None else way.offset)
    ) @ inverse


def _given_columns(given: Domain, aligned: Domain) -> list[int] | None:
    """Each aligned feature's index in the domain as given, indicators apart. None if they were resampled."""
    width = aligned.X.shape[1] - len(aligned.provenance.indicators)
    if given.feature_names is None or aligned.feature_names is None:
        return list(range(width)) if given.X.shape[1] == width else None
    if list(given.feature_names) == list(aligned.feature_names[:width]):
        return list(range(width))
    places = {folded(str(name)): at for at, name in enumerate(given.feature_names)}
    found = [places.get(folded(str(name))) for name in aligned.feature_names[:width]]
    return None if None in found else [at for at in found if at is not None]


def _in_units(
    source: np.ndarray, target: np.ndarray, moved_source: np.ndarray, moved_target: np.ndarray, step: str
) -> np.ndarray | None:
    """The moved target, through the inverse of the source's own way. None where that way loses something."""
    recorded, own = (ROW_STEPS[step](X.astype(float)) for X in (source, target))
    moved_source, moved_target = moved_source.astype(float), moved_target.astype(float)
    back = _by_column(recorded, own, moved_source, moved_target)
    if back is None and len(recorded) > 2 * moved_source.shape[1]:
        again, back = _regressed(moved_source, recorded, moved_source, moved_target)
        back = back if _agree(again, recorded) else None
    if back is None or not step:
        return back
    if step == "root":
        back = np.sign(back) * back**2
    # The step took away each row's size, which is given back.
    sizes = np.linalg.norm(target, 2 if step == "length" else 1, axis=1, keepdims=True)
    return back * sizes


def _by_column(
    source: np.ndarray, target: np.ndarray, moved_source: np.ndarray, moved_target: np.ndarray
) -> np.ndarray | None:
    """Where each column was moved by itself, and kept its order."""
    if moved_source.shape != source.shape:
        return None
    back = target.copy()
    for at, (x, moved) in enumerate(zip(source.T, moved_source.T, strict=True)):
        if not np.ptp(x):
            continue
        if not np.ptp(moved):
            return None
        again, back[:, at] = (
            own[:, 0] for own in _regressed(moved[:, None], x[:, None], moved[:, None], moved_target[:, [at]])
        )
        if not _agree(again, x):
            order = np.lexsort((-moved, x))
            if (np.diff(moved[order]) < 0).any():
                return None
            back[:, at] = np.interp(moved_target[:, at], moved[order], x[order])
    return back


def _regressed(X: np.ndarray, Y: np.ndarray, *applied_to: np.ndarray) -> list[np.ndarray]:
    centre, level = X.mean(0), Y.mean(0)
    weights = np.linalg.lstsq(X - centre, Y - level, rcond=1e-7)[0]
    return [(own - centre) @ weights + level for own in applied_to]


def _agree(first: np.ndarray, second: np.ndarray) -> bool:
    return bool(np.all((first - second).std(0) <= _EXACT * second.std(0) + 1e-12 * np.abs(second).max(0)))


def _rounded(values: np.ndarray) -> np.ndarray:
    """To some digits of the column's spread, beyond which there is only rounding."""
    spread = float(values.std()) or float(np.abs(values).max()) or 1.0
    return values.astype(float).round(_DIGITS - 1 - int(np.floor(np.log10(spread))))


def shared_embedding(
    results: Sequence[Result], progress: Progress = silent
) -> list[tuple[Domain, np.ndarray, np.ndarray]]:
    """Sources and targets, with their rows in play, in the leading directions of the first result's space.

    Each target was adapted for itself. Its space is carried over by the source rows that both spaces hold.
    """
    found: dict[Domain, tuple[np.ndarray, np.ndarray]] = {}
    for result in results:
        parts = moved_rows(result, progress)
        if parts[0].shape[1] > _DIRECTIONS:
            spread = principal(parts, _DIRECTIONS, progress)
            parts = [(X - spread.mean) @ spread.basis for X in parts]
        domains, rows, theirs, ours = result.experiment.domains, result.prepared.rows, [], []
        for domain, own, X in zip(domains[:-1], rows, parts, strict=False):
            if domain in found:
                _, first, second = np.intersect1d(found[domain][0], own, return_indices=True)
                theirs.append(found[domain][1][first])
                ours.append(X[second])
        if found and not sum(map(len, ours)):
            raise ShiftlensError(
                f"{domains[-1].name} was adapted from other sources than the first target, so the two "
                "have no space in common. Give them a table each."
            )
        if found:
            parts = _regressed(np.vstack(ours), np.vstack(theirs), *parts)
        for domain, own, X in zip(domains, rows, parts, strict=True):
            found.setdefault(domain, (own, X))
    return [(domain, *own) for domain, own in found.items()]

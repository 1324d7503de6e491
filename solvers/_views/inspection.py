"""One row, opened: its values, its classes, and the rows that decided them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from .._core import UNLABELLED, Curves, Domain, row_blocks
from .._measures import stacked_rows
from .._methods import Problem
from .._pipeline import Prepared
from .row_pictures import row_curve, row_pictures
from .samples import Samples, Side, feature_names
from .scene import Scene

_NEIGHBOURS = 3
_MOST_VALUES = 200
_MOST_ERRORS = 5


@dataclass(frozen=True)
class Relatives:
    """Other samples that bear on a row, the closest first."""

    title: str
    about: str
    indices: tuple[int, ...]
    outcome: str = ""
    """What was predicted from them."""
    tone: Literal["gain", "loss", "even"] = "even"


@dataclass(frozen=True)
class RowFacts:
    title: str
    facts: tuple[tuple[str, str], ...]
    relatives: tuple[Relatives, ...]
    errors: tuple[tuple[str, str], ...]
    """The features that hold most of what could not be rebuilt, with their shares of it."""
    values: tuple[tuple[str, str], ...]
    values_note: str
    pictures: tuple[tuple[str, np.ndarray], ...] = ()
    """Of a row of pixels, by title."""
    curve: Curves | None = None


def inspect_row(scene: Scene, index: int) -> RowFacts:
    samples, adapted = scene.samples, scene.adapted()
    facts = [(f"True {samples.noun}", samples.label_text(samples.truth[index]) or "unknown")]
    if score := samples.outlier_text(index):
        facts.append(("Outlier score", score))
    stages: dict[Side, Problem] = {
        "before": scene.backdrop.unadapted(),
        **({"after": adapted} if adapted else {}),
    }
    relatives = [_nearest(samples, index, side, problem) for side, problem in stages.items()]
    errors: tuple[tuple[str, str], ...] = ()
    if scene.coupling is not None and not samples.in_target[index]:
        source = int(samples.domain[index])
        place = index - int(np.searchsorted(samples.domain, source))
        weights = scene.coupling.target @ scene.coupling.sources[source][place]
        heaviest = np.flatnonzero(samples.in_target)[np.argsort(-weights)[:_NEIGHBOURS]]
        relatives.append(Relatives("Rebuilt from", "Heaviest target rows", tuple(heaviest.tolist())))
        errors = _largest_errors(
            scene.coupling.terms(source, np.array([place]))[2][0], scene.backdrop.prepared
        )
    if pictures := row_pictures(scene, index):  # they say more than a list of pixels would
        return RowFacts(row_title(samples, index), tuple(facts), tuple(relatives), (), (), "", pictures)
    return RowFacts(
        row_title(samples, index),
        tuple(facts),
        tuple(relatives),
        errors,
        *row_values(samples.domains[samples.domain[index]], int(samples.row[index])),
        curve=row_curve(scene, index),
    )


def row_title(samples: Samples, index: int) -> str:
    return (
        f"{samples.domain_names[samples.domain[index]]} / "
        f"{samples.name(index) or f'row {samples.number[index]}'}"
    )


def row_values(domain: Domain, row: int) -> tuple[tuple[tuple[str, str], ...], str]:
    """As loaded, by name. Of a wide row only the largest, which the note then says."""
    if domain.provenance.encoding is not None:  # an encoder's numbers mean nothing to a reader
        return (), ""
    numbers = domain.X[[row]]
    numbers = (numbers.toarray() if sparse.issparse(numbers) else numbers)[0].astype(float)
    columns, names, note = np.arange(len(numbers)), feature_names(domain), ""
    if len(columns) > _MOST_VALUES:
        columns = np.argsort(-np.abs(numbers), kind="stable")[:_MOST_VALUES]
        note = f"The {_MOST_VALUES} largest of {len(numbers):,}"
    filled = (
        set() if domain.provenance.gaps is None else set(domain.provenance.gaps[[row]].nonzero()[1].tolist())
    )
    texts = [(name, values[row] or "(blank)") for name, values in domain.provenance.categorical.items()]
    shown = [
        (str(names[at]), f"{numbers[at]:.6g}" + (" (filled in)" if at in filled else ""))
        for at in columns.tolist()
    ]
    return (*texts, *shown), note


def _nearest(samples: Samples, index: int, side: Side, problem: Problem) -> Relatives:
    """Of the other side: a target row's nearest training rows of the sources, or a source row's in the
    target."""
    parts, in_target = [*problem.sources, problem.target], bool(samples.in_target[index])
    row = stacked_rows(parts, np.array([index]))[0]
    others = problem.sources if in_target else [problem.target]
    squares = np.concatenate(
        [((X[block] - row) ** 2).sum(1) for X in others for block in row_blocks(*X.shape)]
    )
    if in_target and (trained := np.concatenate(problem.source_codes) != UNLABELLED).any():
        squares[~trained] = np.inf
    nearest = np.flatnonzero(samples.in_target != in_target)[np.argsort(squares, kind="stable")[:_NEIGHBOURS]]
    predicted, tone = samples.predicted[side][index], samples.tone(index, side)
    about = f"Nearest {'source' if in_target else 'target'} rows"
    return Relatives(side.capitalize(), about, tuple(nearest.tolist()), samples.label_text(predicted), tone)


def _largest_errors(error: np.ndarray, prepared: Prepared) -> tuple[tuple[str, str], ...]:
    if prepared.reduction.matrix is not None:
        error = prepared.reduction.matrix @ error
    shares, names = error**2 / (error @ error or 1.0), prepared.feature_names
    return tuple(
        (str(names[at]) if names else f"column {at + 1}", f"{shares[at]:.0%}")
        for at in np.argsort(-shares)[:_MOST_ERRORS].tolist()
        if shares[at] > 0
    )


def selection_facts(samples: Samples, mask: np.ndarray) -> tuple[tuple[str, str], ...]:
    """How many of the selected rows each domain has, how well they were predicted, and what they are."""
    facts = [
        (samples.domain_names[at], f"{count:,}")
        for at, count in enumerate(np.bincount(samples.domain[mask]))
        if count
    ]
    return *facts, *samples.scores_of(mask), *samples.labels_of(mask)

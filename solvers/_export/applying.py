"""Classifying a file with a saved model. It is read and matched as a run's target would be."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .._core import Domain, Progress, ShiftlensError, counted, floats, folded, listed, take_rows
from .._measures import (
    FEWEST_ROWS,
    MOST_EFFECT_ROWS,
    ColumnChange,
    Drift,
    Effects,
    column_name,
    effect_in_words,
)
from .._reading import NeedsChoice, Reading, ReadOptions
from .._tasks import TASK_KINDS, ClassScores
from .columns import Part
from .model import FittedModel, site_of

_MOST_NAMED, _MOST_FAULTS, _MOST_WEIGHED = 3, 8, 20


def read_for_model(
    model: FittedModel, path: Path, options: ReadOptions, progress: Progress
) -> tuple[ReadOptions, Reading]:
    """The options that held, and the reading. At a gap, NeedsChoice offers the model's own rule first."""
    own = model.columns()
    if model.site_column is not None and options.domain_column is None:
        with suppress(ShiftlensError):  # a file of one site need not have the column
            return read_for_model(model, path, replace(options, domain_column=model.site_column), progress)
    options = replace(options, categories=options.categories and bool(own.provenance.indicators))
    try:
        return _read_with_columns(own, path, options, progress)
    except NeedsChoice as choice:
        rule = model.table.missing
        if choice.option != "missing" or rule == "error":
            raise
        done = "dropped" if rule == "drop" else "imputed"
        answers = dict(sorted(choice.answers.items(), key=lambda answer: answer[1] != rule))
        question = f"{choice.question} In the data that the model was fitted on, such gaps were {done}."
        raise NeedsChoice(question, choice.option, answers) from choice


def _read_with_columns(
    own: Domain, path: Path, options: ReadOptions, progress: Progress
) -> tuple[ReadOptions, Reading]:
    from .._reading import read_beside  # slow to import

    options, reading = read_beside(path, options, progress, [own])
    # A rule may set aside, as empty, an id or a prediction, what the model was given as a feature.
    needed = set(map(folded, own.feature_names or ())) - {folded(str(name)) for name in options.drop}
    aside = [
        name
        for domain in reading.domains
        if domain.provenance.header
        for name in domain.provenance.header.others
        # In a few rows, a blank column is no more than a gap.
        if name not in domain.provenance.header.empty or domain.X.shape[0] < FEWEST_ROWS
    ]
    aside += [name for domain in reading.domains for name in domain.provenance.categorical]
    if kept := [name for name in dict.fromkeys(aside) if folded(name) in needed]:
        return read_beside(path, replace(options, as_number=(*options.as_number, *kept)), progress, [own])
    return options, reading


@dataclass(frozen=True, eq=False)
class Applied:
    """A model's predictions for some domains, which have its spelling of each class."""

    parts: Sequence[Part]
    drifts: Sequence[Drift | None]
    """None with too few rows, or for a model of version 1."""
    notes: Sequence[str]
    changes: Sequence[Sequence[tuple[ColumnChange, float]]]
    """Of each domain's columns, with their effects on the predictions: faults, then the largest effects."""

    def warnings(self) -> list[str]:
        said = []
        for part, drift, changes in zip(self.parts, self.drifts, self.changes, strict=True):
            if drift is None or drift.size == "none":
                continue
            has_classes = part.predictions is not None and part.predictions.task.has_classes
            named = [
                f"{change}, which {effect_in_words(effect, has_classes=has_classes)}."
                for at, (change, effect) in enumerate(changes[:_MOST_FAULTS])
                if at < _MOST_NAMED or change.is_fault
            ]
            if len(changes) > len(named):
                named.append(f"Also changed: {listed(change.name for change, _ in changes[len(named) :])}.")
            opening = (
                f"{part.domain.name} has drifted from the target that the model was fitted for, so it may do "
                f"worse there. The shift is {drift.size}."
            )
            said.append(" ".join([opening, *named]))
        return said

    def summary(self) -> list[str]:
        lines = []
        for part in self.parts:
            said, scores = (
                [f"{part.domain.name}: {counted(len(part.rows), 'row')} predicted"],
                part.predictions and part.predictions.scores,
            )
            if scores is not None:
                said.append(f"accuracy {scores.figure}" if isinstance(scores, ClassScores) else str(scores))
            lines.append(", ".join(said))
        return lines


def apply_model(model: FittedModel, domains: Sequence[Domain], progress: Progress, site: str = "") -> Applied:
    """``site`` picks one part of a model by site for all ``domains``."""
    parts, drifts, notes, changes = [], [], [], []
    for given in domains:
        part = model.for_site(site or site_of(given))
        domain, own = part.matched(given, progress)
        predictions, drift = part.classify(domain, progress)
        parts.append(Part(replace(given, y=domain.y), np.arange(len(predictions.values)), predictions))
        drifts.append(drift)
        changes.append(_with_effects(model, domain, drift.changes if drift else (), progress))
        notes += own
    return Applied(parts, drifts, list(dict.fromkeys(notes)), changes)


def _with_effects(
    model: FittedModel, matched: Domain, changes: Sequence[ColumnChange], progress: Progress
) -> list[tuple[ColumnChange, float]]:
    if not changes or model.usual is None:
        return []
    count = matched.X.shape[0]
    sample = replace(take_rows(matched, np.arange(0, count, count // MOST_EFFECT_ROWS + 1)), y=None)

    def predict(X: np.ndarray) -> np.ndarray:
        return model.classify(replace(sample, X=X), progress, tells_drift=False)[0].values

    has_classes, predicted = TASK_KINDS[model.task].has_classes, predict(X := floats(sample))
    unit = None if has_classes else float(predicted.std())
    effects = Effects(X, sample.provenance.indicators, predict, predicted, unit)
    places = {column_name(sample.feature_names, at): at for at in range(X.shape[1])}
    usual = {own.name: own for own in model.usual.columns}
    largest = sorted(changes, key=lambda change: (not change.is_fault, -change.size))[:_MOST_WEIGHED]
    found = [(change, effects.of(usual[change.name], places.get(change.name))) for change in largest]
    return sorted(found, key=lambda own: (not own[0].is_fault, -own[1]))

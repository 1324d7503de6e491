"""Classifying a file with a saved model. It is read and matched as a run's target would be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .._core import Domain, Progress, counted, folded
from .._measures import Shift
from .._reading import NeedsChoice, Reading, ReadOptions, read_beside
from .._tasks import ClassScores
from .columns import Part
from .model import FittedModel


def read_for_model(
    model: FittedModel, path: Path, options: ReadOptions, progress: Progress
) -> tuple[ReadOptions, Reading]:
    """The options that held, and the reading. At a gap, NeedsChoice offers the model's own rule first."""
    own = model.columns()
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
    options, reading = read_beside(path, options, progress, [own])
    # A rule may set aside, as empty, an id or a prediction, what the model was given as a feature.
    needed = set(map(folded, own.feature_names or ())) - {folded(str(name)) for name in options.drop}
    aside = [
        name
        for domain in reading.domains
        if domain.provenance.header
        for name in domain.provenance.header.others
    ]
    aside += [name for domain in reading.domains for name in domain.provenance.categorical]
    if kept := [name for name in dict.fromkeys(aside) if folded(name) in needed]:
        return read_beside(path, replace(options, as_number=(*options.as_number, *kept)), progress, [own])
    return options, reading


@dataclass(frozen=True, eq=False)
class Applied:
    """A model's predictions for some domains, which have its spelling of each class."""

    parts: Sequence[Part]
    drifts: Sequence[Shift | None]
    """None with too few rows, or for a model of version 1."""
    notes: Sequence[str]

    def warnings(self) -> list[str]:
        return [
            f"{part.domain.name} has drifted from the target that the model was fitted for, so it may "
            "do worse "
            f"there. The shift is {drift.size} (domain classifier's AUC {drift.auc:.2f})."
            for part, drift in zip(self.parts, self.drifts, strict=True)
            if drift is not None and drift.size != "none"
        ]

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


def apply_model(model: FittedModel, domains: Sequence[Domain], progress: Progress) -> Applied:
    parts, drifts, notes = [], [], []
    for given in domains:
        domain, own = model.matched(given, progress)
        predictions, drift = model.classify(domain, progress)
        parts.append(Part(replace(given, y=domain.y), np.arange(len(predictions.values)), predictions))
        drifts.append(drift)
        notes += own
    return Applied(parts, drifts, list(dict.fromkeys(notes)))

"""Classifying a file with a saved model. It is read and matched as a run's target would be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .._core import Domain, Progress, counted, folded
from .._reading import NeedsChoice, Reading, ReadOptions, read_beside
from .model import FittedModel, accuracy_of, export_predictions


def read_for_model(
    model: FittedModel, path: Path, options: ReadOptions, progress: Progress
) -> tuple[ReadOptions, Reading]:
    """The options that held, and the reading. At a gap, NeedsChoice offers the model's own rule first."""
    own = model.columns()
    options = replace(options, categories=options.categories and bool(own._indicators))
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
    aside = [name for domain in reading.domains if domain._header for name in domain._header.others]
    if kept := [name for name in dict.fromkeys(aside) if folded(name) in needed]:
        return read_beside(path, replace(options, keep=(*options.keep, *kept)), progress, [own])
    return options, reading


@dataclass(frozen=True, eq=False)
class Applied:
    """A model's predictions for some domains, which have its columns and its spelling of each class."""

    domains: Sequence[Domain]
    predictions: Sequence[np.ndarray]
    notes: Sequence[str]

    def accuracies(self) -> list[float | None]:
        return list(map(accuracy_of, self.predictions, self.domains))

    def summary(self) -> list[str]:
        return [
            f"{domain.name}: {counted(domain.X.shape[0], 'row')} classified"
            + ("" if accuracy is None else f", accuracy {accuracy:.1%}")
            for domain, accuracy in zip(self.domains, self.accuracies(), strict=True)
        ]

    def save(self, path: Path) -> None:
        export_predictions(self.domains, self.predictions, path)


def apply_model(model: FittedModel, domains: Sequence[Domain], progress: Progress) -> Applied:
    matched = [model.matched(domain, progress) for domain in domains]
    return Applied(
        [domain for domain, _ in matched],
        [model.predict(domain, progress) for domain, _ in matched],
        list(dict.fromkeys(note for _, notes in matched for note in notes)),
    )

"""Reading a file for a saved model, as a run would read its target."""

from dataclasses import replace
from pathlib import Path

from .._core import Domain, Progress, folded
from .._reading import NeedsChoice, Reading, ReadOptions, read_beside
from .model import FittedModel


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

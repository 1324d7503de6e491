"""shiftlens-cli apply."""

import argparse
from functools import partial
from pathlib import Path

from .._core import Progress
from .._project import FittedModel, apply_model, read_for_model
from .guard import Writes
from .reading import add_reader_arguments, load_named
from .terminal import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL.npz", help="from run --model, or File > Export")
    parser.add_argument("file", metavar="FILE", help="more rows of the target that the model was fitted for")
    parser.add_argument("--out", action=Writes, metavar="FILE", help="the predictions: .csv, .npz or .mat")
    add_reader_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    model = FittedModel.load(arguments.model)
    loaded = load_named(arguments.file, arguments, progress, partial(read_for_model, model))
    applied = apply_model(model, loaded.domains, progress)
    if arguments.out:
        applied.save(arguments.out)
    entries = [
        {"name": domain.name, "accuracy": accuracy, "predictions": labels}
        for domain, accuracy, labels in zip(
            applied.domains, applied.accuracies(), applied.predictions, strict=True
        )
    ]
    lines = applied.summary() + ["Add --out FILE.csv to keep the predictions."] * (not arguments.out)
    lines += [f"Note: {note}" for note in applied.notes]
    return Report("\n".join(lines), {"domains": entries, "notes": applied.notes})

"""shiftlens-cli apply."""

import argparse
from functools import partial
from pathlib import Path

from .._core import Progress
from .._export import FittedModel, apply_model, check_own_table_name, read_for_model
from .guard import Writes
from .reading import add_reader_arguments, load_named
from .terminal import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL.npz", help="from --model, or File > Export")
    parser.add_argument("file", metavar="FILE", help="more rows of the target that the model was fitted for")
    parser.add_argument("--out", action=Writes, metavar="FILE", help="the predictions: .csv, .npz or .mat")
    parser.add_argument(
        "--table",
        action=Writes,
        metavar="FILE",
        help="your own table with them added: .csv, .xlsx or .parquet",
    )
    add_reader_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    check_own_table_name(arguments.table)
    model = FittedModel.load(arguments.model)
    loaded = load_named(arguments.file, arguments, progress, partial(read_for_model, model))
    applied = apply_model(model, loaded.domains, progress)
    if arguments.out:
        applied.save(arguments.out)
    if arguments.table:
        applied.save_own_table(loaded.options, arguments.table)
    entries = [
        {
            "name": domain.name,
            "accuracy": accuracy,
            "predictions": own.labels,
            "confidences": None if own.confidence is None else own.confidence.round(4),
            **{name: getattr(errors, name, None) for name in ("rmse", "mae", "bias", "r2")},
            "drift": own.drift and own.drift.size,
        }
        for domain, accuracy, errors, own in zip(
            applied.domains, applied.accuracies(), applied.errors(), applied.classified, strict=True
        )
    ]
    lines = applied.summary() + ["Add --out FILE.csv to keep the predictions."] * (
        not arguments.out and not arguments.table
    )
    lines += [f"Warning: {text}" for text in applied.warnings()]
    lines += [f"Note: {note}" for note in applied.notes]
    return Report(
        "\n".join(lines), {"domains": entries, "notes": applied.notes, "warnings": applied.warnings()}
    )

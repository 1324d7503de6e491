"""shiftlens-cli apply."""

import argparse
from functools import partial
from pathlib import Path

from .._core import Progress
from .._export import (
    FittedModel,
    apply_model,
    check_own_table_name,
    prediction_facts,
    read_for_model,
    write_added,
    write_parts,
)
from .guard import Writes
from .handover import write_all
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
        help="your own table with them added: .csv, .xlsx, .parquet or .h5ad",
    )
    parser.add_argument(
        "--site",
        default="",
        metavar="NAME",
        help="of a model for several targets (default: by the file's domains)",
    )
    add_reader_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    check_own_table_name(arguments.table)
    model = FittedModel.load(arguments.model)
    loaded = load_named(arguments.file, arguments, progress, partial(read_for_model, model))
    applied = apply_model(model, loaded.domains, progress, arguments.site)
    written = write_all(
        [
            (arguments.out, "the predictions", partial(write_parts, applied.parts)),
            (
                arguments.table,
                "your table with the predictions",
                partial(write_added, applied.parts),
            ),
        ]
    )
    entries = [
        {
            "name": part.domain.name,
            **prediction_facts(part),
            "drift": drift and drift.size,
            "changes": [
                {"name": own.name, "kind": own.kind, "size": own.size, "effect": effect, "words": own.phrase}
                for own, effect in changes
            ],
        }
        for part, drift, changes in zip(applied.parts, applied.drifts, applied.changes, strict=True)
    ]
    lines = [
        *applied.summary(),
        *(written or ["Add --out FILE.csv to keep the predictions."]),
        *(f"Warning: {text}" for text in applied.warnings()),
        *(f"Note: {note}" for note in applied.notes),
    ]
    return Report(
        "\n".join(lines), {"domains": entries, "notes": applied.notes, "warnings": applied.warnings()}
    )

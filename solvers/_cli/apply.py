"""shiftlens-cli apply."""

import argparse
from functools import partial
from pathlib import Path

from .._core import Progress, counted, refuse_overwriting
from .._project import FittedModel, accuracy_of, export_predictions, read_for_model
from .reading import add_reader_arguments, load_named
from .terminal import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL.npz", help="from run --model, or File > Export")
    parser.add_argument("file", metavar="FILE", help="more rows of the target that the model was fitted for")
    parser.add_argument("--out", type=Path, metavar="FILE", help="the predictions: .csv, .npz or .mat")
    add_reader_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    model = FittedModel.load(arguments.model)
    loaded = load_named(arguments.file, arguments, progress, partial(read_for_model, model))
    refuse_overwriting([arguments.model, loaded.path], [arguments.out])
    matched = [model.matched(domain, progress) for domain in loaded.domains]
    domains = [domain for domain, _ in matched]
    notes = list(dict.fromkeys(note for _, own in matched for note in own))
    predictions = [model.predict(domain, progress) for domain in domains]
    if arguments.out:
        export_predictions(domains, predictions, arguments.out)
    lines, entries = [], []
    for domain, labels in zip(domains, predictions, strict=True):
        accuracy = accuracy_of(labels, domain)
        scored = "" if accuracy is None else f", accuracy {accuracy:.1%}"
        lines.append(f"{domain.name}: {counted(len(labels), 'row')} classified{scored}")
        entries.append({"name": domain.name, "accuracy": accuracy, "predictions": labels})
    lines += ["Add --out FILE.csv to keep the predictions."] * (not arguments.out)
    lines += [f"Note: {note}" for note in notes]
    return Report("\n".join(lines), {"domains": entries, "notes": notes})

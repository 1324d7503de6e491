"""shiftlens-cli apply."""

import argparse
from pathlib import Path

from .._core import Progress, counted, refuse_overwriting
from .._project import FittedModel, accuracy_of, export_predictions
from .reading import add_reader_arguments, load_named
from .terminal import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL.npz", help="from run --model, or File > Export")
    parser.add_argument("file", metavar="FILE", help="more rows of the target that the model was fitted for")
    parser.add_argument("--out", type=Path, metavar="FILE", help="the predictions: .csv, .npz or .mat")
    add_reader_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    model = FittedModel.load(arguments.model)
    loaded = load_named(arguments.file, arguments, progress, beside=[model.columns()])
    refuse_overwriting([arguments.model, loaded.path], [arguments.out])
    domains = loaded.domains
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
    return Report("\n".join(lines), {"domains": entries})

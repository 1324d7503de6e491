"""What run and replay share: running a project, and writing and reporting the result."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._core import Progress, ShiftlensError, check_figure_name, check_table_name, refuse_overwriting
from .._pipeline import RECIPES, Result, run
from .._present import Scene, accuracy_line, export_rows, heading, watch, whole_figure, with_tsne
from .._project import FittedModel, Resolved, ViewSettings
from .terminal import Report


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("writing results").add_argument
    add(
        "--out",
        type=Path,
        metavar="FILE",
        help="predictions, outlier scores and 2-D points: .csv, .npz, .mat",
    )
    add("--features", type=Path, metavar="FILE", help="the adapted features: .csv, .npz or .mat")
    add("--figure", type=Path, metavar="FILE", help="the whole result as one figure: .pdf, .svg or .png")
    add("--model", type=Path, metavar="FILE.npz", help="the fitted model, for the apply command")


def run_and_write(
    resolved: Resolved, view: ViewSettings, arguments: argparse.Namespace, progress: Progress
) -> Result:
    experiment = resolved.document.experiment(resolved.data)
    if experiment is None:
        raise ShiftlensError("The project has no source or no target.")
    for path in filter(None, (arguments.out, arguments.features)):
        check_table_name(path)
    check_figure_name(arguments.figure)
    inputs = [file.path for file in resolved.document.files]
    outputs = (
        arguments.out,
        arguments.features,
        arguments.figure,
        arguments.model,
        vars(arguments).get("save"),
    )
    refuse_overwriting(inputs, outputs)
    if arguments.out or arguments.features or arguments.figure:
        scene = watch(experiment, view.projection, progress)
        _write_scene(with_tsne(scene, progress) if view.projection == "tsne" else scene, view, arguments)
        assert scene.result is not None
        result = scene.result
    else:
        result = run(experiment, progress)
    if arguments.model:
        FittedModel.of(result).save(arguments.model)
    return result


def _write_scene(scene: Scene, view: ViewSettings, arguments: argparse.Namespace) -> None:
    for path, features in ((arguments.out, False), (arguments.features, True)):
        if path:
            export_rows(scene, path, features=features)
    if arguments.figure:
        from .._present import save_figure  # matplotlib is slow to import

        scatters = [scene.scatter(side, view.colouring, regions=view.regions) for side in scene.views]
        rows, title = whole_figure(scene, scatters)
        save_figure(rows, arguments.figure, title)


def report(result: Result, notes: Sequence[str] = (), warnings: Sequence[str] = ()) -> Report:
    experiment, before, after = result.experiment, result.before, result.after
    notes, warnings = [*notes, *result.notes], [*warnings, *result.warnings]
    data: dict[str, Any] = {
        "method": experiment.settings.method,
        "sources": [source.name for source in experiment.sources],
        "target": experiment.target.name,
        "accuracy": after and after.accuracy,
        "baseline_accuracy": before and before.accuracy,
        "scored_rows": result.prepared.tested.sum(),
        "settings": experiment.settings.as_json(),
        "chosen": {"preprocess": result.prepared.recipe, **result.fit.chosen},
        "summary": result.fit.summary,
        "notes": notes,
        "warnings": warnings,
    }
    facts = [
        RECIPES[result.prepared.recipe].title.lower(),
        result.fit.summary,
        f"{result.seconds:.2f} s",
    ]
    lines = [heading(result), f"Preprocessing: {'; '.join(filter(None, facts))}", accuracy_line(result)]
    lines += [f"Warning: {text}" for text in warnings] + [f"Note: {text}" for text in notes]
    return Report("\n".join(lines), data)

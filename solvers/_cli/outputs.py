"""What run and replay share: running a project, and writing and reporting the result."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .._core import (
    Progress,
    ShiftlensError,
    check_animation_name,
    check_figure_name,
    check_table_name,
)
from .._export import FittedModel, export_rows
from .._methods import AUTO
from .._pipeline import RECIPES, Result, run
from .._project import COLOURINGS, PROJECTIONS, Resolved, ViewSettings
from .._views import (
    FIGURE_SIZES,
    Scene,
    accuracy_line,
    heading,
    majority_share,
    stage_charts,
    verdict,
    watch,
    whole_figure,
)
from .guard import Writes, guard
from .task import error_facts
from .terminal import Report


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("writing results").add_argument
    add(
        "--out",
        action=Writes,
        metavar="FILE",
        help="predictions, outlier scores and 2-D points: .csv, .npz, .mat",
    )
    add("--features", action=Writes, metavar="FILE", help="the adapted features: .csv, .npz or .mat")
    add("--figure", action=Writes, metavar="FILE", help="the whole result as one figure: .pdf, .svg or .png")
    add("--figure-size", choices=FIGURE_SIZES, default="page", help="a slide or a column has the plots alone")
    add(
        "--animation", action=Writes, metavar="FILE.gif", help="the iterations, or the way along the geodesic"
    )
    add(
        "--projection",
        choices=(AUTO, *PROJECTIONS),
        help="of the plots and the 2-D points (default: pca, or the project's)",
    )
    add(
        "--colour",
        choices=[name for name in COLOURINGS if name != "feature"],
        help="what the plots' colours show",
    )
    add("--trails", action="store_true", help="draw each row's way from before to after")
    add("--density", action="store_true", help="draw density contours")
    add("--model", action=Writes, metavar="FILE.npz", help="the fitted model, for the apply command")


def chosen_view(view: ViewSettings, arguments: argparse.Namespace) -> ViewSettings:
    given = {
        "projection": arguments.projection,
        "colouring": arguments.colour,
        "trails": arguments.trails,
        "contours": arguments.density,
    }
    return replace(view, **{name: value for name, value in given.items() if value})


def run_and_write(
    resolved: Resolved, view: ViewSettings, arguments: argparse.Namespace, progress: Progress
) -> Result:
    if resolved.lost:
        raise ShiftlensError(" ".join(resolved.changes))
    experiment = resolved.document.experiment(resolved.data)
    if experiment is None:
        raise ShiftlensError("The project has no source or no target.")
    for path in filter(None, (arguments.out, arguments.features)):
        check_table_name(path)
    check_figure_name(arguments.figure)
    check_animation_name(arguments.animation)
    guard(arguments, resolved.document.paths())
    if arguments.out or arguments.features or arguments.figure or arguments.animation:
        scene = watch(experiment, view.projection, progress)
        if arguments.projection not in (None, AUTO, scene.view.kind):
            offered = ", ".join(scene.projections())
            raise ShiftlensError(
                f"The projection {arguments.projection} does not apply to this run. These do: {offered}."
            )
        _write_scene(scene, view, arguments, progress)
        assert scene.result is not None
        result = scene.result
    else:
        result = run(experiment, progress)
    if arguments.model:
        FittedModel.of(result).save(arguments.model)
    return result


def _write_scene(scene: Scene, view: ViewSettings, arguments: argparse.Namespace, progress: Progress) -> None:
    scene = scene.with_unusual(progress) if arguments.out or view.colouring == "unusual" else scene
    if arguments.animation:
        from .._views import save_animation  # matplotlib is slow to import

        save_animation(scene, view, arguments.animation, progress)
    for path, features in ((arguments.out, False), (arguments.features, True)):
        if path:
            export_rows(scene, path, features=features)
    if arguments.figure:
        from .._views import save_figure  # matplotlib is slow to import

        rows, title = whole_figure(scene, stage_charts(scene, view), arguments.figure_size)
        save_figure(rows, arguments.figure, title, arguments.figure_size)


def report(result: Result, notes: Sequence[str] = (), warnings: Sequence[str] = ()) -> Report:
    experiment, before, after = result.experiment, result.before, result.after
    notes, warnings = [*notes, *result.notes], [*warnings, *result.warnings]
    data: dict[str, Any] = {
        "method": experiment.settings.method,
        "sources": [source.name for source in experiment.sources],
        "target": experiment.target.name,
        "accuracy": after and after.accuracy,
        "baseline_accuracy": before and before.accuracy,
        "balanced_accuracy": after and after.class_mean_accuracy,
        "baseline_balanced_accuracy": before and before.class_mean_accuracy,
        "majority_accuracy": majority_share(result),
        **error_facts(before and before.errors, after and after.errors),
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
    lines += verdict(result).sentences if after and after.is_scored else ()
    lines += [f"Warning: {text}" for text in warnings] + [f"Note: {text}" for text in notes]
    return Report("\n".join(lines), data)

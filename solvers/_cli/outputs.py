"""What run and replay share: running a project, and writing and reporting the result."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from .._core import (
    Progress,
    ShiftlensError,
    check_animation_name,
    check_figure_name,
    silent,
    together,
    write_table,
)
from .._export import all_parts, check_own_table_name, result_facts, write_features, write_parts
from .._methods import AUTO
from .._pipeline import RECIPES, Result, Trace, Tracer, run
from .._project import COLOURINGS, PROJECTIONS, Project, Resolved, ViewSettings
from .._review import cautions, choice_line, verdict
from .._views import (
    FIGURE_SIZES,
    Pacer,
    Scene,
    heading,
    stage_charts,
    watch,
    whole_figure,
)
from .guard import Writes, guard
from .handover import Output, add_handover_arguments, check_names, handover, write_all
from .terminal import Report

STOPPED = "stopped; this is the best answer so far."


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("writing results").add_argument
    add(
        "--out",
        action=Writes,
        metavar="FILE",
        help="predictions, outlier scores and 2-D points: .csv, .npz, .mat",
    )
    add(
        "--trace",
        action=Writes,
        metavar="FILE",
        help="a row an iteration, with its objective, residuals and accuracy: .csv, .npz or .mat",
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
    add_handover_arguments(add)


def chosen_view(view: ViewSettings, arguments: argparse.Namespace) -> ViewSettings:
    given = {
        "projection": arguments.projection,
        "colouring": arguments.colour,
        "trails": arguments.trails,
        "contours": arguments.density,
    }
    return replace(view, **{name: value for name, value in given.items() if value})


def run_and_write(
    resolved: Resolved,
    project: Project,
    view: ViewSettings,
    arguments: argparse.Namespace,
    progress: Progress,
) -> tuple[Result, list[str]]:
    """The result, and a line for each file that was written."""
    if resolved.lost:
        raise ShiftlensError(" ".join(resolved.changes))
    document = resolved.document
    if (experiment := document.experiment(resolved.data)) is None:
        raise ShiftlensError("The project has no source or no target.")
    check_names(arguments, arguments.features, arguments.trace)
    for path in (arguments.table, arguments.corrected):
        check_own_table_name(path, [experiment.target])
    check_figure_name(arguments.figure)
    check_animation_name(arguments.animation)
    guard(arguments, document.paths())
    board, outputs = project.recommendation and project.recommendation.answering(document), []
    tracer = Tracer(progress)
    observer = tracer if arguments.trace else silent
    if arguments.out or arguments.figure or arguments.animation:
        pacer = Pacer() if arguments.animation else None  # for each picture's own predictions
        scene = watch(
            experiment, view.projection, progress, leaderboard=board, pacer=pacer, observer=observer
        )
        if arguments.projection not in (None, AUTO, scene.view.kind):
            offered = ", ".join(scene.projections())
            raise ShiftlensError(
                f"The projection {arguments.projection} does not apply to this run. These do: {offered}."
            )
        assert scene.result is not None
        result, outputs = scene.result, _of_scene(scene, scene.result, view, arguments, progress)
    else:
        result = run(experiment, together(observer, progress), leaderboard=board)
    if arguments.trace:
        outputs.append(_of_trace(tracer.finish(), result, arguments.trace))
    outputs.append((arguments.features, "the adapted features", partial(write_features, result)))
    checked = document.checks(resolved.data)
    return result, write_all([*outputs, *handover([result], [checked], arguments, progress)])


def _of_trace(trace: Trace, result: Result, path: Path) -> Output:
    what = "the trace"
    if not trace.history:
        what = f"an empty trace, as {result.experiment.settings.method_title} does not iterate,"
    return path, what, partial(write_table, trace.columns())


def _of_scene(
    scene: Scene, result: Result, view: ViewSettings, arguments: argparse.Namespace, progress: Progress
) -> list[Output]:
    scene = scene.with_unusual(progress) if view.colouring == "unusual" else scene

    def animation(path: Path) -> None:
        from .._views import save_animation  # matplotlib is slow to import

        save_animation(scene, view, path, progress)

    def figure(path: Path) -> None:
        from .._views import save_figure  # matplotlib is slow to import

        rows, title = whole_figure(scene, stage_charts(scene, view), arguments.figure_size)
        save_figure(rows, path, title, arguments.figure_size)

    return [
        (arguments.animation, "the animation", animation),
        (arguments.out, "the predictions", partial(write_parts, all_parts(result, scene, progress))),
        (arguments.figure, "the figure", figure),
    ]


def report(
    result: Result,
    written: Sequence[str],
    checked: Mapping[int, Any],
    notes: Sequence[str] = (),
    warnings: Sequence[str] = (),
) -> Report:
    said, is_recommended = verdict(result, checked), result.leaderboard is not None
    notes = [*notes, *result.notes]
    warnings = [*warnings, *(cautions(result, silent) if is_recommended else result.warnings)]
    facts = [RECIPES[result.prepared.recipe].title.lower(), result.fit.summary, f"{result.seconds:.2f} s"]
    lines = [heading(result), f"Preprocessing: {'; '.join(filter(None, facts))}"]
    if is_recommended:
        lines.append(choice_line(result))
    lines += [said.line, *said.sentences, *filter(None, [said.advice and str(said.advice)])]
    lines += [f"Warning: {text}" for text in warnings] + [f"Note: {text}" for text in notes]
    data = result_facts(result, said) | {"notes": notes, "warnings": warnings}
    stopped = result.leaderboard is not None and not result.leaderboard.decision.complete
    return Report("\n".join([*lines, *written]), data, [STOPPED] if stopped else [])

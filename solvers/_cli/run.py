"""shiftlens-cli run."""

import argparse
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from .._core import Domain, Progress, ShiftlensError
from .._methods import AUTO, method_entry, methods
from .._models import CLASSIFIERS, REGRESSORS
from .._pipeline import RECIPES, Settings
from .._project import (
    Document,
    Input,
    Project,
    Recommendation,
    Record,
    Resolved,
    Role,
    Slot,
    ViewSettings,
    identify,
    save_project,
)
from .guard import Writes
from .outputs import add_output_arguments, chosen_view, report, run_and_write
from .plugins import add_plugin_argument, load_plugins
from .reading import add_reader_arguments, load_files, only_domain
from .sampling import add_sampling_arguments
from .task import add_shares_argument, add_task_argument
from .terminal import Once, Report, table


def _count_or_all(text: str) -> int | str:
    return text if text == "all" else int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_experiment_arguments(parser)
    parser.add_argument("--save", action=Writes, metavar="P.shiftlens", help="keep the run as a project")
    add_output_arguments(parser)


def add_experiment_arguments(parser: argparse.ArgumentParser, *, needs_files: bool = True) -> None:
    add = parser.add_argument
    add("--source", metavar="FILE", nargs="+", action="extend", required=needs_files, help="repeatable")
    add(
        "--target",
        metavar="FILE",
        action=Once,
        required=needs_files,
        help="its labels serve for scoring only",
    )
    add("--method", metavar="ID", help="listed below (default: auto, which is Recommend, or the plug-in's)")
    add_plugin_argument(parser)
    add("--set", metavar="NAME=VALUE", action="append", default=[], help="a method's parameter; repeatable")
    add("--preprocess", choices=("auto", *RECIPES), default="auto", help="auto chooses from the data")
    add_task_argument(parser)
    add_shares_argument(parser)
    add(
        "--classifier",
        choices=(*CLASSIFIERS | REGRESSORS,),
        default="1nn",
        metavar="ID",
        help=f"{', '.join(CLASSIFIERS)} (default: 1nn)",
    )
    add("--regressor", choices=tuple(REGRESSORS), help="the model of numbers (default: ridge)")
    add("--C", type=float, default=1.0, help="the SVMs' and logistic regression's penalty on errors")
    add("--source-per-class", metavar="N", type=int, default=0, help="train on N rows a class of each source")
    add(
        "--target-per-class",
        metavar="N",
        type=_count_or_all,
        default=0,
        help="and on N, or all, of the target",
    )
    add_sampling_arguments(parser)
    add("--stop-after", metavar="N", type=int, default=0, help="keep iteration N as the result")
    add_reader_arguments(parser)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "methods, and their parameters for --set:\n" + table(
        [(f"  {key}", e.title, ", ".join(p.name for p in e.parameters)) for key, e in methods().items()]
    )


def chosen_settings(arguments: argparse.Namespace) -> Settings:
    loaded = load_plugins(arguments)
    arguments.method = arguments.method or (loaded or [Settings.method])[0]
    entry, parameters = method_entry(arguments.method), {}
    for assignment in arguments.set:
        name, equals, text = assignment.partition("=")
        if not equals:
            raise ShiftlensError(f"--set takes NAME=VALUE, not {assignment!r}.")
        parameter = entry.parameter(name.strip())
        parameters[parameter.name] = parameter.parse(text)
    given: dict[str, Any] = {
        each.name: getattr(arguments, each.name, parameters) for each in fields(Settings)
    }
    settings = Settings(**given | {"regressor": Settings.regressor}).with_regressor(arguments.regressor)
    if settings.classifier not in CLASSIFIERS:
        settings = replace(settings, classifier=Settings.classifier).with_regressor(settings.classifier)
    settings.check()
    return settings


def chosen_files(arguments: argparse.Namespace, progress: Progress) -> Resolved:
    settings = chosen_settings(arguments)
    slots = []
    data: dict[Input, Sequence[Domain]] = {}
    files = load_files([*arguments.source, arguments.target], arguments, progress)
    only_domain(files[-1])
    for loaded, role in zip(files, [Role.SOURCE] * len(arguments.source) + [Role.TARGET], strict=True):
        origin = identify(loaded.path, loaded.options, loaded.reading, progress)
        data[origin] = loaded.reading.domains
        slots += [Slot(origin, data[origin].index(domain), domain.name, role) for domain in loaded.domains]
    return Resolved(Document(tuple(slots), settings), data, ())


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    resolved = chosen_files(arguments, progress)
    document = resolved.document
    view = chosen_view(ViewSettings(projection="pca"), arguments)
    result, written = run_and_write(resolved, Project(), view, arguments, progress)
    if arguments.save:
        board, view = result.leaderboard, replace(view, projection=arguments.projection or AUTO)
        recommendation = Recommendation.of(document, board) if board and board.decision.complete else None
        save_project(
            Project(document, (Record.of(document, result),), view, recommendation=recommendation),
            arguments.save,
        )
    return report(result, written, {})

"""shiftlens-cli compare."""

import argparse

from .._core import Progress, check_figure_name, check_table_name, listed
from .._export import Comparison
from .._methods import methods
from .._models import CLASSIFIERS, REGRESSORS
from .._pipeline import RECIPES, Experiment, Settings
from .._views import usual_methods
from .guard import Writes
from .plugins import add_plugin_argument, load_plugins
from .reading import add_reader_arguments, load_files, only_domain
from .sampling import add_sampling_arguments
from .task import add_task_argument
from .terminal import Once, Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--source", metavar="FILE", nargs="+", action="extend", required=True, help="repeatable")
    add("--target", metavar="FILE", action=Once, required=True, help="its labels serve for scoring only")
    add(
        "--method",
        metavar="ID",
        nargs="+",
        action="extend",
        help=f"in place of the usual nine and the plug-ins'; repeatable. Of {', '.join(methods())}",
    )
    add_plugin_argument(parser)
    add("--preprocess", choices=("auto", *RECIPES), default="auto", help="auto chooses from the data")
    add_task_argument(parser)
    add("--classifier", choices=tuple(CLASSIFIERS), default="1nn", help="trained on each method's rows")
    add("--regressor", choices=tuple(REGRESSORS), help="the model of numbers (default: ridge)")
    add_sampling_arguments(parser)
    add("--out", action=Writes, metavar="FILE", help="a row for each method: .csv, .npz or .mat")
    add("--figure", action=Writes, metavar="FILE", help="the grid of After plots: .pdf, .svg or .png")
    add_reader_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    loaded = load_plugins(arguments)
    check_figure_name(arguments.figure)
    if arguments.out:
        check_table_name(arguments.out)
    given = ("preprocess", "task", "classifier", "max_rows", "pca", "seed")
    settings = Settings(**{name: getattr(arguments, name) for name in given}).with_regressor(
        arguments.regressor
    )
    *sources, target = load_files([*arguments.source, arguments.target], arguments, progress)
    domains = tuple(domain for file in sources for domain in file.domains)
    experiment = Experiment(domains, only_domain(target), settings)
    comparison = Comparison.of(experiment, arguments.method or [*usual_methods(settings), *loaded], progress)
    lines = [f"{listed(domain.name for domain in domains)} → {experiment.target.name}", repr(comparison)]
    if experiment.target.y is None:
        lines.append("The target has no labels, so nothing says which method is better.")
    else:
        lines.insert(1, f"Each method's {settings.task_kind.score_name}, and its change from no adaptation:")
    for path, save in ((arguments.out, comparison.save_table), (arguments.figure, comparison.save_figure)):
        if path:
            save(path)
            lines.append(f"Wrote {path}")
    return Report("\n".join(lines), {"methods": comparison.rows})

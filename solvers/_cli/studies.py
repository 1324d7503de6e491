"""The flags that bench and analyse share: the files, the protocol and its edits, and where trials run."""

import argparse
from dataclasses import replace
from pathlib import Path

from .._benchmark import (
    CLASS_SETS,
    METRICS,
    NUMBER_METRICS,
    OPEN_METRICS,
    TASKS,
    Execution,
    Protocol,
    parse_count,
    parse_numbers,
)
from .._core import Domain, Progress, ShiftlensError
from .._methods import AUTO, methods
from .._models import CLASSIFIERS, REGRESSORS
from .._pipeline import RECIPES
from .._tasks import TASK_KINDS
from .guard import Writes, guard
from .plugins import add_plugin_argument, load_plugins
from .reading import add_reader_arguments, load_files


def add_study_arguments(parser: argparse.ArgumentParser) -> None:
    files = "labelled feature files; where there is one target, it comes last"
    parser.add_argument("files", nargs="+", metavar="FILE", help=files)
    parser.add_argument(
        "--references", metavar="FILE.bib", action=Writes, help="write the methods' papers as BibTeX"
    )
    add_plugin_argument(parser)
    add = parser.add_argument_group("editing the protocol", "A list is written 5/10/15.").add_argument
    add(
        "--method",
        metavar="ID[:NAME=VALUE,...]",
        action="append",
        help=f"in place of the protocol's methods; repeatable. One of {', '.join(methods())}",
    )
    add(
        "--set",
        metavar="ID.NAME=VALUE",
        action="append",
        default=[],
        help="a method's parameter; a list of values is cross-validated; repeatable",
    )
    add("--tasks", choices=TASKS, help="; ".join(f"{name}: {text.lower()}" for name, text in TASKS.items()))
    add("--trials", metavar="N", type=int, help="splits of each task")
    add(
        "--source-per-class", metavar="N", type=parse_count, help="labelled source rows a class, all, or auto"
    )
    add("--target-per-class", metavar="LIST", help="labelled target rows a class")
    add("--preprocess", choices=(AUTO, *RECIPES), help="applied to each domain on its own")
    add("--pca", metavar="N", type=int, help="first reduce the features to this many")
    add("--classifier", choices=CLASSIFIERS, help="trained on the adapted rows")
    add("--C", metavar="LIST", help="the classifier's price of an error; several are cross-validated")
    add(
        "--metric",
        choices=(*METRICS, *NUMBER_METRICS, *OPEN_METRICS),
        help="of all test rows, or each class's averaged; an error; or a score of an open set",
    )
    add("--classes", choices=CLASS_SETS, help="partial: the target lacks some; open: it has new ones")
    add("--shared-classes", metavar="SHARE", type=float, help="of the classes, which both sides then keep")
    add("--task", choices=("auto", *TASK_KINDS), help="regression predicts numbers")
    add("--regressor", choices=REGRESSORS, help="in regression, trained on the adapted rows")
    add("--folds", metavar="N", type=int, help="of the cross-validation")
    add("--seed", metavar="N", type=int, help="of the splits")
    add(
        "--splits",
        metavar="FOLDER",
        dest="split_files",
        help="published split files, in place of random splits",
    )
    add = parser.add_argument_group("running").add_argument
    add("--jobs", metavar="N", type=int, help="trials at once; one a core unless given")
    add("--scheduler", metavar="ADDRESS", default="", help="run the trials on this Dask cluster")
    add("--fresh", action="store_true", help="run trials again that an earlier run has finished")
    add_reader_arguments(parser)


def chosen_protocol(arguments: argparse.Namespace, base: Protocol) -> Protocol:
    """``base`` with the flags' edits."""
    plain = (
        "tasks",
        "trials",
        "source_per_class",
        "preprocess",
        "pca",
        "classifier",
        "metric",
        "folds",
        "seed",
        "task",
        "regressor",
        "classes",
        "shared_classes",
    )
    edits = {name: getattr(arguments, name) for name in (*plain, "split_files")}
    loaded = load_plugins(arguments)
    edits["methods"] = tuple(arguments.method or (*base.methods, *loaded))
    if arguments.target_per_class is not None:
        edits["target_per_class"] = parse_numbers(arguments.target_per_class, int, "--target-per-class")
    if arguments.C is not None:
        edits["C"] = parse_numbers(arguments.C, float, "--C")
    given = {name: value for name, value in edits.items() if value is not None}
    protocol = replace(base, **given).with_parameters(arguments.set)
    if "metric" not in given and protocol.metric not in protocol.metrics:
        protocol = replace(protocol, metric=next(iter(protocol.metrics)))
    protocol.check()
    return protocol


def chosen_execution(arguments: argparse.Namespace) -> Execution:
    if arguments.jobs is not None and arguments.jobs < 1:
        raise ShiftlensError(f"--jobs must be at least 1, not {arguments.jobs}.")
    # A single job needs no second process.
    return Execution(0 if arguments.jobs == 1 else arguments.jobs, arguments.scheduler, arguments.fresh)


def load_all(arguments: argparse.Namespace, progress: Progress) -> list[Domain]:
    guard(arguments, [Path(arguments.split_files)] if arguments.split_files else [])
    return [domain for file in load_files(arguments.files, arguments, progress) for domain in file.domains]

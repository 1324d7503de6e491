"""shiftlens-cli rank."""

import argparse

from .._core import Progress
from .._methods import DIMENSION
from .._pipeline import RECIPES, rank_domains
from .reading import add_reader_arguments, load_files
from .terminal import Report, table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+")
    parser.add_argument(
        "--dimension", metavar="D", default="auto", help="one d for all pairs (default: auto)"
    )
    parser.add_argument("--preprocess", choices=("auto", *RECIPES), default="auto")
    add_reader_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    dimension = DIMENSION.parse(arguments.dimension)
    domains = [
        domain for loaded in load_files(arguments.files, arguments, progress) for domain in loaded.domains
    ]
    matrix, recipe = rank_domains(domains, arguments.preprocess, dimension, progress)
    names = matrix.names
    rows = [
        [
            name,
            *("-" if i == j else f"{value:.3g}" for j, value in enumerate(matrix.values[i])),
            matrix.verdict(i),
        ]
        for i, name in enumerate(names)
    ]
    title = (
        f"Rank of domain at d = {matrix.d}, lower is better. Preprocessing: {RECIPES[recipe].title.lower()}"
    )
    data = {
        "domains": names,
        "d": matrix.d,
        "preprocess": recipe,
        "rod": matrix.values,
        "targets": [
            {"target": name, "best_source": names[best], "too_close_to_call": [names[i] for i in others]}
            for name, (best, *others) in zip(names, matrix.rivals, strict=True)
        ],
    }
    return Report(f"{title}\n{table([['target', *names, 'best source'], *rows])}", data, is_aligned=False)

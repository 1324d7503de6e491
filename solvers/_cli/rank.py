"""shiftlens-cli rank."""

import argparse

from .._core import Progress
from .._methods import DIMENSION
from .._pipeline import RECIPES, advise_sources, align, rank_domains
from .reading import add_reader_arguments, load_files
from .task import add_task_argument
from .terminal import Report, table

_WIDEST_HEADER = 70
"""With longer names, the columns are numbered."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+")
    parser.add_argument(
        "--dimension", metavar="D", default="auto", help="one d for all pairs (default: auto)"
    )
    parser.add_argument("--preprocess", choices=("auto", *RECIPES), default="auto")
    add_task_argument(parser)
    add_reader_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    dimension = DIMENSION.parse(arguments.dimension)
    domains = [
        domain for loaded in load_files(arguments.files, arguments, progress) for domain in loaded.domains
    ]
    matrix, recipe = rank_domains(domains, arguments.preprocess, dimension, progress)
    advice = advise_sources(align(domains, progress)[0], range(len(domains)), progress, arguments.task)
    names = matrix.names
    numbered = sum(map(len, names)) > _WIDEST_HEADER
    header = [str(place + 1) for place in range(len(names))] if numbered else names
    rows = [
        [
            f"{i + 1}. {name}" if numbered else name,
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
        "terms": [
            {"domains": [names[i], names[j]], "angles": angles, "divergences": divergences}
            for (i, j), (angles, divergences) in matrix.terms.items()
            if i < j
        ],
        "distances": [own.distances for own in advice],
        "targets": [
            {
                "target": name,
                "best_source": names[best],
                "too_close_to_call": [names[i] for i in others],
                "suggested_source": names[own.suggested],
                "pool": [names[i] for i in own.pooled],
                "advice": own.in_words(),
            }
            for name, (best, *others), own in zip(names, matrix.rivals, advice, strict=True)
        ],
    }
    suggestions = [(f"  {name}:", own.in_words()) for name, own in zip(names, advice, strict=True)]
    lines = [
        "Suggested sources, by how near their rows lie to each target's. This picks better than ROD.",
        table(suggestions),
        "",
        title,
        table([["target", *header, "best source"], *rows]),
    ]
    return Report("\n".join(lines), data, is_aligned=False)

"""shiftlens-cli analyse: the data behind one of the papers' figures."""

import argparse
from dataclasses import asdict, replace

from .._benchmark import ANALYSES, Study, references, write_rows, write_text
from .._core import Progress, ShiftlensError, check_figure_name
from .._views import FIGURE_SIZES
from .guard import Writes
from .studies import add_study_arguments, chosen_execution, chosen_protocol, load_all
from .terminal import Report, cell_text, table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = " ".join(f"{name}: {analysis.protocol.summary}" for name, analysis in ANALYSES.items())
    add = parser.add_argument
    add("analysis", choices=ANALYSES, metavar="ANALYSIS", help=", ".join(ANALYSES))
    add("--out", metavar="DATA.csv", action=Writes, help="write the data")
    add("--figure", metavar="FILE", action=Writes, help="draw it as .pdf, .svg or .png")
    add("--figure-size", choices=FIGURE_SIZES, default="page", help="what the figure is made for")
    add("--background", metavar="CLASS", help="for precision: a class that is not scored")
    add_study_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    analysis, execution = ANALYSES[arguments.analysis], chosen_execution(arguments)
    protocol = chosen_protocol(arguments, analysis.protocol)
    if arguments.background is not None:
        if protocol.background is None:
            raise ShiftlensError(f"--background is for average precision, and not for {protocol.name}.")
        protocol = replace(protocol, background=arguments.background)
    check_figure_name(arguments.figure)
    study = Study(load_all(arguments, progress), protocol)
    found = analysis.compute(study, execution, progress)

    if arguments.out:
        write_rows(arguments.out, found.rows)
    if arguments.references:
        write_text(arguments.references, references(protocol))
    if arguments.figure and found.charts:
        from .._views import save_figure  # matplotlib is slow to import

        save_figure(found.chart_rows(), arguments.figure, size=arguments.figure_size)
    grid = [list(row) for row in found.rows[:1]] + [list(map(cell_text, row.values())) for row in found.rows]
    data = {"protocol": asdict(protocol), "rows": found.rows, "notes": found.notes}
    return Report("\n".join([table(grid), "", *found.notes]).strip(), data, found.problems, is_aligned=False)

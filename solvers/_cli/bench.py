"""shiftlens-cli bench: compare methods under a protocol."""

import argparse
from dataclasses import asdict

from .._benchmark import (
    PROTOCOLS,
    TABLE_ROWS,
    TABLE_WIDTHS,
    TESTS_EXPLAINED,
    Study,
    TableStyle,
    check_score_table_name,
    paired_grid,
    paired_tests,
    references,
    summary_rows,
    tallied,
    text_grid,
    trial_rows,
    write_rows,
    write_score_table,
    write_text,
)
from .._core import Progress
from .guard import Writes
from .studies import add_study_arguments, chosen_execution, chosen_protocol, load_all
from .terminal import Report, table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = " ".join(f"{name}: {protocol.summary}" for name, protocol in PROTOCOLS.items())
    add = parser.add_argument
    add("--protocol", required=True, choices=PROTOCOLS, metavar="NAME", help=", ".join(PROTOCOLS))
    add("--out", metavar="ROWS.csv", action=Writes, help="write a row for each trial")
    add(
        "--table",
        metavar="FILE",
        action=Writes,
        default=[],
        help="write the table as .csv, .md or .tex; repeatable",
    )
    add("--tests", metavar="TESTS.csv", action=Writes, help="write the paired tests of all pairs of methods")
    add(
        "--paper",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="show the published figures, where there are any",
    )
    add = parser.add_argument_group("a table in LaTeX").add_argument
    add(
        "--table-rows",
        choices=TABLE_ROWS,
        default="auto",
        help="what has a row; auto gives the shorter table",
    )
    add(
        "--table-width",
        choices=TABLE_WIDTHS,
        default="page",
        help="; ".join(f"{name}: {text.lower()}" for name, text in TABLE_WIDTHS.items()),
    )
    add("--caption", metavar="TEXT", default="", help="plain text to begin the caption")
    add("--table-label", metavar="KEY", default="", help="tab:PROTOCOL unless given")
    add_study_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    protocol, execution = (
        chosen_protocol(arguments, PROTOCOLS[arguments.protocol]),
        chosen_execution(arguments),
    )
    for path in arguments.table:
        check_score_table_name(path)
    style = TableStyle(
        arguments.table_rows, arguments.table_width, arguments.paper, arguments.caption, arguments.table_label
    )
    study = Study(load_all(arguments, progress), protocol)
    tally = tallied(study, study.tasks(), execution, progress)

    rows = trial_rows(tally)
    if arguments.out:
        write_rows(arguments.out, rows)
    for path in arguments.table:
        write_score_table(path, tally, style)
    if arguments.references:
        write_text(arguments.references, references(protocol))
    tests = paired_tests(tally, progress)
    if arguments.tests:
        write_rows(arguments.tests, list(map(asdict, tests)))
    summary, reused = tally.table(paper=style.paper), sum(ended.reused for ended in tally.finished)
    lines = [
        f"{summary.caption} * marks the best group.",
        "",
        table(list(zip(*text_grid(summary, str, "{}*"), strict=True))),  # a line a task fits better
        "",
    ]
    if tests:
        of_the_best = [test for test in tests if test.method == tests[0].method]
        lines += [table(paired_grid(tally, of_the_best)), "", TESTS_EXPLAINED, ""]
    lines += [tally.progress_text(), *tally.notes()]
    data = {
        "protocol": asdict(protocol),
        "summary": summary_rows(tally),
        "rows": rows,
        "tests": list(map(asdict, tests)),
        "reused": reused,
        "notes": tally.notes(),
    }
    return Report("\n".join(lines), data, tally.problems(), is_aligned=False)

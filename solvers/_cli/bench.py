"""shiftlens-cli bench: compare methods under a protocol."""

import argparse
from dataclasses import asdict

from .._benchmark import (
    PROTOCOLS,
    Study,
    check_score_table_name,
    summary_rows,
    tallied,
    text_grid,
    trial_rows,
    write_rows,
    write_score_table,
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
    add_study_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    protocol, execution = (
        chosen_protocol(arguments, PROTOCOLS[arguments.protocol]),
        chosen_execution(arguments),
    )
    for path in arguments.table:
        check_score_table_name(path)
    study = Study(load_all(arguments, progress), protocol)
    tally = tallied(study, study.tasks(), execution, progress)

    rows = trial_rows(tally)
    if arguments.out:
        write_rows(arguments.out, rows)
    for path in arguments.table:
        write_score_table(path, tally)
    summary, reused = tally.table(), sum(ended.reused for ended in tally.finished)
    lines = [
        f"{summary.caption} * marks the best group.",
        "",
        table(list(zip(*text_grid(summary, str, "{}*"), strict=True))),  # a line a task fits better
        "",
        tally.progress_text(),
        *tally.notes(),
    ]
    data = {
        "protocol": asdict(protocol),
        "summary": summary_rows(tally),
        "rows": rows,
        "reused": reused,
        "notes": tally.notes(),
    }
    return Report("\n".join(lines), data, tally.problems(), is_aligned=False)

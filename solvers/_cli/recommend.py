"""shiftlens-cli recommend."""

import argparse
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from .._core import Progress, ShiftlensError, listed, row_numbers
from .._export import (
    checked_audit,
    read_labels,
    result_facts,
    review_facts,
    target_part,
    write_parts,
    write_rows_to_label,
)
from .._methods import goal_parameters
from .._models import AIMS
from .._pipeline import Experiment, Result, Settings, run
from .._review import (
    RANKING_CAVEAT,
    as_known,
    audit_order,
    candidate_table,
    cautions,
    class_table,
    compared,
    evidence,
    explanation,
    feature_table,
    ranking_line,
    source_table,
    to_label,
    unusual_table,
    verdict,
)
from .guard import Writes
from .handover import add_handover_arguments, check_names, handover, write_all
from .notes import reading_notes
from .outputs import STOPPED
from .reading import add_reader_arguments, load_files, only_domain
from .sampling import add_sampling_arguments
from .task import add_task_argument
from .terminal import Once, Report, table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--source", metavar="FILE", nargs="+", action="extend", required=True, help="repeatable")
    add(
        "--target",
        metavar="FILE",
        action=Once,
        required=True,
        help="its labels serve for scoring only, unless allowed",
    )
    add(
        "--target-per-class",
        metavar="N",
        type=lambda text: int(text) if text.isdecimal() else text,
        default=0,
        help="learn from N target labels a class, or from all",
    )
    add_task_argument(parser)
    add_sampling_arguments(parser)
    add(
        "--aim", choices=AIMS, default="accuracy", help="balanced counts a rare class as much as a common one"
    )
    add(
        "--threshold",
        type=float,
        metavar="P",
        help="of two classes, predict the sources' rarer one from this probability",
    )
    add = parser.add_argument_group(
        "labelling and checking", "A file of labels has the columns label and row, or label and the rows' id."
    ).add_argument
    add("--to-label", action=Writes, metavar="FILE.csv", help="write the rows whose labels would help most")
    add("--labels", type=Path, metavar="FILE", help="labels of some target rows, to learn from")
    add(
        "--to-audit",
        action=Writes,
        metavar="FILE.csv",
        help="write random rows to label, without predictions",
    )
    add("--audit-rows", type=int, default=50, metavar="N", help="how many (default: 50)")
    add("--audit", type=Path, metavar="FILE", help="those rows with their labels, to measure the accuracy")
    add = parser.add_argument_group("writing results").add_argument
    add("--out", action=Writes, metavar="FILE", help="predictions and probabilities: .csv, .npz or .mat")
    add_handover_arguments(add)
    add_reader_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    check_names(arguments, arguments.to_label, arguments.to_audit)
    if arguments.audit_rows < 1:
        raise ShiftlensError("--audit-rows must be at least 1.")
    given = {
        name: getattr(arguments, name) for name in ("target_per_class", "max_rows", "pca", "seed", "task")
    }
    settings = Settings(parameters=goal_parameters(arguments.aim, arguments.threshold), **given)
    *sources, loaded = load_files([*arguments.source, arguments.target], arguments, progress)
    target, notes = only_domain(loaded), reading_notes(arguments)
    domains = tuple(domain for source in sources for domain in source.domains)

    def labels_in(path: Path | None) -> dict[int, Any]:
        labels, own = read_labels(path, target, progress) if path else ({}, [])
        notes.extend(own)
        return as_known(labels, [*domains, target], settings.task_kind) if labels else {}

    experiment = Experiment(domains, target, settings, labels=labels_in(arguments.labels))
    checked = labels_in(arguments.audit)
    result = run(experiment, progress, strict=True)
    if not result.prepared.known.any() and 0 < len(result.prepared.test) < len(result.prepared.known):
        notes.append("The target is partly labelled. To learn from its labels, add --target-per-class all.")
    result = result.noting(notes)
    checks = checked_audit(result, checked, progress) if checked else None
    board, wanted = compared(result, progress), result.prepared.rows[-1][to_label(result, progress)]
    assert board is not None
    result = result.noting(board.notes)
    written = write_all(
        [
            (arguments.out, "the predictions", partial(write_parts, [target_part(result, progress)])),
            (
                arguments.to_label,
                "rows to label and give to --labels",
                partial(write_rows_to_label, [(target, wanted)]),
            ),
            (
                arguments.to_audit,
                "rows to label and give to --audit",
                partial(write_rows_to_label, [(target, audit_order(result)[: arguments.audit_rows])]),
            ),
            *handover(result, checked, arguments, progress),
        ]
    )
    ending = [RANKING_CAVEAT, ""]
    if len(wanted):
        ending.append(f"Rows most worth labelling, from 1: {listed(row_numbers(target)[wanted], 20)}")
    if checks is not None:
        ending.append(f"Audit: {checks}")
    elif not len(result.prepared.test):
        ending.append("To learn how good they are, label the rows that --to-audit FILE.csv writes.")
    ending += written or ["For the predictions, add --out FILE or --json."]
    facts = result_facts(result, verdict(result, checked)) | review_facts(result, progress)
    facts |= {
        "audit": checks and asdict(checks),
        "warnings": cautions(result, progress),
        "notes": result.notes,
    }
    return Report(
        "\n".join([_text(result, checked, progress), *ending]), facts, [] if board.compared else [STOPPED]
    )


def _text(result: Result, checked: Mapping[int, Any], progress: Progress) -> str:
    board, truth = compared(result, progress), evidence(result, checked)
    tables = [
        feature_table(result, progress),
        source_table(result, progress),
        class_table(result, truth, progress),
        unusual_table(result, 3, progress),
        board and candidate_table(board, result),
    ]
    opening = "\n".join(
        filter(None, [explanation(result, checked, progress), ranking_line(result.pair()[1], truth)])
    )
    return "\n\n".join(
        [opening, *(table([each.header, *each.rows]) for each in tables if each and each.rows)]
    )

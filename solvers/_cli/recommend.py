"""shiftlens-cli recommend."""

import argparse
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from .._core import Progress, ShiftlensError, Update, check_table_name, listed
from .._export import (
    FittedModel,
    check_own_table_name,
    check_report_name,
    export_answer,
    export_own_table,
    export_unusual,
    read_labels,
    write_rows_to_label,
)
from .._models import AIMS
from .._pipeline import Experiment, Settings
from .._recommend import (
    RANKING_CAVEAT,
    Answer,
    Audit,
    Goal,
    NumberAudit,
    as_known,
    audit,
    audit_order,
    candidate_table,
    class_table,
    feature_table,
    report_text,
    search,
    source_table,
    unusual_table,
)
from .guard import Writes
from .notes import reading_notes
from .reading import Loaded, add_reader_arguments, load_files, only_domain
from .recommend_facts import answer_facts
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
    add(
        "--table",
        action=Writes,
        metavar="FILE",
        help="your own table with them added: .csv, .xlsx or .parquet",
    )
    add(
        "--unusual", action=Writes, metavar="FILE", help="how unlike the other side each row of both sides is"
    )
    add("--model", action=Writes, metavar="FILE.npz", help="the recommendation, for the apply command")
    add("--report", action=Writes, metavar="FILE.html", help="one page for someone without Shiftlens")
    add_reader_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    _check_outputs(arguments)
    goal = Goal.of(arguments.aim, arguments.threshold)
    *sources, loaded = load_files([*arguments.source, arguments.target], arguments, progress)
    target, notes = only_domain(loaded), reading_notes(arguments)
    domains = tuple(domain for source in sources for domain in source.domains)

    def labels_in(path: Path | None) -> dict[int, Any]:
        labels, own = read_labels(path, target, progress) if path else ({}, [])
        notes.extend(own)
        return as_known(labels, [*domains, target], numbers=arguments.task == "regression") if labels else {}

    given = {
        name: getattr(arguments, name) for name in ("target_per_class", "max_rows", "pca", "seed", "task")
    }
    experiment = Experiment(domains, target, Settings(**given), labels=labels_in(arguments.labels))
    checked = labels_in(arguments.audit)
    answer = _search_until_stopped(experiment, goal, progress)
    if not answer.known.any() and 0 < answer.scored.sum() < len(answer.rows):
        notes.append("The target is partly labelled. To learn from its labels, add --target-per-class all.")
    answer = replace(answer, notes=tuple(dict.fromkeys([*notes, *answer.notes])))
    written = _write(answer, loaded, checked, arguments, progress)
    checks = audit(answer, checked) if checked else None
    problems = [] if answer.complete else ["stopped; this is the best answer so far."]
    return Report(_text(answer, checks, written), answer_facts(answer, checks), problems)


def _check_outputs(arguments: argparse.Namespace) -> None:
    tables = [arguments.out, arguments.unusual, arguments.to_label, arguments.to_audit]
    for path in filter(None, tables):
        check_table_name(path)
    check_own_table_name(arguments.table)
    check_report_name(arguments.report)
    if arguments.audit_rows < 1:
        raise ShiftlensError("--audit-rows must be at least 1.")


def _write(
    answer: Answer,
    loaded: Loaded,
    checked: Mapping[int, Any],
    arguments: argparse.Namespace,
    progress: Progress,
) -> list[str]:
    """A line for each file that was written."""
    target, written = loaded.domains[0], []

    def report(path: Path) -> None:
        from .._export import write_report  # matplotlib is slow to import

        write_report(answer, checked, shlex.join(["shiftlens-cli", *arguments.words]), path, progress)

    to_audit = audit_order(answer)[: arguments.audit_rows]
    for path, what, write in (
        (arguments.out, "the predictions", partial(export_answer, answer, target)),
        (
            arguments.table,
            "your table with the predictions",
            partial(export_own_table, answer, target, loaded.options),
        ),
        (
            arguments.unusual if answer.unusual else None,
            "how unusual each row is",
            partial(export_unusual, answer),
        ),
        (arguments.model, "the model", lambda path: FittedModel.of(answer.result).save(path)),
        (
            arguments.to_label,
            "rows to label and give to --labels",
            partial(write_rows_to_label, target, answer.rows[answer.to_label]),
        ),
        (
            arguments.to_audit,
            "rows to label and give to --audit",
            partial(write_rows_to_label, target, to_audit),
        ),
        (arguments.report, "the report", report),
    ):
        if path:
            write(path)
            written.append(f"Wrote {what} to {path}")
    return written


def _search_until_stopped(experiment: Experiment, goal: Goal, progress: Progress) -> Answer:
    so_far = None

    def listen(update: Update) -> None:
        nonlocal so_far
        so_far = update.detail if isinstance(update.detail, Answer) else so_far
        progress(update)

    try:
        return search(experiment, listen, goal)
    except KeyboardInterrupt:
        if so_far is None:
            raise
        return so_far


def _text(answer: Answer, checks: Audit | NumberAudit | None, written: Sequence[str]) -> str:
    tables = [
        feature_table(answer),
        source_table(answer),
        class_table(answer),
        unusual_table(answer, 3),
        candidate_table(answer),
    ]
    parts = [
        report_text(answer),
        *(table([each.header, *each.rows]) for each in tables if each and each.rows),
    ]
    ending = [RANKING_CAVEAT, ""]
    if len(answer.to_label):
        ending.append(f"Rows most worth labelling, from 1: {listed(answer.numbers[answer.to_label], 20)}")
    if checks is not None:
        ending.append(f"Audit: {checks}")
    elif not answer.scored.any():
        ending.append("To learn how good they are, label the rows that --to-audit FILE.csv writes.")
    ending += written or ["For the predictions, add --out FILE or --json."]
    return "\n".join(["\n\n".join(parts), *ending])

"""shiftlens-cli recommend."""

import argparse
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .._core import Domain, Progress, ShiftlensError, listed, row_numbers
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
from .._pipeline import Experiment, Result, Settings
from .._review import (
    RANKING_CAVEAT,
    Checks,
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
    run_sites,
    scoreboard,
    sites_line,
    source_table,
    to_label,
    unusual_table,
    verdict,
)
from .guard import Writes
from .handover import add_handover_arguments, check_names, handover, write_all
from .notes import reading_notes
from .outputs import STOPPED
from .reading import Loaded, add_reader_arguments, load_files
from .sampling import add_sampling_arguments
from .task import add_shares_argument, add_task_argument
from .terminal import Report, table

_UNCHECKED = "To learn how good they are, label the rows that --to-audit FILE.csv writes."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--source", metavar="FILE", nargs="+", action="extend", required=True, help="repeatable")
    add(
        "--target",
        metavar="FILE",
        nargs="+",
        action="extend",
        required=True,
        help="one or several, each adapted for itself; their labels serve for scoring only, unless allowed",
    )
    add(
        "--target-per-class",
        metavar="N",
        type=lambda text: int(text) if text.isdecimal() else text,
        default=0,
        help="learn from N target labels a class, or from all",
    )
    add_task_argument(parser)
    add_shares_argument(parser)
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
        name: getattr(arguments, name)
        for name in ("target_per_class", "max_rows", "pca", "seed", "task", "shares")
    }
    settings = Settings(parameters=goal_parameters(arguments.aim, arguments.threshold), **given)
    files, notes = load_files([*arguments.source, *arguments.target], arguments, progress), []
    sources, targets = _sides(files[: len(arguments.source)], files[len(arguments.source) :])

    def labels_in(path: Path | None) -> list[dict[int, Any]]:
        found = [read_labels(path, own, progress, targets=targets) if path else ({}, []) for own in targets]
        notes.extend(dict.fromkeys(note for _, own in found for note in own))
        if path and not any(labels for labels, _ in found):
            raise ShiftlensError(" ".join([f"{path.name} has no label for a row of any target.", *notes]))
        return [as_known(own, [*sources, *targets], settings.task_kind) if own else {} for own, _ in found]

    experiments = [
        Experiment(tuple(sources), target, settings, labels=labels)
        for target, labels in zip(targets, labels_in(arguments.labels), strict=True)
    ]
    checks = labels_in(arguments.audit)
    results = [
        _noted(own, [*reading_notes(arguments), *notes], progress) for own in run_sites(experiments, progress)
    ]
    reports = [_about(own, checked, progress) for own, checked in zip(results, checks, strict=True)]

    def rows(chosen: Callable[[Result], np.ndarray]) -> Callable[[Path], None]:
        return lambda path: write_rows_to_label(list(zip(targets, map(chosen, results), strict=True)), path)

    written = write_all(
        [
            (
                arguments.out,
                "the predictions",
                partial(write_parts, [target_part(own, progress) for own in results]),
            ),
            (
                arguments.to_label,
                "rows to label and give to --labels",
                rows(partial(_wanted, progress=progress)),
            ),
            (
                arguments.to_audit,
                "rows to label and give to --audit",
                rows(lambda result: audit_order(result)[: arguments.audit_rows]),
            ),
            *handover(results, checks, arguments, progress),
        ]
    )
    whole = reports[0] if len(reports) == 1 else _about_sites(results, checks, reports)
    return replace(
        whole, text="\n".join([whole.text, *(written or ["For the predictions, add --out FILE or --json."])])
    )


def _sides(sources: Sequence[Loaded], targets: Sequence[Loaded]) -> tuple[list[Domain], list[Domain]]:
    """Where one file holds all sites and some of them are sources, the targets are the others."""
    taught = {(file.path, own.name) for file in sources for own in file.domains}
    others = [own for file in targets for own in file.domains if (file.path, own.name) not in taught]
    return [own for file in sources for own in file.domains], others or list(targets[0].domains)


def _wanted(result: Result, progress: Progress) -> np.ndarray:
    return result.prepared.rows[-1][to_label(result, progress)]


def _noted(result: Result, notes: Sequence[str], progress: Progress) -> Result:
    prepared, board = result.prepared, compared(result, progress)
    if not prepared.known.any() and 0 < len(prepared.test) < len(prepared.known):
        notes = [
            *notes,
            "The target is partly labelled. To learn from its labels, add --target-per-class all.",
        ]
    return result.noting([*notes, *(board.notes if board else ())])


def _about(result: Result, checked: Mapping[int, Any], progress: Progress) -> Report:
    measured = checked_audit(result, checked, progress) if checked else None
    lines, board = [_text(result, checked, progress), RANKING_CAVEAT, ""], compared(result, progress)
    if len(wanted := _wanted(result, progress)):
        numbers = row_numbers(result.experiment.target)[wanted]
        lines.append(f"Rows most worth labelling, from 1: {listed(numbers, 20)}")
    if measured is not None:
        lines.append(f"Audit: {measured}")
    elif not len(result.prepared.test):
        lines.append(_UNCHECKED)
    facts = result_facts(result, verdict(result, checked)) | review_facts(result, progress)
    facts |= {
        "audit": measured and asdict(measured),
        "warnings": cautions(result, progress),
        "notes": result.notes,
    }
    return Report("\n".join(lines), facts, [] if board and board.compared else [STOPPED])


def _about_sites(results: Sequence[Result], checks: Checks, reports: Sequence[Report]) -> Report:
    opening, board = sites_line(results, checks), scoreboard(results, checks)
    lines = [opening, "", table([board.header, *board.rows]), "", f"Before is {results[0].pair()[0].title}."]
    for result, own in zip(results, reports, strict=True):
        lines += [f"Warning, {result.experiment.target.name}: {text}" for text in own.data["warnings"]]
    if not all(evidence(result, own) for result, own in zip(results, checks, strict=True)):
        lines.append(_UNCHECKED)
    problems = dict.fromkeys(problem for own in reports for problem in own.problems)
    return Report(
        "\n".join(lines), {"verdict": opening, "targets": [own.data for own in reports]}, list(problems)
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

"""shiftlens-cli recommend."""

import argparse
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from .._classifiers import AIMS
from .._core import Progress, ShiftlensError, Update, check_table_name, listed
from .._measures import Shift
from .._pipeline import Experiment, Settings
from .._present import export_answer
from .._recommend import (
    RANKING_CAVEAT,
    Answer,
    Goal,
    candidate_table,
    class_table,
    feature_table,
    report_text,
    search,
    source_table,
    warnings_of,
)
from .guard import Writes
from .notes import reading_notes
from .reading import add_reader_arguments, load_files
from .sampling import add_sampling_arguments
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
    add("--out", action=Writes, metavar="FILE", help="predictions and confidences: .csv, .npz or .mat")
    add_reader_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    if arguments.out:
        check_table_name(arguments.out)
    *sources, target = load_files([*arguments.source, arguments.target], arguments, progress)
    if len(target.domains) > 1:
        names = listed(domain.name for domain in target.domains)
        raise ShiftlensError(f"{arguments.target} holds several domains: {names}. Pick one as FILE::DOMAIN.")
    given = {name: getattr(arguments, name) for name in ("target_per_class", "max_rows", "pca", "seed")}
    domains = tuple(domain for loaded in sources for domain in loaded.domains)
    answer = _search_until_stopped(
        Experiment(domains, target.domains[0], Settings(**given)),
        Goal.of(arguments.aim, arguments.threshold),
        progress,
    )
    notes = reading_notes(arguments)
    if not answer.known.any() and 0 < answer.scored.sum() < len(answer.rows):
        notes.append("The target is partly labelled. To learn from its labels, add --target-per-class all.")
    answer = replace(answer, notes=tuple(dict.fromkeys([*notes, *answer.notes])))
    if arguments.out:
        export_answer(answer, target.domains[0], arguments.out)
    problems = [] if answer.complete else ["stopped; this is the best answer so far."]
    return Report(_text(answer, arguments.out), _facts(answer), problems)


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


def _text(answer: Answer, out: Path | None) -> str:
    tables = [feature_table(answer), source_table(answer), class_table(answer), candidate_table(answer)]
    parts = [report_text(answer), *(table([each.header, *each.rows]) for each in tables if each)]
    ending = [RANKING_CAVEAT, ""]
    if len(answer.to_label):
        ending.append(f"Rows most worth labelling, from 1: {listed(answer.numbers[answer.to_label], 20)}")
    ending.append(
        f"Wrote the predictions to {out}" if out else "For the predictions, add --out FILE or --json."
    )
    return "\n".join(["\n\n".join(parts), *ending])


def _shift_facts(shift: Shift | None) -> dict[str, Any] | None:
    return shift and {"size": shift.size, "auc": shift.auc, "mmd": shift.mmd, "p_value": shift.p_value}


def _facts(answer: Answer) -> dict[str, Any]:
    candidates = [answer.candidate_facts(candidate) for candidate in answer.candidates]
    report, ranking = answer.source_report, None
    if report is not None:
        measures = [
            {
                "name": name,
                "rod": report.rods[index],
                "distance": report.distances[index],
                "shift": _shift_facts(report.shifts[index]),
            }
            for index, name in enumerate(report.names)
        ]
        ranking = {
            "sources": measures,
            "verdict": report.verdict(),
            "pooling": report.pooling,
            "suggested_source": report.names[report.suggested],
        }
    return {
        "method": candidates[0]["settings"]["method"],
        "settings": candidates[0]["settings"],
        "sources": candidates[0]["sources"],
        "target": answer.target_name,
        "reason": answer.reason,
        "complete": answer.complete,
        "accuracy": candidates[0]["accuracy"],
        "baseline_accuracy": answer.baseline_accuracy(),
        "balanced_accuracy": candidates[0]["balanced_accuracy"],
        "majority_accuracy": answer.majority_accuracy(),
        "recall": {answer.class_names[code]: value for code, value in answer.recalls(answer.shown).items()},
        "scored_rows": answer.scored.sum(),
        "target_labels_used": answer.known.sum(),
        "shift": {
            "before": _shift_facts(answer.before),
            "after": _shift_facts(answer.after),
            "features": [asdict(feature) for feature in answer.features],
        },
        "source_ranking": ranking,
        "candidates": candidates,
        "warnings": warnings_of(answer),
        "notes": answer.notes,
        "rows_to_label": answer.numbers[answer.to_label],
        "rows": answer.numbers,
        "predictions": answer.predictions,
        "confidences": answer.confidence.round(4),
        "classes": answer.classes.values[answer.columns],
        "probabilities": answer.probabilities.round(4),
        "shares": answer.shares and asdict(answer.shares),
        "unusual": answer.unusual[-1].scores.round(3) if answer.unusual else None,
    }

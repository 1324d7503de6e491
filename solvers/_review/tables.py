"""A result as tables of text, which the window, the terminal and the report each lay out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .._core import Progress, number_text, row_numbers
from .._measures import GAPS_SUFFIX
from .._pipeline import Candidate, Leaderboard, Result
from .._tasks import ClassScores, Predictions, Truth
from .shares import estimated_shares
from .shift import shift_report, unusual
from .sources import source_report

_SCORING = "On the target labels that serve for scoring only"
_SHORT = partial(number_text, digits=3)
_MEASURES: dict[str, tuple[str, Callable[[float], str], str]] = {
    "weight": ("Weight", "{:.0%}".format, "Its share of the recommendation"),
    "mean": ("Mean", number_text, "Of its predictions"),
    "held_out_rmse": ("Source RMSE", _SHORT, "On held-out source rows, which says little of the target"),
    "known": (
        "Known labels",
        "{:.0%}".format,
        "Known target labels that it has right, without having seen them",
    ),
    "known_rmse": ("Known labels", _SHORT, "Its RMSE on the known target labels, without having seen them"),
    "accuracy": ("Accuracy", "{:.1%}".format, _SCORING),
    "balanced_accuracy": ("Balanced", "{:.1%}".format, "The mean of the classes' recalls, on the same rows"),
    "rmse": ("RMSE", _SHORT, _SCORING),
    "bias": ("Bias", lambda value: _SHORT(round(value, 10)), "Predicted minus true, on the same rows"),
    "agrees": ("Agrees", "{:.0%}".format, "Rows on which it agrees with the first"),
}
SCORES = ("accuracy", "balanced_accuracy", "rmse", "bias")


@dataclass(frozen=True)
class TextTable:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    hints: tuple[str, ...] = ()
    """What each column means."""


def _shown(value: float | None, spec: str) -> str:
    return "-" if value is None else format(value, spec)


def candidate_facts(board: Leaderboard, candidate: Candidate, result: Result) -> dict[str, Any]:
    """It is scored as ``result`` is, which must be of the same target rows."""
    prepared, own = result.prepared, candidate.predictions(result.pair()[1])
    rows = np.flatnonzero(prepared.known & (candidate is not board.recommended))
    scores, known = (
        each.facts() if each else {}
        for each in (own.scores, own.against(Truth(rows, prepared.target_labels[rows], len(rows))).scores)
    )
    facts = {
        "title": candidate.title,
        "settings": {**candidate.settings, "parameters": dict(candidate.settings["parameters"])},
        "sources": list(prepared.problem.source_names),
        "weight": board.weights.get(candidate.member, candidate.weight),
    }
    if own.task.has_classes:
        return facts | {
            "circular": candidate.circular,
            "held_out": candidate.held_out,
            "known": known.get("accuracy"),
            "objection": candidate.objection or None,
            **{key: scores.get(key) for key in SCORES[:2]},
        }
    return facts | {
        "mean": float(own.values.mean()),
        "held_out_rmse": candidate.held_out,
        "known_rmse": known.get("rmse"),
        **{key: scores.get(key) for key in SCORES[2:]},
    }


def candidate_table(board: Leaderboard, result: Result) -> TextTable:
    """Columns that no candidate has a value in are left out."""
    facts = [candidate_facts(board, candidate, result) for candidate in board.candidates]
    for own, candidate in zip(facts, board.candidates if result.task.has_classes else (), strict=False):
        own["agrees"] = np.mean(
            np.asarray(candidate.predicted, object) == np.asarray(board.recommended.predicted, object)
        )
    shown = {
        key: words for key, words in _MEASURES.items() if any(each.get(key) is not None for each in facts)
    }
    rows = tuple(
        (
            candidate.title,
            *("-" if own[key] is None else text(own[key]) for key, (_, text, _) in shown.items()),
            "to compare" if own["weight"] is None and candidate in board.others else candidate.objection,
            candidate.recipe,
        )
        for own, candidate in zip(facts, board.candidates, strict=True)
    )
    return TextTable(
        ("Candidate", *(words[0] for words in shown.values()), "Left out", "Preprocessing; model"),
        rows,
        ("", *(words[2] for words in shown.values()), "Why it has no weight", ""),
    )


def class_table(result: Result, truth: Truth, progress: Progress) -> TextTable | None:
    """With recalls and precisions on the rows of ``truth``."""
    if (shares := estimated_shares(result, progress)) is None:
        return None
    before, after = (_class_scores(each, truth) for each in result.pair())
    names, columns = (*result.prepared.classes.names, *truth.unknown), result.pair()[1].columns.tolist()
    estimates = [
        f"{mean:.0%} ({low:.0%} to {high:.0%})"
        for mean, low, high in zip(shares.expected, shares.low, shares.high, strict=True)
    ]
    cells = {
        ("Sources", "Its share of the sources' labels"): _percent(
            dict(zip(columns, shares.source, strict=True))
        ),
        ("Predicted", "Its share of the predictions"): _percent(
            dict(zip(columns, shares.predicted, strict=True))
        ),
        ("Estimated share", "Its mean probability, and the range of the members' estimates"): dict(
            zip(columns, estimates, strict=True)
        ),
    }
    if before is not None and after is not None:
        cells |= {
            ("Labelled", "Its rows among those that are scored"): {
                code: f"{after.sizes[code]:,}" for code in after.recalls
            },
            ("Recall", "Of those rows, the ones predicted right"): _percent(after.recalls),
            ("Precision", "Of the scored rows predicted so, the ones that are"): _percent(after.precisions),
            ("Recall before", "The recall before adapting"): _percent(before.recalls),
        }
    codes = sorted({code for column in cells.values() for code in column})
    titles, hints = zip(*cells, strict=True)
    rows = tuple((names[code], *(column.get(code, "-") for column in cells.values())) for code in codes)
    return TextTable(("Class", *titles), rows, ("", *hints))


def confusion_table(predictions: Predictions, truth: Truth, most: int) -> TextTable | None:
    """None with over ``most`` classes, or no label."""
    scores = _class_scores(predictions, truth)
    if (
        scores is None
        or len(names := [scores.names[code] for code in sorted({*scores.recalls, *scores.precisions})]) > most
    ):
        return None
    rows = tuple(
        (true, *(f"{own.get(name, 0):,}" for name in names)) for true, own in scores.confusion.items()
    )
    return TextTable(("True class", *(f"Predicted {name}" for name in names)), rows, ("",) * (len(names) + 1))


def _class_scores(predictions: Predictions, truth: Truth) -> ClassScores | None:
    scores = predictions.against(truth).scores
    return scores if isinstance(scores, ClassScores) else None


def _percent(values: dict[int, float]) -> dict[int, str]:
    return {code: f"{value:.0%}" for code, value in values.items()}


def feature_table(result: Result, progress: Progress) -> TextTable:
    rows = tuple(
        (
            f"{feature.name.removesuffix(GAPS_SUFFIX)} {feature.words}"
            if feature.words
            else f"{feature.name} {feature.change}".strip(),
            f"{feature.gap:.2f}",
            f"{feature.source_mean:.4g}",
            f"{feature.target_mean:.4g}",
        )
        for feature in shift_report(result, progress).features
    )
    gap = "0 for equal distributions, 1 for ones that do not overlap"
    return TextTable(("Most shifted feature", "Gap", "Source mean", "Target mean"), rows, ("", gap, "", ""))


def source_table(result: Result, progress: Progress) -> TextTable | None:
    if (report := source_report(result, progress)) is None:
        return None
    rows = tuple(
        (
            name,
            f"{report.distances[index]:.3g}",
            _shown(report.rods[index], ".3g"),
            _shown(shift and shift.auc, ".3f"),
            "yes" if index in result.used else "no",
        )
        for index, (name, shift) in enumerate(zip(report.names, report.shifts, strict=True))
    )
    hints = ("", "From a target row to its nearest row there", "Lower is closer", "Lower is closer", "")
    return TextTable(("Source", "Distance", "ROD", "AUC", "Used"), rows, hints)


def most_unusual(result: Result, count: int, progress: Progress) -> list[tuple[int, int]]:
    """Of each side the ``count`` most unusual rows, each as its domain's index and its place there."""
    scores, found = unusual(result, progress), []
    *sources, target = range(len(scores))
    for side in ([target], sources):
        places = [(index, int(at)) for index in side for at in np.argsort(-scores[index])[:count]]
        found += sorted(places, key=lambda place: -scores[place[0]][place[1]])[:count]
    return found


def unusual_table(result: Result, count: int, progress: Progress) -> TextTable:
    domains, scores = result.experiment.domains, unusual(result, progress)
    numbers = [row_numbers(domain)[rows] for domain, rows in zip(domains, result.prepared.rows, strict=True)]
    rows = tuple(
        (
            "target" if index == len(domains) - 1 else "source",
            domains[index].name,
            str(numbers[index][at]),
            f"{scores[index][at]:.2f}",
        )
        for index, at in most_unusual(result, count, progress)
    )
    hint = "Its distance from the other side's nearest rows. 1 is usual for its domain"
    return TextTable(("Side", "Domain", "Row", "Unlike the other side"), rows, ("", "", "", hint))

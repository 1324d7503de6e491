"""What is said of numbers, where text.py speaks of classes."""

import numpy as np

from .._core import number_text
from .._methods import ERASES_CHANGE
from .._models import COVERAGE, FEWEST_FOR_INTERVALS
from .number_answer import NumberAnswer
from .plans import CHOSEN, RECOMMENDED
from .text_table import TextTable

_MEASURES = {
    "mean": ("Mean", "Of its predictions"),
    "held_out_rmse": ("Source RMSE", "On held-out source rows, which says little of the target"),
    "known_rmse": ("Known labels", "Its RMSE on the known target labels, without having seen them"),
    "rmse": ("RMSE", "On the target labels that serve for scoring only"),
    "bias": ("Bias", "Predicted minus true, on the same rows"),
}


def number_choice(answer: NumberAnswer) -> str:
    members = [f"{each.title} ({each.weight:.0%})" for each in answer.candidates if each.weight]
    return (
        f"Recommended: {'; '.join(members)}{', corrected by the target labels' * bool(answer.known.any())}."
    )


def number_label_use(answer: NumberAnswer) -> str:
    known, errors, baseline = int(answer.known.sum()), answer.errors(answer.shown), answer.baseline_errors()
    used = f"{known:,} target labels were used to train. " * bool(
        known and answer.shown_key in (RECOMMENDED, CHOSEN)
    )
    if errors is None or baseline is None:
        return used + (
            "No other row has a label to score."
            if known
            else "The target has no labels, so its error is unknown."
        )
    return (
        f"{used}{answer.scored.sum():,} {'others' if used else 'target labels'} served for scoring only: "
        f"{errors}. With no adaptation: {baseline}."
    )


def interval_line(answer: NumberAnswer) -> str:
    if answer.reach is None:
        return f"For intervals, take the recommendation and label {FEWEST_FOR_INTERVALS} or more target rows."
    width = f"The {COVERAGE:.0%} prediction intervals are ± {number_text(answer.reach, 3)}"
    if answer.target_reach is not None:
        return f"{width}, from the target labels, each left out in turn."
    return (
        f"{width}, and are not to be trusted: they come from the sources alone, and ignore the shift. "
        f"Label {FEWEST_FOR_INTERVALS} or more target rows for intervals that hold."
    )


def number_warnings(answer: NumberAnswer) -> list[str]:
    low, high = answer.source_quantiles[[0, -1]]
    predicted = answer.shown.predicted
    outside = float(np.mean((predicted < low) | (predicted > high)))
    beyond = (
        f"{outside:.0%} of the predictions lie outside the sources' range, "
        f"{number_text(low)} to {number_text(high)}."
    )
    untrusted = answer.reach is not None and answer.target_reach is None
    recentred = answer.shown.settings["parameters"].get("transfer") == "recentre" and not answer.known.any()
    return [ERASES_CHANGE] * recentred + [interval_line(answer)] * untrusted + [beyond] * (outside > 0.2)


def number_candidates(answer: NumberAnswer) -> TextTable:
    facts = [answer.candidate_facts(candidate) for candidate in answer.candidates]
    shown = {key: words for key, words in _MEASURES.items() if any(each[key] is not None for each in facts)}
    rows = tuple(
        (
            candidate.title,
            "-" if candidate.weight is None else f"{candidate.weight:.0%}",
            *(
                "-" if each[key] is None else number_text(round(each[key], 10), 4 if key == "mean" else 3)
                for key in shown
            ),
            candidate.recipe,
        )
        for each, candidate in zip(facts, answer.candidates, strict=True)
    )
    titles, hints = zip(*shown.values(), strict=True)
    return TextTable(
        ("Candidate", "Weight", *titles, "Preprocessing; model"),
        rows,
        ("", "Its share of the blend", *hints, ""),
    )

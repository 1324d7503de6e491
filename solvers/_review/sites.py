"""Several targets at once, each adapted for itself."""

from collections.abc import Mapping, Sequence
from typing import Any

from .._core import Progress, ShiftlensError, Update, listed, quietly
from .._numerics import reusing
from .._pipeline import Experiment, Result, run
from .._tasks import SIGNIFICANT, gain_of
from .auditing import evidence
from .judgement import verdict
from .tables import TextTable

Checks = Sequence[Mapping[int, Any]]
"""The audit's labels of each site, by row."""


def run_sites(experiments: Sequence[Experiment], progress: Progress) -> list[Result]:
    names, results = [experiment.target.name for experiment in experiments], []
    if repeated := [name for name in dict.fromkeys(names) if names.count(name) > 1]:
        raise ShiftlensError(f"Each target needs a name of its own, and several are called {repeated[0]}.")
    with reusing():  # what is fitted on the sources alone serves every site
        for done, experiment in enumerate(experiments):
            step = quietly(progress, Update(f"Predicting {names[done]}", done, len(names)))
            results.append(run(experiment, progress if len(names) == 1 else step, strict=True))
    return results


def scoreboard(results: Sequence[Result], checks: Checks) -> TextTable:
    name, rows = results[0].task.score_name, []
    for result, checked in zip(results, checks, strict=True):
        truth, advice = evidence(result, checked), verdict(result, checked).advice
        before, after = (each.against(truth) for each in result.pair())
        gain = gain_of(before, after)
        figures = [each.scores.figure if each.scores else "-" for each in (before, after)]
        change = gain.text if gain else "-"
        if gain and gain.p_value >= SIGNIFICANT and len(set(figures)) > 1:
            change += ", within noise"
        counts = f"{len(after.values):,}", f"{len(truth):,}"
        guess = after.task.guess_in_words(after) if after.scores else "-"
        site, headline = result.experiment.target.name, advice.headline if advice else ""
        rows.append((site, *counts, *figures, change, guess, headline))
    return TextTable(
        ("Site", "Rows", "Labelled", "Before", "After", "Change", "To beat", "Verdict"),
        tuple(rows),
        (
            "",
            "",
            "Rows that the scores are of",
            f"The {name} of {results[0].pair()[0].title}",
            f"The {name} of these predictions",
            "",
            "Predictions are of use only if they are clearly better than this",
            "",
        ),
    )


def sites_line(results: Sequence[Result], checks: Checks) -> str:
    """What to do at all of them, in one sentence."""
    advice = {
        result.experiment.target.name: verdict(result, own).advice
        for result, own in zip(results, checks, strict=True)
    }
    use, refuse, unsure = (
        [name for name, own in advice.items() if own and own.kind == kind]
        for kind in ("use", "do not use", "unchecked")
    )
    said = []
    if use:
        said.append(f"use the predictions for {listed(use, 12)}")
    if refuse:
        said.append(f"do not use {'those' if use else 'the predictions'} for {listed(refuse, 12)}")
    if unsure:
        most = max(filter(None, advice.values()), key=lambda own: own.rows_to_label)
        each = " of each" if len(unsure) > 1 else ""
        said.append(f"unchecked for {listed(unsure, 12)}: {most.request}{each}")
    text = "; ".join(said)
    return f"{text[0].upper()}{text[1:]}."

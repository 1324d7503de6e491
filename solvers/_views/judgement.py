"""The answer to "did adapting help?", in a figure and a few sentences."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .._core import error_change, error_steps, number_text
from .._pipeline import Outcome, Result

_RARE = 0.5
"""A class is rare at this share of the largest class's rows."""


@dataclass(frozen=True)
class Verdict:
    figure: str
    subject: str
    """What the figure is of."""
    change: str = ""
    tone: Literal["gain", "loss", "even"] = "even"
    sentences: tuple[str, ...] = ()


def verdict(result: Result) -> Verdict:
    before, after, settings = result.before, result.after, result.experiment.settings
    if before is None or after is None:
        return Verdict("No predictions", "The sources have no labels to learn from")
    classifier = " → ".join(dict.fromkeys([settings.build_classifier().title, settings.classifier_title]))
    target, method = result.experiment.target.name, settings.method_title
    if settings.predicts_numbers:
        return _of_numbers(result, before, after)
    if before.accuracy is None or after.accuracy is None:
        return Verdict(
            f"{(before.predicted != after.predicted).mean():.0%} changed",
            f"of the predictions of {classifier} on {target}, by {method}",
            sentences=(
                "No target labels, so nothing says whether they got better. Predict can choose and check.",
            ),
        )
    tested = result.prepared.tested
    points = 100 * (after.accuracy - before.accuracy)
    tone = "even" if abs(points) < 0.5 else "gain" if points > 0 else "loss"
    rare = rare_class_line(result)
    said = [f"{method} made it worse."] * (tone == "loss") + [rare or _crowding(result)]
    return Verdict(
        f"{before.accuracy:.1%} → {after.accuracy:.1%}",
        f"Accuracy of {classifier} on {tested.sum():,} rows of {target}, before and after {method}",
        f"{points:+.1f} points".replace("-", "−") if round(points, 1) else "no change",
        tone,
        tuple(filter(None, said)),
    )


def _of_numbers(result: Result, before: Outcome, after: Outcome) -> Verdict:
    settings, target = result.experiment.settings, result.experiment.target.name
    name, method, model = result.prepared.classes.names[0], settings.method_title, settings.classifier_title
    if before.errors is None or after.errors is None:
        means = (number_text(float(outcome.predicted.mean())) for outcome in (before, after))
        return Verdict(
            " → ".join(means),
            f"Mean {name} that {model} predicts for {target}, before and after {method}",
            sentences=(
                "No target labels, so nothing says whether it got better. Predict can choose and check.",
            ),
        )
    change, tone = error_change(before.errors, after.errors)
    first, *others = error_steps(before.errors, after.errors)
    rows = result.prepared.tested.sum()
    useless = after.errors.r2 is not None and after.errors.r2 < 0
    return Verdict(
        first,
        f"Error in {name} with {model} on {rows:,} rows of {target}, before and after {method}",
        change,
        tone,
        (
            *[f"{method} made it worse."] * (tone == "loss"),
            f"{', '.join(others)}.",
            *["Always answering the target's mean would do better."] * useless,
        ),
    )


def errors_line(result: Result) -> str:
    before, after, model = result.before, result.after, result.experiment.settings.classifier_title
    assert before is not None and after is not None
    if before.errors is None or after.errors is None:
        moved = number_text(float(np.mean(after.predicted - before.predicted)), 3, signed=True)
        return f"No target labels to score; adapting moves the mean prediction by {moved} ({model})"
    rmse = error_steps(before.errors, after.errors)[0]
    return f"{rmse} ({model}, {result.prepared.tested.sum():,} target rows)"


def majority_share(result: Result) -> float | None:
    """The accuracy of always answering the target's commonest class."""
    truth = result.prepared.truth[-1][result.prepared.tested]
    if not len(truth) or result.experiment.settings.predicts_numbers:
        return None
    return float(np.bincount(truth).max() / len(truth))


def rare_class_line(result: Result) -> str:
    """Where accuracy alone would flatter; otherwise empty."""
    before, after, sizes = (
        result.before,
        result.after,
        np.bincount(result.prepared.truth[-1][result.prepared.tested]),
    )
    if before is None or after is None or not sizes.any() or sizes[sizes > 0].min() > _RARE * sizes.max():
        return ""
    commonest = result.prepared.classes.names[sizes.argmax()]
    return (
        f"Balanced accuracy {before.class_mean_accuracy:.1%} → {after.class_mean_accuracy:.1%}. "
        f'Always answering "{commonest}" gives {majority_share(result):.1%}.'
    )


def _crowding(result: Result) -> str:
    """A shift often shows as a few classes that draw far more than their share."""
    assert result.before is not None
    tested, count = result.prepared.tested, len(result.prepared.classes)
    drawn, true = (
        np.bincount(codes[tested], minlength=count) / tested.sum()
        for codes in (result.before.predicted, result.prepared.truth[-1])
    )
    greedy = np.argsort(true - drawn)[: 1 if count < 5 else 2]
    if (drawn - true)[greedy].sum() < 0.15:
        return ""
    names = " and ".join(f'"{result.prepared.classes.names[code]}"' for code in greedy)
    return (
        f"Before, {names} drew {drawn[greedy].sum():.0%} of the rows, "
        f"and should have {true[greedy].sum():.0%}."
    )

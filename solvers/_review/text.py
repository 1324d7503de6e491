"""A result in words."""

import numpy as np

from .._core import Progress, counted, listed, number_text
from .._measures import FEWEST_ROWS
from .._methods import ERASES_CHANGE, MEMBERS
from .._models import COVERAGE, FEWEST_FOR_INTERVALS, rarer_class
from .._pipeline import Result, recipe_of
from .._tasks import OWN_TITLE, ClassScores, Predictions, Truth
from .shares import estimated_shares
from .shift import shift_report
from .sources import source_report

RANKING_CAVEAT = (
    "The recommendation averages the candidates that have a weight. "
    "The weights come from the data's shape, and are no estimate of how well it does on the target."
)
_CONFIDENCE_CAVEAT = "Confidence orders the rows from doubtful to sure. It is not the accuracy."
_BLENDED = {"ridge": "Ridge", "extra-trees": "Extra trees", "own": "Your model"}
_FIRST = {"recentre": ", after recentring", "standardise": ", after standardising by paired samples"}


def choice_line(result: Result) -> str:
    if result.leaderboard is None:
        recipe = recipe_of(result.prepared, result.pair()[1].title)
        return f"Method: {result.experiment.settings.method_title} ({recipe})."
    decision = result.leaderboard.decision
    titles = _BLENDED | {name: member.title for name, member in MEMBERS.items()}
    weights = sorted(result.leaderboard.weights.items(), key=lambda entry: -entry[1])
    members = "; ".join(f"{titles[name]} ({weight:.0%})" for name, weight in weights if weight) or "Ridge"
    start = "Recommended" if decision.complete else "Best so far"
    if result.task.has_classes:
        return f"{start}: the average of {members}."
    corrected = ", corrected by the target labels" if result.prepared.known.any() else ""
    return f"{start}: {members}{_FIRST.get(decision.parameters.get('transfer', ''), '')}{corrected}."


def reason(result: Result) -> str:
    if result.leaderboard is not None:
        return result.leaderboard.decision.reason
    kind = type(result.experiment.settings.build_method())
    return " ".join(filter(None, [(kind.__doc__ or "").strip().partition("\n")[0], kind.fails_when]))


def goal_lines(result: Result) -> list[str]:
    predictions, parameters = result.pair()[1], result.experiment.settings.parameters
    said = _correction_lines(result) + _mix_lines(result)
    if predictions.intervals_trusted:
        return [*said, reading_caveat(predictions)]
    if threshold := parameters.get("threshold"):
        return [*said, f"{threshold_class(result)} is predicted from a probability of {threshold:.0%}."]
    if parameters.get("aim") == "balanced":
        return [
            *said,
            "It aims at balanced accuracy, so a rare class may be predicted with a low probability.",
        ]
    return said


def _mix_lines(result: Result) -> list[str]:
    shares, names = result.prepared.problem._shares, result.prepared.classes.names
    if shares is None:
        return []
    told = [code for code in result.pair()[1].columns if not np.isnan(shares[code])]
    how = (
        "By the labels, the class mix is"
        if result.experiment.settings.shares == "labels"
        else "The class mix is taken as"
    )
    return [f"{how} {listed(f'{names[code]} {shares[code]:.0%}' for code in told)}."]


def _correction_lines(result: Result) -> list[str]:
    """How to do the same to the user's own model, where that alone makes the predictions."""
    before, after = result.pair()
    if not before.title == after.title == OWN_TITLE or np.array_equal(before.values, after.values):
        return []
    if before.probabilities is None:
        slope, bias = (
            np.polyfit(before.values, after.values, 1)
            if np.ptp(before.values)
            else (1, after.values[0] - before.values[0])
        )
        return [
            f"To correct your model, take {number_text(slope)} × its prediction "
            f"{number_text(bias, signed=True)}."
        ]
    if len(before.columns) == 2 and len(chosen := before.probabilities[after.values == before.columns[1], 1]):
        return [
            f"To correct your model, predict {before.classes.names[before.columns[1]]} "
            f"from its probability of {chosen.min():.1%}."
        ]
    return ["To correct your model, save this one and apply it to a table that holds your model's outputs."]


def reading_caveat(predictions: Predictions) -> str:
    """How far to trust what stands beside each prediction."""
    if predictions.task.has_classes:
        return _CONFIDENCE_CAVEAT
    if predictions.half_width is None:
        return f"For intervals, take the recommendation and label {FEWEST_FOR_INTERVALS} or more target rows."
    width = f"The {COVERAGE:.0%} prediction intervals are ± {number_text(predictions.half_width, 3)}"
    if predictions.intervals_trusted:
        return f"{width}, from the target labels, each left out in turn."
    return (
        f"{width}, and are not to be trusted: they come from the sources alone, and ignore the shift. "
        f"Label {FEWEST_FOR_INTERVALS} or more target rows for intervals that hold."
    )


def threshold_class(result: Result) -> str:
    """The name of the class that a threshold is about."""
    classes, sizes = np.unique(result.prepared.problem.labelled_sources()[1], return_counts=True)
    return result.prepared.classes.names[rarer_class(classes, sizes)]


def label_use(result: Result) -> str:
    """What became of the target's labels."""
    known, scored = int(result.prepared.known.sum()), len(result.prepared.test)
    if known and scored:
        return (
            f"Training used {counted(known, 'target label')}, and {scored:,} others served for scoring only."
        )
    if known:
        return f"Training used {counted(known, 'target label')}."
    return f"{counted(scored, 'target label')} served for scoring only." if scored else ""


def cautions(result: Result, progress: Progress) -> list[str]:
    """The result's warnings, and what else someone who is to use the predictions should know."""
    predictions, found = result.pair()[1], list(result.warnings)
    transfer = result.leaderboard and result.leaderboard.decision.parameters.get("transfer")
    if transfer == "recentre" and not result.prepared.known.any():
        found.append(ERASES_CHANGE)
    if predictions.half_width is not None and not predictions.intervals_trusted:
        found.append(reading_caveat(predictions))
    # A goal other than accuracy moves the predicted shares on purpose.
    if predictions.probable and not goal_lines(result) and (shares := estimated_shares(result, progress)):
        found += shares.warnings()
    if isinstance(scores := predictions.scores, ClassScores) and len(predictions.columns) == 2:
        found += [
            f"{scores.sizes[code] - scores.hits[code]:,} of the {scores.sizes[code]:,} labelled rows of "
            f"{scores.names[code]} are missed."
            for code, recall in scores.recalls.items()
            if recall < 0.6 and scores.sizes[code] >= 10
        ]
    return found


def shift_lines(result: Result, progress: Progress) -> list[str]:
    report = shift_report(result, progress)
    if report.before is None:
        return [f"Measuring the shift needs {FEWEST_ROWS} rows on each side."]
    stages = (("Before", report.before), ("After", report.after))
    return [f"{stage} adaptation: {shift.in_words()}" for stage, shift in stages if shift]


def source_lines(result: Result, progress: Progress) -> list[str]:
    report = source_report(result, progress)
    return [] if report is None else [report.verdict(), report.pooling]


def ranking_line(predictions: Predictions, truth: Truth) -> str:
    """How good the probabilities are, on the rows of ``truth``."""
    scores, said = predictions.against(truth).scores, []
    if isinstance(scores, ClassScores) and scores.auc is not None:
        said.append(f"The AUC is {scores.auc:.2f}, where 0.5 is chance.")
    if isinstance(scores, ClassScores) and scores.calibration_error is not None:
        said.append(
            f"Confidence and accuracy differ by {100 * scores.calibration_error:.0f} points on "
            "average (calibration error)."
        )
    return " ".join(said)

"""An answer in words and in tables of text."""

import numpy as np

from .._measures import FEWEST_ROWS
from .._models import rarer_class
from .answer import Answer
from .number_answer import NumberAnswer
from .number_words import interval_line, number_candidates, number_choice, number_label_use, number_warnings
from .plans import BASELINE, CHOSEN, RECOMMENDED
from .text_table import TextTable

RANKING_CAVEAT = (
    "The recommendation averages the candidates that have a weight. "
    "The weights come from the data's shape, and are no estimate of how well it does on the target."
)
CONFIDENCE_CAVEAT = "Confidence orders the rows from doubtful to sure. It is not the accuracy."


def _shown(value: float | None, spec: str) -> str:
    return "-" if value is None else format(value, spec)


def choice_line(answer: Answer) -> str:
    shown = answer.shown
    if shown.key != RECOMMENDED:
        start = {RECOMMENDED: "Candidate", CHOSEN: "Method"}.get(answer.candidates[0].key, "Best so far")
        return f"{start}: {shown.title} ({shown.recipe})"
    if isinstance(answer, NumberAnswer):
        return number_choice(answer)
    members = [f"{each.title} ({each.weight:.0%})" for each in answer.candidates if each.weight]
    return f"Recommended: the average of {'; '.join(members)}."


def goal_lines(answer: Answer) -> list[str]:
    if isinstance(answer, NumberAnswer):
        return [interval_line(answer)] * (answer.target_reach is not None)
    parameters = answer.shown.settings["parameters"]
    if threshold := parameters.get("threshold"):
        name = answer.class_names[threshold_class(answer)]
        return [f"{name} is predicted from a probability of {threshold:.0%}."]
    balanced = "It aims at balanced accuracy, so a rare class may be predicted with a low probability."
    return [balanced] * (parameters.get("aim") == "balanced")


def reading_caveat(answer: Answer) -> str:
    """How far to trust what stands beside each prediction."""
    return interval_line(answer) if isinstance(answer, NumberAnswer) else CONFIDENCE_CAVEAT


def threshold_class(answer: Answer) -> int:
    """The code of the class that a threshold is about."""
    return rarer_class(answer.columns, answer.source_shares[answer.columns])


def label_use(answer: Answer) -> str:
    """What became of the target's labels."""
    if isinstance(answer, NumberAnswer):
        return number_label_use(answer)
    known, scored, shown = int(answer.known.sum()), int(answer.scored.sum()), answer.shown
    used = (
        f"{known:,} target labels were used to train." if known and shown.key in (RECOMMENDED, CHOSEN) else ""
    )
    if not scored:
        return used or "The target has no labels, so without a check its accuracy is unknown."
    return (
        f"{used} {scored:,} {'others' if used else 'target labels'} served for scoring only: "
        f"accuracy {answer.accuracy(shown):.1%}, against {answer.baseline_accuracy():.1%} "
        f"with no adaptation and {answer.majority_accuracy():.1%} for always naming the commonest class. "
        f"Balanced accuracy is {answer.accuracy(shown, balanced=True):.1%}."
    ).lstrip()


def shift_lines(answer: Answer) -> list[str]:
    if answer.before is None:
        return [f"Measuring the shift needs {FEWEST_ROWS} rows on each side."] * bool(answer.unusual)
    after = [] if answer.after is None else [f"After adaptation: {answer.after.in_words()}"]
    return [f"Before adaptation: {answer.before.in_words()}", *after]


def source_lines(answer: Answer) -> list[str]:
    report = answer.source_report
    return [] if report is None else [report.verdict(), report.pooling]


def warnings_of(answer: Answer) -> list[str]:
    """A goal other than accuracy moves the predicted shares on purpose."""
    if isinstance(answer, NumberAnswer):
        return number_warnings(answer)
    found = [] if answer.shares is None or goal_lines(answer) else answer.shares.warnings()
    for code, recall in answer.recalls(answer.shown).items():
        size = int(np.sum(answer.labels[answer.scored] == code))
        if len(answer.columns) == 2 and recall < 0.6 and size >= 10:
            missed = round(size * (1 - recall))
            found.append(
                f"{missed:,} of the {size:,} labelled rows of {answer.class_names[code]} are missed."
            )
    return found


def remarks(answer: Answer) -> list[str]:
    return [f"Warning: {text}" for text in warnings_of(answer)] + [f"Note: {text}" for text in answer.notes]


def report_text(answer: Answer) -> str:
    choice = [choice_line(answer), answer.reason, *goal_lines(answer), label_use(answer)]
    return "\n".join([*choice, *shift_lines(answer), *source_lines(answer), *remarks(answer)])


_MEASURES = {
    "weight": ("Weight", ".0%", "Its share of the average"),
    "known": ("Known labels", ".0%", "Known target labels that it has right, without having seen them"),
    "accuracy": ("Accuracy", ".1%", "On the target labels that serve for scoring only"),
    "balanced_accuracy": ("Balanced", ".1%", "The mean of the classes' recalls, on the same rows"),
}


def candidate_table(answer: Answer) -> TextTable:
    """Columns that no candidate has a value in are left out."""
    if isinstance(answer, NumberAnswer):
        return number_candidates(answer)
    facts = [answer.candidate_facts(candidate) for candidate in answer.candidates]
    shown = {key: words for key, words in _MEASURES.items() if any(each[key] is not None for each in facts)}
    rows = tuple(
        (
            candidate.title,
            *(_shown(each[key], spec) for key, (_, spec, _) in shown.items()),
            f"{np.mean(candidate.predicted == answer.candidates[0].predicted):.0%}",
            candidate.objection or "to compare" * (candidate.weight is None and at > 0),
            candidate.recipe,
        )
        for at, (each, candidate) in enumerate(zip(facts, answer.candidates, strict=True))
    )
    header = (
        "Candidate",
        *(words[0] for words in shown.values()),
        "Agrees",
        "Left out",
        "Preprocessing; classifier",
    )
    agrees = "Rows on which it agrees with the first"
    return TextTable(
        header, rows, ("", *(words[2] for words in shown.values()), agrees, "Why it has no weight", "")
    )


def class_table(answer: Answer) -> TextTable | None:
    shares = answer.shares
    if shares is None:
        return None
    recalls, baseline = answer.recalls(answer.shown), answer.recalls(answer.candidate(BASELINE))
    cells = {
        int(code): (
            f"{shares.source[at]:.0%}",
            f"{shares.predicted[at]:.0%}",
            f"{shares.expected[at]:.0%} ({shares.low[at]:.0%} to {shares.high[at]:.0%})",
        )
        for at, code in enumerate(answer.columns)
    }
    rows = tuple(
        (
            answer.class_names[code],
            *cells.get(code, ("0%", "0%", "-")),
            *(_shown(each.get(code), ".0%") for each in (recalls, baseline) if each),
        )
        for code in sorted(cells.keys() | recalls.keys())
    )
    header = ("Class", "Sources", "Predicted", "Estimated share", "Recall", "Recall, no adaptation")
    hints = (
        "",
        "Its share of the sources' labels",
        "Its share of the predictions",
        "Its mean probability, and the range of the members' estimates",
        *["Of the scored rows of this class, those predicted right"] * 2,
    )
    return TextTable(header[: len(rows[0])], rows, hints)


def feature_table(answer: Answer) -> TextTable:
    rows = tuple(
        (
            f"{feature.name} {feature.change}".strip(),
            f"{feature.gap:.2f}",
            f"{feature.source_mean:.4g}",
            f"{feature.target_mean:.4g}",
        )
        for feature in answer.features
    )
    gap = "0 for equal distributions, 1 for ones that do not overlap"
    return TextTable(("Most shifted feature", "Gap", "Source mean", "Target mean"), rows, ("", gap, "", ""))


def source_table(answer: Answer) -> TextTable | None:
    report = answer.source_report
    if report is None:
        return None
    rows = tuple(
        (
            name,
            f"{report.distances[index]:.3g}",
            _shown(report.rods[index], ".3g"),
            _shown(shift and shift.auc, ".3f"),
            "yes" if index in answer.used else "no",
        )
        for index, (name, shift) in enumerate(zip(report.names, report.shifts, strict=True))
    )
    hints = ("", "From a target row to its nearest row there", *["Lower is closer"] * 2, "")
    return TextTable(("Source", "Distance", "ROD", "AUC", "Used"), rows, hints)


def most_unusual(answer: Answer, count: int) -> list[tuple[int, int]]:
    """Of each side the ``count`` most unusual rows, as places in ``answer.unusual`` and in its arrays."""
    found = []
    for side in (answer.unusual[-1:], answer.unusual[:-1]):
        places = [
            (answer.unusual.index(domain), int(at))
            for domain in side
            for at in np.argsort(-domain.scores)[:count]
        ]
        found += sorted(places, key=lambda place: -answer.unusual[place[0]].scores[place[1]])[:count]
    return found


def unusual_table(answer: Answer, count: int) -> TextTable:
    rows = tuple(
        (
            "target" if (domain := answer.unusual[index]) is answer.unusual[-1] else "source",
            domain.domain,
            str(domain.numbers[at]),
            f"{domain.scores[at]:.2f}",
        )
        for index, at in most_unusual(answer, count)
    )
    hint = "Its distance from the other side's nearest rows. 1 is usual for its domain"
    return TextTable(("Side", "Domain", "Row", "Unlike the other side"), rows, ("", "", "", hint))

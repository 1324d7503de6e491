"""An answer in words and in tables of text."""

from dataclasses import dataclass

from .answer import EVIDENCE, Answer


@dataclass(frozen=True)
class TextTable:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    hints: tuple[str, ...] = ()
    """What each column means."""


def _shown(value: float | None, spec: str) -> str:
    return "-" if value is None else format(value, spec)


def source_lines(answer: Answer) -> list[str]:
    report = answer.source_report
    return [] if report is None else [report.verdict(), report.pooling()]


def remarks(answer: Answer) -> list[str]:
    return [f"Warning: {text}" for text in answer.warnings()] + [f"Note: {text}" for text in answer.notes]


def report_text(answer: Answer) -> str:
    choice = [answer.headline(), answer.reason, answer.label_use()]
    return "\n".join([*choice, *answer.shift_lines(), *source_lines(answer), *remarks(answer)])


def candidate_table(answer: Answer) -> TextTable:
    """Columns that no candidate has a value in are left out."""
    facts = [answer.candidate_facts(candidate) for candidate in answer.ranked]
    measures = {**EVIDENCE, "accuracy": ("Accuracy", "On the target labels that serve for scoring only")}
    shown = {key: words for key, words in measures.items() if any(each[key] is not None for each in facts)}
    rows = tuple(
        (
            each["title"],
            *(_shown(each[key], ".1%" if key == "accuracy" else ".2f") for key in shown),
            each["objection"] or "",
            candidate.plan.recipe(),
        )
        for each, candidate in zip(facts, answer.ranked, strict=True)
    )
    header = ("Candidate", *(title for title, _ in shown.values()), "Against it", "Preprocessing; classifier")
    return TextTable(header, rows, ("", *(hint for _, hint in shown.values()), "", ""))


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
    used = answer.ranked[0].plan.sources or ()
    rows = tuple(
        (
            name,
            _shown(report.rod_of(index), ".3g"),
            _shown(shift and shift.auc, ".3f"),
            _shown(shift and shift.mmd, ".4f"),
            "yes" if index in used else "no",
        )
        for index, (name, shift) in enumerate(zip(report.names, report.shifts, strict=True))
    )
    rod = "ROD" if report.rod is None else f"ROD (d = {report.rod.d})"
    return TextTable(("Source", rod, "AUC", "MMD²", "Used"), rows, ("", *["Lower is closer"] * 3, ""))

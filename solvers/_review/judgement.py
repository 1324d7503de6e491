"""The answer to "did adapting help, and can I use this?". Every tab, command and report shows this one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .._core import Progress, counted
from .._pipeline import Result
from .._tasks import Advice, Tone, advise, gain_of
from .auditing import evidence
from .finding import Finding


@dataclass(frozen=True)
class Verdict:
    figure: str
    subject: str
    """What the figure is of."""
    change: str = ""
    tone: Tone = "even"
    sentences: tuple[str, ...] = ()
    advice: Advice | None = None
    is_scored: bool = False

    @property
    def line(self) -> str:
        return f"{self.subject}: {self.figure}" + (f" ({self.change})" if self.change else "")


def verdict(result: Result, checked: Mapping[int, Any] | None = None) -> Verdict:
    """``checked`` holds the audit's labels by row. Only labels can say, so confidence never appears."""
    return _judged(result, checked) if checked else _verdict_unchecked(result)


@Finding
def _verdict_unchecked(result: Result, _: Progress) -> Verdict:
    return _judged(result, {})


def _judged(result: Result, checked: Mapping[int, Any]) -> Verdict:
    if result.baseline is None or result.predictions is None:
        return Verdict("No predictions", "The sources have no labels to learn from")
    truth, task, settings = evidence(result, checked), result.task, result.experiment.settings
    before, after = (each.against(truth) for each in result.pair())
    target, method = result.experiment.target.name, settings.method_title
    balanced = settings.parameters.get("aim") == "balanced" or bool(settings.parameters.get("threshold"))
    advice = advise(before, after, truth.population - len(truth), balanced=balanced and task.has_classes)
    home = []
    if result.at_home and result.at_home.scores:
        home = [
            f"At home your model's {task.score_name} is {result.at_home.scores.figure}, "
            "on rows that it may have been trained on."
        ]
    if (gain := gain_of(before, after)) is None:
        figure, what = task.movement(before, after)
        said = "No target labels, so nothing says whether that is better."
        return Verdict(
            figure,
            f"{what} for {target}, by {before.title} before and {method} after",
            sentences=(*home, said),
            advice=advice,
        )
    stages = [before, after] if result.rescaled is None else [before, result.rescaled.against(truth), after]
    steps = (
        f"before and after {method}" if result.rescaled is None else f"before, rescaled and after {method}"
    )
    name = task.score_name[0].upper() + task.score_name[1:]
    if before.title == after.title:
        name += f" of {after.title}"
    else:
        steps = steps.replace("before", f"before ({before.title})", 1)
    said = [f"{method} made it worse."] if gain.tone == "loss" else [gain.doubt]
    return Verdict(
        " → ".join(each.scores.figure for each in stages if each.scores),
        f"{name} on {counted(len(truth), 'row')} of {target}, {steps}",
        gain.text,
        gain.tone,
        tuple(filter(None, [*said, *home, *task.remarks(before, after)])),
        advice,
        is_scored=True,
    )

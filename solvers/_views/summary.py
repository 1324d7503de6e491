"""A run in words, and as one figure."""

from collections.abc import Sequence

from .._core import Chart, Scatter
from .._pipeline import Result
from .judgement import errors_line
from .matrices import confusion
from .scene import Scene


def heading(result: Result) -> str:
    experiment = result.experiment
    sources = " + ".join(source.name for source in experiment.sources)
    return f"{experiment.settings.method_title}: {sources} → {experiment.target.name}"


def accuracy_line(result: Result) -> str:
    before, after = result.before, result.after
    if before is None or after is None:
        return "No accuracy: the sources have no labels"
    settings = result.experiment.settings
    classifier = " → ".join(dict.fromkeys([settings.build_classifier().title, settings.classifier_title]))
    if settings.predicts_numbers:
        return errors_line(result)
    if before.accuracy is None or after.accuracy is None:
        changed = (before.predicted != after.predicted).mean()
        return f"No target labels to score; adapting changes {changed:.0%} of the predictions ({classifier})"
    rows = result.prepared.tested.sum()
    return f"Accuracy {before.accuracy:.1%} → {after.accuracy:.1%} ({classifier}, {rows:,} target rows)"


def whole_figure(
    scene: Scene, scatters: Sequence[Scatter], size: str = "page"
) -> tuple[list[list[Chart]], str]:
    """The rows and title of a figure of the projections. A page has the method's charts and the confusions
    too."""
    assert scene.result is not None
    title = f"{heading(scene.result)}\n{accuracy_line(scene.result)}"
    if size == "column":  # its caption will say what the data is, in better words than the files' names
        title = f"{scene.result.experiment.settings.method_title}\n{accuracy_line(scene.result)}"
    if size != "page":
        return [list(scatters)], title
    confusions = [
        found.chart for side in scene.samples.predicted if (found := confusion(scene.samples, side))
    ]
    rows: list[list[Chart]] = [list(scatters)]
    for page in scene.pages:
        if len(page.charts) == len(rows[-1]) == 1:
            rows[-1].append(page.charts[0])
        else:
            rows.append(list(page.charts))
    if confusions:
        rows.append([*confusions])
    return rows, title

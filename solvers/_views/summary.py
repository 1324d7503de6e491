"""A run in words, and as one figure."""

from collections.abc import Sequence

from .._core import Chart, Scatter
from .._pipeline import Result
from .._review import verdict
from .matrices import confusion
from .scene import Scene


def heading(result: Result) -> str:
    experiment = result.experiment
    sources = " + ".join(source.name for source in experiment.sources)
    return f"{experiment.settings.method_title}: {sources} → {experiment.target.name}"


def whole_figure(
    scene: Scene, scatters: Sequence[Scatter], size: str = "page"
) -> tuple[list[list[Chart]], str]:
    """The rows and title of a figure of the projections. A page has the method's charts and the confusions
    too."""
    assert scene.result is not None
    said = verdict(scene.result)
    title = f"{heading(scene.result)}\n{said.line}"
    if size == "column":  # its caption will say what the data is, in better words than the files' names
        what = scene.result.task.score_name if said.is_scored else "predictions"
        title = f"{scene.result.experiment.settings.method_title}\n{what}: {said.figure}"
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

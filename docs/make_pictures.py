"""Draw the pictures of the README and the manual from the real window: python run.py pictures"""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PyQt6.QtWidgets import QApplication, QWidget
from sklearn.datasets import load_wine

from benchmarks.driver import settle, until, wait, workbench
from shiftlens.gui._dialogs.export import ExportDialog
from shiftlens.gui._tabs.adapt.tools import Tool
from shiftlens.gui._theme import apply_theme
from shiftlens.gui._workbench import Workbench
from shiftlens.solvers._examples import painted

FOLDER = Path(__file__).with_name("pictures")
_STILL_SIZE, _ANIMATION_SIZE = (1366, 768), (1180, 660)
_STEP_MILLISECONDS, _PAUSE_MILLISECONDS = 320, 1500
_SLIDES = (
    ("rotation", (12, 25, 38, 50)),
    ("translation", (0.25, 0.5, 0.75, 1.0)),
    ("imbalance", (0.25, 0.5, 0.75)),
)


def _rest(bench: Workbench) -> None:
    """Curves are scored a moment after the result."""
    wait(600)
    until(lambda: not bench.status.busy and not bench.workspace.moments.worker.busy)
    wait(400)


def _grab(widget: QWidget) -> Image.Image:
    return ImageQt.fromqpixmap(widget.grab()).convert("RGB")


def _save(bench: Workbench, name: str, widget: QWidget | None = None) -> None:
    """A palette makes the file a third of the size."""
    _rest(bench)
    picture = _grab(widget or bench.window).quantize(
        256, Image.Quantize.MAXCOVERAGE, 2, dither=Image.Dither.NONE
    )
    picture.save(FOLDER / f"{name}.png", optimize=True)


def _open(bench: Workbench, example: str, tab: str = "adapt", **values: float) -> None:
    bench.tabs.show_tab("adapt")
    bench.workspace.selection.select(None)
    bench.opener.open_example(example, values)
    settle(bench)
    bench.tabs.show_tab(tab)


def _studio(bench: Workbench) -> None:
    """Three sliders in turn, and then a stroke of the brush."""
    frames, durations = [], []

    def film(*, is_last: bool) -> None:
        settle(bench)
        frames.append(_grab(bench.window))
        durations.append(_PAUSE_MILLISECONDS if is_last else _STEP_MILLISECONDS)

    bench.window.resize(*_ANIMATION_SIZE)
    _open(bench, "studio", rotation=0, translation=0)
    film(is_last=True)
    for knob, values in _SLIDES:
        for value in values:
            bench.sidebar.example.fields[knob].edited.emit(value, None)
            film(is_last=value == values[-1])
    bench.adapt.tools.buttons[Tool.PAINT].click()
    bench.adapt.tools.brush.label.edited.emit("B", None)
    bench.adapt.tools.brush.take_up(erasing=False)
    rng, places = np.random.default_rng(0), np.linspace(-1.3 + 1.5j, 0.3 + 2j, 3)
    for place in places:
        toy = bench.session.document.example
        assert toy is not None
        bench.session.edit_example(painted(toy, 1, place + 0.14 * rng.normal(size=(16, 2)) @ [1, 1j], "B"))
        film(is_last=place == places[-1])
    bench.adapt.tools.buttons[Tool.MOVE].click()
    # One palette for all, or the colours would flicker.
    sample = Image.fromarray(np.hstack([np.asarray(frame) for frame in frames[::6]]))
    colours = sample.quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
    first.save(FOLDER / "studio.gif", save_all=True, append_images=rest, duration=durations, loop=0)

    bench.window.resize(*_STILL_SIZE)
    bench.exporter.choose()
    dialog = QApplication.activeModalWidget()
    assert isinstance(dialog, ExportDialog)
    until(lambda: dialog.previews.currentWidget() is dialog.picture)
    _save(bench, "export", dialog)
    dialog.reject()


def _solver(bench: Workbench) -> None:
    _open(bench, "turned-clouds")
    bench.adapt.explain.setChecked(True)
    _rest(bench)
    bench.adapt.scrubber.go_to_iteration(18)
    _save(bench, "solver")
    apply_theme("dark")
    bench.adapt.explain.setChecked(False)
    _open(bench, "tilted-planes")
    bench.adapt.scrubber.slider.setValue(35)
    _save(bench, "gfk")
    apply_theme("light")


def _digits(bench: Workbench) -> None:
    bench.projects.mark_saved()
    bench.projects.new()
    _open(bench, "digits")
    bench.workspace.choose_method("rdalr")
    settle(bench)
    scene = bench.runner.finished_scene
    assert scene is not None
    bench.workspace.selection.open(int(np.flatnonzero(scene.samples.truth == 0)[0]))
    _save(bench, "window")
    bench.workspace.selection.select(None)
    for tab, name in (("changes", "changes"), ("experiments", "compare")):
        bench.tabs.show_tab(tab)
        _save(bench, name)


def _own_files(bench: Workbench, folder: Path) -> None:
    """scikit-learn's wines, some as if from another instrument. Their labels stand in for a person."""
    wines = load_wine(as_frame=True).frame.sample(frac=1, random_state=0)
    truth = ("cultivar " + wines.pop("target").map(dict(enumerate("ABC")))).to_numpy()
    noise = np.random.default_rng(0).normal(1.1, 0.12, (98, wines.shape[1]))
    wines[:80].assign(label=truth[:80]).to_csv(folder / "lab.csv", index=False)
    (wines[80:] * noise).round(2).to_csv(folder / "field.csv", index=False)
    bench.projects.mark_saved()
    bench.projects.new()
    bench.opener.open_files([folder / "lab.csv", folder / "field.csv"])
    settle(bench)
    bench.banner.clear()
    bench.tabs.show_tab("predict")
    pages = bench.predict.pages
    for page, count, name in ((pages.labelling, 5, "label"), (pages.auditing, 50, "audit")):
        pages.turn_to(page)
        _rest(bench)
        for _ in range(count):
            page.queue.labelled.emit(page.queue.row, truth[80:][page.queue.row])
        _save(bench, name)
    pages.setCurrentIndex(0)
    _save(bench, "predict")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with workbench() as bench, tempfile.TemporaryDirectory() as folder:
        apply_theme("light")
        _studio(bench)
        _solver(bench)
        _digits(bench)
        for example, tab in (("graded-domains", "sources"), ("seasons", "over-time")):
            _open(bench, example, tab)
            _save(bench, tab)
        _own_files(bench, Path(folder))


if __name__ == "__main__":
    main()

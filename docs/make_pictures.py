"""Draw the pictures of the README and the tour from the real window: python run.py pictures"""

import tempfile
from pathlib import Path

import numpy as np
from sklearn.datasets import load_wine

from benchmarks.driver import settle, wait, workbench
from shiftlens.gui._theme import apply_theme
from shiftlens.gui._workbench import Workbench
from shiftlens.solvers._project.view import ViewSettings
from shiftlens.solvers._views.animation import save_animation

FOLDER = Path(__file__).with_name("pictures")


def _save(bench: Workbench, name: str) -> None:
    settle(bench)
    _save_as_it_is(bench, name)


def _save_as_it_is(bench: Workbench, name: str) -> None:
    wait(200)
    bench.window.grab().save(str(FOLDER / f"{name}.png"))


def _open(bench: Workbench, example: str, colouring: str) -> None:
    bench.tabs.setCurrentWidget(bench.adapt)
    bench.opener.open_example(example)
    bench.session.set_view(colouring=colouring)
    settle(bench)


def _show(bench: Workbench, tab: str) -> None:
    bench.workspace.tab_wanted.emit(tab)


def _label_and_check(bench: Workbench, folder: Path) -> None:
    """scikit-learn's wines, some as if from another instrument. Their labels stand in for a person."""
    wines = load_wine(as_frame=True).frame.sample(frac=1, random_state=0)
    truth = ("cultivar " + wines.pop("target").map(dict(enumerate("ABC")))).to_numpy()
    noise = np.random.default_rng(0).normal(1.1, 0.12, (98, wines.shape[1]))
    wines[:80].assign(label=truth[:80]).to_csv(folder / "lab.csv", index=False)
    (wines[80:] * noise).round(2).to_csv(folder / "field.csv", index=False)
    bench.opener.open_files([folder / "lab.csv", folder / "field.csv"])
    settle(bench)
    _show(bench, "predict")
    bench.run_tab()
    settle(bench)
    pages = bench.predict.pages
    for page, count, name in ((pages.labelling, 5, "label"), (pages.auditing, 50, "audit")):
        pages.turn_to(page)
        for _ in range(count):
            page.queue.labelled.emit(page.queue.row, truth[80:][page.queue.row])
        _save(bench, name)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with workbench() as bench:
        adapt = bench.adapt
        bench.window.resize(1366, 768)
        apply_theme("light")
        _open(bench, "rdalr-toy", "auto")
        assert bench.runner.finished_scene is not None
        save_animation(bench.runner.finished_scene, ViewSettings(), FOLDER / "adapting.gif")
        _open(bench, "turned-clouds", "class")
        adapt.scrubber.go_to_iteration(8)
        _save_as_it_is(bench, "play")

        _open(bench, "digits", "auto")
        bench.session.edit(bench.session.document.with_settings(method="rdalr"))
        settle(bench)
        scene = bench.runner.finished_scene
        assert scene is not None
        bench.workspace.selection.open(int(scene.samples.moved(right=True).argmax()))
        _save(bench, "window")
        for tab in ("changes", "experiments"):
            _show(bench, tab)
            _save(bench, "compare" if tab == "experiments" else tab)
        _show(bench, "predict")
        bench.workspace.choose_method("auto")
        settle(bench)
        bench.predict.pages.turn_to(bench.predict.pages.candidate_view)
        settle(bench)
        _save(bench, "predict")

        _open(bench, "graded-domains", "auto")
        _show(bench, "sources")
        _save(bench, "sources")

        with tempfile.TemporaryDirectory() as folder:
            _label_and_check(bench, Path(folder))

        apply_theme("dark")
        _open(bench, "tilted-planes", "auto")
        adapt.scrubber.slider.setValue(35)
        _save_as_it_is(bench, "gfk")


if __name__ == "__main__":
    main()

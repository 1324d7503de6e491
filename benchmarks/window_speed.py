"""How quickly the window answers."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
import psutil
import pyqtgraph as pg
from PyQt6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PyQt6.QtGui import QWheelEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from shiftlens.gui._tabs.adapt.tools import Tool
from shiftlens.gui._workbench import Workbench
from shiftlens.solvers import load_domains
from shiftlens.solvers._pipeline import Settings
from shiftlens.solvers._project import Document

from .driver import settle, until, wait, wait_for, workbench
from .measuring import forest_seconds, peak_gigabytes, seconds, surf_path, synthetic

_EMPTY_WINDOW = """
import os, pyqtgraph as pg
app = pg.mkQApp()
window = pg.PlotWidget()
window.paintEvent = lambda _: os._exit(0)
window.show()
app.exec()
"""
_OUR_WINDOW = """
import os
from shiftlens.gui import _app, _window
_window.MainWindow.paintEvent = lambda *_: os._exit(0)
_app.main([])
"""
_OUR_RESULT = """
import os
from shiftlens.gui import _app, _window
fill = _window.MainWindow._fill
def watched(window, *details):
    fill(window, *details)
    after = window.bench.adapt.plots.views[-1].canvas
    window.bench.session.history_changed.connect(lambda: setattr(after, "paintEvent", lambda _: os._exit(0)))
_window.MainWindow._fill = watched
_app.main([])
"""


def first_window() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "SHIFTLENS_HOME": home}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # the libraries are compiled, so we may be too

        def start(code: str) -> tuple[float, float]:
            """Seconds on the clock, and of the processor, which other work on the machine disturbs less."""
            spent = sum(os.times()[2:4])
            taken = seconds(lambda: subprocess.run([sys.executable, "-c", code], env=environment, check=True))
            return taken, sum(os.times()[2:4]) - spent

        programs = (_EMPTY_WINDOW, _OUR_WINDOW, _OUR_RESULT)
        clock, processor = np.median([list(map(start, programs)) for _ in range(7)], axis=0).T
    empty, ours, result = clock
    yield f"{ours:.3g} s, {ours / empty:.2f} times the {empty:.3g} s of an empty pyqtgraph window"
    yield f"the first result is drawn after {result:.3g} s, {result / empty:.2f} times"
    yield f"in the processor's time, {processor[2] / processor[0]:.2f} times"
    yield f"peak memory {peak_gigabytes(resource.RUSAGE_CHILDREN):.2f} GB"


def _bare_redraw() -> float:
    """Milliseconds for pyqtgraph to show 1,200 new points in each of two plots, with nothing to solve."""
    window, rng = pg.GraphicsLayoutWidget(size=(760, 280), show=True), np.random.default_rng(0)
    clouds = [window.addPlot().plot(pen=None, symbol="o", symbolSize=5) for _ in range(2)]

    def redraw() -> None:
        for cloud in clouds:
            cloud.setData(*rng.standard_normal((2, 1200)))
        QApplication.processEvents()

    wait(100)
    taken = seconds(redraw, 25)
    window.close()
    return 1e3 * taken


def toy_slider() -> Iterator[str]:
    with workbench() as bench:
        for example in ("rdalr-toy", "turned-clouds"):
            bench.opener.open_example(example)
            settle(bench)
            slider = bench.sidebar.example.fields["shift"].slider
            for how in ("stepped", "dragged"):
                times, solving = [], []
                slider.setSliderDown(how == "dragged")
                for step in range(20, 70, 2):
                    wait(50)
                    started = time.perf_counter()
                    slider.setValue(step + 1)
                    _process_until(lambda: bench.runner.finished_scene)
                    times.append(1e3 * (time.perf_counter() - started))
                    solving.append(1e3 * bench.runner.finished_scene.result.seconds)
                slider.setSliderDown(False)
                yield (
                    f"{example}, {how}: median {np.median(times):.0f} ms, "
                    f"{np.median(solving):.0f} of them solving; slowest {max(times):.0f} ms"
                )
        yield f"two bare pyqtgraph plots redraw in {_bare_redraw():.0f} ms"
    yield f"peak memory {peak_gigabytes():.2f} GB"


def method_grid() -> Iterator[str]:
    """With and without the grid in turn, so that both meet the same load."""
    with workbench() as bench:
        bench.opener.open_example("studio")
        settle(bench)
        grid, slider = bench.adapt.grid, bench.sidebar.example.fields["rotation"].slider
        assert len(grid.finished_entries()) == 9
        assert bench.runner.finished_scene is not None and len(bench.runner.finished_scene.samples) == 600
        children = psutil.Process().children()

        def clocks() -> np.ndarray:
            """The clock, the window's process, and the grid's."""
            apart = sum(sum(child.cpu_times()[:2]) for child in children)
            return np.array([time.perf_counter(), time.process_time(), apart])

        times: dict[bool, list[tuple[np.ndarray, np.ndarray]]] = {False: [], True: []}
        for is_on in (False, True) * 2:
            bench.session.set_view(grid=is_on)
            for step in range(105, 135, 3):
                wait(400)  # the last run's iterations are scored a moment later
                until(lambda: not bench.status.busy and not bench.workspace.moments.worker.busy)
                wait(200)
                started = clocks()
                slider.setValue(step)
                _process_until(lambda: bench.runner.finished_scene)
                chosen = clocks() - started
                _process_until(lambda: not grid.work.lacking() or not grid.isVisible())
                QApplication.processEvents()  # the last tile's painting
                times[is_on].append((chosen, clocks() - started))
    (alone, _), (beside, nine) = (1e3 * np.median(own, axis=0) for own in times.values())
    yield f"RDALR alone, slider to plot: median {alone[0]:.0f} ms, {alone[1]:.0f} of the processor"
    yield f"nine methods: {nine[0] / alone[0]:.2f} times; processor {nine[1:].sum() / alone[1]:.2f} times"
    yield f"RDALR beside them: {beside[0] / alone[0]:.2f} times; processor {beside[1] / alone[1]:.2f} times"


def _process_until(done: Callable[[], object]) -> None:
    while not done():  # polling would compete with the worker
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()  # the painting


def first_answer() -> Iterator[str]:
    paths, firsts, forests = [surf_path("Caltech10"), surf_path("amazon")], [], []
    (source,), (target,) = map(load_domains, paths)
    with workbench() as bench:
        bench.tabs.setCurrentWidget(bench.predict)
        for seed in range(5):  # another seed shares no model with the last run
            _open(bench, paths, Settings("nc", seed=seed))
            forests.append(forest_seconds(source, target.X))
            started = time.perf_counter()
            bench.workspace.choose_method("auto")
            _process_until(lambda: bench.runner.finished_scene)
            firsts.append(time.perf_counter() - started)
            settle(bench)
    first, forest = np.median(firsts), np.median(forests)
    yield f"{first:.3g} s, {first / forest:.2g} times the {forest:.3g} s of a default random forest"
    yield f"peak memory {peak_gigabytes():.2f} GB"


def _files(folder: str, rows: tuple[int, int], width: int) -> list[Path]:
    paths = [Path(folder, f"{name}.npz") for name in ("source", "target")]
    for domain, path in enumerate(paths):
        X, y = synthetic(rows[domain], width, domain)
        np.savez(path, X=X, y=y)
    return paths


def _open(bench: Workbench, paths: list[Path], settings: Settings) -> None:
    bench.session.edit(Document(settings=settings))
    bench.files.open_paths(paths)
    settle(bench)
    assert bench.runner.finished_scene is not None, [m.label.text() for m in bench.banner.messages.values()]


def accuracy_curve() -> Iterator[str]:
    """From Run to the result on SURF in processor time, beside runs that keep and score no iteration."""
    with workbench() as bench:
        _open(bench, [surf_path("Caltech10"), surf_path("amazon")], Settings("rdalr"))
        runner, moments, laps = bench.runner, bench.workspace.moments, []
        bench.adapt.details.setCurrentWidget(bench.adapt.details.convergence)

        def lap() -> list[float]:
            until(lambda: not moments.is_scoring)
            wait(300)
            works = (
                lambda: (runner.run(), wait_for(runner.worker.busy_changed)),
                lambda: until(lambda: not moments.is_scoring, 50),
            )
            return [seconds(work, clock=time.process_time) for work in works]

        for _ in range(7):
            moments.want(scores=False)
            with patch("shiftlens.solvers._views.backdrop.snapshot_of", lambda *_, whole: None):
                alone = lap()[0]
            moments.want(scores=True)
            laps.append([alone, *lap()])
    alone, scored, rest = np.median(laps, axis=0)
    yield f"the result takes {scored:.3g} s against {alone:.3g} s: {scored / alone - 1:+.1%}"
    yield f"the curve is whole {rest:.3g} s later; peak memory {peak_gigabytes():.2f} GB"


def frame_rates() -> Iterator[str]:
    for rows, width, method in ((50_000, 64, "rdalr"), (500_000, 16, "gfk")):
        yield f"{2 * rows:,} points: {_frame_rates(rows, width, method)}"
    yield f"peak memory {peak_gigabytes():.2f} GB"


def _frame_rates(rows: int, width: int, method: str) -> str:
    with tempfile.TemporaryDirectory() as folder, workbench() as bench:
        bench.session.set_view(projection="pca")  # which draws every row
        _open(bench, _files(folder, (rows, rows), width), Settings(method, classifier="logistic"))
        surface = bench.adapt.plots.views[1].canvas.viewport()
        centre, left = surface.rect().center(), Qt.MouseButton.LeftButton

        def circle(step: int) -> None:
            QTest.mouseMove(
                surface, centre + QPoint(int(60 * np.sin(step / 10)), int(60 - 60 * np.cos(step / 10)))
            )

        def zoom(step: int) -> None:
            at, turn = QPointF(centre), QPoint(0, 30 if step % 20 < 10 else -30)
            still = (
                Qt.MouseButton.NoButton,
                Qt.KeyboardModifier.NoModifier,
                Qt.ScrollPhase.NoScrollPhase,
                False,
            )
            QApplication.sendEvent(surface, QWheelEvent(at, surface.mapToGlobal(at), QPoint(), turn, *still))

        def rate(act: Callable[[int], None]) -> float:
            spent = 0.0
            for step in range(60):
                wait(15)  # pyqtgraph drops moves that come faster than 100 a second
                spent += seconds(
                    lambda step=step: (act(step), QApplication.processEvents(), QApplication.processEvents())
                )
            return 60 / spent

        def dragging(tool: Tool) -> float:
            bench.adapt.tools.buttons[tool].click()
            QTest.mousePress(surface, left, pos=centre)
            frames = rate(circle)
            QTest.mouseRelease(surface, left, pos=centre)
            return frames

        def hover(step: int) -> None:
            scene_position = bench.adapt.plots.views[1].canvas.mapToScene(centre + QPoint(step, step % 7))
            bench.adapt.plots.views[1].canvas.scene().sigMouseMoved.emit(scene_position)

        rates = {
            "pan": dragging(Tool.MOVE),
            "zoom": rate(zoom),
            "hover": rate(hover),
            "lasso": dragging(Tool.LASSO),
        }
        assert bench.adapt.selection.count
    return ", ".join(f"{name} {frames:.0f}" for name, frames in rates.items()) + " frames a second"


def _longest_stall(work: Callable[[], None]) -> float:
    beats = [time.perf_counter()]
    heart = QTimer()
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start(2)
    work()
    heart.stop()
    return 1e3 * max(later - earlier for earlier, later in pairwise(beats))


def stalls() -> Iterator[str]:
    few_labels = Settings("gfk", source_per_class=100)
    with tempfile.TemporaryDirectory() as folder, workbench() as bench:

        def csv_files() -> list[Path]:
            X, y = synthetic(40_000, 256, 0)
            np.savetxt(Path(folder, "big.csv"), np.column_stack([X, y]), fmt="%.7g", delimiter=",")
            return [Path(folder, "big.csv"), _files(folder, (10, 1000), 256)[1]]

        surf = [surf_path("Caltech10"), surf_path("amazon")]
        pictures = [surf[0].parents[1] / "office-caltech-images" / name for name in ("amazon", "webcam")]
        for name, files, settings in (
            ("RDALR, Caltech -> Amazon", lambda: surf, Settings("rdalr")),
            ("GFK, Caltech -> Amazon", lambda: surf, Settings("gfk")),
            ("GFK, two folders of images to encode", lambda: pictures, Settings("gfk")),
            ("GFK, a 100 MB CSV", csv_files, few_labels),
            (
                "RDALR, 50,000 + 50,000 x 256",
                lambda: _files(folder, (50_000, 50_000), 256),
                Settings("rdalr"),
            ),
            ("GFK, 100,000 x 2,048", lambda: _files(folder, (100_000, 100_000), 2048), few_labels),
            ("RDALR, 2,560 + 1,280 x 5,000", lambda: _files(folder, (2560, 1280), 5000), Settings("rdalr")),
        ):
            paths = files()
            os.sync()  # or the window would share the machine with the writing of its input
            yield f"{name}: {_longest_stall(lambda p=paths, s=settings: _open(bench, p, s)):.0f} ms"
    yield f"peak memory {peak_gigabytes():.2f} GB"


def stop_to_idle() -> Iterator[str]:
    with workbench() as bench:
        for method in ("rdalr", "gfk"):
            _open(bench, [surf_path("Caltech10"), surf_path("amazon")], Settings(method))
            scene = bench.runner.finished_scene
            assert scene is not None and scene.result is not None
            times = []
            for share in np.linspace(0.02, 0.95, 25):
                bench.runner.run()
                wait(int(1e3 * share * scene.result.seconds))
                times.append(
                    1e3 * seconds(lambda: (bench.status.stop_all(), until(lambda: not bench.status.busy)))
                )
            yield f"{method}: median {np.median(times):.0f} ms, slowest {max(times):.0f} ms"

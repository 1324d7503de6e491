"""Which moment of the runner's scene is on screen, and scoring its moments in the background."""

import time
from collections.abc import Callable
from itertools import chain

from PyQt6.QtCore import QTimer

from ..solvers._core import Progress
from ..solvers._views import (
    Moment,
    Scene,
    curve_work,
    dimension_work,
    moment_at,
    moment_work,
    replay_length,
    scene_at,
)
from ._qt import Owned, signal
from ._runner import Runner, State
from ._worker import Worker

_SETTLING_MILLISECONDS = 200
"""A slider's next run comes sooner than this, and would make the work worthless."""
_REST_BESIDE_A_SOLVER = 24
"""After each piece of work, it rests this many times as long."""


class Moments(Owned):
    moved = signal()
    """``scene`` is another, though the runner's is the same run's."""
    scored = signal()
    """A curve has another point."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._runner, self.worker = runner, Worker(self)
        self.step = self.last = 0
        self.moment: Moment | None = None
        """None for the result itself."""
        self.scene: Scene | None = None
        """All of it is of that moment."""
        self._whole: Scene | None = None
        self._is_watched = self._wants_dimensions = False
        self._rest = QTimer(self)
        self._rest.setSingleShot(True)
        self._rest.timeout.connect(self._work)
        runner.scene_changed.connect(self._take_scene)
        runner.iterated.connect(self._follow)
        runner.state_changed.connect(self._run_changed)

    @property
    def is_scoring(self) -> bool:
        return self.worker.busy or self._rest.isActive()

    @property
    def iteration(self) -> int | None:
        """None where the timeline has no iterations."""
        frames = self._whole.frames if self._whole else ()
        return None if not frames else frames[self.step - 1].iteration.number if self.step else 0

    def want(self, *, scores: bool, dimensions: bool = False) -> None:
        """Nothing is scored while nobody looks."""
        self._is_watched, self._wants_dimensions = scores, dimensions
        if not self._rest.isActive():
            self._rest.start(0)

    def go_to(self, step: int) -> None:
        if (step := min(max(step, 0), self.last)) != self.step:
            self._place(step)
            self.moved.emit()
            self._work()

    def _take_scene(self) -> None:
        """Another view of the same run keeps the place."""
        old, new = self._whole, self._runner.scene
        is_same = (
            old is not None and new is not None and old.scoring is new.scoring and old.result is new.result
        )
        self._whole, self.last = new, replay_length(new) if new else 0
        self._place(self.step if is_same else self.last)
        if not is_same:
            self.worker.abandon()
            self._rest.start(_SETTLING_MILLISECONDS)

    def _follow(self) -> None:
        old, new = self._whole, self._runner.scene
        assert old is not None and new is not None
        new.scoring.forget({frame.key for frame in old.frames} - {frame.key for frame in new.frames})
        self._whole, self.last = new, replay_length(new)
        self._place(self.last)
        self.moved.emit()
        if not self._rest.isActive():
            self._work()

    def _run_changed(self) -> None:
        if self._runner.is_paused or self._runner.state is State.STOPPED:
            self._rest.start(0)

    def _place(self, step: int) -> None:
        scene, preview = self._whole, self._runner.preview
        self.step = step
        if scene is not None and preview is not None:  # it is nearer to the result than the early steps are
            self.moment, self.scene = Moment(preview.after, "Preview"), scene
        else:
            self.moment = scene and moment_at(scene, step)
            self.scene = scene and scene_at(scene, self.moment)

    def _next_work(self, scene: Scene, *, is_solving: bool) -> Callable[[Progress], None] | None:
        shown = None if is_solving or self.moment is None else moment_work(scene, self.moment)
        asked = dimension_work(scene) if self._wants_dimensions else ()
        return shown or next(chain(asked, curve_work(scene, newest_first=is_solving)), None)

    def _work(self) -> None:
        scene, runner = self._whole, self._runner
        is_solving = runner.state is State.RUNNING and not runner.is_paused
        if (
            scene is None
            or self.worker.busy
            or not self._is_watched
            or (is_solving and not runner.is_iterating)
        ):
            if scene is not None and self.worker.busy and not self._rest.isActive():
                self._rest.start(_SETTLING_MILLISECONDS)  # an abandoned job ends without a word
            return
        if (work := self._next_work(scene, is_solving=is_solving)) is None:
            return
        started, known, base = time.perf_counter(), set(scene.scoring.found), scene.scoring.result

        def done(_: None) -> None:
            is_new = self.moment is not None and self.moment.key in scene.scoring.found.keys() - known
            is_passing = runner.is_iterating and not runner.is_paused
            if not is_passing and (is_new or scene.scoring.result is not base):
                self._place(self.step)
                self.moved.emit()
            resting = _REST_BESIDE_A_SOLVER * (time.perf_counter() - started) if is_passing else 0
            self._rest.start(round(1000 * resting))
            if not is_passing:  # else the next iteration redraws the curves anyway
                self.scored.emit()

        self.worker.submit(work, done)

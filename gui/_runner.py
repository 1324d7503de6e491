"""Running the session's document, and knowing whether the scene on screen belongs to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from PyQt6.QtCore import QTimer

from ..solvers._core import Progress
from ..solvers._numerics import Trained
from ..solvers._pipeline import Experiment, Leaderboard, Result
from ..solvers._project import Document, Input, Recommendation, Record
from ..solvers._views import Frame, Pacer, Preview, Scene, Timeline, scene_renamed, watch
from ._qt import Owned, signal
from ._session import Session
from ._worker import Worker

_QUICK_SECONDS = 0.25


class State(Enum):
    EMPTY = auto()
    """There is no source or no target."""
    RUNNING = auto()
    CURRENT = auto()
    OUT_OF_DATE = auto()
    STOPPED = auto()
    FAILED = auto()


class Runner(Owned):
    state_changed = signal()
    scene_changed = signal()
    iterated = signal()
    """The scene, which has no result yet, has more frames."""
    failed = signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.worker = Worker(self)
        self.state = State.EMPTY
        self.scene: Scene | None = None
        self.scene_document = Document()
        self.automatic = True
        self.preview: Preview | None = None
        """Of the run under way, whose opening is then the ``scene``."""
        self._solved: tuple[Document, Scene] | None = None
        """The last result, for as long as only the method's parameters differ from its document's."""
        self._seen = Document()
        self._previewing = False
        self._trained: dict[bool, Trained] = {}
        """The models of the last recommendation and of the last other run, on the data that is in use."""
        self._trained_on: list[Input] = []
        self._viewed: dict[str, Scene] = {}
        """The current result in each projection that has been drawn."""
        self._running: tuple[Document, object] | None = None
        self._quick, self._drawing = False, ""
        self._held: list[Scene | Frame | Preview] = []
        self._pacer, self._timeline = Pacer(), Timeline()
        self._redrawing = Worker(self)
        """For another projection of an unfinished run, which may still hold the ``worker``."""
        # A run that ends within this time goes straight to its result, so that the plots do not flicker.
        self._patience = QTimer(self)
        self._patience.setSingleShot(True)
        self._patience.setInterval(round(1000 * _QUICK_SECONDS))
        self._patience.timeout.connect(lambda: self._receive([]))
        self._patience.timeout.connect(self.state_changed)
        session.changed.connect(self._outdated)
        session.loaded.connect(self._start_if_waiting)
        session.view_changed.connect(self._reproject)
        session.failed.connect(lambda _: self._end(State.FAILED))
        self.worker.stopped.connect(self._stopped)
        session.worker.stopped.connect(self._stopped)

    @property
    def finished_scene(self) -> Scene | None:
        """The result of the document as it stands, if there is one."""
        return self.scene if self.state is State.CURRENT else None

    @property
    def result(self) -> Result | None:
        return scene.result if (scene := self.finished_scene) else None

    @property
    def scene_is_stale(self) -> bool:
        """The scene is of other settings, and its successor is not just about to arrive."""
        soon = self._running is None or self._patience.isActive() or self.preview is not None
        about_to = self.state is State.RUNNING and soon
        is_other = not self.scene_document.solves_like(self._session.document)
        return self.scene is not None and is_other and not about_to

    @property
    def is_paused(self) -> bool:
        return self._pacer.is_holding

    @property
    def is_iterating(self) -> bool:
        """The scene is of a solver that is under way, or paused."""
        return (
            self._running is not None
            and self.scene is not None
            and self.scene.frames is self._timeline.frames
        )

    def pause(self) -> None:
        """Once the iteration under way is whole."""
        if self._running is not None and not self.is_paused:
            self._pacer.go_on()
            self.state_changed.emit()

    def resume(self) -> None:
        self._pacer.resume()
        self.state_changed.emit()

    def step(self, *, by_update: bool) -> None:
        """From where it is paused."""
        self._pacer.go_on(by_update=by_update)

    def step_into(self, iteration: int, *, by_update: bool) -> None:
        """Solve again, and pause after that iteration or after its first update."""
        if self._session.ready and self._session.document.in_use():
            self._solved = None
            self._end(State.RUNNING, announce=False)
            self._pacer.go_on(into=iteration, by_update=by_update)
            self._start()
            self.state_changed.emit()

    def run(self) -> None:
        self._end(State.RUNNING)
        if self._session.ready:
            self._start()
        else:
            self._session.load()

    def _known(self, document: Document) -> tuple[Document, Scene] | None:
        """The last result, if ``document`` is another that needs no solving of its own."""
        if self._solved is None or self._solved[0] == document or not self._solved[0].solves_like(document):
            return None
        earlier, scene = self._solved
        return earlier, self.scene if self.scene and self.scene.result is scene.result else scene

    def _outdated(self) -> None:
        document, gesture = self._session.document, self._session.gesture
        earlier, self._seen = self._seen, document
        if earlier != document and earlier.solves_like(document) and document.in_use():
            if self.state is State.CURRENT:
                self._end(State.RUNNING)
            return  # a run under way goes on, and takes the new names once it has ended
        # During a drag each change would cancel the last, and nothing would ever be drawn.
        soon = self._quick or self._previewing
        if self._running and soon and gesture is not None and gesture is self._running[1]:
            return
        if self._solved and not self._solved[0].differs_by_parameters(document):
            self._solved = self.preview = None
        if self._session.document.in_use():
            self._end(State.RUNNING if self.automatic else State.OUT_OF_DATE)
        else:
            self._end(State.EMPTY)
            self._show(None, Document())

    def _start_if_waiting(self) -> None:
        if self.state is State.RUNNING and self._running is None and self._session.ready:
            self._start()

    def _start(self) -> None:
        document, gesture = self._running = self._session.document, self._session.gesture
        experiment = document.experiment(self._session.data)
        if experiment is None:
            self._end(State.EMPTY)
            return
        projection = self._session.view.projection
        projection = "pca" if projection == "tsne" else projection  # t-SNE is slow, and follows the result
        earlier = (
            self._solved[1] if self._solved and self._solved[0].differs_by_parameters(document) else None
        )
        self._previewing = earlier is not None and not self._quick
        if (origins := [slot.origin for slot in document.used_slots[-1:]]) != self._trained_on:
            self._trained, self._trained_on = {}, origins
        recommendation = self._session.recommendation
        solve = partial(
            watch,
            experiment,
            previews=True,
            earlier=earlier,
            trained={key: model for models in self._trained.values() for key, model in models.items()},
            leaderboard=recommendation and recommendation.answering(document),
            pacer=self._pacer,
        )
        if known := self._known(document):
            solve = _taking_over(*known, document, experiment)
        self._patience.start()
        self.worker.submit(
            partial(solve, projection),
            lambda scene: self._finished(scene, document, gesture),
            on_error=self._failed,
            on_details=self._receive,
        )

    def _receive(self, details: Sequence[object]) -> None:
        self._held += [detail for detail in details if isinstance(detail, Scene | Frame | Preview)]
        if any(isinstance(detail, Pacer) for detail in details):
            self._patience.stop()
            self.preview = None
        if self._patience.isActive() or self._running is None:
            return
        held, self._held, self._quick = self._held, [], False
        if held and not isinstance(first := held[0], Frame):
            document, self._previewing = self._running[0], False
            self.preview = first if isinstance(first, Preview) else None
            if not document.solves_like(self._session.document):  # the drag has moved on
                held = []
                self._end(State.RUNNING, announce=False)
                self._start_if_waiting()
            self._show(
                self._with_frames(first.opening if isinstance(first, Preview) else first, held), document
            )
            self.state_changed.emit()
        elif held and self.scene is not None:
            self.scene = self._with_frames(self.scene, held)
            self.iterated.emit()

    def _with_frames(self, scene: Scene, details: Sequence[object]) -> Scene:
        for detail in details:
            if isinstance(detail, Frame):
                self._timeline.add(detail)
        return replace(scene, frames=self._timeline.frames, history=tuple(self._timeline.history))

    def _finished(self, scene: Scene, document: Document, gesture: object) -> None:
        assert scene.result is not None
        if not self._known(document):
            self._quick = self._patience.isActive()
        if self.scene is not scene:
            self._viewed = {scene.view.kind: scene}
        self._solved, self.preview, board = (document, scene), None, scene.result.leaderboard
        self._trained[board is not None] = scene.result.trained
        if board is not None and board.decision.complete and not self._is_kept(board, document):
            self._session.recommendation = Recommendation.of(document, board)
        current = document == self._session.document
        self._end(State.CURRENT if current else State.RUNNING, announce=False)
        self._start_if_waiting()
        self._show(scene, document)
        self.state_changed.emit()
        if current:
            self._session.record(Record.of(document, scene.result), gesture)
            self._reproject()

    def _is_kept(self, board: Leaderboard, document: Document) -> bool:
        """The session's may have been compared since."""
        kept = self._session.recommendation
        is_same = kept is not None and kept.leaderboard.recommended.predicted is board.recommended.predicted
        return is_same and kept is not None and kept.is_about(document)

    def _reproject(self) -> None:
        scene, document = self.scene, self.scene_document
        if scene is not None and scene.result is None:
            self._reproject_unfinished(scene)
        if scene is None or scene.result is None or self.state is State.RUNNING:
            return
        kind = scene.suited(self._session.view.projection)
        unscored = self._session.view.colouring == "unusual" and scene.samples.unusual is None
        if kind == self._drawing:
            return
        self._drawing = ""
        self.worker.abandon()

        def show(viewed: Scene) -> None:
            self._viewed[kind], self._drawing = viewed, ""
            self._show(viewed, document)

        if unscored:
            self._viewed, self._drawing = {}, kind
            self.worker.submit(
                lambda p: scene.with_unusual(p).viewed(kind, p), show, on_error=self._not_drawn
            )
        elif kind not in self._viewed:
            self._drawing = kind
            self.worker.submit(partial(scene.viewed, kind), show, on_error=self._not_drawn)
        elif kind != scene.view.kind:
            show(self._viewed[kind])

    def _reproject_unfinished(self, scene: Scene) -> None:
        def show(viewed: Scene) -> None:
            if self.scene is not None and self.scene.result is None and self.scene.scoring is viewed.scoring:
                self._show(replace(self.scene, view=viewed.view), self.scene_document)

        self._redrawing.abandon()
        kind = scene.suited(self._session.view.projection)
        if kind != scene.view.kind and self.preview is None:
            self._redrawing.submit(partial(scene.viewed, kind), show, on_error=self.failed.emit)

    def _not_drawn(self, error: Exception) -> None:
        self._keep_view()
        self.failed.emit(error)

    def _keep_view(self) -> None:
        if self._drawing and self.scene is not None:
            self._session.set_view(projection=self.scene.view.kind)

    def _stopped(self) -> None:
        if self.state is State.RUNNING:
            self._end(State.STOPPED)
        else:
            self._keep_view()

    def _failed(self, error: Exception) -> None:
        if self._running is not None and not self._running[0].solves_like(self._session.document):
            self.run()  # the drag has moved on
        else:
            self._end(State.FAILED)
            self.failed.emit(error)

    def _end(self, state: State, *, announce: bool = True) -> None:
        """Drop any run under way."""
        self.worker.abandon()
        self._patience.stop()
        self._pacer, self._timeline = Pacer(), Timeline()
        self._running, self._held, self._drawing, self.state = None, [], "", state
        self._previewing, self.preview = False, self.preview if state is State.RUNNING else None
        if announce:
            self.state_changed.emit()

    def _show(self, scene: Scene | None, document: Document) -> None:
        self.scene, self.scene_document = scene, document
        self.scene_changed.emit()


def _taking_over(
    earlier: Document, scene: Scene, document: Document, experiment: Experiment
) -> Callable[[str, Progress], Scene]:
    """The work, in place of solving, for a ``document`` that solves like the ``earlier`` one of ``scene``."""
    if earlier.used_slots == document.used_slots and earlier.class_aliases == document.class_aliases:
        return lambda *_: scene
    return partial(scene_renamed, scene, experiment)

"""Bringing data in: feature files, examples and the papers' download."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import QWidget

from ..solvers._core import Domain, Progress, ShiftlensError, describe
from ..solvers._encoders import Offer
from ..solvers._examples import CREDIT, ExampleInput, fetch_office_caltech
from ..solvers._project import Document, FileInput, identify
from ..solvers._reading import NeedsChoice, Reading, ReadOptions, encoded, read_beside
from ._messages import Banner
from ._preferences import remember_file
from ._qt import Owned, signal
from ._session import Session
from ._worker import Worker


@dataclass(frozen=True, eq=False)
class _FileToOpen:
    path: Path
    options: ReadOptions | None = None
    """None for a file that the user has said nothing about."""
    reading: Reading | None = None


class Opener(Owned):
    """Reads files one after another, and adds them to the session together, as one undo step."""

    opened = signal()
    example_opened = signal()

    def __init__(self, session: Session, banner: Banner, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._banner, self._window = session, banner, window
        self.worker = Worker(self)
        self._queue: list[_FileToOpen] = []
        self._read: list[tuple[FileInput, Reading]] = []
        self._problems: list[str] = []
        self.worker.stopped.connect(self._stopped)
        self._offer: Offer | None = None
        self._patience = QTimer(self)  # rows that are in the cache are done before anything is said
        self._patience.setSingleShot(True)
        self._patience.setInterval(1000)
        self._patience.timeout.connect(self._tell_of_encoding)
        self.worker.busy_changed.connect(lambda busy: busy or self._encoding_ends())

    def open_files(self, paths: Iterable[Path]) -> None:
        self._enqueue([_FileToOpen(path) for path in paths])

    def open_example(self, name: str) -> None:
        origin = ExampleInput.of(name)

        def adopt(domains: list[Domain]) -> None:
            self._session.edit(Document.of_example(origin, domains), data={origin: domains})
            self.example_opened.emit()

        self.abandon()
        self.worker.submit(lambda _: origin.make(), adopt)

    def download(self) -> None:
        def adopt(paths: list[Path]) -> None:
            self._banner.tell("credit", CREDIT, error=False)
            self.open_files(paths)

        self.abandon()
        self.worker.submit(fetch_office_caltech, adopt)

    def preview(self, path: Path, options: ReadOptions) -> None:
        from ._dialogs.import_preview import ImportPreview

        dialog = ImportPreview(path, options, self._window)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.chosen.connect(lambda chosen, reading: self._enqueue([_FileToOpen(path, chosen, reading)]))
        dialog.open()

    def abandon(self) -> None:
        self.worker.abandon()
        self._queue, self._read, self._problems = [], [], []

    def _enqueue(self, requests: Sequence[_FileToOpen]) -> None:
        idle = not self._queue
        self._queue += requests
        if idle:
            self._banner.withdraw("opening")
            self._next()

    def _next(self) -> None:
        if not self._queue:
            self._adopt()
            return
        request, document = self._queue[0], self._session.document
        beside = [domain for _, reading in self._read for domain in reading.domains]
        beside += filter(
            None, (self._session.domain(slot) for slot in document.slots if not document.example)
        )

        def work(progress: Progress) -> tuple[FileInput, Reading]:
            options, reading = request.options or document.options_of(request.path), request.reading
            if reading is None:
                options, reading = read_beside(request.path, options, progress, beside)
            reading = encoded(reading, options, progress)  # a preview leaves that undone
            return identify(request.path, options, reading, progress), reading

        self.worker.submit(work, self._was_read, on_error=self._not_read, on_details=self._encoding_begins)

    def _encoding_begins(self, offers: list[Offer]) -> None:
        self._offer = offers[-1]
        self._patience.start()

    def _tell_of_encoding(self) -> None:
        if not self._queue or self._offer is None:
            return
        request, offer = self._queue[0], self._offer

        def choose_another() -> None:
            self.worker.stop()
            self.preview(request.path, request.options or ReadOptions())

        download = f", a download of {offer.download_bytes / 1e6:.0f} MB" * bool(offer.download_bytes)
        text = (
            f"Encoding {request.path.name} with {offer.title}{download}. What is finished is kept, so you "
            "can stop now and go on later."
        )
        actions = {"Choose another encoder…": choose_another, "Stop": self.worker.stop}
        self._banner.tell("encoding", text, actions, error=False)

    def _encoding_ends(self) -> None:
        self._offer = None
        self._banner.withdraw("encoding")

    def _was_read(self, result: tuple[FileInput, Reading]) -> None:
        remember_file(self._queue.pop(0).path)
        self._read.append(result)
        self._next()

    def _not_read(self, error: Exception) -> None:
        path = self._queue.pop(0).path
        if isinstance(error, NeedsChoice):
            self.preview(path, ReadOptions())
        else:
            self._problems.append(describe(error))
            fixable = isinstance(error, ShiftlensError) and path.exists() and len(self._problems) == 1
            actions = {"Import options…": lambda: self.preview(path, ReadOptions())} if fixable else {}
            self._banner.tell("opening", "\n".join(self._problems), actions)
        self._next()

    def _stopped(self) -> None:
        self._queue = []
        self._adopt()

    def _adopt(self) -> None:
        read, self._read, self._problems = self._read, [], []
        if not read:
            return
        document, notes = self._session.document, []
        for origin, reading in read:
            document = document.with_file(origin, reading.domains)
            notes += reading.notes
            if reading.skipped:
                notes.append("Skipped: " + "; ".join(f"{path.name} ({why})" for path, why in reading.skipped))
        self._session.edit(document, data={origin: reading.domains for origin, reading in read})
        self._banner.withdraw("reading")
        if notes:
            noted = [origin for origin, reading in read if reading.notes or reading.skipped]
            review = {
                "How was it read?…" if len(read) == 1 else f"Review {file.path.name[:24]}…": partial(
                    self.preview, file.path, file.options
                )
                for file in noted[:2]
            }
            self._banner.tell("reading", " ".join(dict.fromkeys(notes)), review, error=False)
        self.opened.emit()

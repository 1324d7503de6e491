"""Bringing data in: feature files, examples and the papers' download."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import QWidget

from ..solvers._core import (
    Domain,
    Progress,
    ShiftlensError,
    corrections,
    describe,
    listed,
    suspected_marks,
    suspected_sentinels,
)
from ..solvers._encoders import Offer
from ..solvers._examples import CREDIT, ExampleInput, examples, fetch_office_caltech
from ..solvers._project import Document, FileInput, identify
from ..solvers._reading import GapsOverTime, NeedsChoice, Reading, ReadOptions, encoded, pinned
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
    note: str = ""
    """Why it is read again."""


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
        self._previews: list[tuple[Path, ReadOptions]] = []
        self._is_compared = False
        self.worker.stopped.connect(self._stopped)
        self._offer: Offer | None = None
        self._patience = QTimer(self)  # rows that are in the cache are done before anything is said
        self._patience.setSingleShot(True)
        self._patience.setInterval(1000)
        self._patience.timeout.connect(self._tell_of_encoding)
        self.worker.busy_changed.connect(lambda busy: busy or self._encoding_ends())

    def open_files(self, paths: Iterable[Path]) -> None:
        self._enqueue([_FileToOpen(path) for path in paths])

    def read_again(self, path: Path, options: ReadOptions) -> None:
        self._enqueue([_FileToOpen(path, options)])

    def open_example(self, name: str, values: Mapping[str, Any] | None = None) -> None:
        origin = ExampleInput.of(name, **{**examples()[name].opens_with, **(values or {})})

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
        """One at a time and in turn, as the order of the files decides their roles."""
        self._previews.append((path, options))
        if len(self._previews) == 1:
            self._show_preview()

    def _next_preview(self) -> None:
        self._previews.pop(0)
        if self._previews:
            self._show_preview()

    def _show_preview(self) -> None:
        from ._dialogs.import_preview import ImportPreview

        path, options = self._previews[0]
        others = [domain for file, domain in self._domains() if file.path != path.absolute()]
        dialog = ImportPreview(
            path, options, self._window, others=others, task=self._session.document.settings.task
        )
        dialog.is_alone = self._is_alone(path)
        dialog.finished.connect(self._next_preview)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.chosen.connect(lambda chosen, reading: self._enqueue([_FileToOpen(path, chosen, reading)]))
        dialog.open()

    def _is_alone(self, path: Path) -> bool:
        others = [own.path for own in self._queue] + [own for own, _ in self._previews]
        others += [file.path for file, _ in self._domains()]
        return all(other.absolute() == path.absolute() for other in others)

    def abandon(self) -> None:
        self.worker.abandon()
        self._queue, self._read, self._problems, self._is_compared = [], [], [], False

    def _enqueue(self, requests: Sequence[_FileToOpen]) -> None:
        idle = not self._queue
        self._queue += requests
        if idle:
            self._banner.withdraw("opening")
            self._next()

    def _next(self) -> None:
        from ..solvers._reading import read_beside  # slow to import

        if not self._queue and self._read and not self._is_compared:
            self._is_compared = True
            self._queue = self._files_to_read_alike()
        if not self._queue:
            self._adopt()
            return
        request, document = self._queue[0], self._session.document
        beside = [domain for file, domain in self._domains() if file.path != request.path.absolute()]
        later = [other.path for other in self._queue[1:]]

        def work(progress: Progress) -> tuple[FileInput, Reading]:
            options, reading = request.options or document.options_of(request.path), request.reading
            if reading is None:
                task = document.settings.task
                options, reading = read_beside(request.path, options, progress, beside, later, task=task)
            if request.note:
                reading = replace(reading, notes=[request.note, *reading.notes])
            reading = encoded(reading, options, progress)  # a preview leaves that undone
            return identify(request.path, pinned(options, reading), reading, progress), reading

        self.worker.submit(work, self._was_read, on_error=self._not_read, on_details=self._encoding_begins)

    def _domains(self) -> list[tuple[FileInput, Domain]]:
        """Those that are open, and then those just read, which replace any of the same file."""
        fresh = [(file, domain) for file, reading in self._read for domain in reading.domains]
        paths = {file.path for file, _ in fresh}
        return [
            (slot.origin, domain)
            for slot in self._session.document.slots
            if isinstance(slot.origin, FileInput)
            and slot.origin.path not in paths
            and (domain := self._session.domain(slot)) is not None
        ] + fresh

    def _files_to_read_alike(self) -> list[_FileToOpen]:
        """A later file may show that an earlier one has its labels in another column, or has none."""
        pairs = self._domains()
        requests = {}
        for index, found in corrections(
            [domain for _, domain in pairs], self._session.document.settings.task
        ).items():
            file = pairs[index][0]
            requests[file] = _FileToOpen(file.path, file.options)
            if found.lacking:
                options = replace(file.options, label=found.has_labels and found.lacking)
                requests[file] = _FileToOpen(file.path, options, note=found.note(file.path.name, ""))
        return list(requests.values())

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

        download = f", a download of {offer.download_bytes / 1e6:.0f} MB" if offer.download_bytes else ""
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
        paths = [file.path for file, _ in self._read]
        place = paths.index(result[0].path) if result[0].path in paths else len(paths)
        self._read[place : place + 1] = [result]
        self._next()

    def _not_read(self, error: Exception) -> None:
        request = self._queue.pop(0)
        path = request.path
        if isinstance(error, GapsOverTime) and self._is_alone(path):
            options = error.options or request.options or ReadOptions()
            self._queue.insert(0, _FileToOpen(path, replace(options, missing="impute")))
        elif isinstance(error, NeedsChoice):
            self.preview(path, error.options or request.options or ReadOptions())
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
        read, self._read, self._problems, self._is_compared = self._read, [], [], False
        if not read:
            return
        document, notes = self._session.document, []
        for origin, reading in read:
            document = document.with_file(origin, reading.domains)
            offered = tuple(
                own.sentence for domain in reading.domains for own in suspected_sentinels(domain)[:1]
            )
            notes += [(origin.path.name, note) for note in reading.all_notes if not note.startswith(offered)]
        notes = _said_once(notes)
        notes += [] if self._session.document.example else document.losses_since(self._session.document)
        self._session.edit(document, data={origin: reading.domains for origin, reading in read})
        self._banner.withdraw("reading")
        if notes:
            noted = [origin for origin, reading in read if reading.all_notes]
            review = {
                "How was it read?…" if len(read) == 1 else f"Review {file.path.name[:24]}…": partial(
                    self.preview, file.path, file.options
                )
                for file in noted[:2]
            }
            self._banner.tell("reading", " ".join(dict.fromkeys(notes)), review, error=False)
        self._offer_marks()
        self.opened.emit()

    def _offer_marks(self) -> None:
        self._banner.withdraw("marks")
        files = {domain: file for file, domain in self._domains()}
        for mark in suspected_marks(list(files))[:1]:
            file = files[mark.domain]
            options = replace(file.options, unlabelled=(*file.options.unlabelled, mark.text))
            action = {
                f"Read {mark.text} as unlabelled": partial(self._enqueue, [_FileToOpen(file.path, options)])
            }
            self._banner.tell("marks", mark.sentence, action, error=False)
        self._banner.withdraw("sentinels")
        found = [sentinel for domain in files for sentinel in suspected_sentinels(domain)]
        for sentinel in found[:1]:
            requests = [
                _FileToOpen(file.path, _with_gaps_marked(file.options, sentinel.text))
                for file in dict.fromkeys(files[own.domain] for own in found if own.text == sentinel.text)
            ]
            action = {f"Read {sentinel.text} as missing": partial(self._enqueue, requests)}
            self._banner.tell("sentinels", sentinel.sentence, action, error=False)


def _said_once(notes: Sequence[tuple[str, str]]) -> list[str]:
    """Of file names, each with a note. Those that differ in the name alone become one."""
    names_by_wording: dict[tuple[str, ...], list[str]] = {}
    for name, note in dict.fromkeys(notes):
        names_by_wording.setdefault(tuple(note.split(name, 1)), []).append(name)
    said = []
    for parts, (*others, last) in names_by_wording.items():
        each = "each" if parts[0] else "Each"
        said.append((f"{each} of {listed(others)} and {last}" if others else last).join(parts))
    return said


def _with_gaps_marked(options: ReadOptions, mark: str) -> ReadOptions:
    missing = "impute" if options.missing == "error" else options.missing
    return replace(options, missing_marks=(*options.missing_marks, mark), missing=missing)

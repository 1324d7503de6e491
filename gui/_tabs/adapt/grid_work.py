"""Keeping the grid's entries up to date, without ever delaying the chosen method."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, wait
from dataclasses import replace
from pathlib import Path
from typing import Any

from ....solvers._core import Progress, Update
from ....solvers._methods import methods, plugin_files
from ....solvers._pipeline import Experiment
from ....solvers._project import Document
from ....solvers._views import Entry, entry_of, line_up
from ..._qt import Owned, signal
from ..._runner import State
from ..._worker import Worker
from ..._workspace import Workspace

_LONGEST_ROUND = 0.4
"""Seconds for which a round goes on though the hand has moved, and at least until its first entry.
Otherwise a drag would never see one."""
_POLL_SECONDS = 0.02


class GridWork(Owned):
    """A toy's methods run in a process of their own, beside the chosen one. Other data would have to be
    copied there, so its methods wait for the chosen one's result, and give way to its next run.
    """

    changed = signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._session, self._runner = workspace.session, workspace.runner
        self.worker = Worker(self)
        self.wanted: Sequence[str] = ()
        self.is_stopped = False
        self._found: dict[str, tuple[object, Entry]] = {}
        self._round: tuple[dict[str, object], float] | None = None
        """The questions that are being answered, and since when."""
        self._begun: dict[str, float] = {}
        """For each method, when the round of its entry began. The one that has waited longest goes first."""
        self._subject: object = None
        """The example that the entries are of."""
        self._asked_of: Document | None = None
        self._documents: dict[str, Document] = {}
        """That document, with each method in place of its own."""
        self._process: Any = None
        self._plugins: dict[Path, bytes] = {}
        workspace.watch(self.worker)
        self.worker.stopped.connect(self._stopped)

    def want(self, chosen: Sequence[str]) -> None:
        """To be called whenever the document or the runner's state has changed too."""
        self.wanted = chosen
        if self._runner.state is State.RUNNING:
            self.is_stopped = False
        document, lacking = self._session.document, self.lacking()
        is_toy, state = self._is_toy(), self._runner.state
        may_run = state in (State.CURRENT, State.FAILED) or (is_toy and state is State.RUNNING)
        if not (lacking and may_run and self._session.ready) or self.is_stopped:
            if not (is_toy and lacking and may_run):
                self._round = None
                self.worker.abandon()
            return
        if self._round is not None:
            asked, started = self._round
            is_young = time.monotonic() - started < _LONGEST_ROUND or started not in self._begun.values()
            if (is_toy and is_young and self._subject == self._data()) or lacking.items() <= asked.items():
                return
        if (experiment := document.experiment(self._session.data)) is not None:
            self._start(experiment, lacking, is_toy)

    def lacking(self) -> dict[str, object]:
        """The question of each wanted method that has no answer to it yet."""
        questions = {method: self._question(method) for method in self.wanted}
        return {
            key: own for key, own in questions.items() if key not in self._found or self._found[key][0] != own
        }

    def entry(self, method: str) -> Entry | None:
        """A toy's last entry stands until the next arrives, or the tiles would flicker under the hand."""
        question, entry = self._found.get(method, (None, None))
        is_coming = self._is_toy() and self._round is not None and self._subject == self._data()
        return entry if is_coming or question == self._question(method) else None

    def shut_down(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.shutdown(wait=True, kill_workers=True)

    def _question(self, method: str) -> object:
        """All that decides that method's entry."""
        document = self._session.document
        if self._asked_of is not document:
            self._asked_of, self._documents = document, {}
        if method not in self._documents:
            own = document.without_checks().with_settings(method=method)
            self._documents[method] = replace(own, slots=tuple(document.used_slots))
        return self._documents[method], methods()[method].code

    def _data(self) -> object:
        example = self._session.document.example
        return example and example.name

    def _is_toy(self) -> bool:
        example = self._session.document.example
        return example is not None and bool(example.example.clouds)

    def _start(self, experiment: Experiment, questions: dict[str, object], is_toy: bool) -> None:
        if self._subject != self._data():
            self._subject, self._found = self._data(), {}
        if self._plugins != plugin_files():
            self.worker.abandon()
            self.shut_down()
            self._plugins = plugin_files()
        own, known = experiment.settings.method, self._runner.result
        seconds = {method: entry.seconds or 0 for method, (_, entry) in self._found.items()}
        order = sorted(questions, key=lambda method: (method != own or is_toy, seconds.get(method, 0)))
        if is_toy:
            order.sort(key=lambda method: self._begun.get(method, 0))
        started = time.monotonic()

        def work(progress: Progress) -> None:
            if is_toy:
                entries = self._apart(experiment, order, progress)
            else:
                entries = line_up(experiment, order, progress, known)
            for done, entry in enumerate(entries, 1):
                progress(Update("Comparing the methods", done, len(order), entry))

        def arrived(entries: list[Entry]) -> None:
            self._found |= {entry.method: (questions[entry.method], entry) for entry in entries}
            self._begun |= {entry.method: started for entry in entries}
            self.changed.emit()

        self._round = questions, started
        self.worker.submit(work, self._finished, on_details=arrived)

    def _apart(self, experiment: Experiment, order: Sequence[str], progress: Progress) -> Iterator[Entry]:
        from ....solvers._benchmark import spare_process  # slow to import

        for done, method in enumerate(order):
            self._process = process = self._process or spare_process()
            try:
                future = process.submit(entry_of, experiment, method)
                while not wait([future], _POLL_SECONDS).done:
                    progress(Update("Comparing the methods", done, len(order)))
                yield future.result()
            except BrokenExecutor:
                self._process = None
                yield Entry(method, methods()[method].title, problem="Its process ended without a result.")

    def _finished(self, _: None) -> None:
        self._round = None
        self.want(self.wanted)
        self.changed.emit()

    def _stopped(self) -> None:
        self._round, self.is_stopped = None, True
        self.changed.emit()

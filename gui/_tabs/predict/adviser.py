"""The recommendation of the open project: finding it, keeping it up to date, and keeping it."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from ....solvers._core import NotStorable, Progress, ShiftlensError
from ....solvers._pipeline import Experiment, Settings
from ....solvers._project import as_kept, from_kept
from ....solvers._recommend import (
    BASELINE,
    RECOMMENDED,
    Answer,
    Candidate,
    Goal,
    NumberAnswer,
    revise,
    search,
    with_result,
)
from ..._qt import Owned, signal
from ..._worker import Worker
from ..._workspace import Workspace

_KEPT = "recommendation"


@dataclass(frozen=True)
class Wishes:
    """What a recommendation can follow without a new search."""

    goal: Goal
    per_class: int | str
    labels: str
    """A digest of the typed labels."""


@dataclass(frozen=True)
class Question:
    """The stamps of the domains that were asked about."""

    sources: tuple[str, ...]
    target: str


class Adviser(Owned):
    changed = signal()

    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        super().__init__(worker)
        self._workspace, self._session, self._worker = workspace, workspace.session, worker
        self.answer: Answer | None = None
        self.goal = Goal()
        self.per_class: int | str = 0
        self.skipped: set[int] = set()
        self.searching, self.ending = False, ""
        self._question: Question | None = None
        self._met: Wishes | None = None
        self._pending: Wishes | None = None
        worker.stopped.connect(lambda: self._end("Stopped."))
        worker.failed.connect(self._end)
        self._session.opened.connect(self._restore)

    @property
    def is_fresh(self) -> bool:
        """Whether the window holds the domains that were asked about, or those that the answer used."""
        document, question = self._session.document, self._question
        if question is None or not self._session.ready or not document.in_use():
            return False
        if self.answer and isinstance(self.answer, NumberAnswer) != document.settings.predicts_numbers:
            return False
        *sources, target = map(document.stamp, document.used_slots)
        used = question.sources if self.answer is None else [question.sources[at] for at in self.answer.used]
        return target == question.target and set(sources) in (set(question.sources), set(used))

    @property
    def is_current(self) -> bool:
        """Whether what is shown is the window's current result."""
        return (
            self.is_fresh
            and self._has_settings_of(self.answer and self.answer.shown)
            and (
                self.answer is not None and len(self._session.document.in_use()) == len(self.answer.used) + 1
            )
        )

    @property
    def is_settled(self) -> bool:
        """Whether the answer has taken in every label and wish."""
        return self.answer is not None and self.is_fresh and self._met == self._wishes(self.experiment())

    @property
    def is_revising(self) -> bool:
        return self._pending is not None

    def is_a_candidate(self) -> bool:
        """Whether the document's settings are the answer's doing, and not the user's."""
        return self.answer is not None and any(map(self._has_settings_of, self.answer.candidates))

    def _has_settings_of(self, candidate: Candidate | None) -> bool:
        return candidate is not None and self._session.document.settings.as_json() == candidate.settings

    def experiment(self) -> Experiment:
        """Of a fresh answer, with the sources that it used."""
        document, question, answer = self._session.document, self._question, self.answer
        assert question is not None and answer is not None
        by_stamp = {document.stamp(document.slots[at]): at for at in document.in_use()}
        sources = [by_stamp[question.sources[at]] for at in answer.used]
        experiment = document.with_roles(sources, document.in_use()[-1]).experiment(self._session.data)
        assert experiment is not None
        return replace(experiment, settings=replace(experiment.settings, target_per_class=self.per_class))

    def start(self) -> None:
        document = self._session.document
        experiment = document.experiment(self._session.data) if self._session.ready else None
        if experiment is None:
            return
        settings = experiment.settings
        if settings.predicts_numbers:
            self.goal = Goal()
        if self.answer is not None and self.is_a_candidate():  # a comparison may have sampled or reduced
            settings = Settings.from_json(self.answer.candidate(BASELINE).settings)
        experiment = replace(experiment, settings=replace(settings, target_per_class=self.per_class))
        *sources, target = map(document.stamp, document.used_slots)
        if self._question is None or self._question.target != target:
            self.skipped = set()
        self._question, self._met = Question(tuple(sources), target), self._wishes(experiment)
        self.answer, self.searching, self.ending, self._pending = None, True, "", None
        self._submit(
            lambda progress, goal=self.goal: search(experiment, progress, goal), self._met, adopt=True
        )

    def follow(self, *, asked: bool = False) -> None:
        """After any change of the document, or one of the wishes that the user ``asked`` for in Predict."""
        if not self.is_fresh:
            if self._session.ready and self._worker.busy:
                self._worker.stop()
        elif (answer := self.answer) and not self.searching and answer.candidates[0].key == RECOMMENDED:
            experiment = self.experiment()
            wishes = self._wishes(experiment)
            if wishes != (self._pending or self._met):
                self._revise(answer, experiment, wishes, adopt=asked or self.is_current)
            elif self._pending and self.is_current:
                self._workspace.runner.expect()
        self.changed.emit()

    def suggest_again(self) -> None:
        """Once every suggested row has been skipped."""
        if self.answer and self.is_fresh and not self.searching and not self._pending:
            experiment = self.experiment()
            self._revise(self.answer, experiment, self._wishes(experiment), adopt=self.is_current)

    def _revise(self, answer: Answer, experiment: Experiment, wishes: Wishes, *, adopt: bool) -> None:
        slot = self._session.document.used_slots[-1]
        avoided = self.skipped | set(
            self._session.document.typed_labels(slot, experiment.target, checks=True)
        )
        self._pending, self.ending = wishes, ""
        if self.is_current:
            self._workspace.runner.expect()
        self._submit(
            lambda progress: revise(answer, experiment, wishes.goal, progress, avoided), wishes, adopt=adopt
        )

    def show_candidate(self, key: str) -> None:
        answer = self.answer
        if answer is None or not self.is_fresh or self._pending:
            return
        if key in answer.results:
            self.answer = answer.showing(key)
            self.adopt()
            self.changed.emit()
        elif not self.searching:
            work = partial(with_result, answer, self.experiment(), key)
            self._worker.submit(work, lambda found: self._recalled(found, key))

    def _recalled(self, answer: Answer, key: str) -> None:
        self.answer = answer
        self.show_candidate(key)

    def adopt(self) -> None:
        if self.answer is None or not self.is_fresh:
            return
        result = self.answer.results.get(self.answer.shown_key) if self.is_settled else None
        self._workspace.adopt(
            Settings.from_json(self.answer.shown.settings), self.experiment().sources, result
        )

    def _wishes(self, experiment: Experiment) -> Wishes:
        labels = hashlib.sha256(repr(sorted(experiment.labels.items())).encode()).hexdigest()
        return Wishes(self.goal, self.per_class, labels)

    def _submit(self, find: Callable[[Progress], Answer], wishes: Wishes, *, adopt: bool) -> None:
        def work(progress: Progress) -> tuple[Answer, str]:
            answer = find(progress)
            try:
                return answer, as_kept(replace(answer, results={}))
            except NotStorable:  # labels of a type that no file holds
                return answer, ""

        def finished(found: tuple[Answer, str]) -> None:
            assert self._question is not None
            moved_on = self._session.document.settings != settings
            self._met, self._pending, self.answer = wishes, None, self._as_shown(found[0])
            kept = found[1] and {"answer": found[1], **asdict(self._question), **asdict(wishes)}
            self._session.keep(_KEPT, kept)
            if self.is_current or (adopt and not moved_on):
                self.adopt()
            self.searching = False
            self.follow()

        settings = self._session.document.settings
        self._worker.submit(work, finished, on_details=self._show_newest)
        self.changed.emit()

    def _as_shown(self, answer: Answer) -> Answer:
        """A candidate that the user picked stays picked while the search goes on."""
        old = self.answer
        picked = self.searching and old is not None and old.shown_key != old.candidates[0].key
        return answer.showing(old.shown_key) if old and picked else answer

    def _show_newest(self, details: list[Any]) -> None:
        if answers := [detail for detail in details if isinstance(detail, Answer)]:
            old, self.answer = self.answer, self._as_shown(answers[-1])
            if self.answer.shown_key == RECOMMENDED and (old is None or old.shown_key != RECOMMENDED):
                self.adopt()
            self.changed.emit()

    def _end(self, message: str) -> None:
        searched, self.ending = self.searching, message
        if self._pending and self.is_current:
            self._workspace.runner.run()
        self._pending, self.searching = None, False
        if searched:
            self.adopt()
        self.changed.emit()

    def _restore(self) -> None:
        self._worker.abandon()
        self.answer = self._question = self._met = self._pending = None
        self.searching, self.ending, self.skipped, self.goal = False, "", set(), Goal()
        kept: Mapping[str, Any] = self._session.kept.get(_KEPT) or {}
        try:
            if kept:
                self._met = Wishes(Goal(**kept["goal"]), kept["per_class"], kept["labels"])
                self._question = Question(tuple(kept["sources"]), kept["target"])
                self.answer = from_kept(kept["answer"], Answer)
                self.goal, self.per_class = self._met.goal, self._met.per_class
        except (ShiftlensError, LookupError, TypeError):
            self._question = None
            self._workspace.complain(
                "The project's recommendation is damaged. Press Recommend for a new one."
            )

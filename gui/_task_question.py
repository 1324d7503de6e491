"""Asking whether labels that look continuous are numbers or classes."""

from functools import partial

from ..solvers._core import TaskInDoubt
from ._qt import Owned
from ._workspace import Workspace

_TOPIC = "task"


class TaskQuestion(Owned):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._session, self._banner = workspace.session, workspace.banner
        self._asked = ""
        self._session.loaded.connect(self._consider)
        workspace.runner.failed.connect(lambda error: isinstance(error, TaskInDoubt) and self._ask(error))

    def _consider(self) -> None:
        """A question that was dismissed comes again with the next run."""
        experiment = self._session.document.experiment(self._session.data)
        if (doubt := experiment and experiment.doubt) is None:
            self._asked = ""
            self._banner.withdraw(_TOPIC)
        elif doubt.cause != self._asked:
            self._ask(doubt)

    def _ask(self, doubt: TaskInDoubt) -> None:
        self._asked = doubt.cause
        answers = {remedy.words: partial(self._answer, str(remedy.value)) for remedy in doubt.remedies}
        self._banner.tell(_TOPIC, f"{doubt.cause} What should be predicted?", answers, error=False)

    def _answer(self, task: str) -> None:
        self._session.edit(self._session.document.with_settings(task=task))

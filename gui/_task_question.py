"""Asking whether labels that look continuous are numbers or classes."""

from functools import partial

from ..solvers._core import TaskInDoubt
from ..solvers._pipeline import Settings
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
        """A question that was dismissed comes again only if a run cannot do without the answer."""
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
        """Where nobody has chosen a method, a regression begins with the field's first resort."""
        document = self._session.document.with_settings(task=task)
        settings = document.settings
        if settings.predicts_numbers and settings.method == Settings.method and not settings.parameters:
            document = document.with_settings(method="recentre")
        self._session.edit(document)

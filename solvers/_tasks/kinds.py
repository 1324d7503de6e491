"""The tasks, by the value of the setting."""

from collections.abc import Sequence

from .._core import Domain, task_doubt
from .base import Task
from .classification import Classification
from .regression import Regression

TASK_KINDS: dict[str, Task] = {task.key: task for task in (Classification(), Regression())}


def likely_task(task: str, domains: Sequence[Domain]) -> str:
    """A key of TASK_KINDS, for the views that train nothing and so need not ask."""
    if task != "auto":
        return task
    return "regression" if task_doubt(domains) else "classification"

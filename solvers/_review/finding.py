"""Working something out about a result once, and only if someone looks."""

from collections.abc import Callable
from typing import Generic, TypeVar

from .._core import Progress, silent
from .._numerics import training
from .._pipeline import Result

T = TypeVar("T")


class Finding(Generic[T]):
    """A decorator. The result remembers the value, and lends its models to the work."""

    def __init__(self, find: Callable[[Result, Progress], T]) -> None:
        self._find, self._key = find, find.__name__

    def __call__(self, result: Result, progress: Progress = silent) -> T:
        if self._key not in result.found:
            with training(result.trained):
                result.found[self._key] = self._find(result, progress)
        return result.found[self._key]

    def is_known(self, result: Result) -> bool:
        return self._key in result.found

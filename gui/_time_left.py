"""Progress in words, with the time left where the steps are alike enough to tell it."""

import time

from ..solvers._core import Update, counted

_SECONDS_TO_JUDGE = 1.5


class ProgressWords:
    def __init__(self) -> None:
        self._stage, self._first_done, self._started, self._last_done = "", 0, 0.0, 0

    def __call__(self, update: Update) -> str:
        now = time.monotonic()
        if update.stage != self._stage or update.done < self._last_done:
            self._stage, self._first_done, self._started = update.stage, update.done, now
        self._last_done, steps = update.done, update.done - self._first_done
        if not (update.is_steady and update.total):
            return f"{update.stage}…"
        text = f"{update.stage}: {update.done / update.total:.0%}"
        if steps <= 0 or now - self._started < _SECONDS_TO_JUDGE:
            return text
        return f"{text}, about {_roughly((update.total - update.done) * (now - self._started) / steps)} left"


def _roughly(seconds: float) -> str:
    if seconds < 57:
        return f"{max(5, 5 * round(seconds / 5))} seconds"
    minutes = round(seconds / 60)
    return counted(minutes, "minute") if minutes < 120 else counted(round(minutes / 60), "hour")

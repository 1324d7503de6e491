"""What is kept of each iteration, in bounded memory."""

from dataclasses import replace

from .._methods import Iteration
from .._pipeline import SNAPSHOT_BYTES
from .backdrop import Frame


class Timeline:
    """Keeps the newest frame and every ``stride``-th before it, doubling the stride to stay in budget.

    Snapshots are far larger than points, and are thinned in the same way to a budget of their own.
    """

    def __init__(self, budget: int = 48 << 20, snapshot_budget: int = SNAPSHOT_BYTES) -> None:
        self._budget, self._snapshot_budget = budget, snapshot_budget
        self._stride = self._snapshot_stride = 1
        self.frames: list[Frame] = []
        self.history: list[Iteration] = []
        """The figures of every whole iteration."""
        self.takes_snapshots = True
        """False once two of them would be over the budget."""

    def add(self, frame: Frame) -> None:
        if not frame.iteration._update:
            self.history.append(frame.iteration)
        earlier = self.frames
        while True:
            earlier = [self._thinned(each) for each in earlier if _is_on(each, self._stride)]
            if len(earlier) > 1 and (len(earlier) + 1) * frame.source_points.nbytes > self._budget:
                self._stride *= 2
            elif not self._has_room(earlier, frame):
                self._snapshot_stride *= 2
            else:
                break
        self.frames = [*earlier, frame]

    def _thinned(self, frame: Frame) -> Frame:
        if frame.snapshot is None or (self.takes_snapshots and _is_on(frame, self._snapshot_stride)):
            return frame
        return replace(frame, snapshot=None)

    def _has_room(self, earlier: list[Frame], frame: Frame) -> bool:
        sizes = [each.snapshot.nbytes for each in (*earlier, frame) if each.snapshot]
        if sizes and 2 * max(sizes) > self._snapshot_budget:
            self.takes_snapshots = False
        return len(sizes) <= 1 or sum(sizes) <= self._snapshot_budget


def _is_on(frame: Frame, stride: int) -> bool:
    """One from within an iteration is kept only while it is the newest."""
    return not frame.iteration._update and (frame.iteration.number - 1) % stride == 0

"""Where the sources stood at each iteration, in bounded memory."""

from .backdrop import Frame


class Timeline:
    """Keeps the newest frame and every ``stride``-th before it, doubling the stride to stay in budget."""

    def __init__(self, budget: int = 48 << 20) -> None:
        self._budget = budget
        self._stride = 1
        self.frames: list[Frame] = []

    def add(self, frame: Frame) -> None:
        if self.frames and not self._on_stride(self.frames[-1]):
            self.frames.pop()
        while len(self.frames) > 1 and (len(self.frames) + 1) * frame.source_points.nbytes > self._budget:
            self._stride *= 2
            self.frames = list(filter(self._on_stride, self.frames))
        self.frames.append(frame)

    def _on_stride(self, frame: Frame) -> bool:
        return (frame.iteration.number - 1) % self._stride == 0

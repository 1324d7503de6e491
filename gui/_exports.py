"""Asking where to write a file, and writing it in the background."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PyQt6.QtCore import QObject
from PyQt6.QtWidgets import QApplication, QFileDialog, QWidget

from ..solvers._core import Chart, describe, refuse_overwriting, user_folder
from ._qt import Owned, signal
from ._worker import Worker

FIGURE_KINDS = {".pdf": "PDF", ".svg": "SVG", ".png": "PNG image"}


class Writer(Owned):
    """Writes files one after another. A later one never replaces an earlier, as other jobs do."""

    written = signal(str)
    noted = signal(str)
    """What the user must know of a file. The work that writes it returns that as a list."""
    failed = signal(str)

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self._worker = Worker(self)
        self.inputs: list[Path] = []
        """The open data files."""
        self.protected: Callable[[], list[Path]] = list
        """All that no export may replace."""
        self._queue: deque[tuple[Path, Callable[[Path], object], bool]] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._queue)

    def write(self, path: Path, work: Callable[[Path], object], *, holds_labels: bool = False) -> None:
        """Work that ``holds_labels`` sees to it by itself that none is lost."""
        self._queue.append((path, work, holds_labels))
        if len(self._queue) == 1:
            self._start()

    def finish(self) -> None:
        """Wait for every file, so that closing the window loses none."""
        while self._queue:
            QApplication.processEvents()
            self._worker.wait(0.02)

    def _start(self) -> None:
        path, work, holds_labels = self._queue[0]
        inputs = self.protected()

        def guarded(_: object) -> object:
            from ..solvers._export import refuse_replacing_labels  # slow to import

            refuse_overwriting(inputs, [path])
            if not holds_labels:
                refuse_replacing_labels(path, is_for_labels=False)
            return work(path)

        def announce(notes: object) -> None:
            self.written.emit(f"Wrote {path}")
            if isinstance(notes, list) and notes:
                self.noted.emit(" ".join([f"Wrote {path.name}.", *notes]))

        self._worker.submit(
            guarded,
            lambda notes: self._next(lambda: announce(notes)),
            on_error=lambda error: self._next(lambda: self.failed.emit(describe(error))),
        )

    def _next(self, announce: Callable[[], None]) -> None:
        self._queue.popleft()
        if self._queue:
            self._start()
        announce()


def writer() -> Writer:
    """The application's one Writer, which outlives any plot that asks it for a file."""
    app = QApplication.instance()
    assert app is not None
    return app.findChild(Writer) or Writer(app)


def ask_where(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """A path that ends in one of the suffixes of ``kinds``, or None if the user declines."""
    filters = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    beside_data = [path.parent for path in writer().inputs if not path.is_relative_to(user_folder("cache"))]
    start = str(Path(*beside_data[:1], name))
    chosen, picked = QFileDialog.getSaveFileName(parent, title, start, ";;".join(filters))
    if not chosen:
        return None
    path = Path(chosen)
    if path.suffix.lower() in kinds:
        return path
    path = path.with_name(path.name + filters.get(picked, next(iter(kinds))))
    # The dialog has not asked about replacing a file of the longer name.
    return ask_where(parent, title, str(path), kinds) if path.exists() else path


def export_figure(
    parent: QWidget, rows: Sequence[Sequence[Chart]], title: str = "", size: str = "page"
) -> None:
    def draw(path: Path) -> None:
        from ..solvers._views import save_figure  # matplotlib is slow to import

        save_figure(rows, path, title, size)

    if path := ask_where(parent, "Export figure", "figure", FIGURE_KINDS):
        writer().write(path, draw)

"""Thumbnails, decoded off the window's thread. What was asked for last comes first."""

import threading
from collections import OrderedDict, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import numpy as np
from PyQt6.QtCore import QObject, QTimer
from PyQt6.QtGui import QImage, QPixmap

from ...solvers._core import Media
from .._qt import Owned, signal

_SIZES = (64, 128, 256, 512, 1024)
_MOST_WAITING = 400
_MOST_PIXELS_KEPT = 16_000_000
_decoder = ThreadPoolExecutor(1, "shiftlens-thumbnails")

_Key = tuple[object, int]


class Thumbnails(Owned):
    arrived = signal()
    """Some that were asked for can now be had."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._kept: OrderedDict[_Key, QPixmap] = OrderedDict()
        self._pixels = 0
        self._asked: set[_Key] = set()
        # The decoder's thread sees these two queues, and no Qt object.
        self._waiting: deque[tuple[_Key, Media, int]] = deque()
        self._decoded: deque[tuple[_Key, np.ndarray | None]] = deque()
        self._timer = QTimer(self)
        self._timer.setInterval(30)
        self._timer.timeout.connect(self._collect)

    @property
    def busy(self) -> bool:
        return bool(self._asked)

    def get(self, media: Media, row: int, side: float) -> QPixmap | None:
        """At least ``side`` device pixels long. None until it has arrived, and null if it cannot be shown."""
        key = (media.key(row), next((size for size in _SIZES if size >= side), _SIZES[-1]))
        if key in self._kept:
            self._kept.move_to_end(key)
            return self._kept[key]
        if key not in self._asked:
            if len(self._waiting) >= _MOST_WAITING:  # long since scrolled away
                with suppress(IndexError):
                    self._asked.discard(self._waiting.popleft()[0])
            self._asked.add(key)
            self._waiting.append((key, media, row))
            # After the painting that asks, which would have to share the interpreter with the decoder.
            QTimer.singleShot(0, partial(_decoder.submit, _decode_newest, self._waiting, self._decoded))
            if not self._timer.isActive():
                self._timer.start()
        return None

    def _collect(self) -> None:
        arrivals = [self._decoded.popleft() for _ in range(len(self._decoded))]
        for key, rgb in arrivals:
            self._asked.discard(key)
            self._kept[key] = QPixmap() if rgb is None else pixmap_of(rgb)
            self._pixels += key[1] ** 2
        while self._pixels > _MOST_PIXELS_KEPT:
            self._pixels -= self._kept.popitem(last=False)[0][1] ** 2
        if not self._asked:
            self._timer.stop()
        if arrivals:
            self.arrived.emit()


def _decode_newest(
    waiting: deque[tuple[_Key, Media, int]], decoded: deque[tuple[_Key, np.ndarray | None]]
) -> None:
    try:
        key, media, row = waiting.pop()
    except IndexError:
        return
    rgb = None
    try:
        if threading.main_thread().is_alive():  # otherwise the program is waiting to exit
            rgb = media.thumbnail(row, key[1])
    finally:
        decoded.append((key, rgb))


def pixmap_of(rgb: np.ndarray) -> QPixmap:
    height, width, _ = rgb.shape
    pixels = rgb.tobytes()
    return QPixmap.fromImage(QImage(pixels, width, height, 3 * width, QImage.Format.Format_RGB888).copy())

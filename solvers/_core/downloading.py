"""Fetching a file whose SHA-256 is known. This is the only use that Shiftlens makes of the network."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, Full, Queue

from .errors import ShiftlensError
from .files import replacing

_TIMEOUT_SECONDS = 30
_POLL_SECONDS = 0.1
_CHUNK_BYTES = 1 << 14


class DownloadFailed(ShiftlensError):
    """From ``download``, the message is only the cause, for the caller to make a sentence of."""


@dataclass
class _Transfer:
    """It runs on a thread of its own, so that a stalled link cannot delay stopping."""

    url: str
    total: int = 0
    chunks: Queue[bytes | Exception] = field(default_factory=lambda: Queue(256))
    """An empty one ends them."""
    is_unwanted: bool = False

    def run(self) -> None:
        try:
            import requests

            with requests.get(self.url, stream=True, timeout=_TIMEOUT_SECONDS) as reply:
                reply.raise_for_status()
                self.total = int(reply.headers.get("Content-Length", 0))
                for chunk in filter(None, reply.iter_content(_CHUNK_BYTES)):
                    if not self._hand_over(chunk):
                        return
        except Exception as error:
            self._hand_over(error)
        else:
            self._hand_over(b"")

    def _hand_over(self, item: bytes | Exception) -> bool:
        while not self.is_unwanted:
            with suppress(Full):
                self.chunks.put(item, timeout=_POLL_SECONDS)
                return True
        return False


def download(url: str, sha256: str, path: Path, report: Callable[[int, int], object]) -> None:
    """``path`` is written whole or not at all. ``report`` gets the bytes done and due, and may raise."""
    transfer, digest = _Transfer(url), hashlib.sha256()
    path.resolve().parent.mkdir(parents=True, exist_ok=True)
    threading.Thread(target=transfer.run, name="shiftlens-download", daemon=True).start()
    try:
        with replacing(path) as scratch, scratch.open("wb") as file:
            while True:
                report(file.tell(), transfer.total)
                try:
                    chunk = transfer.chunks.get(timeout=_POLL_SECONDS)
                except Empty:
                    continue
                if isinstance(chunk, Exception):
                    raise DownloadFailed(_cause(chunk, has_begun=transfer.total > 0)) from chunk
                if not chunk:
                    break
                digest.update(chunk)
                file.write(chunk)
            if digest.hexdigest() != sha256:
                raise DownloadFailed("what arrived does not match its checksum")
    finally:
        transfer.is_unwanted = True


def _cause(error: Exception, *, has_begun: bool) -> str:
    from requests import exceptions

    if isinstance(error, exceptions.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    if has_begun or isinstance(error, exceptions.ChunkedEncodingError):
        return "the connection was cut off"
    if isinstance(error, exceptions.SSLError):
        return "the server's certificate is not trusted"
    if isinstance(error, exceptions.ProxyError):
        return "the proxy refused it, or cannot be reached"
    if isinstance(error, exceptions.ReadTimeout):
        return "the server does not answer"
    return "the server cannot be reached, so this computer may be offline"

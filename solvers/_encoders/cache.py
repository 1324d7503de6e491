"""What each encoder made of each picture or text, kept by content, so that no work is done twice."""

import hashlib
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from .._core import ShiftlensError, sha256_of, user_folder

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS arrays (
    encoder TEXT, content BLOB, type TEXT, columns INTEGER, bytes BLOB, PRIMARY KEY (encoder, content));
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, state TEXT, content BLOB);
"""
_SETTLED_NS = 2_000_000_000  # a file this new could change again within one tick of its clock


class Cache:
    """Each write stands alone, so stopping loses nothing, and two programs can share the file."""

    def __init__(self, connection: sqlite3.Connection, fingerprint: str) -> None:
        self._run, self._encoder = connection.execute, fingerprint

    def content_of(self, path: str) -> bytes:
        """A file's SHA-256. It is read only if it has changed since the last time."""
        stat, key = Path(path).stat(), os.fsencode(path)
        state = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}"
        if known := self._run("SELECT content FROM files WHERE path=? AND state=?", (key, state)).fetchone():
            return known[0]
        content = bytes.fromhex(sha256_of(Path(path)))
        if time.time_ns() - stat.st_ctime_ns > _SETTLED_NS:
            self._run("REPLACE INTO files VALUES (?, ?, ?)", (key, state, content))
        return content

    def __contains__(self, content: bytes) -> bool:
        query = "SELECT 1 FROM arrays WHERE encoder=? AND content=?"
        return self._run(query, (self._encoder, content)).fetchone() is not None

    def __getitem__(self, content: bytes) -> np.ndarray:
        query = "SELECT type, columns, bytes FROM arrays WHERE encoder=? AND content=?"
        dtype, columns, stored = self._run(query, (self._encoder, content)).fetchone()
        values = np.frombuffer(stored, dtype)
        return values.reshape(-1, columns) if columns else values

    def __setitem__(self, content: bytes, values: np.ndarray) -> None:
        columns = values.shape[1] if values.ndim == 2 else 0
        row = (self._encoder, content, values.dtype.str, columns, values.tobytes())
        self._run("REPLACE INTO arrays VALUES (?, ?, ?, ?, ?)", row)


class Described(Sequence[np.ndarray]):
    """Rows' descriptions, fetched as they are asked for: local descriptors would not all fit in memory."""

    def __init__(self, cache: Cache, contents: Sequence[bytes]) -> None:
        self._cache, self._contents = cache, contents

    def __len__(self) -> int:
        return len(self._contents)

    def __getitem__(self, row: Any) -> Any:
        return self._cache[self._contents[row]]


def content_of_text(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()


@contextmanager
def open_cache(fingerprint: str) -> Iterator[Cache]:
    path = user_folder("cache") / "encoded.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection:
            connection.executescript(_SCHEMA)
            yield Cache(connection, fingerprint)
    except sqlite3.Error as error:
        raise ShiftlensError(
            f"The cache of vectors cannot be used ({error}). Check that its disk has room, or delete {path}."
        ) from error


@contextmanager
def remembered_sha256() -> Iterator[Callable[[Path], str]]:
    """As ``sha256_of``, without reading a file again that has not changed."""
    with open_cache("") as cache:
        yield lambda path: cache.content_of(str(path.absolute())).hex()

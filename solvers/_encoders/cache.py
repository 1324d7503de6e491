"""What each encoder made of each picture or text, kept by content, so that no work is done twice."""

import hashlib
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from .._core import CACHE_LIMITS, ShiftlensError, sha256_of, user_folder

_SCHEMA = """
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS arrays (
    encoder TEXT, content BLOB, type TEXT, columns INTEGER, bytes BLOB, PRIMARY KEY (encoder, content));
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, state TEXT, content BLOB);
"""
_SETTLED_NS = 2_000_000_000  # a file this new could change again within one tick of its clock
_WRITING_SECONDS = 1.0
_NAME = "encoded.sqlite"


class Cache:
    """Writes are gathered, and made in one short transaction, so that two programs can share the file."""

    def __init__(self, connection: sqlite3.Connection, fingerprint: str) -> None:
        self._connection, self._run, self._encoder = connection, connection.execute, fingerprint
        self._files: list[tuple[Any, ...]] = []
        self._arrays: dict[bytes, tuple[str, int, bytes]] = {}
        self._written = time.monotonic()

    def write(self, *, only_if_due: bool = False) -> None:
        if not (self._files or self._arrays) or (
            only_if_due and time.monotonic() - self._written < _WRITING_SECONDS
        ):
            return
        rows = [(self._encoder, content, *stored) for content, stored in self._arrays.items()]
        with self._connection:
            self._connection.executemany("REPLACE INTO files VALUES (?, ?, ?)", self._files)
            self._connection.executemany("REPLACE INTO arrays VALUES (?, ?, ?, ?, ?)", rows)
        self._files, self._arrays, self._written = [], {}, time.monotonic()

    def content_of(self, path: str) -> bytes:
        """A file's SHA-256. It is read only if it has changed since the last time."""
        stat, key = Path(path).stat(), os.fsencode(path)
        state = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}"
        if known := self._run("SELECT content FROM files WHERE path=? AND state=?", (key, state)).fetchone():
            return known[0]
        content = bytes.fromhex(sha256_of(Path(path)))
        if time.time_ns() - stat.st_ctime_ns > _SETTLED_NS:
            self._files.append((key, state, content))
            self.write(only_if_due=True)
        return content

    def __contains__(self, content: bytes) -> bool:
        query = "SELECT 1 FROM arrays WHERE encoder=? AND content=?"
        return content in self._arrays or self._run(query, (self._encoder, content)).fetchone() is not None

    def __getitem__(self, content: bytes) -> np.ndarray:
        query = "SELECT type, columns, bytes FROM arrays WHERE encoder=? AND content=?"
        if not (found := self._arrays.get(content) or self._run(query, (self._encoder, content)).fetchone()):
            raise ShiftlensError("The cache of vectors was cleared while it was in use. Try again.")
        dtype, columns, stored = found
        values = np.frombuffer(stored, dtype)
        return values.reshape(-1, columns) if columns else values

    def __setitem__(self, content: bytes, values: np.ndarray) -> None:
        columns = values.shape[1] if values.ndim == 2 else 0
        self._arrays[content] = (values.dtype.str, columns, values.tobytes())
        self.write(only_if_due=True)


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
    with _connected() as connection:
        cache = Cache(connection, fingerprint)
        try:
            yield cache
        finally:  # stopping loses nothing
            cache.write()
        if (size := vectors_path().stat().st_size) > CACHE_LIMITS[_NAME]:
            _shrink(connection, 0.8 * CACHE_LIMITS[_NAME] / size)


def vectors_path() -> Path:
    return user_folder("cache") / _NAME


def clear_vectors() -> None:
    """Another program may have the file open, so it is emptied where it can be, and not deleted."""
    try:
        with _connected() as connection:
            _shrink(connection, 0)
    except ShiftlensError:
        vectors_path().unlink(missing_ok=True)


def _shrink(connection: sqlite3.Connection, share: float) -> None:
    """To about that share of its bytes. The newest rows stay."""
    with connection:
        for table, size in (("arrays", "length(bytes) + 100"), ("files", "1")):
            newer = f"SELECT rowid AS id, sum({size}) OVER (ORDER BY rowid DESC) AS bytes FROM {table}"
            room = f"? * (SELECT sum({size}) FROM {table})"
            stale = f"SELECT id FROM ({newer}) WHERE bytes > {room}"
            connection.execute(f"DELETE FROM {table} WHERE rowid IN ({stale})", (share,))
    connection.execute("VACUUM")


@contextmanager
def _connected() -> Iterator[sqlite3.Connection]:
    path = vectors_path()
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            # A write-ahead log needs shared memory, which network folders lack. A file keeps its mode, and
            # cannot change it while another program has it open.
            with suppress(sqlite3.OperationalError):
                connection.execute("PRAGMA journal_mode = DELETE")
            connection.executescript(_SCHEMA)
            yield connection
    except sqlite3.Error as error:
        raise ShiftlensError(
            f"The cache of vectors cannot be used ({error}). Check that its disk has room, or delete {path}."
        ) from error


@contextmanager
def remembered_sha256() -> Iterator[Callable[[Path], str]]:
    """As ``sha256_of``, without reading a file again that has not changed."""
    with open_cache("") as cache:
        yield lambda path: cache.content_of(str(path.absolute())).hex()
